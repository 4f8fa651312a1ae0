"""Who a student is: the same student in two rows, or in two files that name them differently."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import pandas as pd

from rubricspace.files.labels import words_of
from rubricspace.files.tables.columns import guess_columns, names_of, profiles

_Other = TypeVar("_Other")
UNNAMED = "row "  # before a number, it stands in for an id that the file does not give


def student_keys(ids: "pd.Series[str]") -> "pd.Series[str]":
    """Equal for the rows of one student, within one table."""
    return ids.str.casefold()


def participant_number(student: str) -> str:
    """The 70311 of Moodle's "Participant 70311", which is all that its zip gives. Other ids stay."""
    found = re.fullmatch(r"\D{5,20}(\d+)", student)
    return found[1] if found else student


def align_ids(ids: Iterable[str], known: Iterable[str]) -> list[str]:
    """Each id as an earlier file spelled it: in another case, with "Participant", or with leading zeros."""
    ids, known = list(ids), set(known)
    spellings = defaultdict(set)
    for student in known - set(ids):
        spellings[_loose_id(student)].add(student)
    matches = [spellings[_loose_id(student)] if student not in known else set() for student in ids]
    return [
        min(match) if len(match) == 1 and _same_kind(student, min(match)) else student
        for student, match in zip(ids, matches, strict=True)
    ]


def _loose_id(student: str) -> str:
    """Without case, "Participant" or the leading zeros that Excel drops."""
    return participant_number(student).casefold().lstrip("0")


def _same_kind(one: str, other: str) -> bool:
    return one.isdigit() or other.isdigit() or one.casefold() == other.casefold()


def name_key(name: str) -> str:
    """Equal for "Zoë Abernath" and "ABERNATH, Zoe"."""
    return " ".join(sorted(_name_words(name)))


def _name_words(name: str) -> list[str]:
    return words_of(re.sub(r"['’]", "", name))


def clashes(student: str, one: str, other: str) -> bool:
    """Whether one id under two names is two people. Canvas runs a name together: "abernathzoe".

    A real id survives a nickname or a slip. A place in a list does not: "3" is each class's third Maria.
    """
    if one == other or not (first := _name_words(one)) or not (second := _name_words(other)):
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
    """An address matches the username that it starts with."""
    return {_loose_id(each).partition("@")[0] for each in person.ids} - {""}


def _named(person: Person) -> set[str]:
    return {name_key(person.name)} - {""}


_WAYS: list[tuple[str, Callable[[Person], set[str]]]] = [("id", _exact), ("id", _loose), ("name", _named)]


def match(ours: Mapping[str, Person], theirs: Mapping[int, Person]) -> dict[int, tuple[str, str]]:
    """Each of theirs with one of ours, found by "id" or "name". Anything ambiguous stays unmatched."""
    found: dict[int, tuple[str, str]] = {}
    for way, keys in _WAYS:
        taken = {own for own, _ in found.values()}
        left = [(key, own) for own, person in ours.items() if own not in taken for key in keys(person)]
        right = [(key, row) for row, person in theirs.items() if row not in found for key in keys(person)]
        pairs = sure_pairs(left, right, lambda key, own, row: _are_strangers(key, ours[own], theirs[row]))
        found |= {row: (own, way) for own, row in pairs}
    return found


def _are_strangers(key: str, one: Person, other: Person) -> bool:
    """An id under two names is no match, and nor is a name with two addresses at one school."""
    ours, theirs = ({each for each in _exact(person) if "@" in each} for person in (one, other))
    if ours & theirs:
        return False
    schools = [{address.partition("@")[2] for address in each} for each in (ours, theirs)]
    is_namesake = key in _named(one) and not schools[0].isdisjoint(schools[1])
    return is_namesake or clashes(key, one.name, other.name)


def sure_pairs(
    ours: Iterable[tuple[str, str]],
    theirs: Iterable[tuple[str, _Other]],
    are_strangers: Callable[[str, str, _Other], bool] = lambda key, own, other: False,
) -> list[tuple[str, _Other]]:
    """From (key, student) on two sides: the pairs who alone share a key, and have no other such partner."""
    owners: dict[str, tuple[set[str], set[_Other]]] = defaultdict(lambda: (set(), set()))
    for key, own in ours:
        owners[key][0].add(own)
    for key, other in theirs:
        owners[key][1].add(other)
    alone = [(key, a.pop(), b.pop()) for key, (a, b) in owners.items() if len(a) == len(b) == 1]
    pairs = {(own, other) for key, own, other in alone if not are_strangers(key, own, other)}
    lefts, rights = Counter(own for own, _ in pairs), Counter(other for _, other in pairs)
    return [(own, other) for own, other in pairs if lefts[own] == rights[other] == 1]
