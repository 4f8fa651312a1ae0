"""`rubricspace` with no subcommand opens the app."""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from rubricspace.bundled import ROOT
from rubricspace.places import WORKSPACE_VARIABLE, workspace_file


def command(
    context: typer.Context,
    workspace: Annotated[
        Path | None, typer.Option(help="The folder or file of your saved work. Default: your data folder.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: the first free one from 8501.")
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Beyond this computer, a password is demanded.")
    ] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open the app in your browser.")] = True,
) -> None:
    """Score student summaries against a rubric. With no command, open the app."""
    if workspace:
        os.environ[WORKSPACE_VARIABLE] = str(workspace_file(workspace))
    if context.invoked_subcommand is None:
        from rubricspace.ui.server import launch
        from rubricspace.workspace.storage.database import Database

        Database(workspace_file()).prepare(leave_empty=True)  # one that cannot be used is refused here
        sys.path.insert(0, str(ROOT))
        launch(import_module("app").app, host=host, port=port, browser=browser)
