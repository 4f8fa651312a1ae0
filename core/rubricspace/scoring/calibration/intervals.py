"""What a teacher's grades say about the scale, and how far the scores can be trusted."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rubricspace.arrays import Floats
from rubricspace.errors import InputError
from rubricspace.stats import step_of

MIN_GRADES = 8


@dataclass(frozen=True, eq=False)
class Calibration:
    """Graded answers, and the score that each gets when it is left out of the fit."""

    texts: tuple[str, ...]
    grades: Floats
    left_out: Floats
    doubt: Floats  # about each left-out score, in units that only compare
    ends: tuple[float, float] | None  # the worst and the best of the teacher's scale, if they were given
    rewards_detail: bool = False  # the grades follow how much an answer says more than its score

    @cached_property
    def error(self) -> float:
        """The mean distance between a grade and its left-out score."""
        return float(np.abs(self.grades - self.left_out).mean())

    @cached_property
    def step(self) -> float | None:
        return step_of(self.grades)

    def interval(self, scores: Floats, doubt: Floats) -> tuple[Floats, Floats]:
        """The 90% interval: as wide, for its doubt, as nine in ten left-out errors (the jackknife)."""
        errors = np.abs(self.grades - self.left_out)[self.doubt > 0] / self.doubt[self.doubt > 0]
        margin = doubt * np.quantile(errors, 0.9, method="weibull")
        margin *= 1 + 1 / len(errors)  # the scale and stretch were learnt from the left-out grades too
        ranked = np.sort(self.grades)
        # An extreme grade that was given twice is taken for an end of the scale.
        low, high = (
            sorted(self.ends)
            if self.ends
            else (
                ranked[0] if ranked[0] == ranked[1] else (0 if ranked[0] >= 0 else -np.inf),
                ranked[-1] if ranked[-1] == ranked[-2] else np.inf,
            )
        )
        return np.maximum(scores - margin, low), np.minimum(scores + margin, high)


def checked_scale(scale: Sequence[float] | None) -> tuple[float, float] | None:
    if scale is None:
        return None
    with suppress(TypeError, ValueError):
        worst, best = map(float, scale)
        if np.isfinite(worst - best):
            return worst, best
    raise InputError(f"The scale is {scale!r}. Give its worst and best grade, such as (0, 10).")


def checked_grades(grades: Iterable[float], count: int, ends: tuple[float, float] | None) -> Floats:
    """The grades as numbers, if a scale can be learnt from them."""
    try:
        values = np.array(list(grades), float)
    except (TypeError, ValueError) as error:
        raise InputError(f"Grades must be numbers ({error}).") from None
    if values.shape != (count,):
        raise InputError(f"There are {count} texts and {len(values)} grades. Give one grade for each text.")
    if not np.isfinite(values).all():
        row = np.flatnonzero(~np.isfinite(values))[0] + 1
        raise InputError(f"Text {row} has no grade. Leave ungraded answers out of the calibration.")
    if count < MIN_GRADES:
        raise InputError(
            f"Calibration needs at least {MIN_GRADES} graded answers and has {count}. Grade a few more."
        )
    if values.min() == values.max():
        raise InputError(
            f"Every grade is {values[0]:g}, which shows no scale. Grade some weaker and stronger answers."
        )
    if ends and not min(ends) <= values.min() < values.max() <= max(ends):
        raise InputError(
            f"The grades run from {values.min():g} to {values.max():g}, outside the scale of "
            f"{ends[0]:g} to {ends[1]:g}. Correct the scale or the grades."
        )
    return values
