"""Which window and step make coherence agree best with a grade, and whether it adds anything to length."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rubricspace.arrays import Floats, Ints
from rubricspace.cohesion import chosen_language
from rubricspace.cohesion.windows import DISTANCES, Cleaned, Windows, clean, distances
from rubricspace.errors import InputError
from rubricspace.spaces import Space
from rubricspace.stats import pearson, qwk, step_of, to_step
from rubricspace.text import MAX_WORDS, tokenize

SHARES = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
STEPS = (5, 10, 20)
FEWEST = 20  # graded texts; five numbers are fitted to them
MOST = 2000  # more are sampled


class Sweep(NamedTuple):
    """`left_out` gives the reason by position among the texts. `too_small` are dropped settings."""

    table: pd.DataFrame
    left_out: dict[int, str]
    too_small: list[Windows]


def sweep_windows(
    texts: Sequence[str | None],
    grades: ArrayLike,
    language: str | None = None,
    *,
    windows: Sequence[float] = SHARES,
    steps: Sequence[int] = STEPS,
    space: Space | None = None,
    progress: Callable[[float], object] = lambda share: None,
) -> Sweep:
    """A row for each window and step: r and QWK with the grades of coherence, of log length, and of both.

    Each grade is predicted by least squares on all the other texts. Every row uses the same texts, so that
    rows compare; a window that is too small for over a fifth of the texts is left out.
    """
    settings = [Windows(window, step) for window, step in product(windows, steps)]
    grades = np.asarray(grades, float)
    lengths, reasons = _screened(texts, grades)
    rows = np.flatnonzero(reasons == "")
    graded = [str(texts[row]) for row in rows.tolist()]
    features = np.empty((len(settings), len(graded), len(DISTANCES)))
    for i, text in enumerate(clean(graded, chosen_language(graded, language, space), space)):
        features[:, i] = [_features(text, setting) for setting in settings]
        if i % 25 == 0:
            progress(i / len(graded))
    measured = np.isfinite(features[:, :, 0])
    fits = measured.sum(axis=1) >= 0.8 * measured.sum(axis=1).max()
    kept = measured[fits].all(axis=0)
    if kept.sum() < FEWEST:
        raise InputError(f"Only {kept.sum()} graded answers are long enough, and the sweep needs {FEWEST}.")
    reasons[rows[~kept]] = "Too short for the smallest window"
    used = np.log(lengths[rows[kept], None]), grades[rows[kept]]
    return Sweep(
        pd.DataFrame(_row(settings[i], features[i, kept], *used) for i in np.flatnonzero(fits)),
        {row: reason for row, reason in enumerate(reasons.tolist()) if reason},
        [setting for setting, fit in zip(settings, fits, strict=True) if not fit],
    )


def _row(setting: Windows, features: Floats, lengths: Floats, grades: Floats) -> dict[str, float]:
    row = {"window": setting.share, "step": setting.step, "texts": len(grades)}
    predictors = {"coherence": features, "length": lengths, "both": np.hstack([features, lengths])}
    for name, columns in predictors.items():
        row[f"{name}_r"], row[f"{name}_qwk"] = _agreement(columns, grades)
    return row


def _screened(texts: Sequence[str | None], grades: Floats) -> tuple[Ints, NDArray[np.object_]]:
    """Each text's length, and why it cannot be used, or ""."""
    if len(texts) != len(grades):
        raise InputError(f"There are {len(texts)} texts and {len(grades)} grades. Give one grade a text.")
    lengths = tokenize([text if isinstance(text, str) else "" for text in texts]).lengths
    reasons = np.full(len(texts), "", object)
    reasons[lengths > MAX_WORDS] = f"Over {MAX_WORDS:,} words"
    reasons[lengths == 0] = "No text that can be read"
    reasons[~np.isfinite(grades)] = "No grade"
    usable = np.flatnonzero(reasons == "")
    if len(usable) < FEWEST or np.ptp(grades[usable]) == 0:
        raise InputError(
            f"The sweep needs {FEWEST} graded answers or more, not all graded alike. There are {len(usable)}."
        )
    reasons[np.random.default_rng(0).permutation(usable)[MOST:]] = f"Not among the {MOST:,} drawn at random"
    return lengths, reasons


def _features(text: Cleaned, setting: Windows) -> list[float]:
    try:
        return list(distances(text.points(*setting.over(len(text.terms)))).values())
    except InputError:
        return [np.nan] * len(DISTANCES)


def _agreement(features: Floats, grades: Floats) -> tuple[float, float]:
    """r, and QWK on the grades' own steps, of leave-one-out predictions."""
    design = np.column_stack([np.ones(len(grades)), features])
    inverse = np.linalg.pinv(design, 1e-7)
    leverage = np.einsum("ij,ji->i", design, inverse)
    left_out = grades - (grades - design @ (inverse @ grades)) / np.maximum(1 - leverage, 1e-9)
    predicted = np.clip(left_out, grades.min(), grades.max())
    step = step_of(grades)
    rounded = to_step(predicted, step) if step else predicted
    return pearson(predicted, grades).value, qwk(rounded, grades).value
