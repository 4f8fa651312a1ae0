"""A method's scores, moved onto a teacher's scale."""

from collections.abc import Sequence

import numpy as np

from rubricspace.arrays import Floats, Ints
from rubricspace.scoring.calibration.features import Features, Prior
from rubricspace.scoring.calibration.gaussian_process import GaussianProcess
from rubricspace.scoring.calibration.intervals import Calibration
from rubricspace.scoring.results import BatchFlag, BatchResult, Method
from rubricspace.stats import rescale
from rubricspace.text import Tokens, batches, tokenize

MOST_FITTED = 1500  # the fit grows with the cube of this; further grades serve to measure the error


class CalibratedMethod:
    def __init__(
        self,
        method: Method,
        prior: Prior,
        points: float,
        texts: Sequence[str],
        grades: Floats,
        ends: tuple[float, float] | None,
        as_new: Method,
    ) -> None:
        """`as_new` is `method` for the graded texts, less whatever it was told of each of them."""
        self.method, self.points = method, points
        self.low, self.high = sorted(ends or (float(grades.min()), float(grades.max())))
        twins = _twins(texts)
        fitted, spare = np.split(np.random.default_rng(0).permutation(np.unique(twins)), [MOST_FITTED])
        tokens = tokenize(texts[i] for i in fitted)
        result = as_new.read(tokens)
        features = Features.of(result)
        standing, least_spread = self._standing(result, tokens), 0.1 * points if result.credited else 1e-9
        self.process = GaussianProcess(
            features, grades[fitted], standing, prior, least_spread, bool(ends and ends[0] > ends[1])
        )
        self.usual = _least_likeness(features.meaning)
        rest = [self.read(tokenize(batch)) for batch in batches(texts[i] for i in spare) if batch]
        left_out = np.concatenate([self._bounded(self.process.left_out, standing), *(r.score for r in rest)])
        doubt = np.concatenate([self.process.left_out_doubt, *(r.doubt for r in rest)])
        rows = np.concatenate([fitted, spare])
        back = np.argsort(rows)[np.searchsorted(np.sort(rows), twins)]
        self.calibration = Calibration(
            tuple(texts), grades, left_out[back], doubt[back], ends, self.process.detail > 0.6
        )

    def read(self, tokens: Tokens) -> BatchResult:
        result = self.method.read(tokens)
        features = Features.of(result)
        guess, doubt = self.process.predict(features)
        result.doubt = doubt * (tokens.lengths > 0)  # a blank gets the worst mark
        standing = self._standing(result, tokens)
        if result.credited and not np.allclose(self._ends, (0, self.points)):
            result.settle("Converted to your scale", rescale(result.score, (0, self.points), self._ends))
        result.settle("Fitted to your grades", self._bounded(guess, standing))
        if result.credited:
            likeness = (features.meaning @ self.process.graded.meaning.T).max(axis=1)
            result.flags["unusual"] = BatchFlag(
                (likeness < self.usual) & (result.credited.batch.lengths >= 8)
            )
        return result

    @property
    def _ends(self) -> tuple[float, float]:
        return (self.high, self.low) if self.process.reversed else (self.low, self.high)

    def _standing(self, result: BatchResult, tokens: Tokens) -> Floats:
        """1 for an answer, falling to 0 for a blank or a text of which nothing counts."""
        if result.credited is None:
            return (tokens.lengths > 0).astype(float)
        counted = result.credited.batch.lengths / np.maximum(tokens.lengths, 1)
        return np.asarray(np.maximum(counted / 0.5, result.score / (0.05 * self.points)).clip(0, 1))

    def _bounded(self, guess: Floats, standing: Floats) -> Floats:
        worst = self._ends[0]
        return np.asarray(worst + standing * (guess.clip(self.low, self.high) - worst))


def _twins(texts: Sequence[str]) -> Ints:
    """The first row that has each text. A long one given twice would foretell its own left-out grade."""
    first: dict[str, int] = {}
    return np.array(
        [first.setdefault(text, row) if len(text) > 60 else row for row, text in enumerate(texts)]
    )


def _least_likeness(meaning: Floats) -> float:
    """A little less than nearly every graded answer's cosine with its nearest fellow."""
    cosines = meaning @ meaning.T
    np.fill_diagonal(cosines, 0)
    nearest = cosines.max(axis=1)
    return 0.8 * float(np.quantile(nearest[nearest > 0], 0.03)) if nearest.any() else 0.0
