"""Statistics of several raters. `ratings` is (answers, raters), with NaN where a rater gave no grade."""

import numpy as np
from numpy.typing import ArrayLike

from rubricspace.arrays import Floats


def rater_mean(ratings: Floats) -> Floats:
    """Each answer's mean grade, or NaN if it has none."""
    counts = np.isfinite(ratings).sum(axis=1)
    return np.asarray(np.nansum(ratings, axis=1) / np.where(counts > 0, counts, np.nan))


def rater_pairs(ratings: Floats) -> tuple[Floats, Floats]:
    """Two (answers, pairs) arrays that hold every pair of an answer's grades, the earlier rater first."""
    missing = np.isnan(ratings)
    packed = np.take_along_axis(ratings, np.argsort(missing, axis=1, kind="stable"), axis=1)
    first, second = np.triu_indices((~missing).sum(axis=1).max(initial=0), 1)
    return packed[:, first], packed[:, second]


def icc(ratings: ArrayLike) -> tuple[float, float]:
    """ICC(2,1) and ICC(2,k) of Shrout and Fleiss (1979), over the answers with two grades or more.

    They are A / (A + N) and A / (A + N / k), for the variance A of answers and N of raters and error.
    With gaps, the variances are those of Henderson's method 3 and k is the harmonic mean count.
    """
    table = np.asarray(ratings, float)
    table = table[np.isfinite(table).sum(axis=1) > 1]
    table = table[:, np.isfinite(table).any(axis=0)]
    if len(table) < 2:
        return np.nan, np.nan
    answers, noise = _variances(table)
    k = 1 / np.mean(1 / np.isfinite(table).sum(axis=1))
    single, average = (
        answers / total if total > 1e-12 else np.nan for total in (answers + noise, answers + noise / k)
    )
    return float(single), float(average)


def _variances(table: Floats) -> tuple[np.float64, np.float64]:
    """The variance between answers, and that of raters and error together, in grade = answer + rater."""
    known = np.isfinite(table).astype(float)
    (n, k), cells = table.shape, known.sum()
    within_answers = np.nan_to_num(table - np.nanmean(table, axis=1, keepdims=True))
    within_raters = np.nan_to_num(table - np.nanmean(table, axis=0))
    design = np.diag(known.sum(axis=0)) - known.T @ (known / known.sum(axis=1, keepdims=True))
    totals = within_answers.sum(axis=0)
    severity, _, rank, _ = np.linalg.lstsq(design, totals, rcond=1e-10)
    of_raters = severity @ totals
    of_error = (within_answers**2).sum() - of_raters
    if cells <= n + rank:
        return np.float64("nan"), np.float64("nan")
    error = of_error / (cells - n - rank)
    answers = ((within_raters**2).sum() - of_error - (n + rank - k) * error) / (cells - k)
    return answers, (of_raters - rank * error) / (cells - n) + error


def prmse(scores: Floats, ratings: Floats) -> float:
    """1 - MSE(true grade | score) / Var(true grade), by Loukina and colleagues (2020).

    Some answers need two grades, from which the raters' error is estimated. If answer i has c[i] grades with
    mean G[i], C = Σc, and e is the pooled variance within answers, then
    Var(true) = (Σc(G - mean)² - (n - 1)e) / (C - Σc²/C) and MSE = (Σc(G - score)² - ne) / C.
    """
    kept = np.isfinite(scores) & np.isfinite(ratings).any(axis=1)
    scores, ratings = scores[kept], ratings[kept]
    counts, means = np.isfinite(ratings).sum(axis=1), rater_mean(ratings)
    n, cells = len(counts), counts.sum()
    if n < 2 or cells == n:
        return np.nan
    error = np.nansum((ratings - means[:, None]) ** 2) / (cells - n)
    spread = counts @ (means - np.nanmean(ratings)) ** 2
    true_variance = (spread - (n - 1) * error) / (cells - counts @ counts / cells)
    true_mse = (counts @ (means - scores) ** 2 - n * error) / cells
    return float(1 - true_mse / true_variance) if true_variance > 1e-12 else np.nan
