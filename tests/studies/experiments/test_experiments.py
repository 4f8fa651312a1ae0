import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats as reference

import rubricspace as rs
from rubricspace import stats
from rubricspace.bundled import ROOT
from rubricspace.reports.studies.experiments import curves, report
from rubricspace.studies.experiments import Experiment, ExperimentPlan, compare

RANDOM = {"descriptors": "2,many", "subsets": "given,random", "orthogonalisation": "gram-schmidt,random"}


def example(name):
    folder = ROOT / "sample_data" / name
    return rs.Rubric.load(folder / "rubric.toml").replace(method="coverage"), rs.read_answers(
        folder / "answers.csv"
    )


RUBRIC, ANSWERS = example("darwin")
GRADES = ANSWERS["grade"].astype(float)


@pytest.fixture(scope="module")
def paper():
    return compare(RUBRIC, ANSWERS)


def scores(rubric=RUBRIC, method="inbuilt", space="lsa", **options):
    return rs.Scorer(rubric, method, space=space, **options).score(ANSWERS["text"])["score"]


def r_of(run, **factors):
    wanted = pd.Series(factors)
    return run.cells.loc[(run.cells[wanted.index] == wanted).all(axis=1), "value"].to_numpy()


@pytest.mark.parametrize("space", ["lsa", "default"])
def test_every_cell_is_what_the_scorer_gives(space):
    run = compare(RUBRIC, ANSWERS, space=space, descriptors="2-3", weighting="none, divide, multiply")
    for cell in run.cells[run.cells["method"] == "inbuilt"].itertuples():
        own = scores(space=space, descriptors=int(cell.descriptors), weighting=cell.weighting)
        expected = reference.pearsonr(own, GRADES)
        assert (cell.value, cell.low, cell.high) == pytest.approx(
            (expected.statistic, *expected.confidence_interval()), abs=1e-5
        )
    for method in "golden", "coverage":
        assert r_of(run, method=method) == pytest.approx(
            [scores(method=method, space=space).corr(GRADES)], abs=1e-5
        )


def test_the_default_is_the_papers_design_in_pure_lsa(paper):
    assert paper.cells["method"].tolist() == ["inbuilt"] * 4 + ["golden", "coverage", "words"]
    assert set(paper.cells["space"]) == {"lsa", ""}
    assert r_of(paper, method="golden") == r_of(compare(RUBRIC, ANSWERS, descriptors=1), method="golden")


def test_contrasts_and_pairs_are_of_the_right_cells(paper):
    gaps = paper.section("tests").set_index(["label", "against"])["difference"]
    inbuilt = r_of(paper, method="inbuilt")
    assert gaps["Weighted (divide)", "Unweighted"] == pytest.approx(inbuilt @ [-0.5, 0.5, -0.5, 0.5])
    assert gaps["Few descriptors (3)", "Many descriptors"] == pytest.approx(inbuilt @ [0.5, 0.5, -0.5, -0.5])
    assert gaps["Inbuilt Rubric", "Golden Summary"] == pytest.approx(
        inbuilt.mean() - r_of(paper, method="golden")[0]
    )
    few, golden = scores(descriptors=3), scores(method="golden")
    pair = paper.section("pairs").query("statistic == 'williams_t' and against == 'Golden Summary'").iloc[0]
    expected = stats.williams(few.corr(GRADES), golden.corr(GRADES), few.corr(golden), len(GRADES))
    assert pair[["value", "df", "p"]].tolist() == pytest.approx(expected, abs=1e-4)
    assert pair["p_holm"] >= pair["p"]


def test_symmetric_axes_ignore_their_order_and_gram_schmidt_does_not():
    turned = RUBRIC.replace(axes=RUBRIC.axes[::-1])
    runs = [
        compare(rubric, ANSWERS, orthogonalisation="gram-schmidt,symmetric") for rubric in (RUBRIC, turned)
    ]
    assert np.allclose(*(r_of(run, orthogonalisation="symmetric") for run in runs))
    assert not np.allclose(*(r_of(run, orthogonalisation="gram-schmidt") for run in runs))


def test_unit_length_and_fewer_dimensions_match_the_scorer():
    run = compare(
        RUBRIC, ANSWERS, descriptors="many", weighting="none", normalisation="unit", dimensions="20,9999,all"
    )
    space = rs.Scorer(RUBRIC, space="lsa").space.first(20)
    unit = (scores(space=space) / np.linalg.norm(space.project(ANSWERS["text"]), axis=1)).fillna(0)
    assert r_of(run, method="inbuilt", dimensions=20) == pytest.approx([unit.corr(GRADES)], abs=1e-5)
    assert len(r_of(run, method="inbuilt")) == 2


def test_random_cells_follow_the_seed():
    first, again, other = (compare(RUBRIC, ANSWERS, seed=seed, **RANDOM) for seed in (1, 1, 2))
    assert first.table.equals(again.table) and not first.matches(other)
    fixed = {"subsets": "given", "orthogonalisation": "gram-schmidt"}
    assert r_of(first, **fixed).tolist() == r_of(other, **fixed).tolist()
    drawn = (
        first.section("cells")
        .query("subset == 'all'")
        .pivot(index="label", columns="statistic", values="value")
        .dropna()
    )
    assert (
        len(drawn) == 8
        and drawn["r"].between(drawn["r_worst_draw"] - 1e-9, drawn["r_best_draw"] + 1e-9).all()
    )


def test_a_cell_that_cannot_score_is_explained_and_the_rest_run():
    first = RUBRIC.axes[0].model_copy(update={"descriptors": ("xqzzy", *RUBRIC.axes[0].descriptors)})
    rubric = RUBRIC.replace(axes=[first, *RUBRIC.axes[1:]])
    run = compare(rubric, ANSWERS, descriptors="1,3,many", weighting="none")
    assert np.isnan(r_of(run, method="inbuilt")).tolist() == [True, False, False]
    assert first.name in run.notes[-1] and run.section("tests")["p"].notna().all()
    assert "Contrasts" in report(run)
    with pytest.raises(rs.InputError, match="no usable word"):
        compare(rubric, ANSWERS, descriptors=1, space="lsa")


def test_a_descriptor_adds_what_is_lost_without_it():
    rows = compare(RUBRIC, ANSWERS, method="inbuilt", ablation=True).section("ablation")
    shorter = RUBRIC.axes[0].model_copy(update={"descriptors": RUBRIC.axes[0].descriptors[1:]})
    without = scores(RUBRIC.replace(axes=[shorter, *RUBRIC.axes[1:]]))
    assert rows["descriptor"].tolist() == [word for axis in RUBRIC.axes for word in axis.descriptors]
    assert rows["difference"].iloc[0] == pytest.approx(scores().corr(GRADES) - without.corr(GRADES))


def test_the_learning_curve_is_of_held_out_answers():
    noise = ANSWERS.assign(grade=np.random.default_rng(0).normal(size=len(ANSWERS)))
    real, random = (
        compare(RUBRIC, table, method="inbuilt", learning_curve=True)
        .section("learning")
        .query("statistic == 'r'")
        for table in (ANSWERS, noise)
    )
    assert real["graded"].unique().tolist() == [8, 15, 30, 40]
    assert real.query("graded == 40")["value"].min() > 0.4 > random["value"].max()


def test_a_learning_curves_intervals_end_where_a_correlation_does():
    run = compare(RUBRIC, ANSWERS.head(21), method="coverage", learning_curve=True, draws=2)
    ends = run.section("learning").query("statistic != 'rmse'")[["low", "high"]]
    assert ends.abs().max(axis=None) == 1


def test_a_calibrated_method_is_judged_by_left_out_predictions():
    run = compare(RUBRIC, ANSWERS, method="coverage", graded=ANSWERS.assign(grade=GRADES))
    left_out = rs.Scorer(RUBRIC, space="lsa").calibrate(ANSWERS["text"], GRADES).calibration.left_out
    assert r_of(run, method="calibrated") == pytest.approx([GRADES.corr(pd.Series(left_out))])


def test_between_assignments_matches_the_test_on_raw_scores(paper):
    rubric, answers = example("strangler_trees")
    other = compare(rubric, answers)

    def raw(rubric, answers):
        options = [{"descriptors": n, "weighting": w} for n in (3, None) for w in ("none", "divide")]
        scorers = [rs.Scorer(rubric, "inbuilt", space="lsa", **o) for o in options] + [
            rs.Scorer(rubric, "golden", space="lsa")
        ]
        matrix = np.array([scorer.score(answers["text"])["score"] for scorer in scorers])
        return stats.Reliabilities.of(matrix, answers["grade"].to_numpy(float))

    expected = raw(RUBRIC, ANSWERS).equal_to(raw(rubric, answers))
    assert paper.between(other).iloc[0][["value", "df", "p"]].tolist() == pytest.approx(expected, rel=1e-3)
    with pytest.raises(rs.InputError, match="same answers"):
        paper.between(paper)


def test_a_saved_run_loads_whole_and_reruns_to_the_same_numbers(tmp_path):
    run = compare(RUBRIC, ANSWERS, seed=7, method="inbuilt", learning_curve=True, draws=2, **RANDOM)
    (tmp_path / "run.json").write_text(run.to_json())
    loaded = Experiment.load(tmp_path / "run.json")
    assert loaded.table.equals(run.table) and loaded.rerun().table.equals(run.table)
    assert loaded.provenance == run.provenance == loaded.rerun().provenance
    assert report(loaded) == report(run) and report(run).count("<polyline") == 8 + 4


def test_a_damaged_or_newer_run_file_is_refused(tmp_path, paper):
    data, path = json.loads(paper.to_json()), tmp_path / "run.json"
    newer = json.dumps(data | {"settings": data["settings"] | {"format": 99}})
    for content, message in (
        (paper.to_json()[:999], "not a whole run"),
        ("[]", "not a whole run"),
        (newer, "newer"),
    ):
        path.write_text(content)
        with pytest.raises(rs.InputError, match=message):
            Experiment.load(path)


def test_a_rubric_of_golden_summaries_alone_and_a_space_of_ones_own():
    space = rs.build_space(RUBRIC.background.split("\n\n"), dimensions=30)
    run = compare(RUBRIC.replace(axes=[]), ANSWERS, space=space, descriptors="many")
    assert r_of(run, method="golden") == pytest.approx([scores(method="golden", space=space).corr(GRADES)])
    assert run.rerun().matches(run)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"descriptors": "0"}, "descriptors cannot be '0'"),
        ({"descriptors": " "}, "at least one"),
        ({"weighting": "halve"}, "'none', 'divide' or 'multiply'"),
        ({"descriptors": "1-9999"}, "limit is 400"),
        ({"weigthing": "none"}, 'no setting "weigthing"'),
    ],
)
def test_a_design_that_cannot_run_names_the_setting(settings, message):
    with pytest.raises(rs.InputError, match=message):
        ExperimentPlan.of(**settings)


def test_without_text_for_lsa_the_default_space_is_used_and_named():
    bare = RUBRIC.replace(source="", background="", question="", golden=[])
    run = compare(bare, ANSWERS)
    assert "default space" in run.caveat and run.plan.space == ("default",)
    with pytest.raises(rs.InputError, match="needs material"):
        compare(bare, ANSWERS, space="lsa")


def test_reversed_grades_are_pointed_out_by_both_studies():
    reversed_grades = ANSWERS.assign(grade=6 - GRADES / 2)
    assert "opposite" in compare(RUBRIC, reversed_grades).findings[0]
    assert "opposite" in rs.validate(RUBRIC, reversed_grades).verdict.headline


def test_counts_stop_at_the_most_descriptors_so_none_counts_twice():
    most = max(len(axis.descriptors) for axis in RUBRIC.axes)
    exact, beyond = (compare(RUBRIC, ANSWERS, descriptors=f"{most - 2}-{top}") for top in (most, most + 2))
    assert beyond.results.equals(exact.results) and f"more than {most} descriptors" in " ".join(beyond.notes)
    assert len(r_of(compare(RUBRIC, ANSWERS, descriptors=f"{most},many"), method="inbuilt")) == 2


def test_first_and_random_subsets_are_two_curves_that_meet_at_all_descriptors():
    run = compare(RUBRIC, ANSWERS, descriptors="2,3,many", subsets="given,random", weighting="none")
    (plot,) = curves(run)
    heights = plot.points.pivot(index="x", columns="series", values="y")
    assert list(heights) == ["First descriptors", "Random descriptors"]
    assert heights.nunique(axis=1).tolist() == [2, 2, 1] and len(r_of(run, method="inbuilt")) == 5


def test_another_method_in_the_grid_is_the_scorers_and_has_contrasts_of_its_own(paper):
    run = compare(RUBRIC, ANSWERS, methods="inbuilt,coverage")
    expected = [
        scores(method="coverage", descriptors=count, weighting=weighting).corr(GRADES)
        for count in (3, None)
        for weighting in ("none", "divide")
    ]
    assert r_of(run, method="coverage") == pytest.approx(expected)
    gaps, papers = (each.section("tests").set_index("label")["difference"] for each in (run, paper))
    assert gaps["Coverage: Few descriptors (3)"] == pytest.approx(np.dot(expected, [0.5, 0.5, -0.5, -0.5]))
    assert gaps["Weighted (divide)"] == pytest.approx(papers["Weighted (divide)"])
    assert ExperimentPlan.of(method="meaning").methods == ("inbuilt", "meaning")


def test_a_run_names_its_sources_and_a_changed_one_shows(paper):
    assert paper.table["from_space"].str.startswith("lsa, ").all() and RUBRIC.title in report(paper)
    regraded = compare(RUBRIC, ANSWERS.assign(grade=GRADES.clip(1)))
    assert [line[:6] for line in regraded.provenance.differences(paper.provenance)] == ["Grades"]
    spaces = [rs.build_space(RUBRIC.background.split("\n\n")[at:], dimensions=30) for at in (0, 1)]
    first, second = (compare(RUBRIC, ANSWERS, space=space, descriptors="many").provenance for space in spaces)
    assert [line[:5] for line in second.differences(first)] == ["Space"]


def test_lsa_of_too_little_text_is_run_only_if_named_and_then_with_a_warning():
    source = " ".join(f"{' and '.join(axis.descriptors)}." for axis in RUBRIC.axes)
    small = RUBRIC.replace(source=source, background="", question="", golden=[])
    assert "Do not rely" in compare(small, ANSWERS, space="lsa").caveat
    assert compare(small, ANSWERS, descriptors="1-4").plan.space == ("default",)
