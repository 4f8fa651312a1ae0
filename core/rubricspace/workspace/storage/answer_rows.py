"""The rows of the saved uploads. Each upload is read once, and all of them together give the attempts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from rubricspace.arrays import Floats
from rubricspace.files import to_grades
from rubricspace.files.attempts import in_order
from rubricspace.files.listing import Entry, Listing, grouped, listings, person_of
from rubricspace.files.names import spells_out
from rubricspace.files.students import Person, student_keys
from rubricspace.workspace.storage.database import Deleted, Records

REGROUPED = "regrouped"  # an option that changes whenever saved rows get another student or name
OPEN_AT_ONCE = 64  # assignments whose rows stay in memory: an exam's pages need all its questions
_CELLS = TypeAdapter(list[dict[str, str]])


@dataclass(frozen=True)
class Roles:
    """What a file's other columns hold."""

    name: str | None = None
    grade: str | None = None
    raters: tuple[str, ...] = ()
    axes: dict[str, str] = field(default_factory=dict)  # axis id -> column
    numbered: bool = False  # the file had no ids, so its rows were numbered


ROLES = TypeAdapter(Roles)


@dataclass(frozen=True, eq=False)
class SavedUpload:
    number: int
    roles: Roles
    keys: Sequence[str]
    students: Sequence[str]
    given_ids: Sequence[str]
    names: Sequence[str]
    texts: Sequence[str]
    problems: Sequence[str]
    repeats: Sequence[int]  # whether the row only says again what an earlier upload said
    columns: Mapping[str, Sequence[str]]

    @cached_property
    def listings(self) -> list[Listing]:
        return listings(self.given_ids, self.names, self.texts, self.columns, self.students)

    @cached_property
    def grades(self) -> tuple[dict[str, Floats], dict[str, Floats]]:
        return grades_in(self.columns, self.roles, len(self.keys))


@dataclass(frozen=True, eq=False)
class Rows:
    """Every distinct attempt, by key, in the order of its last upload. A cell has its latest value."""

    attempts: pd.DataFrame  # id, name, text, problem, upload, arrival, attempt
    columns: pd.DataFrame  # the files' other columns, as text
    grades: pd.DataFrame  # "grade", and a column for each axis id
    raters: pd.DataFrame
    roster: "Roster"


@dataclass(frozen=True)
class Roster:
    """The uploads in use at one moment, oldest first."""

    uploads: tuple[SavedUpload, ...]

    @cached_property
    def listings(self) -> dict[Listing, SavedUpload]:
        return {listing: upload for upload in self.uploads for listing in upload.listings}

    def entries_of(self, student: str) -> list[Entry]:
        key = student.casefold()
        return [entry for listing in self.listings for entry in listing.by_student.get(key, ())]

    def key_of(self, entry: Entry) -> str:
        return self.listings[entry.listing].keys[entry.position]

    def problem_of(self, entry: Entry) -> str:
        return self.listings[entry.listing].problems[entry.position]

    def without_repeats(self, entries: Sequence[Entry]) -> list[Entry]:
        """An old file that is uploaded again makes none of its attempts the latest."""
        seen: set[str] = set()
        kept = []
        for entry in entries:
            if not (self.listings[entry.listing].repeats[entry.position] and self.key_of(entry) in seen):
                kept.append(entry)
            seen.add(self.key_of(entry))
        return kept

    @cached_property
    def by_student(self) -> dict[str, list[Entry]]:
        return grouped((entry.student.casefold(), entry) for each in self.listings for entry in each.entries)

    @cached_property
    def in_groups(self) -> set[str]:
        """The keys of a worksheet's rows whose group's submission came in a later upload."""
        teams: set[str] = set()
        is_replaced: dict[str, bool] = {}
        for listing, upload in reversed(self.listings.items()):
            for position, group in zip(listing.positions, listing.groups, strict=True):
                is_replaced.setdefault(upload.keys[position], group in teams)
            teams |= listing.folder_names - {""}
        return {key for key, replaced in is_replaced.items() if replaced}

    def person(self, student: str, name: str) -> Person:
        return person_of(self.by_student[student.casefold()], name)


def roster_of(records: Records) -> Roster:
    """Only an upload that this process has not seen is read."""
    in_use = records.read(
        f"""SELECT number, time, (SELECT value FROM options WHERE assignment = ?1 AND name = '{REGROUPED}')
        FROM uploads WHERE assignment = ?1 AND NOT withdrawn ORDER BY number"""
    )
    known = _read_before(records)
    uploads = {each: known.get(each) or _read(records, each[0]) for each in in_use}
    known.clear()
    known.update(uploads)
    return Roster(tuple(uploads.values()))


@lru_cache(maxsize=OPEN_AT_ONCE)
def _read_before(records: Records) -> dict[tuple[int, str, str | None], SavedUpload]:
    return {}


def _read(records: Records, number: int) -> SavedUpload:
    roles = records.read("SELECT roles FROM uploads WHERE assignment = ?1 AND number = ?2", number)
    if not roles:
        raise Deleted
    rows = records.read(
        """SELECT key, student, given_id, name, text, problem, is_repeat, cells FROM answers
        WHERE assignment = ?1 AND upload = ?2 ORDER BY position""",
        number,
    )
    keys, students, given, names, texts, problems, repeats, packed = (
        zip(*rows, strict=True) if rows else [()] * 8
    )
    cells = _CELLS.validate_json(f"[{','.join(packed)}]")
    columns = {title: [row.get(title, "") for row in cells] for title in dict.fromkeys(chain(*cells))}
    fields = (keys, students, given, names, texts, problems)
    return SavedUpload(number, ROLES.validate_json(roles[0][0]), *fields, repeats, columns)


def grades_in(
    columns: Mapping[str, Sequence[str]], roles: Roles, rows: int
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """The overall and axis grades, and the raters'. A cell that is no number is refused."""
    if not rows:
        return {}, {}
    raters: dict[str, Floats] = {name: to_grades(columns[name], name) for name in roles.raters}
    grades: dict[str, Floats] = {
        "grade": to_grades(columns[roles.grade], roles.grade) if roles.grade else np.full(rows, np.nan)
    }
    if raters and not roles.grade:
        grades["grade"] = pd.DataFrame(raters).mean(axis=1).to_numpy()
    is_graded = not np.isnan(grades["grade"]).all()  # then a column of zeros is an idea that nobody had
    grades |= {axis: to_grades(columns[name], name, zeros=is_graded) for axis, name in roles.axes.items()}
    return grades, raters


@lru_cache(maxsize=OPEN_AT_ONCE)
def rows_of(roster: Roster) -> Rows:
    uploads = roster.uploads
    keys = pd.Index([key for upload in uploads for key in upload.keys], dtype="str", name="key")

    def stacked(parts: Sequence[Mapping[str, Sequence[object] | Floats]], kind: type) -> pd.DataFrame:
        """The uploads' columns end to end, missing where an upload has no such column."""
        whole = {title: np.full(len(keys), np.nan, object) for title in dict.fromkeys(chain(*parts))}
        ends = np.cumsum([len(upload.keys) for upload in uploads]).tolist()
        for part, end in zip(parts, ends, strict=True):
            for title, cells in part.items():
                whole[title][end - len(cells) : end] = cells
        return pd.DataFrame(whole, keys, dtype=kind)

    def latest(table: pd.DataFrame) -> pd.DataFrame:
        return (
            table.groupby(level=0).last().reindex(keys.drop_duplicates(keep="last"))
            if keys.has_duplicates
            else table
        )

    fields = [{"id": u.students, "name": u.names, "text": u.texts, "problem": u.problems} for u in uploads]
    attempts = stacked(fields, str).reindex(columns=["id", "name", "text", "problem"]).astype("str")
    attempts["upload"] = np.repeat([u.number for u in uploads], [len(u.keys) for u in uploads]).astype(int)
    attempts["arrival"] = pd.factorize(student_keys(attempts["id"]))[0]
    attempts = latest(attempts.assign(name=_best_names(attempts)))
    rivals = attempts[attempts["arrival"].duplicated(keep=False)]
    numbers = pd.Series(_attempt_numbers(roster, rivals), dtype=int).reindex(attempts.index, fill_value=1)
    attempts = attempts.assign(attempt=numbers)
    columns = stacked([upload.columns for upload in uploads], str)
    grades = stacked([upload.grades[0] for upload in uploads], float)
    return Rows(
        attempts,
        latest(columns.mask(columns == "")).fillna(""),
        latest(grades if "grade" in grades else grades.assign(grade=np.nan)),
        latest(stacked([upload.grades[1] for upload in uploads], float)),
        roster,
    )


def _attempt_numbers(roster: Roster, rivals: pd.DataFrame) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for student in student_keys(rivals["id"]).unique():
        entries = in_order(roster.without_repeats(roster.by_student[student]))
        keys = list(dict.fromkeys(map(roster.key_of, reversed(entries))))
        numbers |= {key: len(keys) - place for place, key in enumerate(keys)}
    return numbers


def _best_names(attempts: pd.DataFrame) -> "pd.Series[str]":
    """Where one file has no name, or has "abernathzoë", another of the student's may have it in full."""
    names, students = attempts["name"].tolist(), attempts["arrival"].tolist()
    fullest = {student: name for student, name in zip(students, names, strict=True) if name}
    fullest |= {student: name for student, name in zip(students, names, strict=True) if " " in name}
    others = (fullest.get(student, "") for student in students)
    best = [
        other if not own or (own != other and spells_out(other, own)) else own
        for own, other in zip(names, others, strict=True)
    ]
    return pd.Series(best, attempts.index, "str")
