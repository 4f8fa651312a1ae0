"""Changes to the sets of grades. Each carries only what it changes, and a repeat does nothing."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from rubricspace import files, stats
from rubricspace.errors import InputError
from rubricspace.files.tables.columns import profiles
from rubricspace.studies.grades import TOTAL, ColumnRoles, GradeTable, suggest_roles
from rubricspace.studies.grades.reading import joined_cells
from rubricspace.studies.grades.roles import names_axes
from rubricspace.studies.grades.table import as_text
from rubricspace.studies.sample import Range
from rubricspace.studies.validation.scale import apparent_range
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.commands import Edit, Give, Seen
from rubricspace.workspace.storage.database import StaleEdit, new_token
from rubricspace.workspace.storage.grade_sets import CHOSEN, GradeFile, GradeSet
from rubricspace.workspace.storage.mark_rows import Origin
from rubricspace.workspace.studies.grades import UPLOAD, Grades, grades_of

NEW = ""  # in place of the key of the set that a file joins
MAX_COLUMNS = 300
_GONE = "Those grades were removed in another tab. Look, and try again."


@dataclass(frozen=True, eq=False)
class NewFile:
    """A file of grades that is read, and waits for a person to check its columns."""

    name: str
    table: pd.DataFrame
    id: str = field(default_factory=new_token)

    @classmethod
    def read(cls, name: str, content: bytes) -> Self:
        """Answers and comments are not kept, so that removing an upload leaves none of its text here."""
        table = as_text(files.read_table((name, content)))
        if len(table.columns) > MAX_COLUMNS:
            raise InputError(
                f"The file has {len(table.columns):,} columns and the limit is {MAX_COLUMNS}. Give it a row "
                "for each grade instead: id, rater, axis, grade."
            )
        texts = [c.title for c in profiles(table) if c.role in ("text", "feedback") or c.is_prose]
        return cls(name, as_text(table.drop(columns=[title for title in texts if not names_axes(title)])))

    def suggested(self, grades: Grades, target: str) -> GradeTable:
        """With the roles to put before a person, if it is to join the set `target`."""
        table = GradeTable(self.name, self.table, suggest_roles(self.table, grades.axis_names))
        return table.beside(grades.tables(grades.sets[target]) if target else [])

    def likely_set(self, grades: Grades, wanted: bool = False) -> str:
        """The chosen set if it is `wanted` or has files, and these grades are on its scale. Else NEW."""
        key = grades.chosen
        if key is None or not any(table.has_grades for table in grades.tables(grades.sets[key])):
            return NEW
        own = _overall([self.suggested(grades, NEW)])
        is_by_axis = own.empty and self.suggested(grades, NEW).has_grades
        if not (wanted or grades.sets[key].files or (is_by_axis and not self._adds_up(grades))):
            return NEW
        return key if self.is_on_scale(grades, key) else NEW

    def _adds_up(self, grades: Grades) -> bool:
        return set(self.suggested(grades, NEW).cells["axis"]) >= set(grades.axis_names.current)

    def is_on_scale(self, grades: Grades, key: str) -> bool:
        """False where one's best grade is under half the other's, or the set's range does not hold them."""
        own, theirs = _overall([self.suggested(grades, NEW)]), _overall(grades.tables(grades.sets[key]))
        if own.empty or theirs.empty:
            return True
        low, high = grades.range_of(key) or (-np.inf, np.inf)
        tops = sorted([own.abs().max(), theirs.abs().max()])
        return bool(tops[0] > tops[1] / 2 and own.between(low, high).all())

    def add(self, assignment: Assignment, target: str, roles: ColumnRoles) -> str:
        """Save it in a set, choose that set, and give its key.

        The assignment's own grades stay as they are: a file that joins them makes a new set with them.
        """
        grades = grades_of(assignment)
        if target and target not in grades.sets:
            raise StaleEdit(_GONE)
        start = grades.sets[target] if target else GradeSet(key=self.id)
        key, file = target if start.files else self.id, _file(self.id, self.name, self.table, roles)

        def added(saved: GradeSet | None) -> GradeSet:
            if saved is None and start.files:
                raise StaleEdit(_GONE)
            now = saved or start.model_copy(update={"key": key, "name": "", "roles": None})
            if any(each.id == self.id for each in now.files):
                return now
            if any((each.name, each.cells) == (file.name, file.cells) for each in now.files):
                raise InputError(f"{self.name} is in these grades already, so it was not added again.")
            return _checked(grades, now.model_copy(update={"files": (*now.files, file)}), target)

        assignment.grade_sets.change(key, added, choose=True)
        return key


def _file(id_: str, name: str, table: pd.DataFrame, roles: ColumnRoles) -> GradeFile:
    return GradeFile(
        id=id_, name=name, cells={str(title): table[title].tolist() for title in table}, roles=roles
    )


def _overall(tables: list[GradeTable]) -> "pd.Series[float]":
    try:
        cells = pd.concat([table.cells for table in tables])
    except InputError:  # a cell that is no number, which the check of the columns names
        cells = pd.DataFrame(columns=["axis", "grade"])
    grades: pd.Series[float] = cells["grade"]
    return grades[(cells["axis"] == TOTAL).to_numpy()]


def _checked(grades: Grades, grade_set: GradeSet, key: str) -> GradeSet:
    """Refuse a set in which one file would cancel another's grades, or that leaves the range of set `key`."""
    tables = [table.check() for table in grades.tables(grade_set)]
    cells = joined_cells(grades.answers, tables)
    same = cells[cells["answer"] >= 0].groupby(["answer", "axis", "rater"])
    clashes = (same["table"].nunique() > 1) & (same["grade"].nunique() > 1)
    if clashes.any():
        raise InputError(
            f'"{clashes[clashes].index[0][2]}" already has other grades for some of these answers. Give this '
            "rater another name, or keep the file as a set of its own."
        )
    overall = cells["grade"][(cells["axis"] == TOTAL) & (cells["answer"] >= 0)]
    if (stated := grades.range_of(key) if key else None) and not overall.between(*stated).all():
        raise InputError(
            f"These grades would run from {overall.min():g} to {overall.max():g}, outside the set's range of "
            f"{stated[0]:g} to {stated[1]:g}. Change the range first, or keep the file as a set of its own."
        )
    return grade_set


def _change(assignment: Assignment, key: str, edit: Callable[[GradeSet], GradeSet | None]) -> None:
    shown = grades_of(assignment).sets.get(key)

    def edited(saved: GradeSet | None) -> GradeSet | None:
        if shown is None or (saved is None and shown.files):
            raise StaleEdit(_GONE)
        return edit(saved or shown)

    assignment.grade_sets.change(key, edited)


def _update(assignment: Assignment, key: str, **fields: Any) -> None:
    _change(assignment, key, lambda saved: saved.model_copy(update=fields))


def choose(assignment: Assignment, key: str) -> None:
    assignment.set_option(CHOSEN, key)


def rename(assignment: Assignment, key: str, name: str) -> None:
    _update(assignment, key, name=" ".join(name.split())[:100])


def set_range(assignment: Assignment, key: str, stated: Range | None) -> None:
    """The lowest and highest overall grade possible, or None to go by the grades that were given."""
    total = grades_of(assignment).sample(key).within(stated).ratings.total if stated else None
    _update(assignment, key, range=stated, best=None if total is None else float(np.nanmax(total)))


def set_roles(assignment: Assignment, key: str, file: str, roles: ColumnRoles) -> None:
    """Correct what the columns of one of a set's files hold."""

    def corrected(saved: GradeSet) -> GradeSet:
        if all(each.id != file for each in saved.files):
            raise StaleEdit(_GONE)
        edited = tuple(
            each.model_copy(update={"roles": roles}) if each.id == file else each for each in saved.files
        )
        return _checked(grades_of(assignment), saved.model_copy(update={"files": edited}), NEW)

    _change(assignment, key, corrected)


def set_upload_roles(assignment: Assignment, roles: ColumnRoles) -> None:
    """Correct what the uploads' columns hold, for studies. No mark changes."""
    (shown,) = grades_of(assignment).tables(GradeSet(key=UPLOAD, base=UPLOAD))
    GradeTable(shown.name, shown.table, roles, shown.rows).check()
    changed = {title: role for title, role in roles.columns.items() if role != shown.roles.columns.get(title)}

    def corrected(saved: GradeSet | None) -> GradeSet:
        saved = saved or GradeSet(key=UPLOAD, base=UPLOAD)
        columns = (saved.roles.columns if saved.roles else {}) | changed
        return saved.model_copy(update={"roles": ColumnRoles(columns=columns)})

    assignment.grade_sets.change(UPLOAD, corrected)


def remove_file(assignment: Assignment, key: str, file: str) -> None:
    def without(saved: GradeSet | None) -> GradeSet | None:
        return saved.with_files(each for each in saved.files if each.id != file) if saved else None

    assignment.grade_sets.change(key, without)


@dataclass(frozen=True, eq=False)
class Adoption:
    """A set's grades as marks for the answers that have none, so that the other proposals follow them."""

    assignment: Assignment
    key: str

    @cached_property
    def range(self) -> Range:
        ratings = grades_of(self.assignment).sample(self.key).ratings
        return ratings.range or apparent_range(ratings.total.to_numpy(float), self.assignment.scale.high)

    @cached_property
    def marks(self) -> "pd.Series[float]":
        """By key, on the teacher's scale. The lowest grade possible becomes the lowest mark."""
        sample, scale = grades_of(self.assignment).sample(self.key), self.assignment.scale
        marks = scale.snap(stats.rescale(sample.grades, self.range, (scale.low, scale.high)))
        return pd.Series(marks, sample.answers.index).drop(self.assignment.marks.table.index, errors="ignore")

    def carry_out(self, by: str = "") -> int:
        """One step to undo. They were given without a proposal in sight."""
        assignment, name = self.assignment, grades_of(self.assignment).name(self.key)
        origin, revisions = Origin(assignment.version), assignment.marks.revisions
        edits = tuple(
            Edit(
                Seen(str(key), revisions.get(str(key), ""), assignment.blank_account, origin),
                mark,
                is_whole=True,
            )
            for key, mark in self.marks.items()
        )
        return len(assignment.apply(Give(edits, f"Taken from the grades: {name}", author=by)))
