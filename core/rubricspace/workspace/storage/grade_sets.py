"""The saved sets of people's grades: their files, what each column holds, and their range."""

import json
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import compress
from typing import Self

import pandas as pd
from pydantic import BaseModel, ConfigDict, FiniteFloat, model_validator

from rubricspace import files
from rubricspace.files.students import align_ids
from rubricspace.studies.grades import ColumnRoles
from rubricspace.workspace.storage.database import Records, now

CHOSEN = "grade_set"  # an option: the key of the set that studies use


class GradeFile(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    name: str
    cells: dict[str, list[str]]
    roles: ColumnRoles | None = None  # format 1 kept none, so the titles decide

    @model_validator(mode="after")
    def _whole(self) -> Self:
        titles = self.roles.columns if self.roles else self.cells
        if (
            len({len(column) for column in self.cells.values()}) != 1
            or not titles.keys() <= self.cells.keys()
        ):
            raise ValueError("The roles and columns do not fit together.")
        return self

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.cells, dtype=str)

    @property
    def ids(self) -> list[str]:
        titles = self.roles.titles("id") if self.roles else [files.guess_columns(self.table).id]
        return [cell.strip() for cell in self.cells[next(filter(None, [*titles, *self.cells]))]]

    def without(self, going: set[str], staying: set[str]) -> Self | None:
        """Less the rows of the students who are `going`. None if it graded only them and strangers."""
        owners = [owner.casefold() for owner in align_ids(self.ids, going | staying)]
        stay = {student.casefold() for student in staying}
        gone = {student.casefold() for student in going} - stay
        if gone.isdisjoint(owners):
            return self
        if stay.isdisjoint(owners):
            return None
        kept = [owner not in gone for owner in owners]
        cells = {title: list(compress(column, kept)) for title, column in self.cells.items()}
        return self.model_copy(update={"cells": cells})


class GradeSet(BaseModel):
    """Grades that the assignment holds anyway (its `base`), files of grades, or both."""

    model_config = ConfigDict(frozen=True)

    key: str
    name: str = ""  # unless someone names it, it goes by its parts
    base: str = ""
    files: tuple[GradeFile, ...] = ()
    roles: ColumnRoles | None = None  # a person's corrections of what the uploads' columns hold
    range: tuple[FiniteFloat, FiniteFloat] | None = None
    best: FiniteFloat | None = None  # the highest grade when the range was stated

    def with_files(self, kept: Iterable[GradeFile | None]) -> Self | None:
        """A set goes with its last file, and so does its range."""
        left = tuple(filter(None, kept))
        return self.model_copy(update={"files": left}) if left else None


@dataclass(frozen=True)
class GradeSets:
    records: Records

    def all(self) -> dict[str, GradeSet]:
        """By key, the oldest first."""
        rows = self.records.read("SELECT key, content FROM grade_sets WHERE assignment = ?1 ORDER BY rowid")
        return {key: GradeSet.model_validate_json(content) for key, content in rows}

    def change(
        self, key: str, edit: Callable[[GradeSet | None], GradeSet | None], *, choose: bool = False
    ) -> None:
        """Save what `edit` makes of a set as it is now, so another tab's change stays. None is no set."""
        with self.records.edit() as connection:
            edited = edit(self.all().get(key))
            self.put(connection, key, edited)
            if edited and choose:
                choice = (self.records.assignment, CHOSEN, json.dumps(key))
                connection.execute("INSERT OR REPLACE INTO options VALUES (?, ?, ?)", choice)

    def put(self, connection: sqlite3.Connection, key: str, grade_set: GradeSet | None) -> None:
        """Save or, with None, delete a set, as part of a larger change."""
        owner = self.records.assignment
        if grade_set is None:
            connection.execute("DELETE FROM grade_sets WHERE assignment = ? AND key = ?", (owner, key))
            query = "DELETE FROM options WHERE assignment = ? AND name = ? AND value = ?"
            connection.execute(query, (owner, CHOSEN, json.dumps(key)))
        else:
            connection.execute(
                "INSERT INTO grade_sets VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET content = "
                "excluded.content",
                (owner, key, grade_set.model_dump_json(), now()),
            )
