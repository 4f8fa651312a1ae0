"""Practice drafts. Saving one is a command: it has an id, and a repeat does nothing."""

from dataclasses import dataclass

from rubricspace.errors import InputError
from rubricspace.workspace.storage.database import Records, now

MAX_DRAFTS = 100  # of one student
MAX_TOTAL = 20_000  # in an assignment
BROUGHT_IN = "Practice drafts"  # the name of an upload that is made of last drafts
_ALL = """SELECT number, person, label, version, text, drafts.time FROM drafts
    JOIN writers ON writers.assignment = drafts.assignment AND id = drafts.student
    WHERE drafts.assignment = ?1 ORDER BY number"""
_OWN = """FROM drafts INDEXED BY drafts_by_writer WHERE assignment = ?1 AND student IN (
    SELECT id FROM writers WHERE assignment = ?1
    AND person = (SELECT person FROM writers WHERE assignment = ?1 AND id = ?2))"""
TEXTS = f"SELECT text {_OWN} ORDER BY number"  # of the student who is writer ?2


class Refused(InputError):
    """What a student asked for was not done. The message is the key of the phrase that tells them why."""


@dataclass(frozen=True)
class Draft:
    number: int
    student: str  # the `person` of its writer
    label: str  # what the student was called at the time
    version: int  # of the rubric
    text: str
    time: str  # ISO 8601, in UTC


@dataclass(frozen=True)
class Drafts:
    records: Records

    def add(self, writer: str, label: str, version: int, text: str, command: str = "") -> bool:
        """Save a draft, and its writer if they are new. False for a repeat, or the last draft again."""
        own = (self.records.assignment, writer)
        with self.records.edit(revise=False) as connection:
            query = "INSERT OR IGNORE INTO writers VALUES (?1, ?2, ?2, ?3, '', 0, ?4)"
            connection.execute(query, (*own, label, now()))
            earlier = connection.execute(f"SELECT command, text {_OWN} ORDER BY number", own).fetchall()
            if command and any(command == other for other, _ in earlier):
                return False
            connection.execute("UPDATE codes SET unsent = NULL WHERE assignment = ? AND writer = ?", own)
            if earlier and earlier[-1][1] == text:
                return False
            query = "SELECT count(*) FROM drafts WHERE assignment = ?"
            if len(earlier) >= MAX_DRAFTS or connection.execute(query, own[:1]).fetchone()[0] >= MAX_TOTAL:
                raise Refused("too_many")
            self.records.append(connection, "drafts", writer, label, version, text, now(), command)
            return True

    def all(self) -> list[Draft]:
        """Oldest first."""
        return [Draft(*row) for row in self.records.read(_ALL)]
