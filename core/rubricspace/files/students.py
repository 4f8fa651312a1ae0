"""Who a student is: the same student in two rows or two files, and which of their attempts counts."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from rubricspace.files.labels import words_of
from rubricspace.files.tables.columns import guess_columns, names_of, profiles
from rubricspace.files.tables.dates import to_times

Keep = Literal["latest", "first"]
UNNAMED = "row "  # before a number, it stands in for an id that the file does not give


def participant_number(student: str) -> str:
    """The 70311 of Moodle's "Participant 70311", which is all that its zip gives. Other ids stay."""
    found = re.fullmatch(r"\D{5,20}(\d+)", student)
    return found[1] if found else student


def align_ids(ids: Iterable[str], known: Iterable[str]) -> list[str]:
    """Each id as an earlier file spelled it: in another case, with "Participant", or with leading zeros."""
    ids, known = list(ids), set(known)
    spellings = defaultdict(set)
    for student in known - set(ids):
        spellings[_key(student)].add(student)
    matches = [spellings[_key(student)] if student not in known else set() for student in ids]
    return [
        min(match) if len(match) == 1 and _same_kind(student, min(match)) else student
        for student, match in zip(ids, matches, strict=True)
    ]


def _key(student: str) -> str:
    return participant_number(student).casefold().lstrip("0")


def _same_kind(one: str, other: str) -> bool:
    return one.isdigit() or other.isdigit() or one.casefold() == other.casefold()


def name_words(name: str) -> list[str]:
    return words_of(re.sub(r"['’]", "", name))


def clashes(student: str, one: str, other: str) -> bool:
    """Whether one id under two names is two people. Canvas runs a name together: "abernathzoe".

    A real id survives a nickname or a slip. A place in a list does not: "3" is each class's third Maria.
    """
    if one == other or not (first := name_words(one)) or not (second := name_words(other)):
        return False
    found = [
        [word in b or (len(word) > 2 and word in "".join(b)) for word in a if len(word) > 1]
        for a, b in ((first, second), (second, first))
    ]
    return not any(map(all if len(student) <= 3 else any, found))


def without_clashes(
    ids: Iterable[str], names: Iterable[str], known_ids: Iterable[str] = (), known_names: Iterable[str] = ()
) -> list[str]:
    """Two classes may both number from 1. An id that a stranger already has gets its owner's name added."""
    owners = dict(zip(known_ids, known_names, strict=True))
    return [
        f"{student} ({name})" if clashes(student, owners.setdefault(student, name), name) else student
        for student, name in zip(ids, names, strict=True)
    ]


def attempt_numbers(answers: pd.DataFrame) -> pd.Series:
    """Each row's place among its student's attempts: by attempt number, then date, then the rows' order."""
    numbers: dict[object, int] = {}
    if attempts := _repeated(answers):
        clocks = _clocks(answers)
        for rows in attempts:
            clock = next((each for each in clocks if all(each[row] for row in rows)), None)
            numbers |= {
                row: n for n, row in enumerate(sorted(rows, key=clock.__getitem__) if clock else rows, 1)
            }
    return pd.Series(numbers, dtype=int).reindex(answers.index, fill_value=1)


def set_aside(answers: pd.DataFrame, keep: Keep = "latest") -> pd.Series:
    """Why each row does not count, or "" for the one attempt of each student that does.

    An empty attempt never displaces a written one.
    """
    notes = {}
    if attempts := _repeated(answers):
        number = attempt_numbers(answers).to_dict()
        written = ((answers["text"] != "") | (answers["problem"] != "")).to_dict()
        for rows in attempts:
            rows.sort(key=number.__getitem__)
            counted = ([row for row in rows if written[row]] or rows)[-1 if keep == "latest" else 0]
            for row in set(rows) - {counted}:
                why = f"the {keep} counts" if written[row] else "it is empty"
                notes[row] = f"Attempt {number[row]} of {len(rows)} is set aside: {why}."
    return pd.Series(notes, dtype="str").reindex(answers.index, fill_value="")


def _repeated(answers: pd.DataFrame) -> list[list[Hashable]]:
    """The rows of each student who has several."""
    students = answers["id"].str.casefold()
    attempts = defaultdict(list)
    for row, student in students[students.duplicated(keep=False)].items():
        attempts[student].append(row)
    return list(attempts.values())


def _clocks(answers: pd.DataFrame) -> list[dict[object, tuple[int, ...]]]:
    """Columns that put attempts in order: attempt numbers first, then dates."""
    columns = profiles(answers.drop(columns=["id", "text", "problem"]))
    numbers: list[list[tuple[int, ...]]] = [
        [(int(cell),) if cell.isdecimal() and len(cell) < 9 else () for cell in answers[column.title]]
        for column in columns
        if column.role == "attempt"
    ]
    dates = [to_times(answers[column.title].tolist()) for column in columns if column.is_date]
    return [dict(zip(answers.index, clock, strict=True)) for clock in [*numbers, *dates]]


@dataclass(frozen=True)
class Person:
    name: str
    ids: tuple[str, ...]  # numbers, usernames and addresses

    def __str__(self) -> str:
        return self.name or next(iter(self.ids), "(no name)")


def people(table: pd.DataFrame) -> list[Person]:
    """Who each row is, going by every column that can tell."""
    columns = guess_columns(table)
    titles = [
        look.title
        for look in profiles(table)
        if look.title == columns.id or look.role in ("id", "login") or look.is_email
    ]
    rows = table[titles].to_numpy().tolist()
    return [
        Person(name, tuple(filter(None, ids)))
        for name, ids in zip(names_of(table, columns), rows, strict=True)
    ]


def _exact(person: Person) -> set[str]:
    return {each.casefold() for each in person.ids}


def _loose(person: Person) -> set[str]:
    """Without "Participant", the leading zeros that Excel drops, or an address's domain."""
    return {participant_number(each).partition("@")[0].lstrip("0") for each in _exact(person)} - {""}


def _named(person: Person) -> set[str]:
    return {" ".join(sorted(name_words(person.name)))} - {""}


_WAYS: list[tuple[str, Callable[[Person], set[str]]]] = [("id", _exact), ("id", _loose), ("name", _named)]


def match(ours: Mapping[str, Person], theirs: Mapping[int, Person]) -> dict[int, tuple[str, str]]:
    """Each of theirs with one of ours, found by "id" or "name". Anything ambiguous stays unmatched."""
    found: dict[int, tuple[str, str]] = {}
    for way, keys in _WAYS:
        taken = {own for own, _ in found.values()}
        left = {own: person for own, person in ours.items() if own not in taken}
        right = {other: person for other, person in theirs.items() if other not in found}
        found |= {other: (own, way) for own, other in _sure_pairs(left, right, keys)}
    return found


def _are_strangers(key: str, one: Person, other: Person) -> bool:
    """An id under two names is no match, and nor is a name with two addresses at one school."""
    ours, theirs = ({each for each in _exact(person) if "@" in each} for person in (one, other))
    if ours & theirs:
        return False
    schools = [{address.partition("@")[2] for address in each} for each in (ours, theirs)]
    is_namesake = key in _named(one) and not schools[0].isdisjoint(schools[1])
    return is_namesake or clashes(key, one.name, other.name)


def _sure_pairs(
    ours: Mapping[str, Person], theirs: Mapping[int, Person], keys: Callable[[Person], set[str]]
) -> list[tuple[str, int]]:
    owners: dict[str, tuple[list[str], list[int]]] = defaultdict(lambda: ([], []))
    for own, person in ours.items():
        for key in keys(person):
            owners[key][0].append(own)
    for other, person in theirs.items():
        for key in keys(person):
            owners[key][1].append(other)
    pairs = {
        (left[0], right[0])
        for key, (left, right) in owners.items()
        if len(left) == len(right) == 1 and not _are_strangers(key, ours[left[0]], theirs[right[0]])
    }
    lefts, rights = Counter(own for own, _ in pairs), Counter(other for _, other in pairs)
    return [(own, other) for own, other in pairs if lefts[own] == rights[other] == 1]
