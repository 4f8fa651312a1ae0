import pandas as pd
import pytest

from rubricspace.grading.exports import Exports
from rubricspace.grading.review import Review
from rubricspace.workspace import Roles
from rubricspace.workspace.names import HIDE_NAMES, Names


@pytest.fixture
def hidden(workspace, darwin):
    def add(name, text):
        own = pd.DataFrame({"id": ["2024117"], "name": [name], "text": [text], "problem": ""})
        darwin.add_answers(own, Roles(name="name"))
        darwin.set_option(HIDE_NAMES, True)
        return workspace.open(darwin.id)

    return add


@pytest.mark.parametrize(
    ("name", "text", "masked"),
    [
        (
            "Charles Núñez",
            "Charles Núñez, 2024117. Charles Darwin. NÚÑEZ",
            "••••••• •••••, •••••••. Charles Darwin. •••••",
        ),
        ("Zoë Abernath", "by zoe abernath (zoe.abernath@x)", "by ••• •••••••• (•••.••••••••@x)"),
        ("Zoe Abernath", "Zoë wrote. Zoe\u0308 too.", "••• wrote. •••• too."),
        ("abernathzoë", "Zoë Abernath\nFinches vary. zoe", "••• ••••••••\nFinches vary. •••"),
        ("abernathzoe", "Zoë M. Abernath: finches", "••• •. ••••••••: finches"),
        ("smithagathe", "Agathe saw the finch.", "•••••• saw the finch."),
        ("delacruzmaríajosé", "María José de la Cruz. Finches.", "••••• •••• •• •• ••••. Finches."),
        ("Jürgen Łukasz", "juergen, lukasz", "•••••••, ••••••"),
        ("Will Ng", "will ng says that it will vary", "•••• •• says that it will vary"),
    ],
)
def test_a_hidden_name_is_masked_however_it_is_written(hidden, name, text, masked):
    assignment = hidden(name, text)
    assert Names(assignment).text(assignment.answers.index[-1]) == masked


def test_hidden_names_are_numbered_out_of_order_and_stay_out_of_the_report(hidden):
    assignment = hidden("Zoë Abernath", "Finches vary.")
    labels = Names(assignment).labels
    assert labels.is_unique and list(labels.index) != list(assignment.answers.index)
    report = Exports(assignment).report(with_students=True)
    assert "Answer 61" in report and "Abernath" not in report and "2024117" not in report


def test_a_comment_that_names_its_student_is_not_offered_for_others(workspace, hidden):
    assignment = hidden("Zoë Abernath", "Finches vary.")
    assignment.confirm(assignment.answers.index[-1], 5, comment="Well done, Zoe.\nSay why.")
    now = workspace.open(assignment.id)
    assert Review(now, now).comments() == ["Say why."]
