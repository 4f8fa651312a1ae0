import pytest

from rubricspace.rubric import Axis, Rubric
from rubricspace.studies.design import statement_faults
from rubricspace.workspace.reading import RUBRIC

RUBRIC_OF = {
    "question": "A red blood cell is placed in distilled water. Explain what happens to it.",
    "golden": "Water enters the cell by osmosis. The cell swells and bursts because it has no wall.",
}


def kinds(statement, method):
    rubric = Rubric(**RUBRIC_OF, method=method, axes=[Axis(name="Idea", examples=statement)])
    return [fault.kind for fault in statement_faults(rubric)]


@pytest.mark.parametrize("method", ["coverage", "meaning"])
@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("Water moves into the cell by osmosis.", []),
        ("The cell bursts.", []),
        ("Water enters by osmosis, while the cell swells and bursts.", ["several ideas"]),
        ("Haemoglobin carries oxygen to the muscles.", ["not stated"]),
    ],
)
def test_a_statement_is_one_idea_of_the_golden_summary(statement, expected, method):
    assert kinds(statement, method) == expected


@pytest.mark.parametrize("method", ["coverage", "meaning"])
def test_a_statement_that_repeats_the_question_is_caught(method):
    assert "given away" in kinds("The blood cell is in distilled water.", method)


def test_only_the_model_sees_that_the_golden_summary_says_the_opposite():
    assert kinds("Water leaves the cell by osmosis.", "meaning") == ["not stated"]
    assert kinds("Water leaves the cell by osmosis.", "coverage") == []


def test_splitting_keeps_the_place_and_the_points():
    double = Axis(name="Vessels", points=3, examples="Arteries have thick walls, while veins have valves.")
    rubric = Rubric(method="coverage", axes=[double, Axis(name="Heart", examples="The heart pumps blood.")])
    (fault,) = statement_faults(rubric)
    assert [(axis.examples[0], axis.points) for axis in fault.split(rubric).check().axes] == [
        ("Arteries have thick walls.", 1.5),
        ("Veins have valves.", 1.5),
        ("The heart pumps blood.", 1),
    ]


def test_the_background_reading_leaves_the_checks_nothing_to_ask(workspace, gate):
    axes = [Axis(name="Osmosis", examples="Osmosis draws water into the red blood cell.")]
    assignment = workspace.create("Cells", Rubric(**RUBRIC_OF, method="meaning", axes=axes))
    assignment.reading.now([RUBRIC])
    asked = len(gate.asked)
    statement_faults(assignment.rubric)
    assert len(gate.asked) == asked > 0
