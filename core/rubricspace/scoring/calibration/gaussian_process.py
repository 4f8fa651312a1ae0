"""A Gaussian process from features to grades, leaning on the uncalibrated score when grades are few.

With K the covariance and a = inv(K) y, leaving answer i out predicts y[i] - a[i] / inv(K)[i, i].
"""

import numpy as np

from rubricspace.arrays import Floats
from rubricspace.scoring.calibration.features import Features, Prior

_EXPECTED_R = 0.7  # between the uncalibrated score and the grades
_LEVEL = 10.0  # the variance of the grades' mean: next to unknown
_MOST_STRETCH = 2.0
_PICK_SLOPE = 0.3  # picking doubts the slope more, so that it reaches for both ends of the class
_DISTRUST = 100.0
_CLIPPED = 1.02  # makes up for the spread that the ends of the scale cut off


class GaussianProcess:
    def __init__(
        self,
        graded: Features,
        grades: Floats,
        trust: Floats,
        prior: Prior,
        least_spread: float,
        lowest_is_best: bool = False,
    ) -> None:
        """`trust` is 1 for an answer that teaches in full, and 0 for a blank or a cheat."""
        self.graded, self.prior = graded, prior
        real = trust > 0.5 if len(set(grades[trust > 0.5])) > 1 else np.ones(len(grades), bool)
        self.centre, self.spread = graded.score[real].mean(), max(graded.score[real].std(), least_spread)
        self.mean, self.sd = grades[real].mean(), grades[real].std() or 1.0
        scores, target = self._standard(graded), (grades - self.mean) / self.sd
        # On some scales, such as German school grades, the best answer gets the lowest number.
        clear = max(0.3, 1.8 / np.sqrt(real.sum()))
        self.reversed = lowest_is_best or bool((scores * target)[real].mean() < -clear)
        self.slope = -_EXPECTED_R if self.reversed else _EXPECTED_R
        distrust = _DISTRUST * (1 - trust) ** 2
        self.inverse = np.linalg.inv(self._covariance(graded, graded) + np.diag(prior.noise + distrust))
        self.dual = self.inverse @ (target - self.slope * scores)
        left_out = target - self.dual / np.diag(self.inverse)
        # A best guess is squeezed toward the middle. Stretching gives it the spread of the teacher's grades.
        self.stretch = _CLIPPED / np.clip(left_out[real].std(), 1 / _MOST_STRETCH, 1)
        self.left_out = self.mean + self.sd * self.stretch * left_out
        self.left_out_doubt = np.sqrt(1 / np.diag(self.inverse) - distrust)

    def _standard(self, features: Features) -> Floats:
        return np.asarray((features.score - self.centre) / self.spread)

    def _covariance(self, first: Features, second: Features) -> Floats:
        line = self.prior.slope * np.outer(self._standard(first), self._standard(second))
        return np.asarray(first.kernel(second, self.prior) + line + _LEVEL)

    def predict(self, features: Features) -> tuple[Floats, Floats]:
        """Each answer's grade, and the doubt about it in units that only compare."""
        covariance, scores = self._covariance(features, self.graded), self._standard(features)
        guess = self.slope * scores + covariance @ self.dual
        prior = features.variance(self.prior) + self.prior.slope * scores**2 + _LEVEL + self.prior.noise
        doubt = np.sqrt(prior - np.einsum("ij,ij->i", covariance @ self.inverse, covariance))
        return self.mean + self.sd * self.stretch * guess, doubt


def most_telling(features: Features, prior: Prior, known: int, count: int) -> list[int]:
    """The rows whose grades would most lessen the doubt about all rows, one after another.

    The first `known` rows are graded already.
    """
    scores = (features.score - features.score.mean()) / (features.score.std() or 1)
    covariance = features.kernel(features, prior) + _PICK_SLOPE * np.outer(scores, scores) + 1
    told = covariance[known:, :known]
    seen = covariance[:known, :known] + prior.noise * np.eye(known)
    covariance = covariance[known:, known:] - told @ np.linalg.solve(seen, told.T)
    picked: list[int] = []
    for _ in range(min(count, len(covariance))):
        gains = np.einsum("ij,ij->i", covariance, covariance) / (np.diag(covariance) + prior.noise)
        gains[picked] = -1
        picked.append(best := int(gains.argmax()))
        covariance -= np.outer(covariance[best], covariance[best] / (covariance[best, best] + prior.noise))
    return picked
