"""Who writes in practice, and the personal codes that open their drafts.

A writer is one code. A student who lost theirs and began again is two writers, which the teacher can give one
`person`: both codes then open the drafts of both. No draft moves, so that can be taken back.
"""

import hashlib
import secrets
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from rubricspace.workspace.storage.database import Records, StaleEdit, insert, now
from rubricspace.workspace.storage.drafts import TEXTS, Refused

MAX_WRITERS = 5000  # beyond them, nobody new can begin by typing a name
CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # none is easily taken for another
CODE_LENGTH = 8
_DEVICES = 20  # on which one code is signed in at a time
_OF_PERSON = "SELECT id FROM writers WHERE assignment = ?1 AND person = ?2"
_VISIT = """SELECT own.id, own.person, first.name, code, unsent FROM sign_ins
    JOIN codes USING (assignment, writer)
    JOIN writers AS own ON own.assignment = ?1 AND own.id = writer
    JOIN writers AS first ON first.assignment = ?1 AND first.id = own.person
    WHERE sign_ins.assignment = ?1 AND token = ?2 AND expires > ?3"""


@dataclass(frozen=True)
class Writer:
    id: str
    person: str  # its own id, or that of the writer who is the same student
    name: str
    student: str  # the id of the class's student that it stands for, if any
    listed: bool  # the name is the teacher's, and was not typed by the writer


@dataclass(frozen=True)
class Visit:
    """What a signed-in student has here."""

    writer: str
    person: str
    name: str
    code: str
    unsent: str | None  # typed since the last draft
    drafts: tuple[str, ...]  # oldest first


@dataclass(frozen=True)
class Writers:
    """The teacher's side."""

    records: Records

    def all(self) -> list[Writer]:
        query = "SELECT id, person, name, student, listed FROM writers WHERE assignment = ?1 ORDER BY rowid"
        return [Writer(*row) for row in self.records.read(query)]

    def add_listed(self, students: Iterable[tuple[str, str]]) -> list[str]:
        """Add writers by name and student id, and give their ids."""
        with self.records.edit(revise=False) as connection:
            return [_add(connection, self.records, name, student, listed=True) for name, student in students]

    def codes(self) -> dict[str, str]:
        """By writer. One who has none, as in a copied or imported assignment, gets it now."""
        query = """SELECT id, code FROM writers
            LEFT JOIN codes ON codes.assignment = ?1 AND writer = id WHERE writers.assignment = ?1"""
        if None in dict(self.records.read(query)).values():
            with self.records.edit(revise=False) as connection:
                for writer, code in connection.execute(query, (self.records.assignment,)).fetchall():
                    if code is None:
                        _give_code(connection, self.records, writer)
        return dict(self.records.read(query))

    def renew_code(self, person: str) -> None:
        """The student's old codes open nothing any more, and they are signed out everywhere."""
        owner = self.records.assignment
        with self.records.edit(revise=False) as connection:
            for (writer,) in connection.execute(_OF_PERSON, (owner, person)).fetchall():
                _give_code(connection, self.records, writer)
                connection.execute(
                    "DELETE FROM sign_ins WHERE assignment = ? AND writer = ?", (owner, writer)
                )

    def rename(self, person: str, name: str) -> None:
        change = "SET name = ?3, student = iif(name = ?3, student, ''), listed = 1"
        self._change(f"{change} WHERE assignment = ?1 AND id = ?2", person, name)

    def unite(self, person: str, other: str) -> None:
        """Make the writers of `person` part of the student `other`."""
        self._change(
            """SET person = (SELECT person FROM writers WHERE assignment = ?1 AND id = ?3)
            WHERE assignment = ?1 AND person = ?2
            AND EXISTS (SELECT 1 FROM writers WHERE assignment = ?1 AND id = ?3)""",
            person,
            other,
        )

    def separate(self, writer: str) -> None:
        self._change("SET person = id WHERE assignment = ?1 AND id = ?2", writer)

    def erase(self, person: str, last_seen: int, *, with_name: bool) -> None:
        """Erase a student's drafts for good, unless one is later than draft number `last_seen`."""
        own = (self.records.assignment, person)
        with self.records.erasing(revise=False) as connection:
            query = (
                f"SELECT 1 FROM drafts WHERE assignment = ?1 AND student IN ({_OF_PERSON}) AND number > ?3"
            )
            if connection.execute(query, (*own, last_seen)).fetchone():
                raise StaleEdit("A new draft has come in, so nothing was deleted. Look, and try again.")
            erase(connection, *own, with_name=with_name)

    def _change(self, change: str, *values: str) -> None:
        with self.records.edit(revise=False) as connection:
            connection.execute(f"UPDATE writers {change}", (self.records.assignment, *values))


@dataclass(frozen=True)
class SignIns:
    """The students' side. A browser is known by a token of its own making, of which a digest is kept."""

    records: Records

    def visit(self, token: str) -> Visit | None:
        owner = self.records.assignment
        with self.records.database.transaction(write=False) as connection:
            row = connection.execute(_VISIT, (owner, _digest(token), now())).fetchone()
            texts = connection.execute(TEXTS, (owner, row[0])).fetchall() if row else []
        return Visit(*row, drafts=tuple(text for (text,) in texts)) if row else None  # type: ignore[misc]

    def owner_of(self, code: str) -> str | None:
        rows = self.records.read("SELECT writer FROM codes WHERE assignment = ?1 AND code = ?2", code)
        return str(rows[0][0]) if rows else None

    def begin(self, token: str, name: str, lasts: timedelta) -> None:
        """Add a writer, and sign them in."""
        with self.records.edit(revise=False) as connection:
            query = "SELECT count(*) FROM writers WHERE assignment = ?"
            if connection.execute(query, (self.records.assignment,)).fetchone()[0] >= MAX_WRITERS:
                raise Refused("full")
            self._open(connection, token, _add(connection, self.records, name, "", listed=False), lasts)

    def open(self, token: str, writer: str, lasts: timedelta) -> None:
        with self.records.edit(revise=False) as connection:
            self._open(connection, token, writer, lasts)

    def close(self, token: str) -> None:
        with self.records.edit(revise=False) as connection:
            query = "DELETE FROM sign_ins WHERE assignment = ? AND token = ?"
            connection.execute(query, (self.records.assignment, _digest(token)))

    def keep(self, writer: str, unsent: str | None) -> None:
        with self.records.edit(revise=False) as connection:
            query = "UPDATE codes SET unsent = ? WHERE assignment = ? AND writer = ?"
            connection.execute(query, (unsent, self.records.assignment, writer))

    def _open(self, connection: sqlite3.Connection, token: str, writer: str, lasts: timedelta) -> None:
        own = (self.records.assignment, writer)
        connection.execute(
            "INSERT OR REPLACE INTO sign_ins SELECT ?1, ?2, ?3, ?4 FROM codes "
            "WHERE assignment = ?1 AND writer = ?2",
            (*own, _digest(token), (datetime.now(UTC) + lasts).isoformat(timespec="milliseconds")),
        )
        connection.execute(
            f"""DELETE FROM sign_ins WHERE rowid IN (SELECT rowid FROM sign_ins
            WHERE assignment = ? AND writer = ? ORDER BY rowid DESC LIMIT -1 OFFSET {_DEVICES})""",
            own,
        )


def erase(connection: sqlite3.Connection, assignment: str, person: str, *, with_name: bool) -> None:
    """All that a student wrote and, `with_name`, their name and codes too."""
    for statement in (
        f"DELETE FROM drafts WHERE assignment = ?1 AND student IN ({_OF_PERSON})",
        f"UPDATE codes SET unsent = NULL WHERE assignment = ?1 AND writer IN ({_OF_PERSON})",
        *["DELETE FROM writers WHERE assignment = ?1 AND person = ?2"] * with_name,
    ):
        connection.execute(statement, (assignment, person))


def _add(connection: sqlite3.Connection, records: Records, name: str, student: str, *, listed: bool) -> str:
    writer = secrets.token_hex(8)
    insert(connection, "writers", [(records.assignment, writer, writer, name, student, listed, now())])
    _give_code(connection, records, writer)
    return writer


def _give_code(connection: sqlite3.Connection, records: Records, writer: str) -> None:
    code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
    connection.execute(
        "INSERT INTO codes VALUES (?, ?, ?, NULL) ON CONFLICT (assignment, writer) DO UPDATE SET code = ?3",
        (records.assignment, writer, code),
    )


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
