import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LinearRegression
from sklearn.metrics import cohen_kappa_score, pairwise_distances
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import rubricspace as rs
from rubricspace.cohesion import text_path
from rubricspace.cohesion.windows import DISTANCES
from rubricspace.spaces import default_space
from rubricspace.studies.window_sweep import sweep_windows
from rubricspace.text.spelling import correct

SEA = ["ship", "sailor", "ocean", "wave", "harbour", "anchor", "storm", "captain", "island", "deck"]
BANK = ["money", "loan", "bank", "credit", "debt", "profit", "market", "tax", "price", "wage"]


def words(vocabulary, count, seed=0):
    return np.random.default_rng(seed).choice(vocabulary, count).tolist()


def prose(drawn):
    return " ".join(f"The {' and '.join(drawn[i : i + 5])}." for i in range(0, len(drawn), 5))


@given(st.integers(100, 200), st.sampled_from([0.2, 0.25, 0.5]), st.integers(1, 10))
def test_distances_match_scikit_learn(count, window, step):
    drawn, size = words(SEA + BANK, count, count), round(count * window)
    windows = [" ".join(drawn[i : i + size]) for i in range(0, count - size + 1, step)]
    apart = pairwise_distances(TfidfVectorizer().fit_transform(windows))
    steps = apart.diagonal(1)
    expected = [steps.mean(), steps.min(), steps.max(), np.sort(apart)[:, 1].mean()]
    row = rs.coherence([prose(drawn)], window=window, step=step).iloc[0]
    assert row["windows"] == len(windows)
    assert row[list(DISTANCES)].tolist() == pytest.approx(expected, abs=1e-6)


def test_case_slips_endings_and_stop_words_change_nothing():
    text = prose(words(SEA + BANK, 120))
    messy = text.replace("captain", "captian", 1).replace("ship", "SHIPS", 2).replace("and", "or the", 9)
    table = rs.coherence([text, messy])[list(DISTANCES)]
    assert table.iloc[0].tolist() == pytest.approx(table.iloc[1].tolist())


def test_spelling_mends_slips_and_leaves_rare_words():
    assert [correct(w, "en") for w in ("becuase", "compter", "gills", "lamarck")] == [
        "because",
        "computer",
        "gills",
        "lamarck",
    ]


@pytest.mark.parametrize("in_space", [False, True])
def test_the_sharpest_turn_is_where_the_topic_changes(in_space):
    first, second = prose(words(SEA, 45)), prose(words(BANK, 75))
    path = text_path(f"{first} {second}", space=default_space(rs.Rubric()) if in_space else None)
    assert path.turn == len(first) + 1
    assert path.places.shape == (len(path.windows), 2)


def test_a_short_text_gets_nan_and_a_note():
    table = rs.coherence(["", "The ship sank.", None, "😀 中文"])
    assert table[list(DISTANCES)].isna().all(axis=None)
    assert table["note"].str.contains("too short|no text").all()


@pytest.mark.parametrize("options", [{"window": 25}, {"window": 0}, {"step": 0}, {"step": 2.5}])
def test_impossible_windows_are_refused(options):
    with pytest.raises(rs.InputError):
        rs.coherence(["text"], **options)


def test_the_sweep_matches_scikit_learns_leave_one_out():
    counts = np.random.default_rng(1).integers(60, 200, 30)
    texts = [" ".join(words(SEA + BANK, count, count)) for count in counts]
    grades = np.round(counts / 40 + np.random.default_rng(2).normal(0, 0.5, 30))
    others = [None, "Ungraded.", "The ship sank."]
    table, left_out, too_small = sweep_windows(
        [*texts, *others], [*grades, 1, np.nan, 2], windows=[0.01, 0.25], steps=[10]
    )
    assert [left_out[row][:9] for row in (30, 31, 32)] == ["No text t", "No grade", "Too short"]
    assert [setting.share for setting in too_small] == [0.01]
    assert table[["window", "step", "texts"]].to_numpy().tolist() == [[0.25, 10, 30]]
    for name, features in {
        "coherence": rs.coherence(texts)[list(DISTANCES)],
        "length": np.log(counts)[:, None],
    }.items():
        predicted = cross_val_predict(LinearRegression(), features, grades, cv=LeaveOneOut())
        predicted = predicted.clip(grades.min(), grades.max())
        assert table[f"{name}_r"][0] == pytest.approx(np.corrcoef(predicted, grades)[0, 1])
        kappa = cohen_kappa_score(predicted.round(), grades, labels=range(10), weights="quadratic")
        assert table[f"{name}_qwk"][0] == pytest.approx(kappa)


@pytest.mark.parametrize(("count", "message"), [(5, "needs 20 graded"), (30, "long enough")])
def test_the_sweep_refuses_too_little(count, message):
    with pytest.raises(rs.InputError, match=message):
        sweep_windows(["The ship sank."] * count, range(count))
