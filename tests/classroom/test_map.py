from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from scipy.cluster.hierarchy import cut_tree, ward
from scipy.spatial import Delaunay
from sklearn.decomposition import PCA

import rubricspace as rs
from rubricspace.classroom import tree
from rubricspace.classroom.pls import SCHEMES

DATA = Path(__file__).parents[2].parent / "shared" / "data"


@pytest.mark.parametrize("scheme", SCHEMES)
def test_at_equal_length_more_of_the_topics_is_more_competent(make_class, rubric, scheme):
    table = rs.map_class(make_class(), rubric, scheme=scheme).table
    assert np.corrcoef(table["competence"], range(40))[0, 1] > 0.75
    assert table.sort_values("competence")["rank"].tolist() == list(range(40, 0, -1))
    assert table.sort_values("competence")["quartile"].tolist() == sorted([1, 2, 3, 4] * 10)


def test_the_model_has_the_arrows_of_the_paper(make_class, rubric):
    found = rs.map_class(make_class(), rubric)
    topics, later = ["topic:Lamarck", "topic:Selection", "topic:Voyage"], ["diversity", "structure"]
    arrows = {(t, b) for t in topics for b in [*later, "competence"]} | {(b, "competence") for b in later}
    assert set(found.intervals[0].index) == arrows
    assert list(found.model.data["competence"]) == topics + later


@pytest.mark.parametrize("with_rubric", [True, False])
def test_the_order_of_the_upload_does_not_matter(make_class, rubric, with_rubric):
    texts, rubric = make_class(), rubric if with_rubric else None
    forward, backward = (rs.map_class(t, rubric).table["competence"] for t in (texts, texts[::-1]))
    assert_allclose(forward, backward[::-1], atol=1e-6)


def test_unusable_answers_keep_their_rows_and_move_nobody(make_class, rubric):
    found = rs.map_class(["", "Evolution", None, " ?! ", "a b c " * 7000, *make_class()], rubric)
    assert found.table["left_out"][:6].tolist() == [
        "blank",
        "too short",
        "unreadable",
        "blank",
        "too long",
        "",
    ]
    assert found.table["competence"][:5].isna().all()
    assert_allclose(found.table["competence"][5:], rs.map_class(make_class(), rubric).table["competence"])
    assert "2 blank, 1 too short, 1 unreadable, 1 too long" in found.notes[0]


def test_what_is_left_out_is_said(make_class):
    found = rs.map_class([*make_class(), "No word is repeated"], topics="Zoo: zebra\nNecks: giraffe; okapi")
    notes = " ".join(found.notes)
    assert all(name in notes for name in ("“Zoo”", "“okapi”", "“digits”", "repeat no word (1)"))
    assert "topic:Zoo" not in found.table
    u = found.indicators["diversity", "Dugast's U"]
    assert u.iloc[-1] == u.iloc[:-1].max()


def test_a_class_that_never_repeats_a_word_is_mapped_without_diversity():
    sentence = "giraffes stretch their long necks towards high green leaves on tall African trees daily"
    words = sentence.split()
    found = rs.map_class([" ".join(words[:n]) for n in range(3, 15)], topics="Food: leaves, trees, necks")
    assert "diversity" not in found.table
    assert found.table["competence"].is_monotonic_increasing
    assert "Most answers repeat no word, so Diversity leaves out" in " ".join(found.notes)


def test_a_small_class_keeps_its_most_used_topics(make_class):
    topics = {word: [word] for word in ["beagle", "people", "think", "story", "finch"]}
    found = rs.map_class(make_class()[:10], topics=topics)
    assert list(found.table.filter(like="topic:")) == ["topic:people", "topic:think", "topic:story"]
    assert "room for 3 topics" in " ".join(found.notes)


def test_with_no_topic_in_use_the_order_says_so(make_class):
    texts = [" ".join(text.split()[: 5 + i]) for i, text in enumerate(make_class(30))]
    found = rs.map_class(texts, topics="Zoo: zebra")
    assert "only length and form" in " ".join(found.notes)
    assert found.table["competence"].corr(found.table["words"]) > 0.7


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ([], "has 0"),
        ([""] * 30, "has 0"),
        (["One whole answer."], "has 1"),
        (["All the same."] * 30, "alike"),
    ],
)
def test_a_class_that_cannot_be_mapped_is_told_why(texts, cause):
    with pytest.raises(rs.InputError, match=cause):
        rs.map_class(texts)


PIECES = st.sampled_from(
    ["neck ", "Finch ", "of ", "1 ", ", ", ". ", "🦒 ", "الزرافة ", "长颈鹿，", "\ud800"]
)


@given(
    st.lists(st.lists(PIECES, min_size=4, max_size=15).map("".join), min_size=14, max_size=20), st.booleans()
)
def test_any_class_gives_finite_views_or_a_refusal(texts, typed):
    try:
        found = rs.map_class(texts, topics="A: neck; finch\nB: neck" if typed else None)
    except rs.InputError:
        return
    hulls = found.biplot.hulls(found.table["quartile"])
    views = [
        found.model.scores,
        *found.model.bootstrap(20),
        hulls,
        found.tree.layout[1],
        found.tree.profiles(3),
    ]
    assert all(np.isfinite(view.to_numpy(float)).all() for view in views)


def test_the_biplot_is_the_principal_components_with_competence_to_the_right(make_class, rubric):
    found = rs.map_class(make_class(), rubric)
    plot, pca = found.biplot, PCA(2).fit(found.model.scores)
    assert_allclose(plot.answers.abs(), np.abs(pca.transform(found.model.scores)), atol=1e-8)
    assert_allclose(plot.measures.abs(), np.abs(pca.components_.T * pca.singular_values_), atol=1e-8)
    assert_allclose(plot.explained, pca.explained_variance_ratio_)
    assert plot.answers["x"].corr(found.table["competence"]) > 0.9
    for quartile, hull in plot.hulls(found.table["quartile"]).groupby("group"):
        members = plot.answers[found.table["quartile"] == quartile]
        assert (Delaunay(hull[["x", "y"]]).find_simplex(members, tol=1e-6) >= 0).all()


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_cut_leaves_wards_clusters_best_first_and_side_by_side(make_class, rubric, count):
    found = rs.map_class(make_class(), rubric)
    clusters, (leaves, lines) = found.tree.clusters(count), found.tree.layout
    expected = cut_tree(ward(found.model.scores), count)[:, 0]
    assert clusters.nunique() == len(set(zip(clusters, expected, strict=True))) == count
    assert found.tree.profiles(count)["competence"].is_monotonic_decreasing
    assert (np.diff(clusters[leaves.sort_values().index]) != 0).sum() == count - 1
    height = found.tree.height(count)
    assert count == 1 or ((lines["y"] < height) & (lines["y2"] > height)).sum() == count


def test_answers_beyond_the_tree_join_their_nearest_leaf(make_class, rubric, monkeypatch):
    monkeypatch.setattr(tree, "MAX_LEAVES", 20)
    grown = rs.map_class(make_class() * 2, rubric).tree
    assert len(grown.layout[0]) == 20
    assert grown.clusters(3)[:40].tolist() == grown.clusters(3)[40:].tolist()


def test_agreement_uses_the_answers_with_a_grade_and_a_place(make_class, rubric):
    found = rs.map_class(["", *make_class()], rubric)
    grades = pd.Series([0, np.nan, *range(39)])
    agreement = found.against(grades)
    assert agreement["answers"]["competence"] == 39
    assert agreement["r"]["competence"] == pytest.approx(found.table["competence"].corr(grades))
    assert agreement["r"]["word count"] == pytest.approx(found.table["words"][1:].corr(grades))
    expected = stats.ks_2samp(stats.zscore(found.table["competence"][2:]), stats.zscore(grades[2:]))
    assert agreement["ks_d"]["competence"] == pytest.approx(expected.statistic)
    with pytest.raises(rs.InputError, match="differ"):
        found.against([3] * 41)


@pytest.mark.skipif(not DATA.is_dir(), reason="the graded data is absent")
def test_competence_agrees_with_peoples_grades():
    correlations = []
    for path in [*DATA.glob("commonlit/*/rubric.toml"), *DATA.glob("asap_aes/*/rubric.toml")]:
        answers, rubric = pd.read_csv(path.with_name("texts.csv")), rs.Rubric.load(path)
        for sample in (answers.sample(60, random_state=seed) for seed in range(50)):
            found = rs.map_class(sample["text"], rubric)
            correlations.append(found.against(sample["grade"])["r"]["competence"])
    assert np.mean(correlations) >= 0.73
