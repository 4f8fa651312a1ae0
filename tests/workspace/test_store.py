import sys

import pandas as pd
import pytest

from rubricspace.errors import InputError
from rubricspace.places import WORKSPACE_VARIABLE, spaces_folder, workspace_file
from rubricspace.scoring import Scorer
from rubricspace.workspace import Scale, StaleEdit, Workspace, open_example, open_workspace


def test_a_workspace_is_named_by_its_folder_or_its_file(tmp_path, monkeypatch):
    assert workspace_file(tmp_path / "year 9") == tmp_path / "year 9" / "workspace.sqlite"
    assert workspace_file(tmp_path / "mine.sqlite") == tmp_path / "mine.sqlite"
    monkeypatch.setenv(WORKSPACE_VARIABLE, str(tmp_path / "mine.db"))
    assert spaces_folder() == tmp_path / "mine-spaces"


def test_an_awkward_path_works(tmp_path):
    folder = tmp_path / "¿100% año? #2"
    Workspace(folder).create("One")
    assert [entry.title for entry in Workspace(folder).assignments()] == ["One"]
    assert [path.name for path in folder.iterdir()] == ["workspace.sqlite"]


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_other_users_cannot_read_the_workspace(workspace):
    assert workspace.path.stat().st_mode & 0o077 == 0


def test_only_the_first_start_adds_an_example(tmp_path, monkeypatch):
    monkeypatch.setenv(WORKSPACE_VARIABLE, str(tmp_path))
    (entry,) = open_workspace().assignments()
    assert len(open_workspace().open(entry.id).answers) == 60
    open_workspace().delete(entry.id)
    assert open_workspace().assignments() == []


def test_an_example_is_opened_once(workspace, darwin):
    assert open_example(workspace, "darwin").id == darwin.id
    spanish = open_example(workspace, "strangler_trees")
    assert spanish.rubric.language == "es"
    assert spanish.file_grades.filter(like="axis:").sum(axis=1).equals(spanish.file_grades["grade"])


def test_titles_stay_distinct_and_are_only_text(workspace):
    title = "x'); DROP TABLE assignments; -- 🌱 שלום"
    first, second = workspace.create(title), workspace.create(title.upper())
    assert (first.title, second.title) == (title, f"{title.upper()} (2)")
    workspace.rename(second.id, "  Year   9 ")
    assert workspace.find("year 9").id == workspace.find(second.id).id == second.id
    with pytest.raises(InputError, match="no name"):
        workspace.rename(first.id, " ")
    with pytest.raises(InputError, match='"Year 9"'):
        workspace.find("Year 10")


def test_every_rubric_version_is_kept_finished_or_not(plants):
    first = plants().rubric
    edits = [
        {"source": "Leaves."},
        {"axes": []},
        {"source": "", "background": "Roots."},
        {"question": "Why?"},
    ]
    expected = [first]
    for edit in edits:
        expected.append(expected[-1].replace(**edit))
        plants().save_rubric(expected[-1])
    assert plants().save_rubric(expected[-1]) == 5  # no change, no version
    assert [plants().rubric_at(version) for version in plants().history] == expected
    assert "nothing to score against" in plants().problem


def test_a_second_tab_cannot_overwrite_a_rubric_edit(plants):
    stale = plants()
    plants().save_rubric(stale.rubric.replace(question="First"))
    with pytest.raises(StaleEdit, match="another tab"):
        stale.save_rubric(stale.rubric.replace(question="Second"))
    assert plants().rubric.question == "First"


def test_a_duplicate_is_whole_and_independent(workspace, plants, upload):
    upload(("1", "Sunlight."), ("2", "Glucose."))
    plants().confirm(plants().answers.index[0], 3, comment="Good")
    copy = workspace.duplicate(plants().id)
    pd.testing.assert_frame_equal(copy.sheet, plants().sheet)
    copy.undo()
    assert workspace.open(copy.id).marks.table.empty
    assert plants().marks.confirmed.tolist() == [3]


def test_a_calibration_serves_the_next_class_and_the_one_after(workspace, darwin):
    darwin.set_scale(Scale(0, 20, 1))
    workspace.open(darwin.id).adopt_file_grades()
    darwin = workspace.open(darwin.id)
    later = workspace.reuse(workspace.reuse(darwin.id).id)
    assert later.answers.empty and later.marks.table.empty and not later.example
    assert later.scale == Scale(0, 20, 1)
    text = ["Darwin sailed on the Beagle and studied the beaks of finches."]
    graded = Scorer(darwin.rubric).calibrate(*zip(*darwin.graded, strict=True), scale=(0, 20))
    assert later.scorer.score(text)["score"][0] == pytest.approx(graded.score(text)["score"][0])
    later.drop_carried()
    assert workspace.open(later.id).scorer.calibration is None


def test_deleting_erases_the_text_and_stops_other_tabs(workspace, plants, upload):
    upload(("1", "A most private confession. " * 500))
    other_tab = plants()
    workspace.delete(other_tab.id)
    assert b"private confession" not in workspace.path.read_bytes()
    with pytest.raises(StaleEdit, match="deleted"):
        other_tab.set_option("hide_names", True)


def test_a_run_keeps_its_exact_numbers(plants):
    table = pd.DataFrame(
        {"cell": ["a", None], "r": [0.1 + 0.2, float("nan")], "n": [1, 2], "ok": [True, False]}
    )
    number = plants().runs.save("Grid", {"seed": 1}, {"results": table})
    assert [(run.name, run.settings) for run in plants().runs.list()] == [("Grid", {"seed": 1})]
    pd.testing.assert_frame_equal(plants().runs.load(number)["results"], table, check_exact=True)
    plants().runs.delete(number)
    with pytest.raises(InputError, match="deleted"):
        plants().runs.load(number)
