"""The workspace: all of a user's assignments and exams."""

import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from rubricspace.errors import InputError
from rubricspace.files.listing import grouped
from rubricspace.places import spaces_folder, workspace_file
from rubricspace.rubric import Rubric
from rubricspace.spaces.catalogue import JOINED
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.exams.exam import Exam
from rubricspace.workspace.storage import rubrics, schema
from rubricspace.workspace.storage.answer_rows import OPEN_AT_ONCE
from rubricspace.workspace.storage.database import Database, Deleted, Records, insert, new_token, now
from rubricspace.workspace.storage.marks import count_students
from rubricspace.workspace.storage.questions import Question, members_of, questions_of, save_questions

MAX_TITLE = 200


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    example: str
    changed: str
    exam: str = ""  # the id of the exam that it is a question of
    exam_title: str = ""
    number: int = 0  # of that question

    @property
    def whole(self) -> tuple[str, str]:
        """The id and title of what is copied, exported and deleted together: its exam, or else itself."""
        return (self.exam, self.exam_title) if self.exam else (self.id, self.title)


class Workspace:
    """Opens the workspace at `path`, or else the user's, and creates or upgrades it if need be."""

    def __init__(self, path: str | Path | None = None) -> None:
        self.path = workspace_file(path)
        self.spaces = spaces_folder(self.path)
        self.database = Database(self.path)
        self.is_new = self.database.prepare()

    def assignments(self) -> list[Entry]:
        """The newest first, with an exam's questions together and in their order."""
        rows = self.database.read(
            """SELECT own.id, own.title, own.example, own.changed,
                coalesce(exam, ''), coalesce(whole.title, ''), coalesce(number, 0)
            FROM assignments AS own LEFT JOIN questions ON assignment = own.id
                LEFT JOIN assignments AS whole ON whole.id = exam
            WHERE own.id NOT IN (SELECT exam FROM questions)
            ORDER BY coalesce(whole.rowid, own.rowid) DESC, number"""
        )
        return [Entry(*row) for row in rows]

    def progress(self, assignment: str) -> tuple[int, int]:
        """How many students have answered, and how many have a mark. No text is loaded."""
        return count_students(Records(self.database, assignment))

    def open(self, assignment: str) -> Assignment:
        """The assignment as it is now: the same snapshot until something changes."""
        return _shared(Assignment.latest(Records(self.database, assignment)))

    def open_exam(self, exam: str) -> Exam:
        return Exam.read(Records(self.database, exam), lambda records: self.open(records.assignment))

    def exam_of(self, assignment: str) -> str | None:
        """The id of the exam that an assignment is a question of."""
        rows = self.database.read("SELECT exam FROM questions WHERE assignment = ?", assignment)
        return rows[0][0] if rows else None

    def members(self, assignment: str) -> list[str]:
        """An assignment's id and, if it is an exam's, those of its questions."""
        with self.database.transaction(write=False) as connection:
            return members_of(connection, assignment)

    def find(self, name: str) -> Assignment:
        """The assignment with this id or title."""
        entries = self.assignments()
        for entry in entries:
            if name.strip().casefold() in (entry.id, entry.title.casefold()):
                return self.open(entry.id)
        titles = ", ".join(f'"{entry.title}"' for entry in entries) or "none yet"
        raise InputError(f'The workspace has no assignment "{name}". Its assignments are: {titles}.')

    def using_space(self, name: str) -> list[str]:
        """The titles of the assignments whose rubric names a saved space."""
        opened = (self.open(entry.id) for entry in self.assignments())
        return [a.title for a in opened if a.rubric.space.removeprefix(JOINED) == name]

    def create(
        self, title: str, rubric: Rubric | None = None, example: str = "", *, id: str = ""
    ) -> Assignment:
        """With an `id` from the caller, a repeat gives the same assignment."""
        new = id or new_token()
        with self.database.transaction() as connection:
            if not connection.execute("SELECT 1 FROM assignments WHERE id = ?", (new,)).fetchone():
                add_assignment(connection, new, title, rubric, example)
        return self.open(new)

    def duplicate(self, assignment: str) -> Assignment:
        """This and those below take an exam's id too. Of a copied exam they give the first question."""
        with self.database.transaction() as connection:
            copies = copy_whole(connection, connection, assignment)
        return self.open(first_to_open(copies))

    def reuse(self, assignment: str) -> Assignment:
        """A copy for a new class: no answers, but the rubric, the scale and the grades that calibrate."""
        olds = [self.open(each) for each in self.members(assignment)]
        graded = {old.id: [(text, grade, *old.scale.ends) for text, grade in old.graded] for old in olds}
        with self.database.transaction() as connection:
            copies = copy_whole(connection, connection, assignment, ("rubrics", "options"))
            for old, new in copies.items():
                connection.execute("DELETE FROM options WHERE assignment = ? AND name != 'scale'", (new,))
                connection.execute("UPDATE assignments SET example = '' WHERE id = ?", (new,))
                insert(connection, "carried", ((new, *row) for row in graded.get(old, ())))
        return self.open(first_to_open(copies))

    def rename(self, assignment: str, title: str) -> None:
        with Records(self.database, assignment).edit() as connection:
            title = _retitle(connection, assignment, title)
            for question in questions_of(connection, assignment):
                if question.assignment:
                    _retitle(connection, question.assignment, question_title(title, question))

    def delete(self, assignment: str) -> None:
        """Remove an assignment or exam for good. Its text is overwritten in the file."""
        with self.database.transaction() as connection:
            if connection.execute("SELECT 1 FROM questions WHERE assignment = ?", (assignment,)).fetchone():
                raise InputError(
                    "This is a question of an exam, whose files hold its answers too. Leave it out of the "
                    "total on the Exam page, or delete the whole exam."
                )
            members = members_of(connection, assignment)
            connection.executemany("DELETE FROM assignments WHERE id = ?", zip(members))
        self.database.erase_from_backups(members)


def wholes(entries: Sequence[Entry], current: str | None) -> list[Entry]:
    """The entries with each exam once: as the `current` question if it has that, or else as its first."""
    groups = grouped((entry.exam or entry.id, entry) for entry in entries).values()
    return [
        replace(max(own, key=lambda entry: entry.id == current), changed=max(entry.changed for entry in own))
        for own in groups
    ]


def add_assignment(
    connection: sqlite3.Connection, new: str, title: str, rubric: Rubric | None = None, example: str = ""
) -> str:
    """Add an assignment with no answers, and give the title that it got."""
    given = _register(connection, new, title, example)
    insert(connection, "rubrics", [(new, 1, *rubrics.pack(rubric or Rubric(title=title)))])
    return given


def question_title(exam: str, question: Question) -> str:
    return f"{exam[: MAX_TITLE - 20]}, {question.label.lower()}"


def copy_whole(
    source: sqlite3.Connection, target: sqlite3.Connection, old: str, tables: Sequence[str] = schema.TABLES
) -> dict[str, str]:
    """Copy an assignment or an exam, within a workspace or between two. Give the copies' ids, by the old."""
    new, title = _copy(source, target, old, tables)
    copies, questions = {old: new}, questions_of(source, old)
    for each in (each for each in questions if each.assignment):
        copies[each.assignment], _ = _copy(
            source, target, each.assignment, tables, question_title(title, each)
        )
    save_questions(
        target, new, (replace(each, assignment=copies.get(each.assignment, "")) for each in questions)
    )
    return copies


def first_to_open(copies: Mapping[str, str]) -> str:
    """Of `copy_whole`'s copies, the assignment, or the exam's first question."""
    whole, *questions = copies.values()
    return questions[0] if questions else whole


def _copy(
    source: sqlite3.Connection, target: sqlite3.Connection, old: str, tables: Sequence[str], title: str = ""
) -> tuple[str, str]:
    found = source.execute("SELECT title, example FROM assignments WHERE id = ?", (old,)).fetchone()
    if not found:
        raise Deleted
    title = _register(target, new := new_token(), title or found[0], found[1])
    for table in tables:
        rows = source.execute(f"SELECT * FROM {table} WHERE assignment = ? ORDER BY rowid", (old,)).fetchall()
        insert(target, table, ((new, *row[1:]) for row in rows))
    return new, title


def _register(connection: sqlite3.Connection, new: str, title: str, example: str) -> str:
    title = _free_title(connection, title, new)
    insert(connection, "assignments", [(new, title, example, new, now())])
    return title


def _retitle(connection: sqlite3.Connection, assignment: str, title: str) -> str:
    title = _free_title(connection, title, assignment)
    connection.execute("UPDATE assignments SET title = ? WHERE id = ?", (title, assignment))
    return title


def _shared(snapshot: Assignment) -> Assignment:
    """The first of equal snapshots, which has already read and worked out what the others would."""
    latest = _latest_of(snapshot.records)
    if (known := latest.get(snapshot)) is None:
        latest.clear()
        latest[snapshot] = known = snapshot
    return known


@lru_cache(maxsize=OPEN_AT_ONCE)
def _latest_of(records: Records) -> dict[Assignment, Assignment]:
    return {}


def _free_title(connection: sqlite3.Connection, title: str, owner: str) -> str:
    """The title, numbered if another assignment has it."""
    title = " ".join(title.split())[:MAX_TITLE]
    if not title:
        raise InputError("The assignment has no name. Type one.")
    others = connection.execute("SELECT title FROM assignments WHERE id != ?", (owner,))
    taken = {other.casefold() for (other,) in others}
    candidates = [title, *(f"{title} ({number})" for number in range(2, len(taken) + 2))]
    return next(candidate for candidate in candidates if candidate.casefold() not in taken)
