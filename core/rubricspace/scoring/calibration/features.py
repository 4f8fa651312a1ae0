"""How alike two answers are, for a calibration: in what they cover, in size and in wording."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from rubricspace.arrays import Floats, Ints, unit_rows
from rubricspace.scoring.ngrams import MIX
from rubricspace.scoring.results import BatchResult
from rubricspace.scoring.text_batch import TextBatch

_HASH_BITS = 18


class Prior(NamedTuple):
    """The share of the grades' variance that each source is expected to hold before any is seen."""

    slope: float  # doubt about how steeply grades follow the uncalibrated score
    noise: float
    against_detail: float = 1e6  # the log-odds against grades that follow detail and not the score
    axes: float = 0
    length: float = 0
    words: float = 0
    pairs: float = 0
    curve: float = 0  # any smooth function of the score, the axes and the size
    meaning: float = 0  # of the answer's vector in the space
    targets: float = 0  # of its match with each of the rubric's words


SUMMARY = Prior(
    slope=0.03,
    noise=0.4,
    against_detail=0,
    axes=0.02,
    length=0.2,
    words=0.1,
    pairs=0.08,
    curve=0.07,
    meaning=0.25,
)
SHORT = Prior(
    slope=0.03,
    noise=0.3,
    against_detail=4,
    axes=0.02,
    length=0.02,
    words=0.2,
    pairs=0.2,
    curve=0.15,
    meaning=0.15,
    targets=0.15,
)
SCORE_ONLY = Prior(slope=0.5, noise=0.5)


@dataclass(frozen=True, eq=False)
class Features:
    """A row for each answer, scaled so that a usual difference between two answers is about 1.

    A method that credits no text has only the score.
    """

    score: Floats
    size: Floats  # the logarithm of how much it says: its detail, and its words that count
    linear: Floats
    wording: Any  # sparse
    curve: Floats
    meaning: Floats  # of length 1
    targets: Floats

    def __getitem__(self, rows: Ints | slice) -> "Features":
        return Features(*(value[rows] for value in vars(self).values()))

    @classmethod
    def of(cls, result: BatchResult, prior: Prior, points: float) -> "Features":
        if result.credited is None:
            empty = np.zeros((len(result.score), 0))
            return cls(
                result.score, np.zeros(len(empty)), empty, sparse.csr_array(empty), empty, empty, empty
            )
        batch, stated, targets, size = result.credited
        words, content = batch.words, batch.words.content[batch.ids]
        bags = batch.holds(batch.owners, batch.size, content)
        shares = np.column_stack([stated, targets.mean(axis=1)]) - 0.5
        sentences = np.bincount(batch.sentences[1], minlength=batch.size)
        sizes = [
            (size + 0.05) / 0.5,
            (batch.lengths + 5) / 60,
            (bags.sum(axis=1) + 3) / 25,
            (sentences + 1) / 4,
        ]
        lengths = np.log(sizes).T
        each = shares / (0.3 * np.sqrt(shares.shape[1]))
        covered = np.column_stack([each, 7 * shares[:, :-1].mean(axis=1)])
        return cls(
            result.score,
            np.log1p(2 * size + batch.lengths / 60),
            np.hstack([covered * prior.axes**0.5, lengths * prior.length**0.5]),
            _wording(batch, batch.keep(content), prior),
            np.column_stack([each / 2, 0.7 * lengths[:, 0], 1.4 * result.score / points]),
            unit_rows(bags @ (words.vectors * words.weights[:, None])).astype(float),
            targets.astype(float) * 2.2 / np.sqrt(targets.shape[1]),
        )

    def kernel(self, other: "Features", prior: Prior) -> Floats:
        """(self, other): the covariance of two answers' grades, beyond what the score says."""
        total = self.linear @ other.linear.T + (self.wording @ other.wording.T).toarray()
        total += prior.curve * _bell(self.curve, other.curve) + prior.meaning * _bell(
            self.meaning, other.meaning
        )
        return np.asarray(
            total + prior.targets * _bell(self.targets, other.targets) if prior.targets else total
        )

    def variance(self, prior: Prior) -> Floats:
        """The diagonal of the kernel of these answers with themselves."""
        bells = prior.curve + prior.meaning + prior.targets
        return np.asarray(bells + (self.linear**2).sum(axis=1) + self.wording.power(2).sum(axis=1))


def _bell(first: Floats, second: Floats) -> Floats:
    """exp(-distance squared) between each row of one and each row of the other."""
    return np.asarray(
        np.exp(2 * first @ second.T - (first**2).sum(axis=1)[:, None] - (second**2).sum(axis=1))
    )


def _wording(batch: TextBatch, content: TextBatch, prior: Prior) -> Any:
    """Which stems an answer has, which pairs of neighbours, and which pairs of content words close by."""
    stems, owners = content.words.stems[content.ids], content.owners
    close = [(stems[:-d] * stems[d:] * MIX) * (owners[:-d] == owners[d:]) for d in (1, 2, 3)]
    pairs = _hashed(batch.ngrams(2), batch.owners, batch.size)
    pairs += _hashed(np.concatenate(close), np.concatenate([owners[d:] for d in (1, 2, 3)]), batch.size)
    singles = _hashed(batch.words.stems[batch.ids], batch.owners, batch.size)
    return singles * prior.words**0.5 + pairs * prior.pairs**0.5


def _hashed(hashes: Ints, owners: Ints, texts: int) -> Any:
    """Rows of length 1 that say which of the hashed items each text has."""
    at = np.flatnonzero(hashes)
    cells = (owners[at], (hashes[at] >> np.uint64(64 - _HASH_BITS)).astype(np.int32))
    matrix = sparse.csr_array((np.ones(len(at)), cells), (texts, 1 << _HASH_BITS))
    sizes = np.diff(matrix.indptr)
    matrix.data = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes)
    return matrix
