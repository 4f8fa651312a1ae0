"""Canvas's gradebook export.

Comments and letter grades are not written. Computed totals, the posting row and the test student are left out
of the file that goes back.
"""

import re
from collections.abc import Mapping
from functools import cached_property

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.labels import role_of
from rubricspace.files.lms.file_names import CANVAS
from rubricspace.files.lms.gradebook.base import UNDER_ANOTHER_NAME, Gradebook, Pairs
from rubricspace.files.students import Person, loose_id
from rubricspace.files.tables.grades import to_number


class CanvasGradebook(Gradebook):
    """Its importer goes by position for the student and by the number in a title for the assignment."""

    kind = CANVAS
    _ASSIGNMENT = re.compile(r".*\(\d+\)")
    _COMPUTED = re.compile(r"(?:Current|Final) (?:Score|Grade|Points)|Override (?:Score|Grade|Status)")
    _TEST_STUDENT = r"Student,? Test|Test Student|prueba,? Estudiante de|Estudiante de prueba|Teststudent"

    @property
    def how_to_import(self) -> str:
        return "In Canvas, open Grades and choose Import."

    def fits(self) -> bool:
        return bool(self._id) and any(map(self._ASSIGNMENT.fullmatch, self._titles))

    @cached_property
    def _id(self) -> str:
        """The title of Canvas's own id."""
        return next((title for title in self._titles if title.upper() == "ID"), "")

    @cached_property
    def students(self) -> pd.DataFrame:
        table = self._table
        names = table.iloc[:, 0]
        if role_of(self._titles[1]) == "first":
            names = names + " " + table.iloc[:, 1]
        return table[(table[self._id] != "") & ~names.str.fullmatch(self._TEST_STUDENT)]

    @cached_property
    def targets(self) -> dict[str, float | None]:
        points = {title: to_number(cell) for title, cell in self._points_possible.items()}
        return {
            title: points[title] if points.get(title, 0) > 0 else None
            for title in self._titles
            if not self._is_total(title) and (self._ASSIGNMENT.fullmatch(title) or points.get(title, 0) > 0)
        }

    @cached_property
    def feedback(self) -> str | None:
        return None

    def locked(self, target: str) -> set[int]:
        return set(self.students.index[self.students[target] == "N/A"])

    def match(self, ours: Mapping[str, Person]) -> Pairs:
        """A group's files have its name and one member's id. Canvas passes that member's grade on."""
        rows = dict(zip(map(loose_id, self.students[self._id]), self.people, strict=True))
        pairs = super().match(ours)
        matched = {key for key, _ in pairs.values()}
        for key, person in ours.items():
            if person.system == CANVAS and key not in matched and loose_id(person.ids[0]) in rows:
                pairs.setdefault(rows[loose_id(person.ids[0])], (key, UNDER_ANOTHER_NAME))
        return pairs

    def check(self, target: str) -> None:
        if found := self._COMPUTED.search(target):
            raise InputError(
                f"Canvas ignores a column with “{found[0]}” in its title, so these marks would not arrive. "
                "Rename the assignment in Canvas, and export the gradebook again."
            )

    def _is_total(self, title: str) -> bool:
        return bool(self._COMPUTED.search(title)) and not self._ASSIGNMENT.fullmatch(title)

    def _is_imported(self, title: str) -> bool:
        is_read_only = self._points_possible.get(title, "").startswith("(")
        return title in self.targets or not (self._is_total(title) or is_read_only)

    @property
    def _imported_rows(self) -> list[int]:
        """Canvas would take a row of points under any other title for a student, and does not need it."""
        points = [row for row in self._points_rows if "Points Possible" in self.rows[row][0]]
        return [*points, *self.students.index]

    @cached_property
    def _points_rows(self) -> list[int]:
        top = self._table[:3]
        return top.index[(top[self._id] == "") & (top.iloc[:, 0] != "")].tolist()[:1]

    @cached_property
    def _points_possible(self) -> dict[str, str]:
        return {title: self.cell(row, title) for row in self._points_rows for title in self._titles}
