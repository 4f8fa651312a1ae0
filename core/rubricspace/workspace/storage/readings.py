"""The models' outputs for an assignment's texts. They are a cache: never exported, and erased with the text.

A row holds one text's outputs, and the row of "" the rubric's own. Its `bases` name the latest ways of
reading (see `workspace.reading.basis_of`) for which those outputs are complete.
"""

import struct
from collections.abc import Mapping
from dataclasses import dataclass

from rubricspace.models import Readings
from rubricspace.workspace.storage.database import Deleted, Records

_BASES = 8  # so that Undo on the rubric, and the scores before an edit, need no reading
_HEAD = struct.Struct("<BI")  # the lengths of a key and of its output
_STILL_HERE = """SELECT text FROM (
    SELECT text FROM answers WHERE assignment = ?1 UNION ALL SELECT text FROM drafts WHERE assignment = ?1
    UNION ALL SELECT text FROM carried WHERE assignment = ?1 UNION ALL SELECT ''
) WHERE text IN ({})"""


@dataclass(frozen=True)
class SavedReadings:
    records: Records

    def complete(self, basis: str) -> set[str]:
        """The texts that need no model."""
        query = "SELECT text FROM readings WHERE assignment = ?1 AND instr(bases, ?2)"
        return {text for (text,) in self.records.read(query, basis)}

    def since(self, number: int) -> tuple[Readings, int]:
        """The outputs that were saved after row `number`, and the number to ask with next time."""
        query = "SELECT number, outputs FROM readings WHERE number > ?2 AND +assignment = ?1 ORDER BY number"
        found: Readings = {}
        rows = self.records.read(query, number)
        for _, packed in rows:
            found |= _unpack(packed)
        return found, rows[-1][0] if rows else number

    def add(self, basis: str, outputs: Mapping[str, Readings]) -> None:
        """Add to what is saved of each text, unless it has left the assignment meanwhile."""
        owner = self.records.assignment
        with self.records.database.transaction() as connection:
            if not connection.execute("SELECT 1 FROM assignments WHERE id = ?", (owner,)).fetchone():
                raise Deleted
            present = _STILL_HERE.format(", ".join("?" * len(outputs)))
            for (text,) in set(connection.execute(present, (owner, *outputs))):
                query = "SELECT bases, outputs FROM readings WHERE assignment = ? AND text = ?"
                before = connection.execute(query, (owner, text)).fetchone() or ("", b"")
                bases = list(dict.fromkeys([basis, *before[0].split()]))[:_BASES]
                after = " ".join(bases), _pack(_unpack(before[1]) | outputs[text])
                if after != before:
                    connection.execute(
                        "INSERT OR REPLACE INTO readings VALUES (NULL, ?, ?, ?, ?)", (owner, text, *after)
                    )


def _pack(readings: Readings) -> bytes:
    return b"".join(_HEAD.pack(len(key), len(output)) + key + output for key, output in readings.items())


def _unpack(packed: bytes) -> Readings:
    found, at = {}, 0
    while at < len(packed):
        key, output = _HEAD.unpack_from(packed, at)
        start = at + _HEAD.size
        at = start + key + output
        found[packed[start : start + key]] = packed[start + key : at]
    return found
