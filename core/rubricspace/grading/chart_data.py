"""A class of any size, reduced to what a chart can show."""

import math

import numpy as np
import pandas as pd

from rubricspace.arrays import Floats
from rubricspace.stats import round_step

_BARS = 21
_COLUMNS = 250


def distribution(values: Floats, scale: tuple[float, float, float] | None) -> pd.DataFrame:
    """The number of `answers` in each `range`. On a scale (low, high, step), a range holds whole steps."""
    low, high, step = scale or _own_scale(values)
    marks = np.append(np.arange(low, high - step / 1e6, step), high).round(6) + 0.0
    size = math.ceil(len(marks) / _BARS)
    bars = np.searchsorted((marks[1:] + marks[:-1]) / 2, values, "right") // size
    ends = [(marks[first], marks[first : first + size][-1]) for first in range(0, len(marks), size)]
    ranges = [f"{first:g}" if first == last else f"{first:g}–{last:g}" for first, last in ends]
    return pd.DataFrame({"range": ranges, "answers": np.bincount(bars, minlength=len(ranges))})


def _own_scale(values: Floats) -> tuple[float, float, float]:
    """Round figures that span the values."""
    step = round_step(max(float(np.ptp(values)), 0.01) / (_BARS - 3))
    return math.floor(values.min() / step) * step, math.ceil(values.max() / step) * step, step


def heat_map(shares: pd.DataFrame, names: "pd.Series[str]") -> tuple[pd.DataFrame, int]:
    """Cells (place, student, axis, share) for students in the order of `shares`, and how many share a column.

    In a large class a column is the mean of a run of students.
    """
    pooled = math.ceil(len(shares) / _COLUMNS)
    means = shares.groupby(np.arange(len(shares)) // pooled).mean()
    students = names[shares.index[::pooled]].to_numpy()
    if pooled > 1:
        students = np.array([f"{i + 1} to {min(i + pooled, len(shares))}" for i in means.index * pooled])
    cells = pd.Series(means.stack(), name="share").rename_axis(["place", "axis"]).reset_index()
    return cells.assign(student=students[cells["place"]]), pooled
