"""The workspace: all of a user's assignments."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from rubricspace.errors import InputError
from rubricspace.places import spaces_folder, workspace_file
from rubricspace.rubric import Rubric
from rubricspace.spaces.catalogue import JOINED
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.storage import rubrics, schema
from rubricspace.workspace.storage.database import Database, Deleted, Records, insert, new_token, now
from rubricspace.workspace.storage.marks import count_students

MAX_TITLE = 200


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    example: str
    changed: str


class Workspace:
    """Opens the workspace at `path`, or else the user's, and creates or upgrades it if need be."""

    def __init__(self, path: str | Path | None = None) -> None:
        self.path = workspace_file(path)
        self.spaces = spaces_folder(self.path)
        self.database = Database(self.path)
        self.is_new = self.database.prepare()

    def assignments(self) -> list[Entry]:
        """The newest first."""
        rows = self.database.read("SELECT id, title, example, changed FROM assignments ORDER BY rowid DESC")
        return [Entry(*row) for row in rows]

    def progress(self, assignment: str) -> tuple[int, int]:
        """How many students have answered, and how many have a mark. No text is loaded."""
        return count_students(Records(self.database, assignment))

    def open(self, assignment: str) -> Assignment:
        """The assignment as it is now: the same snapshot until something changes."""
        return _shared(Assignment.latest(Records(self.database, assignment)))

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
        row, new = rubrics.pack(rubric or Rubric(title=title)), id or new_token()
        with self.database.transaction() as connection:
            if not connection.execute("SELECT 1 FROM assignments WHERE id = ?", (new,)).fetchone():
                _register(connection, new, title, example)
                insert(connection, "rubrics", [(new, 1, *row)])
        return self.open(new)

    def duplicate(self, assignment: str) -> Assignment:
        with self.database.transaction() as connection:
            new = copy_assignment(connection, connection, assignment)
        return self.open(new)

    def reuse(self, assignment: str) -> Assignment:
        """A copy for a new class: no answers, but the rubric, the scale and the grades that calibrate."""
        old = self.open(assignment)
        graded = [(text, grade, *old.scale.ends) for text, grade in old.graded]
        with self.database.transaction() as connection:
            new = copy_assignment(connection, connection, assignment, ("rubrics", "options"))
            connection.execute("DELETE FROM options WHERE assignment = ? AND name != 'scale'", (new,))
            connection.execute("UPDATE assignments SET example = '' WHERE id = ?", (new,))
            insert(connection, "carried", ((new, *row) for row in graded))
        return self.open(new)

    def rename(self, assignment: str, title: str) -> None:
        with Records(self.database, assignment).edit() as connection:
            title = _free_title(connection, title, assignment)
            connection.execute("UPDATE assignments SET title = ? WHERE id = ?", (title, assignment))

    def delete(self, assignment: str) -> None:
        """Remove an assignment for good. Its text is overwritten in the file."""
        with self.database.transaction() as connection:
            connection.execute("DELETE FROM assignments WHERE id = ?", (assignment,))


def copy_assignment(
    source: sqlite3.Connection, target: sqlite3.Connection, old: str, tables: Sequence[str] = schema.TABLES
) -> str:
    """Copy an assignment, within a workspace or between two, and give the copy's id."""
    found = source.execute("SELECT title, example FROM assignments WHERE id = ?", (old,)).fetchone()
    if not found:
        raise Deleted
    _register(target, new := new_token(), *found)
    for table in tables:
        rows = source.execute(f"SELECT * FROM {table} WHERE assignment = ? ORDER BY rowid", (old,)).fetchall()
        insert(target, table, ((new, *row[1:]) for row in rows))
    return new


def _register(connection: sqlite3.Connection, new: str, title: str, example: str) -> None:
    insert(connection, "assignments", [(new, _free_title(connection, title, new), example, new, now())])


@lru_cache(maxsize=4)
def _shared(snapshot: Assignment) -> Assignment:
    """The first of equal snapshots, which has already read and worked out what the others would."""
    return snapshot


def _free_title(connection: sqlite3.Connection, title: str, owner: str) -> str:
    """The title, numbered if another assignment has it."""
    title = " ".join(title.split())[:MAX_TITLE]
    if not title:
        raise InputError("The assignment has no name. Type one.")
    others = connection.execute("SELECT title FROM assignments WHERE id != ?", (owner,))
    taken = {other.casefold() for (other,) in others}
    candidates = [title, *(f"{title} ({number})" for number in range(2, len(taken) + 2))]
    return next(candidate for candidate in candidates if candidate.casefold() not in taken)
