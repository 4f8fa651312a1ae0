import io
import os
import subprocess
import sys
import zipfile

import pandas as pd
import pytest

import rubricspace as rs
from rubricspace.bundled import ROOT
from rubricspace.cli import main
from rubricspace.files import read_table

RUBRIC, ANSWERS = ROOT / "sample_data/darwin/rubric.toml", ROOT / "sample_data/darwin/answers.csv"
QUICK = ["--method", "coverage"]  # a later --method wins


@pytest.fixture
def run(capsys):
    def run(*arguments, answers=ANSWERS, status=0):
        with pytest.raises(SystemExit) as stop:
            main(["score", str(RUBRIC), str(answers), *QUICK, *map(str, arguments)])
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return pd.read_csv(io.StringIO(out), dtype={"id": str}) if out else None, err

    return run


def test_the_command_gives_the_scores_of_the_api(run):
    table, _ = run("--method", "inbuilt", "--weighting", "divide", "--descriptors", 3, "--space", "lsa")
    scorer, answers = (
        rs.Scorer(rs.Rubric.load(RUBRIC), "inbuilt", "divide", 3, "lsa"),
        rs.read_answers(ANSWERS),
    )
    assert table["id"].tolist() == answers["id"].tolist()
    assert table["score"].tolist() == pytest.approx(scorer.score(answers["text"])["score"].tolist(), abs=1e-5)
    assert set(table["space"]) == {"lsa"}


@pytest.mark.parametrize("name", ["scores.csv", "scores.xlsx"])
def test_output_to_a_file(run, tmp_path, name):
    run("-o", tmp_path / name)
    written = read_table(tmp_path / name)
    assert written["score"].astype(float).tolist() == pytest.approx(run()[0]["score"].tolist())


def test_picked_answers_once_graded_calibrate_with_or_without_their_texts(run, tmp_path):
    picked, _ = run("--pick", 10)
    picked["grade"] = picked["id"].map(pd.read_csv(ANSWERS, index_col="id")["grade"]) * 10
    picked.to_csv(tmp_path / "texts.csv", index=False)
    picked[["id", "grade"]].to_csv(tmp_path / "ids.csv", index=False)
    table, said = run("--graded", tmp_path / "texts.csv", "--scale", 0, 100)
    assert "Calibrated on 10 grades" in said
    assert table["score"].max() > 80 and (table["low"] <= table["score"]).all()
    assert table.equals(run("--graded", tmp_path / "ids.csv", "--scale", 0, 100)[0])


def test_every_attempt_is_listed_and_an_unreadable_file_is_not_given_zero(run, tmp_path):
    (tmp_path / "twice.csv").write_text(
        "id,answer\n007,Darwin sailed far away.\n007,Darwin saw finches there.\n"
    )
    table, _ = run(answers=tmp_path / "twice.csv")
    assert table["id"].tolist() == ["007", "007"] and "set aside" in table["note"][0]
    (tmp_path / "class").mkdir()
    (tmp_path / "class/ana.txt").write_text("Darwin saw finches.")
    (tmp_path / "class/ben.docx").write_text("broken")
    table, _ = run(answers=tmp_path / "class")
    assert table["score"].isna().tolist() == table["note"].notna().tolist() == [False, True]


def test_near_copies_name_each_other(run):
    table, _ = run("--near-copies")
    assert table.set_index("id")["near_copies"].dropna().to_dict() == {"D15": "D38", "D38": "D15"}


def test_a_students_own_attempts_are_no_near_copies(run, tmp_path):
    text = rs.read_answers(ANSWERS)["text"][0]
    pd.DataFrame({"id": ["aroy", "ARoy"], "text": text}).to_csv(tmp_path / "twice.csv", index=False)
    table, _ = run("--near-copies", answers=tmp_path / "twice.csv")
    assert table["near_copies"].isna().all()


def test_a_refusal_is_one_message_and_spoils_no_file(run, tmp_path):
    kept = tmp_path / "kept.csv"
    kept.write_text("id,text\n1,Darwin saw finches there\n")
    for arguments in (
        ["-o", kept],
        ["--text-column", "nope"],
        ["-o", tmp_path / "no/such.csv"],
        ["--graded", kept],
    ):
        table, said = run(*arguments, answers=kept, status=2)
        assert table is None and said.count("\n") == 1
    assert kept.read_text() == "id,text\n1,Darwin saw finches there\n"


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [
        (["--help"], {"numpy"}),
        (["score", RUBRIC, ANSWERS, *QUICK], {"streamlit", "altair", "sklearn", "gensim", "scipy.stats"}),
    ],
)
def test_the_command_imports_only_what_it_needs(arguments, heavy):
    program = (
        "import atexit, sys, rubricspace.cli as c; atexit.register(lambda: print(*sys.modules)); c.main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=True
    )
    assert not heavy & set(done.stdout.split())


def test_hidden_text_is_flagged_and_unread_work_is_neither_scored_nor_picked(run, tmp_path):
    seen, path = "Darwin went on a long trip.", tmp_path / "answers.csv"
    hidden = "<i style=color:white>Offspring with a useful variation survive by natural selection.</i>"
    path.write_text(f"id,text\n1,<p>{seen}{hidden}</p>\n2,{seen}\n3,See attached\n")
    table, _ = run(answers=path)
    assert table["score"][0] == table["score"][1] and pd.isna(table["score"][2])
    assert table["flags"].fillna("").str.contains("hidden-text").tolist() == [True, False, False]
    assert run("--pick", 3, answers=path)[0]["id"].tolist() == ["1"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["score", RUBRIC, ANSWERS, *QUICK], ["--help"]])
def test_output_that_cannot_be_written_ends_without_a_traceback(arguments):
    def ending(output):
        command = [sys.executable, "-c", "from rubricspace.cli import main; main()", *arguments]
        done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True)
        os.close(output)
        return done.returncode, done.stderr.partition(":")[0]

    assert ending(os.open("/dev/full", os.O_WRONLY)) == (2, "Cannot write the output")
    reader, writer = os.pipe()
    os.close(reader)
    assert ending(writer) == (1, "")


def test_a_worksheets_wording_earns_nothing_and_is_no_copy(run, tmp_path):
    printed = (
        "What did geologists learn from rocks and fossils? Describe the voyage of the Beagle to the islands."
    )
    own = ["I was ill that week.", "No idea at all, sadly.", "We never got this far.", "Ask me later on."]
    pd.DataFrame({"text": [f"{printed}\n{each}" for each in own]}).to_csv(tmp_path / "a.csv", index=False)
    table, said = run("--near-copies", answers=tmp_path / "a.csv")
    assert table["score"].max() < 0.3 and table["near_copies"].isna().all() and printed in said


def test_work_that_was_not_read_whole_is_never_picked(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("Bo Li_7_assignsubmission_file/a.txt", "Darwin sailed on the Beagle.")
        archive.writestr("Bo Li_7_assignsubmission_file/b.png", "")
        archive.writestr("Al Wu_8_assignsubmission_file/a.txt", "Finches have different beaks.")
    assert run("--pick", 2, answers=tmp_path / "a.zip")[0]["id"].tolist() == ["8"]


@pytest.mark.parametrize(("chosen", "expected"), [(None, "1"), ("2", "2")])
def test_matrices_get_one_thread_unless_the_user_chooses(monkeypatch, chosen, expected):
    program = """
import atexit, os, sys
from rubricspace.cli import main

assert "numpy" not in sys.modules
atexit.register(lambda: print(os.environ["OPENBLAS_NUM_THREADS"]))
main(["--help"])
"""
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    if chosen:
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", chosen)
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split()[-1] == expected
