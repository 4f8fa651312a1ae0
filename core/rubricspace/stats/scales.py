"""Scales: the step that grades are in, rounding to a step, conversion, and standard scores."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rubricspace.arrays import Bools, Floats
from rubricspace.stats.estimate import complete

_STEPS = (1.0, 0.5, 0.25, 0.1)
_STRAYS = 0.04  # the share of grades that may lie between the steps
_BY_CHANCE = 0.001


def step_of(grades: ArrayLike, strays: float = _STRAYS) -> float | None:
    """The step that grades go in, but for a few `strays`. None for continuous grades.

    It is the coarsest of 1, 1/2, 1/4 and 1/10 that fits, or a multiple of that, such as 25, if the grades
    have three levels or more and are too many to fall on it by chance.
    """
    (known,) = complete(np.ravel(np.asarray(grades)))
    levels, counts = np.unique(known[known != 0], return_counts=True)  # zero is on every step

    def on(step: float) -> Bools:
        return np.asarray(np.isclose(levels / step, np.round(levels / step), 0, 1e-6))

    def fits(step: float) -> bool:
        return bool(counts[~on(step)].sum() <= strays * counts.sum())

    def is_shown(step: float, times: int) -> bool:
        return bool(on(step).sum() + (known == 0).any() >= 3 and times ** -float(counts.sum()) < _BY_CHANCE)

    if (fine := next(filter(fits, _STEPS), None)) is None:
        return None
    most = min(round(np.abs(levels).max(initial=0) / fine), 100)
    coarser = ((round(fine * times, 9), times) for times in range(most, 1, -1))
    return next((step for step, times in coarser if fits(step) and is_shown(step, times)), fine)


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
