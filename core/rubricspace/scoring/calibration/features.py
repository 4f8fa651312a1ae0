"""How alike two answers are, for a calibration: in what they cover, in size and in wording."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from rubricspace.arrays import Floats, Ints, unit_rows
from rubricspace.scoring import constants as k
from rubricspace.scoring.ngrams import MIX
from rubricspace.scoring.results import BatchResult
from rubricspace.scoring.text_batch import TextBatch

_HASH_BITS = 18
_USUAL = (0.5, 60, 4)  # an answer's share of Detail, its words and its sentences


class Prior(NamedTuple):
    """What is expected of the grades before any is seen."""

    slope: float  # the variance of how steeply they follow the uncalibrated score
    against_detail: float  # the log-odds against grades that follow detail and not the score
    lengths: float = 0  # the variance that an answer's length explains beyond that


SUMMARY = Prior(k.LIKENESS**2, 0, k.LIKENESS)
SHORT = Prior(k.LIKENESS**2, k.AGAINST_DETAIL)
SCORE_ONLY = Prior(1 - k.NOISE, 1e6)  # for a method that credits no text


@dataclass(frozen=True, eq=False)
class Features:
    """A row for each answer, scaled so that a usual difference between two answers is about 1."""

    score: Floats
    size: Floats  # the logarithm of how much it says
    lengths: Floats  # and of each of its measures
    wording: Any  # sparse
    ideas: Floats  # the share of each, and the size
    meaning: Floats  # its vector in the space, of length 1
    targets: Floats  # its match with each of the rubric's words

    @classmethod
    def of(cls, result: BatchResult) -> "Features":
        if result.credited is None:
            empty = np.zeros((len(result.score), 0))
            return cls(
                result.score, np.zeros(len(empty)), empty, sparse.csr_array(empty), empty, empty, empty
            )
        batch, stated, targets, detail = result.credited
        words, content = batch.words, batch.words.content[batch.ids]
        bags = batch.holds(batch.owners, batch.size, content)
        sentences = np.bincount(batch.sentences[1], minlength=batch.size)
        amounts = np.column_stack([detail, batch.lengths, sentences]) / _USUAL
        size = np.log1p(amounts).sum(axis=1) / 2
        return cls(
            result.score,
            size,
            np.log(amounts + k.SLIGHT),
            _wording(batch, batch.keep(content)),
            np.column_stack([stated, size]),
            unit_rows(bags @ (words.vectors * words.weights[:, None])).astype(float),
            targets.astype(float) * 2 / np.sqrt(targets.shape[1]),
        )

    def take(self, rows: Sequence[int]) -> "Features":
        return Features(*(getattr(self, each.name)[rows] for each in fields(self)))

    @property
    def _curves(self) -> list[Floats]:
        """The grades may be any smooth function of each of these."""
        return [each for each in (self.ideas, self.meaning, self.targets) if each.shape[1]]

    def kernel(self, other: "Features", prior: Prior) -> Floats:
        """(self, other): the covariance of two answers' grades, beyond what the score says."""
        alike = (self.wording @ other.wording.T).toarray() + sum(map(_bell, self._curves, other._curves))
        return np.asarray(k.LIKENESS * alike + prior.lengths * self.lengths @ other.lengths.T)

    def variance(self, prior: Prior) -> Floats:
        """The diagonal of the kernel of these answers with themselves."""
        alike = self.wording.power(2).sum(axis=1) + len(self._curves)
        return np.asarray(k.LIKENESS * alike + prior.lengths * (self.lengths**2).sum(axis=1))


def _bell(first: Floats, second: Floats) -> Floats:
    """exp(-distance squared) between each row of one and each row of the other."""
    return np.asarray(
        np.exp(2 * first @ second.T - (first**2).sum(axis=1)[:, None] - (second**2).sum(axis=1))
    )


def _wording(batch: TextBatch, content: TextBatch) -> Any:
    """Which stems an answer has, which pairs of neighbours, and which pairs of content words close by."""
    stems, owners = content.words.stems[content.ids], content.owners
    close = [(stems[:-d] * stems[d:] * MIX) * (owners[:-d] == owners[d:]) for d in (1, 2, 3)]
    pairs = _hashed(batch.ngrams(2), batch.owners, batch.size)
    pairs += _hashed(np.concatenate(close), np.concatenate([owners[d:] for d in (1, 2, 3)]), batch.size)
    singles = _hashed(batch.words.stems[batch.ids], batch.owners, batch.size)
    return singles + pairs


def _hashed(hashes: Ints, owners: Ints, texts: int) -> Any:
    """Rows of length 1 that say which of the hashed items each text has."""
    at = np.flatnonzero(hashes)
    cells = (owners[at], (hashes[at] >> np.uint64(64 - _HASH_BITS)).astype(np.int32))
    matrix = sparse.csr_array((np.ones(len(at)), cells), (texts, 1 << _HASH_BITS))
    sizes = np.diff(matrix.indptr)
    matrix.data = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes)
    return matrix
