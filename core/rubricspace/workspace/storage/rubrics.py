"""An assignment's rubric versions. Each edit adds one, finished or not."""

import json
import sqlite3
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rubricspace.errors import InputError
from rubricspace.rubric import Rubric
from rubricspace.workspace.storage.database import Records, StaleEdit, now

_MATERIAL = {"source", "background"}  # long and seldom edited, so stored only with a version that changes it


class Version(NamedTuple):
    number: int
    rubric: Rubric
    command: str  # the id of the command that made it, if any
    undo_to: int  # the version that Undo goes back to, or 0


def pack(
    rubric: Rubric, previous: Rubric | None = None, command: str = "", undo_to: int = 0
) -> tuple[object, ...]:
    """A version's row. It holds the material only if that is new."""
    material = rubric.model_dump(include=_MATERIAL)
    same = previous is not None and material == previous.model_dump(include=_MATERIAL)
    content = json.dumps(rubric.model_dump(exclude=_MATERIAL))
    return content, None if same else json.dumps(material), now(), command, undo_to


@dataclass(frozen=True)
class Rubrics:
    records: Records

    def history(self) -> dict[int, str]:
        """When each version was saved, oldest first."""
        return dict(self.records.read("SELECT number, time FROM rubrics WHERE assignment = ?1 ORDER BY 1"))

    def axis_ids(self) -> dict[str, str]:
        """The id that each axis's name had when it was last in use, in any version."""
        return dict(
            self.records.read(
                """SELECT json_extract(axis.value, '$.name'), json_extract(axis.value, '$.id')
                FROM rubrics, json_each(content, '$.axes') AS axis WHERE assignment = ?1 ORDER BY number"""
            )
        )

    def get(self, version: int) -> Rubric:
        rows = self.records.read(
            """SELECT content, (
                SELECT material FROM rubrics WHERE assignment = ?1 AND number <= ?2 AND material IS NOT NULL
                ORDER BY number DESC)
            FROM rubrics WHERE assignment = ?1 AND number = ?2""",
            version,
        )
        if not rows:
            raise InputError(f"This assignment has no rubric version {version}. Choose another.")
        return _unpack(*rows[0])

    def version(self, number: int) -> Version:
        rubric = self.get(number)
        query = "SELECT command, min(undo_to, number - 1) FROM rubrics WHERE assignment = ?1 AND number = ?2"
        return Version(number, rubric, *self.records.read(query, number)[0])

    def latest(self) -> Version:
        return self.version(self.records.read("SELECT max(number) FROM rubrics WHERE assignment = ?1")[0][0])

    def has_command(self, command: str) -> bool:
        return bool(
            self.records.read("SELECT 1 FROM rubrics WHERE assignment = ?1 AND command = ?2", command)
        )

    def add(
        self, connection: sqlite3.Connection, rubric: Rubric, latest: Version, command: str, undo_to: int
    ) -> int:
        return self.records.append(connection, "rubrics", *pack(rubric, latest.rubric, command, undo_to))

    def save(self, rubric: Rubric, base: int) -> int:
        """Add a version that was edited from version `base`, which must still be the latest."""
        previous = self.get(base)
        if rubric == previous:
            return base
        row = pack(rubric, previous, undo_to=base)
        with self.records.edit() as connection:
            if self.records.next_number(connection, "rubrics") != base + 1:
                raise StaleEdit(
                    "The rubric was changed in another tab, so this edit was not saved. "
                    "Look at the current rubric, and make the edit again."
                )
            return self.records.append(connection, "rubrics", *row)


@lru_cache(maxsize=16)
def _unpack(content: str, material: str) -> Rubric:
    return Rubric.from_dict(json.loads(material) | json.loads(content))
