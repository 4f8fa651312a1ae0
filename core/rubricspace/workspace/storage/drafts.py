"""Practice drafts. A student is a secret token, of which only a digest is stored; a name is only a label."""

import hashlib
from dataclasses import dataclass

from rubricspace.errors import InputError
from rubricspace.workspace.storage.database import Records, now

MAX_DRAFTS = 100  # of one student
MAX_TOTAL = 20_000  # in an assignment
BROUGHT_IN = "Practice drafts"  # the name of an upload that is made of last drafts
_SELECT = "SELECT student, label, version, text, time FROM drafts WHERE assignment = ?1"


class Refused(InputError):
    """A draft that was not saved. The message is the key of the phrase that tells the student why."""


@dataclass(frozen=True)
class Draft:
    student: str  # the digest of the token
    label: str
    version: int  # of the rubric
    text: str
    time: str  # ISO 8601, in UTC


@dataclass(frozen=True)
class Drafts:
    records: Records

    def add(self, token: str, label: str, version: int, text: str) -> None:
        student = _digest(token)
        with self.records.edit(revise=False) as connection:
            total, own = connection.execute(
                "SELECT count(*), total(student = ?) FROM drafts WHERE assignment = ?",
                (student, self.records.assignment),
            ).fetchone()
            if own >= MAX_DRAFTS or total >= MAX_TOTAL:
                raise Refused("too_many")
            self.records.append(connection, "drafts", student, label, version, text, now(), "")

    def of(self, token: str) -> list[Draft]:
        """One student's drafts, oldest first."""
        rows = self.records.read(f"{_SELECT} AND student = ?2 ORDER BY number", _digest(token))
        return [Draft(*row) for row in rows]

    def all(self) -> list[Draft]:
        return [Draft(*row) for row in self.records.read(f"{_SELECT} ORDER BY number")]


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()[:16]
