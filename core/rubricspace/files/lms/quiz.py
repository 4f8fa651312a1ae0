"""The questions of a quiz or form export, each with its answers and the points that it has been given."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.labels import role_of, words_of
from rubricspace.files.lms.points import is_out_of_zero, points_in, worth_of
from rubricspace.files.lms.questions import (
    drawn_questions,
    not_drawn,
    question_column,
    slot_of,
    wording_key,
    wordings_in,
)
from rubricspace.files.lms.quiz_question import QuizQuestion, joined, without_numbers
from rubricspace.files.tables.columns import NO_ANSWER, ColumnProfile, Columns, own_points, profiles
from rubricspace.files.tables.rows import IDENTITY

WORTH, OTHER, POSSIBLE = "Points of this question", "Points earned in other questions", "Points of the quiz"
UNGRADED = "not graded yet"  # stands for OTHER while one of those questions waits for its points
MAX_QUESTIONS = 300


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
        has_key = any(not table[key][asked].str.fullmatch(NO_ANSWER).all() for key in keys)
        return QuizQuestion(
            (title,),
            next(filter(None, printed), "") or self._wording_of(title),
            table[title].where(asked, ""),
            asked,
            points_in(table, points).where(asked) if points else None,
            worth_of(table[asked], title, points) if points else None,
            has_key=has_key,
            is_worth_nothing=bool(points and is_out_of_zero(table[points][asked])),
            zero_is_a_grade=bool(points and role_of(title) == "text" and slot_of(points) and not has_key),
        )

    @cached_property
    def _looks(self) -> list[ColumnProfile]:
        return profiles(self.table)

    @cached_property
    def _points(self) -> dict[str, str]:
        """By a question's title, that of its points."""
        found = ((look.title, own_points(self._looks, look.title)) for look in self._looks if _may_ask(look))
        pairs = {title: points.title for title, points in found if points}
        texts = {points for title, points in pairs.items() if role_of(title) == "text"}
        return {title: own for title, own in pairs.items() if own not in texts or role_of(title) == "text"}

    def _is_question(self, look: ColumnProfile) -> bool:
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
        is_label = role_of(wording) in ("text", "question") or len("".join(words_of(wording))) < 4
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
            for key in (wording_key, without_numbers)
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
            found.append(joined([self.question_in(slot, rows) for slot, rows in masks.items()]))
        return sorted(found, key=lambda question: min(map(slots.index, question.columns)))

    def _points_only(self, look: ColumnProfile) -> QuizQuestion:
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
    counted = [
        question
        for question in others
        if question.likely_worth or (question.is_open and not question.is_worth_nothing)
    ]
    possible = sum(
        each.asked.map({True: 0 if each.is_worth_nothing else each.worth or math.nan, False: 0})
        for each in (own, *others)
    )
    earned = sum((each.given for each in counted), pd.Series(0.0, table.index))
    points = pd.DataFrame({WORTH: own.worth or math.nan, OTHER: earned, POSSIBLE: possible})
    written = points.map(lambda number: "" if math.isnan(number) else f"{number:g}").astype("str")
    return written.replace({OTHER: {"": UNGRADED}})


def _may_ask(look: ColumnProfile) -> bool:
    """A form has a column of points for the name and the class too."""
    return look.role not in (*IDENTITY, "group", "feedback")


def _holds_points(look: ColumnProfile) -> bool:
    roles = {look.role, *map(role_of, words_of(look.title))}
    return (
        look.is_numeric
        and look.role != "maximum"
        and not roles.isdisjoint(("grade", "total"))
        and "/" not in look.title
    )
