"""Calibrated scores beside grades that did not calibrate them."""

import numpy as np
import pytest

from rubricspace.studies.validation.scale import from_calibration


@pytest.mark.parametrize(("best", "is_other"), [(10, True), (14, False), (20, False), (40, True)])
def test_grades_out_of_half_or_twice_as_much_are_on_another_scale(best, is_other):
    scores = np.linspace(0, 20, 11)
    paired = from_calibration(scores, (0, 20), np.linspace(0, best, 11)[:, None])
    assert paired.equated == is_other
    assert paired.scores.mean() == pytest.approx(best / 2 if is_other else 10)


def test_low_grades_on_the_very_scale_that_is_stated_are_left_alone():
    scores = np.linspace(0, 20, 11)
    paired = from_calibration(scores, (0, 20), np.linspace(0, 8, 11)[:, None], stated=(0, 20))
    assert not paired.equated and paired.scores.tolist() == scores.tolist()
