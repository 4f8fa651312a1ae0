"""`rubricspace practice`: serve one assignment to students."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rubricspace.cli import model
from rubricspace.cli.progress import progress
from rubricspace.errors import InputError
from rubricspace.places import WORKSPACE_VARIABLE, workspace_file

if TYPE_CHECKING:
    from rubricspace.practice.rubric_file import RubricFile


def command(
    assignment: Annotated[
        str, typer.Argument(metavar="ASSIGNMENT", help="An assignment's title or id, or a rubric file.")
    ],
    workspace: Annotated[Path | None, typer.Option(help="The folder or file that holds it.")] = None,
    host: Annotated[
        str, typer.Option(help="0.0.0.0 opens it to the network. Default: this computer only.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: its last one, or the first free one.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the students' page in your browser.")] = True,
) -> None:
    """Let students write, get feedback and revise."""
    from rubricspace.practice.rubric_file import RubricFile
    from rubricspace.ui.practice.server import start
    from rubricspace.ui.server import print_addresses
    from rubricspace.workspace import Workspace

    if workspace:
        os.environ[WORKSPACE_VARIABLE] = str(workspace_file(workspace))
    opened = Workspace()
    file = RubricFile(opened, Path(assignment)) if RubricFile.is_named_by(assignment) else None
    found = file.assignment() if file else opened.find(assignment)
    with progress("Preparing") as say:
        otherwise = 'choose Coverage in the rubric\'s settings, or put method = "coverage" in its file'
        model.fetch_for(found.rubric.method, found.rubric.language, say, otherwise)
        say("Reading the rubric and the graded answers")
        _ = found.scorer
    serving = start(opened, found, host, port)
    print(f'Practice for "{found.title}".', flush=True)
    with suppress(KeyboardInterrupt):
        print_addresses(host, serving.port, browser=browser)
        while True:
            time.sleep(1)
            if file and file.has_changed():
                _follow(file)
    with suppress(KeyboardInterrupt):
        print("Telling the open pages that practice has closed. Ctrl+C again stops at once.", flush=True)
        serving.close()
        serving.wait()


def _follow(file: "RubricFile") -> None:
    try:
        print(f"The file is read again: rubric version {file.assignment().version}.", flush=True)
    except InputError as error:
        print(f"{error} Practice keeps the rubric that it had.", file=sys.stderr, flush=True)
