"""An assignment's sets of grades: which there are, which is chosen, and what each gives a study."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from rubricspace import files
from rubricspace.errors import InputError
from rubricspace.studies.grades import AxisNames, ColumnRoles, GradeTable, Role, guess_roles, sample_from
from rubricspace.studies.grades.table import as_text
from rubricspace.studies.sample import Range, Sample
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.storage.grade_sets import CHOSEN, GradeFile, GradeSet

UPLOAD, MARKS, SECOND = "upload", "marks", "second"
_BASES = {
    UPLOAD: "Uploaded with the answers",
    SECOND: "First and second marks",
    MARKS: "Marks that you confirmed",
}
_ANCHORED = "Marks that were given with the proposal in view tend to agree with it."


@dataclass(frozen=True, eq=False)
class Grades:
    """Get it from `grades_of`."""

    assignment: Assignment

    @cached_property
    def sets(self) -> dict[str, GradeSet]:
        """By key: the sets with files, then the assignment's own grades, then uploads that may hold some."""
        saved = self.assignment.grade_sets.all()
        own = [key for key in _BASES if len(self._base(key).cells)]
        unsure = [UPLOAD] * bool(self._base(UPLOAD).passed_over or UPLOAD in saved)
        added = {key: each for key, each in saved.items() if each.files}
        return added | {key: saved.get(key, GradeSet(key=key, base=key)) for key in own + unsure}

    @property
    def chosen(self) -> str | None:
        key = self.assignment.option(CHOSEN)
        return str(key) if isinstance(key, str) and key in self.sets else next(iter(self.sets), None)

    @property
    def choice_is_gone(self) -> bool:
        return self.assignment.option(CHOSEN) not in (None, self.chosen)

    def name(self, key: str) -> str:
        """No two sets go by one name."""
        alike = [each for each in self.sets.values() if name_of(each) == name_of(self.sets[key])]
        place = alike.index(self.sets[key])
        return name_of(self.sets[key]) + f" ({place + 1})" * bool(place)

    @cached_property
    def axis_names(self) -> AxisNames:
        return AxisNames(self.assignment.rubric.axes, self.assignment.rubrics.axis_ids())

    @property
    def answers(self) -> pd.DataFrame:
        return self.assignment.answers[["id", "text", "problem"]]

    def tables(self, grade_set: GradeSet) -> list[GradeTable]:
        base = [self._base(grade_set.base)] if grade_set.base else []
        return base + [self._table(file) for file in grade_set.files]

    def _table(self, file: GradeFile) -> GradeTable:
        """An axis that was made anew under its old name has its grades again."""
        table = file.table
        guess = guess_roles(table, self.axis_names)
        if file.roles is None:
            return GradeTable(file.name, table, guess)
        known = {"", *self.axis_names.current}
        found = {
            title: role.model_copy(update={"axis": guess.columns[title].axis})
            for title, role in file.roles.columns.items()
            if role.axis not in known and guess.columns.get(title, Role()).axis
        }
        axes = {
            name: id_ if id_ in known else guess.axes.get(name, id_) for name, id_ in file.roles.axes.items()
        }
        return GradeTable(file.name, table, ColumnRoles(columns=file.roles.columns | found, axes=axes))

    def _base(self, key: str) -> GradeTable:
        return self._uploaded if key == UPLOAD else self._marked[key]

    @cached_property
    def _marked(self) -> dict[str, GradeTable]:
        """The marks as they stand, and once some answers are marked twice, each grader's own."""
        marks = self.assignment.marks
        standing = marks.confirmed.reindex(self.answers.index).to_frame("mark")
        by_grader = self.assignment.marks_by_grader if marks.pairs else standing * np.nan
        tables = {}
        for key, table in (MARKS, standing), (SECOND, by_grader):
            roles = ColumnRoles(columns={name: Role(kind="grade", rater=name) for name in table.columns})
            cells = table.astype(str).fillna("").reset_index(drop=True)
            tables[key] = GradeTable("Review", cells, roles, range(len(table)), zeros=True)
        return tables

    @cached_property
    def _uploaded(self) -> GradeTable:
        """The uploads' columns, as they were taken at the upload unless someone has corrected that."""
        assignment, uploads = self.assignment, [each.roles for each in self.assignment.uploads.list()]
        merged, axes = assignment.file_grades, {}
        table = assignment.columns.copy()
        sources = {"grade": {roles.grade for roles in uploads if roles.grade}}
        sources |= {
            axis.id: {r.axes[axis.id] for r in uploads if axis.id in r.axes}
            for axis in assignment.rubric.axes
        }
        grade = None
        for id_, titles in ((id_, titles) for id_, titles in sources.items() if titles):
            # Where two uploads title one kind of grade differently, it is one column here.
            column = "grade" if id_ == "grade" else f"axis:{self.axis_names.current[id_]}"
            table = table.drop(columns=titles - {min(titles)}, errors="ignore")
            table[min(titles)] = merged[column].map("{:.12g}".format, na_action="ignore")
            if id_ == "grade":
                grade = min(titles)
            else:
                axes[min(titles)] = Role(kind="grade", axis=id_)
        table = as_text(pd.concat([self.answers[["id", "problem"]], table], axis=1))
        given = files.Columns(grade=grade, raters=(*assignment.raters,))
        guess = guess_roles(table, self.axis_names, given)
        saved = self.assignment.grade_sets.all().get(UPLOAD)
        corrected = saved.roles.columns if saved and saved.roles else {}
        columns = {
            t: role for t, role in (guess.columns | axes | corrected).items() if t in table and t != "id"
        }
        return GradeTable(
            "the answers' files", table, guess.model_copy(update={"columns": columns}), range(len(table))
        )

    def sample(self, key: str) -> Sample:
        return _sample(self, key)

    def read(self, grade_set: GradeSet, name: str) -> Sample:
        """A set's grades beside the answers, with no range."""
        groups = self._uploaded.table[self._uploaded.roles.titles("group")].set_axis(self.answers.index)
        return sample_from(self.assignment.rubric, self.answers, self.tables(grade_set), name, groups)

    def is_marked(self, key: str) -> bool:
        """Whether the set is on the teacher's scale, which is then its range."""
        return self.sets[key].base in (MARKS, SECOND)

    def range_of(self, key: str) -> Range | None:
        scale = self.assignment.scale
        return (scale.low, scale.high) if self.is_marked(key) else self.sets[key].range

    def problem(self, key: str) -> str:
        """Why no study can use a set, or nothing if one can."""
        try:
            self.sample(key)
        except InputError as error:
            return str(error)
        return ""


def name_of(grade_set: GradeSet) -> str:
    parts = [_BASES.get(grade_set.base, ""), *(file.name for file in grade_set.files)]
    named = [part for part in parts if part]
    *first, last = (named if len(named) <= 3 else [*named[:2], f"{len(named) - 2} more"]) or [""]
    return grade_set.name or (f"{', '.join(first)} and {last}" if first else last)


@lru_cache(maxsize=4)
def grades_of(assignment: Assignment) -> Grades:
    return Grades(assignment)


@lru_cache(maxsize=8)
def _sample(grades: Grades, key: str) -> Sample:
    """A range lapses if a later upload puts the grades on another scale than it was stated for."""
    sample, stated, best = (
        grades.read(grades.sets[key], grades.name(key)),
        grades.range_of(key),
        grades.sets[key].best,
    )
    notes = [_ANCHORED] * grades.is_marked(key)
    with suppress(InputError):
        if best is None or np.nanmax(sample.ratings.total) > best / 2 or best <= 0:
            sample = sample.within(stated)
    if stated and not sample.ratings.range:
        notes.append(
            f"The range {stated[0]:g} to {stated[1]:g} was stated for other grades, and is not used."
        )
    return replace(sample, ratings=replace(sample.ratings, notes=(*sample.ratings.notes, *notes)))
