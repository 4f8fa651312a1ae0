"""The `rubricspace` command. Each subcommand's module imports its work only when it runs."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from rubricspace.cli import classroom, cohesion, compare, model, practice, score, serve, space, validate
from rubricspace.errors import InputError
from rubricspace.process_settings import tune_process

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.callback(invoke_without_command=True)(serve.command)
for module in (score, validate, compare, classroom, cohesion, practice, model):
    app.command(module.__name__.rpartition(".")[2])(module.command)
app.add_typer(space.command, name="space")


def main(arguments: list[str] | None = None) -> None:
    tune_process()
    try:
        with _printing():
            app(arguments, prog_name="rubricspace")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)


@contextmanager
def _printing() -> Iterator[None]:
    """A full disk is a refusal like any other. A reader that has seen enough, such as `head`, is no fault."""
    if sys.stdout is None:  # started with its output closed
        sys.stdout = Path(os.devnull).open("w")  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for a name that the terminal's encoding lacks
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except OSError as error:
        if error.filename or error.errno not in (*_CLOSED_PIPE, *_CANNOT_WRITE):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again as it ends
        if error.errno in _CLOSED_PIPE:
            sys.exit(1)
        raise InputError(
            f"Cannot write the output: {error.strerror}. Free some space, or send it elsewhere."
        ) from None
