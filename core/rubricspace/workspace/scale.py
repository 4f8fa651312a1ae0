"""The teacher's scale: the marks that can go to the gradebook."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rubricspace.errors import InputError
from rubricspace.stats import rescale, to_step

MAX_MARK = 100_000


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    step: float
    lowest_is_best: bool = False  # as with German school grades, 1 to 6

    def __post_init__(self) -> None:
        if not -MAX_MARK <= self.low < self.high <= MAX_MARK:
            raise InputError(
                f"The scale runs from {self.low:g} to {self.high:g}. Put the highest mark above the lowest, "
                f"and keep both within {MAX_MARK:,}."
            )
        if not 0.001 <= self.step <= self.high - self.low:
            raise InputError(f"A step of {self.step:g} does not fit the scale. Try 1, 0.5 or 0.25.")

    @classmethod
    def out_of(cls, high: float) -> "Scale":
        """From 0 to a maximum that a file states."""
        return cls(0, high, 1 if high > 20 else 0.5 if high > 2 else min(0.25, high))

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}" + f" ({self.low:g} is best)" * self.lowest_is_best

    @property
    def ends(self) -> tuple[float, float]:
        """The worst mark and the best."""
        return (self.high, self.low) if self.lowest_is_best else (self.low, self.high)

    def snap(self, values: Any) -> Any:
        """The nearest marks, with halves rounded up. The highest mark is one even if it is between steps."""
        inside = np.clip(values, self.low, self.high)
        stepped = self.low + to_step(inside - self.low, self.step)
        beyond = self.high - inside <= np.abs(stepped - inside)
        return np.round(stepped + beyond * (self.high - stepped), 6)

    def convert(self, values: Any, worst: Any, best: Any) -> Any:
        """Values that ran from `worst` to `best`, in proportion on this scale."""
        return np.clip(np.round(rescale(values, (worst, best), self.ends), 6), self.low, self.high)

    def mark_at(self, share: Any) -> Any:
        """The mark, before rounding, that lies this share of the way from the worst mark to the best."""
        return rescale(share, (0, 1), self.ends)

    def share_of(self, mark: Any) -> Any:
        return rescale(mark, self.ends, (0, 1))

    def is_turned(self, other: "Scale") -> bool:
        """Whether the other scale has the same ends, with the best and the worst changing places."""
        return self.ends == other.ends[::-1]

    def check(self, grade: float) -> None:
        if not self.low <= grade <= self.high:
            raise InputError(f"The grade {grade:g} is outside the scale, {self}. Change it, or the scale.")
