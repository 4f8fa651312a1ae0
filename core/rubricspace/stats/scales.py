"""Scales: the step that grades are in, rounding to a step, conversion, and standard scores."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rubricspace.arrays import Floats
from rubricspace.stats.estimate import complete

_STEPS = (1.0, 0.5, 0.25, 0.1)


def step_of(grades: ArrayLike) -> float | None:
    """The coarsest of 1, 1/2, 1/4 and 1/10 that every grade is a multiple of. None for continuous grades."""
    (known,) = complete(np.ravel(np.asarray(grades)))
    return next((s for s in _STEPS if np.allclose(known / s, np.round(known / s), 0, 1e-6)), None)


def to_step(values: ArrayLike, step: float) -> Floats:
    """The nearest multiples of `step`. Halves round upward, even where 0.35 / 0.1 falls just short of 3.5."""
    rounded: Floats = np.round(np.floor(np.divide(values, step) + 0.5 + 1e-9) * step, 9)
    return rounded


def rescale(values: Any, old: tuple[Any, Any], new: tuple[float, float]) -> Any:
    """Values on a scale from `old[0]` to `old[1]`, in proportion on one from `new[0]` to `new[1]`."""
    return new[0] + (values - old[0]) / (old[1] - old[0]) * (new[1] - new[0])


def round_step(least: float) -> float:
    """The smallest of ... 0.5, 1, 2, 5, 10, 20 ... that is at least `least`, which is above 0."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


def standardised(values: Floats) -> Floats:
    """With mean 0 and population SD 1, or all 0 if they do not vary."""
    return np.asarray((values - values.mean()) / (values.std() if np.ptp(values) > 1e-12 else np.inf))
