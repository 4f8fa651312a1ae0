"""A folder of rubrics, one for each question of an exam."""

import re
from collections.abc import Sequence
from pathlib import Path

from rubricspace.errors import InputError
from rubricspace.files import TABLE_SUFFIXES, read_table
from rubricspace.files.tables.header import distinct_titles
from rubricspace.rubric.file import MAX_BYTES
from rubricspace.rubric.importing import SUFFIXES, NoRubric, read_rubrics
from rubricspace.rubric.model import Rubric

_TEXTS = (".txt", ".md", ".html", ".htm")  # course texts and read-mes are saved so too


def rubric_files(folder: Path, answers: Path) -> tuple[list[Path], list[Path]]:
    """The rubrics in the order of their names, and the texts beside them that are no rubrics.

    The answers, and the scores of an earlier run, may lie among them.
    """
    paths = [
        path
        for path in sorted(folder.glob("[!.~]*"), key=_in_order)
        if path.suffix.lower() in SUFFIXES and path.resolve() != answers.resolve() and not _holds_scores(path)
    ]
    if not paths:
        raise InputError(f"The folder {folder} holds no rubric. Put a rubric file in it for each question.")
    rubrics = [path for path in paths if not _is_other_text(path)] or paths
    return rubrics, [path for path in paths if path not in rubrics]


def load_rubrics(paths: Sequence[Path]) -> dict[str, Rubric]:
    """By title, or else by the file's name."""
    rubrics = [Rubric.load(path) for path in paths]
    titles = distinct_titles([rubric.title or path.stem for path, rubric in zip(paths, rubrics, strict=True)])
    return dict(zip(titles, rubrics, strict=True))


def _is_other_text(path: Path) -> bool:
    if path.suffix.lower() not in _TEXTS:
        return False
    try:
        with path.open("rb") as handle:
            read_rubrics(path.name, handle.read(MAX_BYTES + 1), path.parent)
    except (InputError, OSError) as error:  # loading it as a rubric will say what else is wrong
        return isinstance(error, NoRubric)
    return False


def _holds_scores(path: Path) -> bool:
    try:
        return path.suffix.lower() in TABLE_SUFFIXES and list(read_table(path))[:2] == ["id", "score"]
    except InputError:  # loading it as a rubric will say what is wrong
        return False


def _in_order(path: Path) -> str:
    """So that q2 comes before q10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), path.name.casefold())
