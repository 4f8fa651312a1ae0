import numpy as np
import pytest

import rubricspace as rs
from rubricspace.scoring import Correction
from rubricspace.scoring.calibration import method as calibrated
from rubricspace.scoring.calibration.features import SUMMARY, Features
from rubricspace.scoring.calibration.gaussian_process import GaussianProcess
from rubricspace.scoring.constants import NOISE
from rubricspace.scoring.ideas.method import IdeaMethod
from rubricspace.text import tokenize


def test_calibration_learns_any_scale_and_leaves_the_old_scorer_alone(scorer, answers):
    before, grades = scorer.score(answers["text"]), 50 + 5 * answers["grade"]
    held_out = scorer.calibrate(answers["text"][:20], grades[:20]).score(answers["text"][20:])
    assert scorer.score(answers["text"]).equals(before) and scorer.calibration is None
    assert np.abs(held_out["score"].to_numpy() - grades[20:]).mean() < 6
    assert held_out["score"].std() == pytest.approx(grades[20:].std(), rel=0.2)


def test_intervals_hold_about_nine_in_ten_held_out_grades(scorer, answers):
    inside = []
    for seed in range(30):
        mixed = answers.sample(frac=1, random_state=seed)
        table = scorer.calibrate(mixed["text"][:20], mixed["grade"][:20]).score(mixed["text"][20:])
        inside.append(mixed["grade"][20:].reset_index(drop=True).between(table["low"], table["high"]).mean())
    assert 0.85 <= np.mean(inside) <= 0.95


def test_the_error_comes_from_left_out_grades(scorer, answers):
    noise = np.random.default_rng(0).integers(0, 11, len(answers))
    assert (
        scorer.calibrate(answers["text"], noise).calibration.error > 0.9 * np.abs(noise - noise.mean()).mean()
    )


def test_left_out_predictions_equal_refitting_without_the_answer(scorer, answers):
    reading = IdeaMethod(scorer.rubric, scorer.space, scorer.axes, None).read(tokenize(answers["text"][:12]))
    features, grades = Features.of(reading), answers["grade"][:12].to_numpy()
    process = GaussianProcess(features, grades, np.ones(12), SUMMARY, 1)
    standard = (np.column_stack([features.score, features.size]) - process.centre) / process.spread
    z, expected, target = standard[:, 0], standard @ process.slopes, (grades - grades.mean()) / grades.std()
    covariance = features.kernel(features, SUMMARY) + SUMMARY.slope * np.outer(z, z) + 10
    rest = np.linalg.solve(covariance[1:, 1:] + NOISE * np.eye(11), (target - expected)[1:])
    refitted = expected[0] + covariance[0, 1:] @ rest
    assert process.left_out[0] == pytest.approx(grades.mean() + grades.std() * process.stretch * refitted)


def test_a_blank_gets_the_worst_grade_of_the_scale(scorer, answers):
    good = answers[answers["grade"] >= 4]
    assert scorer.calibrate(good["text"], good["grade"]).score([""])["score"][0] == 4
    blank = scorer.calibrate(good["text"], good["grade"], scale=(0, 10)).score([""])
    assert blank.loc[0, ["score", "low", "high"]].tolist() == [0, 0, 0]


def test_a_graded_blank_or_a_doubled_answer_distorts_nothing(scorer, answers):
    real = answers[answers["grade"] > 1][:15]
    texts, grades = [*real["text"]], [*(50 + 5 * real["grade"])]
    plain = scorer.calibrate(texts, grades, scale=(0, 100)).calibration
    with_blank = scorer.calibrate([*texts, ""], [*grades, 0], scale=(0, 100)).calibration
    assert with_blank.left_out[:15] == pytest.approx(plain.left_out, abs=1.5)
    assert scorer.calibrate(texts * 3, grades * 3, scale=(0, 100)).calibration.error == pytest.approx(
        plain.error
    )


@pytest.mark.parametrize("method", ["coverage", "holistic"])
def test_a_scale_given_from_worst_to_best_keeps_its_direction(darwin, answers, method):
    fit = rs.Scorer(darwin, method).calibrate(answers["text"][:10], [2, 3] * 5, scale=(6, 1))
    assert (fit.score([""])["score"][0], fit.scale) == (6, (1, 6))


def test_a_scale_on_which_one_is_best(scorer, answers, darwin):
    german = scorer.calibrate(answers["text"][:12], 6 - answers["grade"][:12] / 2)
    blank, golden = german.score(["", darwin.golden[0]])["score"]
    assert blank == 6 and golden < 2


def test_grades_beyond_the_fit_are_held_out(scorer, answers, monkeypatch):
    monkeypatch.setattr(calibrated, "MOST_FITTED", 20)
    fit = scorer.calibrate(answers["text"], answers["grade"])
    same = np.isclose(fit.calibration.left_out, fit.score(answers["text"])["score"], atol=1e-4)
    assert 40 <= same.sum() < 50


@pytest.mark.parametrize("method", ["inbuilt", "golden"])
def test_the_published_methods_calibrate_too(darwin, answers, method):
    fit = rs.Scorer(darwin, method).calibrate(answers["text"], answers["grade"])
    assert fit.score(answers["text"])["score"].between(0, 10).all()
    assert np.corrcoef(fit.calibration.left_out, answers["grade"])[0, 1] > 0.5


def test_an_answer_unlike_the_graded_ones_is_flagged(scorer, answers):
    good = answers[answers["grade"] >= 6]
    fit = scorer.calibrate(good["text"], good["grade"])
    odd = "Hutton looked at the cliffs and the valleys, and he thought that rain wears mountains down slowly."
    assert ["unusual" in flags for flags in fit.score([odd, answers["text"][0]])["flags"]] == [True, False]


@pytest.mark.parametrize(
    ("grades", "message"),
    [
        ([1, 2, 3], "at least 8"),
        ([2] * 10, "Every grade is 2"),
        ([*range(9), None], "Text 10 has no grade"),
        (["good"] * 10, "must be numbers"),
        (range(20, 30), "outside the scale"),
    ],
)
def test_grades_that_show_no_scale_are_refused(scorer, answers, grades, message):
    with pytest.raises(rs.InputError, match=message):
        scorer.calibrate(answers["text"][: len(grades)], grades, scale=(0, 10))


def test_picks_span_the_class_and_pass_over_blanks_and_graded_answers(scorer, answers):
    first = scorer.pick(answers["text"], 10)
    assert np.ptp(answers["grade"][first]) >= 8
    later = scorer.calibrate(answers["text"][first], answers["grade"][first]).pick(answers["text"], 100)
    assert sorted(first + later) == answers.index[answers["text"] != ""].tolist()


def test_verdicts_on_the_graded_answers_do_not_flatter_the_error(scorer, answers):
    """The verdicts are noise and the grades are their sums, so nothing about a new answer can be learnt."""
    shares = np.random.default_rng(0).integers(0, 2, (len(answers), len(scorer.axes)))
    grades = shares @ [axis.points for axis in scorer.axes]
    said = [
        Correction(axis.id, text, share)
        for text, row in zip(answers["text"], shares, strict=True)
        for axis, share in zip(scorer.axes, row, strict=True)
    ]
    error = scorer.corrected(said).calibrate(answers["text"], grades).calibration.error
    assert error > 0.9 * np.abs(grades - grades.mean()).mean()
