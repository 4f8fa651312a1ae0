from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubricspace import stats
from rubricspace.stats import Reliabilities

# The R package cocor 1.1.4: its arguments, then t and p of williams1959, then z and p of dunn1969.
COCOR = [
    ((0.4, 0.5, 0.1, 103), (-0.8912799048, 0.3749185175), (-0.8892367059, 0.3738758797)),
    ((0.78, 0.47, 0.6, 85), (4.897590173, 4.800358105e-06), (4.619367825, 3.849109822e-06)),
    ((-0.2, 0.3, -0.4, 20), (-1.2943242592, 0.2128602530), (-1.2741033845, 0.2026267791)),
]


@pytest.mark.parametrize(("given_values", "williams", "dunn"), COCOR)
def test_two_methods_match_cocor(given_values, williams, dunn):
    methods, n = two_methods(*given_values), given_values[-1]
    assert methods.pair(0, 1) == pytest.approx((williams[0], n - 3, williams[1]))
    assert methods.equal() == pytest.approx((dunn[0] ** 2, 1, dunn[1]))


def test_two_assignments_match_fishers_test_in_cocor():
    first, second = (Reliabilities(np.array([r]), np.eye(1), n) for r, n in [(0.67, 81), (0.47, 85)])
    assert first.equal_to(second) == pytest.approx((1.90102733682**2, 1, 0.05729843206))


def two_methods(first, second, between, n):
    return Reliabilities(np.array([first, second]), np.array([[1, between], [between, 1]]), n)


def test_williams_gives_howells_worked_example():
    """Howell, Statistical Methods for Psychology, 6th edition, p. 262, as Weaver (2012) works it out at
    imaging.mrc-cbu.cam.ac.uk/statswiki/FAQ/Will."""
    assert stats.williams(0.80, 0.72, 0.89, 26) == pytest.approx((1.361, 23, 0.187), abs=5e-4)


def test_both_tests_give_the_worked_examples_in_rmcorrs_manual():
    """The R package's article "Comparing Correlations". It prints the overlapping r to four places."""
    walks = two_methods(0.8066, 0.2383, 0.2255, 177)
    assert walks.pair(0, 1)[:2] == pytest.approx((9.3823, 174), rel=2e-4)
    assert walks.equal()[:2] == pytest.approx((8.7407**2, 1), rel=4e-4)  # the square of Dunn and Clark's z
    first, second = (
        Reliabilities(np.array([r]), np.eye(1), n) for r, n in [(-0.5890471, 57), (-0.406097, 34)]
    )
    assert first.equal_to(second) == pytest.approx((1.0885**2, 1, 0.2764), abs=2e-4)


def test_chi_square_of_three_methods_follows_from_the_covariances_in_metafors_manual():
    """The example of `rcalc`: three correlations with performance in study 1 of Craft et al. (2003).

    It prints the covariances of r, over n - 1. Those of Fisher's z are over n - 3, and scaled by 1 - r².
    """
    r, n = np.array([-0.55, -0.48, 0.66]), 142
    between = np.array([[1, 0.47, -0.38], [0.47, 1, -0.46], [-0.38, -0.46, 1]])
    printed = np.array(
        [
            [0.0034503989, 0.0013265149, -0.0005545798],
            [0.0013265149, 0.0042005969, -0.0009521407],
            [-0.0005545798, -0.0009521407, 0.0022592011],
        ]
    )
    covariance = printed * (n - 1) / (n - 3) / np.outer(1 - r**2, 1 - r**2)
    # Cochran's Q by generalised least squares, which needs no contrasts.
    weights, z = np.linalg.inv(covariance), np.arctanh(r)
    residuals = z - (weights @ z).sum() / weights.sum()
    methods = Reliabilities(r, between, n)
    assert methods.covariance == pytest.approx(covariance, rel=1e-6)
    assert methods.equal()[:2] == pytest.approx((residuals @ weights @ residuals, 2), rel=1e-6)


def equally_good_methods(rng, n):
    """Five methods, four of which share much of their error, as the paper's do."""
    grades, shared = rng.normal(size=(2, n))
    share = np.array([[0.9], [0.9], [0.7], [0.7], [0.0]])
    return Reliabilities.of(grades + share * shared + np.sqrt(1 - share**2) * rng.normal(size=(5, n)), grades)


def test_chi_squares_follow_their_distribution_when_reliabilities_are_equal():
    rng = np.random.default_rng(1)
    pairs = [(equally_good_methods(rng, 81), equally_good_methods(rng, 85)) for _ in range(1500)]
    for outcomes, df in ([a.equal() for a, _ in pairs], 4), ([a.equal_to(b) for a, b in pairs], 5):
        statistics, dfs, ps = np.transpose(outcomes)
        assert set(dfs) == {df}
        assert statistics.mean() == pytest.approx(df, rel=0.07)
        assert np.mean(ps < 0.05) == pytest.approx(0.05, abs=0.018)


def test_a_repeated_method_changes_no_test():
    methods = equally_good_methods(np.random.default_rng(2), 60)
    assert methods.take([0, 1, 1, 4]).equal() == pytest.approx(methods.take([0, 1, 4]).equal())
    assert methods.take([1, 1]).equal().p == methods.pair(1, 1).p == 1


def test_a_constant_method_decides_nothing():
    methods = Reliabilities.of(np.array([[1.0] * 6, [1, 3, 2, 5, 4, 6]]), np.arange(6.0))
    assert np.isnan([methods.equal().p, methods.pair(0, 1).p]).all()


def test_holm_matches_p_adjust_of_r():
    adjusted = stats.holm([0.01, 0.04, 0.03, 0.005, 0.7, np.nan])
    assert adjusted == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.7, np.nan], nan_ok=True)


@given(st.lists(st.booleans(), min_size=2, max_size=10).filter(lambda sides: len(set(sides)) == 2))
def test_kolmogorov_smirnovs_p_is_the_share_of_all_splits_with_as_large_a_gap(sides):
    def gap(first):
        return np.abs(np.cumsum(np.where(first, 1 / sum(first), -1 / (len(first) - sum(first))))).max()

    values, sides = np.arange(len(sides)), np.array(sides)
    gaps = np.array([gap(np.isin(values, chosen)) for chosen in combinations(values, sides.sum())])
    outcome = stats.kolmogorov_smirnov(values[sides], [*values[~sides], np.nan])
    assert outcome.statistic == pytest.approx(gap(sides))
    assert outcome.p == pytest.approx(np.mean(gaps > gap(sides) - 1e-9))


def test_samples_that_alternate_do_not_differ():
    assert stats.kolmogorov_smirnov(np.arange(30), np.arange(30) + 0.5).p == pytest.approx(1)


def test_welch_gives_the_known_result_on_students_sleep_data():
    first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    outcome = stats.welch(first, second)
    assert (outcome.statistic, outcome.p) == pytest.approx((-1.8608, 0.07939), rel=1e-4)


def test_welch_takes_one_sample_that_does_not_vary():
    # t = (3 - 5) / sqrt(2 / 2) on 1 df, which is Cauchy's distribution
    assert stats.welch([2, 4], [5, 5, 5]).p == pytest.approx(1 - 2 * np.arctan(2) / np.pi)
    assert np.isnan(stats.welch([2, 2], [5, 5, 5]).p)
