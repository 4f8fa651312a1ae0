"""Axis points as a grader reads and changes them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rubricspace.arrays import Floats, best_sum
from rubricspace.reports.class_summary import MISSING
from rubricspace.rubric import Axis
from rubricspace.scoring import Explanation, Scorer
from rubricspace.stats import to_step


def fit_points(points: Sequence[float], share: float, scorer: Scorer) -> list[float]:
    """Axis points in proportion to `points`, such that those that count make `share` of the full points.

    This spreads the adjustments over the axes. A missing idea never gains, so the total may fall short.
    """
    found, maxima = np.array(points, float), np.array([axis.points for axis in scorer.axes])
    ceilings = np.where(found < MISSING * maxima, found, maxima)
    factors = np.linspace(0, 1 / MISSING, 601)
    tries = np.minimum(factors[:, None] * found, ceilings)
    totals = best_sum(tries, scorer.rubric.best_of)
    return list(tries[np.abs(totals - share * scorer.points).argmin()].tolist())


def round_points(points: ArrayLike, maxima: Sequence[float], step: float) -> Floats:
    """Points (..., axes) in whole steps, or an axis's maximum, moving each total by half a step at most."""
    exact = np.clip(np.atleast_2d(points), 0, maxima)
    rounded = np.floor(exact / step + 1e-9) * step
    above, rows = np.minimum(rounded + step, maxima), np.arange(len(exact))
    for axes in np.argsort(above - exact, axis=1, kind="stable").T:
        rise, short = (above - rounded)[rows, axes], (exact - rounded).sum(axis=1)
        rounded[rows, axes] += rise * ((exact > rounded)[rows, axes] & (short >= rise / 2))
    return np.asarray(rounded.round(6).reshape(np.shape(points)))


def coarse_points(points: ArrayLike, axes: Sequence[Axis]) -> Floats:
    """Points (..., axes) as a teacher would give them: in halves, unless an axis is worth less."""
    return round_points(points, [axis.points for axis in axes], _step(axes))


def _step(axes: Sequence[Axis]) -> float:
    return min([0.5, *(axis.points for axis in axes)])


class Line(NamedTuple):
    """One line of a sum: a running total, or else a change to it."""

    reason: str
    value: float
    is_total: bool = False


def tally(found: Explanation) -> list[Line]:
    """From the `coarse_points` of a coverage score to the score, in lines that add up as they are shown."""
    axes, points = [each.axis for each in found.axes], [each.points for each in found.axes]
    exact, shown, step = sum(points), float(coarse_points(points, axes).sum()), _step(axes)
    lines = [Line("Points for the ideas found", shown, is_total=True)]
    for reason, change in found.adjustments:
        exact += change
        moved = round(float(to_step(exact, step)) - shown, 6)
        if moved * change > 0:
            lines.append(Line(reason, moved))
            shown += moved
    return lines


def mark_after(share: float, before: Sequence[float], after: Sequence[float], scorer: Scorer) -> float:
    """A mark, as a `share` of the scale, once the axis points change from `before` to `after`.

    It moves by as much as the points that count, so adjustments stay. No points and full points are final.
    """
    was, now = (float(best_sum(points, scorer.rubric.best_of)) for points in (before, after))
    if now != was and not 0 < now < scorer.points:
        return float(now > 0)
    return float(share + (now - was) / scorer.points)
