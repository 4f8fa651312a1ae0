import io

import pandas as pd
import pytest

import rubricspace as rs
from rubricspace.cli import main

RAIN, SNOW = "Vapour cools and condenses into drops.", "Ice crystals grow in cold clouds."
QUESTIONS = {"Name the gas.": 1, "Explain how rain forms.": 5, "Explain how snow forms.": 5}


def rubric(statement, **settings):
    axes = [{"name": "Idea", "points": 4, "descriptors": statement.split()[:3], "examples": statement}]
    return rs.Rubric.from_dict({"method": "coverage", "axes": axes, **settings})


@pytest.fixture
def run(tmp_path, capsys, canvas_quiz):
    pairs = [(RAIN, SNOW), (RAIN, None), ("", SNOW), (SNOW, "https://example.org/essay")]
    rows = [
        (n, 1, [("Oxygen", 1), *(None if t is None else (t, 0) for t in own)]) for n, own in enumerate(pairs)
    ]
    (tmp_path / "quiz.csv").write_bytes(canvas_quiz(QUESTIONS, rows)[1])

    def run(*options, status=0, **rubrics):
        for name, each in rubrics.items():
            (tmp_path / f"{name}.toml").write_text(each.to_toml())
        with pytest.raises(SystemExit) as stop:
            main(["score", str(tmp_path), str(tmp_path / "quiz.csv"), *options])
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return pd.read_csv(io.StringIO(out)) if out else err

    return run


def test_each_rubric_finds_its_column_and_the_scores_add_up(run, tmp_path):
    rain = rubric(RAIN, title="Rain", question="explain how RAIN forms")
    snow = rubric(SNOW, column="503: explain how snow forms.", question="Explain how rain forms.")
    run("-o", str(tmp_path / "scores.csv"), rain=rain, snow=snow)
    table = run()
    rains = rs.Scorer(rain).score([RAIN, RAIN, "", SNOW])["score"].tolist()
    (full,) = rs.Scorer(snow).score([SNOW])["score"]
    assert rains[0] == full == 4
    assert table["id"].tolist() == [7000, 7001, 7002, 7003]
    assert table["score:Rain"].tolist() == pytest.approx(rains)
    assert table["score:snow"].fillna(-1).tolist() == [4, -1, 4, -1]
    assert table["score"].fillna(-1).tolist() == [8, 4, 4, -1]
    assert table["note"][3].startswith("snow: The answer is only a link")


def test_a_list_beside_the_rubrics_is_one_and_a_course_text_is_none(run, tmp_path):
    (tmp_path / "snow.txt").write_text(
        f"Explain how snow forms?\n- {SNOW} (3 points)\n- They fall. (1 point)"
    )
    (tmp_path / "weather.txt").write_text(f"{RAIN} {SNOW}")
    rain = rubric(RAIN, question="Explain how rain forms.")
    said = run("--method", "coverage", "-o", str(tmp_path / "scores.csv"), rain=rain)
    assert "weather.txt does not look like a rubric" in said and "snow" not in said
    assert pd.read_csv(tmp_path / "scores.csv")["score"][0] == 4 + 3


def test_one_rubric_reads_the_column_that_it_names(run, tmp_path):
    answers = rs.read_answers(
        tmp_path / "quiz.csv", rubric=rubric(SNOW, column="503: explain how snow forms.")
    )
    assert answers["text"].tolist() == [SNOW, "", SNOW, ""]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"question": "What is a volcano?"}, '"b" fits no question'),
        ({"column": "Essay"}, 'There is no column "Essay"'),
        ({"question": "Explain how rain forms."}, "would count twice"),
    ],
)
def test_a_rubric_without_a_question_of_its_own_is_refused(run, settings, message):
    assert message in run(
        a=rubric(RAIN, question="Explain how rain forms."), b=rubric(SNOW, **settings), status=2
    )
