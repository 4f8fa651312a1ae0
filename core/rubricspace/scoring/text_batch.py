"""A batch of texts as a rubric reads it."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.scoring.ngrams import ngram_hashes
from rubricspace.text import Gap
from rubricspace.text.languages import is_number


@dataclass(frozen=True, eq=False)
class DistinctWords:
    """Arrays over a batch's distinct words."""

    spelling: list[str]
    zipf: Floats
    content: Bools  # not a stop word
    stems: Ints  # hashed
    terms: Ints  # the word's term in the lexicon, or -1
    vectors: Floats  # of length 1, or 0 if the space lacks the word
    weights: Floats

    @cached_property
    def rarity(self) -> Floats:
        """How much a word tells: 0 for a stop word, and from a fifth for the commonest others up to 1."""
        return np.asarray(np.clip((6.5 - self.zipf) / 2.5, 0.2, 1) * self.content)

    @cached_property
    def numeric(self) -> Bools:
        return np.array([is_number(word) for word in self.spelling], bool)

    @cached_property
    def _arrow(self) -> pa.Array:
        return pa.array(self.spelling, pa.string())

    def among(self, words: Collection[str]) -> Bools:
        return np.asarray(pc.is_in(self._arrow, pa.array(words, pa.string())))


@dataclass(frozen=True, eq=False)
class TextBatch:
    """Some or all of a batch's tokens, in order."""

    words: DistinctWords
    size: int  # the number of texts
    places: Ints  # each token's index among all the batch's tokens
    ids: Ints
    owners: Ints
    gaps: Ints
    _ngrams: dict[int, Ints] = field(default_factory=dict)

    def keep(self, kept: Bools) -> "TextBatch":
        """Only the `kept` tokens. A new sentence starts wherever some were cut out."""
        if kept.all():
            return self
        at = np.flatnonzero(kept)
        gaps = self.gaps[at]
        gaps[np.diff(at, prepend=-2) > 1] = Gap.SENTENCE
        return TextBatch(self.words, self.size, self.places[at], self.ids[at], self.owners[at], gaps)

    @cached_property
    def firsts(self) -> Bools:
        """Whether each token is the first of its text."""
        return np.diff(self.owners, prepend=-1) > 0

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(np.searchsorted(self.owners, np.arange(self.size + 1)))

    @cached_property
    def terms(self) -> Ints:
        return self.words.terms[self.ids]

    @cached_property
    def sentences(self) -> tuple[Ints, Ints]:
        """Each token's sentence, and each sentence's text."""
        starts = self.gaps == Gap.SENTENCE
        return np.cumsum(starts, dtype=np.int32) - 1, self.owners[starts]

    def ngrams(self, size: int) -> Ints:
        if size not in self._ngrams:
            self._ngrams[size] = ngram_hashes(self.words.stems[self.ids], self.owners, size)
        return self._ngrams[size]

    def total(self, marked: Bools) -> Floats:
        """How many of each text's tokens are marked."""
        return np.bincount(self.owners[marked], minlength=self.size).astype(float)

    def holds(self, rows: Ints, height: int, kept: Bools) -> Any:
        """A sparse (height, words) matrix: 1 where a `kept` token of that row is that word."""
        at = np.flatnonzero(kept)
        cells = (np.ones(len(at), bool), self.ids[at], np.searchsorted(rows[at], np.arange(height + 1)))
        matrix = sparse.csr_array(cells, (height, len(self.words.spelling)))
        matrix.sum_duplicates()
        return matrix.astype(np.float32)
