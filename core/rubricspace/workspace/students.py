"""Putting right who is who. A mark stays with the text that it was given for."""

from collections.abc import Sequence
from itertools import chain

from rubricspace.errors import InputError
from rubricspace.files.identity import other_ids
from rubricspace.files.lms.gradebook import Gradebook
from rubricspace.workspace.assignment import Assignment


def merge_students(assignment: Assignment, kept: str, other: str) -> None:
    """Make two students one, given an attempt's key of each. If both have a mark, that of `kept` counts."""
    now = _latest(assignment)
    ours, theirs = now.attempts_with(kept), now.attempts_with(other)
    if other in ours:
        return
    counting = [key for key in (*ours, *theirs) if key in now.answers.index and key in now.marks.table.index]
    now.uploads.regroup(dict.fromkeys(theirs, str(now.attempts["id"][kept])))
    if counting and counting[0] not in (merged := _latest(assignment)).answers.index:
        merged.choose_attempt(counting[0])


def split_student(assignment: Assignment, keys: Sequence[str]) -> str:
    """Give some of one student's attempts to a student of their own, and say that student's id."""
    now = _latest(assignment)
    own = now.attempts_with(keys[0])
    if not set(keys) <= set(own):
        raise InputError("These attempts are not one student's. Choose those of one.")
    student = str(now.attempts["id"][keys[0]])
    if set(keys) == set(own):
        return student
    roster = now.uploads.roster()
    entry = next(each for each in roster.entries_of(student) if roster.key_of(each) == keys[0])
    ids = chain(filter(None, [entry.id or entry.name]), other_ids(entry))
    free = next(each for each in ids if each.casefold() not in roster.by_student)
    now.uploads.regroup(dict.fromkeys(keys, free))
    return free


def take_names(assignment: Assignment, book: Gradebook) -> int:
    """Replace names like "abernathzoë" by the gradebook's, and say how many."""
    names = book.full_names(assignment.people.values())
    better = {
        str(assignment.answers["id"][key]): (person.name, names[person.ids[0]])
        for key, person in assignment.people.items()
        if person.ids and person.ids[0] in names
    }
    if better:
        assignment.uploads.rename(better)
    return len(better)


def _latest(assignment: Assignment) -> Assignment:
    return Assignment.latest(assignment.records)
