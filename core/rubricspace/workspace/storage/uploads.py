"""Uploaded answers. Each upload is kept whole, with its original file, and none replaces another."""

import json
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import pandas as pd
from pydantic import TypeAdapter

from rubricspace.errors import InputError
from rubricspace.files import to_grades
from rubricspace.files.attempts import attempt_numbers, counting
from rubricspace.files.students import student_keys
from rubricspace.files.tables.grades import to_number
from rubricspace.workspace.storage.database import Deleted, Records, insert, now
from rubricspace.workspace.storage.identity import identify
from rubricspace.workspace.storage.marks import count_orphans

_FIXED = ["id", "text", "problem"]
_CELLS = TypeAdapter(list[dict[str, str]])


@dataclass(frozen=True)
class Roles:
    """What a file's other columns hold."""

    name: str | None = None
    grade: str | None = None
    raters: tuple[str, ...] = ()
    axes: dict[str, str] = field(default_factory=dict)  # axis id -> column
    numbered: bool = False  # the file had no ids, so its rows were numbered


_ROLES = TypeAdapter(Roles)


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


@dataclass(frozen=True, eq=False)
class Rows:
    """Every distinct attempt, by key, in the order of its last upload. A cell has its latest value."""

    attempts: pd.DataFrame  # id, name, text, problem, upload, arrival, attempt
    columns: pd.DataFrame  # the files' other columns, as text
    grades: pd.DataFrame  # "grade", and a column for each axis id
    raters: pd.DataFrame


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
            Upload(number, name, _ROLES.validate_json(roles), *rest) for number, name, roles, *rest in rows
        ]

    def original(self, number: int) -> bytes:
        query = "SELECT original FROM uploads WHERE assignment = ?1 AND number = ?2"
        return b"".join(content for (content,) in self.records.read(query, number))

    def rows(self) -> Rows:
        return _rows(self.records, tuple(upload.number for upload in self.list()))

    def add(self, table: pd.DataFrame, roles: Roles, filename: str, original: bytes) -> Added:
        """Save a table from `read_answers`. An answer that is already here keeps its key, and so its mark."""
        table = table.astype(str).fillna("").rename(columns=str)
        _check(table, roles)
        known = self.rows().attempts
        table, keys = identify(table, table[roles.name] if roles.name else "", known, numbered=roles.numbered)
        others = table.drop(columns=_FIXED)
        cells = [json.dumps(dict(zip(others.columns, row, strict=True))) for row in others.to_numpy()]
        rows = list(zip(keys, *(table[title].tolist() for title in _FIXED), cells, strict=True))
        stored = (filename, _ROLES.dump_json(roles).decode(), False, now(), original)
        with self.records.edit() as connection:
            number = self.records.append(connection, "uploads", *stored)
            owner = (self.records.assignment, number)
            insert(connection, "answers", ((*owner, position, *row) for position, row in enumerate(rows)))
        old = len(set(known.index).intersection(keys))
        return Added(len(keys) - old, old)

    def withdraw(self, number: int) -> None:
        """Erase an upload's file and answers, unless a person's mark would be left with no answer."""
        with self.records.edit() as connection:
            values = (self.records.assignment, number)
            connection.execute("DELETE FROM answers WHERE assignment = ? AND upload = ?", values)
            # The row stays, so that its number is never used again.
            connection.execute(
                "UPDATE uploads SET withdrawn = 1, original = x'' WHERE assignment = ? AND number = ?", values
            )
            if orphans := count_orphans(connection, self.records.assignment):
                raise InputError(
                    f"{orphans} of this file's answers have a confirmed mark, so the file stays. "
                    "Clear those marks first."
                )


def _check(table: pd.DataFrame, roles: Roles) -> None:
    if table.empty:
        raise InputError("There are no answers in this file. Choose another.")
    for column in (*_FIXED, roles.name, roles.grade, *roles.raters, *roles.axes.values()):
        if column is not None and column not in table:
            raise InputError(f'The answers have no column "{column}". Choose one of theirs.')
    _grades(table, roles)


@lru_cache(maxsize=8)
def _rows(records: Records, numbers: tuple[int, ...]) -> Rows:
    parts = [_read(records, number) for number in numbers] or [_parse([], Roles(), 0)]
    attempts, columns, grades, raters = (pd.concat(frames) for frames in zip(*parts, strict=True))
    attempts["arrival"] = pd.factorize(student_keys(attempts["id"]))[0]
    order = attempts.index[~attempts.index.duplicated(keep="last")]
    attempts, columns, grades, raters = (
        frame.groupby(level=0).last().reindex(order) if len(parts) > 1 else frame
        for frame in (attempts, columns, grades, raters)
    )
    attempts, columns = attempts.fillna({"name": ""}), columns.fillna("")
    attempts["attempt"] = attempt_numbers(pd.concat([attempts[_FIXED], columns], axis=1))
    return Rows(attempts, columns, grades, raters)


def _read(records: Records, number: int) -> tuple[pd.DataFrame, ...]:
    roles = records.read("SELECT roles FROM uploads WHERE assignment = ?1 AND number = ?2", number)
    if not roles:
        raise Deleted
    rows = records.read(
        """SELECT key, student, text, problem, cells FROM answers
        WHERE assignment = ?1 AND upload = ?2 ORDER BY position""",
        number,
    )
    return _parse(rows, _ROLES.validate_json(roles[0][0]), number)


def _parse(rows: list[tuple[str, ...]], roles: Roles, number: int) -> tuple[pd.DataFrame, ...]:
    """One upload as the four frames of `Rows`, with empty cells missing."""
    attempts = pd.DataFrame(rows, columns=["key", *_FIXED, "cells"], dtype=str).set_index("key")
    cells = _CELLS.validate_json(f"[{','.join(attempts.pop('cells').tolist())}]")
    columns = pd.DataFrame(cells, index=attempts.index, dtype=str).fillna("")
    filled = columns.mask(columns == "")
    attempts.insert(1, "name", filled[roles.name] if roles.name else pd.Series(dtype=str))
    return attempts.assign(upload=number), filled, *_grades(columns, roles)


def _grades(table: pd.DataFrame, roles: Roles) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The overall and axis grades, and the raters'. A cell that is no number is refused."""
    raters = pd.DataFrame(
        {name: to_grades(table[name], name) for name in roles.raters}, table.index, dtype=float
    )
    overall = to_grades(table[roles.grade], roles.grade) if roles.grade else raters.mean(axis=1)
    grades = pd.DataFrame({"grade": overall}, table.index)
    for axis, name in roles.axes.items():
        grades[axis] = to_grades(table[name], name)
        if grades["grade"].notna().any():  # in a graded class, a column of zeros is an idea that nobody had
            grades[axis] = table[name].map(to_number)
    return grades, raters


@lru_cache(maxsize=4)
def rank_attempts(rows: Rows, confirmed: frozenset[str], chosen: tuple[str, ...]) -> pd.DataFrame:
    """Every attempt, by student, with the columns attempt, attempts, counts and newer.

    The latest attempt counts, with three exceptions, strongest first: the teacher chose another (later
    choices win); a person marked another; the latest is empty and another is not.
    `newer` says that a marked attempt counts although a later one has not been looked at.
    """
    table = rows.attempts.sort_values(["arrival", "attempt"])
    student = table["arrival"]
    choice = pd.Series(pd.Index(chosen, dtype=str).get_indexer(table.index), table.index)
    marked = pd.Series(table.index.isin(confirmed), table.index)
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
