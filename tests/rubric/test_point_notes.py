import pytest

from rubricspace import Rubric, Scorer
from rubricspace.rubric.point_notes import Note, replace_notes
from rubricspace.studies.design import suggest_axes


@pytest.mark.parametrize(
    ("text", "rest", "notes"),
    [
        ("Ice melts (2 marks).", "Ice melts.", [Note(2)]),
        ("Eis schmilzt [0,5 BE].", "Eis schmilzt.", [Note(0.5)]),
        ("It needs the sun(1) and air(1).", "It needs the sun and air.", [Note(1), Note(1)]),
        ("Ice, snow (1 mark each)", "Ice, snow", [Note(1, each=True)]),
        (
            "Ice melts(1) in the sun (2) and runs off.(1)",
            "Ice melts in the sun and runs off.",
            [Note(1), Note(2), Note(1)],
        ),
    ],
)
def test_notes_are_taken_out_with_their_points(text, rest, notes):
    assert replace_notes(text, "") == (rest, notes)


@pytest.mark.parametrize(
    "text",
    [
        "Only one body (2) moves.",
        "It needs (1) light, (2) water and (3) air.",
        "A push takes O(1) time, and a pop takes O(1) too.",
        "Swap a[3] with a[1], and add log(2).",
        "Answer it (in 2 lines).",
    ],
)
def test_other_numbers_in_brackets_stay(text):
    assert replace_notes(text, "") == (text, [])


@pytest.mark.parametrize("note", ["(2 marks)", "(1 mk)", "(1 mark each)", "(1)"])
def test_a_note_is_no_part_of_an_idea_whether_scored_or_drafted(note):
    sentences = ["Bees gather nectar from flowers", "The water evaporates in the hive"]
    rubric = Rubric(method="coverage", golden=" ".join(f"{each} {note}." for each in sentences))
    for axes in (Scorer(rubric).axes, suggest_axes(rubric)):
        assert [axis.examples[0] for axis in axes] == [f"{each}." for each in sentences]
