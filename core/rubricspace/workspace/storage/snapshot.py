"""What is saved of an assignment: its inputs and people's decisions, as of one revision."""

import json
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import pandas as pd

from rubricspace.files import texts_to_score
from rubricspace.files.listing import grouped
from rubricspace.files.students import Person, student_keys
from rubricspace.rubric import Rubric
from rubricspace.workspace.scale import Scale
from rubricspace.workspace.storage.database import Deleted, Records, StaleEdit
from rubricspace.workspace.storage.drafts import Drafts
from rubricspace.workspace.storage.grade_sets import GradeSets
from rubricspace.workspace.storage.graders import NAMELESS
from rubricspace.workspace.storage.mark_rows import BLANK_ANSWER
from rubricspace.workspace.storage.marks import Marks
from rubricspace.workspace.storage.rubrics import Rubrics
from rubricspace.workspace.storage.runs import Runs
from rubricspace.workspace.storage.uploads import Roles, Rows, Uploads, rank_attempts

_NO_AXES_HIGH = 10


@dataclass(frozen=True)
class Snapshot:
    """A snapshot, read as it is needed. After a change, open the assignment again."""

    records: Records
    title: str
    example: str  # the folder in sample_data/ that it came from, if any
    revision: str
    version: int  # of the rubric
    last_change: int  # of the marks

    @classmethod
    def latest(cls, records: Records) -> Self:
        rows = records.read(
            """SELECT title, example, revision, (SELECT max(number) FROM rubrics WHERE assignment = ?1),
                (SELECT coalesce(max(number), 0) FROM changes WHERE assignment = ?1)
            FROM assignments WHERE id = ?1"""
        )
        if not rows:
            raise Deleted
        return cls(records, *rows[0])

    @property
    def id(self) -> str:
        return self.records.assignment

    @property
    def state(self) -> tuple[str, int, int]:
        return self.revision, self.version, self.last_change

    @property
    def uploads(self) -> Uploads:
        return Uploads(self.records)

    @property
    def rubrics(self) -> Rubrics:
        return Rubrics(self.records)

    @property
    def runs(self) -> Runs:
        return Runs(self.records)

    @property
    def grade_sets(self) -> GradeSets:
        return GradeSets(self.records)

    @property
    def drafts(self) -> Drafts:
        return Drafts(self.records)

    @cached_property
    def marks(self) -> Marks:
        return Marks(self.records, self.scale, self.last_change)

    def option(self, name: str, default: Any = None) -> Any:
        """A saved choice. It is read afresh, so it needs no new snapshot."""
        rows = self.records.read("SELECT value FROM options WHERE assignment = ?1 AND name = ?2", name)
        return json.loads(rows[0][0]) if rows else default

    def set_option(self, name: str, value: Any) -> None:
        row = (self.id, name, json.dumps(value))
        with self.records.edit() as connection:
            connection.execute("INSERT OR REPLACE INTO options VALUES (?, ?, ?)", row)

    @cached_property
    def rubric(self) -> Rubric:
        return self.rubric_at(self.version)

    @property
    def history(self) -> dict[int, str]:
        return self.rubrics.history()

    def rubric_at(self, version: int) -> Rubric:
        return self.rubrics.get(version)

    def save_rubric(self, rubric: Rubric, base: int | None = None) -> int:
        """Save an edit of version `base`, by default this snapshot's, and give the new version."""
        return self.rubrics.save(rubric, base or self.version)

    @cached_property
    def scale(self) -> Scale:
        """The teacher's scale. Until it is set or a mark is given, it follows the rubric's points."""
        if saved := self.option("scale"):
            return Scale(**saved)
        rubric = self.rubric
        high = round(_scored_points(rubric) + sum(axis.points for axis in rubric.by_hand), 3)
        # The step leaves the points of the teacher's own levels as they are.
        given = [level.points for axis in rubric.criteria for level in axis.levels]
        steps = (1, 0.5, 0.25, 0.1, 0.05)[high <= 20 :]
        step = next((step for step in steps if all(round(each / step, 6) % 1 == 0 for each in given)), 0.01)
        return Scale(0, high, min(step, high))

    def with_axis_columns(self, roles: Roles, table: pd.DataFrame) -> Roles:
        """A column titled axis:NAME holds grades for that axis."""
        named = {axis.id: f"axis:{axis.name}" for axis in self.rubric.axes if f"axis:{axis.name}" in table}
        return Roles(roles.name, roles.grade, tuple(roles.raters), named | roles.axes, roles.numbered)

    def attempts_with(self, key: str) -> list[str]:
        """The keys of all the attempts of this attempt's student, in their order."""
        if key not in self._attempts_with:
            raise StaleEdit("That answer is no longer in this assignment. Choose another.")
        return self._attempts_with[key]

    def student_of(self, key: str) -> str:
        """The key of the student's first attempt, which stands for them whichever attempt counts."""
        return self.attempts_with(key)[0]

    def counted(self, key: str) -> str:
        """The key of the attempt that counts for this attempt's student."""
        return next(other for other in self.attempts_with(key) if other in self.answers.index)

    @cached_property
    def _attempts_with(self) -> dict[str, list[str]]:
        students = student_keys(self.attempts["id"]).tolist()
        attempts = grouped(zip(students, self.attempts.index.tolist(), strict=True))
        return {key: own for own in attempts.values() for key in own}

    @cached_property
    def _rows(self) -> Rows:
        return self.uploads.rows()

    @cached_property
    def attempts(self) -> pd.DataFrame:
        """Every attempt, by key: id, name, text, problem, upload, attempt, attempts, counts, newer.

        A group's submission stands for its members, but for those who have a mark of their own.
        """
        rivals = self._rows.attempts.index[self._rows.attempts["arrival"].duplicated(keep=False)]
        marked = frozenset(self.marks.table.index.intersection(rivals) if len(rivals) else ())
        ranked = rank_attempts(self._rows, marked, tuple(self.option("chosen", [])))
        if in_groups := self._rows.roster.in_groups:
            is_own = ~ranked.index.isin(in_groups) | ranked.index.isin(self.marks.table.index)
            return ranked[ranked["id"].isin(ranked["id"][is_own])]
        return ranked

    @cached_property
    def answers(self) -> pd.DataFrame:
        """The attempt that counts for each student."""
        return self.attempts[self.attempts["counts"]].drop(columns="counts")

    @cached_property
    def texts(self) -> list[Any]:
        """The text of each of `answers`, or None where the submission could not be read."""
        return texts_to_score(self.answers)

    @cached_property
    def columns(self) -> pd.DataFrame:
        """The uploads' other columns for `answers`, as text."""
        return self.attempt_columns.loc[self.answers.index]

    @property
    def attempt_columns(self) -> pd.DataFrame:
        """The same for every attempt."""
        return self._rows.columns

    @cached_property
    def people(self) -> dict[str, Person]:
        """For `answers`, by key: every id that a gradebook may know the student by."""
        rows = zip(self.answers.index, self.answers["id"], self.answers["name"], strict=True)
        return {key: self._rows.roster.person(student, name) for key, student, name in rows}

    @cached_property
    def raters(self) -> pd.DataFrame:
        """The uploads' grades for `answers`, a column a rater."""
        return self._rows.raters.loc[self.answers.index]

    @cached_property
    def marks_by_grader(self) -> pd.DataFrame:
        """For `answers`, a column a grader: the marks that each gave without knowing another's.

        Where there is a second mark, these are the two as they were before anything was settled.
        """
        marks = self.marks
        given = {key: {marks.graders[str(key)]: grade} for key, grade in marks.confirmed.items()}
        for key, (first, second, _) in marks.pairs.items():
            given[key] = {first.grader: first.grade, second.grader: second.grade}
        table = pd.DataFrame(list(given.values()), list(given), dtype=float).reindex(self.answers.index)
        return table.dropna(axis=1, how="all").sort_index(axis=1).rename(columns={"": NAMELESS})

    @cached_property
    def file_grades(self) -> pd.DataFrame:
        """The uploads' grades for `answers`: grade (or else the raters' mean), and axis:NAME where given."""
        grades = self._rows.grades.loc[self.answers.index]
        names = {"grade": "grade"} | {a.id: f"axis:{a.name}" for a in self.rubric.axes if a.id in grades}
        return grades[list(names)].rename(columns=names)

    @cached_property
    def carried(self) -> list[tuple[str, float]]:
        """Those of `earlier_grades` that are in use: all or none."""
        return self.earlier_grades if self.option("use_carried", True) else []

    def use_carried(self, used: bool) -> None:
        self.set_option("use_carried", used)

    @cached_property
    def earlier_grades(self) -> list[tuple[str, float]]:
        """Graded texts from an earlier class, with their grades on this scale."""
        rows = self.records.read(
            "SELECT text, grade, worst, best FROM carried WHERE assignment = ?1 ORDER BY rowid"
        )
        return [(text, float(self.scale.convert(*grade))) for text, *grade in rows]

    def drop_carried(self) -> None:
        """Erase the `earlier_grades`."""
        with self.records.erasing() as connection:
            connection.execute("DELETE FROM carried WHERE assignment = ?", (self.id,))

    @cached_property
    def graded(self) -> list[tuple[str, float]]:
        """The texts and grades that calibrate: a person's, never an accepted proposal.

        Blanks that were marked all at once show nothing of how someone marks.
        """
        is_judged = self.marks.table["scoring"].reindex(self.attempts.index) != BLANK_ANSWER
        readable = self.attempts.index[is_judged & (self.attempts["problem"] == "")]
        grades = self.marks.confirmed.reindex(readable).dropna()
        if self.rubric.by_hand:
            grades = pd.Series(
                {key: self._scored_part(str(key), grade) for key, grade in grades.items()}, dtype=float
            ).dropna()
        own = list(zip(self.attempts["text"][grades.index].tolist(), grades.tolist(), strict=True))
        regraded = {text for text, _ in own}
        return [pair for pair in self.carried if pair[0] not in regraded] + own

    def _scored_part(self, key: str, grade: float) -> float:
        """The grade without the criteria that only a person marks, stretched over the whole scale.

        It is not known of a grade that takes in such a criterion and has no level for it, as an upload's may.
        """
        mark, scored = self.marks.get(key), _scored_points(self.rubric)
        assert mark
        asked = {axis.id for axis in self.rubric_at(mark.origin.rubric_version).by_hand}
        given = [axis for axis in self.rubric.by_hand if axis.id in mark.basis.own]
        if not scored or any(axis.id in asked for axis in self.rubric.by_hand if axis not in given):
            return math.nan
        points = self.scale.share_of(grade) * (scored + sum(axis.points for axis in given))
        points -= sum(mark.basis.shares[axis.id] * axis.points for axis in given)
        return float(self.scale.convert(points, 0, scored))


def _scored_points(rubric: Rubric) -> float:
    """The points that are not marked by hand."""
    unstated = not rubric.axes and bool(rubric.golden or not rubric.by_hand)
    return round(rubric.points - sum(axis.points for axis in rubric.by_hand) + _NO_AXES_HIGH * unstated, 6)
