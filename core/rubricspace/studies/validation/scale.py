"""Putting scores on the grades' scale, so that their levels can be compared and not only their order."""

from dataclasses import dataclass

import numpy as np

from rubricspace import stats
from rubricspace.arrays import Floats
from rubricspace.studies.sample import Range

_WHOLE_SCALE = 100  # a class this large is taken to reach both ends of its scale
_NEAR_TOP = 0.6  # the share of its scale that the best grade of any class is taken to reach
_USUAL_TOPS = (1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 25, 30, 40, 50, 100)


@dataclass(frozen=True, eq=False)
class Paired:
    """Scores (answers,) on the scale of `ratings` (answers, raters)."""

    scores: Floats
    ratings: Floats
    note: str
    equated: bool = False  # given the grades' mean and spread, so that a difference in level cannot show

    @property
    def grades(self) -> Floats:
        return stats.rater_mean(self.ratings)

    @property
    def step(self) -> float | None:
        return stats.step_of(self.ratings)

    @property
    def rounded(self) -> Floats:
        step = self.step
        return stats.to_step(self.scores, step) if step else self.scores

    @property
    def band(self) -> float:
        """The step of the raters' mean, or a wider one that sorts them into a dozen bands at most."""
        least = float(np.nanmax(self.ratings) - np.nanmin(self.ratings)) / 11
        step = stats.step_of(self.grades)
        return step if step and step >= least else stats.round_step(least)


def from_points(scores: Floats, points: float, ratings: Floats, stated: Range | None = None) -> Paired:
    """Scores that run from 0 to `points`, in proportion on the grades' stated or apparent range."""
    low, high = stated or apparent_range(ratings, points)
    note = f"Grades {'run' if stated else 'are taken to run'} from {low:.4g} to {high:.4g}"
    if (low, high) == (0, points):
        return Paired(scores, ratings, f"{note}, as the rubric's points do.")
    note += f", so scores of 0 to {points:g} points were converted in proportion."
    return Paired(stats.rescale(scores, (0, points), (low, high)), ratings, note)


def from_calibration(scores: Floats, scale: Range, ratings: Floats, stated: Range | None = None) -> Paired:
    """Calibrated scores as they are, unless these grades are on another scale: `stated`, or plainly so."""
    if stated and stated != scale:
        note = "Scores of {:g} to {:g} were converted in proportion to these grades' range, {:g} to {:g}."
        return Paired(stats.rescale(scores, scale, stated), ratings, note.format(*scale, *stated))
    if stated or _NEAR_TOP <= np.nanmax(np.abs(ratings)) / np.abs(scale).max() <= 1 / _NEAR_TOP:
        return Paired(scores, ratings, "Scores are on the scale of the grades that calibrated them.")
    return equated(
        scores, ratings, "These grades are on another scale than the ones that calibrated the scores"
    )


def equated(scores: Floats, ratings: Floats, why: str = "This method's scores have no scale") -> Paired:
    grades = stats.rater_mean(ratings)
    level = np.nanmean(grades) + stats.standardised(scores) * np.nanstd(grades)
    note = f"{why}, so scores were given the grades' mean and spread. Only their order is judged."
    return Paired(level.clip(np.nanmin(ratings), np.nanmax(ratings)), ratings, note, equated=True)


def apparent_range(ratings: Floats, points: float) -> Range:
    """Up to the rubric's points or another usual top, if the best grade nears it, or else to that."""
    low, high = float(np.nanmin(ratings)), float(np.nanmax(ratings))
    whole = np.isfinite(ratings).any(axis=1).sum() >= _WHOLE_SCALE
    near = [top for top in (points, *_USUAL_TOPS) if (0.9 if whole else _NEAR_TOP) * top <= high <= top]
    if low == high:
        return 0, points
    if low < 0 or not near:
        return (low if whole else min(low, 0)), high
    return (low if whole and low <= 2 and near[0] != points else 0), near[0]
