"""A new upload beside what is saved: whose each row is, and whether that answer is here already."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import count
from typing import NamedTuple

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.attempts import in_order
from rubricspace.files.identity import Match, group_members, who_is_who
from rubricspace.files.listing import Entry, Listing, grouped, listings_of
from rubricspace.files.students import UNNAMED
from rubricspace.workspace.storage.answer_rows import Roles, Roster


class Status(StrEnum):
    UNSURE = "Cannot tell"
    NEW_ATTEMPT = "New attempt"
    OLDER_ATTEMPT = "Older attempt"
    NEW = "New student"
    KNOWN = "Already here"


class NewRow(NamedTuple):
    entry: Entry
    student: str
    key: str
    is_known: bool
    is_repeat: bool


@dataclass(frozen=True, eq=False)
class Arrival:
    """`table` is from `read_answers`. `same_students` and `decided` are as for `who_is_who`."""

    roster: Roster
    table: pd.DataFrame
    roles: Roles
    same_students: bool | None = None
    decided: Mapping[int, str | None] = field(default_factory=dict)
    own_ids: bool = False  # its ids are this assignment's, so there is nothing to find out
    settled: Sequence[str] = ()  # each row's student, where an exam has found that out for all its questions

    @cached_property
    def listings(self) -> list[Listing]:
        table = self.table.assign(id=UNNAMED + self.table["id"]) if self.roles.numbered else self.table
        return listings_of(table, table[self.roles.name] if self.roles.name else None)

    @cached_property
    def in_groups(self) -> set[int]:
        """The positions of rows that are left out, since their group's submission is their answer."""
        return {entry.position for entry in group_members(self.listings, list(self.roster.listings))}

    @cached_property
    def matches(self) -> list[Match]:
        if self.settled:
            rows = (entry for listing in self.listings for entry in listing.entries)
            return [Match([entry], student=self.settled[entry.position]) for entry in rows]
        if self.own_ids:
            students = (entries for listing in self.listings for entries in listing.by_student.values())
            return [Match(entries, student=entries[0].student) for entries in students]
        found = who_is_who(self.listings, list(self.roster.listings), self.same_students, self.decided)
        return [
            match for match in found if any(entry.position not in self.in_groups for entry in match.entries)
        ]

    @property
    def doubts(self) -> list[Match]:
        return [match for match in self.matches if match.is_open]

    def check(self) -> None:
        if not self.doubts:
            return
        labels = [f'"{describe(match.first)}"' for match in self.doubts]
        listed = ", ".join(labels[:5]) + (f" and {len(labels) - 5:,} more" if len(labels) > 5 else "")
        remedy = (
            "Each could be one of several. Give the file student numbers, or upload it in the app."
            if self.same_students
            else "Pass same_students=True if these are the same students again, or False for another class."
        )
        raise InputError(f"Cannot tell whether these students are here already: {listed}. {remedy}")

    @cached_property
    def students(self) -> dict[str, list[NewRow]]:
        """Each student's rows. An answer that is here already keeps its key, and so its mark."""
        entries = grouped((match.student, entry) for match in self.matches for entry in match.entries)
        taken = set().union(*(upload.keys for upload in self.roster.uploads))
        return {student: self._rows(student, own, taken) for student, own in entries.items()}

    def status(self, student: str) -> Status:
        if student in self._unsure:
            return Status.UNSURE
        if not (saved := self.roster.entries_of(student)):
            return Status.NEW
        new = [row.entry for row in self.students[student] if not row.is_known]
        has_text = any(entry.text for entry in saved)
        work = [entry for entry in new if entry.text or (self._problems[entry.position] and not has_text)]
        if not work:
            return Status.KNOWN
        written = [entry for entry in self.roster.without_repeats(saved) if entry.text]
        return Status.NEW_ATTEMPT if in_order([*written, *work])[-1] in work else Status.OLDER_ATTEMPT

    @cached_property
    def _unsure(self) -> set[str]:
        return {match.student for match in self.doubts}

    @cached_property
    def _problems(self) -> Sequence[str]:
        return self.table["problem"].tolist()

    def _rows(self, student: str, entries: list[Entry], taken: set[str]) -> list[NewRow]:
        roster, saved = self.roster, self.roster.entries_of(student)
        works = grouped(((old.letters, roster.problem_of(old)), roster.key_of(old)) for old in saved)
        keys = {work: iter(dict.fromkeys(each)) for work, each in works.items()}
        found = []
        for entry in entries:
            work = (entry.letters, self._problems[entry.position])
            if work not in keys:
                keys[work] = iter(())
            known = next(keys[work], None)
            key = known or next(each for each in _keys_for(student, *work) if each not in taken)
            taken.add(key)
            found.append((entry, key, known is not None))
        times = {(roster.key_of(old), old.time) for old in saved}
        is_repeat = all(
            known and (not entry.time or (key, entry.time) in times) for entry, key, known in found
        )
        return [NewRow(entry, student, key, known, is_repeat) for entry, key, known in found]


def describe(entry: Entry) -> str:
    """A row as a person would know it."""
    return " ".join(filter(None, (entry.id, entry.name))) or " ".join(entry.text.split())[:40]


def _keys_for(student: str, letters: str, problem: str) -> Iterator[str]:
    for number in count(1):
        yield hashlib.blake2b(repr(((student, letters, problem), number)).encode(), digest_size=8).hexdigest()
