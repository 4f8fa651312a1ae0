"""An exam's export as it will be saved: the first file makes the exam, and a later one adds to it."""

import json
import sqlite3
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property

import pandas as pd

from rubricspace.files import names_of
from rubricspace.files.attempts import Keep
from rubricspace.files.exams import answers_to, students_of, whole_papers
from rubricspace.files.lms.quiz import Quiz
from rubricspace.files.lms.quiz_question import QuizQuestion
from rubricspace.rubric import Rubric
from rubricspace.text import language_of
from rubricspace.workspace.exams.exam import ANSWER, KEEP, NOT_DRAWN, POINTS, Exam, fingerprint
from rubricspace.workspace.exams.plan import Choice, ExamPlan, Planned
from rubricspace.workspace.scale import Scale
from rubricspace.workspace.storage.arrival import Arrival, Status
from rubricspace.workspace.storage.database import Records, StaleEdit, new_token, now
from rubricspace.workspace.storage.questions import Question, questions_of, save_questions
from rubricspace.workspace.storage.uploads import Roles, Uploads
from rubricspace.workspace.store import Workspace, add_assignment, question_title
from rubricspace.workspace.uploads.pending import with_name_column

_GIVEN = "Points in the file"


@dataclass(frozen=True, eq=False)
class ExamUpload:
    """Without an `exam`, saving makes one, under `title` and the id `new`."""

    workspace: Workspace
    file: Quiz
    exam: Exam | None = None
    title: str = "Exam"
    new: str = field(default_factory=new_token)
    choices: Mapping[int, Choice] = field(default_factory=dict)  # by place in `plan.rows`
    keep: Keep | None = None
    same_students: bool | None = None
    decided: Mapping[int, str | None] = field(default_factory=dict)  # as for `who_is_who`

    @cached_property
    def plan(self) -> ExamPlan:
        return ExamPlan(self.file, self._saved, self.choices, not self._uploads(self._id).list())

    @cached_property
    def arrival(self) -> Arrival:
        """Who is who is settled once, on the whole papers."""
        students, cells = self._students[0], {}
        for found, question, _ in self.plan.rows:
            answers = found.answers.loc[students.index]
            prints = pd.Series(map(fingerprint, answers["text"], answers["problem"]), students.index, "str")
            cells[ANSWER.format(question.number)] = prints.where(found.asked, NOT_DRAWN)
            if found.points is not None:
                cells[POINTS.format(question.number)] = _written(found.points[students.index])
        papers = pd.concat([whole_papers(self.plan.quiz, students), pd.DataFrame(cells)], axis="columns")
        return self._uploads(self._id).arrival(papers, self._students[1], self.same_students, self.decided)

    @cached_property
    def counts(self) -> Counter[Status]:
        return Counter(map(self.arrival.status, self.arrival.students))

    @property
    def has_attempts(self) -> bool:
        """Whether the file itself holds several attempts of one student."""
        return any(len(rows) > 1 for rows in self.arrival.students.values())

    def save(self, filename: str = "", content: bytes = b"", *, by: str = "") -> Exam:
        """All of it is saved, or nothing is."""
        self.plan.check()
        self.arrival.check()
        arrivals = {self._id: self.arrival} | {
            question.assignment: arrival
            for found, question, _ in self.plan.rows
            if question.assignment and (arrival := self._arrival_of(found, question))
        }
        known, time = {each.assignment for each in self._saved}, now()
        rubrics = {
            each.question: self._rubric(each)
            for each in self.plan.rows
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
        self.workspace.open_exam(self._id).keep_papers_whole(map(str.casefold, fresh), by=by)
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
        for found, question, _ in self.plan.rows:
            if question.assignment and found.worth:
                set_option(question.assignment, "grades_out_of", found.worth)
        save_questions(connection, self._id, (each.question for each in self.plan.rows))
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

    @cached_property
    def _students(self) -> tuple[pd.DataFrame, Roles]:
        columns = self.plan.quiz.columns
        students = students_of(self.plan.quiz)
        students, name = with_name_column(students, columns, names_of(self.plan.quiz.table, columns))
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


def _written(points: "pd.Series[float]") -> "pd.Series[str]":
    return points.map(lambda number: "" if pd.isna(number) else f"{number:.10g}").astype("str")
