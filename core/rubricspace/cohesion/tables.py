"""The ways in: a table for many texts, and a map or a path for one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rubricspace.cohesion import maps, measures
from rubricspace.cohesion.analysers import Analyser, load_analyser
from rubricspace.cohesion.feedback import advice
from rubricspace.cohesion.language import chosen_language, own_language
from rubricspace.cohesion.maps import ConceptMap
from rubricspace.cohesion.relations import statements
from rubricspace.cohesion.windows import DISTANCES, STEP, WINDOW, TextPath, Windows, clean, distances, trace
from rubricspace.errors import InputError
from rubricspace.rubric import Axis
from rubricspace.spaces import Space
from rubricspace.text import MAX_WORDS, batches, get_language, tokenize
from rubricspace.text.inputs import each_text

MEASURES = (
    "fragments",
    "concepts",
    "relations",
    "adjacent_argument_overlap",
    "text_argument_overlap",
    "adjacent_semantic_overlap",
    "text_semantic_overlap",
    "root_ttr",
    "longest_dependency",
    "complex_nominals",
)
_BATCH = 100  # texts in memory at once, and between two reports of progress
_MAX_CHARACTERS = 15 * MAX_WORDS
Row = dict[str, Any]


def concept_map(
    text: str, language: str | None = None, *, axes: Sequence[Axis] = (), parse: bool = True
) -> ConceptMap:
    """The map of one text, with the concepts of `axes` marked."""
    _check(text)
    language = chosen_language([text], language)
    analyser = load_analyser(language, parse=parse)
    said = statements(analyser.read([text])[0], language)
    return maps.build(ConceptMap(text, language, analyser.name), said, axes)


def text_path(
    text: str,
    language: str | None = None,
    *,
    window: float = WINDOW,
    step: int = STEP,
    space: Space | None = None,
) -> TextPath:
    """The path of one text's windows, and its sharpest turn. A text that is too short is refused."""
    _check(text)
    return trace(next(clean([text], chosen_language([text], language, space), space)), Windows(window, step))


def cohesion(
    texts: Iterable[str | None],
    language: str | None = None,
    *,
    space: Space | None = None,
    parse: bool = True,
) -> pd.DataFrame:
    """A row for each text: the `MEASURES`, the analyser, advice to the writer, and a note on any NaN.

    `space` is for semantic overlap, and defaults to general word vectors. `parse=False` avoids spaCy.
    """
    texts = list(each_text(texts))
    language = chosen_language(texts, language, space)
    analyser = load_analyser(language, parse=parse)
    rows = _rows(texts, partial(_cohesion, analyser, space or Space("default", language, (), general=True)))
    table = _table(rows, MEASURES, ("advice", "note"))
    table.insert(len(MEASURES), "analyser", analyser.name)
    return table


def coherence(
    texts: Iterable[str | None],
    language: str | None = None,
    *,
    window: float = WINDOW,
    step: int = STEP,
    space: Space | None = None,
) -> pd.DataFrame:
    """A row for each text: its windows, their four `DISTANCES` in `space` (default: TF-IDF) and a note."""
    texts = list(each_text(texts))
    rows = _rows(
        texts, partial(_coherence, chosen_language(texts, language, space), Windows(window, step), space)
    )
    return _table(rows, ("windows", *DISTANCES), ("note",))


def measure(
    texts: Sequence[str | None],
    language: str | None = None,
    *,
    window: float = WINDOW,
    step: int = STEP,
    space: Space | None = None,
    parse: bool = True,
    progress: Callable[[int], object] = lambda done: None,
) -> pd.DataFrame:
    """The columns of `cohesion` and `coherence` together. `progress` is told how many texts are done.

    Unless `language` is named, a text that is clearly in another language than the rest is read in its own.
    """
    usual, parts = chosen_language(texts, language, space), list[pd.DataFrame]()
    places = defaultdict(list)
    for place, text in enumerate(texts):
        places[own_language(text, usual) if isinstance(text, str) and not language else usual].append(place)
    for code, own in (places or {usual: []}).items():
        fitting = space if code == usual else None
        for start in range(0, len(own) or 1, _BATCH):
            progress(sum(map(len, parts)))
            rows = own[start : start + _BATCH]
            batch = [texts[row] for row in rows]
            paths = coherence(batch, code, window=window, step=step, space=fitting)
            parts.append(
                _side_by_side(cohesion(batch, code, space=fitting, parse=parse), paths).set_axis(rows)
            )
    return pd.concat(parts).sort_index()


def _side_by_side(table: pd.DataFrame, paths: pd.DataFrame) -> pd.DataFrame:
    pairs = zip(table.pop("note"), paths.pop("note"), strict=True)
    return table.join(paths).assign(note=[" ".join(dict.fromkeys(pair)).strip() for pair in pairs])


def _check(text: object) -> None:
    if not isinstance(text, str):
        raise InputError("There is no text to measure.")
    if len(text) > MAX_WORDS and (len(text) > _MAX_CHARACTERS or tokenize([text]).lengths[0] > MAX_WORDS):
        raise InputError(f"The text is longer than the limit of {MAX_WORDS:,} words. Shorten it.")


def _rows(given: Sequence[Any], measure: Callable[[list[str]], Iterator[Row]]) -> list[Row]:
    """The measures of each text that can be read, and the reason for each that cannot."""
    rows: list[Row] = [{} for _ in given]
    for row, text in zip(rows, given, strict=True):
        try:
            _check(text)
        except InputError as error:
            row["note"] = str(error)
    readable = [text for text, row in zip(given, rows, strict=True) if not row]
    measured = (row for batch in batches(readable, most=_BATCH) for row in measure(batch))
    return [row or next(measured) for row in rows]


def _table(rows: list[Row], numbers: Sequence[str], texts: Sequence[str]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=list(numbers), dtype=float)
    return table.assign(**{name: [row.get(name, "") for row in rows] for name in texts})


def _cohesion(analyser: Analyser, space: Space, texts: list[str]) -> Iterator[Row]:
    documents, tokens = analyser.read(texts), tokenize(texts)
    stop_words = get_language(analyser.language).stop_words
    sentences = [
        t[s[0].start : s[-1].end] for t, document in zip(texts, documents, strict=True) for s in document
    ]
    vectors = np.split(space.project(sentences), np.cumsum([len(document) for document in documents]))
    for i, document in enumerate(documents):
        said = statements(document, analyser.language)
        whole = maps.build(ConceptMap(texts[i], analyser.language, analyser.name), said, ())
        row: Row = {"advice": " ".join(advice(whole, analyser.language))}
        row |= measures.structure(whole) | measures.argument_overlap(said)
        row |= measures.semantic_overlap(vectors[i])
        row |= measures.diversity([word for word in tokens.of(i) if word not in stop_words])
        row |= measures.syntax(document) if analyser.parses else {}
        too_short = "text_semantic_overlap" not in row
        yield row | {"note": "The text is too short to compare sentences." if too_short else ""}


def _coherence(language: str, windows: Windows, space: Space | None, texts: list[str]) -> Iterator[Row]:
    for text in clean(texts, language, space):
        try:
            starts, size = windows.over(len(text.terms))
        except InputError as error:
            yield {"note": str(error)}
        else:
            yield {"windows": len(starts), **distances(text.points(starts, size))}
