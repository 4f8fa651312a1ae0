"""Marks, and the log of the commands that gave them. An undo is a change that cancels an earlier one."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from pydantic import FiniteFloat, TypeAdapter

from rubricspace.workspace.account import Line
from rubricspace.workspace.scale import Scale
from rubricspace.workspace.storage.database import Records, insert

_LATEST = 1_000_000_000
# In these queries, ?2 is the number of the last change to take into account.
_STANDING = """SELECT number FROM changes WHERE assignment = ?1 AND number <= ?2
    AND kind NOT IN ('undo', 'erased')
    EXCEPT SELECT undoes FROM changes WHERE assignment = ?1 AND number <= ?2"""
# Beside max(), SQLite takes the other columns from the row that holds the maximum.
_CURRENT = f"""SELECT * FROM (SELECT key, status, grade, account, comment, proposal, worst, best,
        rubric_version, method, scoring, step, max(change) AS change
    FROM marks WHERE assignment = ?1 AND change IN ({_STANDING}) GROUP BY key) WHERE status != 'cleared'"""
_TYPES = {
    **{"key": str, "status": str, "given": float, "account": str, "comment": str, "proposed": float},
    **{"worst": float, "best": float, "rubric_version": int, "method": str, "scoring": str, "step": float},
    **{"change": int, "time": str, "revision": str},
}


@dataclass(frozen=True)
class Pointed:
    """A person's word that the characters from `start` to `end` of an answer do or do not state an idea."""

    criterion: str
    start: int
    end: int
    states: bool


@dataclass(frozen=True)
class Basis:
    """What a mark rests on, in shares, which keep their meaning when the rubric's points change."""

    shares: dict[str, FiniteFloat] = field(default_factory=dict)  # by criterion
    own: tuple[str, ...] = ()  # the criteria whose share a person gave
    lines: tuple[Line, ...] | None = None  # in shares of the full points; None if only a total was given
    weighting: str = ""  # of the rubric under which the shares and lines make the mark, if that is known
    sentences: tuple[Pointed, ...] = ()
    notes: tuple[str, ...] = ()  # the flags that the student is to be told of


_BASIS = TypeAdapter(Basis)
_BASES = TypeAdapter(list[Basis])


class Origin(NamedTuple):
    """What made the proposal that a mark was given on."""

    rubric_version: int
    method: str = ""
    scoring: str = ""


@dataclass(frozen=True)
class Mark:
    """A person's grade is confirmed. A proposal that was taken unread, by "accept all", is accepted."""

    key: str
    status: Literal["confirmed", "accepted", "cleared"]
    ends: tuple[float, float]  # the worst and the best mark of the scale that it was given on
    step: float | None
    origin: Origin
    grade: float | None = None
    proposal: float | None = None
    basis: Basis = field(default_factory=Basis)
    comment: str = ""
    reason: str = ""


class Change(NamedTuple):
    """A command in the log."""

    number: int
    id: str
    kind: str
    keys: list[str]
    restores: dict[str, Any]  # options as they were before it


class Event(NamedTuple):
    """A step in one mark's history."""

    time: str
    kind: str
    author: str
    status: str
    grade: float | None  # on the present scale
    basis: Basis
    comment: str
    reason: str
    undone: bool


def count_students(records: Records) -> tuple[int, int]:
    """All students, and those with a mark."""
    query = f"""SELECT count(DISTINCT lower(student)), count(DISTINCT lower(student)) FILTER (
        WHERE key IN (SELECT key FROM ({_CURRENT})))
        FROM answers WHERE assignment = ?1"""
    students, marked = records.read(query, _LATEST)[0]
    return students, marked


def count_orphans(connection: sqlite3.Connection, assignment: str) -> int:
    """How many confirmed marks belong to no answer in use."""
    query = f"""SELECT count(*) FROM ({_CURRENT})
        WHERE status = 'confirmed' AND key NOT IN (SELECT key FROM answers WHERE assignment = ?1)"""
    return int(connection.execute(query, (assignment, _LATEST)).fetchone()[0])


def check_records(records: Records) -> None:
    """Raise ValueError or TypeError unless every mark and change can be read."""
    for (content,) in records.read("SELECT DISTINCT account FROM marks WHERE assignment = ?1"):
        _BASIS.validate_json(content)
    for (content,) in records.read("SELECT DISTINCT restores FROM changes WHERE assignment = ?1"):
        if scale := dict(json.loads(content)).get("scale"):
            Scale(**scale)


def add_marks(connection: sqlite3.Connection, assignment: str, change: int, marks: Iterable[Mark]) -> None:
    def row(mark: Mark) -> tuple[object, ...]:
        basis = _BASIS.dump_json(mark.basis, exclude_defaults=True).decode()
        given = (mark.key, mark.status, mark.grade, basis, mark.comment, mark.proposal)
        return assignment, change, *given, *mark.ends, *mark.origin, mark.step, mark.reason

    insert(connection, "marks", map(row, marks))


@dataclass(frozen=True)
class Marks:
    """The marks as of change number `seen`, on `scale`."""

    records: Records
    scale: Scale
    seen: int

    @cached_property
    def _rows(self) -> pd.DataFrame:
        rows = self.records.read(
            f"""SELECT marks.*, time, id FROM ({_CURRENT}) AS marks
            JOIN changes ON assignment = ?1 AND number = change ORDER BY change, key""",
            self.seen,
        )
        return pd.DataFrame(rows, columns=list(_TYPES), dtype=object).astype(_TYPES).set_index("key")

    @cached_property
    def table(self) -> pd.DataFrame:
        """By key: grade, share, comment, status, proposal, rubric_version, method, scoring, time, revision.

        `share` is the way from the worst mark to the best, as it was given. `revision` is the id of the
        command that gave the mark.
        """
        rows = self._rows
        given_on = rows["worst"], rows["best"], rows["step"]
        return rows.drop(columns=["given", "proposed", "account", "worst", "best", "step"]).assign(
            grade=self._shown(rows["given"], *given_on),
            proposal=self._shown(rows["proposed"], *given_on),
            share=(rows["given"] - rows["worst"]) / (rows["best"] - rows["worst"]),
        )

    def _shown(self, grades: Any, worst: Any, best: Any, step: Any) -> Any:
        """A grade that was given on another scale is rounded to this one's steps."""
        scale, converted = self.scale, self.scale.convert(grades, worst, best)
        same = (worst == scale.ends[0]) & (best == scale.ends[1]) & ((step == scale.step) | np.isnan(step))
        return np.where(same, converted, scale.snap(converted))

    @cached_property
    def confirmed(self) -> "pd.Series[float]":
        """The grades that a person gave, by key."""
        return self.table.loc[self.table["status"] == "confirmed", "grade"]

    @cached_property
    def grades(self) -> dict[str, float]:
        return dict(zip(self._rows.index.tolist(), self.table["grade"].tolist(), strict=True))

    @cached_property
    def revisions(self) -> dict[str, str]:
        return dict(zip(self._rows.index.tolist(), self._rows["revision"].tolist(), strict=True))

    @cached_property
    def bases(self) -> dict[str, Basis]:
        return self._bases(self._rows["account"])

    @cached_property
    def judged(self) -> dict[str, Basis]:
        """The `bases` that hold a person's verdict, or their word on a sentence."""
        return self._bases(self._rows["account"][self._rows["account"].str.contains('"own":|"sentences":')])

    def not_weighted(self, weighting: str) -> pd.Index:
        """The keys of the marks that were made from verdicts under another weighting."""
        contents = self._rows["account"].str
        return self._rows.index[
            contents.contains('"lines":') & ~contents.contains(f'"weighting":"{weighting}"')
        ]

    @staticmethod
    def _bases(contents: "pd.Series[str]") -> dict[str, Basis]:
        return dict(
            zip(contents.index, _BASES.validate_json(f"[{','.join(contents.tolist())}]"), strict=True)
        )

    @cached_property
    def _by_key(self) -> dict[str, tuple[Any, ...]]:
        columns = [self._rows[name].tolist() for name in self._rows]
        return dict(zip(self._rows.index.tolist(), zip(*columns, strict=True), strict=True))

    def get(self, key: str) -> Mark | None:
        """An answer's mark as it was given."""
        if key not in self._by_key:
            return None
        status, grade, basis, comment, proposal, worst, best, *origin, step = self._by_key[key][:11]
        step, proposal = (None if np.isnan(value) else value for value in (step, proposal))
        given = (grade, proposal, _BASIS.validate_json(basis), comment)
        return Mark(key, status, (worst, best), step, Origin(*origin), *given)

    def history(self, key: str) -> list[Event]:
        """Oldest first."""
        rows = self.records.read(
            f"""SELECT time, kind, author, status, grade, worst, best, step, account, comment, reason,
                change NOT IN ({_STANDING})
            FROM marks JOIN changes USING (assignment)
            WHERE assignment = ?1 AND number = change AND change <= ?2 AND key = ?3 ORDER BY change""",
            self.seen,
            key,
        )
        events = []
        for time, kind, author, status, grade, worst, best, step, basis, comment, reason, undone in rows:
            shown = None if grade is None else float(self._shown(grade, worst, best, step or np.nan))
            given = (shown, _BASIS.validate_json(basis), comment, reason)
            events.append(Event(time, kind, author, status, *given, bool(undone)))
        return events

    @cached_property
    def last(self) -> Change | None:
        """The latest change that stands, which is the one that an undo takes back."""
        query = f"""SELECT number, id, kind, subject, restores FROM changes
            WHERE assignment = ?1 AND number = (SELECT max(number) FROM ({_STANDING}))"""
        for number, command, kind, subject, restores in self.records.read(query, self.seen):
            rows = self.records.read("SELECT key FROM marks WHERE assignment = ?1 AND change = ?2", number)
            keys = [subject] if subject else [key for (key,) in rows]
            return Change(number, command, kind, keys, json.loads(restores))
        return None
