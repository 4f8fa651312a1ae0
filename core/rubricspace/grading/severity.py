"""Who marks harder or softer than the others on like answers.

    mark = the grader's level + what the answer's features predict + the answer's own merit + noise

Graders' plain means would blame whoever drew the weak answers. Here the features take out what the rubric can
see, and marks of one text (a second mark, or two students' identical words) share the merit that it cannot.
This is a linear model with a random intercept, fitted by restricted maximum likelihood (REML).
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rubricspace.arrays import Floats, Ints
from rubricspace.stats import Estimate

MIN_MARKS = 5  # of a grader who is to be compared
_MERIT_SHARES = 1 - np.geomspace(1, 0.002, 30)  # of the unexplained variance: the values that are tried


class _Fit(NamedTuple):
    deviance: float
    coefficients: Floats
    covariance: Floats
    freedom: int


def severity(marks: pd.DataFrame, features: pd.DataFrame, texts: "pd.Series[str]") -> dict[str, Estimate]:
    """By grader, their level less the mean level of the others, with its 95% interval. Below 0 is harder.

    All three have a row for each answer, and `marks` a column for each grader. A grader is left out who has
    too few marks, or whose answers are so unlike the others' that nothing can be said.
    """
    marks = marks.loc[:, marks.count() >= MIN_MARKS]
    if (graders := marks.shape[1]) < 2:
        return {}
    rows, columns = np.nonzero(marks.notna().to_numpy())
    given, seen = marks.to_numpy(float)[rows, columns], features.to_numpy(float)[rows]
    seen = seen[:, np.ptp(seen, axis=0) > 1e-9]
    design = np.hstack([np.eye(graders)[columns], (seen - seen.mean(axis=0)) / seen.std(axis=0)])
    if len(given) - np.linalg.matrix_rank(design) < 2:
        return {}
    same = pd.factorize(texts.to_numpy()[rows])[0]
    fit = min((_fit(design, given, same, share) for share in _MERIT_SHARES), key=lambda each: each.deviance)
    knowable, found = np.linalg.pinv(design) @ design, {}
    for column, grader in enumerate(marks.columns):
        contrast = np.zeros(design.shape[1])
        contrast[:graders], contrast[column] = -1 / (graders - 1), 1
        if np.allclose(contrast @ knowable, contrast, atol=1e-6):
            error = float(np.sqrt(contrast @ fit.covariance @ contrast))
            estimate = Estimate.around(float(contrast @ fit.coefficients), error, fit.freedom + 1)
            found[str(grader)] = estimate._replace(n=int((columns == column).sum()))
    return found


def _fit(design: Floats, given: Floats, same: Ints, share: float) -> _Fit:
    """Generalised least squares: taking a part of each text's mean away leaves its marks independent."""
    sizes, both = np.bincount(same), np.column_stack([design, given])
    spread = 1 + sizes * share / (1 - share)
    means = np.column_stack([np.bincount(same, column) / sizes for column in both.T])
    both = both - ((1 - spread**-0.5)[:, None] * means)[same]
    x, y = both[:, :-1], both[:, -1]
    left, singular, right = np.linalg.svd(x, full_matrices=False)
    kept = singular > singular[0] * 1e-9
    inverse = right[kept].T / singular[kept]
    coefficients, freedom = inverse @ (left[:, kept].T @ y), len(y) - int(kept.sum())
    variance = max(float(((y - x @ coefficients) ** 2).sum()) / freedom, 1e-12)
    deviance = freedom * np.log(variance) + np.log(spread).sum() + 2 * np.log(singular[kept]).sum()
    return _Fit(float(deviance), coefficients, variance * inverse @ inverse.T, freedom)
