"""A list of one's own, and what the course systems' gradebooks have in common with it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import pandas as pd

from rubricspace.files.labels import role_of
from rubricspace.files.lms.file_names import group_key
from rubricspace.files.lms.points import maximum_of
from rubricspace.files.names import given_name_first, spells_out
from rubricspace.files.students import Person, loose_id, match, people
from rubricspace.files.tables.columns import ColumnProfile, profiles
from rubricspace.files.tables.header import SAMPLE_ROWS, Row, distinct_titles
from rubricspace.files.tables.write import csv_rows, guarded

Pairs = dict[int, tuple[str, str]]  # by row: our student's key, and what matched them
UNDER_ANOTHER_NAME = "id, under another name"
_WAITING = re.compile(  # what stands in a cell until there is a grade
    r"(?i)-*|needs (grading|marking)|in progress|not (yet )?graded|(necesita|requiere) calificaci.n|en curso"
    r"|(precisa|necessita) de (nota|avalia..o)|em andamento|bewertung erforderlich|in bearbeitung"
    r"|(à noter|note requise)|en cours"
)


@dataclass(frozen=True, eq=False)
class Gradebook:
    """`rows` lie under `header`, and a row is named by its position among them."""

    header: Row
    rows: list[Row]
    separator: str

    kind: ClassVar[str] = "other"

    @cached_property
    def students(self) -> pd.DataFrame:
        """The rows that are students, as text."""
        return self._table

    @cached_property
    def people(self) -> dict[int, Person]:
        return dict(zip(self.students.index.tolist(), people(self.students), strict=True))

    @cached_property
    def targets(self) -> dict[str, float | None]:
        """The columns that can take marks, each with its maximum if the file gives one."""
        return {
            look.title: maximum_of(self._table, look.title)
            for look in self._looks[1:]
            if look.role in ("", "grade", "total", "text")
            and (look.is_numeric or all(map(self.is_empty, look.cells)))
        }

    def own_target(self, titles: Iterable[str]) -> str | None:
        """The column that is surely for an assignment of one of these titles."""
        wanted = {group_key(title) for title in titles} - {""}
        named = [each for each in self.targets if group_key(re.split(r" ?[(\[/]", each)[0]) in wanted]
        plain = [each for each in self.targets if len(self.targets) == 1 and role_of(each) == "grade"]
        return found[0] if len(found := named or plain * (self.kind == "other")) == 1 else None

    @cached_property
    def feedback(self) -> str | None:
        """The column for comments."""
        return next((title for title in self._titles if role_of(title) == "feedback"), None)

    def cell(self, row: int, title: str) -> str:
        return self.rows[row][self._titles.index(title)].strip()

    def is_empty(self, cell: str) -> bool:
        return bool(_WAITING.fullmatch(cell))

    def locked(self, target: str) -> set[int]:
        """The rows whose grade the course system would not let change."""
        return set()

    def match(self, ours: Mapping[str, Person]) -> Pairs:
        return match(ours, self.people)

    def full_names(self, ours: Iterable[Person]) -> dict[str, str]:
        """By id, the names of those whom Canvas's download called "abernathzoë"."""
        names = {loose_id(each): person.name for person in self.people.values() for each in person.ids}
        found = ((person, names.get(loose_id(person.ids[0]), "")) for person in ours if person.ids)
        return {each.ids[0]: given_name_first(name) for each, name in found if spells_out(name, each.name)}

    def check(self, target: str) -> None:
        """Refuse a file that the course system would not take, or would take and do nothing with."""

    @property
    def how_to_import(self) -> str:
        return ""

    def number(self, value: float) -> str:
        """A mark with the file's own decimal sign."""
        text = f"{value:.2f}"
        return text.replace(".", ",") if self._has_decimal_commas else text

    def comment(self, text: str) -> str:
        return guarded(text)

    def filled_in(self, cells: Mapping[tuple[int, str], str]) -> bytes:
        """The file as CSV with these cells (row, title) changed. Every other cell is as it came."""
        columns = [(index, title) for index, title in enumerate(self._titles) if self._is_imported(title)]
        lines = [
            [cells.get((row, title), self.rows[row][index]) for index, title in columns]
            for row in self._imported_rows
        ]
        header = [self.header[index] for index, _ in columns]
        separator = self.separator if self.kind == "other" else ","  # which every importer expects
        return csv_rows([header, *lines], separator).encode("utf-8-sig")

    def updated(self, later: "Gradebook") -> "Gradebook | None":
        """This one with the rows of a later download of the same sheet, or None if it is another sheet."""
        if set(self._titles) != set(later._titles) or self.targets != later.targets:
            return None
        order = [later._titles.index(title) for title in self._titles]
        rows = {person.ids[:1] or row: self.rows[row] for row, person in self.people.items()}
        rows |= {
            each.ids[:1]: [later.rows[row][i] for i in order]
            for row, each in later.people.items()
            if each.ids
        }
        return replace(self, rows=list(rows.values()))

    def fits(self) -> bool:
        """Whether the file is of this kind."""
        return True

    def _is_imported(self, title: str) -> bool:
        return True

    @property
    def _imported_rows(self) -> list[int]:
        return self.students.index.tolist()

    @cached_property
    def _titles(self) -> list[str]:
        return distinct_titles(self.header)

    @cached_property
    def _table(self) -> pd.DataFrame:
        cells = [[cell.strip() for cell in row] for row in self.rows]
        return pd.DataFrame(cells, columns=self._titles, dtype="str")

    @cached_property
    def _looks(self) -> list[ColumnProfile]:
        return profiles(self.students)

    @cached_property
    def _has_decimal_commas(self) -> bool:
        """Going by the points alone: a student may have answered "1,2"."""
        titles = [*self.targets, *(look.title for look in self._looks if self._is_maximum(look))]
        return any(
            re.fullmatch(r"\d+,\d\d?", cell) for title in titles for cell in self._table[title][:SAMPLE_ROWS]
        )

    def _is_maximum(self, look: ColumnProfile) -> bool:
        return look.role == "maximum"
