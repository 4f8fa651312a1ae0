"""Students' ids, and finding our students in somebody else's list."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import pandas as pd

from rubricspace.files.names import Likeness, is_full_name, likeness, name_key, name_words
from rubricspace.files.tables.columns import guess_columns, names_of, profiles

UNNAMED = "row "  # before a number, it stands in for an id that the file does not give
WHOLE_NUMBER = r"^(\d+)[.,]0+$"  # as a spreadsheet or pandas may write the id 101: 101.0


def student_keys(ids: "pd.Series[str]") -> "pd.Series[str]":
    """Equal for the rows of one student, within one table."""
    return ids.str.casefold()


def participant_number(student: str) -> str:
    """The 70311 of Moodle's "Participant 70311", which is all that its zip gives. Other ids stay."""
    found = re.fullmatch(r"\D{5,20}(\d+)", student)
    return found[1] if found else student


def loose_id(student: str) -> str:
    """Without case, "Participant", or the zeros that a spreadsheet drops or adds."""
    number = participant_number(re.sub(WHOLE_NUMBER, r"\1", student))
    return number.casefold().lstrip("0") or number


def is_same_id(one: str, other: str) -> bool:
    """ "Participant 7" is 7, and "smithj7" is not "jonesa7"."""
    if one.casefold() == other.casefold():
        return True
    return loose_id(one) == loose_id(other) and (one[:1].isdigit() or other[:1].isdigit())


def align_ids(ids: Iterable[str], known: Iterable[str]) -> list[str]:
    """Each id as an earlier file spelled it: in another case, with "Participant", or with leading zeros."""
    ids, known = list(ids), set(known)
    spellings = defaultdict(set)
    for student in known - set(ids):
        spellings[loose_id(student)].add(student)
    matches = [spellings[loose_id(student)] if student not in known else set() for student in ids]
    return [
        min(match) if len(match) == 1 and is_same_id(student, min(match)) else student
        for student, match in zip(ids, matches, strict=True)
    ]


def clashes(student: str, one: str, other: str) -> bool:
    """Whether one id under two names is two people.

    A real id survives a nickname or a typo. A place in a list does not: "3" is each class's third Maria.
    """
    alike = None if one == other else likeness(one, other)
    return alike is not None and alike < (Likeness.SAME if len(student) <= 3 else Likeness.SURNAME)


def without_clashes(ids: Iterable[str], names: Iterable[str]) -> list[str]:
    """Two classes may both number from 1. An id that a stranger already has gets its owner's name added."""
    owners: dict[str, str] = {}
    apart = []
    for student, name in zip(ids, names, strict=True):
        owner = owners[student.casefold()] = owners.get(student.casefold()) or name
        apart.append(f"{student} ({name})" if clashes(student, owner, name) else student)
    return apart


@dataclass(frozen=True)
class Person:
    name: str
    ids: tuple[str, ...]  # numbers, usernames and addresses
    system: str = ""  # the course system whose download of submissions gave the first id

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
    return {loose_id(each).partition("@")[0] for each in person.ids} - {""}


def _named(person: Person) -> set[str]:
    """A file may be named after its writer, and Canvas runs a name together from the surname on."""
    name = person.name or next(
        (each for each in person.ids[:1] if is_full_name(each) and "@" not in each), ""
    )
    words = name_words(name)
    return {name_key(name), "".join((*words[-1:], *words[:-1]))} - {""}


def _id_and_name(person: Person) -> set[str]:
    return {f"{each}: {name}" for each in _loose(person) for name in _named(person)}


_WAYS: list[tuple[str, Callable[[Person], set[str]]]] = [
    ("id", _id_and_name),
    ("id", _exact),
    ("id", _loose),
    ("name", _named),
]


def match(ours: Mapping[str, Person], theirs: Mapping[int, Person]) -> dict[int, tuple[str, str]]:
    """Each of theirs with one of ours, found by "id" or "name". Anything ambiguous stays unmatched."""
    found: dict[int, tuple[str, str]] = {}
    for way, keys in _WAYS:
        taken = {own for own, _ in found.values()}
        owners: dict[str, tuple[set[str], set[int]]] = defaultdict(lambda: (set(), set()))
        for own in ours.keys() - taken:
            for key in keys(ours[own]):
                owners[key][0].add(own)
        for row in theirs.keys() - found.keys():
            for key in keys(theirs[row]):
                owners[key][1].add(row)
        alone = [(key, a.pop(), b.pop()) for key, (a, b) in owners.items() if len(a) == len(b) == 1]
        pairs = {(own, row) for key, own, row in alone if not _are_strangers(key, ours[own], theirs[row])}
        lefts, rights = Counter(own for own, _ in pairs), Counter(row for _, row in pairs)
        found |= {row: (own, way) for own, row in pairs if lefts[own] == rights[row] == 1}
    return found


def _are_strangers(key: str, one: Person, other: Person) -> bool:
    """An id under two names is no match, and nor is a name with two addresses at one school."""
    ours, theirs = ({each for each in _exact(person) if "@" in each} for person in (one, other))
    if ours & theirs:
        return False
    schools = [{address.partition("@")[2] for address in each} for each in (ours, theirs)]
    is_namesake = key in _named(one) and not schools[0].isdisjoint(schools[1])
    names = ("" if person.name in person.ids else person.name for person in (one, other))
    return is_namesake or clashes(key, *names)
