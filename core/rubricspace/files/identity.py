"""Who is who across files. Taking two students for one would hide an answer, so a doubt stays a doubt.

Each student of a new listing is compared with the earlier ones who share an id, a name or an answer. What
one pair cannot settle, the listing as a whole often can: it repeats an earlier download, or its numbers stand
beside other names.

A shared student number, username or address is the same student, but a doubt under a partly different name,
such as Maria Lopez and Maria Chen. A place in a list, such as 7, or a file's name, is the same student only
if the name agrees or the list is the same again. A full name is the same student unless the student numbers
differ or the rest looks like another class. A first name alone is a doubt. So is a text alone, unless the
list is the same again or the times differ.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import count, product

from rubricspace.files.listing import Entry, Listing, grouped
from rubricspace.files.lms.file_names import CANVAS, CANVAS_ANONYMOUS
from rubricspace.files.names import Likeness, is_full_name, likeness
from rubricspace.files.students import UNNAMED, is_same_id, loose_id, participant_number
from rubricspace.files.tables.dates import minute_of

_TELLING_WORDS = 4  # two students may well give the same answer if it is shorter
_MOST_NAMESAKES = 50  # beyond them, a name such as "Student" says nothing


class _Verdict(IntEnum):
    OTHER = 0
    UNLIKELY = 1  # another student, unless the teacher says that this is the same class
    DOUBT = 2
    SAME_NAME = 3
    SAME_ID = 4
    SAME_ANSWER = 5


@dataclass
class Match:
    """The rows of one student in an upload, and who that is."""

    entries: list[Entry]
    earlier: Entry | None = None  # a row of the same student that is here already
    candidates: list[Entry] = field(default_factory=list)  # a row of each student that it could be
    is_open: bool = False  # nothing tells whether it is one of the candidates
    is_alone: bool = False  # it has one candidate, who is nobody else's
    student: str = ""  # the id to keep it under

    @property
    def first(self) -> Entry:
        return self.entries[0]


def who_is_who(
    upload: Sequence[Listing],
    known: Sequence[Listing] = (),
    same_students: bool | None = None,
    decided: Mapping[int, str | None] | None = None,
) -> list[Match]:
    """Every student of the upload. An open doubt is given an id of its own.

    `same_students` settles the doubts at once. `decided` settles single ones: by the position of a student's
    first row, the id of a candidate, or None for a new student.
    """
    matches: list[Match] = []
    earlier, own = list(known), set(upload)
    ids = _Ids(known, upload)
    for listing in upload:
        found = [Match(entries) for entries in listing.by_student.values()]
        if earlier:
            _Comparison(listing, earlier, own, ids.of, same_students).settle(found, decided or {})
        for match in found:
            ids.give(match)
        matches += found
        earlier.append(listing)
    return matches


def group_members(upload: Sequence[Listing], known: Sequence[Listing]) -> list[Entry]:
    """A worksheet's rows that add nothing to their group's submission, which is here."""
    if not any(listing.group_names for listing in upload):
        return []
    teams = grouped(pair for listing in (*known, *upload) for pair in listing.folders)
    return [
        entry
        for listing in upload
        for entry, group in zip(listing.entries, listing.groups, strict=True)
        if group and any(entry.letters in team.letters for team in teams.get(group, ()))
    ]


class _Ids:
    """Gives each new student an id that nobody has."""

    def __init__(self, known: Sequence[Listing], upload: Sequence[Listing]) -> None:
        self._taken = set().union(*(listing.by_student for listing in known))
        self._wanted = set().union(*(listing.by_student for listing in upload))
        self._given: dict[Entry, str] = {}
        self._rows = (f"{UNNAMED}{number}" for number in count(1))

    def of(self, entry: Entry) -> str:
        return self._given.get(entry, entry.student)

    def give(self, match: Match) -> None:
        match.student = self.of(match.earlier) if match.earlier else self._free(match.first)
        self._taken.add(match.student.casefold())
        self._given |= dict.fromkeys(match.entries, match.student)

    def _free(self, entry: Entry) -> str:
        if not entry.label:
            return next(each for each in self._rows if each not in self._taken)
        if entry.student.casefold() not in self._taken:
            return entry.student
        return next(each for each in other_ids(entry) if self._is_free(each.casefold()))

    def _is_free(self, key: str) -> bool:
        return key not in self._taken and key not in self._wanted


def other_ids(entry: Entry) -> Iterator[str]:
    """For a student whose id is somebody else's: "7 (Bo Li)", "7 (Class B)", "7 (2)" and so on."""
    base = entry.id or entry.name or entry.student
    yield from (f"{base} ({hint})" for hint in (entry.name, entry.listing.title) if hint and hint != base)
    yield from (f"{base} ({number})" for number in count(2))


@dataclass(frozen=True, eq=False)
class _Pair:
    """A new row beside an earlier one."""

    new: Entry
    old: Entry

    @cached_property
    def names(self) -> Likeness | None:
        return likeness(self.new.name, self.old.name)

    @cached_property
    def shared_ids(self) -> list[tuple[str, str]]:
        is_one_person = self.names is Likeness.SAME  # then "Participant 7" may have become "Teilnehmer 7"
        return [
            (one, other)
            for one in self.new.ids
            for other in self.old.ids
            if is_same_id(one, other) or (is_one_person and loose_id(one) == loose_id(other))
        ]

    @property
    def shares_real_id(self) -> bool:
        """One that no other class would have. Moodle's zip vouches for its worksheet's numbers."""
        return any(
            (one not in self.new.listing.places and not _is_small(other))
            or (self.old.system and (self.new.system or participant_number(one) != one))
            or (self.new.system and participant_number(other) != other)
            for one, other in self.shared_ids
        )

    @property
    def ids_conflict(self) -> bool:
        """Both have a real id of one pattern, such as an address at one school, and they differ."""
        if any("@" in one for one, _ in self.shared_ids):
            return False
        ours, theirs = (
            {_pattern(each): loose_id(each) for each in entry.ids if not _is_small(each)}
            for entry in (self.new, self.old)
        )
        return any(theirs.get(pattern, each) != each for pattern, each in ours.items())

    @property
    def same_text(self) -> bool:
        return self.new.letters == self.old.letters

    @property
    def is_telling(self) -> bool:
        """The same answer, and not by chance."""
        minutes = {minute_of(self.new.time), minute_of(self.old.time)}
        is_long = len(self.new.text.split(maxsplit=_TELLING_WORDS)) >= _TELLING_WORDS
        return self.same_text and (is_long or (len(minutes) == 1 and minutes != {""}))

    @property
    def times_differ(self) -> bool:
        """By more than a time zone or another spelling explains."""
        if self.new.time == self.old.time:
            return False
        if len({minute_of(self.new.time), minute_of(self.old.time)} - {""}) == 2:
            return True
        ours, theirs = self.new.moment, self.old.moment
        return bool(ours and theirs and ours.is_days_from(theirs))


def _is_small(student: str) -> bool:
    return len(student.lstrip("0")) < 3 and student.isdecimal()


def _pattern(student: str) -> str:
    if "@" in student:
        return student.casefold().partition("@")[2]
    return re.sub(r"\d", "0", re.sub(r"[^\W\d]+", "a", student))


@dataclass(frozen=True, eq=False)
class _Comparison:
    listing: Listing
    earlier: Sequence[Listing]
    own: set[Listing]  # those of this upload
    student_of: Callable[[Entry], str]
    same_students: bool | None

    def settle(self, matches: list[Match], decided: Mapping[int, str | None]) -> None:
        """The surest first, since a student who is taken is nobody else's candidate."""
        ranked = [self._ranked(match) for match in matches]
        taken: set[str] = set()
        for rank in sorted({rank for each in ranked for rank in each}, reverse=True):
            waiting = [
                (match, free)
                for match, each in zip(matches, ranked, strict=True)
                if not (match.earlier or match.candidates)
                and (free := {key: old for key, old in each.get(rank, {}).items() if key not in taken})
            ]
            wanted = Counter(key for _, free in waiting for key in free)
            for match, free in waiting:
                match.is_alone = len(free) == 1 and wanted[min(free)] == 1
                self._conclude(match, rank[0], free, decided)
                taken |= {self.student_of(match.earlier).casefold()} if match.earlier else set()

    def _conclude(
        self,
        match: Match,
        verdict: _Verdict,
        free: dict[str, Entry],
        decided: Mapping[int, str | None],
    ) -> None:
        if match.is_alone and verdict > _Verdict.DOUBT:
            match.earlier = free[min(free)]
            return
        match.candidates = list(free.values())
        if match.first.position in decided:
            match.earlier = free.get((decided[match.first.position] or "").casefold())
        elif match.is_alone and self.same_students:
            match.earlier = free[min(free)]
        else:
            is_stored = any(old.listing not in self.own for old in free.values())
            match.is_open = is_stored and verdict >= _Verdict.DOUBT and self.same_students is not False

    def _ranked(self, match: Match) -> dict[tuple[_Verdict, bool, bool], dict[str, Entry]]:
        """The earlier students that it could be, by how likely they are."""
        best: dict[str, tuple[tuple[_Verdict, bool, bool], Entry]] = {}
        for pair in self._pairs[match.first.student.casefold()]:
            rank = (self._verdict(pair), pair.old.listing in self._repeated, bool(pair.shared_ids))
            key = self.student_of(pair.old).casefold()
            if rank[0] and (key not in best or rank > best[key][0]):
                best[key] = (rank, pair.old)
        ranks = grouped((rank, (key, old)) for key, (rank, old) in best.items())
        return {rank: dict(students) for rank, students in ranks.items()}

    def _verdict(self, pair: _Pair) -> _Verdict:
        is_repeat = pair.old.listing in self._repeated
        if {pair.new.system, pair.old.system} == {CANVAS, CANVAS_ANONYMOUS}:
            return _Verdict.SAME_ANSWER if pair.same_text else _Verdict.OTHER
        if not pair.new.label:
            if pair.times_differ or not (is_repeat or pair.new.text):
                return _Verdict.OTHER
            return _Verdict.SAME_ANSWER if is_repeat else _Verdict.DOUBT
        is_same_work = pair.new.text and pair.is_telling and not pair.times_differ
        if is_same_work and pair.names is Likeness.SAME and (is_repeat or is_full_name(pair.new.name)):
            return _Verdict.SAME_ANSWER
        verdict = self._by_id(pair, is_repeat) if pair.shared_ids else self._by_name(pair, is_repeat)
        return _Verdict.SAME_ANSWER if verdict > _Verdict.DOUBT and pair.same_text and is_repeat else verdict

    def _by_id(self, pair: _Pair, is_repeat: bool) -> _Verdict:
        if pair.shares_real_id:
            if pair.names is None or pair.names >= Likeness.TYPO:
                return _Verdict.DOUBT if pair.ids_conflict and pair.names is None else _Verdict.SAME_ID
            is_address = any("@" in one for one, _ in pair.shared_ids)
            is_likely = is_address or (pair.names and not self._is_other_class)
            return _Verdict.DOUBT if is_likely else _Verdict.UNLIKELY
        if pair.names is Likeness.UNRELATED or (pair.ids_conflict and pair.names is not Likeness.SAME):
            return _Verdict.OTHER
        if pair.names is None:
            return _Verdict.SAME_ID if is_repeat else _Verdict.DOUBT
        if pair.names is Likeness.SAME:
            return _Verdict.DOUBT if self._is_other_class or pair.ids_conflict else _Verdict.SAME_ID
        if self._is_other_class:
            return _Verdict.OTHER
        is_likely = pair.names > Likeness.ONE_WORD or not _is_small(pair.new.id)
        return _Verdict.DOUBT if is_likely else _Verdict.UNLIKELY

    def _by_name(self, pair: _Pair, is_repeat: bool) -> _Verdict:
        if pair.names is not Likeness.SAME:
            return _Verdict.OTHER
        if pair.old.listing in self.own and pair.new.student.casefold() != pair.old.student.casefold():
            return _Verdict.UNLIKELY  # the reader has told them apart
        named, known = len(self.listing.by_name), len(self._known_names)
        is_same_class = known >= 3 and known * 2 > named
        if pair.ids_conflict:
            return _Verdict.DOUBT if is_same_class and known == named else _Verdict.OTHER
        if not is_full_name(pair.new.name):
            if pair.new.ids and pair.old.ids:
                return _Verdict.DOUBT if is_same_class else _Verdict.UNLIKELY
            return _Verdict.SAME_NAME if is_repeat else _Verdict.DOUBT
        is_plausible = not (pair.new.ids and pair.old.ids) and named - known < 3 * known
        return _Verdict.SAME_NAME if is_repeat or is_same_class or is_plausible else _Verdict.DOUBT

    @cached_property
    def _related(self) -> list[Listing]:
        """Another class has nobody from an earlier upload, unless it is that upload again."""
        return [
            other
            for other in self.earlier
            if (self.same_students is not False or other in self.own or other in self._repeated)
            and not _are_groups(self.listing, other)
            and not _are_groups(other, self.listing)
        ]

    @cached_property
    def _pairs(self) -> dict[str, list[_Pair]]:
        """For each student of the listing, the earlier rows that have anything in common with theirs."""
        found: dict[str, dict[object, tuple[Entry, Entry]]] = {key: {} for key in self.listing.by_student}
        for other in self._related:
            is_repeat = other in self._repeated
            for new, old in (pair for both in _in_common(self.listing, other) for pair in product(*both)):
                # Of a student's many attempts, those that would be judged alike are judged once.
                kind = (
                    new.row,
                    old.student,
                    old.ids,
                    old.name,
                    is_repeat,
                    new.letters == old.letters and old,
                )
                found[new.student.casefold()].setdefault(kind, (new, old))
        return {key: [_Pair(*each) for each in kinds.values()] for key, kinds in found.items()}

    @cached_property
    def _repeated(self) -> set[Listing]:
        return {other for other in self.earlier if _repeats(self.listing, other)}

    @cached_property
    def _known_names(self) -> set[str]:
        return set().union(*(self.listing.by_name.keys() & other.by_name.keys() for other in self._related))

    @cached_property
    def _is_other_class(self) -> bool:
        """Its ids are here already, but more often under strangers' names than under their own."""
        best = [
            max(names)
            for pairs in self._pairs.values()
            if (names := [pair.names for pair in pairs if pair.shared_ids and pair.names is not None])
        ]
        return Likeness.UNRELATED in best and best.count(Likeness.UNRELATED) >= best.count(Likeness.SAME)


def _in_common(new: Listing, old: Listing) -> Iterator[tuple[list[Entry], list[Entry]]]:
    """Rows of the two that share an id, a name, or a label and a text."""
    for key in new.by_id.keys() & old.by_id.keys():
        yield _thinned(new.by_id[key]), _thinned(old.by_id[key])
    for key in new.by_name.keys() & old.by_name.keys():
        if max(len(new.by_name[key]), len(old.by_name[key])) <= _MOST_NAMESAKES:
            yield new.by_name[key], old.by_name[key]
    if {new.systems[0], old.systems[0]} == {CANVAS, CANVAS_ANONYMOUS}:  # only the text is the same in both
        ours, theirs = (grouped((entry.letters, entry) for entry in each.entries) for each in (new, old))
        yield from (
            (_thinned(ours[text]), _thinned(theirs[text])) for text in ours.keys() & theirs.keys() if text
        )
    for work in new.by_work.keys() & old.by_work.keys():
        if work[0]:
            yield _thinned(new.by_work[work]), _thinned(old.by_work[work])
        else:
            yield from (([one], [other]) for one, other in _paired_off(new.by_work[work], old.by_work[work]))


def _thinned(entries: list[Entry]) -> list[Entry]:
    """A student's many attempts in one file are alike but for their texts, so one stands for all."""
    if len(entries) == 1:
        return entries
    return list({(entry.student, entry.name): entry for entry in entries}.values())[:_MOST_NAMESAKES]


def _paired_off(news: list[Entry], olds: list[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """Nameless rows with one text: in order, and within the same minute if both files give times."""
    is_timed = all(minute_of(entry.time) for entry in (*news, *olds))
    ours, theirs = (grouped((minute_of(e.time) * is_timed, e) for e in entries) for entries in (news, olds))
    for minute, entries in ours.items():
        yield from zip(entries, theirs.get(minute, []), strict=False)


def _repeats(new: Listing, old: Listing) -> bool:
    """Whether the two are downloads of one class: too many answers stand again under the same label."""
    pairs = [
        _Pair(*each)
        for work in new.by_work.keys() & old.by_work.keys()
        for each in _paired_off(new.by_work[work], old.by_work[work])
    ]
    pairs = [p for p in pairs if p.names in (None, Likeness.SAME) and not p.times_differ]
    if not pairs:
        return False
    if len(pairs) == len(old.entries) and (len(pairs) > 1 or len(new.entries) == 1):
        return any(pair.new.text for pair in pairs) or len(pairs) == len(new.entries)
    rare = [p for p in pairs if new.text_counts[p.new.letters] == old.text_counts[p.new.letters] == 1]
    telling = [pair for pair in rare if pair.is_telling]
    written = min(len(each.entries) - each.text_counts[""] for each in (new, old))
    return bool(telling) and (len(telling) * 2 >= written or sum(bool(p.new.label) for p in telling) > 2)


def _are_groups(download: Listing, worksheet: Listing) -> bool:
    """In a download of group submissions, a folder's number is the group's, and no participant's."""
    return bool(worksheet.group_names) and not download.folder_names.isdisjoint(worksheet.group_names)
