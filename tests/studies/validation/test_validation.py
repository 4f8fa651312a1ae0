from html import escape

import numpy as np
import pandas as pd
import pytest
from scipy import stats as reference
from sklearn.metrics import cohen_kappa_score, precision_score, recall_score

import rubricspace as rs
from rubricspace.bundled import ROOT
from rubricspace.reports.studies.validation import report
from rubricspace.studies.basis_change import basis_change
from rubricspace.studies.grades import read_sample
from rubricspace.studies.validation import Validation, validate
from rubricspace.studies.validation.verdict import on_groups

DARWIN = ROOT / "sample_data" / "darwin"


@pytest.fixture(scope="module")
def scorer():
    return rs.Scorer(rs.Rubric.load(DARWIN / "rubric.toml"), "coverage")


@pytest.fixture(scope="module")
def answers():
    return rs.read_answers(DARWIN / "answers.csv")


def value(table, statistic, method="Score", **labels):
    wanted = pd.Series({"statistic": statistic, "method": method, **labels})
    return table.loc[(table[wanted.index] == wanted).all(axis=1), "value"].item()


def simulated(scorer, n, noise, shift=0.0, rater_noise=1.0, **options):
    """Two raters and a score, each the true quality on 0 to 10 plus its own noise."""
    rng = np.random.default_rng(0)
    quality = np.linspace(0, 10, n)
    raters = {f"rater{k}": (quality + rng.normal(0, rater_noise, n)).round().clip(0, 10) for k in (1, 2)}
    table = pd.DataFrame({"text": ["word " * k for k in rng.integers(5, 50, n)], **raters})
    table["group"] = np.resize(["a", "b"], n)
    scores = (quality + rng.normal(0, noise, n) + np.resize(shift, n)).clip(0, 10)
    return Validation(scorer, read_sample(scorer.rubric, table), pd.DataFrame({"score": scores}), **options)


def test_the_example_matches_scipy_and_scikit_learn(scorer, answers):
    study, scores = validate(scorer, answers), scorer.score(answers["text"])
    grades = answers["grade"].astype(float)
    golden = rs.Scorer(scorer.rubric, "golden").score(answers["text"])["score"]
    halves = np.floor(2 * scores["score"] + 0.5)
    assert value(study.overall, "r") == pytest.approx(reference.pearsonr(scores["score"], grades).statistic)
    assert value(study.overall, "exact") == pytest.approx(np.mean(halves == 2 * grades))
    assert value(study.overall, "qwk") == pytest.approx(
        cohen_kappa_score(halves, 2 * grades, weights="quadratic", labels=range(21))
    )
    words = np.log1p(answers["text"].str.split().str.len())
    assert value(study.overall, "r", "Word count") == pytest.approx(words.corr(grades), abs=0.01)
    assert value(study.golden, "r", "Golden Summary") == pytest.approx(golden.corr(grades))
    assert value(study.golden, "r") == pytest.approx(golden.corr(scores["score"]))
    for axis in scorer.axes:
        column = f"axis:{axis.name}"
        assert value(study.axes, "r", axis=axis.name) == pytest.approx(
            scores[column].corr(answers[column].astype(float))
        )
    top = study.sample.thirds["high"]
    assert grades[top].min() > grades[~top].max()
    assert value(study.thirds, "r", subset="high") == pytest.approx(scores["score"][top].corr(grades[top]))


def test_an_answer_that_calibrated_is_judged_by_its_left_out_prediction(scorer, answers):
    used = answers[::2]
    tuned = scorer.calibrate(used["text"], used["grade"].astype(float))
    study = validate(tuned, answers.assign(text=answers["text"] + "\n"))
    assert study.answers["score"][::2].tolist() == pytest.approx(tuned.calibration.left_out)
    assert study.answers["score"][1::2].tolist() == pytest.approx(
        tuned.score(answers["text"][1::2])["score"].tolist()
    )


def test_random_grades_cannot_be_fitted_into_a_good_verdict(scorer, answers):
    grades = np.random.default_rng(0).integers(0, 11, len(answers))
    assert (
        validate(scorer.calibrate(answers["text"], grades), answers.assign(grade=grades)).verdict.level
        == "poor"
    )


def test_grades_on_another_scale_give_the_same_agreement(scorer, answers):
    own, percent = validate(scorer, answers), answers.assign(grade=answers["grade"].astype(float) * 10)
    for options in {}, {"scale": (0, 100)}:
        assert value(validate(scorer, percent, **options).overall, "smd") == pytest.approx(
            value(own.overall, "smd")
        )
    with pytest.raises(rs.InputError, match="does not fit in the range 0 to 10"):
        validate(scorer, percent, scale=(0, 10))


def test_no_criterion_is_judged_on_too_few_answers(scorer):
    assert {check.status for check in simulated(scorer, 14, 0.5).verdict.checks} == {"too few"}
    assert "too few" not in {check.status for check in simulated(scorer, 15, 0.5).verdict.checks}


def test_a_method_without_a_scale_is_judged_on_order_alone(scorer, answers):
    study = validate(rs.Scorer(scorer.rubric, "inbuilt"), answers)
    assert [check.statistic for check in study.verdict.checks] == ["r", "qwk"]
    assert "Only their order is judged" in " ".join(study.notes)


@pytest.mark.parametrize(
    ("settings", "level", "words"),
    [
        ({"n": 1000, "noise": 1}, "good", "agree with the grades well enough"),
        ({"n": 20, "noise": 1}, "unsure", "not certain"),
        ({"n": 10, "noise": 0}, "unsure", "too few"),
        ({"n": 1000, "noise": 6}, "poor", "do not agree"),
        ({"n": 1000, "noise": 1, "shift": 1.5}, "poor", "level is off"),
        ({"n": 1000, "noise": 2.3, "rater_noise": 0.1}, "poor", "second rater"),
    ],
)
def test_verdict(scorer, settings, level, words):
    verdict = simulated(scorer, **settings).verdict
    assert verdict.level == level
    assert words in verdict.headline


def test_raters_are_compared_with_each_other_and_one_by_one(scorer):
    study = simulated(scorer, 200, 1)
    first, second = study.sample.ratings.total.to_numpy().T
    assert value(study.raters, "qwk", "Raters") == pytest.approx(
        cohen_kappa_score(first, second, weights="quadratic")
    )
    assert value(study.raters, "r", rater="rater2") == pytest.approx(
        study.scores["score"].corr(pd.Series(second))
    )


def test_a_favoured_group_is_named_and_a_fair_one_is_not(scorer):
    unfair = simulated(scorer, 1000, 1, shift=[0.7, -0.7], group_columns=("group",))
    scores, grades = reference.zscore(unfair.scores["score"]), reference.zscore(unfair.sample.grades)
    assert value(unfair.groups, "dsm", subset="a") == pytest.approx((scores - grades)[::2].mean())
    assert '"a" (group)' in on_groups(unfair.groups)[0] and "higher" in on_groups(unfair.groups)[0]
    fair = simulated(scorer, 1000, 1, group_columns=("group",))
    assert on_groups(fair.groups) == ["Scores place every group where the grades do."]


def test_a_class_of_graded_blanks_gets_a_verdict_and_a_report(scorer):
    study = validate(scorer, pd.DataFrame({"text": [""] * 20, "grade": range(20)}))
    assert "same score" in study.verdict.headline
    assert "same score" in report(study)


def test_the_report_stands_alone_and_keeps_users_text_as_text(scorer, answers):
    name = "<b>Evening</b> & late"
    changed = answers.assign(
        group=answers["group"].replace("Morning", name), grade=["", *answers["grade"][1:]]
    )
    study = validate(scorer, changed, groups="group")
    page = report(study)
    assert escape(name) in page and name not in page
    assert "<script" not in page and "//" not in page
    assert page.count("<circle") == 4 * len(study.sample)
    assert answers["id"][0] in page.partition("Left out")[2]


@pytest.mark.parametrize(
    ("grades", "ends"),
    [
        ([3, 8], "0 to 10"),
        ([55, 87], "0 to 100"),
        ([0.2, 0.7], "0 to 1,"),
        ([2, 12] * 20, "2 to 12"),
        ([-1.5, 2], "-1.5 to 2"),
    ],
)
def test_the_grades_range_is_guessed_and_stated(scorer, grades, ends):
    table = pd.DataFrame({"grade": grades * 3}).assign(text="Darwin")
    assert f"taken to run from {ends}" in validate(scorer, table).paired.note


def test_precision_recall_and_misses_match_scikit_learn(scorer, answers):
    study, scores = validate(scorer, answers), scorer.score(answers["text"])
    for axis in scorer.axes:
        column = f"axis:{axis.name}"
        present, found = (table[column].astype(float) >= axis.points / 3 for table in (answers, scores))
        assert value(study.axes, "precision", axis=axis.name) == pytest.approx(
            precision_score(present, found)
        )
        assert value(study.axes, "recall", axis=axis.name) == pytest.approx(recall_score(present, found))
        assert (
            study.misses["id"][study.misses["axis"] == axis.name].tolist()
            == answers["id"][present != found].tolist()
        )


def test_the_methods_stand_side_by_side_uncalibrated(scorer, answers):
    grades = answers["grade"].astype(float)
    study = validate(scorer.calibrate(answers["text"], grades), answers)
    for name, method in ("Coverage", "coverage"), ("Inbuilt Rubric", "inbuilt"), ("Golden Summary", "golden"):
        own = rs.Scorer(scorer.rubric, method).score(answers["text"])["score"]
        assert value(study.methods, "r", name) == pytest.approx(own.corr(grades))
    assert "Log word count" in report(study) and "logarithm" in study.verdict.remarks[-1]


def test_the_change_of_basis_ends_at_inbuilt_rubrics_coordinates(scorer, answers):
    change = basis_change(scorer, read_sample(scorer.rubric, answers), 0, 1)
    before, after = (change.points[change.points["stage"] == stage] for stage in ("Before", "After"))
    inbuilt = rs.Scorer(scorer.rubric, "inbuilt").score(answers["text"])
    assert after[["x", "y"]].to_numpy() == pytest.approx(inbuilt.filter(like="axis:").iloc[:, :2], abs=1e-4)
    angle = np.radians(change.angle)
    assert before["y"].to_numpy() == pytest.approx(np.cos(angle) * after["x"] + np.sin(angle) * after["y"])


def test_a_space_that_knows_too_little_is_refused_alone_and_owns_up_when_joined(scorer, answers, tmp_path):
    (tmp_path / "three.txt").write_text("3 2\ndarwin 1 0\nselection 0 1\nfinch 1 1\n")
    space = rs.import_vectors(tmp_path / "three.txt", "en")
    with pytest.raises(rs.InputError, match=r"knows only \d% of the rubric's words"):
        rs.Scorer(scorer.rubric, space=space)
    study = validate(rs.Scorer(scorer.rubric, space=scorer.space.join(space)), answers)
    assert "scores rest on general word vectors" in study.notes[-1]
