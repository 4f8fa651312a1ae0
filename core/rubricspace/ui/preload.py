"""Loading what pages need before they are opened.

The server listens as soon as Streamlit is imported, and the core is imported while the browser fetches the
page. The rest follows once that page is drawn, in short steps between clicks. No step runs while a page
is drawn: it would slow the page down, and the page could meet a library that is half imported.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rubricspace import foreground

_REST = 1.0  # seconds without a click, after which the next is unlikely to come during a long step
_STEP = threading.Lock()


def start() -> None:
    threading.Thread(target=_run, name="preloading", daemon=True).start()


@contextmanager
def paused() -> Iterator[None]:
    """For drawing a page. It waits for the step that is under way, and no other starts meanwhile."""
    with foreground.drawing():
        with _STEP:
            pass
        yield


def between_pages(steps: Iterator[object], rest: float, unless: Callable[[], bool] = lambda: False) -> None:
    """Take each step once no page has been drawn for `rest` seconds."""
    with suppress(StopIteration):
        while True:
            with _STEP:
                if foreground.is_idle(rest) and not unless():
                    next(steps)
                    continue
            time.sleep(0.05)


def _run() -> None:
    with _STEP:
        from rubricspace.ui import preload_steps as steps
        from rubricspace.workspace.reading import is_reading

    between_pages(steps.short_steps(), rest=0)
    # While the model has every core, a long step takes so long that a click would feel it.
    between_pages(steps.long_steps(), rest=_REST, unless=is_reading)
