"""The teacher's side of practice: who has written what, and bringing their last drafts in for grading."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.names import name_key
from rubricspace.files.students import Person, match
from rubricspace.practice.submissions import MAX_NAME
from rubricspace.text import fold
from rubricspace.workspace import Added, Roles
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.names import Names
from rubricspace.workspace.storage.drafts import BROUGHT_IN, Draft
from rubricspace.workspace.storage.snapshot import Snapshot
from rubricspace.workspace.storage.writers import MAX_WRITERS, Writer, Writers
from rubricspace.workspace.uploads.students import merge_students

_OWN_ID = "practice-"


def students_of(assignment: Snapshot) -> dict[str, Writer]:
    """By `person`, everyone who has a code."""
    return {each.id: each for each in Writers(assignment.records).all() if each.id == each.person}


def names_of(assignment: Snapshot) -> dict[str, str]:
    """By `person`, in alphabetical order. Those of one name are numbered, the class list's first."""
    names, seen = {}, Counter[str]()
    for writer in sorted(students_of(assignment).values(), key=lambda each: not each.listed):
        seen[key := name_key(writer.name)] += 1
        names[writer.id] = writer.name + f" ({seen[key]})" * (seen[key] > 1)
    return dict(sorted(names.items(), key=lambda each: fold(each[1].casefold())))


def draft_table(assignment: Snapshot) -> pd.DataFrame:
    """Every draft, oldest first: the fields of `Draft`, name, who, and draft (its place among its student's).

    `who` is `name` unless names are hidden.
    """
    table = pd.DataFrame(map(asdict, assignment.drafts.all()), columns=list(Draft.__annotations__))
    names = names_of(assignment)
    numbered = {student: f"Student {n}" for n, student in enumerate(table["student"].unique(), 1)}
    return table.assign(
        name=table["student"].map(names),
        who=table["student"].map(numbered if Names(assignment).hidden else names),
        draft=table.groupby("student").cumcount() + 1,
        time=pd.to_datetime(table["time"], utc=True),
    )


def progress(drafts: pd.DataFrame) -> pd.DataFrame:
    """From drafts with an `estimate`, by student: who, drafts, first, last, time."""
    return drafts.groupby("student", sort=False).agg(
        who=("who", "first"),
        drafts=("draft", "max"),
        first=("estimate", lambda each: each.iloc[0]),  # "first" would pass over an unread draft
        last=("estimate", lambda each: each.iloc[-1]),
        time=("time", "last"),
    )


def class_of(assignment: Snapshot) -> dict[str, Person]:
    """By id, the students whose answers were uploaded."""
    rows = assignment.answers[["id", "name"]].to_numpy()
    return {id_: Person(name, (id_,)) for id_, name in rows if not id_.startswith(_OWN_ID)}


def rows_of(assignment: Snapshot) -> dict[str, Person]:
    """By `person`, the student of the class that the teacher has said they are."""
    listed = [each for each in students_of(assignment).values() if each.listed]
    return _matched(assignment, class_of(assignment), listed)


def namesakes(assignment: Snapshot, drafts: pd.DataFrame) -> dict[str, Person]:
    """For the other writers of `drafts`, the one student of the class whose name or id only they typed."""
    writing, students = set(drafts["student"]), students_of(assignment)
    taken = {row.ids[0] for person, row in rows_of(assignment).items() if person in writing}
    free = {id_: row for id_, row in class_of(assignment).items() if id_ not in taken}
    return _matched(assignment, free, [s for s in students.values() if s.id in writing and not s.listed])


def _matched(assignment: Snapshot, rows: Mapping[str, Person], writers: list[Writer]) -> dict[str, Person]:
    """One who was brought in before as a separate answer stays so, until the teacher says otherwise."""
    here = set(assignment.answers["id"])
    found = match(rows, {n: Person(w.name, (w.student or w.name,)) for n, w in enumerate(writers)})
    return {
        writers[n].id: rows[id_]
        for n, (id_, _) in found.items()
        if writers[n].student or _own_id(writers[n].id) not in here
    }


def without_code(assignment: Snapshot) -> list[Person]:
    """The students of the class who are not on the list of codes."""
    listed = {row.ids[0] for row in rows_of(assignment).values()}
    return [row for id_, row in class_of(assignment).items() if id_ not in listed]


def list_class(assignment: Snapshot) -> int:
    """Give a code to every student of the class who has none, and say how many."""
    return len(_add(assignment, [(str(row), row.ids[0]) for row in without_code(assignment)]))


def list_names(assignment: Snapshot, names: Iterable[str]) -> int:
    """Give a code to each name that is not on the list yet. A name that is given twice is two students."""
    listed = Counter(name_key(each.name) for each in students_of(assignment).values() if each.listed)
    new = []
    for name in (_checked(each) for each in names if name_key(each)):
        listed[name_key(name)] -= 1
        if listed[name_key(name)] < 0:
            new.append((name, ""))
    return len(_add(assignment, new))


def _add(assignment: Snapshot, students: list[tuple[str, str]]) -> list[str]:
    if len(students) > MAX_WRITERS:
        raise InputError(
            f"That is {len(students):,} students, and practice takes {MAX_WRITERS:,}. Add fewer."
        )
    return Writers(assignment.records).add_listed(students)


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not name_key(name) or len(name) > MAX_NAME:
        raise InputError(f'"{name[:MAX_NAME]}" is no name of up to {MAX_NAME} characters. Give one a line.')
    return name


def rename(assignment: Snapshot, person: str, name: str) -> None:
    Writers(assignment.records).rename(person, _checked(name))


def identify(assignment: Snapshot, person: str, other: str | Person) -> None:
    """Say that a writer is another `person`, or a student of the class. Their drafts become one series."""
    if isinstance(other, Person):
        listed = (known for known, row in rows_of(assignment).items() if row == other)
        other = next(listed, "") or _add(assignment, [(str(other), other.ids[0])])[0]
    Writers(assignment.records).unite(person, other)


def bring_in(
    assignment: Assignment, drafts: pd.DataFrame, trusted: Mapping[str, Person], *, by: str = ""
) -> Added:
    """Add each student's last draft to their row, or else under an id of its own.

    `trusted` holds those of the `namesakes` that the teacher takes at their word, now and from now on.
    """
    known, rows = {**trusted, **rows_of(assignment)}, {}
    for person, name, text in drafts[["student", "name", "text"]].to_numpy():
        row = known.get(person) or Person(name, (_own_id(person),))
        rows[person] = (row.ids[0], row.name, text)
    answers = pd.DataFrame(list(rows.values()), columns=["id", "name", "text"]).assign(problem="")
    arrival = assignment.uploads.arrival(answers, Roles(name="name"), own_ids=True)
    added = assignment.uploads.save(arrival, BROUGHT_IN)
    _fold_in(assignment, {person: row[0] for person, row in rows.items()}, by)
    for person in trusted.keys() & rows.keys():
        identify(assignment, person, trusted[person])
    return added


def _fold_in(assignment: Assignment, ids: Mapping[str, str], by: str) -> None:
    """What was brought in before the teacher said who wrote it becomes an earlier attempt of that student."""
    keys = {id_: str(key) for key, id_ in Snapshot.latest(assignment.records).answers["id"].items()}
    for writer in Writers(assignment.records).all():
        kept, stray = keys.get(ids.get(writer.person, "")), keys.get(_own_id(writer.id))
        if kept and stray and kept != stray:
            merge_students(assignment, kept, stray, by=by)


def _own_id(writer: str) -> str:
    """Not made from the name, so that a typed name alone displaces no answer."""
    return _OWN_ID + writer[:8]
