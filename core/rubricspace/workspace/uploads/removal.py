"""Taking an upload out again, with everything that came with it or was written about it."""

import json
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from rubricspace.workspace.storage import writers
from rubricspace.workspace.storage.database import StaleEdit
from rubricspace.workspace.storage.drafts import BROUGHT_IN
from rubricspace.workspace.storage.grade_sets import GradeSet
from rubricspace.workspace.storage.snapshot import Snapshot

_GOING = """SELECT key FROM answers WHERE assignment = ?1 AND upload = ?2
    EXCEPT SELECT key FROM answers WHERE assignment = ?1 AND upload != ?2"""
_WRITERS = f"""SELECT DISTINCT person FROM drafts
    JOIN writers ON writers.assignment = ?1 AND id = drafts.student WHERE drafts.assignment = ?1 AND text IN (
    SELECT text FROM answers JOIN uploads USING (assignment)
    WHERE assignment = ?1 AND number = ?2 AND upload = ?2 AND filename = '{BROUGHT_IN}'
    AND key IN ({_GOING}))"""
# Those who got a practice code as students of this upload alone, and have not used it.
_LISTED = """SELECT person FROM writers WHERE assignment = ?1 AND student IN (
        SELECT student FROM answers WHERE assignment = ?1 AND upload = ?2
        EXCEPT SELECT student FROM answers WHERE assignment = ?1 AND upload != ?2)
    EXCEPT SELECT person FROM writers WHERE assignment = ?1
        AND id IN (SELECT student FROM drafts WHERE assignment = ?1)"""
_TEXTS = f"""SELECT text FROM answers WHERE assignment = ?1 AND text != '' AND key IN ({_GOING})
    EXCEPT SELECT text FROM answers WHERE assignment = ?1 AND upload != ?2"""
_STUDENTS = "SELECT DISTINCT student, upload = ?2 FROM answers WHERE assignment = ?1"
_ERASE = (
    f"DELETE FROM marks WHERE assignment = ?1 AND key IN ({_GOING})",
    f"""UPDATE changes SET kind = 'erased' WHERE assignment = ?1 AND (subject IN ({_GOING})
        OR kind IN ('mark', 'accept', 'clear', 'recompute', 'second', 'settle')
        AND number NOT IN (SELECT change FROM marks WHERE assignment = ?1))""",
    "DELETE FROM answers WHERE assignment = ?1 AND upload = ?2",
    # The row stays, so that its number is never used again.
    """UPDATE uploads SET withdrawn = 1, original = x'', filename = '', roles = '{}'
        WHERE assignment = ?1 AND number = ?2""",
)


@dataclass(frozen=True)
class Removal:
    """What would go with upload number `upload`. An answer that is in another upload too stays."""

    assignment: Snapshot
    upload: int

    @cached_property
    def keys(self) -> list[str]:
        return [key for (key,) in self.assignment.records.read(_GOING, self.upload)]

    @cached_property
    def marks(self) -> pd.DataFrame:
        table = self.assignment.marks.table
        return table[table.index.isin(self.keys)]

    @cached_property
    def drafts(self) -> int:
        """The practice drafts of the students whose last draft this upload brought in."""
        students = {person for (person,) in self.assignment.records.read(_WRITERS, self.upload)}
        return sum(draft.student in students for draft in self.assignment.drafts.all())

    @property
    def runs(self) -> int:
        return len(self._runs)

    @cached_property
    def _runs(self) -> list[int]:
        """The saved experiments that hold the text of one of its answers.

        SQLite cannot search them: an undefined statistic is saved as NaN, which its JSON does not allow.
        """
        runs = self.assignment.runs
        texts = {text for (text,) in self.assignment.records.read(_TEXTS, self.upload)}
        return [
            run.number
            for run in runs.list()
            if any(
                texts.intersection(table.to_numpy(object).flat) for table in runs.load(run.number).values()
            )
        ]

    @cached_property
    def _grade_sets(self) -> list[tuple[GradeSet, GradeSet | None]]:
        """Each set with added files, and what is left of it without this upload's students."""
        students = self.assignment.records.read(_STUDENTS, self.upload)
        going, staying = ({student for student, here in students if here == side} for side in (True, False))
        return [
            (each, each.with_files(file.without(going, staying) for file in each.files))
            for each in self.assignment.grade_sets.all().values()
            if each.files
        ]

    @cached_property
    def grade_rows(self) -> int:
        """The rows that go from the files of grades that were added for studies."""
        return sum(_rows(before) - _rows(after) for before, after in self._grade_sets)

    def check(self) -> "Removal":
        """The same removal as of now. It is refused if more would go than was shown."""
        current = Removal(Snapshot.latest(self.assignment.records), self.upload)
        shown, going = (set(each.marks["revision"].items()) for each in (self, current))
        if not (set(current.keys) <= set(self.keys) and going <= shown):
            raise StaleEdit("This file's answers or marks were changed in another tab. Look, and try again.")
        return current

    def carry_out(self) -> None:
        """Erase it all for good, unless more would go by now. A repeat does nothing."""
        records = self.assignment.records
        with records.erasing() as connection:
            current = self.check()
            chosen = [key for key in current.assignment.option("chosen", []) if key not in current.keys]
            query = "UPDATE options SET value = ? WHERE assignment = ? AND name = 'chosen'"
            connection.execute(query, (json.dumps(chosen), records.assignment))
            for query in (_WRITERS, _LISTED):
                for (person,) in connection.execute(query, (records.assignment, self.upload)).fetchall():
                    writers.erase(connection, records.assignment, person, with_name=True)
            query = "DELETE FROM runs WHERE assignment = ? AND number = ?"
            connection.executemany(query, [(records.assignment, number) for number in current._runs])
            for before, after in current._grade_sets:
                current.assignment.grade_sets.put(connection, before.key, after)
            for statement in _ERASE:
                connection.execute(statement, (records.assignment, self.upload))


def _rows(grade_set: GradeSet | None) -> int:
    return sum(len(file.ids) for file in grade_set.files) if grade_set else 0
