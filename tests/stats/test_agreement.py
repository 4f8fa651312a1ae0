import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy import nan
from scipy import stats as reference
from sklearn.metrics import accuracy_score, cohen_kappa_score, root_mean_squared_error

from rubricspace import stats

SCORES = np.array([3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8.0])
GRADES = np.array([2, 0, 3, 1, 3, 4, 1, 2, 4, 2, 2.5, 4])
SHROUT_FLEISS = np.array(
    [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7.0]]
)


def kappa(x, y):
    return cohen_kappa_score(np.int64(2 * x), np.int64(2 * y), weights="quadratic", labels=range(21))


def jackknife(statistic, *columns):
    n = len(columns[0])
    whole = statistic(*columns)
    pseudo = [n * whole - (n - 1) * statistic(*(np.delete(c, i, 0) for c in columns)) for i in range(n)]
    return reference.t.interval(0.95, n - 1, whole, reference.sem(pseudo))


@given(st.integers(0, 999))
def test_half_points_with_unused_grades_match_scikit_learn(seed):
    x, y = np.random.default_rng(seed).choice([0, 0.5, 1, 3, 4.5], (2, 30))
    assert stats.qwk(x, y).value == pytest.approx(kappa(x, y))
    assert stats.rmse(x, y) == pytest.approx(root_mean_squared_error(x, y))
    assert stats.agreement(x, y) == pytest.approx(accuracy_score(2 * x, 2 * y))


def test_adjacent_agreement_survives_decimal_steps():
    assert stats.agreement([0.3, 0.8, 0.1, nan], [0.4, 0.7, 0.3, 1], within=0.1) == pytest.approx(2 / 3)


def test_qwk_and_smd_match_rsmtool_12():
    assert stats.qwk(SCORES, GRADES).value == pytest.approx(0.4584103512)
    assert stats.smd(SCORES, GRADES).value == pytest.approx(0.9723990774)


def test_intervals_match_a_jackknife_that_really_leaves_answers_out():
    def smd(x, y):
        return (x.mean() - y.mean()) / np.sqrt((x.var(ddof=1) + y.var(ddof=1)) / 2)

    of_kappa = np.tanh(jackknife(lambda x, y: np.arctanh(kappa(x, y)), SCORES, GRADES))
    assert stats.qwk(SCORES, GRADES)[1:3] == pytest.approx(of_kappa)
    assert stats.smd(SCORES, GRADES)[1:3] == pytest.approx(jackknife(smd, SCORES, GRADES))


def test_loss_against_two_raters_matches_scikit_learn():
    def loss(scores, ratings):
        return kappa(*ratings.T) - kappa(scores.repeat(2), ratings.ravel())

    ratings = np.c_[GRADES, np.roll(GRADES, 1)]
    once = np.vstack([ratings, [3, nan]])
    expected = (loss(SCORES, ratings), *jackknife(loss, SCORES, ratings), 12)
    assert stats.qwk_loss(np.append(SCORES, 0), once) == pytest.approx(expected)


def test_icc_matches_the_example_of_shrout_and_fleiss():
    assert stats.icc(SHROUT_FLEISS) == pytest.approx((0.29, 0.62), abs=0.001)


def test_icc_with_gaps_matches_the_anova_of_r():
    ratings = SHROUT_FLEISS.copy()
    ratings[[1, 2, 5, 3], [1, 2, 2, 3]] = nan
    assert stats.icc(ratings) == pytest.approx((0.2819827874, 0.5624167514))


def test_prmse_matches_rsmtool_12():
    ratings = np.array(
        [[1, 3, 0, 4, 2, nan, 3, 2], [2, 3, nan, 4, nan, 1, nan, 3], [nan, 4, nan, 3, 2.5, 0, nan, nan]]
    )
    scores = np.array([1.2, 2.9, 0.6, 3.5, 2.8, 1.1, 2.2, 2.4])
    assert stats.prmse(scores, ratings.T) == pytest.approx(0.9907465825)


@pytest.mark.parametrize(
    "ratings", [np.zeros((0, 2)), np.ones((1, 2)), np.full((9, 2), 0.1), np.eye(5)[:, :1]]
)
def test_raters_who_show_nothing_give_nan(ratings):
    scores = ratings[:, 0]
    assert np.isnan(
        [*stats.icc(ratings), stats.prmse(scores, ratings), stats.qwk_loss(scores, ratings)[0]]
    ).all()


@pytest.mark.parametrize(
    ("grades", "step"), [([0, 3, nan], 1), ([0, 2.5], 0.5), ([1.25], 0.25), ([0.3, 7], 0.1), ([-1.547], None)]
)
def test_step_of_grades(grades, step):
    assert stats.step_of(grades) == step


@pytest.mark.parametrize(
    ("grades", "step"),
    [
        ([0, 25, 50, 75, 100], 25),
        ([0, 25, 50, 75, 100] * 20 + [60], 25),
        ([0, 2.5, 5, 7.5, 10] * 2, 2.5),
        ([0, 0.2, 0.4, 1] * 5, 0.2),
        ([0, 1, 2, 3, 4] * 24 + [2.5], 1),
        ([0, 1, 2, 2.5, 3] * 24, 0.5),
        ([0, 2, 4, 6, 8], 1),  # too few to tell
        ([0, 10] * 50, 1),
        ([0] * 100 + [0.5, 1], 0.5),
    ],
)
def test_a_step_may_be_wide_and_a_stray_grade_does_not_halve_it(grades, step):
    assert stats.step_of(grades) == step
    assert np.allclose(stats.to_step(grades, stats.step_of(grades, strays=0)), grades)


@given(st.integers(1, 200), st.floats(0, 1))
def test_a_share_has_wilsons_interval(n, part):
    hits = round(part * n)
    expected = reference.binomtest(hits, n).proportion_ci(method="wilson")
    assert stats.share(hits, n) == pytest.approx((hits / n, *expected, n), abs=1e-9)
