"""Marks that the first release saved. formats/1-marks.json holds what that release read from the files."""

import json
import shutil
from pathlib import Path

import pytest

from rubricspace.grading.exports import Exports
from rubricspace.grading.previews import Outdated
from rubricspace.workspace import Workspace, import_assignment
from rubricspace.workspace.uploads.removal import Removal

FORMATS = Path(__file__).with_name("formats")
RELEASED = json.loads((FORMATS / "1-marks.json").read_text("utf-8"))


@pytest.fixture
def old(tmp_path):
    return Workspace(shutil.copy(FORMATS / "1-marks.sqlite", tmp_path))


def read(assignment, factor=1):
    return {
        key: {
            **row[["grade", "status", "comment"]],
            "axes": {
                v.id: pytest.approx(v.points / factor) for v in assignment.account(key).verdicts if v.own
            },
        }
        for key, row in assignment.marks.table.iterrows()
    }


@pytest.mark.parametrize(("title", "factor"), [("Axes", 1), ("Golden", 1), ("Points changed", 2)])
def test_a_workspace_keeps_every_mark_axis_point_and_comment(old, title, factor):
    assignment = old.find(title)
    assert read(assignment, factor) == RELEASED[title]
    assert not Outdated(assignment, assignment).command.marks
    assert Exports(assignment).feedback.page().count("<section>") == len(RELEASED[title])


def test_an_exported_assignment_does_too(workspace):
    imported, _ = import_assignment(workspace, (FORMATS / "1-marks.rubricspace").read_bytes())
    assert read(imported) == RELEASED["Axes"]


def test_history_and_undo_go_back_past_the_upgrade(old):
    assignment = old.find("Axes")
    first = assignment.answers.index[0]
    assert [(event.grade, event.undone) for event in assignment.marks.history(first)] == [
        (8, False),
        (0, True),
    ]
    assert assignment.marks.last.kind == "accept" and len(assignment.undo()) == 2
    assert set(old.find("Axes").marks.table["status"]) == {"confirmed"}


def test_old_axis_points_can_be_recomputed(old):
    assignment = old.find("Axes")
    light, sugar = assignment.rubric.axes
    assignment.save_rubric(assignment.rubric.replace(axes=[light.model_copy(update={"points": 7}), sugar]))
    now = old.find("Axes")
    assert Outdated(now, now).preview().to_numpy().tolist()[0] == ["Student a", 8, 14]


@pytest.mark.parametrize("whole", [True, False])
def test_what_is_erased_leaves_the_upgrades_backup_too(tmp_path, whole):
    workspace = Workspace(shutil.copy(FORMATS / "1.sqlite", tmp_path / "term [2].sqlite"))
    (backup,), plants = tmp_path.glob("*.backup"), workspace.find("Plants")
    assert "Zoë".encode() in backup.read_bytes()
    if whole:
        workspace.delete(plants.id)
    else:
        Removal(plants, 1).carry_out()
    assert "Zoë".encode() not in backup.read_bytes()


def test_the_backup_keeps_the_assignments_that_were_left_alone(old, tmp_path):
    old.delete(old.find("Golden").id)
    (backup,) = tmp_path.glob("*.backup")
    assert read(Workspace(backup).find("Axes")) == RELEASED["Axes"]
