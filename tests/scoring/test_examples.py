"""The default score agrees with the examples' grades, which are model-labelled."""

import pytest

import rubricspace as rs
from rubricspace.bundled import ROOT


@pytest.mark.parametrize("example", ["darwin", "strangler_trees"])
def test_the_scores_follow_the_grades(example):
    folder = ROOT / "sample_data" / example
    scorer = rs.Scorer(rs.Rubric.load(folder / "rubric.toml"))
    answers = rs.read_answers(folder / "answers.csv")[::3].reset_index(drop=True)
    scores, grades = scorer.score(answers["text"])["score"], answers["grade"].astype(float)
    assert scores.corr(grades) > 0.85
    assert (scores - grades).abs().mean() < 0.15 * scorer.points
