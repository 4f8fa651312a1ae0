"""Keeping a grader from waiting for the calibration that each of their grades changes."""

import time
from concurrent.futures import Future, ThreadPoolExecutor

from rubricspace.workspace.assignment import Assignment

QUICK = 60_000  # characters: a class up to this size is rescored between two answers
_PAUSE = 0.25  # seconds in which the server is left free to send the page
_WORKER = ThreadPoolExecutor(1)


class Recalibration:
    """One grader's source of proposals. In a large class they are worked out while the grader reads."""

    def __init__(self) -> None:
        self._shown: tuple[Assignment, Assignment] | None = None
        self._next: Future[Assignment] | None = None

    def fitted(self, assignment: Assignment) -> Assignment:
        """The latest snapshot whose proposals are ready. It stays the same until the assignment changes."""
        asked, fit = self._shown or (None, assignment)
        if asked != assignment:
            if self._next and self._next.done():
                finished, self._next = self._next, None
                fit = finished.result()
            if not _may_lag(fit, assignment):
                fit = assignment
        self._shown = (assignment, _fit(fit))
        return fit

    def catch_up(self) -> None:
        """Start on the grades that the last proposals did not know of."""
        if self._shown and self._next is None and self._shown[0] != self._shown[1]:
            self._next = _WORKER.submit(_fit_soon, self._shown[0])


def _fit(assignment: Assignment) -> Assignment:
    if not assignment.problem:
        _ = assignment.proposals
    return assignment


def _fit_soon(assignment: Assignment) -> Assignment:
    time.sleep(_PAUSE)
    return _fit(assignment)


def _may_lag(fit: Assignment, now: Assignment) -> bool:
    """Whether the class is large, and nothing but its marks has changed."""
    same = (fit.id, fit.version, fit.scale, fit.unread) == (now.id, now.version, now.scale, now.unread)
    return (
        same and fit.answers.index.equals(now.answers.index) and now.answers["text"].str.len().sum() > QUICK
    )
