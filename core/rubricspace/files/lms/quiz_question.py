"""One question of a quiz export: whether a person must mark it, and which of its points are grades."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from rubricspace.files.labels import role_of, words_of
from rubricspace.files.lms.questions import (
    NOT_ASKED,
    wording_key,
)
from rubricspace.files.tables.answer_cells import read_cells
from rubricspace.files.tables.columns import NO_ANSWER, ColumnProfile

_FEW_ANSWERS = 10  # too few for the right answer to have come twice


@dataclass(frozen=True, eq=False)
class QuizQuestion:
    """Its series have a row for each of the file's. A column that only holds points has no `cells`."""

    columns: tuple[str, ...]  # where its answers stand: in several places if the quiz was shuffled
    wording: str
    cells: "pd.Series[str] | None"
    asked: "pd.Series[bool]"
    points: "pd.Series[float] | None" = None  # None if the file has no column for them
    worth: float | None = None
    has_key: bool = False  # the file shows its right answer, or a machine's points for it
    zero_is_a_grade: bool = False  # this course system writes something else until there is a grade
    is_worth_nothing: bool = False  # the file says so, as of "Any comments?"
    is_forms_total: bool = False  # "3 / 10", in a form that does not show each question's points

    def __str__(self) -> str:
        return self.wording or self.columns[0]

    def is_variant_of(self, wording: str) -> bool:
        """Whether it is that question with other numbers, as Moodle and Blackboard can make them."""
        is_printed = self.wording and role_of(self.columns[0]) == "text"
        return bool(is_printed) and without_numbers(self.wording) == without_numbers(wording)

    @property
    def likely_worth(self) -> float | None:
        """Where the file does not say, the most that anybody was given."""
        return self.worth or (None if self.points is None else float(self.points.fillna(0).max()))

    @cached_property
    def answers(self) -> pd.DataFrame:
        """`text`, `problem` and `hidden_text`."""
        read = read_cells(self._cells.str.replace(r"\r\n?", "\n", regex=True))
        return read.assign(problem=read["problem"].where(self.asked, NOT_ASKED))

    @cached_property
    def _cells(self) -> "pd.Series[str]":
        cells = pd.Series("", self.asked.index, "str") if self.cells is None else self.cells
        return cells.mask(cells.str.fullmatch(NO_ANSWER), "")

    @cached_property
    def is_written(self) -> "pd.Series[bool]":
        return self._cells != ""

    @cached_property
    def _look(self) -> ColumnProfile:
        written = self._cells[self.is_written]
        return ColumnProfile(self.columns[0], written.iloc[:: len(written) // 300 + 1].tolist())

    @cached_property
    def is_closed(self) -> bool:
        """Whether a machine marks it: equal answers have equal points, and the right ones are alike."""
        if self.cells is None or (self._look.cells and not self._look.has_words):
            return True
        if self.has_key:  # a machine that gives every written sentence 0 has not read them
            return self.points is None or bool(self.points.any()) or not self._look.is_prose
        if self.points is None:
            is_varied = len(set(self._look.cells)) * 2 > len(self._look.cells)
            is_asked = self._look.role in ("text", "question") or str(self).endswith("?")
            return bool(self._look.cells) and not (self._look.is_prose or (is_varied and is_asked))
        cells, points = self._cells[self.is_written], self.points[self.is_written]
        right = cells[points > 0]
        if right.empty or points.isna().any() or points.groupby(cells).nunique().max() > 1:
            return False
        return right.duplicated(keep=False).mean() >= 0.5 or (
            len(cells) < _FEW_ANSWERS and not self._look.is_prose
        )

    @property
    def zeros_count(self) -> bool:
        """Canvas shows 0 for an essay that nobody has graded, so there a 0 may be no grade at all."""
        return self.zero_is_a_grade or self.is_closed

    @property
    def takes_files(self) -> bool:
        """The export does not show the work, so an empty cell does not mean that there is none."""
        return self.cells is None or (self.points is not None and not self.is_written.any())

    @cached_property
    def given(self) -> "pd.Series[float]":
        """The points that each student surely has: NaN while the answer may be waiting for its grade."""
        points = pd.Series(math.nan, self.asked.index) if self.points is None else self.points
        is_blank = ~self.is_written & (not self.takes_files)
        pairs = zip(points.tolist(), is_blank.tolist(), strict=True)
        sure = [sure_points(each, is_blank=blank, zeros_count=self.zeros_count) for each, blank in pairs]
        return pd.Series(sure, points.index, float).where(self.asked, 0)

    @property
    def is_open(self) -> bool:
        """Whether its written answers wait for a person's marks."""
        if self.points is None:
            return not self.is_closed
        return not self.is_closed and bool(self.given[self.is_written].isna().any())


def sure_points(points: float, *, is_blank: bool, zeros_count: bool) -> float:
    """A blank answer earns 0 unless it was given more. Otherwise NaN stands for no grade yet."""
    if math.isnan(points) or points == 0:
        return 0.0 if is_blank or (points == 0 and zeros_count) else math.nan
    return points


def without_numbers(wording: str) -> str:
    """Equal for the variants of a calculated question. A few words are too little to go by."""
    words = words_of(wording)
    return " ".join(sorted(words)) if len(words) > 3 else wording_key(wording)


def joined(parts: list[QuizQuestion]) -> QuizQuestion:
    """One question from the places where it stood. No student has it in two of them."""
    whole = parts[0]
    for part in parts[1:]:
        assert whole.cells is not None and part.cells is not None
        whole = replace(
            whole,
            columns=whole.columns + part.columns,
            cells=whole.cells.mask(part.asked, part.cells),
            asked=whole.asked | part.asked,
            points=None if whole.points is None or part.points is None else whole.points.fillna(part.points),
            has_key=whole.has_key or part.has_key,
        )
    return whole
