"""Saved experiment runs: settings and result tables."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
from pydantic import TypeAdapter

from rubricspace.errors import InputError
from rubricspace.workspace.storage.database import Records, insert, now

_LAST = "last_run"  # an option, so that the number of a deleted run is never given again
_SETTINGS = TypeAdapter(dict[str, Any])
_TABLES = TypeAdapter(dict[str, dict[str, list[bool | int | float | str | None]]])


@dataclass(frozen=True)
class Run:
    number: int
    name: str
    settings: dict[str, Any]
    time: str

    @property
    def spaces(self) -> list[str]:
        """The spaces that its design names."""
        return list(self.settings.get("design", {}).get("space", ()))


@dataclass(frozen=True)
class Runs:
    records: Records

    def save(self, name: str, settings: Mapping[str, Any], tables: Mapping[str, pd.DataFrame]) -> int:
        """Keep a run, and give its number. Tables keep their columns and exact values, but no index."""
        content = json.dumps({title: table.to_dict("list") for title, table in tables.items()})
        row = (name, json.dumps(dict(settings)), now(), content)
        with self.records.edit(revise=False) as connection:
            owner, query = (
                self.records.assignment,
                "SELECT value FROM options WHERE assignment = ? AND name = ?",
            )
            (last,) = connection.execute(query, (owner, _LAST)).fetchone() or (0,)
            number = max(int(last) + 1, self.records.next_number(connection, "runs"))
            insert(connection, "runs", [(owner, number, *row)])
            connection.execute("INSERT OR REPLACE INTO options VALUES (?, ?, ?)", (owner, _LAST, str(number)))
            return number

    def list(self) -> list[Run]:
        """The latest first."""
        query = "SELECT number, name, settings, time FROM runs WHERE assignment = ?1 ORDER BY number DESC"
        return [
            Run(n, name, _SETTINGS.validate_json(s), time) for n, name, s, time in self.records.read(query)
        ]

    def load(self, number: int) -> dict[str, pd.DataFrame]:
        rows = self.records.read("SELECT tables FROM runs WHERE assignment = ?1 AND number = ?2", number)
        if not rows:
            raise InputError("That run has been deleted. Choose another.")
        return {title: pd.DataFrame(table) for title, table in _TABLES.validate_json(rows[0][0]).items()}

    def delete(self, number: int) -> None:
        with self.records.edit(revise=False) as connection:
            query = "DELETE FROM runs WHERE assignment = ? AND number = ?"
            connection.execute(query, (self.records.assignment, number))
