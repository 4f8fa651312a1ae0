"""Saved drafts waiting for their feedback, in order of arrival.

The queue holds nothing that must survive. A student's page keeps asking where its last draft stands, and
whatever has no feedback under the assignment as it is now joins the queue: a new draft, any draft after a
restart, and every draft on screen after the rubric or the calibration has changed.
"""

import secrets
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from rubricspace.errors import InputError
from rubricspace.practice.feedback import Feedback, FeedbackProvider, provider_for
from rubricspace.workspace import Assignment

_WORKERS = 2  # so that the model has work while the other one writes feedback
# Students are taken together, since scoring one draft costs nearly as much as scoring ten. A lot is a fifth
# of the queue, so that the workers finish together.
_SMALLEST_LOT, _LARGEST_LOT, _LOTS = 3, 12, 5
_EARLIER = 4  # of a student's earlier drafts that are estimated in one turn
_GIVES_WAY = 30  # seconds at most, to drafts that are being saved
_RETRY = 30  # seconds after a failure
Texts = tuple[str, ...]


@dataclass(frozen=True)
class Result:
    revision: str  # of the assignment
    feedback: Feedback  # on the last draft
    estimates: Mapping[str, float]  # by text, for as many of the student's drafts as have one yet
    id: str = field(default_factory=lambda: secrets.token_hex(8))


class Standing(NamedTuple):
    result: Result | None = None  # it may be for an earlier draft
    place: int | None = None  # 1 is next, and 0 is being read. None if the last draft has its feedback.
    is_outdated: bool = False  # the assignment has changed since, or an earlier draft has no estimate yet
    has_failed: bool = False


class _Failure(NamedTuple):
    revision: str
    time: float


class FeedbackQueue:
    def __init__(self, latest: Callable[[], Assignment]) -> None:
        self.problem = ""  # why the last feedback could not be given, for the teacher
        self._latest, self._changed, self._stopped = latest, threading.Condition(), False
        self._saving = 0
        # By student. One place each, however often they submit, and new drafts before any update.
        self._new: dict[str, Texts] = {}
        self._updates: dict[str, Texts] = {}
        self._taken: dict[str, Texts] = {}
        self._results: dict[str, Result] = {}
        self._failures: dict[str, _Failure] = {}

    def start(self) -> None:
        for number in range(_WORKERS):
            threading.Thread(target=self._work, args=(number == 0,), name="practice", daemon=True).start()

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Feedback gives way while a draft is being saved, so that a hall's drafts are all safe first."""
        with self._changed:
            self._saving += 1
        try:
            yield
        finally:
            with self._changed:
                self._saving -= 1
                if not self._saving:
                    self._changed.notify_all()

    def __len__(self) -> int:
        return len(self._new) + len(self._updates)

    def standing(self, student: str, drafts: Texts, revision: str) -> Standing:
        """Where a student's drafts stand under this revision of the assignment. What is lacking is queued."""
        with self._changed:
            result = self._results.get(student)
            if result and result.feedback.text not in drafts:  # the teacher has deleted it
                result = None
                del self._results[student]
            if not drafts:
                return Standing()
            is_new = result is None or result.feedback.text != drafts[-1]
            if (
                result
                and not is_new
                and result.revision == revision
                and result.estimates.keys() >= set(drafts)
            ):
                return Standing(result)
            failure = self._failures.get(student)
            if failure and failure.revision == revision and time.monotonic() < failure.time + _RETRY:
                return Standing(has_failed=True)
            if self._taken.get(student) == drafts:
                return Standing(result, 0 if is_new else None, not is_new)
            (self._updates if is_new else self._new).pop(student, None)
            (self._new if is_new else self._updates)[student] = drafts
            self._changed.notify()
            return Standing(result, self.place_of(student) if is_new else None, not is_new)

    def place_of(self, student: str) -> int | None:
        """None unless a new draft of theirs is waiting, and 0 while it is being read."""
        with self._changed:
            if student in self._new:
                return list(self._new).index(student) + 1
            taken, result = self._taken.get(student), self._results.get(student)
            return 0 if taken and not (result and result.feedback.text == taken[-1]) else None

    def step(self) -> bool:
        """Give the next few students their feedback. False if nobody was waiting."""
        with self._changed:
            lot = self._next()
            for student in lot:
                self._taken[student] = self._new.pop(student, ()) or self._updates.pop(student)
        try:
            if lot and not self._serve(lot) and len(lot) > 1:
                for student, drafts in lot.items():  # one draft that cannot be read must fail no other
                    self._serve({student: drafts})
        finally:
            with self._changed:
                for student in lot:
                    del self._taken[student]
                self._changed.notify_all()
        return bool(lot)

    def _next(self) -> dict[str, Texts]:
        together = min(max(len(self._new) // _LOTS, _SMALLEST_LOT), _LARGEST_LOT)
        for line, size in ((self._new, together), (self._updates, 1)):
            if lot := dict(islice((each for each in line.items() if each[0] not in self._taken), size)):
                return lot
        return {}

    def _work(self, warms_up: bool) -> None:
        if warms_up:
            try:
                provider_for(self._latest()).warm_up()
            except Exception as error:
                self._report(error)
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._stopped or self._next())
                self._changed.wait_for(lambda: self._stopped or not self._saving, _GIVES_WAY)
                if self._stopped:
                    return
            self.step()

    def _serve(self, lot: Mapping[str, Texts]) -> bool:
        revision = ""
        try:
            assignment = self._latest()
            revision, provider = assignment.revision, provider_for(assignment)
            given = provider.feedback_on([drafts[-1] for drafts in lot.values()])
            results = {
                student: Result(revision, feedback, self._estimates(provider, student, drafts, feedback))
                for (student, drafts), feedback in zip(lot.items(), given, strict=True)
            }
        except Exception as error:
            self._report(error)
            self._failures |= dict.fromkeys(
                lot if len(lot) == 1 else (), _Failure(revision, time.monotonic())
            )
            return False
        with self._changed:
            self._results |= results
        self.problem = ""
        return True

    def _estimates(
        self, provider: FeedbackProvider, student: str, drafts: Texts, feedback: Feedback
    ) -> dict[str, float]:
        """Earlier drafts may need the model again, so they are left until the last one has its feedback."""
        before, known = self._results.get(student), {feedback.text: feedback.estimate}
        if before is None or before.revision != provider.revision:
            return known
        known = {**before.estimates, **known}
        lacking = [text for text in reversed(drafts) if text not in known][:_EARLIER]
        if lacking and before.feedback.text == feedback.text:
            known |= zip(lacking, provider.estimates(lacking), strict=True)
        return known

    def _report(self, error: Exception) -> None:
        """The cause may name a file or quote the rubric, so students never get it."""
        problem = str(error) if isinstance(error, InputError) else "The details are printed in the terminal."
        if problem != self.problem and not self._stopped and threading.main_thread().is_alive():
            if isinstance(error, InputError):
                print(f"Practice cannot give feedback. {problem}", file=sys.stderr, flush=True)
            else:
                traceback.print_exception(error, file=sys.stderr)
        self.problem = problem
