"""An assignment's marks, and the log of the commands that gave them.

An undo is a change that cancels an earlier one. A second mark is a row of `marks` too. Its change is of the
kind "second", and it is never the answer's mark.
"""

import json
import sqlite3
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from rubricspace.workspace.scale import Scale
from rubricspace.workspace.storage.attribution import Pair, attribute
from rubricspace.workspace.storage.database import Records
from rubricspace.workspace.storage.graders import NAME_OF_AUTHOR, name_of
from rubricspace.workspace.storage.mark_rows import BASIS, COLUMNS, Basis, Mark, mark_from, on_scale

_LATEST = 1_000_000_000
# In these queries, ?2 is the number of the last change to take into account.
_STANDING = """SELECT number FROM changes WHERE assignment = ?1 AND number <= ?2
    AND kind NOT IN ('undo', 'erased')
    EXCEPT SELECT undoes FROM changes WHERE assignment = ?1 AND number <= ?2"""
_SECOND = "SELECT number FROM changes WHERE assignment = ?1 AND kind = 'second'"
# Beside max(), SQLite takes the other columns from the row that holds the maximum.
_CURRENT = f"""SELECT * FROM (SELECT key, {COLUMNS}, max(change) AS change
    FROM marks WHERE assignment = ?1 AND change IN ({_STANDING} EXCEPT {_SECOND})
    GROUP BY key) WHERE status != 'cleared'"""
_TYPES = {
    **{"key": str, "status": str, "given": float, "account": str, "comment": str, "proposed": float},
    **{"worst": float, "best": float, "rubric_version": int, "method": str, "scoring": str, "step": float},
    **{"change": int, "time": str, "revision": str},
}
_BASES = TypeAdapter(list[Basis])
_NUMBERS = ("given", "proposed", "worst", "best", "step")


class Change(NamedTuple):
    """A command in the log."""

    number: int
    id: str
    kind: str
    keys: list[str]
    restores: dict[str, Any]  # options as they were before it
    is_latest: bool  # of everyone's changes that stand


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
        BASIS.validate_json(content)
    for (content,) in records.read("SELECT DISTINCT restores FROM changes WHERE assignment = ?1"):
        if scale := dict(json.loads(content)).get("scale"):
            Scale(**scale)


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
        cells = np.array(rows, object).reshape(-1, len(_TYPES)).T
        columns: dict[str, Any] = {
            name: pd.array(column, "str") if kind is str else column.astype(kind)
            for (name, kind), column in zip(_TYPES.items(), cells, strict=True)
        }
        return pd.DataFrame(columns).set_index("key")

    @cached_property
    def table(self) -> pd.DataFrame:
        """By key: grade, share, comment, status, proposal, rubric_version, method, scoring, time, revision.

        `share` is the way from the worst mark to the best, as it was given. `revision` is the id of the
        command that gave the mark.
        """
        rows = self._rows
        given, proposed, worst, best, step = (rows[name].to_numpy() for name in _NUMBERS)
        return rows.drop(columns=["account", *_NUMBERS]).assign(
            grade=on_scale(self.scale, given, worst, best, step),
            proposal=on_scale(self.scale, proposed, worst, best, step),
            share=(given - worst) / (best - worst),
        )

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
        return mark_from(key, self._by_key[key]) if key in self._by_key else None

    def history(self, key: str) -> list[Event]:
        """Oldest first, without second marks."""
        rows = self.records.read(
            f"""SELECT time, kind, author, status, grade, worst, best, step, account, comment, reason,
                change NOT IN ({_STANDING})
            FROM marks JOIN changes USING (assignment)
            WHERE assignment = ?1 AND number = change AND change <= ?2 AND key = ?3 AND kind != 'second'
            ORDER BY change""",
            self.seen,
            key,
        )
        events = []
        for time, kind, author, status, grade, worst, best, step, basis, comment, reason, undone in rows:
            shown = None if grade is None else float(on_scale(self.scale, grade, worst, best, step or np.nan))
            given = (shown, BASIS.validate_json(basis), comment, reason)
            events.append(Event(time, kind, name_of(author), status, *given, bool(undone)))
        return events

    @cached_property
    def last(self) -> Change | None:
        """The latest change that stands, whoever made it."""
        return self._last("?3 = ''", "")

    def last_of(self, author: str) -> Change | None:
        """What a grader's Undo takes back. It stops at a change of scale that others have built on."""
        last = self._last(f"{NAME_OF_AUTHOR} = ?3", name_of(author))
        return None if last and last.kind == "scale" and not last.is_latest else last

    def _last(self, condition: str, value: str) -> Change | None:
        query = f"""WITH standing AS ({_STANDING})
            SELECT number, id, kind, subject, restores, number = (SELECT max(number) FROM standing)
            FROM changes WHERE assignment = ?1 AND number IN standing AND {condition}
            ORDER BY number DESC LIMIT 1"""
        for number, command, kind, subject, restores, latest in self.records.read(query, self.seen, value):
            rows = self.records.read("SELECT key FROM marks WHERE assignment = ?1 AND change = ?2", number)
            keys = [subject] if subject else [key for (key,) in rows]
            return Change(number, command, kind, keys, json.loads(restores), bool(latest))
        return None

    def changed_since(self) -> list[str]:
        """The keys of the answers that have been given a mark or a second mark after this snapshot."""
        query = "SELECT key FROM marks WHERE assignment = ?1 AND change > ?2"
        return [key for (key,) in self.records.read(query, self.seen)]

    @property
    def graders(self) -> dict[str, str]:
        """By key, the name of who gave each mark. Editing only its comment does not take it over."""
        return self._attributed[0]

    @property
    def pairs(self) -> dict[str, Pair]:
        """By key, the answers that have a second mark."""
        return self._attributed[1]

    @cached_property
    def _attributed(self) -> tuple[dict[str, str], dict[str, Pair]]:
        rows = self.records.read(
            f"""SELECT kind, {NAME_OF_AUTHOR}, key, {COLUMNS} FROM marks JOIN changes USING (assignment)
            WHERE assignment = ?1 AND number = change AND change IN ({_STANDING}) ORDER BY change""",
            self.seen,
        )
        return attribute(rows, self.scale)
