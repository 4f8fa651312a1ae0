"""When someone is waiting for a page, so that work in the background can give way to it."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

_CLICK = 0.5  # seconds. A page that takes longer is a job of its own, and shares the cores.
_PAINTING = 0.1  # seconds for the browser, which mostly runs on the same computer

_started: dict[object, float] = {}  # by page that is being drawn
_finished = math.inf


@contextmanager
def drawing() -> Iterator[None]:
    global _finished
    _started[page := object()] = time.monotonic()
    try:
        yield
    finally:
        _finished = time.monotonic()
        del _started[page]


def is_idle(seconds: float) -> bool:
    """Whether a page has been drawn, and none for so long."""
    return not _started and time.monotonic() >= _finished + seconds


def give_way() -> None:
    """Wait while a click is answered, but never for longer than one takes."""
    until = time.monotonic() + _CLICK
    while (now := time.monotonic()) < until and _is_answering(now):
        time.sleep(0.01)


def _is_answering(now: float) -> bool:
    return 0 <= now - _finished < _PAINTING or any(now - start < _CLICK for start in _started.copy().values())
