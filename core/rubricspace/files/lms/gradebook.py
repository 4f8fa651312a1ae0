"""A teacher's own gradebook, to be filled in and otherwise left as it is.

Each course system's class holds what its importer asks of a file. The base class is a list of one's own.
"""

import html
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, product
from statistics import mode
from typing import ClassVar

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.labels import role_of, words_of
from rubricspace.files.lms.file_names import BLACKBOARD, CANVAS, MOODLE, group_key
from rubricspace.files.lms.quiz import maximum_of
from rubricspace.files.names import given_name_first, spells_out
from rubricspace.files.sources import File, Source, gather
from rubricspace.files.students import Person, loose_id, match, people
from rubricspace.files.tables.columns import Column, profiles
from rubricspace.files.tables.delimited import delimited_rows, separator_of
from rubricspace.files.tables.grades import NUMBER, to_number
from rubricspace.files.tables.header import SAMPLE_ROWS, Row, distinct_titles, filled, header_index
from rubricspace.files.tables.rows import fitted, main_sheet
from rubricspace.files.tables.workbooks import is_workbook, sheets
from rubricspace.files.tables.write import csv_rows, guarded

Pairs = dict[int, tuple[str, str]]  # by row: our student's key, and what matched them
UNDER_ANOTHER_NAME = "id, under another name"
_HOW_TO_IMPORT = {
    MOODLE: "In Moodle, open the assignment's submissions and choose Upload grading worksheet.",
    CANVAS: "In Canvas, open Grades and choose Import.",
    BLACKBOARD: "In Blackboard, open the gradebook and upload the file.",
}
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

    @classmethod
    def read(cls, source: Source | File, *, encoding: str | None = None) -> "Gradebook":
        file = source if isinstance(source, File) else gather(source)[0][0]
        if is_workbook(file):
            book = sheets(file)
            rows, separator = book.get(main_sheet(book), []), ","
        else:
            rows, separator = list(delimited_rows(file, encoding, exact=True)), separator_of(file, encoding)
        rows = [row for row in rows if filled(row)]
        header, *body = rows[header_index(rows[:SAMPLE_ROWS]) :] or [[]]
        body = [fitted(file.name, number, row, len(header)) for number, row in enumerate(body, 2)]
        body = [row for row in body if row != header]
        kinds = (kind(header, body, separator) for kind in (_Canvas, _Blackboard, _Moodle, Gradebook))
        found = next(each for each in kinds if each._fits()) if body else None
        if not found or found.students.empty or not found.targets:
            raise InputError(
                f"{file.name} has no column for points. Use Moodle's grading worksheet of an assignment "
                "that is graded in points, or the gradebook export of Canvas or Blackboard."
            )
        return found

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
        return _HOW_TO_IMPORT.get(self.kind, "")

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

    def _fits(self) -> bool:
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
    def _looks(self) -> list[Column]:
        return profiles(self.students)

    @cached_property
    def _has_decimal_commas(self) -> bool:
        """Going by the points alone: a student may have answered "1,2"."""
        titles = [*self.targets, *(look.title for look in self._looks if self._is_maximum(look))]
        return any(
            re.fullmatch(r"\d+,\d\d?", cell) for title in titles for cell in self._table[title][:SAMPLE_ROWS]
        )

    def _is_maximum(self, look: Column) -> bool:
        return look.role == "maximum"


class _Moodle(Gradebook):
    """Its importer finds three columns by title, reads feedback as HTML, and skips a row that seems stale."""

    kind = MOODLE

    @property
    def how_to_import(self) -> str:
        """Moodle takes a date of grading that is not in English for 1970, and so the row for out of date."""
        upload = super().how_to_import
        box = "“Allow updating records that have been modified more recently in Moodle…”"
        dates = [self._table[title] for title in self._titles if title == "Last modified (grade)"]
        if dates and dates[0].str.fullmatch(r"-|[A-Z][a-z]+day, .*").all():
            return f"{upload} If it skips students, fill in a fresh worksheet and tick {box}."
        return (
            f"{upload} Tick {box}: Moodle cannot read this worksheet's dates, and would skip students who "
            "were graded before. That overwrites later changes in Moodle, so fill in a fresh worksheet."
        )

    def _fits(self) -> bool:
        """Participants come first. Elsewhere, only their title and a maximum tell them from usernames."""
        has_maximum = any(look.role == "maximum" for look in self._looks)
        moved = (look for look in self._looks if look.role == "id" and has_maximum)
        return len(self.header) > 4 and any(look.is_participant for look in (self._looks[0], *moved))

    @cached_property
    def targets(self) -> dict[str, float | None]:
        return {grade.title: to_number(mode(top.cells)) for grade, top in self._grade_and_maximum}

    @cached_property
    def _grade_and_maximum(self) -> list[tuple[Column, Column]]:
        """By their titles, or else because the one stands before the other."""
        grades, tops = ([look for look in self._looks if look.role == role] for role in ("grade", "maximum"))
        return [pair for pair in (*product(grades, tops), *pairwise(self._looks)) if _is_out_of(*pair)][:1]

    def _is_maximum(self, look: Column) -> bool:
        return any(look is top for _, top in self._grade_and_maximum)

    def own_target(self, titles: Iterable[str]) -> str | None:
        return next(iter(self.targets))

    @cached_property
    def feedback(self) -> str | None:
        """A student's own comments stand before the date of the grade."""
        dates = [place for place, title in enumerate(self._titles) if role_of(title) == "time"]
        later = self._titles[max(dates, default=0) :]
        titles = (title for title in self._titles if role_of(title) == "feedback")
        return next((title for title in titles if title in later or "feedback" in title.casefold()), None)

    def locked(self, target: str) -> set[int]:
        """ "Grade can be changed" is the column of yes and no, whatever its title and place."""
        switches = [look.title for look in self._looks if _is_switch(look)]
        refusals = self._table[switches].map(str.casefold).isin(("no", "nein", "non", "não", "nee"))
        return set(self._table.index[refusals.any(axis="columns")])

    def match(self, ours: Mapping[str, Person]) -> Pairs:
        """In a download of group submissions a folder's number is the group's, and no participant's.

        A member who is also here with an answer of their own gets that answer's mark.
        """
        folders = {
            key: group_key(each.name) for key, each in ours.items() if each.system == MOODLE and each.name
        }
        groups = self._groups(set(folders.values()))
        if groups is None:
            return super().match(ours)
        teams = pd.Series(folders).drop_duplicates(keep=False)
        keys = dict(zip(teams, teams.index, strict=True))
        members = super().match({key: each for key, each in ours.items() if each.system != MOODLE})
        return {row: (keys[group], "group") for row, group in groups.items() if group in keys} | members

    def _groups(self, folders: set[str]) -> dict[int, str] | None:
        """Each row's group, if the folders were named after groups."""
        is_blind = not any(person.name for person in self.people.values())
        for look in self._looks:
            may_be = look.role == "group" or (not look.role and len(set(look.cells)) <= 0.75 * look.rows)
            groups = dict(enumerate(map(group_key, self._table[look.title]))) if may_be and folders else {}
            if groups and (not folders.isdisjoint(groups.values()) or (is_blind and look.role)):
                return groups
        return None

    def comment(self, text: str) -> str:
        """Moodle would show the student an apostrophe, so what starts like a formula is wrapped."""
        markup = html.escape(text, quote=False).replace("\n", "<br>")
        return markup if guarded(markup) == markup else f"<p>{markup}</p>"


class _Canvas(Gradebook):
    """Its importer goes by position for the student and by the number in a title for the assignment."""

    kind = CANVAS
    _ASSIGNMENT = re.compile(r".*\(\d+\)")
    _COMPUTED = re.compile(r"(?:Current|Final) (?:Score|Grade|Points)|Override (?:Score|Grade|Status)")
    _TEST_STUDENT = r"Student,? Test|Test Student|prueba,? Estudiante de|Estudiante de prueba|Teststudent"

    def _fits(self) -> bool:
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


class _Blackboard(Gradebook):
    """Its titles read "Summary [Total Pts: 10 Score] |5502", with "up to 10" for a total that it computes."""

    kind = BLACKBOARD
    _COLUMN = re.compile(rf".*\[[^]:]*: *(?P<up_to>[^]\d]*)(?P<points>{NUMBER}) *(?P<shown>[^]]*)] *\|\d+")
    _NOT_POINTS = re.compile(r"letter|letra|lettre|buchstabe|text|complet|abgeschlossen|termine|conclu")

    def _fits(self) -> bool:
        return any(map(self._COLUMN.fullmatch, self._titles))

    @cached_property
    def targets(self) -> dict[str, float | None]:
        """A column that shows percentages takes percentages."""
        columns = [found for title in self._titles if (found := self._COLUMN.fullmatch(title))]
        shown = {found: " ".join(words_of(found["shown"])) for found in columns if not found["up_to"]}
        return {
            found[0]: 100 if re.match(r"p\w{1,3}cent|prozent", way) else to_number(found["points"]) or None
            for found, way in shown.items()
            if not self._NOT_POINTS.search(way)
        }

    @cached_property
    def feedback(self) -> str | None:
        """Only the download of a single column has one. The format's column follows it."""
        return super().feedback if len(self.targets) == 1 else None


def _is_switch(look: Column) -> bool:
    return look.role not in ("text", "feedback") and len({cell.casefold() for cell in look.cells}) <= 2


def _is_out_of(grade: Column, maximum: Column) -> bool:
    usual = mode(maximum.cells or [""])
    is_constant = maximum.cells.count(usual) * 2 > maximum.rows
    is_named = maximum.role == "maximum" or (not maximum.role and grade.role in ("", "grade"))
    return is_constant and to_number(usual) > 0 and (grade.is_numeric or not grade.cells) and is_named
