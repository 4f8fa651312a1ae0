"""A Gaussian process from features to grades, leaning on the uncalibrated score when grades are few.

With K the covariance and a = inv(K) y, leaving answer i out predicts y[i] - a[i] / inv(K)[i, i].
"""

import numpy as np
from scipy.special import softmax

from rubricspace.arrays import Floats
from rubricspace.scoring.calibration.features import Features, Prior
from rubricspace.scoring.constants import EXPECTED_R, NOISE

_BLENDS = np.linspace(0, 1, 11)  # the part of detail, beside the score, in what the teacher rewards
_LEAST_SIZE_SPREAD = 0.1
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
        self.mean, self.sd = grades[real].mean(), grades[real].std() or 1.0
        target, distrust = (grades - self.mean) / self.sd, _DISTRUST * (1 - trust) ** 2
        both = np.column_stack([graded.score, graded.size])[real]
        self.centre, self.spread = (
            both.mean(axis=0),
            np.maximum(both.std(axis=0), (least_spread, _LEAST_SIZE_SPREAD)),
        )
        self.inverse = np.linalg.inv(self._covariance(graded, graded) + np.diag(NOISE + distrust))

        # Each blend of the score and the amount of detail is weighed by how likely it makes the grades.
        blends = self._standard(graded) @ np.array([1 - _BLENDS, _BLENDS])
        lengths = np.maximum(blends[real].std(axis=0), np.sqrt(0.5))
        agreement = (blends / lengths * target[:, None])[real].mean(axis=0)
        # On some scales, such as German school grades, the best answer gets the lowest number.
        clear = max(0.3, 1.8 / np.sqrt(real.sum()))
        self.reversed = lowest_is_best or bool(agreement[0] < -clear and agreement.max() < clear)
        slope = -EXPECTED_R if self.reversed else EXPECTED_R
        misses = target[:, None] - slope * blends / lengths
        doubts = np.einsum("ij,ij->j", misses, self.inverse @ misses) / NOISE
        weights = softmax(-doubts / 2 - prior.against_detail * _BLENDS)
        self.detail = float(weights @ _BLENDS)
        self.slopes = slope * np.array([1 - _BLENDS, _BLENDS]) / lengths @ weights

        self.dual = self.inverse @ (target - self._standard(graded) @ self.slopes)
        left_out = target - self.dual / np.diag(self.inverse)
        # A best guess is squeezed toward the middle. Stretching gives it the spread of the teacher's grades.
        self.stretch = _CLIPPED / np.clip(left_out[real].std(), 1 / _MOST_STRETCH, 1)
        self.left_out = self.mean + self.sd * self.stretch * left_out
        self.left_out_doubt = np.sqrt(1 / np.diag(self.inverse) - distrust)

    def _standard(self, features: Features) -> Floats:
        """(answers, 2): the score and the amount of detail."""
        return np.asarray((np.column_stack([features.score, features.size]) - self.centre) / self.spread)

    def _covariance(self, first: Features, second: Features) -> Floats:
        line = self.prior.slope * np.outer(self._standard(first)[:, 0], self._standard(second)[:, 0])
        return np.asarray(first.kernel(second, self.prior) + line + _LEVEL)

    def predict(self, features: Features) -> tuple[Floats, Floats]:
        """Each answer's grade, and the doubt about it in units that only compare."""
        covariance, standard = self._covariance(features, self.graded), self._standard(features)
        guess = standard @ self.slopes + covariance @ self.dual
        prior = features.variance(self.prior) + self.prior.slope * standard[:, 0] ** 2 + _LEVEL + NOISE
        doubt = np.sqrt(prior - np.einsum("ij,ij->i", covariance @ self.inverse, covariance))
        return self.mean + self.sd * self.stretch * guess, doubt


def most_telling(features: Features, prior: Prior, known: int, count: int) -> list[int]:
    """The rows whose grades would most lessen the doubt about all rows, one after another.

    The first `known` rows are graded already.
    """
    scores = (features.score - features.score.mean()) / (features.score.std() or 1)
    covariance = features.kernel(features, prior) + _PICK_SLOPE * np.outer(scores, scores) + 1
    told = covariance[known:, :known]
    seen = covariance[:known, :known] + NOISE * np.eye(known)
    covariance = covariance[known:, known:] - told @ np.linalg.solve(seen, told.T)
    picked: list[int] = []
    for _ in range(min(count, len(covariance))):
        gains = np.einsum("ij,ij->i", covariance, covariance) / (np.diag(covariance) + NOISE)
        gains[picked] = -1
        picked.append(best := int(gains.argmax()))
        covariance -= np.outer(covariance[best], covariance[best] / (covariance[best, best] + NOISE))
    return picked
