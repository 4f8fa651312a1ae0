"""An exam's export as it will be saved: the first file makes the exam, and a later one adds to it."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import count
from typing import NamedTuple

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files import names_of
from rubricspace.files.attempts import Keep
from rubricspace.files.exams import answers_to, students_of, whole_papers
from rubricspace.files.lms.questions import slot_of, wording_key
from rubricspace.files.lms.quiz import Quiz, QuizQuestion
from rubricspace.rubric import Rubric
from rubricspace.text import language_of
from rubricspace.workspace.exam import ANSWER, KEEP, NOT_DRAWN, POINTS, Exam, fingerprint
from rubricspace.workspace.pending_upload import with_name_column
from rubricspace.workspace.scale import Scale
from rubricspace.workspace.storage.arrival import Arrival, Status
from rubricspace.workspace.storage.database import Records, StaleEdit, new_token, now
from rubricspace.workspace.storage.questions import Question, is_worth, questions_of, save_questions
from rubricspace.workspace.storage.uploads import Roles, Uploads
from rubricspace.workspace.store import Workspace, add_assignment, question_title

MAX_MARKED = 50  # questions with a rubric
_GIVEN = "Points in the file"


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
class ExamUpload:
    """Without an `exam`, saving makes one, under `title` and the id `new`."""

    workspace: Workspace
    file: Quiz
    exam: Exam | None = None
    title: str = "Exam"
    new: str = field(default_factory=new_token)
    choices: Mapping[int, Choice] = field(default_factory=dict)  # by place in `quiz.questions`
    keep: Keep | None = None
    same_students: bool | None = None
    decided: Mapping[int, str | None] = field(default_factory=dict)  # as for `who_is_who`

    @cached_property
    def quiz(self) -> Quiz:
        """In a file of one or two students, a short or blank answer would not look like a question."""
        return self.file.knowing(title for each in self._saved for title in (each.column, each.wording))

    @cached_property
    def plan(self) -> list[Planned]:
        """For each of the file's questions, in its order."""
        found = self.quiz.questions
        questions = {
            place: self._updated(self._matches[place], each) if place in self._matches else self._guess(each)
            for place, each in enumerate(found)
        }
        questions = {
            place: _chosen(each, found[place], self._choice(place)) for place, each in questions.items()
        }
        numbers = count(max((each.number for each in self._saved), default=0) + 1)
        new = [place for place in questions if place not in self._matches]
        for place in sorted(
            new, key=lambda place: not (questions[place].counts or _is_numbered(found[place]))
        ):
            questions[place] = replace(questions[place], number=next(numbers))
        return [Planned(found[place], each, place in new) for place, each in questions.items()]

    @property
    def absent(self) -> list[Question]:
        """The exam's questions that the file does not have."""
        return [each for each in self._saved if each.counts and each not in self._matches.values()]

    @cached_property
    def arrival(self) -> Arrival:
        """Who is who is settled once, on the whole papers."""
        students, cells = self._students[0], {}
        for found, question, _ in self.plan:
            answers = found.answers.loc[students.index]
            prints = pd.Series(map(fingerprint, answers["text"], answers["problem"]), students.index, "str")
            cells[ANSWER.format(question.number)] = prints.where(found.asked, NOT_DRAWN)
            if found.points is not None:
                cells[POINTS.format(question.number)] = _written(found.points[students.index])
        papers = pd.concat([whole_papers(self.quiz, students), pd.DataFrame(cells)], axis="columns")
        return self._uploads(self._id).arrival(papers, self._students[1], self.same_students, self.decided)

    @cached_property
    def counts(self) -> Counter[Status]:
        return Counter(map(self.arrival.status, self.arrival.students))

    @property
    def has_attempts(self) -> bool:
        """Whether the file itself holds several attempts of one student."""
        return any(len(rows) > 1 for rows in self.arrival.students.values())

    def check(self) -> None:
        """Refuse choices that would not make an exam, or not add to this one."""
        marked = {each.number for each in (*self._saved, *(p.question for p in self.plan)) if each.assignment}
        if self._saved and not any(each.assignment for each in self._matches.values()):
            raise InputError(
                "This file has none of the questions that are marked here. If they are only worded "
                "differently, say which is which. Otherwise start another exam."
            )
        if not marked:
            raise InputError(f"No question is to be marked. Choose “{Use.MARK}” for one at least.")
        if len(marked) > MAX_MARKED:
            raise InputError(
                f"{len(marked)} questions are to be marked, and the limit is {MAX_MARKED}. Leave some out."
            )

    def save(self, filename: str = "", content: bytes = b"") -> Exam:
        """All of it is saved, or nothing is."""
        self.check()
        self.arrival.check()
        arrivals = {self._id: self.arrival} | {
            question.assignment: arrival
            for found, question, _ in self.plan
            if question.assignment and (arrival := self._arrival_of(found, question))
        }
        known, time = {each.assignment for each in self._saved}, now()
        rubrics = {
            each.question: self._rubric(each)
            for each in self.plan
            if each.question.assignment not in {"", *known}
        }
        with self.workspace.database.transaction() as connection:
            if tuple(questions_of(connection, self._id)) != self._saved:
                raise StaleEdit(
                    "The exam was changed in another tab, so nothing was added. Look, and try again."
                )
            for owner, arrival in arrivals.items():
                self._uploads(owner).check_unchanged(arrival)
            self._register(connection, rubrics)
            for owner, arrival in arrivals.items():
                Records(self.workspace.database, owner).touch(connection)
                self._uploads(owner).write(connection, arrival, filename, content * (owner == self._id), time)
        fresh = (
            each for each, rows in self.arrival.students.items() if not all(row.is_known for row in rows)
        )
        self.workspace.open_exam(self._id).keep_papers_whole(student.casefold() for student in fresh)
        return self.workspace.open_exam(self._id)

    def _register(self, connection: sqlite3.Connection, rubrics: Mapping[Question, Rubric]) -> None:
        def set_option(owner: str, name: str, value: object) -> None:
            connection.execute(
                "INSERT OR REPLACE INTO options VALUES (?, ?, ?)", (owner, name, json.dumps(value))
            )

        title = self.exam.title if self.exam else add_assignment(connection, self.new, self.title)
        for question, rubric in rubrics.items():
            add_assignment(connection, question.assignment, question_title(title, question), rubric)
            if question.worth:
                set_option(question.assignment, "scale", asdict(Scale.out_of(question.worth)))
        for found, question, _ in self.plan:
            if question.assignment and found.worth:
                set_option(question.assignment, "grades_out_of", found.worth)
        save_questions(connection, self._id, (each.question for each in self.plan))
        if self.keep:
            set_option(self._id, KEEP, self.keep)

    @property
    def _id(self) -> str:
        return self.exam.id if self.exam else self.new

    @property
    def _saved(self) -> tuple[Question, ...]:
        return self.exam.questions if self.exam else ()

    def _uploads(self, owner: str) -> Uploads:
        return Uploads(Records(self.workspace.database, owner))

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
                free = (old for old in self._saved if is_same(place, old) and old not in matches.values())
                if old := next(free, None):
                    matches[place] = old
        return matches

    def _guess(self, found: QuizQuestion) -> Question:
        """Points that the quiz has and the file does not show are waited for, and never taken as 0."""
        if found.cells is None:  # a form's total, which stands for its closed questions
            is_closed = any(each.cells is not None and each.is_closed for each in self.quiz.questions)
            counts = is_closed and found.is_forms_total
        elif found.points is None:
            counts = found.is_open or (self.quiz.has_unshown_points and bool(slot_of(found.columns[0])))
        else:
            counts = bool(found.is_open or found.worth or found.points.any())
        worth = found.worth if found.is_open else found.likely_worth
        return Question(
            found.columns[0], found.wording, _in_range(worth), counts, found.zeros_count, found.takes_files,
            assignment=new_token() * found.is_open,
        )  # fmt: skip

    def _updated(self, old: Question, found: QuizQuestion) -> Question:
        """The first file of a class says how its questions are called and what they are worth."""
        guess = self._guess(found)
        if not self._uploads(self._id).list():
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

    @cached_property
    def _students(self) -> tuple[pd.DataFrame, Roles]:
        columns = self.quiz.columns
        students = students_of(self.quiz)
        students, name = with_name_column(students, columns, names_of(self.quiz.table, columns))
        return students, Roles(name, numbered=not (columns.id or columns.name))

    def _arrival_of(self, found: QuizQuestion, question: Question) -> Arrival | None:
        """Only those who were asked a question are in its assignment."""
        students, roles = self._students
        rows = (row for own in self.arrival.students.values() for row in own)
        whose = pd.Series({students.index[row.entry.position]: row.student for row in rows})
        answers = answers_to(found, students)[students.index.isin(whose.index) & found.asked[students.index]]
        if answers.empty:
            return None
        if found.points is not None:
            given = found.given.where(found.is_written)[answers.index]
            answers, roles = answers.assign(**{_GIVEN: _written(given)}), replace(roles, grade=_GIVEN)
        arrival = self._uploads(question.assignment).arrival(answers, roles)
        return replace(arrival, settled=whose[answers.index].tolist())

    def _rubric(self, planned: Planned) -> Rubric:
        found, question = planned.found, planned.question
        language = language_of([found.wording, *found.answers["text"][:200]])
        column = "" if found.wording else question.column
        return Rubric(title=question.label, question=found.wording, column=column, language=language)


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
    worth = choice.worth or question.worth or (None if own else _in_range(found.likely_worth))
    return replace(question, worth=worth, counts=use is not Use.LEAVE, assignment=own)


def _is_numbered(found: QuizQuestion) -> bool:
    """Whether the quiz counts it among its questions, which it does not a form's box for the class."""
    return bool(slot_of(found.columns[0])) or (found.cells is not None and found.points is not None)


def _canvas_id(title: str) -> str:
    return found[0] if (found := re.match(r"\d{3,}: ", title)) else ""


def _in_range(worth: float | None) -> float | None:
    return worth if is_worth(worth) else None


def _written(points: "pd.Series[float]") -> "pd.Series[str]":
    return points.map(lambda number: "" if pd.isna(number) else f"{number:.10g}").astype("str")
