"""Scores agree with the examples' grades, which are model-labelled. `coverage` runs with no model at hand."""

import pytest

import rubricspace as rs
from rubricspace.bundled import ROOT


@pytest.mark.parametrize(("method", "every"), [("meaning", 3), ("coverage", 1)])
@pytest.mark.parametrize("example", ["darwin", "strangler_trees"])
def test_the_scores_follow_the_grades(example, method, every):
    folder = ROOT / "sample_data" / example
    scorer = rs.Scorer(rs.Rubric.load(folder / "rubric.toml"), method)
    answers = rs.read_answers(folder / "answers.csv")[::every].reset_index(drop=True)
    scores, grades = scorer.score(answers["text"])["score"], answers["grade"].astype(float)
    assert scores.corr(grades) > 0.85
    assert scores.corr(grades) > answers["text"].str.split().str.len().corr(grades)
    assert (scores - grades).abs().mean() < 0.15 * scorer.points
