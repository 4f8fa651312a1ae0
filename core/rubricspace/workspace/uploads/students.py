"""Putting right who is who. A mark stays with the text that it was given for."""

from collections.abc import Sequence
from itertools import chain

from rubricspace.errors import InputError
from rubricspace.files.identity import other_ids
from rubricspace.files.listing import grouped
from rubricspace.files.lms.gradebook import Gradebook
from rubricspace.files.students import loose_id, student_keys
from rubricspace.workspace.assignment import Assignment


def merge_students(assignment: Assignment, kept: str, other: str, *, by: str = "") -> None:
    """Make two students one, given an attempt's key of each. If both have a mark, that of `kept` counts."""
    now = _latest(assignment)
    ours, theirs = now.attempts_with(kept), now.attempts_with(other)
    if other in ours:
        return
    counting = [key for key in (*ours, *theirs) if key in now.answers.index and key in now.marks.table.index]
    now.uploads.regroup(dict.fromkeys(theirs, str(now.attempts["id"][kept])))
    if counting and counting[0] not in (merged := _latest(assignment)).answers.index:
        merged.choose_attempt(counting[0], by=by)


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


def rival_classes(assignment: Assignment) -> dict[str, set[str]]:
    """The lists that use the same ids for different students, where no name tells them apart.

    By each list's file or sheet, the keys in `answers` that a gradebook of its class must not be given.
    """
    roster = assignment.uploads.roster()
    entries = (entry for listing in roster.listings for entry in listing.entries if entry.id)
    rivals = {
        entry.listing
        for same in grouped((loose_id(entry.id), entry) for entry in entries).values()
        if len({each.student.casefold() for each in same}) > 1
        and not all(each.name or each.system for each in same)
        for entry in same
    }
    keys = dict(zip(student_keys(assignment.answers["id"]), assignment.answers.index, strict=True))
    files = {upload.number: f"{upload.number}. {upload.filename}" for upload in assignment.uploads.list()}
    classes: dict[str, set[str]] = {}
    for listing in (each for each in roster.listings if each in rivals):
        others = [each for each in rivals if each.by_student.keys().isdisjoint(listing.by_student)]
        left_out = {keys[student] for each in others for student in each.by_student if student in keys}
        if left_out and left_out not in classes.values():
            classes[f"{files[roster.listings[listing].number]} {listing.title}".strip()] = left_out
    return classes


def _latest(assignment: Assignment) -> Assignment:
    return Assignment.latest(assignment.records)
