"""Build a space from files: course material and Wikipedia dumps.

A dump or a .txt that is named as a source is streamed, and so can have any size. Other documents, zips and
folders have the limits of an upload. A table gives a text for each row.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from rubricspace.errors import InputError
from rubricspace.files import read_documents
from rubricspace.files.limits import MAX_UPLOAD_BYTES
from rubricspace.files.sources import gather
from rubricspace.spaces import wikipedia
from rubricspace.spaces.lsa import BATCH_CHARACTERS, Progress, build
from rubricspace.spaces.recipe import Recipe
from rubricspace.spaces.space import Space
from rubricspace.text import LANGUAGES, batches, language_of

_PROBLEMS_NAMED = 10


def build_from_files(recipe: Recipe, paths: Sequence[Path], progress: Progress) -> Space:
    """The space of all readable text in `paths`. Its notes name the files that were left out."""
    problems: list[str] = []
    texts = (text for path in paths for text in _texts(path, recipe, problems, progress))
    opening = next(batches(texts))
    if not opening:
        raise InputError(problems[0] if problems else "There is no text in these files. Choose others.")
    _check_language(opening, recipe.language)
    space = build(recipe, chain(opening, texts), "corpus", progress)
    notes = [f"Left out: {problem}" for problem in problems[:_PROBLEMS_NAMED]]
    if len(problems) > _PROBLEMS_NAMED:
        notes.append(f"Left out: {len(problems) - _PROBLEMS_NAMED:,} more files that could not be read.")
    origin = {**space.origin, "sources": [path.name for path in paths]}
    return replace(space, notes=(*space.notes, *notes), origin=origin)


def _texts(path: Path, recipe: Recipe, problems: list[str], progress: Progress) -> Iterator[str]:
    progress(0, f"Reading {path.name}")
    if wikipedia.is_dump(path):
        yield from wikipedia.articles(path, recipe.openings)
    elif path.suffix.lower() == ".txt" and path.stat().st_size > MAX_UPLOAD_BYTES:
        with gather(path)[0][0].text() as file:
            yield from iter(lambda: file.read(BATCH_CHARACTERS) + file.readline(BATCH_CHARACTERS), "")
    else:
        try:
            documents = read_documents(path)
        except InputError as error:
            problems.append(str(error) if path.name in str(error) else f"{path.name}: {error}")
        else:
            problems += filter(None, documents["problem"])
            yield from filter(None, documents["text"])


def _check_language(texts: list[str], chosen: str) -> None:
    """Stems and stop words of the wrong language would quietly spoil the space."""
    if (likely := language_of(texts, chosen)) != chosen:
        raise InputError(
            f"The text reads as {LANGUAGES[likely]}, not {LANGUAGES[chosen]}. "
            f"Choose {LANGUAGES[likely]} ({likely}) as the language."
        )
