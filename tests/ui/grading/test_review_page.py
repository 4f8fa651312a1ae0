import numpy as np
import pandas as pd
import pytest

from rubricspace.rubric import Rubric
from rubricspace.workspace import Roles, Scale

LIGHT, SUGAR = "Chlorophyll absorbs sunlight.", "The plant stores glucose as starch."
RUBRIC = {
    "kind": "short",
    "golden": [f"{LIGHT} {SUGAR}"],
    "axes": [
        {"name": "Light", "points": 2, "descriptors": ["sunlight", "chlorophyll"]},
        {"name": "Sugar", "points": 2, "descriptors": ["glucose", "starch"]},
    ],
}
VIEWS = ["One by one", "Queue", "Groups", "Consistency", "Class summary"]


@pytest.fixture
def make(workspace):
    def make(texts, rubric=RUBRIC, **columns):
        ids = [f"s{row}" for row in range(len(texts))]
        table = pd.DataFrame({"id": ids, "name": ids, "text": texts, "problem": "", **columns})
        assignment = workspace.create("Plants", Rubric.from_dict(rubric))
        assignment.add_answers(table, Roles(name="name"))
        return workspace.open(assignment.id)

    return make


@pytest.fixture
def marks(workspace):
    return lambda assignment: workspace.open(assignment.id).marks.table


def shown(app):
    """Everything that the page says, tables included."""
    kinds = ["markdown", "caption", "text", "warning", "error", "success", "info", "toast"]
    parts = [str(element.value) for kind in kinds for element in app.main.get(kind)]
    parts += [element.proto.body for element in app.get("html")]
    parts += [element.proto.text for element in app.get("progress")]
    parts += [element.label for kind in ("checkbox", "expander") for element in app.get(kind)]
    parts += [option for box in app.main.selectbox for option in box.options]
    return "\n".join(parts + [table.value.to_string() for table in app.dataframe])


def at(app):
    key = app.query_params["answer"]
    return key if isinstance(key, str) else key[0]


def click(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def field(app, label):
    return next(field for field in app.number_input if field.label.startswith(label))


def view(app, name):
    app.button_group(key="review.view").set_value(name).run()
    assert not app.exception and not app.error


def test_accepting_saves_the_proposal_and_moves_on(open_page, darwin, marks):
    app = open_page("review", darwin)
    first = at(app)
    click(app, "Save and next")
    assert marks(darwin)["grade"].to_dict() == {first: darwin.proposals["proposal"][first]}
    assert at(app) != first and "1 of 60 marked" in shown(app)


def test_a_changed_axis_moves_the_mark_on_the_teachers_scale(open_page, make, marks):
    plants = make([LIGHT])
    plants.set_scale(Scale(0, 100, 5))
    app = open_page("review", plants)
    before, light = field(app, "Mark").value, field(app, "Light").value
    field(app, "Light").set_value(light - 1).run()
    assert field(app, "Mark").value == before - 25
    click(app, "Save and next")
    saved = marks(plants).iloc[0]
    assert (saved["grade"], saved["axes"][plants.rubric.axes[0].id]) == (before - 25, light - 1)
    assert "Every answer is marked" in shown(app)


def test_an_axis_changed_in_the_same_instant_as_saving_still_moves_the_mark(open_page, make, marks):
    plants = make([LIGHT])
    app = open_page("review", plants)
    before = field(app, "Mark").value
    field(app, "Light").set_value(field(app, "Light").value - 1)
    click(app, "Save and next")
    assert marks(plants)["grade"].tolist() == [before - 1]


def test_no_points_or_full_points_give_the_end_of_the_scale_whatever_the_adjustments(open_page, darwin):
    darwin.confirm(darwin.answers.index[4], 3)
    app = open_page("review", darwin, answer=darwin.answers.index[4])
    for share in (1, 0):
        for axis in darwin.rubric.axes:
            field(app, axis.name).set_value(share * axis.points)
        assert field(app.run(), "Mark").value == share * 10
    assert shown(app).count("missing") == 5


@pytest.mark.parametrize(("mark", "cause"), [(44.0, "outside the scale"), (1.3, "steps of 0.5")])
def test_a_mark_off_the_scale_is_refused_and_the_comment_kept(open_page, make, marks, mark, cause):
    plants = make([LIGHT, SUGAR])
    app = open_page("review", plants)
    field(app, "Mark").set_value(mark)
    app.text_area[0].set_value("Good start.")
    click(app, "Save and next")
    assert cause in app.error[0].value and marks(plants).empty
    assert app.text_area[0].value == "Good start."


def test_an_earlier_comment_can_be_added_to_a_new_one(open_page, make, marks):
    plants = make([LIGHT, SUGAR])
    app = open_page("review", plants)
    app.text_area[0].set_value("Say why.")
    click(app, "Save and next")
    app.text_area[0].set_value("Nearly.")
    app.multiselect[0].select("Say why.")
    click(app, "Save and next")
    assert marks(plants)["comment"].tolist() == ["Say why.", "Nearly.\nSay why."]


def test_skip_back_clear_and_undo(open_page, make, marks):
    plants = make([LIGHT, SUGAR])
    app = open_page("review", plants)
    first = at(app)
    click(app, "Skip")
    second = at(app)
    field(app, "Mark").set_value(3.5)
    click(app, "Save and next")
    assert at(app) == first != second
    click(app, "Back")
    assert (at(app), field(app, "Mark").value) == (second, 3.5)
    click(app, "Clear mark")
    assert marks(plants).empty
    click(app, "Undo")
    assert marks(plants)["grade"].to_dict() == {second: 3.5}
    click(app, "Undo")
    assert marks(plants).empty and at(app) == second


def test_an_unreadable_submission_waits_for_a_mark_by_hand(open_page, make, marks):
    plants = make([""], problem=["The PDF holds no text."])
    app = open_page("review", plants)
    assert field(app, "Mark").value is None and "holds no text" in shown(app)
    click(app, "Save and next")
    assert marks(plants).empty and "no mark" in app.error[0].value
    field(app, "Mark").set_value(3)
    click(app, "Save and next")
    assert marks(plants)["grade"].tolist() == [3]


def test_proposals_come_to_follow_the_graders_marks(open_page, darwin, workspace):
    app = open_page("review", darwin)
    assert "Mark 10 answers" in shown(app)
    for _ in range(8):
        field(app, "Mark").set_value(darwin.file_grades["grade"][at(app)] // 2)
        click(app, "Save and next")
    calibration = workspace.open(darwin.id).scorer.calibration
    error = np.abs(calibration.grades - calibration.left_out).mean()
    assert f"your 8 grades and miss by {round(error, 1):g} on average" in shown(app)
    assert ">likely " in shown(app)


def test_a_group_is_marked_at_once_but_for_unticked_answers_and_undone_at_once(open_page, make, marks):
    texts = [
        LIGHT,
        LIGHT,
        "The sunlight is absorbed by chlorophyll.",
        "Chlorophyll absorbs the sunlight.",
        SUGAR,
    ]
    plants = make(texts)
    app = open_page("review", plants)
    view(app, "Groups")
    next(box for box in app.checkbox if box.label.startswith("s3")).uncheck().run()
    field(app, "Mark").set_value(1.5)
    click(app, "Give this mark to 3 answers")
    assert marks(plants)["grade"].to_dict() == dict.fromkeys(plants.answers.index[:3], 1.5)
    click(app, "Undo")
    assert marks(plants).empty


def test_marking_with_similar_answers_returns_to_the_queue(open_page, make, marks):
    plants = make([LIGHT, "The sunlight is absorbed by chlorophyll.", "My dog ate my homework last night."])
    app = open_page("review", plants, answer=plants.answers.index[0])
    click(app, "Mark with similar")
    for box in app.checkbox:
        box.check()
    click(app, "Give this mark")
    assert len(marks(plants)) == 2 and at(app) == plants.answers.index[2]


def test_a_sent_group_spares_given_marks_and_scans_and_needs_no_rubric(open_page, make, marks):
    plants = make([LIGHT, LIGHT, SUGAR, ""], {}, problem=["", "", "", "Damaged."])
    keys = list(plants.answers.index)
    plants.confirm(keys[0], 9)
    app = open_page("review", plants)
    app.session_state["review.group"] = ("Cluster 1", keys)
    view(app, "Groups")
    field(app, "Mark").set_value(2)
    click(app, "Give this mark")
    assert marks(plants)["grade"].to_dict() == {keys[0]: 9, keys[1]: 2, keys[2]: 2}


def test_the_consistency_check_leads_to_the_slip(open_page, make, workspace):
    plants = make([LIGHT, LIGHT, LIGHT, LIGHT, SUGAR])
    keys = list(plants.answers.index)
    plants.confirm(keys[1:], 2)
    workspace.open(plants.id).confirm(keys[0], 0)
    app = open_page("review", plants)
    view(app, "Consistency")
    assert app.main.selectbox[0].options[0] == "s0: marked 0, similar ones 2.0"
    click(app, "Change")
    assert (at(app), field(app, "Mark").value) == (keys[0], 0)


def test_a_late_attempt_brings_a_marked_answer_back(open_page, make, workspace, marks):
    plants = make([LIGHT])
    plants.confirm(plants.answers.index[0], 2)
    late = pd.DataFrame({"id": ["s0"], "text": [f"{LIGHT} {SUGAR}"], "problem": ""})
    workspace.open(plants.id).add_answers(late)
    app = open_page("review", plants)
    assert "A later one arrived" in shown(app) and field(app, "Mark").value == 2
    click(app, "Count attempt 2")
    field(app, "Mark").set_value(4)
    click(app, "Save and next")
    assert workspace.open(plants.id).sheet["mark"].tolist() == [4]


def test_hidden_names_show_on_neither_page(open_page, make, workspace):
    essay = (
        "Green leaves hold chlorophyll, which takes in the sunlight that falls on them all through the day."
    )
    names = ["Amara Okafor", "Ben Whitlock", "Chloé Baptiste", "Dmitri Volkov"]
    texts = [f"By Amara OKAFOR. {essay}", essay, "", essay]
    plants = make(texts, name=names, problem=["", "", "Chloé Baptiste.pdf is damaged.", ""])
    plants.confirm(plants.answers.index[0], 4)
    workspace.open(plants.id).confirm(plants.answers.index[1], 0)
    app = open_page("review", plants, answer=plants.answers.index[0])
    assert "Amara" in shown(app)
    app.toggle[0].set_value(True).run()
    seen = [shown(open_page("review", plants, answer=key)) for key in plants.answers.index]
    for name in VIEWS:
        view(app, name)
        seen.append(shown(app))
    grade = open_page("grade", plants)
    for tab in ["Scores", "Near-copies", "Charts"]:
        grade.session_state["grade.tab"] = tab
        seen += [shown(grade.run()), *(str(chart.proto) for chart in grade.get("vega_lite_chart"))]
    assert "Answer 1" in seen[5] and "•••••" in seen[0]
    assert not [part for name in names for part in name.split()[1:] if part.lower() in "".join(seen).lower()]


@pytest.mark.parametrize("method", ["inbuilt", "golden", "holistic"])
def test_every_method_can_be_reviewed_before_and_after_calibration(open_page, darwin, workspace, method):
    darwin.save_rubric(darwin.rubric.replace(method=method))
    app = open_page("review", darwin)
    assert method in shown(app) and field(app, "Natural selection").max == 3
    assert (field(app, "Mark").value is None) == (method != "holistic")
    for key, grade in darwin.file_grades["grade"].head(10).items():
        workspace.open(darwin.id).confirm(key, grade)
    app = open_page("review", darwin, answer=darwin.answers.index[10])
    assert 0 <= field(app, "Mark").value <= 10 and "follow your 10 grades" in shown(app)
    assert ("The graded answers that this score comes from" in shown(app)) == (method == "holistic")


@pytest.mark.parametrize(
    "texts",
    [[LIGHT], ["", " ", ""], ["🌱🌞", "النبات يمتص الضوء", "植物吸收阳光并制造葡萄糖", "light " * 20_000]],
    ids=["one", "blanks", "scripts"],
)
def test_awkward_classes_work_in_every_view_of_both_pages(open_page, make, marks, texts):
    plants = make(texts)
    app, grade = open_page("review", plants), open_page("grade", plants)
    for name in reversed(VIEWS):
        view(app, name)
    for tab in [tab.label for tab in grade.tabs]:
        grade.session_state["grade.tab"] = tab
        assert not grade.run().exception and not grade.error
    for _ in texts:
        click(app, "Save and next")
    assert len(marks(plants)) == len(texts)
    view(app, "Consistency")
