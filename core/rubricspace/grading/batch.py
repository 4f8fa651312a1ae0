"""As much of a group as can be read at once. Only answers that were on screen get its mark."""

import math
from dataclasses import dataclass
from functools import cached_property

from rubricspace.grading.review import BATCH, Review


@dataclass(frozen=True)
class Batch:
    review: Review
    keys: tuple[str, ...]
    around: str | None = None  # the answer that the others were gathered around

    @cached_property
    def _rows(self) -> list[list[str]]:
        answers, marks = self.review.assignment.answers, self.review.assignment.marks
        rows: dict[object, list[str]] = {}
        proposals = self.review.proposals["proposal"][[key for key in self.keys if key in answers.index]]
        order = proposals if self.around else proposals.sort_values(ascending=False, kind="stable")
        present = answers.loc[order.index]
        for key, text, problem in zip(present.index, present["text"], present["problem"], strict=True):
            given = marks.revisions.get(key), marks.grades.get(key)
            rows.setdefault((key if problem else " ".join(text.split()), given), []).append(key)
        return sorted(
            rows.values(), key=lambda row: row[0] in marks.confirmed.index and row[0] != self.around
        )

    @property
    def rows(self) -> list[list[str]]:
        """The keys of each distinct text, unmarked ones first and like proposals together."""
        return self._rows[:BATCH]

    @property
    def hidden(self) -> int:
        """How many unmarked answers did not fit."""
        return sum(len(row) for row in self._rows[BATCH:] if not self.review.marked[row[0]])

    @cached_property
    def proposal(self) -> float | None:
        """The mark or proposal of the answer at the centre, or else the median of the group's."""
        review, marks = self.review, self.review.assignment.marks
        if self.around in marks.grades:
            return marks.grades[self.around]
        waiting = [key for row in self.rows for key in row if key not in marks.confirmed.index]
        middle = review.proposals["proposal"][[self.around] if self.around else waiting].dropna().median()
        return None if math.isnan(middle) else float(review.assignment.scale.snap(middle))

    def belongs(self, key: str) -> bool:
        """Whether to include an answer unasked: it is unmarked, and flagged and proposed like the rest."""
        review, scale = self.review, self.review.assignment.scale
        apart = abs(review.proposals["proposal"][key] - (self.proposal or 0)) > (scale.high - scale.low) / 8
        kinds = {review.flags[row[0]] for row in self.rows}
        flagged = review.flags[key] != "" and len(kinds) > 1 and key != self.around
        return not (key in review.assignment.marks.grades or review.unreadable[key] or apart or flagged)
