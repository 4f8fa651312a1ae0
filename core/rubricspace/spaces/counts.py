"""Count a corpus of any size in one reading, and weight its counts."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from rubricspace.arrays import Floats, Ints
from rubricspace.spaces.recipe import Recipe, TermWeighting
from rubricspace.spaces.space import to_terms
from rubricspace.text import get_language, tokenize

MEMORY_CELLS = 100_000_000  # of 8 bytes each; a larger matrix waits on disk
BLOCK_DOCUMENTS = 50_000
_MAX_VOCABULARY = 2_000_000  # a term first met after so many others is too rare to be kept


class Counts:
    """A (documents, terms) matrix of counts, in blocks of rows. Empty documents are left out."""

    def __init__(self, recipe: Recipe, cleanup: ExitStack) -> None:
        self.terms: dict[str, int] = {}
        self.words: list[str] = []  # for each term, a common word that has it
        self.documents = 0
        self._recipe, self._cleanup, self._cells = recipe, cleanup, 0
        self._batches: list[Any] = []
        self._blocks: list[Any] = []
        self._files: list[Path] = []

    @property
    def streamed(self) -> bool:
        return self._recipe.streamed or self._cells > MEMORY_CELLS

    def add(self, documents: list[str]) -> None:
        tokens = tokenize(documents)
        by_use = np.argsort(-np.bincount(tokens.ids, minlength=len(tokens.words)), kind="stable")
        columns = np.empty(len(by_use), np.int32)
        columns[by_use] = self._columns([tokens.words[i] for i in by_use.tolist()])
        batch = tokens.counts(columns, len(self.terms))
        batch = batch[np.diff(batch.indptr) > 0]
        self.documents += batch.shape[0]
        self._cells += batch.nnz
        self._batches.append(batch)
        if sum(batch.shape[0] for batch in self._batches) >= BLOCK_DOCUMENTS:
            self._seal()

    def _columns(self, words: list[str]) -> list[int]:
        stop, index = get_language(self._recipe.language).stop_words, self.terms
        terms = to_terms(words, self._recipe.language, self._recipe.form)
        for word, term in zip(words, terms, strict=True):
            if term not in index and word not in stop and len(index) < _MAX_VOCABULARY:
                index[term] = len(index)
                self.words.append(word)
        return [-1 if word in stop else index.get(term, -1) for word, term in zip(words, terms, strict=True)]

    def _seal(self) -> None:
        if self._batches:
            self._blocks.append(sparse.vstack([self._widened(batch) for batch in self._batches]))
            self._batches = []
        while self.streamed and self._blocks:
            self._files.append(self._scratch / f"{len(self._files)}.npz")
            sparse.save_npz(self._files[-1], self._blocks.pop(0), compressed=False)

    def _widened(self, block: Any) -> Any:
        block.resize(block.shape[0], len(self.terms))
        return block

    def __iter__(self) -> Iterator[Any]:
        self._seal()
        yield from map(self._widened, chain(map(sparse.load_npz, self._files), self._blocks))

    @cached_property
    def _scratch(self) -> Path:
        return Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="rubricspace-")))


def term_weights(counts: Counts, weighting: TermWeighting) -> tuple[Floats, Floats]:
    """Each term's weight, from 0 to 1, and the number of documents that it occurs in.

    With N documents, let p be a term's count in a document over its count in the corpus, and df the number of
    documents that hold it. `log-entropy` is the weight of gensim's `LogEntropyModel`.

        log-entropy   1 + Σ p log p / log(N + 1)
        tf-idf        1 - log df / log(N + 1)
        none          1
    """
    spread, total, tf_log_tf = sums = np.zeros((3, len(counts.terms)))
    for block in counts:
        tf = block.data.astype(float)
        sums += [np.bincount(block.indices, cells, len(total)) for cells in (None, tf, tf * np.log(tf))]
    if weighting == "none":
        return np.ones(len(total), np.float32), spread
    entropy = np.log(total) - tf_log_tf / total if weighting == "log-entropy" else np.log(spread)
    return (1 - entropy / np.log(counts.documents + 1)).astype(np.float32), spread


def weighted(block: Any, kept: Ints, weights: Floats) -> Any:
    """The `kept` columns as log(1 + count) times their `weights`, in rows of length 1."""
    matrix = block[:, kept]
    matrix.data = np.log1p(matrix.data) * weights[matrix.indices]
    matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(matrix.indptr))
    return matrix
