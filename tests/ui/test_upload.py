from pathlib import Path

import pytest

from rubricspace.rubric import Rubric
from rubricspace.workspace.names import HIDE_NAMES

EXPORTS = Path(__file__).parents[1] / "files" / "exports"


@pytest.fixture
def empty(workspace):
    return workspace.create(
        "Evolution", Rubric(method="coverage", axes=[{"name": "Selection", "descriptors": ["survive"]}])
    )


def upload(app, content, name="answers.csv"):
    return app.file_uploader[0].set_value([(name, content, "text/csv")]).run()


def box(app, label):
    return next(each for each in app.selectbox if each.label == label)


def add(app):
    next(button for button in app.button if button.label.startswith("Add ")).click().run()
    assert not app.exception and not app.error


def test_a_worksheet_is_previewed_with_its_gaps_and_saved_whole(open_page, workspace, empty):
    content = (EXPORTS / "moodle_worksheet.csv").read_bytes()
    app = upload(open_page("grade", empty), content)
    assert (box(app, "Answer column").value, box(app, "Student id").value) == ("Online text", "Identifier")
    assert app.dataframe[0].value["What"].tolist() == ["Left unscored", "Blank"]
    assert workspace.open(empty.id).answers.empty
    add(app)
    saved = workspace.open(empty.id)
    assert saved.answers["name"].iloc[0] == "Inés Marchal"
    assert saved.uploads.original(saved.uploads.list()[0].number) == content


def test_it_asks_which_of_several_columns_holds_the_answers(open_page, workspace, empty):
    app = upload(
        open_page("grade", empty), b"id,Why,How\n1,Some survive and some do not,They pass their traits on"
    )
    assert "Several columns" in app.info[0].value and not app.dataframe
    add(box(app, "Answer column").select("How").run())
    assert workspace.open(empty.id).texts == ["They pass their traits on"]


def test_the_encoding_can_be_corrected_even_after_a_refusal(open_page, empty):
    app = upload(open_page("grade", empty), "id,text\n1,año".encode("cp850"))
    assert "encoding" in box(app, "Encoding").select("utf-8").run().error[0].value
    assert box(app, "Encoding").select("cp850").run().dataframe[0].value["Answer"].tolist() == ["año"]


def test_pasted_attempts_are_listed_and_the_first_can_count(open_page, workspace, empty):
    app = open_page("grade", empty)
    app.radio[0].set_value("Pasted text").run().text_area[0].set_value("id\ttext\na\tOne\na\tTwo").run()
    assert "the latest counts" in app.dataframe[0].value["Why"].iloc[0]
    add(app.radio[1].set_value("first").run())
    assert workspace.open(empty.id).texts == ["One"]


def test_a_file_without_answers_gets_advice_and_saves_nothing(open_page, empty):
    app = upload(open_page("grade", empty), (EXPORTS / "canvas_gradebook.csv").read_bytes())
    assert "download the responses" in app.error[0].value
    assert not [button for button in app.button if button.label.startswith("Add ")]


def test_hidden_names_stay_out_of_the_preview_until_they_are_asked_for(open_page, empty):
    empty.set_option(HIDE_NAMES, True)
    app = upload(open_page("grade", empty), (EXPORTS / "moodle_worksheet.csv").read_bytes())
    assert not app.dataframe and any("To note" in each.value for each in app.markdown)
    assert "Name" in app.checkbox[0].check().run().dataframe[-1].value


def adding(app):
    return next(button for button in app.button if button.label.startswith("Add "))


def more(open_page, assignment):
    """The page with its tab for further uploads open."""
    app = open_page("grade", assignment)
    return reopened(app)


def reopened(app):
    app.session_state["grade.tab"] = "Add or remove answers"
    return app.run()


@pytest.mark.parametrize(
    ("way", "students"), [("Other students", 5), ("The same students, with a new attempt", 3)]
)
def test_a_class_that_numbers_from_one_is_asked_about_first(open_page, workspace, empty, way, students):
    empty.add_answers(("a.csv", b"id,text\n1,One\n2,Two"))
    app = more(open_page, empty)
    app.file_uploader[0].set_value([("b.csv", b"id,text\n1,Uno\n2,Dos\n3,Tres", "text/csv")])
    assert adding(reopened(app)).disabled
    next(radio for radio in app.radio if radio.label == "They are").set_value(way)
    adding(reopened(app)).click()
    assert not reopened(app).exception and len(workspace.open(empty.id).answers) == students


def test_the_button_counts_only_what_is_new(open_page, empty):
    rows = [f"s{n}@x.org,Answer number {n}" for n in range(26)]
    empty.add_answers(("a.csv", "\n".join(["email,text", *rows[:21]]).encode()))
    app = more(open_page, empty)
    app.file_uploader[0].set_value([("b.csv", "\n".join(["email,text", *rows]).encode(), "text/csv")])
    assert adding(reopened(app)).label == "Add 5 answers"
    assert any("5 new students, 21 already here" in each.value for each in app.caption)


def test_it_asks_which_drawn_question_the_rubric_is_for(open_page, workspace, empty):
    content = (
        b"id,Question 1,Response 1\na,Why do birds sing?,To find a mate\nb,Why is ice light?,It holds air"
    )
    app = upload(open_page("grade", empty), content)
    assert not [button for button in app.button if button.label.startswith("Add ")]
    add(next(each for each in app.checkbox if "birds" in each.label).check().run())
    assert workspace.open(empty.id).texts == ["To find a mate", None]


@pytest.mark.browser
def test_students_are_split_and_merged_on_the_page(workspace, empty, serve, tab, settled):
    from playwright.sync_api import expect

    empty.add_answers(("a.csv", b"id,text\nana,One\nana,Two"))
    tab.goto(f"{serve().url}/grade?assignment={empty.id}")
    tab.get_by_role("tab", name="Add or remove answers").click()
    tab.get_by_text("Merge or split students").click()

    def choose(label, option):
        settled(tab)
        box = tab.get_by_role("combobox", name=label, exact=True)
        box.hover()  # waits until it stands still: a list closes if the page moves under it
        box.press_sequentially(option)
        tab.get_by_role("option", name=option).click()

    choose("Student", "Two")
    tab.get_by_text("Attempt 2").click()
    tab.get_by_role("button", name="Make them another student's").dblclick()
    expect(tab.get_by_text("Nobody has more than one attempt.")).to_be_visible()
    assert workspace.open(empty.id).texts == ["One", "Two"]
    choose("Keep this student", "One")
    choose("and add the attempts of", "Two")
    tab.get_by_role("button", name="Merge them").click()
    expect(tab.get_by_text("They are now one student.")).to_be_visible()
    assert workspace.open(empty.id).texts == ["Two"]
