"""Where a user's own work and the models are kept."""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

WORKSPACE_VARIABLE = "RUBRICSPACE_WORKSPACE"
MODELS_VARIABLE = "RUBRICSPACE_MODELS"


def workspace_file(choice: str | Path | None = None) -> Path:
    """The workspace that `choice`, or else the environment, names as a file or as the file's folder."""
    named = choice or os.environ.get(WORKSPACE_VARIABLE) or user_data_path("rubricspace", appauthor=False)
    path = Path(named).expanduser().resolve()
    is_file = path.suffix in (".sqlite", ".sqlite3", ".db")
    with suppress(OSError):  # a place that cannot be looked at is refused when it is opened
        is_file = not path.is_dir() and (path.exists() or is_file)
    return path if is_file else path / "workspace.sqlite"


def spaces_folder(workspace: str | Path | None = None) -> Path:
    """Where the spaces that a user builds or imports are saved."""
    file = workspace_file(workspace)
    return file.with_name(f"{file.stem}-spaces")


def models_folder() -> Path:
    """Where the pretrained models are kept. All of a user's workspaces share them."""
    named = os.environ.get(MODELS_VARIABLE)
    return Path(named).expanduser() if named else user_data_path("rubricspace", appauthor=False) / "models"
