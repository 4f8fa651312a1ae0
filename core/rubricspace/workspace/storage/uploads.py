"""Uploaded answers. Each upload is kept whole, with its original file, and none replaces another."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.attempts import counting
from rubricspace.workspace.storage.answer_rows import (
    OPEN_AT_ONCE,
    REGROUPED,
    ROLES,
    Roster,
    grades_in,
    roster_of,
    rows_of,
)
from rubricspace.workspace.storage.answer_rows import Roles as Roles
from rubricspace.workspace.storage.answer_rows import Rows as Rows
from rubricspace.workspace.storage.arrival import Arrival
from rubricspace.workspace.storage.database import Records, StaleEdit, insert, new_token, now

_FIXED = ["id", "text", "problem"]


@dataclass(frozen=True)
class Upload:
    number: int
    filename: str
    roles: Roles
    time: str
    answers: int
    size: int  # of the original in bytes, 0 if there is none


class Added(NamedTuple):
    new: int
    known: int


@dataclass(frozen=True)
class Uploads:
    records: Records

    def list(self) -> list[Upload]:
        """The uploads in use, oldest first."""
        rows = self.records.read(
            """SELECT number, filename, roles, time,
                (SELECT count(*) FROM answers WHERE assignment = ?1 AND upload = number), length(original)
            FROM uploads WHERE assignment = ?1 AND NOT withdrawn ORDER BY number"""
        )
        return [
            Upload(number, name, ROLES.validate_json(roles), *rest) for number, name, roles, *rest in rows
        ]

    def original(self, number: int) -> bytes:
        query = "SELECT original FROM uploads WHERE assignment = ?1 AND number = ?2"
        return b"".join(content for (content,) in self.records.read(query, number))

    def roster(self) -> Roster:
        return roster_of(self.records)

    def rows(self) -> Rows:
        return rows_of(self.roster())

    def arrival(
        self,
        table: pd.DataFrame,
        roles: Roles,
        same_students: bool | None = None,
        decided: Mapping[int, str | None] | None = None,
        *,
        own_ids: bool = False,
    ) -> Arrival:
        """What saving a table from `read_answers` would do."""
        table = table.astype(str).fillna("").rename(columns=str)
        _check(table, roles)
        return Arrival(self.roster(), table, roles, same_students, decided or {}, own_ids)

    def save(self, arrival: Arrival, filename: str, original: bytes = b"") -> Added:
        """Refused while it cannot be told who is who, or if the answers have changed since that was found."""
        arrival.check()
        with self.records.edit() as connection:
            self.check_unchanged(arrival)
            return self.write(connection, arrival, filename, original, now())

    def check_unchanged(self, arrival: Arrival) -> None:
        """Call it in the transaction, before anything large is written."""
        if self.roster() != arrival.roster:
            raise StaleEdit(
                "The answers were changed in another tab, so nothing was added. Look, and try again."
            )

    def write(
        self, connection: sqlite3.Connection, arrival: Arrival, filename: str, original: bytes, time: str
    ) -> Added:
        table = arrival.table
        others = table.drop(columns=_FIXED)
        cells = [json.dumps(dict(zip(others.columns, row, strict=True))) for row in others.to_numpy()]
        problems = table["problem"].tolist()
        new = sorted(
            (row for own in arrival.students.values() for row in own), key=lambda row: row.entry.position
        )
        stored = (filename, ROLES.dump_json(arrival.roles).decode(), False, time, original)
        owner = (self.records.assignment, self.records.append(connection, "uploads", *stored))
        rows = (
            (*owner, place, key, student, entry.text, problems[entry.position], cells[entry.position],
             entry.given, entry.name, is_repeat)
            for place, (entry, student, key, _, is_repeat) in enumerate(new)
        )  # fmt: skip
        insert(connection, "answers", rows)
        known = sum(row.is_known for row in new)
        return Added(len(new) - known, known)

    def regroup(self, students: Mapping[str, str]) -> None:
        """Give attempts, by key, to other students."""
        self._amend("SET student = ?3 WHERE assignment = ?1 AND key = ?2", [*students.items()])

    def rename(self, names: Mapping[str, tuple[str, str]]) -> None:
        """By student, replace one name with another."""
        rows = [(student, *pair) for student, pair in names.items()]
        self._amend("SET name = ?4 WHERE assignment = ?1 AND student = ?2 AND name = ?3", rows)

    def _amend(self, change: str, rows: Sequence[tuple[str, ...]]) -> None:
        owner = self.records.assignment
        with self.records.edit() as connection:
            connection.executemany(f"UPDATE answers {change}", ((owner, *row) for row in rows))
            token = (owner, REGROUPED, json.dumps(new_token()))
            connection.execute("INSERT OR REPLACE INTO options VALUES (?, ?, ?)", token)


def _check(table: pd.DataFrame, roles: Roles) -> None:
    if table.empty:
        raise InputError("There are no answers in this file. Choose another.")
    for column in (*_FIXED, roles.name, roles.grade, *roles.raters, *roles.axes.values()):
        if column is not None and column not in table:
            raise InputError(f'The answers have no column "{column}". Choose one of theirs.')
    graded = filter(None, (roles.grade, *roles.raters, *roles.axes.values()))
    grades_in({title: table[title].tolist() for title in graded}, roles, len(table))


@lru_cache(maxsize=OPEN_AT_ONCE)
def rank_attempts(rows: Rows, with_marks: frozenset[str], chosen: tuple[str, ...]) -> pd.DataFrame:
    """Every attempt, by student, with the columns attempt, attempts, counts and newer.

    The latest attempt counts, with three exceptions, strongest first: the teacher chose another (later
    choices win); another has a mark; the latest is empty and another is not.
    `newer` says that a marked attempt counts although a later one has not been looked at.
    """
    table = rows.attempts.sort_values(["arrival", "attempt"])
    student = table["arrival"]
    choice = pd.Series(pd.Index(chosen, dtype=str).get_indexer(table.index), table.index)
    marked = pd.Series(table.index.isin(with_marks), table.index)
    has_text, has_problem = (
        found.groupby([student, table["upload"]]).transform("any")
        for found in (table["text"].str.strip() != "", table["problem"] != "")
    )
    handed_in = (has_text, has_text | has_problem)  # in that upload
    counts = counting(table, choice, marked, *handed_in)
    unseen = counting(table, *handed_in) & ~counts & ~marked & (choice < 0)
    return table.drop(columns="arrival").assign(
        attempts=student.groupby(student).transform("size"),
        counts=counts,
        newer=counts & unseen.groupby(student).transform("any"),
    )
