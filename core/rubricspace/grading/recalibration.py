"""Keeping a grader from waiting for the calibration that each of their grades changes."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from threading import Lock

from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.storage.database import Records

QUICK = 60_000  # characters: a class up to this size is rescored between two answers
_PAUSE = 0.25  # seconds in which the server is left free to send the page
_TEAM_REST = 10  # seconds from one fit to the next while several graders share the server
_WHO = ["id", "name"]
_WORKER = ThreadPoolExecutor(1)


class Recalibration:
    """A source of proposals. In a large class, or for a team, they are worked out while graders read."""

    def __init__(self, *, for_team: bool = False) -> None:
        self._for_team, self._lock, self._due = for_team, Lock(), 0.0
        self._shown: tuple[Assignment, Assignment] | None = None
        self._next: Future[Assignment] | None = None

    def fitted(self, assignment: Assignment) -> Assignment:
        """The latest snapshot whose proposals are ready. It stays the same until the assignment changes."""
        with self._lock:
            asked, fit = self._shown or (None, assignment)
            if asked != assignment:
                if self._next and self._next.done():
                    finished, self._next = self._next, None
                    fit = finished.result()
                if not (_differ_only_in_marks(fit, assignment) and (self._for_team or _is_large(assignment))):
                    fit = assignment
            self._shown = (assignment, _fit(fit))
            return fit

    def catch_up(self) -> None:
        """Start on the grades that the last proposals did not know of."""
        with self._lock:
            is_free = self._next is None and time.monotonic() >= self._due
            if is_free and self._shown and self._shown[0] != self._shown[1]:
                self._next = _WORKER.submit(_fit_soon, self._shown[0])
                self._due = time.monotonic() + _TEAM_REST * self._for_team


@lru_cache(maxsize=8)
def team_recalibration(_assignment: Records) -> Recalibration:
    """One for all of an assignment's graders, who would otherwise each fit the same grades."""
    return Recalibration(for_team=True)


def _fit(assignment: Assignment) -> Assignment:
    if not assignment.problem:
        _ = assignment.proposals
    return assignment


def _fit_soon(assignment: Assignment) -> Assignment:
    time.sleep(_PAUSE)
    return _fit(assignment)


def _differ_only_in_marks(fit: Assignment, now: Assignment) -> bool:
    same = (fit.id, fit.version, fit.scale, fit.unread) == (now.id, now.version, now.scale, now.unread)
    return same and fit.answers[_WHO].equals(now.answers[_WHO])


def _is_large(assignment: Assignment) -> bool:
    return bool(assignment.answers["text"].str.len().sum() > QUICK)
