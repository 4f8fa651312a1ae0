"""One class's rows in one file, with all that they say of who wrote each answer, and when."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, TypeVar

import pandas as pd

from rubricspace.files.labels import role_of, words_of
from rubricspace.files.lms.file_names import CANVAS_ANONYMOUS, MOODLE, group_key, system_of
from rubricspace.files.names import name_key
from rubricspace.files.students import UNNAMED, Person, loose_id
from rubricspace.files.tables.columns import NOBODY, ColumnProfile
from rubricspace.files.tables.dates import SERIAL, Dates, Moment

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")
SHEET = "sheet"  # the column that says which sheet or file a row is from
_ADDRESS = re.compile(r"[^\s@]+@[^\s@]+")
_NUMBERED = re.compile(r"(.*?)(\d{1,4})\)?")
_OTHER_DATES = re.compile(
    r"\b(due|deadline|birth|born|dob|access|grade|cut|extension|allow|geburt|bewertung|fallig|nacimiento"
    r"|calificacion|limite|nascimento|nota|avaliacao|naissance|note)"
)
_SAMPLE = 60  # cells that show what a column holds


class Entry(NamedTuple):
    """One row of a listing."""

    listing: "Listing"
    row: int

    @property
    def position(self) -> int:
        """Its place in the whole upload."""
        return self.listing.positions[self.row]

    @property
    def student(self) -> str:
        return self.listing.students[self.row]

    @property
    def given(self) -> str:
        """What the reader called it, less what it added to tell two students apart."""
        return self.listing.given[self.row]

    @property
    def id(self) -> str:
        """As the file gives it, or "" if it gives none."""
        return self.listing.ids[self.row]

    @property
    def ids(self) -> tuple[str, ...]:
        return self.listing.all_ids[self.row]

    @property
    def name(self) -> str:
        return self.listing.names[self.row]

    @property
    def text(self) -> str:
        return self.listing.texts[self.row]

    @property
    def letters(self) -> str:
        """The text without white space, which differs from one download to the next."""
        return self.listing.letters[self.row]

    @property
    def time(self) -> str:
        return self.listing.times[self.row]

    @property
    def moment(self) -> Moment | None:
        return self.listing.dates.read(self.time)

    @property
    def number(self) -> int | None:
        """The attempt's, if the file counts them."""
        cell = self.listing.column("attempt")[self.row]
        return int(cell) if cell.isdecimal() and len(cell) < 9 else None

    @property
    def system(self) -> str:
        """The course system that named its file, if one did."""
        return self.listing.systems[self.row]

    @property
    def is_joined(self) -> bool:
        """Whether its text is that of several files from a course system."""
        return bool(self.system) and "; " in self.listing.columns["file"][self.row]

    @property
    def label(self) -> str:
        """What a second download of the same file would call it again."""
        return loose_id(self.id) or name_key(self.name)


@dataclass(frozen=True, eq=False)
class Listing:
    """`students` is who the rows are taken to be. `given` is what the reader called them."""

    positions: Sequence[int]
    students: Sequence[str]
    given: Sequence[str]
    names: Sequence[str]
    texts: Sequence[str]
    columns: Mapping[str, Sequence[str]]
    title: str = ""

    @cached_property
    def entries(self) -> list[Entry]:
        return [Entry(self, row) for row in range(len(self.students))]

    @cached_property
    def by_student(self) -> dict[str, list[Entry]]:
        return grouped((entry.student.casefold(), entry) for entry in self.entries)

    @cached_property
    def by_id(self) -> dict[str, list[Entry]]:
        return grouped((key, entry) for entry in self.entries for key in set(map(loose_id, entry.ids)))

    @cached_property
    def by_name(self) -> dict[str, list[Entry]]:
        return grouped((key, entry) for entry in self.entries if (key := name_key(entry.name)))

    @cached_property
    def by_work(self) -> dict[tuple[str, str], list[Entry]]:
        """By label and text."""
        return grouped(((entry.label, entry.letters), entry) for entry in self.entries)

    @cached_property
    def letters(self) -> list[str]:
        return ["".join(text.split()) for text in self.texts]

    @cached_property
    def text_counts(self) -> Counter[str]:
        return Counter(self.letters)

    @cached_property
    def ids(self) -> list[str]:
        rows = zip(self.given, self.names, self._files, strict=True)
        return [_own_id(given, name, file) for given, name, file in rows]

    @cached_property
    def all_ids(self) -> list[tuple[str, ...]]:
        """Each row's id, and then its other numbers, usernames and addresses."""
        columns = [self._unshared(cells) for title, cells in self.columns.items() if _holds_ids(title, cells)]
        return [tuple(dict.fromkeys(filter(None, ids))) for ids in zip(self.ids, *columns, strict=True)]

    @cached_property
    def places(self) -> set[str]:
        """The ids that another class could have too: 7, "Student 7" in a list from 1, or a file's name."""
        rows = zip(self.ids, self._files, self.systems, strict=True)
        own = {student: bool(file) for student, file, system in rows if student and not system}
        series = grouped((found[1], found) for student in own if (found := _NUMBERED.fullmatch(student)))
        counted = {each[0] for run in series.values() if _is_count([int(n[2]) for n in run]) for each in run}
        return counted | {student for student, is_file in own.items() if _is_place(student, is_file)}

    @cached_property
    def systems(self) -> list[str]:
        return [system_of(file) if file else "" for file in self._files]

    @cached_property
    def groups(self) -> list[str]:
        """Each row's group or class."""
        return [group_key(cell) for cell in self.column("group")]

    @cached_property
    def group_names(self) -> set[str]:
        return set(self.groups) - {""}

    @cached_property
    def folders(self) -> list[tuple[str, Entry]]:
        """Whom Moodle named each row's files after. It does not say whether that is a student or a group."""
        return [(group_key(entry.name), entry) for entry in self.entries if entry.system == MOODLE]

    @cached_property
    def folder_names(self) -> set[str]:
        return {name for name, _ in self.folders}

    @cached_property
    def times(self) -> Sequence[str]:
        """The dates of handing in: the fullest column of dates that is not about something else."""
        looks = (
            ColumnProfile(title, [cell for cell in cells if cell][:_SAMPLE])
            for title, cells in self.columns.items()
            if not _OTHER_DATES.search(" ".join(words_of(title)))
        )
        dated = [self.columns[look.title] for look in looks if _holds_dates(look)]
        return max(dated, key=lambda cells: sum(len(cell) > 4 for cell in cells), default=self._blanks)

    @cached_property
    def dates(self) -> Dates:
        return Dates(self.times)

    def column(self, role: str) -> Sequence[str]:
        """The first column with this role, or blanks."""
        return next((cells for title, cells in self.columns.items() if role_of(title) == role), self._blanks)

    @cached_property
    def _blanks(self) -> Sequence[str]:
        return [""] * len(self.students)

    @property
    def _files(self) -> Sequence[str]:
        return self.columns.get("file", self._blanks)

    def _unshared(self, cells: Sequence[str]) -> list[str]:
        """Without what tells nobody apart: a class's code, the teacher's address, a response's number."""
        owners = Counter(cell for cell, _ in set(zip(cells, map(str.casefold, self.given), strict=True)))
        is_vague = re.compile(rf"{NOBODY}|\d{{1,3}}").fullmatch
        return ["" if owners[cell] > 1 or is_vague(cell) else cell for cell in cells]


def listings(
    given: Sequence[str],
    names: Sequence[str],
    texts: Sequence[str],
    columns: Mapping[str, Sequence[str]],
    students: Sequence[str] | None = None,
) -> list[Listing]:
    """An upload, as a listing for each of its sheets, files or classes."""
    names = ["" if re.fullmatch(NOBODY, name) else name for name in names]
    labels = _without_suffixes(given, names, columns.get("file", [""] * len(given)))
    fields = (students or given, labels, names, texts)
    parts = grouped(zip(_parts(labels, columns), range(len(given)), strict=True))
    if len(parts) == 1:
        return [Listing(range(len(given)), *fields, columns)]
    found = []
    for (title, _), rows in parts.items():
        whose, called, named, written = ([field[row] for row in rows] for field in fields)
        cells = {name: [column[row] for row in rows] for name, column in columns.items()}
        found.append(Listing(rows, whose, called, named, written, cells, title))
    return found


def listings_of(answers: pd.DataFrame, names: "pd.Series[str] | None" = None) -> list[Listing]:
    """The same, of a table from `read_answers`."""
    columns = {str(title): cells.fillna("").astype(str).tolist() for title, cells in answers.items()}
    given, texts, _ = (columns.pop(title) for title in ("id", "text", "problem"))
    return listings(given, [""] * len(given) if names is None else names.tolist(), texts, columns)


def person_of(entries: Sequence[Entry], name: str) -> Person:
    """One student, by every id that any of their attempts came under."""
    downloaded = min(entries, key=lambda entry: (not entry.system, entry.system == CANVAS_ANONYMOUS))
    ids = dict.fromkeys(each for entry in (downloaded, *entries) for each in entry.ids)
    return Person(name, tuple(ids), downloaded.system)


def _parts(ids: Sequence[str], columns: Mapping[str, Sequence[str]]) -> list[tuple[str, int]]:
    """Each row's sheet or file; its class, if classes share ids; and how often the count has restarted."""
    parts: Sequence[str] = columns.get(SHEET, [""] * len(ids))
    if len(set(zip(parts, ids, strict=True))) == len(ids):
        return [(part, 0) for part in parts]
    for title, cells in columns.items():
        if role_of(title) == "group" and len(set(zip(cells, ids, strict=True))) > len(set(ids)):
            parts = [f"{part} {cell}".strip() for part, cell in zip(parts, cells, strict=True)]
    if any(role_of(title) in ("attempt", "time") for title in columns):
        return [(part, 0) for part in parts]
    starts = (
        list(ids[row : row + 3]) == ["1", "2", "3"] and list(ids[row - 1 : row]) not in ([], ["1"])
        for row in range(len(ids))
    )
    return list(zip(parts, accumulate(map(int, starts)), strict=True))


def _without_suffixes(given: Sequence[str], names: Sequence[str], files: Sequence[str]) -> list[str]:
    """The reader tells two students with one id apart as "7" and "7 (Bo Li)". Both were given as 7."""
    known = set(map(str.casefold, given))
    labels = []
    for student, name, file in zip(given, names, files, strict=True):
        base, bracket, rest = student.partition(" (")
        is_added = bracket and student not in file and (base.casefold() in known or rest == f"{name})")
        labels.append(base if is_added else student)
    return labels


def _own_id(given: str, name: str, file: str) -> str:
    stands_in = given == name or (not file and re.fullmatch(rf"{UNNAMED}\d+", given))
    return "" if stands_in else given


def _holds_ids(title: str, cells: Sequence[str]) -> bool:
    if role_of(title) in ("id", "login", "email"):
        return True
    return not role_of(title) and all(map(_ADDRESS.fullmatch, cells[:_SAMPLE])) and any(cells)


def _holds_dates(look: ColumnProfile) -> bool:
    """Without a time, "4 July 1776" may be an answer, so it takes a title such as Submitted."""
    return look.is_date or (look.role == "time" and look.mostly(rf"{SERIAL}|.*\d.*[-/., ]\d\d+"))


def _is_count(numbers: list[int]) -> bool:
    """From 1 with few gaps, or a longer run from anywhere."""
    is_from_one = len(numbers) > 1 and max(numbers) <= 2 * len(numbers)
    return is_from_one or (len(numbers) >= 5 and max(numbers) - min(numbers) < 2 * len(numbers))


def _is_place(student: str, is_file_name: bool) -> bool:
    if is_file_name:
        return not (_ADDRESS.fullmatch(student) or re.fullmatch(r"[A-Za-z]{0,2}\d{5,}", student))
    return bool(re.fullmatch(r"0*\d\d?", student)) or (
        student.isalpha() and student[1:2] != "" and student.istitle()
    )


def grouped(pairs: Iterable[tuple[_Key, _Value]]) -> dict[_Key, list[_Value]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)
