import json

import numpy as np
import pandas as pd
import pytest

from rubricspace.rubric import Rubric
from rubricspace.ui import access
from rubricspace.workspace import Roles
from rubricspace.workspace.storage.graders import Grader

LIGHT, SUGAR = "Chlorophyll absorbs sunlight.", "The plant stores glucose as starch."
RUBRIC = {
    "method": "coverage",
    "kind": "short",
    "golden": [f"{LIGHT} {SUGAR}"],
    "axes": [
        {"name": "Light", "points": 2, "descriptors": ["sunlight", "chlorophyll"]},
        {"name": "Sugar", "points": 2, "descriptors": ["glucose", "starch"]},
    ],
}
VIEWS = ["One by one", "Queue", "Groups", "Consistency", "Team", "Class summary"]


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
    kinds = ["markdown", "caption", "text", "warning", "error", "success", "info"]
    parts = [str(element.value) for kind in kinds for element in app.main.get(kind)]
    parts += [element.value for element in app.toast]
    parts += [element.proto.body for element in app.get("html")]
    parts += [element.proto.text for element in app.get("progress")]
    parts += [element.label for kind in ("checkbox", "expander") for element in app.get(kind)]
    parts += [option for box in app.main.selectbox for option in box.options]
    parts += [str(json.loads(element.proto.json)) for element in app.main.get("bidi_component")]
    return "\n".join(parts + [table.value.to_string() for table in app.dataframe])


def panel(app):
    """What the marking panel is given. test_panel.py drives it in a browser."""
    return json.loads(app.main.get("bidi_component")[0].proto.json)


def card(app):
    student = panel(app)["students"][panel(app)["at"]]
    return next(card for card in student["cards"] if card["seen"]["key"] == student["open"])


def at(app):
    return card(app)["seen"]["key"]


def mark(app):
    return card(app)["seen"]["account"]["mark"]


def click(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def view(app, name):
    app.button_group(key="review.view").set_value(name).run()
    assert not app.exception and not app.error


def test_the_panel_opens_the_head_of_the_queue_and_holds_the_next_few(open_page, darwin):
    app = open_page("review", darwin)
    assert mark(app) == darwin.proposals["proposal"][at(app)]
    assert len(panel(app)["ahead"]) == 3 and set(panel(app)["students"]) == {at(app), *panel(app)["ahead"]}
    assert [each["statement"] for each in panel(app)["criteria"].values()][:5] == [
        axis.examples[0] for axis in darwin.rubric.axes
    ]


def test_proposals_come_to_follow_the_graders_marks(open_page, darwin, workspace):
    app = open_page("review", darwin)
    assert "Mark 10 answers" in shown(app)
    for key, grade in darwin.file_grades["grade"][:8].items():
        darwin.confirm(key, grade // 2)
    calibration = workspace.open(darwin.id).scorer.calibration
    error = np.abs(calibration.grades - calibration.left_out).mean()
    app = open_page("review", darwin)
    assert f"your 8 grades and miss by {round(error, 1):g} on average" in shown(app)
    assert " to " in card(app)["likely"]


def test_undo_outside_the_panel_says_what_it_takes_back(open_page, make, marks):
    plants = make([LIGHT, SUGAR])
    plants.confirm(plants.answers.index[1], 2)
    app = open_page("review", plants)
    view(app, "Queue")
    click(app, "Undo")
    assert marks(plants).empty and "Undid the mark of s1." in shown(app)


def test_a_sent_group_spares_given_marks_and_scans_and_needs_no_rubric(open_page, make):
    plants = make([LIGHT, LIGHT, SUGAR, ""], {}, problem=["", "", "", "Damaged."])
    keys = list(plants.answers.index)
    plants.confirm(keys[0], 9)
    app = open_page("review", plants)
    app.session_state["review.group"] = ("Cluster 1", keys)
    view(app, "Groups")
    rows = panel(app)["group"]["rows"]
    assert {member["key"] for row in rows if row["ticked"] for member in row["members"]} == set(keys[1:3])


def test_the_consistency_check_leads_to_the_slip(open_page, make, workspace):
    plants = make([LIGHT, LIGHT, LIGHT, LIGHT, SUGAR])
    keys = list(plants.answers.index)
    plants.confirm(keys[1:], 2)
    workspace.open(plants.id).confirm(keys[0], 0)
    app = open_page("review", plants)
    view(app, "Consistency")
    assert app.main.selectbox[0].options[0] == "s0: marked 0, similar ones 2.0"
    click(app, "Change")
    assert (at(app), mark(app)) == (keys[0], 0)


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
    assert method in shown(app) and card(app)["seen"]["account"]["verdicts"][3]["worth"] == 3
    assert (mark(app) is None) == (method != "holistic")
    for key, grade in darwin.file_grades["grade"].head(10).items():
        workspace.open(darwin.id).confirm(key, grade)
    app = open_page("review", darwin, answer=darwin.answers.index[10])
    assert 0 <= mark(app) <= 10 and "follow your 10 grades" in shown(app)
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
    plants.confirm(plants.answers.index)
    assert len(marks(plants)) == len(texts)
    view(app, "Consistency")


def test_a_marks_highlights_keep_to_its_verdicts_after_later_corrections(open_page, make, workspace):
    plants = make([f"{LIGHT} It is green.", *(f"{LIGHT} {more}" for more in ("Yes.", "No.", "So.", "Oh."))])
    (first, *others), light = plants.answers.index, plants.rubric.axes[0].id
    plants.confirm(first)
    workspace.open(plants.id).confirm(others, axes={light: 0})
    assert workspace.open(plants.id).proposed(first).verdicts[0].share < 1 / 3
    for key, ideas in [(first, [light]), (others[0], [])]:
        (card,) = panel(open_page("review", plants, answer=key))["students"][key]["cards"]
        assert card["pieces"][1]["ideas"] == ideas


def test_the_panel_says_what_each_criterion_is_read_against(open_page, make):
    axes = [*RUBRIC["axes"], {"name": "Air", "descriptors": ["carbon dioxide", "stomata"]}]
    wrong = [{"name": "Soil", "points": 1, "examples": ["Plants eat soil."]}]
    plants = make([LIGHT], RUBRIC | {"axes": axes, "misconceptions": wrong})
    said = [each["statement"] for each in panel(open_page("review", plants))["criteria"].values()]
    assert said[0] == f"Borrowed from a golden summary: “{LIGHT}”"
    assert said[2:] == [
        "Words to match: carbon dioxide, stomata.",
        "Misconception, costs 1. Plants eat soil.",
    ]


def team_tab(app, name):
    app.session_state["review.view"], app.session_state["review.team"] = "Team", name
    assert not app.run().exception and not app.error


def test_a_name_is_asked_only_where_someone_else_marks(open_page, make, workspace, monkeypatch):
    plants = make([LIGHT, SUGAR])
    plants.confirm(plants.answers.index[0], 1, by=Grader.at(workspace.database, "earlier").author)
    app = open_page("review", plants)
    assert "Someone else" not in shown(app) and panel(app)["undo"]
    monkeypatch.setattr(access, "is_shared", lambda: True)
    app = open_page("review", plants)
    assert "Someone else" in shown(app) and not app.main.get("bidi_component")
    app.text_input(key="review.name").set_value("Ben")
    click(app, "Use this name")
    assert panel(app)["undo"] is None and "Someone else" not in shown(open_page("review", plants))


def test_a_grader_keeps_to_their_section_after_a_reload(open_page, make):
    plants = make([LIGHT, SUGAR, LIGHT, SUGAR], section=["Mon", "Mon", "Mon", "Tue"])
    open_page("review", plants).selectbox(key="review.section").set_value("Tue").run()
    app = open_page("review", plants)
    assert at(app) == plants.answers.index[3] and "0 of 1 marked in Tue" in app.get("progress")[0].text
    plants.confirm(plants.answers.index[3], 1)
    data = panel(open_page("review", plants))
    assert data["at"] is None and "Every answer in Tue is marked: 1 mark" in data["finished"]


def test_second_marking_is_blind_and_a_disagreement_is_settled(open_page, make, workspace):
    plants = make([LIGHT])
    (key,) = plants.answers.index
    plants.confirm(key, 3.5, comment="Nearly.", by="Ana")
    Grader.at(workspace.database, "").give_name("Ben")
    app = open_page("review", plants)
    assert panel(app)["comments"] == ["Nearly."]
    team_tab(app, "Second marking")
    sent = json.dumps(panel(app))
    assert at(app) == key and mark(app) is None and "answer" not in app.query_params
    assert not [given for given in ("3.5", "Ana", "Nearly", "<mark") if given in sent]
    workspace.open(plants.id).second_mark(key, 1, by="Ben")
    team_tab(app, "Graders")
    assert app.dataframe[0].value["Mean mark"].tolist() == [3.5, 1]
    team_tab(app, "Disagreements")
    assert "Ana gave 3.5" in shown(app) and "Ben gave 1" in shown(app)
    app.session_state["review.team"] = "Disagreements"
    click(app, "Take 1")
    assert workspace.open(plants.id).marks.grades == {key: 1}


def test_a_deduction_with_no_flag_can_still_be_passed_on(open_page, make):
    assignment = make([f"{LIGHT} {LIGHT} {LIGHT} {SUGAR}"], RUBRIC | {"min_words": 12})
    assert "too-short" not in assignment.scores["flags"].iloc[0]  # 14 words, of which 8 count
    flags = {flag["name"]: flag for flag in card(open_page("review", assignment))["flags"]}
    assert flags["too-short"]["reason"].startswith("Fewer than 12 words") and flags["too-short"]["told"]
