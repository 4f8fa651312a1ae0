import io
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rubricspace as rs
from rubricspace.cli import main
from rubricspace.cohesion import load_analyser
from rubricspace.spaces import default_space

RATED = Path(__file__).parents[3] / "shared/data/cohviz_de/study1/texts.csv"
SENTENCES = [
    "The sailors boarded the ship.",
    "The ship carried wine.",
    "The cats hunted the mice.",
    "A sailor sang.",
]


def test_overlap_and_diversity_by_hand():
    row = rs.cohesion([" ".join(SENTENCES)], parse=False).iloc[0]
    assert row[["fragments", "concepts", "relations"]].tolist() == [2, 5, 3]
    assert row["adjacent_argument_overlap"] == pytest.approx(1 / 3)
    assert row["text_argument_overlap"] == pytest.approx(2 / 6)
    assert row["root_ttr"] == pytest.approx(10 / 11**0.5)
    assert row[["longest_dependency", "complex_nominals"]].isna().all()
    assert "The cats hunted the mice" in row["advice"]


def test_semantic_overlap_is_the_mean_cosine():
    vectors = default_space(rs.Rubric()).project(SENTENCES)
    cosines = {
        (i, j): vectors[i] @ vectors[j] / np.linalg.norm(vectors[i]) / np.linalg.norm(vectors[j])
        for i, j in combinations(range(4), 2)
    }
    row = rs.cohesion([" ".join(SENTENCES)], parse=False).iloc[0]
    assert row["text_semantic_overlap"] == pytest.approx(np.mean([*cosines.values()]), abs=1e-5)
    assert row["adjacent_semantic_overlap"] == pytest.approx(
        np.mean([cosines[i, i + 1] for i in range(3)]), abs=1e-5
    )


def test_the_papers_politician():
    if not load_analyser("en").parses:
        pytest.skip("no spaCy pipeline")
    text = "The tall and energetic politician who emphasized the value of freedom did not like the reporter."
    row = rs.cohesion([text]).iloc[0]
    assert row["longest_dependency"] == 10
    assert row["complex_nominals"] == 2 / 2  # the politician and the value, in two clauses


def test_what_cannot_be_measured_is_nan_with_a_note():
    table = rs.cohesion(["", "The ship sank.", None, "ship " * 20_001], parse=False)
    assert table["concepts"].tolist()[:2] == [0, 1]
    assert table["concepts"][2:].isna().all()
    assert table["adjacent_argument_overlap"].isna().all()
    assert table["note"].str.contains("too short|no text|limit").all()
    assert rs.cohesion([]).empty


def test_a_row_does_not_depend_on_the_batch():
    texts = [" ".join(SENTENCES), "", " ".join(SENTENCES[:2])]
    alone = pd.concat([rs.cohesion(text) for text in texts], ignore_index=True)
    pd.testing.assert_frame_equal(rs.cohesion(texts), alone, atol=1e-6)


def test_an_unknown_language_is_refused():
    with pytest.raises(rs.InputError, match="en, es"):
        rs.cohesion(["Hej."], language="sv")


@pytest.mark.skipif(not RATED.exists(), reason="the rated texts are not at hand")
@pytest.mark.parametrize("parse", [True, False])
def test_counts_agree_with_the_raters(parse):
    rated = pd.read_csv(RATED)
    found = rs.cohesion(rated["text"], "de", parse=parse)
    for count, r, bias in [("fragments", 0.78, 0.7), ("concepts", 0.94, 6), ("relations", 0.86, 8)]:
        assert found[count].corr(rated[count]) >= r
        assert abs((found[count] - rated[count]).mean()) <= bias


def test_the_command_works_out_the_language_and_keeps_ids(tmp_path, capsys):
    answers = tmp_path / "answers.csv"
    answers.write_text("id,text\n007,Der Hund jagt die Katze. Das Auto hat einen Motor.\n008,\n")
    with pytest.raises(SystemExit, match="0"):
        main(["cohesion", str(answers), "--no-parse"])
    table = pd.read_csv(io.StringIO(capsys.readouterr().out), dtype={"id": str})
    assert table[["id", "fragments", "concepts"]].to_numpy().tolist() == [["007", 2, 4], ["008", 0, 0]]
    assert "zerfällt" in table["advice"][0]


@pytest.mark.parametrize("arguments", [["--window", "25"], ["--language", "xx"], ["-o", "answers.csv"]])
def test_the_command_refuses_plainly(tmp_path, monkeypatch, capsys, arguments):
    monkeypatch.chdir(tmp_path)
    Path("answers.csv").write_text("id,text\n1,The ship sank.\n")
    with pytest.raises(SystemExit, match="2"):
        main(["cohesion", "answers.csv", *arguments])
    assert capsys.readouterr().err.count("\n") == 1
    assert Path("answers.csv").read_text() == "id,text\n1,The ship sank.\n"


def test_a_large_class_is_measured_in_order_with_progress():
    one = "The cats hunted the mice."
    texts, done = [one, None, f"{one} The sailors boarded the ship."] * 70, []
    table = rs.cohesion.measure(texts, "en", parse=False, progress=done.append)
    assert table["concepts"].fillna(0).tolist() == [2, 0, 4] * 70
    assert table.index.tolist() == list(range(210)) and done == [0, 100, 200]
