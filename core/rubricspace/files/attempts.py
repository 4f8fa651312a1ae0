"""The order of a student's attempts, and which of them counts.

Between files, attempts go by date, then by number, then by the order of uploading. A date counts only where
it is clear: 4/2/2026 is neither before nor after 2026-03-04, unless another date in its file shows which
number is the day.
"""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
import pandas as pd

from rubricspace.arrays import Ints
from rubricspace.files.listing import Entry, grouped, listings_of
from rubricspace.files.lms.questions import NOT_ASKED
from rubricspace.files.students import align_ids, student_keys

Keep = Literal["latest", "first"]


def in_order(entries: Sequence[Entry]) -> list[Entry]:
    """One student's attempts, given in the order of uploading, which stands where the files are unclear."""
    if len(entries) == 1:
        return list(entries)
    ordered: list[Entry] = []
    for run in grouped((entry.listing, entry) for entry in entries).values():
        later: list[Entry] = []
        for entry in reversed(_in_file_order(run)):
            while ordered and _is_before(entry, ordered[-1]):
                later.append(ordered.pop())
            later.append(entry)
        ordered += reversed(later)
    return ordered


def _in_file_order(entries: list[Entry]) -> list[Entry]:
    """By attempt number, then date, then as the rows stand."""
    if len(entries) == 1:
        return entries
    moments = [entry.moment for entry in entries]
    if all(moments) and not entries[0].listing.dates.is_toss_up:
        times = {entry: moment.likeliest for entry, moment in zip(entries, moments, strict=True) if moment}
        entries = sorted(entries, key=times.__getitem__)
    is_counted = all(entry.number is not None for entry in entries)
    return sorted(entries, key=lambda entry: entry.number or 0) if is_counted else entries


def _is_before(entry: Entry, other: Entry) -> bool:
    """Whether an attempt is surely older than one from an earlier file, or is only a part of it.

    A worksheet shows the text that a student typed, and the zip has that text and the student's files.
    """
    if other.is_joined and not entry.system and entry.text and entry.letters in other.letters:
        return True
    own, others = entry.moment, other.moment
    if own and others and (own.is_before(others) or others.is_before(own)):
        return own.is_before(others)
    return entry.number is not None and other.number is not None and entry.number < other.number


def attempt_numbers(answers: pd.DataFrame) -> pd.Series:
    """Each row's place among its student's attempts."""
    numbers = np.ones(len(answers), int)
    if student_keys(answers["id"]).duplicated().any():
        entries = (entry for listing in listings_of(answers) for entry in listing.entries)
        for attempts in grouped((entry.student.casefold(), entry) for entry in entries).values():
            for number, entry in enumerate(in_order(attempts), 1):
                numbers[entry.position] = number
    return pd.Series(numbers, answers.index)


def counting(attempts: pd.DataFrame, *priorities: pd.Series, keep: Keep = "latest") -> "pd.Series[bool]":
    """Whether each row (id, text, problem, attempt) is the one that counts for its student.

    The highest in the `priorities` wins, from left to right. Then an empty attempt never displaces a
    written one, and then `keep` decides.
    """
    turn = attempts["attempt"] * (1 if keep == "latest" else -1)
    order = np.lexsort([turn, _written(attempts), *reversed(priorities)])
    return ~student_keys(attempts["id"]).iloc[order].duplicated(keep="last").reindex(attempts.index)


def set_aside(answers: pd.DataFrame, keep: Keep = "latest") -> pd.Series:
    """Why each row does not count, or "" for the one attempt of each student that does."""
    notes = {}
    students = student_keys(answers["id"])
    if (repeated := students.duplicated(keep=False)).any():
        rivals = answers.assign(attempt=attempt_numbers(answers))[repeated]
        aside, sizes = rivals[~counting(rivals, keep=keep)], students.value_counts().to_dict()
        rows = zip(aside.index, students[aside.index], aside["attempt"], _written(aside), strict=True)
        for row, student, number, written in rows:
            why = f"the {keep} counts" if written else "it is empty"
            notes[row] = f"Attempt {number} of {sizes[student]} is set aside: {why}."
    return pd.Series(notes, dtype="str").reindex(answers.index, fill_value="")


def counted_rows(ids: Iterable[str], answers: pd.DataFrame) -> Ints:
    """For each id, however it is spelled, the position of that student's attempt that counts, or -1."""
    known = answers["id"].str.strip()
    counts = set_aside(answers.assign(id=known)) == ""
    places = dict(zip(known[counts], np.flatnonzero(counts).tolist(), strict=True))
    return np.array([places.get(student, -1) for student in align_ids(ids, places)], int)


def _written(attempts: pd.DataFrame) -> "pd.Series[bool]":
    return (attempts["text"] != "") | ~attempts["problem"].isin(["", NOT_ASKED])
