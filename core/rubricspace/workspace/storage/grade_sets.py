"""The saved sets of people's grades: their files, what each column holds, and their range."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import pandas as pd
from pydantic import BaseModel, ConfigDict, FiniteFloat, model_validator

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
        owner = self.records.assignment
        with self.records.edit() as connection:
            if (edited := edit(self.all().get(key))) is None:
                connection.execute("DELETE FROM grade_sets WHERE assignment = ? AND key = ?", (owner, key))
                query = "DELETE FROM options WHERE assignment = ? AND name = ? AND value = ?"
                connection.execute(query, (owner, CHOSEN, json.dumps(key)))
                return
            connection.execute(
                "INSERT INTO grade_sets VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET content = "
                "excluded.content",
                (owner, key, edited.model_dump_json(), now()),
            )
            if choose:
                connection.execute(
                    "INSERT OR REPLACE INTO options VALUES (?, ?, ?)", (owner, CHOSEN, json.dumps(key))
                )
