"""How close proposals come to a grader's marks, judged only on grades that the fit has not seen."""

from dataclasses import dataclass

import numpy as np

from rubricspace.scoring import Calibration


@dataclass(frozen=True)
class ProposalError:
    """Left-out errors on the grades' scale."""

    grades: int
    error: float  # the mean distance between a grade and its proposal
    guess_error: float  # the same, had every answer been given the mean of the other grades
    within: float  # a distance of a whole number of steps, about a tenth of the scale
    share_within: float  # of the proposals, once rounded, that lie so near

    @property
    def useful(self) -> bool:
        """Whether the proposals beat giving everyone the same mark."""
        return self.error < self.guess_error


def measure_error(calibration: Calibration, width: float, step: float) -> ProposalError:
    """Sum up a calibration for a scale `width` marks wide that goes in steps of `step`."""
    grades = calibration.grades
    others = (grades.sum() - grades) / (len(grades) - 1)
    within = max(1, round(width / 10 / step)) * step
    near = np.abs(grades - calibration.left_out) < within + step / 2
    return ProposalError(
        len(grades), calibration.error, float(np.abs(grades - others).mean()), within, float(near.mean())
    )
