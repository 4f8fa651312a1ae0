import io
import json

import pandas as pd
import pytest

import rubricspace as rs
from rubricspace.bundled import ROOT
from rubricspace.cli import main

RUBRIC, ANSWERS = (ROOT / "sample_data" / "darwin" / name for name in ("rubric.toml", "answers.csv"))
QUICK = ["--method", "coverage"]
TREES = [ROOT / "sample_data" / "strangler_trees" / name for name in ("rubric.toml", "answers.csv")]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, status=0):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return out, err

    return call


@pytest.mark.parametrize(("command", "option"), [("validate", "--report"), ("compare", "--save")])
def test_two_results_never_go_to_one_file(run, tmp_path, command, option):
    assert "its own" in run(command, RUBRIC, ANSWERS, "-o", "x.csv", option, tmp_path / "x.csv", status=2)[1]
    assert not (tmp_path / "x.csv").exists()


@pytest.mark.parametrize("name", ["cohesion", "coherence", "map_class", "build_space"])
def test_a_table_is_not_read_as_its_column_titles(name):
    with pytest.raises(rs.InputError, match="whole table"):
        getattr(rs, name)(rs.read_answers(ANSWERS))


def test_bare_numbers_for_grades_are_refused_with_the_remedy():
    with pytest.raises(rs.InputError, match="assign"):
        rs.validate(rs.Rubric.load(RUBRIC), rs.read_answers(ANSWERS), [1, 2, 3])


def values(csv):
    return pd.read_csv(io.StringIO(csv))["value"].tolist()


def test_validate_prints_what_the_api_gives_and_says_the_verdict(run, tmp_path):
    out, err = run(
        "validate", RUBRIC, ANSWERS, "--method", "inbuilt", "--group", "group", "--report", "r.html"
    )
    study = rs.validate(
        rs.Scorer(rs.Rubric.load(RUBRIC), "inbuilt"), rs.read_answers(ANSWERS), groups=["group"]
    )
    assert values(out) == pytest.approx(study.table["value"].tolist(), nan_ok=True)
    assert study.verdict.headline in err and study.verdict.headline in (tmp_path / "r.html").read_text(
        "utf-8"
    )


def test_validate_joins_a_long_file_and_lists_who_is_left_out(run):
    answers = pd.read_csv(ANSWERS)
    long = pd.concat(answers[["id", "grade"]][1:].assign(rater=name) for name in ("Ana", "Luis"))
    long.to_csv("long.csv", index=False)
    out, err = run("validate", RUBRIC, ANSWERS, "--grades", "long.csv", "--graded", ANSWERS, *QUICK)
    table = pd.read_csv(io.StringIO(out)).set_index("statistic")
    assert table.loc["icc_single", ["value", "n"]].tolist() == [1, len(answers) - 1]
    assert f"Left out (No grade): {answers['id'][0]}." in err and "left-out predictions" in err


def test_a_saved_run_reruns_to_the_same_csv(run):
    options = ["--descriptors", "1-3", "--subsets", "random", "--seed", "4", "--save", "run.json"]
    first, _ = run("compare", RUBRIC, ANSWERS, *options)
    again, err = run("compare", "--rerun", "run.json")
    assert again == first and "the same as in the saved run" in err
    api = rs.compare(
        rs.Rubric.load(RUBRIC), rs.read_answers(ANSWERS), descriptors=[1, 2, 3], subsets="random", seed=4
    )
    assert values(first) == pytest.approx(api.table["value"].tolist(), nan_ok=True)


def test_a_run_file_that_names_no_method_was_made_when_coverage_was_the_default(run, tmp_path):
    first, _ = run("compare", RUBRIC, ANSWERS, "--graded", ANSWERS, "--save", "run.json", *QUICK)
    saved = json.loads((path := tmp_path / "run.json").read_text())
    assert saved["settings"]["rubric"].pop("method") == "meaning"
    saved["settings"]["design"]["method"] = None
    path.write_text(json.dumps(saved))
    assert run("compare", "--rerun", path)[0] == first and "Coverage, calibrated" in first


def test_a_rerun_that_differs_says_so(run, tmp_path):
    run("compare", RUBRIC, ANSWERS, "--subsets", "random", "--save", "run.json")
    path = tmp_path / "run.json"
    path.write_text(path.read_text().replace('"seed": 0', '"seed": 1'))
    assert "DIFFER" in run("compare", "--rerun", path)[1]


def test_compare_tests_against_another_assignment(run, tmp_path):
    run("compare", *TREES, "--save", "trees.json")
    out, err = run("compare", RUBRIC, ANSWERS, "--against", "trees.json", "--report", "r.html")
    assert pd.read_csv(io.StringIO(out)).query("section == 'between'")["df"].iloc[0] == 5
    assert "between the two assignments" in err
    assert "Between two assignments" in (tmp_path / "r.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", RUBRIC], "RUBRIC and ANSWERS"),
        (["compare", "--rerun", "run.json", "--seed", "0"], "its own settings"),
        (["compare", "--rerun", "absent.json"], "Cannot open the run"),
        (["compare", RUBRIC, ANSWERS, "--weighting", "halve"], "weighting cannot be"),
        (["validate", RUBRIC, ANSWERS, "--group", "house", *QUICK], 'no column "house"'),
        (["validate", RUBRIC, ANSWERS, "--scale", "0", "3", *QUICK], "does not fit"),
    ],
)
def test_refusals(run, arguments, message):
    out, err = run(*arguments, status=2)
    assert message in err and not out


@pytest.mark.parametrize("command", ["score", "validate", "compare", "classroom", "cohesion"])
def test_every_command_reads_the_column_that_the_rubric_names(run, tmp_path, command):
    answers = pd.read_csv(ANSWERS)[:12].rename(columns={"text": "Essay"})
    answers.to_csv("one.csv", index=False)
    answers.assign(text=answers["Essay"].to_numpy()[::-1]).to_csv("two.csv", index=False)
    rubric = rs.Rubric.load(RUBRIC).replace(column="Essay", method="coverage")
    (tmp_path / "rubric.toml").write_text(rubric.to_toml())

    def table(file):
        arguments = {
            "score": ["rubric.toml", file, "--graded", file],
            "classroom": [file, "--rubric", "rubric.toml"],
            "cohesion": [file, "--rubric", "rubric.toml", "--no-parse"],
        }
        return run(command, *arguments.get(command, ["rubric.toml", file]))[0].replace(file, "")

    assert table("two.csv") == table("one.csv")
