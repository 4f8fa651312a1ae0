"""A teacher's own Moodle worksheet or Canvas gradebook, to be filled in and otherwise left as it is."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from statistics import mode
from typing import Literal

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.labels import role_of
from rubricspace.files.lms.quiz import maximum_of
from rubricspace.files.sources import Source, gather
from rubricspace.files.tables.columns import Column, profiles
from rubricspace.files.tables.delimited import delimited_rows, separator_of
from rubricspace.files.tables.grades import to_number
from rubricspace.files.tables.header import SAMPLE_ROWS, Row, distinct_titles, filled, header_index
from rubricspace.files.tables.rows import fitted, main_sheet
from rubricspace.files.tables.workbooks import is_workbook, sheets
from rubricspace.files.tables.write import GUARDED, csv_rows, guarded

_ASSIGNMENT = re.compile(r".*\(\d+\)")
_COMPUTED = re.compile(r".*(Current|Final|Override) (Score|Grade|Points|Status)")
_TEST_STUDENT = r"Student, Test|Test Student|prueba, Estudiante de|Estudiante de prueba|Teststudent"
_NO = ("no", "nein", "non", "não", "nee")


@dataclass(frozen=True, eq=False)
class Gradebook:
    """`rows` lie under `header`, and a row is named by its position among them."""

    header: Row
    rows: list[Row]
    separator: str

    @classmethod
    def read(cls, source: Source, *, encoding: str | None = None) -> "Gradebook":
        file = gather(source)[0][0]
        if is_workbook(file):
            book = sheets(file)
            rows, separator = book.get(main_sheet(book), []), ","
        else:
            rows, separator = list(delimited_rows(file, encoding)), separator_of(file, encoding)
        rows = [row for row in rows if filled(row)]
        header, *body = rows[header_index(rows[:SAMPLE_ROWS]) :] or [[]]
        body = [fitted(file.name, number, row, len(header)) for number, row in enumerate(body, 2)]
        found = cls(header, body, separator)
        if not body or found.students.empty or not found.targets:
            raise InputError(
                f"{file.name} has no column for points. Use Moodle's grading worksheet of an assignment "
                "that is graded in points, or Canvas's gradebook export."
            )
        return found

    @cached_property
    def _titles(self) -> list[str]:
        return distinct_titles(self.header)

    @cached_property
    def _table(self) -> pd.DataFrame:
        cells = [[cell.strip() for cell in row] for row in self.rows]
        return pd.DataFrame(cells, columns=self._titles, dtype="str")

    @cached_property
    def _looks(self) -> list[Column]:
        return profiles(self.students)

    @cached_property
    def kind(self) -> Literal["Moodle", "Canvas", "other"]:
        if self._id and any(_ASSIGNMENT.fullmatch(title) for title in self._titles):
            return "Canvas"
        is_worksheet = len(self.header) > 4 and _has_participants(profiles(self._table))
        return "Moodle" if is_worksheet else "other"

    @cached_property
    def _id(self) -> str:
        """The title of Canvas's own id."""
        return next((title for title in self._titles if title.upper() == "ID"), "")

    @cached_property
    def students(self) -> pd.DataFrame:
        """The rows that are students, as text."""
        table = self._table
        if self.kind != "Canvas":
            return table
        return table[(table[self._id] != "") & ~table.iloc[:, 0].str.fullmatch(_TEST_STUDENT)]

    @cached_property
    def targets(self) -> dict[str, float | None]:
        """The columns that can take marks, each with its maximum if the file gives one."""
        if self.kind == "Canvas":
            points = {title: to_number(cell) for title, cell in self._points_possible.items()}
            return {
                title: points[title] if points.get(title, 0) > 0 else None
                for title in self._titles
                if not _COMPUTED.fullmatch(title)
                and (_ASSIGNMENT.fullmatch(title) or points.get(title, 0) > 0)
            }
        if self.kind == "Moodle":
            return dict(_maxima(self._looks)[:1])
        return {
            look.title: maximum_of(self._table, look.title)
            for look in self._looks[1:]
            if look.role in ("", "grade", "total", "text") and (look.is_numeric or not look.cells)
        }

    @cached_property
    def feedback(self) -> str | None:
        """The column for comments."""
        titles = [title for title in self._titles if role_of(title) == "feedback" and self.kind != "Canvas"]
        if self.kind == "Moodle":  # a student's own comments stand before the date of the grade
            dates = [place for place, title in enumerate(self._titles) if role_of(title) == "time"]
            later = self._titles[max(dates, default=0) :]
            titles = [title for title in titles if title in later or "feedback" in title.casefold()]
        return next(iter(titles), None)

    def cell(self, row: int, title: str) -> str:
        return self.rows[row][self._titles.index(title)].strip()

    def locked(self, target: str) -> set[int]:
        """The rows whose grade the LMS would not let change."""
        if self.kind == "Canvas":
            return set(self.students.index[self.students[target] == "N/A"])
        if self.kind != "Moodle":
            return set()
        # "Grade can be changed" is the column of yes and no, whatever it is called and wherever it stands.
        switches = [look.title for look in self._looks if _is_switch(look)]
        refusals = self._table[switches].map(str.casefold).isin(_NO)
        return set(self._table.index[refusals.any(axis="columns")])

    def number(self, value: float) -> str:
        """A mark with the file's own decimal sign."""
        text = f"{value:.2f}"
        return text.replace(".", ",") if self._has_decimal_commas else text

    def comment(self, text: str) -> str:
        """Moodle reads feedback as HTML."""
        return html.escape(text, quote=False).replace("\n", "<br>") if self.kind == "Moodle" else text

    def filled_in(self, cells: Mapping[tuple[int, str], str]) -> bytes:
        """The file as CSV with these cells (row, title) changed, less what Canvas only computes."""
        columns = [(index, title) for index, title in enumerate(self._titles) if not self._is_computed(title)]
        rows = [*([] if self._points_row is None else [self._points_row]), *self.students.index]
        lines = [
            [self._safe(cells.get((row, title), self.rows[row][index]), title) for index, title in columns]
            for row in rows
        ]
        header = [self._safe(self.header[index], "") for index, _ in columns]
        return csv_rows([header, *lines], self.separator).encode("utf-8-sig")

    def _safe(self, cell: str, title: str) -> str:
        """No formula. Moodle would show an apostrophe to the student, so feedback is wrapped instead."""
        if cell.startswith("'") or not GUARDED.match(cell):
            return cell
        return f"<p>{cell}</p>" if self.kind == "Moodle" and title == self.feedback else guarded(cell)

    def _is_computed(self, title: str) -> bool:
        if self.kind != "Canvas" or title in self.targets:
            return False
        return bool(_COMPUTED.fullmatch(title)) or self._points_possible.get(title, "").startswith("(")

    @cached_property
    def _points_row(self) -> int | None:
        if self.kind != "Canvas":
            return None
        top = self._table[:3]
        return next(iter(top.index[(top[self._id] == "") & (top.iloc[:, 0] != "")]), None)

    @cached_property
    def _points_possible(self) -> dict[str, str]:
        row = self._points_row
        return {} if row is None else dict(zip(self._titles, self._table.iloc[row], strict=True))

    @cached_property
    def _has_decimal_commas(self) -> bool:
        return any(re.fullmatch(r"\d+,\d+", cell) for row in self.rows[:SAMPLE_ROWS] for cell in row)


def _has_participants(looks: list[Column]) -> bool:
    """Moodle's come first. Elsewhere, it takes their title and a maximum to tell them from usernames."""
    has_maximum = any(look.role == "maximum" for look in looks)
    moved = (look for look in looks if look.role == "id" and has_maximum)
    return any(look.is_participant for look in (looks[0], *moved))


def _is_switch(look: Column) -> bool:
    return look.role not in ("text", "feedback") and len({cell.casefold() for cell in look.cells}) <= 2


def _maxima(looks: list[Column]) -> list[tuple[str, float | None]]:
    """Moodle's Grade and its maximum: by their titles, or else because the one stands before the other."""
    grades, tops = ([look for look in looks if look.role == role] for role in ("grade", "maximum"))
    pairs = [*product(grades, tops), *pairwise(looks)]
    return [(grade.title, to_number(mode(top.cells))) for grade, top in pairs if _is_maximum(grade, top)]


def _is_maximum(grade: Column, maximum: Column) -> bool:
    usual = mode(maximum.cells or [""])
    is_constant = maximum.cells.count(usual) * 2 > maximum.rows
    is_named = maximum.role == "maximum" or (not maximum.role and grade.role in ("", "grade"))
    return is_constant and to_number(usual) > 0 and (grade.is_numeric or not grade.cells) and is_named
