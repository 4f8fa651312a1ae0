"""Latent semantic analysis of a corpus: weighted counts, then a truncated SVD."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from operator import length_hint
from typing import Any

import numpy as np

from rubricspace.arrays import Floats, Ints
from rubricspace.errors import InputError
from rubricspace.spaces import svd
from rubricspace.spaces.counts import BLOCK_DOCUMENTS, Counts, term_weights, weighted
from rubricspace.spaces.documents import split
from rubricspace.spaces.recipe import Recipe
from rubricspace.spaces.space import Space, Table, even_out
from rubricspace.text import batches
from rubricspace.text.inputs import each_text

Progress = Callable[[float, str], None]  # is told the share done, from 0 to 1, and the present step
BATCH_CHARACTERS = 4_000_000
_READING = 0.4  # the share of the work
_SMALL = 1000  # documents; a smaller corpus cannot spare the terms that occur in only one
_UNPLACED = 1e-4  # a term's vector is shorter than this if it lies outside the dimensions kept


def build_space(
    paragraphs: Iterable[str],
    language: str = "en",
    dimensions: int = 300,
    *,
    name: str = "corpus",
    progress: Progress | None = None,
    **settings: Any,
) -> Space:
    """An LSA space of `paragraphs`, with as many of `dimensions` as they can support.

    `settings` are those of a `Recipe`. The paragraphs are read once, so a generator will do.
    An exception raised in `progress` cancels the build.
    """
    unit = "paragraph" if isinstance(paragraphs, str) else "whole"
    recipe = Recipe.of({"language": language, "dimensions": dimensions, "unit": unit, **settings})
    return build(recipe, each_text(paragraphs), name, progress)


def build(recipe: Recipe, texts: Iterable[str], name: str, progress: Progress | None = None) -> Space:
    """The space that `recipe` makes of `texts`."""
    report = progress or (lambda share, step: None)
    with ExitStack() as cleanup:
        counts = Counts(recipe, cleanup)
        _read(counts, texts, recipe, report)
        table = _decompose(counts, recipe, report)
    origin = {"documents": counts.documents, **dict(recipe), "streamed": counts.streamed}
    notes = _shortfall(len(table.singular_values), recipe.dimensions)
    return Space(name, recipe.language, (table,), recipe.general, notes, origin)


def _read(counts: Counts, texts: Iterable[str], recipe: Recipe, report: Progress) -> None:
    expected = (recipe.unit == "whole" and length_hint(texts)) or recipe.max_documents or np.inf
    for batch in batches(
        islice(split(texts, recipe), recipe.max_documents), BATCH_CHARACTERS, most=BLOCK_DOCUMENTS
    ):
        counts.add(batch)
        report(_READING * min(counts.documents / expected, 1), f"Read {counts.documents:,} passages")


def _decompose(counts: Counts, recipe: Recipe, report: Progress) -> Table:
    def solving(share: float) -> None:
        report(_READING + (1 - _READING) * share, "Finding the dimensions")

    kept, weights = _vocabulary(counts, recipe)
    blocks = (weighted(block, kept, weights) for block in counts)
    if counts.streamed:
        vectors, values = svd.streamed_svd(_reported(blocks, counts.documents, solving), recipe.dimensions)
    else:
        vectors, values = svd.truncated_svd(list(blocks), recipe.dimensions, solving)
    placed = np.linalg.norm(vectors, axis=1) > _UNPLACED
    vectors, even = vectors[placed], recipe.scaling == "even"
    if even:
        vectors = even_out(vectors * (values**0.25).astype(np.float32))
    terms, words = ([names[i] for i in kept[placed].tolist()] for names in (list(counts.terms), counts.words))
    return Table(terms, vectors, weights[placed], recipe.form, values, words, even)


def _vocabulary(counts: Counts, recipe: Recipe) -> tuple[Ints, Floats]:
    """The columns of the terms to keep, the most widespread first, and their weights."""
    if not counts.documents:
        raise InputError("The text holds no usable words. Add paragraphs of ordinary prose.")
    weights, spread = term_weights(counts, recipe.weighting)
    least = recipe.min_documents or (1 if counts.documents < _SMALL else 2)
    kept = np.argsort(-spread, kind="stable")[: min(recipe.max_terms, np.count_nonzero(spread >= least))]
    if not len(kept):
        raise InputError(f"No word occurs in {least} passages. Add more text, or lower min_documents.")
    return kept, weights[kept]


def _reported(blocks: Iterable[Any], documents: int, report: Callable[[float], None]) -> Iterator[Any]:
    done = 0
    for block in blocks:
        report(done / documents)
        done += block.shape[0]
        if block.nnz:
            yield block


def _shortfall(found: int, wanted: int) -> tuple[str, ...]:
    if found == wanted:
        return ()
    return (f"The text supports {found} of the {wanted} dimensions asked for. More text would give more.",)
