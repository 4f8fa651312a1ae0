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
