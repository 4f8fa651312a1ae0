"""Reading in the background, and the readings that a workspace keeps."""

import os
import sqlite3
import subprocess
import sys

import pandas as pd
import pytest

import rubricspace as rs
from rubricspace.grading.review import Review
from rubricspace.models import Pair
from rubricspace.places import MODELS_VARIABLE
from rubricspace.practice.feedback import FeedbackProvider
from rubricspace.text import sentences
from rubricspace.workspace import export_assignment
from rubricspace.workspace.background import follow
from rubricspace.workspace.commands import Edit, Give
from rubricspace.workspace.storage.mark_rows import Pointed
from rubricspace.workspace.uploads.removal import Removal


def key(assignment, student):
    return assignment.answers.index[assignment.answers["id"] == student][0]


def scored(assignment):
    return set(assignment.answers["id"][assignment.proposals["proposal"].notna()])


def kept(workspace):
    return {text for (text,) in workspace.database.read("SELECT text FROM readings")}


def test_unread_answers_have_no_proposal_and_are_not_accepted(bees, gate):
    view = follow(bees())
    assert view.is_unread.all() and not scored(view) and view.accept_all() == 0
    assert not gate.asked
    while not scored(follow(bees())) - {"blank"}:
        gate.step()
    view, asked = follow(bees()), len(gate.asked)
    assert view.is_unread.any() and scored(view) == set(view.answers["id"][~view.is_unread])
    assert list(Review(view, view).queue)[-view.is_unread.sum() :] == ["unread"] * view.is_unread.sum()
    assert view.accept_all() == len(scored(view)) and len(gate.asked) == asked

    gate.finish(view)
    whole = follow(bees())
    direct = rs.Scorer(whole.rubric).score(whole.texts)["score"]
    assert not whole.unread and whole.scores["score"].tolist() == direct.tolist()
    assert whole.scores["score"][~view.is_unread].equals(view.scores["score"][~view.is_unread])


def test_without_the_app_everything_is_read_and_a_denial_leads_the_queue(bees):
    assignment = bees()
    assert Review(assignment, assignment).queue.index[0] == key(assignment, "denial")
    assert assignment.accept_all() == 7
    marks = bees().sheet.set_index("id")["mark"]
    assert marks[["both", "one", "none", "denial", "blank"]].tolist() == [2, 1, 0, 0, 0]


def test_graded_answers_and_the_one_on_screen_are_read_first(bees, gate):
    view = follow(bees())
    view.confirm(key(view, "last"), 2)
    assert not follow(bees()).explain(key(view, "other")).axes
    gate.step()
    gate.step()
    assert scored(follow(bees())) == {"last", "other", "blank"}


def test_after_a_restart_no_model_is_needed(workspace, bees, tmp_path):
    text = "Well, you asked. nectar flowers nectar flowers nectar flowers nectar. It THICKENS up!"
    bees().add_answers(pd.DataFrame({"id": ["odd"], "text": [text], "problem": ""}), same_students=True)
    drying = bees().rubric.axes[1].id
    pointed = tuple(Pointed(drying, span.start, span.end, span.start > 20) for span in sentences(text))
    bees().apply(Give((Edit(bees().seen(key(bees(), "odd")), shares={drying: 1}, sentences=pointed),)))
    expected = bees().scores["score"].tolist()
    program = (
        "import sys; from rubricspace.workspace import Workspace, background\n"
        "view = background.follow(Workspace().find('Bees')); view.explain(view.answers.index[0])\n"
        "print(view.scores['score'].tolist(), view.reading.busy, 'onnxruntime' in sys.modules)"
    )
    environment = os.environ | {MODELS_VARIABLE: str(tmp_path / "none"), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert done.stdout.strip() == f"{expected} False False", done.stderr


def test_an_edit_rereads_only_what_changed(bees, gate):
    gate.finish(follow(bees()))
    nectar, drying = bees().rubric.axes
    bees().save_rubric(bees().rubric.replace(axes=[dict(nectar) | {"points": 3}, drying]))
    assert not follow(bees()).unread

    gate.asked.clear()
    statement = "The bees dry it until it is thick."
    bees().save_rubric(bees().rubric.replace(axes=[nectar, dict(drying) | {"examples": statement}]))
    assert follow(bees()).unread
    gate.finish(bees())
    pairs = [each for each in gate.asked if isinstance(each, Pair)]
    assert pairs and not any(nectar.examples[0] in pair for pair in pairs)
    assert not {*gate.asked} & {*bees().texts}


def test_readings_go_with_their_text_and_are_not_exported(workspace, bees):
    assignment, draft = bees(), "Bees visit clover to drink nectar."
    assignment.drafts.add("token", "Ana", 1, draft)
    FeedbackProvider(assignment).estimates([draft, "A preview is not kept."])
    assignment.scores  # noqa: B018
    assert kept(workspace) == {draft, *assignment.texts}

    exported = sqlite3.connect(":memory:")
    exported.deserialize(export_assignment(workspace, assignment.id).content)
    assert exported.execute("SELECT * FROM readings").fetchall() == []
    exported.close()

    Removal(assignment, 1).carry_out()
    assert kept(workspace) == {"", draft} and b"sleeps on the sofa" not in workspace.path.read_bytes()
    workspace.delete(assignment.id)
    assert not kept(workspace) and b"clover" not in workspace.path.read_bytes()


def test_a_text_removed_while_it_is_being_read_is_not_kept(workspace, bees, gate):
    view = follow(bees())
    Removal(view, 1).carry_out()
    gate.finish(view)
    assert kept(workspace) == {""}


@pytest.mark.parametrize("error", [rs.InputError("No luck."), MemoryError()])
def test_a_failure_stops_the_reading_until_it_is_tried_again(bees, gate, monkeypatch, error):
    def fail(*_):
        raise error

    view = follow(bees())
    with monkeypatch.context() as patch:
        patch.setattr(rs.Scorer, "read", fail)
        gate.step()
    assert view.reading.progress.failure and not follow(bees()).reading.busy
    view.reading.retry()
    gate.finish(view)
    assert not follow(bees()).unread and not view.reading.progress.failure


def test_pointing_at_a_sentence_moves_only_the_answers_that_say_the_like(bees):
    cat = "My cat sleeps on the sofa."
    twin = pd.DataFrame({"id": ["twin"], "text": [f"It is sweet. {cat}"], "problem": ""})
    bees().add_answers(twin, same_students=True)
    before, drying = bees(), bees().rubric.axes[1].id
    pointed = (Pointed(drying, 0, len(cat), True),)
    before.apply(Give((Edit(before.seen(key(before, "none")), shares={drying: 1}, sentences=pointed),)))
    gain = (bees().shares - before.shares)[drying].set_axis(before.answers["id"])
    assert set(gain.index[gain != 0]) == {"none", "twin"}
