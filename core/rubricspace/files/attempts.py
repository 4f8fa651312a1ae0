"""The order of a student's attempts, and which of them counts."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Literal

import numpy as np
import pandas as pd

from rubricspace.arrays import Ints
from rubricspace.files.students import align_ids, student_keys
from rubricspace.files.tables.columns import profiles
from rubricspace.files.tables.dates import to_times

Keep = Literal["latest", "first"]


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
    if sizes := {row: len(rows) for rows in _repeated(answers) for row in rows}:
        rivals = answers.assign(attempt=attempt_numbers(answers)).loc[list(sizes)]
        aside = rivals[~counting(rivals, keep=keep)]
        for row, number, written in zip(aside.index, aside["attempt"], _written(aside), strict=True):
            why = f"the {keep} counts" if written else "it is empty"
            notes[row] = f"Attempt {number} of {sizes[row]} is set aside: {why}."
    return pd.Series(notes, dtype="str").reindex(answers.index, fill_value="")


def counted_rows(ids: Iterable[str], answers: pd.DataFrame) -> Ints:
    """For each id, however it is spelled, the position of that student's attempt that counts, or -1."""
    known = answers["id"].str.strip()
    counts = set_aside(answers.assign(id=known)) == ""
    places = dict(zip(known[counts], np.flatnonzero(counts).tolist(), strict=True))
    return np.array([places.get(student, -1) for student in align_ids(ids, places)], int)


def _written(attempts: pd.DataFrame) -> "pd.Series[bool]":
    return (attempts["text"] != "") | (attempts["problem"] != "")


def _repeated(answers: pd.DataFrame) -> list[list[Hashable]]:
    """The rows of each student who has several."""
    students = student_keys(answers["id"])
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
