"""An exam's questions. The exam itself is a row of `assignments`, whose answers are whole papers."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Annotated

from pydantic import Field, TypeAdapter

from rubricspace.workspace.scale import MAX_MARK
from rubricspace.workspace.storage.database import insert


@dataclass(frozen=True)
class Question:
    """One that has no `assignment` is not marked here: it has the points that the files gave it."""

    column: str
    wording: str
    worth: Annotated[float, Field(gt=0, le=MAX_MARK)] | None  # None: the highest mark of its assignment
    counts: bool  # towards the total
    zeros_count: bool = False  # a 0 in the file is a grade, and does not stand for none yet
    takes_files: bool = False  # the file does not show the work, so no answer is known to be blank
    number: int = field(default=0, kw_only=True)
    assignment: str = field(default="", kw_only=True)

    @property
    def label(self) -> str:
        return f"Question {self.number}"

    def __str__(self) -> str:
        return self.wording or self.column


_QUESTION = TypeAdapter(Question)


def is_worth(points: float | None) -> bool:
    return points is not None and 0.01 <= points <= MAX_MARK


def questions_of(connection: sqlite3.Connection, exam: str) -> list[Question]:
    """In their order. An assignment that is no exam has none."""
    query = "SELECT number, assignment, content FROM questions WHERE exam = ? ORDER BY number"
    return [
        replace(_QUESTION.validate_json(content), number=number, assignment=assignment or "")
        for number, assignment, content in connection.execute(query, (exam,))
    ]


def save_questions(connection: sqlite3.Connection, exam: str, questions: Iterable[Question]) -> None:
    """Add them, or replace those with their numbers."""
    for each in questions:
        content = _QUESTION.dump_json(each, exclude={"number", "assignment"}).decode()
        connection.execute("DELETE FROM questions WHERE exam = ? AND number = ?", (exam, each.number))
        insert(connection, "questions", [(exam, each.number, each.assignment or None, content)])


def members_of(connection: sqlite3.Connection, assignment: str) -> list[str]:
    """An assignment's id and, if it is an exam, those of its questions."""
    return [assignment, *filter(None, (each.assignment for each in questions_of(connection, assignment)))]
