"""What leaves an assignment. A proposal leaves only once a person has confirmed or accepted it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rubricspace.files.lms.quiz import OTHER, POSSIBLE, WORTH
from rubricspace.files.tables.grades import to_number
from rubricspace.grading.points import coarse_points
from rubricspace.reports.class_report import class_report
from rubricspace.reports.class_summary import summarise_class
from rubricspace.reports.feedback import feedback_sheets
from rubricspace.reports.writeback import Marked
from rubricspace.scoring import Scorer
from rubricspace.stats import rescale
from rubricspace.workspace.assignment import Assignment


@dataclass(frozen=True)
class Exports:
    """All of it works for an assignment that was marked by hand, without a rubric."""

    assignment: Assignment

    @cached_property
    def marks(self) -> pd.DataFrame:
        """The assignment's marks, by key, with an empty row for each student who has none."""
        return self.assignment.marks.table.reindex(self.assignment.answers.index)

    @cached_property
    def waiting(self) -> pd.Index:
        """The keys of the answers that have a proposal and no mark."""
        a = self.assignment
        unmarked = self.marks.index[self.marks["grade"].isna()]
        return (
            unmarked[:0] if a.problem or unmarked.empty else a.proposals["proposal"][unmarked].dropna().index
        )

    def table(self) -> pd.DataFrame:
        """A row a student. docs/files.md describes the columns."""
        a, marks = self.assignment, self.marks
        table = a.answers[["id", "name"]].assign(
            mark=marks["grade"],
            out_of=a.scale.high,
            status=marks["status"].fillna("unmarked"),
            proposal=marks["proposal"],
            rubric_version=marks["rubric_version"].astype("Int64"),
            method=marks["method"],
            scoring=marks["scoring"],
            comment=marks["comment"].fillna(""),
        )
        points = self._points(coarse=True).round(2).where(marks["grade"].notna())
        notes = a.answers[["problem", "attempt", "attempts"]]
        return pd.concat([table, points, self._scores["flags"], notes], axis="columns")

    def feedback(self) -> str:
        a, marks = self.assignment, self.marks
        gain = (marks["grade"] - marks["proposal"]) * (-1 if a.scale.lowest_is_best else 1)
        overruled = marks["grade"].notna() & ~(gain <= 0)  # a flag may be wrong
        students = a.answers.join(self._points(coarse=False)).assign(
            mark=marks["grade"],
            comment=marks["comment"].fillna(""),
            flags=self._scores["flags"].mask(overruled, ""),
        )
        high = None if a.scale.lowest_is_best else a.scale.high
        return feedback_sheets(a.title, a.rubric.language, high, students, self._scorer)

    def report(self, *, with_students: bool) -> str:
        a = self.assignment
        summary = summarise_class(self._scorer, self._scores, self._given) if self._scorer else None
        return class_report(
            a.title, (a.scale.low, a.scale.high), self.table(), summary, with_students=with_students
        )

    def marked(self, maximum: float | None = None) -> dict[str, Marked]:
        """Each student for a gradebook column. A mark keeps its share of the highest: 3 of 1 to 5 is 60%.

        Where the lowest mark is best it earns full points, unless the column's `maximum` is the scale's own.
        """
        a, marks = self.assignment, self.marks["grade"]
        worst, best = min(a.scale.low, 0), a.scale.high
        if a.scale.lowest_is_best and maximum != a.scale.high:
            worst, best = a.scale.ends
        shares = rescale(marks, (worst, best), (0, 1)).tolist()
        comments = self.marks["comment"].fillna("").tolist()
        rows = zip(
            a.answers.index, a.people.values(), shares, comments, self._numbers(OTHER).fillna(0), strict=True
        )
        return {
            key: Marked(person, None if np.isnan(share) else share, comment, other)
            for key, person, share, comment, other in rows
        }

    @property
    def quiz(self) -> tuple[float | None, float | None] | None:
        """If the answers came from a quiz with other questions: what this one and the whole are worth."""
        if OTHER not in self.assignment.columns:
            return None
        worth, possible = (self._numbers(title).max() for title in (WORTH, POSSIBLE))
        return (float(worth) if worth > 0 else None), (float(possible) if possible > 0 else None)

    def _numbers(self, title: str) -> "pd.Series[float]":
        return self.assignment.columns.reindex(columns=[title])[title].map(to_number).astype(float)

    @cached_property
    def _scorer(self) -> Scorer | None:
        return None if self.assignment.problem else self.assignment.idea_scorer

    @cached_property
    def _scores(self) -> pd.DataFrame:
        a = self.assignment
        return pd.DataFrame({"flags": ""}, a.answers.index) if a.problem else a.idea_scores

    @cached_property
    def _given(self) -> dict[str, dict[str, float]]:
        return {str(key): axes for key, axes in self.marks["axes"].dropna().items()}

    def _points(self, *, coarse: bool) -> pd.DataFrame:
        """Each axis's points: the grader's where given, or else the scorer's, in halves if `coarse`."""
        axes = self._scorer.axes if self._scorer else ()
        titles = {axis.id: f"axis:{axis.name}" for axis in axes}
        found = self._scores[list(titles.values())]
        if coarse and axes:
            found = pd.DataFrame(coarse_points(found, axes), found.index, found.columns)
        given = pd.DataFrame(list(self._given.values()), list(self._given), list(titles), float)
        return given.rename(columns=titles).reindex(self.marks.index).fillna(found)
