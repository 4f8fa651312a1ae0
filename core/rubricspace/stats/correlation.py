"""Correlations with Fisher's interval."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rubricspace.arrays import Floats
from rubricspace.stats.estimate import NORMAL_975, Estimate, complete, fisher

_ROUNDING = 1e-9  # variation below this share of the values' size is rounding error


def directions(rows: Floats, sizes: Floats | None = None) -> Floats:
    """Each row centred and of length 1, or NaN if it does not vary. Their dot products are correlations."""
    centred = rows - rows.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    floors = _ROUNDING * np.linalg.norm(rows if sizes is None else sizes, axis=1, keepdims=True)
    units: Floats = centred / np.where(lengths > floors, lengths, np.nan)
    return units


def _estimate(r: float, n: int, lost: int = 3, variance: float = 1.0) -> Estimate:
    """The interval tanh(atanh r ± 1.96 sqrt(variance / (n - lost)))."""
    r = float(np.clip(r, -1, 1))
    margin = NORMAL_975 * np.sqrt(variance / (n - lost)) if n > lost else np.nan
    low, high = np.tanh(fisher(r) + np.array([-margin, margin])).tolist()
    return Estimate(r, low, high, n)


def _r(pair: Floats, sizes: Floats | None = None) -> float:
    return float(np.dot(*directions(pair, sizes))) if pair.shape[1] >= 3 else np.nan


def pearson(x: ArrayLike, y: ArrayLike) -> Estimate:
    pair = complete(x, y)
    return _estimate(_r(pair), pair.shape[1])


def correlations(rows: Floats, y: Floats) -> Floats:
    """Pearson's r of each of `rows` (methods, cases) with `y`. Nothing may be missing."""
    units = directions(np.vstack([y, rows]))
    return np.asarray(np.clip(units[1:] @ units[0], -1, 1))


def spearman(x: ArrayLike, y: ArrayLike) -> Estimate:
    """Pearson's r of the mid-ranks, with the variance (1 + r²/2) / (n - 3) of Bonett and Wright (2000)."""
    pair = complete(x, y)
    r = _r(pd.DataFrame(pair.T).rank().to_numpy().T)
    return _estimate(r, pair.shape[1], variance=1 + r**2 / 2)


def beyond_length(scores: ArrayLike, grades: ArrayLike, words: ArrayLike) -> Estimate:
    """The partial correlation of scores and grades, given log(1 + words) and its square."""
    rows = complete(scores, grades, words)
    pair, n = rows[:2], rows.shape[1]
    if n < 5:
        return Estimate.undefined(n)
    length = np.vander(np.log1p(rows[2]), 3)
    fit, _, rank, _ = np.linalg.lstsq(length, pair.T)
    return _estimate(_r(pair - (length @ fit).T, sizes=pair), n, lost=2 + int(rank))
