"""A mark in the making, for one answer or for several: where it starts, and what may be saved."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rubricspace.errors import InputError
from rubricspace.grading.points import fit_points, mark_after, round_points
from rubricspace.grading.review import BATCH, Review
from rubricspace.rubric import Axis
from rubricspace.stats import rescale
from rubricspace.workspace.scale import Scale


@dataclass(frozen=True)
class MarkForm:
    """One answer's mark, axis points and comment: the saved ones, or else the proposed ones."""

    review: Review
    key: str

    @cached_property
    def _saved(self) -> dict[str, Any]:
        marks = self.review.assignment.marks.table
        return (
            {str(name): value for name, value in marks.loc[self.key].items()}
            if self.key in marks.index
            else {}
        )

    @cached_property
    def start(self) -> float | None:
        return _known(self._saved.get("grade", self.review.proposals["proposal"][self.key]))

    @property
    def comment(self) -> str:
        return str(self._saved.get("comment", ""))

    @cached_property
    def identity(self) -> str:
        """Changes whenever what the form starts from does."""
        assignment = self.review.assignment
        return f"{self.key}.{assignment.version}.{self._saved.get('change')}.{self.start}.{self.step}"

    @cached_property
    def axes(self) -> Sequence[Axis]:
        """An unreadable submission is marked as a whole."""
        return (
            self.review.fit.idea_scorer.axes
            if self.review.scored and not self.review.unreadable[self.key]
            else ()
        )

    @cached_property
    def step(self) -> float:
        """The step of axis points: the scale's own where axis points are marks, and otherwise a half."""
        scale, least = self.review.assignment.scale, min((axis.points for axis in self.axes), default=1)
        same = self.axes and (scale.low, scale.high) == (0, self.review.fit.idea_scorer.points)
        return float(min(scale.step if same else 0.5, least))

    @cached_property
    def _found(self) -> list[float]:
        return [axis.points for axis in self.review.evidence(self.key).axes] if self.axes else []

    @cached_property
    def points(self) -> list[float]:
        """The grader's axis points, or else the scorer's, made to add up to the mark."""
        if not self.axes:
            return []
        fitted, maxima = self._found, [axis.points for axis in self.axes]
        if self.start is not None:
            fitted = fit_points(fitted, self._share(self.start), self.review.fit.idea_scorer)
        rows = zip(self.axes, round_points(fitted, maxima, self.step), strict=True)
        given = self._saved.get("axes", {})
        return [float(min(max(given.get(axis.id, points), 0), axis.points)) for axis, points in rows]

    def covered(self, index: int, points: float) -> float:
        """How much of an axis's idea is there: by the grader's `points` if they set them."""
        theirs = points != self.points[index] or self.axes[index].id in self._saved.get("axes", {})
        return (points if theirs else self._found[index]) / self.axes[index].points

    def _share(self, mark: float) -> float:
        return float(rescale(mark, self.review.ends, (0, 1)))

    def mark(self, points: Sequence[float]) -> float | None:
        """The mark that goes with these axis points."""
        if list(points) == self.points:
            return self.start
        share, before = (0.0, []) if self.start is None else (self._share(self.start), self.points)
        share = mark_after(share, before, points, self.review.fit.idea_scorer)
        return self.review.mark_for(share)

    def save(self, mark: float | None, points: Sequence[float], comment: str) -> float:
        """Confirm the mark. The axis points are saved as the grader's once they have changed one."""
        assignment = self.review.assignment
        mark = mark if mark is not None and mark == self.start else _checked(mark, assignment.scale)
        theirs = list(points) != self.points or self._saved.get("axes")
        axes = {axis.id: value for axis, value in zip(self.axes, points, strict=True)} if theirs else {}
        assignment.confirm(self.key, mark, axes, comment, seen=self.review.fit)
        if assignment.answers["newer"][self.key]:
            assignment.choose_attempt(self.key)
        return mark


@dataclass(frozen=True)
class GroupMarkForm:
    """As much of a group as can be read at once. Only answers that were on screen get its mark."""

    review: Review
    keys: tuple[str, ...]
    around: str | None = None  # the answer that the others were gathered around

    @cached_property
    def _rows(self) -> list[list[str]]:
        answers, marks = self.review.assignment.answers, self.review.assignment.marks.confirmed
        rows: dict[object, list[str]] = {}
        proposals = self.review.proposals["proposal"][[key for key in self.keys if key in answers.index]]
        order = proposals if self.around else proposals.sort_values(ascending=False, kind="stable")
        present = answers.loc[order.index]
        for key, text, problem in zip(present.index, present["text"], present["problem"], strict=True):
            rows.setdefault((key if problem else " ".join(text.split()), marks.get(key)), []).append(key)
        return sorted(rows.values(), key=lambda row: row[0] in marks.index)

    @property
    def rows(self) -> list[list[str]]:
        """The keys of each distinct text, unmarked ones first and like proposals together."""
        return self._rows[:BATCH]

    @property
    def hidden(self) -> int:
        """How many unmarked answers did not fit."""
        return sum(len(row) for row in self._rows[BATCH:] if not self.review.marked[row[0]])

    @cached_property
    def identity(self) -> str:
        assignment = self.review.assignment
        return f"{hash(self.keys)}.{assignment.version}.{assignment.last_change}"

    @cached_property
    def proposal(self) -> float | None:
        """The mark or proposal of the answer at the centre, or else the median of the group's."""
        review, marks = self.review, self.review.assignment.marks.confirmed
        if self.around and self.around in marks.index:
            return float(marks[self.around])
        waiting = [key for row in self.rows for key in row if key not in marks.index]
        keys = [self.around] if self.around else waiting
        return _known(review.assignment.scale.snap(review.proposals["proposal"][keys].median()))

    def belongs(self, key: str) -> bool:
        """Whether to include an answer unasked: it is unmarked, and flagged and proposed like the rest."""
        review, scale = self.review, self.review.assignment.scale
        apart = abs(review.proposals["proposal"][key] - (self.proposal or 0)) > (scale.high - scale.low) / 8
        kinds = {review.flags[row[0]] for row in self.rows}
        flagged = review.flags[key] != "" and len(kinds) > 1 and key != self.around
        return not (key in review.assignment.marks.confirmed or review.unreadable[key] or apart or flagged)

    def save(self, keys: Sequence[str], mark: float | None, comment: str) -> float:
        mark = _checked(mark, self.review.assignment.scale)
        self.review.assignment.confirm(keys, mark, comment=comment, seen=self.review.fit)
        return mark


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def _checked(mark: float | None, scale: Scale) -> float:
    if mark is None:
        raise InputError(f"Nothing was saved, because there is no mark. Type one from {scale}.")
    scale.check(mark)
    if not math.isclose(scale.snap(mark), mark, abs_tol=1e-6):
        raise InputError(
            f"The mark {mark:g} was not saved: your scale goes in steps of {scale.step:g}. "
            "Change the mark, or the step under Scale."
        )
    return mark
