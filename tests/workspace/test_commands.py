"""A given mark changes only by a command that names it."""

from dataclasses import replace

import pandas as pd
import pytest

from rubricspace.errors import InputError
from rubricspace.grading.exports import Exports
from rubricspace.grading.previews import Outdated, scale_preview
from rubricspace.practice.drafts import bring_in, draft_table
from rubricspace.workspace import Roles, Scale, StaleEdit, export_assignment
from rubricspace.workspace.commands import Edit, Give, Undo
from rubricspace.workspace.storage.mark_rows import Pointed
from rubricspace.workspace.uploads.removal import Removal

LIGHT, SUGAR = "Chlorophyll takes in sunlight.", "Glucose stores energy."


@pytest.fixture
def keys(plants, upload):
    upload(("a", LIGHT), ("b", SUGAR), ("c", "No idea."))
    return list(plants().answers.index)


def ids(assignment):
    return [axis.id for axis in assignment.rubric.axes]


def test_a_repeat_does_nothing_even_after_later_changes(plants, keys):
    first = Give((Edit(plants().seen(keys[0]), 1),))
    assert (plants().apply(first), plants().apply(first)) == ([keys[0]], [])
    plants().confirm(keys[0], 2)
    plants().confirm(keys[1], 3)
    undo = Undo(plants().marks.last.id)
    for command in (undo, undo, first):
        plants().apply(command)
    assert plants().marks.confirmed.to_dict() == {keys[0]: 2}


def test_what_a_command_leaves_out_stays(plants, keys):
    light, _ = ids(plants())
    plants().confirm(keys[0], axes={light: 1}, comment="Say more.")
    plants().confirm(keys, 3)
    assert plants().marks.table["comment"][keys].tolist() == ["Say more.", "", ""]
    plants().confirm(keys[0], comment="")
    assert plants().marks.confirmed[keys[0]] == 3 and plants().shares.loc[keys[0], light] == 0.5


def test_the_history_has_each_step_with_its_author_and_reason(plants, keys):
    plants().accept_all()
    plants().apply(Give((Edit(plants().seen(keys[0]), 4),), "On appeal", author="second marker"))
    plants().clear(keys[0])
    plants().undo()
    steps = [(e.status, e.reason, e.author, e.undone) for e in plants().marks.history(keys[0])]
    assert steps == [
        ("accepted", "", "", False),
        ("confirmed", "On appeal", "second marker", False),
        ("cleared", "", "", True),
    ]


def test_accepting_again_marks_only_the_late_answer(workspace, darwin):
    def now():
        return workspace.open(darwin.id)

    now().accept_all()
    for key, grade in darwin.file_grades["grade"][:10].items():
        now().confirm(key, grade)
    before, shares = now().marks.table, now().shares
    now().add_answers(
        darwin.answers[["id", "text", "problem"]].head(1).assign(id="late", text="Finches vary.")
    )
    assert now().accept_all() == 1
    assert now().marks.table.loc[before.index].equals(before) and now().shares[:60].equals(shares)


def test_an_accepted_mark_stands_when_the_student_resubmits(plants, upload, keys):
    plants().accept_all()
    before = plants().sheet["mark"]
    upload(("c", f"{LIGHT} {SUGAR}"))
    assert plants().sheet["mark"].equals(before) and plants().accept_all() == 0
    assert plants().answers["newer"].tolist() == [False, False, True]


def test_marking_a_later_attempt_makes_it_count_and_undo_takes_back_both(plants, upload):
    upload(("a", ""))
    plants().confirm(plants().answers.index[0], 0)
    upload(("a", LIGHT))
    plants().confirm(plants().attempts.index[1], 3)
    assert plants().answers[["text", "newer"]].to_numpy().tolist() == [[LIGHT, False]]
    assert plants().sheet["mark"].tolist() == [3]
    plants().undo()
    assert plants().sheet["mark"].tolist() == [0] and plants().answers["newer"].all()


def test_undo_takes_back_a_choice_of_attempt_or_scale_and_nothing_else(plants, upload, keys):
    plants().confirm(keys[:2], 3)
    upload(("a", "Later."))
    plants().choose_attempt(plants().attempts.index[1])
    plants().set_scale(Scale(0, 100, 1))
    plants().undo()
    assert plants().scale.high == 4 and plants().answers["text"].iloc[0] == "Later."
    plants().undo()
    assert plants().sheet["mark"].tolist()[:2] == [3, 3]


def test_raising_one_verdict_of_an_accepted_mark_leaves_the_others(workspace, darwin):
    darwin.accept_all()
    key = darwin.proposals["proposal"].sub(5).abs().idxmin()
    before = workspace.open(darwin.id).account(key)
    weakest = min(before.verdicts[:5], key=lambda verdict: verdict.share)
    workspace.open(darwin.id).confirm(key, axes={weakest.id: weakest.worth})
    after = workspace.open(darwin.id).account(key)
    assert after.verdicts == tuple(
        replace(v, share=1, own=True) if v == weakest else v for v in before.verdicts
    )
    assert after.mark - before.mark == pytest.approx(weakest.worth - weakest.points, abs=0.5)


def test_new_points_keep_verdicts_and_marks_until_they_are_recomputed(plants, keys):
    light, sugar = plants().rubric.axes
    plants().confirm(keys[0], axes={light.id: 2, sugar.id: 0})
    plants().confirm(keys[1], axes={light.id: 2, sugar.id: 2})
    plants().save_rubric(plants().rubric.replace(axes=[light.model_copy(update={"points": 6}), sugar]))
    assert plants().shares[light.id][keys[:2]].tolist() == [1, 1] and plants().marks.confirmed.tolist() == [
        2,
        4,
    ]
    assert Exports(plants()).feedback.page().count("✓ Covered") == 3
    outdated = Outdated(plants(), plants())
    assert outdated.preview().to_numpy().tolist() == [["a", 2, 3]]
    plants().apply(outdated.command)
    assert plants().marks.confirmed[keys[:2]].tolist() == [3, 4]
    assert not Outdated(plants(), plants()).command.marks
    plants().undo()
    Outdated(plants(), plants()).decline()
    assert plants().marks.confirmed.tolist() == [2, 4] and not Outdated(plants(), plants()).command.marks


def test_a_new_scale_keeps_the_gradebook_points_and_shows_marks_on_its_steps(plants, keys):
    plants().set_scale(Scale(0, 10, 1))
    for key, grade in zip(keys, (0, 5, 7), strict=True):
        plants().confirm(key, grade)
    assert scale_preview(plants(), Scale(0, 100, 1)).empty
    assert scale_preview(plants(), Scale(1, 5, 1))["Becomes"].tolist() == [1, 3, 4]
    plants().set_scale(Scale(1, 5, 1))
    plants().confirm(keys[2], comment="Good")
    assert Exports(plants()).table()["mark"].tolist() == [1, 3, 4]
    assert [each.share * 10 for each in Exports(plants()).marked(10).values()] == pytest.approx([0, 5, 7])
    assert not any(plants().account(key).has("earlier") for key in keys)


def test_a_mark_made_of_levels_turns_with_the_scale(plants, keys):
    plants().set_scale(Scale(1, 6, 1))
    plants().confirm(keys[0], axes=dict.fromkeys(ids(plants()), 2))
    plants().confirm(keys[1], 2)
    turned = Scale(1, 6, 1, lowest_is_best=True)
    assert scale_preview(plants(), turned).to_numpy().tolist() == [["a", 6, 1]]
    plants().set_scale(turned)
    assert plants().sheet["mark"][:2].tolist() == [1, 2]
    plants().undo()
    assert plants().sheet["mark"][:2].tolist() == [6, 2]


def test_a_removed_file_takes_its_marks_comments_reasons_and_name_along(workspace, plants, keys):
    table = (
        plants()
        .answers[["id", "text", "problem"]]
        .assign(id=["a", "x", "y"], text=[LIGHT, "Zyx one.", "Zyx two."])
    )
    plants().add_answers(table.assign(zyx="Zyx Name"), Roles(name="zyx"), "zyx.csv", b"zyx file")
    plants().confirm(keys[0], 1, comment="Stays")
    wrong, stale = plants().answers.index[-1], plants()
    plants().confirm(wrong, 2, comment="Zyx first", reason="Zyx reason")
    for text in ("Zyx two.", LIGHT):
        plants().runs.save("Run", {}, {"answers": pd.DataFrame({"text": [text]})})
    asked_too_early = Removal(plants(), 2)
    assert (len(asked_too_early.keys), len(asked_too_early.marks), asked_too_early.runs) == (2, 1, 1)
    plants().confirm(wrong, 3, comment="Zyx second")
    with pytest.raises(StaleEdit):
        asked_too_early.carry_out()
    removal = Removal(plants(), 2)
    removal.carry_out()
    removal.carry_out()
    assert plants().marks.table["comment"].to_dict() == {keys[0]: "Stays"}
    for content in (workspace.path.read_bytes(), export_assignment(workspace, plants().id).content):
        assert b"zyx" not in content.lower()
    with pytest.raises(InputError, match="no longer"):
        stale.confirm(wrong, 1)
    assert plants().undo() == [keys[0]]


def test_removing_drafts_that_were_brought_in_erases_their_writers_drafts(workspace, plants):
    for token, text in [("1", "Zyx early."), ("1", "Zyx late."), ("2", "Another's.")]:
        plants().drafts.add(token, f"Writer {token}", 1, text)
    bring_in(plants(), draft_table(plants())[:2], {})
    removal = Removal(plants(), 1)
    assert removal.drafts == 2
    removal.carry_out()
    assert [draft.text for draft in plants().drafts.all()] == ["Another's."]
    assert b"Zyx" not in workspace.path.read_bytes()


@pytest.mark.parametrize("pointing", [False, True])
def test_a_correction_moves_the_unmarked_answers_and_no_given_mark(plants, upload, pointing):
    missed = "The leaf lays down a sweet reserve for the winter."
    upload(("a", f"{LIGHT} {missed}"), ("b", missed))
    plants().accept_all()
    upload(("c", f"{missed} That is all."))
    (first, accepted, waiting), (_, sugar), before = plants().answers.index, ids(plants()), plants()
    assert before.shares.loc[waiting, sugar] < 0.5
    sentences = (Pointed(sugar, len(LIGHT) + 1, len(LIGHT) + 1 + len(missed), True),) * pointing
    plants().apply(Give((Edit(before.seen(first), shares={sugar: 1}, sentences=sentences),)))
    after = plants()
    assert [each.sentence for each in after.corrections] == [missed if pointing else None]
    assert after.shares.loc[waiting, sugar] > (0.9 if pointing else before.shares.loc[waiting, sugar])
    assert after.account(accepted) == before.account(accepted) and after.base_scorer is before.base_scorer
    after.undo()
    assert plants().shares.equals(before.shares)


def test_a_new_idea_outdates_a_mark_once_its_answer_is_read(plants, upload):
    upload(("a", "Sunlight makes glucose."))
    plants().confirm(plants().answers.index[0], axes=dict.fromkeys(ids(plants()), 2))
    rubric = plants().rubric
    plants().save_rubric(rubric.replace(axes=[*rubric.axes, {"name": "Roots", "descriptors": "soil, roots"}]))
    waiting = replace(plants(), unread=frozenset(plants().texts))
    assert not Outdated(waiting, waiting).keys
    assert Outdated(plants(), plants()).preview().to_numpy().tolist() == [["a", 4, 3]]


def test_no_verdict_is_worth_more_than_its_criterion(plants, upload):
    light, sugar = ids(plants())
    grades = {"grade": "3", "axis:Light": ["3", "1"], "axis:Sugar": ["2", "0"]}
    upload(("a", "Sunlight."), ("b", "Glucose."), roles=Roles(grade="grade"), **grades)
    with pytest.raises(InputError, match='"Light" cannot have 3 points'):
        plants().confirm(plants().answers.index[0], axes={light: 3})
    assert plants().adopt_file_grades() == 2
    assert [basis.own for basis in plants().marks.bases.values()] == [(sugar,)] * 2
