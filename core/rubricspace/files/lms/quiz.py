"""The questions of a quiz or form export, each with its answers and the points that it has been given."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.labels import role_of, words_of
from rubricspace.files.lms.points import points_in, worth_of
from rubricspace.files.lms.questions import (
    NOT_ASKED,
    drawn_questions,
    not_drawn,
    question_column,
    slot_of,
    wording_key,
    wordings_in,
)
from rubricspace.files.tables.answer_cells import read_cells
from rubricspace.files.tables.columns import NO_ANSWER, Column, Columns, own_points, profiles
from rubricspace.files.tables.rows import IDENTITY

WORTH, OTHER, POSSIBLE = "Points of this question", "Points earned in other questions", "Points of the quiz"
UNGRADED = "not graded yet"  # stands for OTHER while one of those questions waits for its points
MAX_QUESTIONS = 300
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
    is_forms_total: bool = False  # "3 / 10", in a form that does not show each question's points

    def __str__(self) -> str:
        return self.wording or self.columns[0]

    def is_variant_of(self, wording: str) -> bool:
        """Whether it is that question with other numbers, as Moodle and Blackboard can make them."""
        is_printed = self.wording and role_of(self.columns[0]) == "text"
        return bool(is_printed) and _without_numbers(self.wording) == _without_numbers(wording)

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
    def _look(self) -> Column:
        written = self._cells[self.is_written]
        return Column(self.columns[0], written.iloc[:: len(written) // 300 + 1].tolist())

    @cached_property
    def is_closed(self) -> bool:
        """Whether a machine marks it: equal answers have equal points, and the right ones are alike."""
        if self.cells is None or self.has_key or (self._look.cells and not self._look.has_words):
            return True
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


@dataclass(frozen=True, eq=False)
class Quiz:
    """`table` is what `read_table` gave, and `columns` says who is who in it."""

    table: pd.DataFrame
    columns: Columns
    full_titles: Mapping[str, str] = field(default_factory=dict)  # where a second header row has them
    known: Collection[str] = ()  # titles that are questions, however few answers stand under them

    @cached_property
    def questions(self) -> list[QuizQuestion]:
        """In the file's order. One that stood in different places for different students comes once."""
        looks = [look for look in self._looks if self._is_question(look)]
        slots = [look.title for look in looks if self._wording_column(look.title)]
        shuffled = slots if any(drawn_questions(self.table, title) for title in slots) else []
        found = [self.question_in(look.title) for look in looks if look.title not in shuffled]
        found += self._unshuffled(shuffled)
        if all(question.points is None for question in found):
            found += map(self._points_only, filter(_holds_points, self._looks))
        if len(found) > MAX_QUESTIONS:
            raise InputError(
                f"The file has {len(found):,} questions, and the limit is {MAX_QUESTIONS}. Delete the "
                "columns that you do not need."
            )
        return found

    def knowing(self, titles: Iterable[str]) -> "Quiz":
        """The same, with those of these titles that it has taken for questions."""
        missed = set(titles).intersection(self.table.columns)
        missed -= {title for question in self.questions for title in question.columns}
        return replace(self, known=missed) if missed else self

    @property
    def pointed_titles(self) -> list[str]:
        """The columns of answers that have a column of points."""
        return list(self._points)

    @property
    def has_unshown_points(self) -> bool:
        """Moodle's Responses report has the quiz's grade, and leaves each question's to the Grades report."""
        return any(look.role == "grade" and "/" in look.title for look in self._looks)

    @cached_property
    def about_students(self) -> pd.DataFrame:
        """The columns that belong to no question: ids, names, sections and dates."""
        asked = [q for q in self.questions if q.points is not None or q.is_open or slot_of(q.columns[0])]
        titles = {title for question in asked for title in question.columns}
        slots = set(map(slot_of, titles)) - {""}
        gone = titles | {self._points[title] for title in titles if title in self._points}
        gone |= {
            look.title
            for look in self._looks
            if look.role in ("feedback", "grade", "total") or (look.role and slot_of(look.title) in slots)
        }
        return self.table.drop(columns=list(gone - {self.columns.id, *self.columns.name}))

    def question_in(self, title: str, rows: "pd.Series[bool] | None" = None) -> QuizQuestion:
        """The question of one column, or of some of its rows."""
        table, points, column = self.table, self._points.get(title), self._wording_column(title)
        asked = ~not_drawn(table, title) if rows is None else rows
        printed: list[str] = list(wordings_in(table[column][asked]).value_counts().index) if column else []
        beside = [look for look in self._looks if slot_of(look.title) == slot_of(title) != ""]
        keys = [look.title for look in beside if look.role == "aside"]
        return QuizQuestion(
            (title,),
            next(filter(None, printed), "") or self._wording_of(title),
            table[title].where(asked, ""),
            asked,
            points_in(table, points).where(asked) if points else None,
            worth_of(table[asked], title, points) if points else None,
            has_key=any(not table[key][asked].str.fullmatch(NO_ANSWER).all() for key in keys),
            zero_is_a_grade=bool(points and role_of(title) == "text" and slot_of(points)),
        )

    @cached_property
    def _looks(self) -> list[Column]:
        return profiles(self.table)

    @cached_property
    def _points(self) -> dict[str, str]:
        """By a question's title, that of its points."""
        found = ((look.title, own_points(self._looks, look.title)) for look in self._looks if _may_ask(look))
        pairs = {title: points.title for title, points in found if points}
        texts = {points for title, points in pairs.items() if role_of(title) == "text"}
        return {title: own for title, own in pairs.items() if own not in texts or role_of(title) == "text"}

    def _is_question(self, look: Column) -> bool:
        title = look.title
        if title in (self.columns.id, *self.columns.name) or title in self._points.values():
            return False
        if title in self._points or title in self.known or title in self.columns.candidates:
            return True
        if look.role == "question":
            return bool(slot_of(title)) and not any(each.role == "text" for each in self._looks)
        is_worded = look.is_prose or look.is_short_text or self.full_titles.get(title, title).endswith("?")
        return look.role == "text" or (not look.role and is_worded and "id" not in words_of(title))

    def _wording_column(self, title: str) -> str | None:
        return question_column(self.table, title) if role_of(title) == "text" else None

    def _wording_of(self, title: str) -> str:
        """Canvas puts the question's number first. "Q1" and "Response 2" are no wording."""
        wording = re.sub(r"^\d+: ", "", self.full_titles.get(title, title))
        is_label = role_of(wording) in ("text", "question") or len(words_of(wording)) < 2
        return "" if is_label and not wording.endswith("?") else wording

    def _unshuffled(self, slots: Sequence[str]) -> list[QuizQuestion]:
        """A question is known by its words, since its choices are shuffled and its numbers may vary."""
        if not slots:
            return []
        printed = pd.DataFrame(
            {title: wordings_in(self.table[self._wording_column(title)]) for title in slots}
        )
        stacked = pd.Series(printed.stack())
        stacked = stacked[stacked != ""]
        exact, loose = (
            stacked.map({each: key(each) for each in stacked.unique()})
            for key in (wording_key, _without_numbers)
        )
        rows = stacked.index.get_level_values(0)
        twice = loose[pd.MultiIndex.from_arrays([rows, loose]).duplicated()]  # then the numbers matter
        keys = loose.mask(loose.isin(twice), exact)
        turns = keys.groupby([rows, keys]).cumcount()
        groups = keys.groupby([keys, turns], sort=False)
        if len(groups) > MAX_QUESTIONS:
            raise InputError(
                f"Students drew {len(groups):,} different questions, and the limit is {MAX_QUESTIONS}. "
                "Delete the columns that you do not need."
            )
        found = []
        for _, places in groups:
            by_slot = pd.DataFrame(list(places.index), columns=["row", "slot"]).groupby("slot", sort=False)
            masks = {str(slot): self.table.index.to_series().isin(own["row"]) for slot, own in by_slot}
            found.append(_joined([self.question_in(slot, rows) for slot, rows in masks.items()]))
        return sorted(found, key=lambda question: min(map(slots.index, question.columns)))

    def _points_only(self, look: Column) -> QuizQuestion:
        """A form's total is out of all its questions, so it does not say what the closed ones are worth."""
        everyone = pd.Series(True, self.table.index)
        is_total, points = look.mostly(".*/.*"), points_in(self.table, look.title)
        worth = None if is_total else worth_of(self.table, "", look.title)
        return QuizQuestion((look.title,), "", None, everyone, points, worth, is_forms_total=is_total)


def quiz_points(table: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """The columns WORTH, OTHER and POSSIBLE if the answer is one question of a quiz, and none otherwise.

    Each student's quiz is worth the questions that they drew.
    """
    looks = profiles(table)
    if columns.text is None or own_points(looks, columns.text) is None:
        return table[[]]
    quiz = Quiz(table, columns)
    own = quiz.question_in(columns.text)
    others = [quiz.question_in(title) for title in quiz.pointed_titles if title != columns.text]
    if not others:
        return table[[]]
    counted = [question for question in others if question.worth or question.given.sum()]
    possible = sum(each.asked.map({True: each.worth or math.nan, False: 0}) for each in (own, *others))
    earned = sum((each.given for each in counted), pd.Series(0.0, table.index))
    points = pd.DataFrame({WORTH: own.worth or math.nan, OTHER: earned, POSSIBLE: possible})
    written = points.map(lambda number: "" if math.isnan(number) else f"{number:g}").astype("str")
    return written.replace({OTHER: {"": UNGRADED}})


def _may_ask(look: Column) -> bool:
    """A form has a column of points for the name and the class too."""
    return look.role not in (*IDENTITY, "group", "feedback")


def _holds_points(look: Column) -> bool:
    roles = {look.role, *map(role_of, words_of(look.title))}
    return (
        look.is_numeric
        and look.role != "maximum"
        and not roles.isdisjoint(("grade", "total"))
        and "/" not in look.title
    )


def _without_numbers(wording: str) -> str:
    """Equal for the variants of a calculated question. A few words are too little to go by."""
    words = words_of(wording)
    return " ".join(sorted(words)) if len(words) > 3 else wording_key(wording)


def _joined(parts: list[QuizQuestion]) -> QuizQuestion:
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
