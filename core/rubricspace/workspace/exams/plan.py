"""What becomes of each question in an exam's file: which saved question it is, and how it will count."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import count
from typing import NamedTuple

from rubricspace.errors import InputError
from rubricspace.files.lms.questions import slot_of, wording_key
from rubricspace.files.lms.quiz import Quiz
from rubricspace.files.lms.quiz_question import QuizQuestion
from rubricspace.studies.design.claims.notes import without_total
from rubricspace.workspace.storage.database import new_token
from rubricspace.workspace.storage.questions import Question, is_worth

MAX_MARKED = 50  # questions with a rubric


class Use(StrEnum):
    MARK = "Mark here"
    CARRY = "Keep its points"
    LEAVE = "Leave out"


class Choice(NamedTuple):
    """The teacher's word on one of the file's questions. None leaves the guess."""

    use: Use | None = None
    worth: float | None = None
    same_as: int | None = None  # the number of the exam's question that it is, in other words


class Planned(NamedTuple):
    found: QuizQuestion
    question: Question  # as it will be saved. Its assignment may not exist yet.
    is_new: bool

    @property
    def use(self) -> Use:
        return use_of(self.question)


def use_of(question: Question) -> Use:
    return Use.LEAVE if not question.counts else Use.MARK if question.assignment else Use.CARRY


@dataclass(frozen=True, eq=False)
class ExamPlan:
    file: Quiz
    saved: Sequence[Question]
    choices: Mapping[int, Choice]  # by place in `quiz.questions`
    is_first: bool  # the exam has no answers yet

    @cached_property
    def quiz(self) -> Quiz:
        """In a file of one or two students, a short or blank answer would not look like a question."""
        return self.file.knowing(title for each in self.saved for title in (each.column, each.wording))

    @cached_property
    def rows(self) -> list[Planned]:
        """For each of the file's questions, in its order."""
        found = self.quiz.questions
        questions = {
            place: self._updated(self._matches[place], each) if place in self._matches else self._guess(each)
            for place, each in enumerate(found)
        }
        questions = {
            place: _chosen(each, found[place], self._choice(place)) for place, each in questions.items()
        }
        numbers = count(max((each.number for each in self.saved), default=0) + 1)
        new = [place for place in questions if place not in self._matches]
        for place in sorted(
            new, key=lambda place: not (questions[place].counts or _is_numbered(found[place]))
        ):
            questions[place] = replace(questions[place], number=next(numbers))
        return [Planned(found[place], each, place in new) for place, each in questions.items()]

    @property
    def absent(self) -> list[Question]:
        """The exam's questions that the file does not have."""
        return [each for each in self.saved if each.counts and each not in self._matches.values()]

    def check(self) -> None:
        """Refuse choices that would not make an exam, or not add to this one."""
        marked = {each.number for each in (*self.saved, *(p.question for p in self.rows)) if each.assignment}
        if self.saved and not any(
            old.counts and self.quiz.questions[at].cells is not None for at, old in self._matches.items()
        ):
            raise InputError(
                "This file has none of the questions of this exam. If they are only worded "
                "differently, say which is which. Otherwise start another exam."
            )
        if not marked:
            raise InputError(f"No question is to be marked. Choose “{Use.MARK}” for one at least.")
        if len(marked) > MAX_MARKED:
            raise InputError(
                f"{len(marked)} questions are to be marked, and the limit is {MAX_MARKED}. Leave some out."
            )

    def _choice(self, place: int) -> Choice:
        return self.choices.get(place, Choice())

    @cached_property
    def _matches(self) -> dict[int, Question]:
        """By place in the file, the saved question that it is. The surest signs come first."""
        found, matches = self.quiz.questions, dict[int, Question]()
        ways: list[Callable[[int, Question], bool]] = [
            lambda at, old: self._choice(at).same_as == old.number,
            lambda at, old: old.column in found[at].columns and old.wording == found[at].wording,
            lambda at, old: wording_key(old.wording) == wording_key(found[at].wording) != "",
            lambda at, old: old.column in found[at].columns and not (old.wording and found[at].wording),
            lambda at, old: _canvas_id(old.column) == _canvas_id(found[at].columns[0]) != "",
            lambda at, old: (
                old.column != found[at].columns[0]
                and slot_of(old.column) == slot_of(found[at].columns[0]) != ""
                and not (old.wording or found[at].wording)
            ),
            lambda at, old: found[at].is_variant_of(old.wording),
        ]
        for is_same in ways:
            for place in (place for place in range(len(found)) if place not in matches):
                free = (old for old in self.saved if is_same(place, old) and old not in matches.values())
                if old := next(free, None):
                    matches[place] = old
        return matches

    def _guess(self, found: QuizQuestion) -> Question:
        """Points that the quiz has and the file does not show are waited for, and never taken as 0."""
        is_open = found.is_open and not (found.is_worth_nothing and self._has_weighted_essays)
        if found.cells is None:  # a form's total, which stands for its closed questions
            is_closed = any(each.cells is not None and each.is_closed for each in self.quiz.questions)
            counts = is_closed and found.is_forms_total
        elif found.points is None:
            title = found.columns[0]
            counts = is_open or bool(_canvas_id(title) or (self.quiz.has_unshown_points and slot_of(title)))
        else:
            counts = bool(is_open or found.worth or found.points.any())
        worth = found.worth if is_open else found.likely_worth
        return Question(
            found.columns[0], found.wording, _in_range(worth), counts, found.zeros_count, found.takes_files,
            assignment=new_token() * is_open,
        )  # fmt: skip

    @cached_property
    def _has_weighted_essays(self) -> bool:
        """If none has points, the teacher has just not given them any yet."""
        return any(each.is_open and each.worth for each in self.quiz.questions)

    def _updated(self, old: Question, found: QuizQuestion) -> Question:
        """The first file of a class says how its questions are called and what they are worth."""
        guess = self._guess(found)
        if self.is_first:
            return replace(
                guess,
                worth=guess.worth or old.worth,
                counts=old.counts,
                number=old.number,
                assignment=old.assignment,
            )
        return replace(
            old,
            worth=old.worth or _in_range(found.worth),
            zeros_count=old.zeros_count or found.zero_is_a_grade,
            takes_files=old.takes_files and found.takes_files,
        )


def _chosen(question: Question, found: QuizQuestion, choice: Choice) -> Question:
    """A saved question keeps its assignment, and so its marks."""
    if choice.worth is not None and not _in_range(choice.worth):
        raise InputError(f"A question cannot be worth {choice.worth:g} points. Give it more than 0.")
    use = choice.use or use_of(question)
    if use is Use.MARK and found.cells is None:
        raise InputError(f'"{found}" holds points and no answers, so it cannot be marked. Keep its points.')
    if use is Use.MARK:
        own = question.assignment or new_token()
    else:
        own = question.assignment if question.number else ""
    stated = None if question.number else without_total(str(found))[1]  # as in "Why? (2 marks)"
    worth = choice.worth or question.worth or _in_range(stated if own else found.likely_worth)
    return replace(question, worth=worth, counts=use is not Use.LEAVE, assignment=own)


def _is_numbered(found: QuizQuestion) -> bool:
    """Whether the quiz counts it among its questions, which it does not a form's box for the class."""
    return bool(slot_of(found.columns[0])) or (found.cells is not None and found.points is not None)


def _canvas_id(title: str) -> str:
    return found[0] if (found := re.match(r"\d{3,}: ", title)) else ""


def _in_range(worth: float | None) -> float | None:
    return worth if is_worth(worth) else None
