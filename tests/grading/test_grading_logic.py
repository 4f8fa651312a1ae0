from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from rubricspace.grading.chart_data import distribution, heat_map
from rubricspace.grading.consistency import inconsistent
from rubricspace.grading.groups import group_answers, nearest, place
from rubricspace.grading.proposal_error import measure_error
from rubricspace.grading.queue import doubt, order_queue
from rubricspace.reports.class_summary import summarise_class
from rubricspace.rubric import Rubric
from rubricspace.scoring import Scorer

RUBRIC = Rubric.from_dict(
    {
        "method": "coverage",
        "kind": "short",
        "axes": [
            {"name": "Light", "points": 2, "descriptors": ["sunlight", "chlorophyll"]},
            {"name": "Sugar", "points": 4, "descriptors": ["glucose", "starch"]},
        ],
    }
)


@pytest.fixture(scope="module")
def scorer():
    return Scorer(RUBRIC)


def test_the_queue_puts_picks_then_unreadable_then_flagged_then_doubtful_answers_first():
    flags = pd.Series({"sure": "", "copy": "copied", "scan": "", "torn": "", "p1": "", "p2": "too-short"})
    doubts = np.array([0.1, 0.2, np.nan, 0.6, 0.0, 0.0])
    queue = order_queue(flags, flags.index == "scan", doubts, ["p2", "p1"])
    assert list(queue.index) == ["p2", "p1", "scan", "copy", "torn", "sure"]
    assert list(queue) == ["picked", "picked", "unreadable", "flagged", "", ""]


def test_doubt_matches_a_simulation_of_normal_errors():
    score, spread = np.array([0.1, 1.0, 1.45, 3.0]), np.array([0.4, 0.4, 0.4, 0.8])
    ends = {"low": (score - 1.645 * spread).clip(0), "high": (score + 1.645 * spread).clip(max=3)}
    grades = np.random.default_rng(0).normal(score, spread, (100_000, 4)).round().clip(0, 3)
    found = doubt(pd.DataFrame({"score": score, **ends}), 0, 3, 1)
    assert found == pytest.approx((grades != score.round()).mean(axis=0), abs=0.01)


def test_without_intervals_a_score_between_two_marks_is_the_most_doubtful():
    full, on_a_mark, between = doubt(pd.DataFrame({"score": [3, 2, 1.5]}), 0, 3, 1)
    assert full < on_a_mark < between


def test_closeness_uses_left_out_predictions():
    grades, left_out = np.array([0.0, 4, 8, 8]), np.array([1.0, 4, 5, 8])
    found = measure_error(SimpleNamespace(grades=grades, left_out=left_out, error=1.0), 10, 0.5)
    assert (found.grades, found.within, found.share_within, found.useful) == (4, 1, 0.75, True)
    assert found.guess_error == pytest.approx((20 / 3 + 4 / 3 + 4 + 4) / 4)


@given(st.integers(0, 60), st.integers(0, 99))
def test_groups_are_disjoint_and_every_pair_in_one_is_near(count, seed):
    points = np.random.default_rng(seed).normal(size=(count, 3))
    found = group_answers(points, 1.0)
    members = [row for group in found for row in group]
    assert len(members) == len(set(members))
    assert all(len(group) > 1 and pdist(points[group]).max() <= 1 + 1e-6 for group in found)


def test_a_large_class_keeps_most_planted_groups_whole():
    rng = np.random.default_rng(1)
    points = np.repeat(rng.normal(size=(1000, 20)), 5, axis=0) + rng.normal(0, 0.01, (5000, 20))
    found = group_answers(points)
    assert all(len(set(group // 5)) == 1 for group in found)
    assert sum(len(group) == 5 for group in found) > 900


def test_rewordings_and_blanks_form_groups(scorer):
    texts = [
        "Chlorophyll absorbs sunlight.",
        "The plant stores glucose as starch.",
        "",
        "The sunlight is absorbed by chlorophyll.",
        "Glucose is stored as starch by plants.",
        "My dog ate my homework last night.",
        " ",
    ]
    points = place(scorer, texts, scorer.score(texts))
    assert [group.tolist() for group in group_answers(points)] == [[0, 3], [1, 4], [2, 6]]
    assert nearest(points, points[1], 2).tolist() == [1, 4]


def test_the_consistency_check_finds_the_slip_and_spares_the_loner():
    points = np.array([[0.0], [0.1], [0.2], [0.3], [5.0], [5.1], [9.0]])
    found = inconsistent(points, np.array([8.0, 8, 1, 8, 2, 2.5, 10]), 10)
    assert found.index[0] == 2 and found.loc[2, "expected"] == pytest.approx(8)
    assert set(found.loc[2, "similar"]) == {0, 1, 3}
    assert not {4, 5, 6} & set(found.index)
    assert inconsistent(points[:1], np.array([8.0]), 10).empty


def test_the_consistency_check_compares_with_the_truly_nearest_in_a_large_class():
    rng = np.random.default_rng(0)
    points, grades = rng.normal(0, 0.1, (2500, 12)), rng.integers(0, 11, 2500).astype(float)
    found = inconsistent(points, grades, 10)
    assert len(found) > 1000
    for position, similar in found["similar"][::10].items():
        assert similar == np.linalg.norm(points - points[position], axis=1).argsort()[1:4].tolist()


def test_identical_answers_are_compared_with_each_other_and_never_with_themselves():
    found = inconsistent(np.ones((2, 4), np.float32), np.array([2.0, 9]), 10)
    assert found["similar"].to_dict() == {0: [1], 1: [0]}


def class_scores():
    rows = {
        "a": (3, "", 2, 1),
        "b": (4, "copied", 2, 2),
        "c": (1, "", 1, 0),
        "blank": (0, "blank", 0, 0),
        "scan": (np.nan, "", np.nan, np.nan),
    }
    return pd.DataFrame.from_dict(rows, "index", columns=["score", "flags", "axis:Light", "axis:Sugar"])


def summary_of(scorer, scores, **given):
    shares = pd.DataFrame({axis.id: scores[f"axis:{axis.name}"] / axis.points for axis in scorer.axes})
    for key, share in given.items():
        shares.loc[key, scorer.axes[1].id] = share
    return summarise_class(scorer, scores, shares, given)


def test_the_summary_names_the_weak_idea_and_leaves_out_blanks_and_scans(scorer):
    summary = summary_of(scorer, class_scores())
    assert (summary.reteach, summary.counted, summary.left_out) == (["Sugar"], 3, 2)
    assert summary.ideas.loc["Sugar"].tolist() == [0.25, 0, 1, 2, True]
    assert summary.flags == {"copied": 1, "blank": 1}


def test_an_answer_that_a_person_judged_counts_in_the_summary(scorer):
    summary = summary_of(scorer, class_scores(), c=1, scan=1)
    assert summary.ideas.loc["Sugar", "share"] == pytest.approx((1 + 2 + 4 + 4) / 16)
    assert (summary.reteach, summary.counted) == ([], 4)


def test_an_idea_that_students_were_free_to_skip_needs_no_teaching():
    assert summary_of(Scorer(RUBRIC.replace(best_of=1)), class_scores()).reteach == []


@pytest.mark.parametrize(
    ("shares", "reteach", "earned"),
    [
        ([[1, 1, 0, 0], [0, 0, 1, 1], [0, 0, 0, 0.8], [0.8, 0, 0, 0], [0, 1, 1, 0]], [], "76%"),
        ([[1, 0, 0, 0], [0.2, 1, 0, 0], [0, 0, 0.5, 0], [0, 0, 0, 0.1]], list("DCBA"), "35%"),
    ],
)
def test_under_best_of_the_weakest_ideas_are_named_only_if_the_class_falls_short(shares, reteach, earned):
    words = dict(zip("ABCD", ["sunlight", "glucose", "water", "oxygen"], strict=True))
    axes = [{"name": name, "id": name, "descriptors": word} for name, word in words.items()]
    scorer = Scorer(Rubric(method="coverage", axes=axes, best_of=2))
    scores = pd.DataFrame({"score": 1.0, "flags": ""}, range(len(shares)))
    summary = summarise_class(scorer, scores, pd.DataFrame(shares, columns=list(words)))
    assert summary.reteach == reteach
    assert "any 2 of the 4 ideas" in summary.choice and f"got {earned}" in summary.choice


def test_a_class_of_blanks_has_nothing_to_teach_again(scorer):
    summary = summary_of(scorer, scorer.score(["", None]))
    assert (summary.reteach, summary.counted, summary.left_out) == ([], 0, 2)


def test_the_distribution_has_a_bar_for_each_mark_or_run_of_marks():
    bars = distribution(np.array([0, 1.5, 1.5, 2]), (0, 2, 0.5))
    assert dict(bars.to_numpy()) == {"0": 1, "0.5": 0, "1": 0, "1.5": 2, "2": 1}
    bars = dict(distribution(np.array([4.0, 5, 100]), (0, 100, 1)).to_numpy())
    assert (bars["0–4"], bars["5–9"], bars["100"], len(bars)) == (1, 1, 1, 21)


@given(st.lists(st.floats(-1000, 1000), min_size=1, max_size=30))
def test_a_distribution_without_a_scale_counts_every_score(scores):
    bars = distribution(np.array(scores), None)
    assert bars["answers"].sum() == len(scores) and len(bars) <= 21 and bars["range"].is_unique


def test_the_heat_map_pools_a_large_class():
    shares = pd.DataFrame({"Light": np.arange(501) / 500})
    names = pd.Series(shares.index.astype(str))
    cells, pooled = heat_map(shares, names)
    assert pooled == 3 and cells.loc[1, ["student", "share"]].tolist() == ["4 to 6", pytest.approx(4 / 500)]
    assert heat_map(shares[:2], names)[0]["student"].tolist() == ["0", "1"]
