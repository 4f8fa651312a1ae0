"""`rubricspace practice`: serve one assignment to students."""

import os
from pathlib import Path
from typing import Annotated

import typer

from rubricspace.cli import model
from rubricspace.cli.progress import progress
from rubricspace.places import WORKSPACE_VARIABLE, workspace_file


def command(
    assignment: Annotated[
        str, typer.Argument(metavar="ASSIGNMENT", help="An assignment's title or id, or a rubric file.")
    ],
    workspace: Annotated[Path | None, typer.Option(help="The folder or file that holds it.")] = None,
    host: Annotated[
        str, typer.Option(help="0.0.0.0 opens it to the network. Default: this computer only.")
    ] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: the first free one.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the students' page in your browser.")] = True,
) -> None:
    """Let students write, get feedback and revise."""
    from rubricspace.practice.drafts import find_assignment
    from rubricspace.ui.practice.server import serve
    from rubricspace.workspace import Workspace

    if workspace:
        os.environ[WORKSPACE_VARIABLE] = str(workspace_file(workspace))
    found = find_assignment(Workspace(), assignment)
    with progress("Preparing") as say:
        otherwise = 'choose Coverage in the rubric\'s settings, or put method = "coverage" in its file'
        model.fetch_for(found.rubric.method, found.rubric.language, say, otherwise)
        say("Reading the rubric and the graded answers")
        _ = found.scorer
    print(f'Practice for "{found.title}", with rubric version {found.version}.', flush=True)
    serve(found, host=host, port=port, browser=browser)
