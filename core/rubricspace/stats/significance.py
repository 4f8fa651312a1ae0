"""Two-sided tests that correlations, means or distributions are equal."""

import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy  # loads scipy.stats, which takes a second, at its first use
from numpy.typing import ArrayLike

from rubricspace.arrays import Floats
from rubricspace.stats.correlation import directions
from rubricspace.stats.estimate import complete, fisher


class Outcome(NamedTuple):
    """A test's result. All of it is NaN if the data cannot decide."""

    statistic: float = np.nan
    df: float = np.nan
    p: float = np.nan


def williams(first: float, second: float, between: float, n: int) -> Outcome:
    """Williams's (1959) t that two methods, which correlate `between`, correlate equally with the grade.

    t = (r1 - r2) sqrt((n - 1)(1 + r12) / (2D(n - 1)/(n - 3) + mean(r1, r2)²(1 - r12)³)) on n - 3 degrees of
    freedom, where D is the determinant of the three correlations' matrix.
    """
    determinant = 1 - first**2 - second**2 - between**2 + 2 * first * second * between
    if n < 4 or np.isnan(determinant):
        return Outcome()
    if between > 1 - 1e-12:
        return Outcome(0.0, n - 3, 1.0)
    spread = 2 * (n - 1) / (n - 3) * max(determinant, 0) + (first + second) ** 2 / 4 * (1 - between) ** 3
    if spread <= 0:
        return Outcome()
    t = float((first - second) * np.sqrt((n - 1) * max(1 + between, 0) / spread))
    return Outcome(t, n - 3, float(2 * scipy.special.stdtr(n - 3, -abs(t))))


@dataclass(frozen=True, eq=False)
class Reliabilities:
    """Several methods' correlations with one set of `n` grades, and with each other."""

    r: Floats  # (methods,)
    between: Floats  # (methods, methods)
    n: int

    @classmethod
    def of(cls, scores: Floats, grades: Floats) -> "Reliabilities":
        """From complete `scores` (methods, answers)."""
        units = directions(np.vstack([grades, scores]))
        matrix = np.clip(units @ units.T, -1, 1)
        return cls(matrix[0, 1:], matrix[1:, 1:], len(grades))

    def take(self, methods: ArrayLike) -> "Reliabilities":
        rows = np.asarray(methods, int)
        return Reliabilities(self.r[rows], self.between[np.ix_(rows, rows)], self.n)

    @property
    def covariance(self) -> Floats:
        """The covariance of Fisher's z under normality (Dunn and Clark 1969; Steiger 1980).

        With q = 1 - rj² - rk², it is (rjk q - rj rk (q - rjk²) / 2) / ((1 - rj²)(1 - rk²)(n - 3)).
        """
        j = np.tanh(fisher(self.r))[:, None]
        rest = 1 - j**2 - j.T**2
        shared = self.between * rest - j * j.T * (rest - self.between**2) / 2
        return np.asarray(shared / ((1 - j**2) * (1 - j.T**2)) / (self.n - 3 if self.n > 3 else np.nan))

    def pair(self, first: int, second: int) -> Outcome:
        return williams(self.r[first], self.r[second], self.between[first, second], self.n)

    def contrast(self, weights: Floats) -> Outcome:
        """Chi-square that each row of `weights` (contrasts, methods) takes the methods' z to 0."""
        return _wald(weights @ fisher(self.r), weights @ self.covariance @ weights.T)

    def equal(self) -> Outcome:
        """Chi-square that all methods are equally reliable."""
        return self.contrast(np.diff(np.eye(len(self.r)), axis=0))

    def equal_to(self, other: "Reliabilities", weights: Floats | None = None) -> Outcome:
        """Chi-square that each method, or each contrast, is the same in an independent sample."""
        rows = np.eye(len(self.r)) if weights is None else weights
        gaps = fisher(self.r) - fisher(other.r)
        return _wald(rows @ gaps, rows @ (self.covariance + other.covariance) @ rows.T)


def _wald(gaps: Floats, covariance: Floats) -> Outcome:
    """gaps' covariance⁻¹ gaps. A method that repeats another adds no degree of freedom."""
    if not len(gaps) or not np.isfinite(covariance).all():
        return Outcome()
    variances, axes = np.linalg.eigh(covariance)
    real = variances > max(1e-9 * variances[-1], 1e-14)
    if not real.any():
        return Outcome(0.0, 0, 1.0)
    statistic = float(((gaps @ axes[:, real]) ** 2 / variances[real]).sum())
    return Outcome(statistic, int(real.sum()), float(scipy.special.chdtrc(real.sum(), statistic)))


def holm(p_values: ArrayLike) -> Floats:
    """Holm's (1979) step-down adjustment. NaN is no test and does not count."""
    p = np.array(p_values, float)
    order = np.argsort(p)[: np.isfinite(p).sum()]
    p[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return p


def kolmogorov_smirnov(first: ArrayLike, second: ArrayLike) -> Outcome:
    """The largest gap D between two samples' distributions, with an exact p up to 10,000 values. No `df`."""
    a, b = complete(first)[0], complete(second)[0]
    if not len(a) or not len(b):
        return Outcome()
    with warnings.catch_warnings(action="ignore"):  # SciPy warns when rounding takes an exact p just past 1
        test = scipy.stats.ks_2samp(a, b)
    return Outcome(float(test.statistic), p=float(test.pvalue))


def welch(first: ArrayLike, second: ArrayLike) -> Outcome:
    """Welch's t that two independent samples have the same mean. No `df`."""
    a, b = complete(first)[0], complete(second)[0]
    if min(len(a), len(b)) < 2 or np.ptp(a) + np.ptp(b) < 1e-12:
        return Outcome()
    # From the moments, because ttest_ind warns of a sample that does not vary.
    moments = (a.mean(), a.std(ddof=1), len(a), b.mean(), b.std(ddof=1), len(b))
    t, p = scipy.stats.ttest_ind_from_stats(*moments, equal_var=False)
    return Outcome(float(t), p=float(p))
