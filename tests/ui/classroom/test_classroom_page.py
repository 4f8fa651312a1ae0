import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import rubricspace as rs
from rubricspace.bundled import ROOT
from rubricspace.ui.classroom import views
from rubricspace.ui.grading.navigation import GROUP
from rubricspace.workspace.names import HIDE_NAMES

ANSWERS = ROOT / "sample_data" / "darwin" / "answers.csv"


@pytest.fixture
def bare(workspace):
    """Answers and nothing else."""
    assignment = workspace.create("No rubric")
    assignment.add_answers(rs.read_answers(ANSWERS)[["id", "text", "problem", "group"]])
    return workspace.open(assignment.id)


def setting(app, **state):
    for name, value in state.items():
        app.session_state[f"classroom.{name}"] = value
    app.run()
    assert not app.exception
    assert not app.error
    return app


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


@pytest.mark.parametrize("view", ["Map", "Profiles", "Clusters"])
def test_each_chart_draws_with_no_rubric_and_under_another_column(open_page, bare, view):
    app = setting(open_page("classroom", bare), view=view)
    labelled(app.selectbox, "Colour by").set_value("group")
    assert bare.columns["group"].iloc[0] in setting(app, view=view).get("vega_lite_chart")[0].proto.spec


def test_the_order_is_the_apis(open_page, darwin):
    shown = setting(open_page("classroom", darwin), view="Order").dataframe[0].value
    table = rs.map_class(darwin.texts, darwin.rubric).table
    assert shown["Student"].tolist() == darwin.answers["name"].iloc[table.sort_values("rank").index].tolist()
    assert shown["Look at"].iloc[-1] == "blank"


def test_hidden_names_stay_hidden(open_page, darwin):
    darwin.set_option(HIDE_NAMES, True)
    app = setting(open_page("classroom", darwin), view="Order")
    assert app.dataframe[0].value["Student"].str.startswith("Answer ").all()
    assert all(option.startswith("Answer ") for option in labelled(app.selectbox, "Answer").options)


def test_the_statistics_wait_behind_their_expanders(open_page, darwin):
    app = open_page("classroom", darwin)
    assert not app.dataframe
    tables = [table.value for table in setting(app, agreement=True, words=True, model=True).dataframe]
    assert tables[0]["Measure"].tolist() == ["Competence", "Word count", "Log word count"]
    assert tables[1]["Word"][0] == "darwin"
    assert {"R²", "Dillon-Goldstein's rho", "99% from", "Loading"} <= set(pd.concat(tables))


def test_the_scheme_holds_when_its_expander_closes(open_page, darwin):
    app = setting(open_page("classroom", darwin), model=True)
    labelled(app.selectbox, "Inner weighting scheme").set_value("path")
    setting(app, model=True)
    setting(app, model=False)
    shown = setting(app, view="Order").dataframe[0].value["Competence"].dropna()
    expected = rs.map_class(darwin.texts, darwin.rubric, scheme="path").table["competence"].dropna()
    assert sorted(shown) == sorted(expected.round(2))


def test_typed_topics_are_used_and_saved_and_bad_ones_are_not(open_page, bare):
    app = open_page("classroom", bare)
    for typed in ("Trip: Beagle, finch\nZoo: okapi", "Trip:"):
        app.text_area[0].set_value(typed)
        labelled(app.button, "Use these topics").click().run()
    assert "has no words" in app.error[0].value
    reopened = open_page("classroom", bare)
    assert reopened.radio[0].value == "My own"
    assert any("nobody used their words: “Zoo”" in caption.value for caption in reopened.caption)


def test_a_cluster_goes_to_be_marked_together(open_page, bare):
    app = setting(open_page("classroom", bare), view="Clusters")
    app.menu_button[0].click(2)
    setting(app, view="Clusters")
    clusters = rs.map_class(bare.texts).tree.clusters(3)
    assert app.session_state[GROUP] == ("Cluster 2", list(bare.answers.index[clusters.index[clusters == 2]]))
    assert app.title[0].value == "Review"


def test_the_cut_and_the_view_are_as_they_were_left(open_page, bare):
    app = setting(open_page("classroom", bare), view="Clusters")
    app.slider[0].set_value(5)
    setting(app, view="Clusters").menu_button[0].click(5)
    assert setting(app, view="Clusters").title[0].value == "Review"
    app.run()
    assert app.switch_page("pages/classroom.py").run().slider[0].value == 5
    assert setting(open_page("classroom", bare), view="Clusters").slider[0].value == 5


@pytest.mark.parametrize("view", ["Map", "Profiles", "Clusters"])
def test_a_large_class_is_drawn_in_part_and_says_so(open_page, darwin, monkeypatch, view):
    monkeypatch.setattr(views, "_MAX_POINTS", 20)
    monkeypatch.setattr(views, "_MAX_LINES", 20)
    app = setting(open_page("classroom", darwin), view=view)
    assert any(caption.value.startswith("Showing 20 of") for caption in app.caption)


def test_a_small_class_is_told_how_many_it_needs(open_page, workspace):
    assignment = workspace.create("Few")
    assignment.add_answers(rs.read_answers(ANSWERS)[:5])
    assert "at least 10 answers" in open_page("classroom", assignment).error[0].value


def test_with_no_answers_the_page_takes_an_upload(open_page, workspace):
    assert open_page("classroom", workspace.create("Empty")).get("file_uploader")


@pytest.mark.browser
def test_a_point_a_line_and_a_leaf_each_open_their_answer(serve, tab, settled, darwin):
    tab.goto(f"{serve().url}/classroom?assignment={darwin.id}")
    for view, axis, nth in [
        ("Map", "Across:", 12),
        ("Profiles", "Standard", 400),
        ("Clusters", "Difference", 30),
    ]:
        tab.get_by_text(view, exact=True).click()
        chart = tab.get_by_test_id("stVegaLiteChart").filter(has_text=re.compile(axis))
        chart.wait_for()
        settled(tab)
        before = tab.get_by_text(re.compile(r"Place \d+ of")).inner_text()
        mark = chart.locator(".mark-symbol.role-mark path").nth(nth)
        mark.scroll_into_view_if_needed()
        box = mark.bounding_box()
        tab.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(tab.get_by_text(before)).to_have_count(0)
        expect(tab.get_by_role("link", name="Mark this answer")).to_be_visible()
