import pandas as pd
import pytest

from rubricspace.bundled import ROOT
from rubricspace.rubric import Rubric
from rubricspace.spaces import resolve_space
from rubricspace.studies.design import overlap, weak_descriptors

EXAMPLES = pytest.mark.parametrize("name", ["darwin", "strangler_trees"])


@EXAMPLES
def test_axis_grades_stay_within_their_points_and_add_up(name):
    rubric = Rubric.load(ROOT / "sample_data" / name / "rubric.toml")
    answers = pd.read_csv(ROOT / "sample_data" / name / "answers.csv")
    grades = answers[[f"axis:{axis.name}" for axis in rubric.axes]]
    assert grades.max().tolist() == [axis.points for axis in rubric.axes]
    assert grades.sum(axis=1).tolist() == answers["grade"].tolist()


@EXAMPLES
@pytest.mark.parametrize("space", ["default", "lsa"])
def test_the_rubric_passes_its_own_checks_in_both_spaces(name, space):
    rubric = Rubric.load(ROOT / "sample_data" / name / "rubric.toml")
    assert all(5 <= len(axis.descriptors) <= 8 for axis in rubric.axes)
    assert weak_descriptors(rubric, resolve_space(rubric, space)) == []
    assert overlap(rubric.axes, resolve_space(rubric, space)).advice == []
