import json

import pytest

from rubricspace import InputError
from rubricspace.studies.design import edits
from rubricspace.workspace.rubric_commands import Change, Conflict, Replace, Type, Undo, apply
from rubricspace.workspace.rubric_fields import Field


def typed(tab, name, text, axis=None, **options):
    """Type into a box of a tab that shows this snapshot."""
    field = Field(name, "" if axis is None else tab.rubric.axes[axis].id)
    return apply(tab.records, Type(field, text, (field.text(tab.rubric),), **options))


def test_two_tabs_change_different_fields_and_not_the_same_one(plants):
    a = b = plants()
    typed(a, "name", "Sun", 0)
    typed(b, "hint", "What shines?", 0)
    typed(b, "points", "1,5", 1)
    with pytest.raises(Conflict):
        typed(b, "name", "Lamp", 0)
    first, second = plants().rubric.axes
    assert (first.name, first.hint, second.points) == ("Sun", "What shines?", 1.5)
    with pytest.raises(InputError, match="another tab"):
        apply(b.records, Replace(lambda rubric: rubric.replace(axes=[]), b.version))
    apply(a.records, Change(lambda rubric: edits.remove_axis(rubric, second)))
    with pytest.raises(edits.Gone):
        typed(b, "hint", "Late", 1)


def test_typing_on_needs_no_answer_and_a_repeat_does_nothing(plants):
    a = plants()
    field = Field("descriptors", a.rubric.axes[0].id)
    first = Type(field, "sun,", (field.text(a.rubric),), id="run.0")
    for command in (first, Type(field, "sun,leaf", (*first.seen, first.text), id="run.1"), first):
        apply(a.records, command)
    assert plants().rubric.axes[0].descriptors == ("sun", "leaf")
    apply(a.records, Undo(plants().version))
    assert plants().rubric == a.rubric


def test_undo_goes_on_back_whatever_session_asks(plants):
    for question in "ABC":
        typed(plants(), "question", question)
    found = []
    for step in range(4):
        if step == 2:
            typed(plants(), "question", "D")
        apply(plants().records, Undo(plants().version))
        found.append(plants().rubric.question)
    assert found == ["B", "A", "A", plants().rubric_at(1).question]
    with pytest.raises(InputError, match="nothing to undo"):
        apply(plants().records, Undo(plants().version))


@pytest.mark.parametrize(
    ("name", "text", "axis"),
    [
        ("points", "0", 0),
        ("points", "1,000", 0),
        ("points", "1 2", 0),
        ("points", "nan", 0),
        ("name", " ", 0),
        ("name", "sugar", 0),
        ("levels", '[["Good", "", ""]]', 0),
        ("levels", '[["A", "1", ""], ["B", "1", ""]]', 0),
        ("min_words", "1.5", None),
        ("detail", "-1", None),
    ],
)
def test_a_refusal_is_in_plain_words_and_saves_nothing(plants, name, text, axis):
    before = plants()
    with pytest.raises(InputError) as refusal:
        typed(before, name, text, axis)
    assert "_" not in str(refusal.value)
    assert plants().version == before.version


def test_levels_and_points_follow_each_other(plants):
    typed(
        plants(), "levels", json.dumps([["Weak", "0,5", ""], ["Strong", "2", "All of it"], ["", "", ""]]), 0
    )
    assert plants().rubric.axes[0].points == 2
    typed(plants(), "points", "8", 0)
    assert [(each.name, each.points) for each in plants().rubric.axes[0].levels] == [
        ("Strong", 8),
        ("Weak", 2),
    ]


def test_golden_summaries_are_added_and_removed(plants):
    plants().save_rubric(plants().rubric.replace(golden="One."))
    typed(plants(), "golden.1", "Two.")
    typed(plants(), "golden.0", "")
    assert plants().rubric.golden == ("Two.",)
