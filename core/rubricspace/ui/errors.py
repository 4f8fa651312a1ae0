"""What a user sees when something goes wrong: the cause in plain words, and never a traceback."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from rubricspace.errors import InputError
from rubricspace.ui import show

_UNEXPECTED = (
    "Something went wrong in Rubricspace. Your saved work is safe. Reload the page; if it happens again, "
    "report it with the details printed in the terminal."
)


def report(error: Exception) -> bool:
    """Show an error. The server calls this for those that a fragment, dialog or callback lets out."""
    show.error(error if isinstance(error, InputError) else _UNEXPECTED)
    return True


@contextmanager
def refusals() -> Iterator[None]:
    """Show a refusal in place of the rest of the block, and carry on."""
    try:
        yield
    except InputError as error:
        report(error)


def guarded(action: Callable[..., Any]) -> Callable[..., None]:
    """A widget callback whose refusal is shown at the top of the page."""

    @wraps(action)
    def callback(*args: Any, **kwargs: Any) -> None:
        try:
            action(*args, **kwargs)
        except InputError as error:
            show.flash(error, failed=True)

    return callback
