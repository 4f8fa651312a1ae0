"""An assignment as far as it is read, for pages, which must never wait for a whole class."""

from dataclasses import replace
from functools import lru_cache

from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.exams.exam import Exam
from rubricspace.workspace.reading import RUBRIC, stop_reading


def follow(assignment: Assignment) -> Assignment:
    """Have its answers read in the background, and give a snapshot that scores only those that are ready."""
    reading = assignment.reading
    if reading is None:
        stop_reading(assignment.records)
        return assignment
    graded, every = _texts(assignment)
    reading.ask("answers", every, assignment.revision)
    reading.hurry(graded)
    return _as_far_as(assignment, reading.ready)


def follow_exam(exam: Exam) -> Exam:
    return replace(exam, assignments=tuple(map(follow, exam.assignments)))


def read_so_far(assignment: Assignment) -> Assignment:
    """The same without any more reading, as for an earlier version of the rubric."""
    return _as_far_as(assignment, assignment.reading.look()) if assignment.reading else assignment


@lru_cache(maxsize=4)
def _texts(assignment: Assignment) -> tuple[list[str], list[str]]:
    """The graded texts, and all texts: first those that wait for a mark, last the attempts set aside."""
    attempts = assignment.attempts[assignment.attempts["problem"] == ""]
    turn = 2 * ~attempts["counts"] + attempts.index.isin(assignment.marks.table.index)
    own = attempts["text"][turn.sort_values(kind="stable").index].tolist()
    return [text for text, _ in assignment.graded], [*own, *(text for text, _ in assignment.carried)]


@lru_cache(maxsize=4)
def _as_far_as(assignment: Assignment, ready: frozenset[str]) -> Assignment:
    """Nothing is ready before the graded answers are, so that no proposal shifts as the reading goes on."""
    graded, every = _texts(assignment)
    ready = ready if ready.issuperset([RUBRIC, *graded]) else frozenset()
    unread = frozenset([RUBRIC, *every]) - ready
    return assignment if unread == assignment.unread else replace(assignment, unread=unread)
