"""A folder of rubrics, one for each question of an exam."""

import re
from collections.abc import Collection
from pathlib import Path

from rubricspace.errors import InputError
from rubricspace.files.tables.header import distinct_titles
from rubricspace.rubric.importing import SUFFIXES
from rubricspace.rubric.model import Rubric

_NOTES = (".txt", ".md", ".html", ".htm")  # beside other rubrics, these are course texts and read-mes


def load_folder(folder: Path, passing_over: Collection[Path] = ()) -> dict[str, Rubric]:
    """By title, or else by the file's name, in the order of those names."""
    others = {path.resolve() for path in passing_over}
    paths = [
        path
        for path in sorted(folder.iterdir(), key=lambda path: _in_order(path.name))
        if path.suffix.lower() in SUFFIXES and path.name[0] not in ".~" and path.resolve() not in others
    ]
    paths = [path for path in paths if path.suffix.lower() not in _NOTES] or paths
    if not paths:
        raise InputError(f"The folder {folder} holds no rubric. Put a rubric file in it for each question.")
    rubrics = [Rubric.load(path) for path in paths]
    titles = distinct_titles([rubric.title or path.stem for path, rubric in zip(paths, rubrics, strict=True)])
    return dict(zip(titles, rubrics, strict=True))


def _in_order(name: str) -> str:
    """So that q2 comes before q10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())
