"""Which window and step make coherence agree best with a grade, and whether it adds anything to length."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rubricspace.arrays import Floats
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


def sweep_windows(
    texts: Sequence[str | None],
    grades: ArrayLike,
    language: str | None = None,
    *,
    windows: Sequence[float] = SHARES,
    steps: Sequence[int] = STEPS,
    space: Space | None = None,
    progress: Callable[[float], object] = lambda share: None,
) -> pd.DataFrame:
    """A row for each window and step: r and QWK with the grades of coherence, of length, and of both.

    Each grade is predicted by least squares on all the other texts. Every row uses the same texts, so that
    rows compare; a window that is too small for over a fifth of the texts is left out.
    """
    settings = [Windows(window, step) for window, step in product(windows, steps)]
    graded, targets, lengths = _graded(texts, np.asarray(grades, float))
    features = np.empty((len(settings), len(graded), len(DISTANCES)))
    for i, text in enumerate(clean(graded, chosen_language(graded, language, space), space)):
        features[:, i] = [_features(text, setting) for setting in settings]
        if i % 25 == 0:
            progress(i / len(graded))
    measured = np.isfinite(features[:, :, 0])
    fitting = np.flatnonzero(measured.sum(axis=1) >= 0.8 * measured.sum(axis=1).max())
    kept = measured[fitting].all(axis=0)
    if kept.sum() < FEWEST:
        raise InputError(f"Only {kept.sum()} graded answers are long enough, and the sweep needs {FEWEST}.")
    return pd.DataFrame(_row(settings[i], features[i, kept], lengths[kept], targets[kept]) for i in fitting)


def _row(setting: Windows, features: Floats, lengths: Floats, grades: Floats) -> dict[str, float]:
    row = {"window": setting.share, "step": setting.step, "texts": len(grades)}
    predictors = {"coherence": features, "length": lengths, "both": np.hstack([features, lengths])}
    for name, columns in predictors.items():
        row[f"{name}_r"], row[f"{name}_qwk"] = _agreement(columns, grades)
    return row


def _graded(texts: Sequence[str | None], grades: Floats) -> tuple[list[str], Floats, Floats]:
    """The texts that have words and a grade, their grades, and their log lengths (texts, 1)."""
    if len(texts) != len(grades):
        raise InputError(f"There are {len(texts)} texts and {len(grades)} grades. Give one grade a text.")
    written = [text if isinstance(text, str) else "" for text in texts]
    lengths = tokenize(written).lengths
    usable = np.flatnonzero(np.isfinite(grades) & (lengths > 0) & (lengths <= MAX_WORDS))
    if len(usable) < FEWEST or np.ptp(grades[usable]) == 0:
        raise InputError(
            f"The sweep needs {FEWEST} graded answers or more, not all graded alike. There are {len(usable)}."
        )
    usable = np.sort(np.random.default_rng(0).permutation(usable)[:MOST])
    return [written[i] for i in usable], grades[usable], np.log(lengths[usable, None])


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
