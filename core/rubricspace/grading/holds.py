"""Which browser tab has which answers, so that no answer is handed to two graders.

Holds last no longer than their tabs' connections, so they are kept in the server's memory.
"""

import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

AHEAD = 3  # answers that a tab is given in advance, so that moving on takes no time
_LEFT_FOR_EACH = 4  # free answers for each one given in advance: the last few go out one at a time
# In seconds:
AHEAD_FOR = 5 * 60  # an idle tab keeps those given in advance
_SHOWN_FOR = 30 * 60  # and those on its screen
_RECONNECTING = 5  # a tab whose connection has dropped keeps both

# Asked while no other tab is served. A tab lets go of an answer only after saving it, so if this leaves out
# what is saved by now, an answer cannot slip from one grader's screen to another's.
Waiting = Callable[[], Sequence[str]]


@dataclass(frozen=True)
class Tab:
    id: str
    browser: str
    name: str
    is_connected: Callable[[], bool] = field(compare=False)


class Turn(NamedTuple):
    at: str | None  # the answer to show
    ahead: list[str]
    taken: dict[str, Tab]  # what other tabs hold


@dataclass(frozen=True)
class _Hold:
    tab: Tab
    used: float
    connected: float  # when it was last found to be
    task: Hashable = None
    shown: Sequence[str] = ()
    ahead: Sequence[str] = ()


class Holds:
    """A `task` is whatever must not be done twice, such as the second marking of one assignment."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, Lock()
        self._holds: dict[str, _Hold] = {}

    def arrive(self, tab: Tab) -> list[Tab]:
        """Note that a tab is marking, and give the other browsers' tabs that are."""
        with self._lock:
            now = self._clock()
            self._holds[tab.id] = replace(self._holds.get(tab.id, _Hold(tab, now, now)), tab=tab)
            others = (hold.tab for hold in self._others(tab))
            return [other for other in others if other.browser != tab.browser and other.is_connected()]

    def release(self, tab_id: str) -> None:
        with self._lock:
            if tab_id in self._holds:
                self._holds[tab_id] = replace(self._holds[tab_id], task=None, shown=(), ahead=())

    def taken(self, tab: Tab, task: Hashable) -> dict[str, Tab]:
        with self._lock:
            return self._taken(tab, task)

    def hand_out(
        self, tab: Tab, task: Hashable, waiting: Waiting, wanted: str | None = None, *, insist: bool = False
    ) -> Turn:
        """Hold the `wanted` answer, or else the first that is free, and the next few.

        One that another browser holds is shown only to a grader who `insist`s, and stays the other's.
        """
        with self._lock:
            taken, before = self._taken(tab, task), self._holds.get(tab.id)
            free = [key for key in waiting() if key not in taken]
            kept: list[str] = []
            if before and before.task == task and (taken or self._others(tab)):
                # The tab may already have moved on to what it was given, so that stays first in line.
                kept = [key for key in before.ahead if key in free]
                free = list(dict.fromkeys([*kept, *free]))
            if wanted in taken and not (insist or taken[wanted].browser == tab.browser):
                wanted = None
            at = wanted or next(iter(free), None)
            rest = [key for key in free if key != at]
            ahead = rest[: max(min(AHEAD, len(rest) // _LEFT_FOR_EACH), len(set(kept) - {at}))]
            self._hold(tab, task, [at] if at and at not in taken else [], ahead)
            return Turn(at, ahead, taken)

    def hand_out_group(self, tab: Tab, task: Hashable, waiting: Waiting) -> list[str]:
        """Hold as many of these answers as are free."""
        with self._lock:
            taken = self._taken(tab, task)
            free = [key for key in waiting() if key not in taken]
            self._hold(tab, task, free, ())
            return free

    def _hold(self, tab: Tab, task: Hashable, shown: Sequence[str], ahead: Sequence[str]) -> None:
        self._holds[tab.id] = _Hold(tab, self._clock(), self._clock(), task, shown, ahead)

    def _taken(self, tab: Tab, task: Hashable) -> dict[str, Tab]:
        taken: dict[str, Tab] = {}
        for hold in self._others(tab):
            idle = self._clock() - hold.used
            if hold.task == task and idle < _SHOWN_FOR:
                taken |= dict.fromkeys([*hold.shown, *(hold.ahead if idle < AHEAD_FOR else ())], hold.tab)
        return taken

    def _others(self, tab: Tab) -> list[_Hold]:
        """Those who have left are forgotten: at once if this is their browser, after a reload."""
        now = self._clock()
        for other, hold in list(self._holds.items()):
            if other == tab.id or hold.tab.is_connected():
                self._holds[other] = replace(hold, connected=now)
            elif hold.tab.browser == tab.browser or now - hold.connected > _RECONNECTING:
                del self._holds[other]
        return [hold for other, hold in self._holds.items() if other != tab.id]


_MAKING = Lock()


def holds_in(workspace: Path) -> Holds:
    with _MAKING:  # `cache` alone could make two for two graders who arrive together
        return _holds_in(workspace)


@cache
def _holds_in(_workspace: Path) -> Holds:
    return Holds()
