"""A statistic with its 95% interval, and the ways of making one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rubricspace.arrays import Floats

NORMAL_975 = 1.959963984540054


class Estimate(NamedTuple):
    """A statistic of `n` cases and its 95% interval."""

    value: float
    low: float
    high: float
    n: int

    @classmethod
    def undefined(cls, n: int) -> "Estimate":
        return cls(np.nan, np.nan, np.nan, n)

    @classmethod
    def around(cls, value: float, error: float, n: int) -> "Estimate":
        """Student's interval for a standard `error`."""
        margin = special.stdtrit(n - 1, 0.975) * error
        return cls(float(value), float(value - margin), float(value + margin), n)


def complete(*columns: ArrayLike) -> Floats:
    """The columns as rows (columns, cases), without the cases that miss a value."""
    rows = np.array(columns, float)
    kept: Floats = rows[:, np.isfinite(rows).all(axis=0)]
    return kept


def fisher(r: ArrayLike) -> Floats:
    """Fisher's z = atanh r, kept finite at r = ±1."""
    z: Floats = np.arctanh(np.clip(np.asarray(r, float), -1 + 1e-12, 1 - 1e-12))
    return z


def mean(values: ArrayLike) -> Estimate:
    (known,) = complete(values)
    n = len(known)
    if not n:
        return Estimate.undefined(0)
    return Estimate.around(known.mean(), known.std(ddof=1) / np.sqrt(n) if n > 1 else np.nan, n)


def share(hits: int, n: int) -> Estimate:
    """A proportion with Wilson's score interval, which holds at 0 and 1 too."""
    if not n:
        return Estimate.undefined(0)
    square = NORMAL_975**2
    middle = (hits + square / 2) / (n + square)
    margin = NORMAL_975 * np.sqrt(hits * (n - hits) / n + square / 4) / (n + square)
    return Estimate(hits / n, max(float(middle - margin), 0), min(float(middle + margin), 1), n)


def jackknife(samples: Floats) -> Estimate:
    """From a statistic of all n cases followed by its n values with one case left out."""
    n = len(samples) - 1
    return Estimate.around(samples[0], np.sqrt((n - 1) * samples[1:].var()), n)
