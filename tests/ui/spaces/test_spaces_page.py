import os

import pytest

import rubricspace as rs
from rubricspace.bundled import ROOT
from rubricspace.spaces import Recipe
from rubricspace.spaces.catalogue import saved_spaces
from rubricspace.spaces.job import Job
from rubricspace.ui.spaces import making
from rubricspace.workspace.spaces import remove_space

CORPUS = ROOT / "spaces/darwin.txt"


@pytest.fixture
def biology(workspace):
    rs.save_space(rs.build_space(CORPUS.read_text("utf-8")), workspace.spaces / "Biology")


def rerun(app, tab):
    """AppTest does not send the open tab back, as a browser does."""
    app.session_state[making.TAB] = tab
    app.run()
    assert not app.exception
    return app


def press(app, label, tab="Your spaces"):
    next(button for button in app.button if button.label == label).click()
    return rerun(app, tab)


def said(app):
    kinds = (app.markdown, app.caption, app.error, app.warning, app.info, app.success)
    return " ".join(element.value for kind in kinds for element in kind).replace("\\", "")


def finish(app):
    for job in list(making._JOBS.values()):
        assert job.wait(120)
    return app.run()


def test_without_spaces_the_page_says_what_to_do(open_page, darwin):
    assert "build one from its textbook" in said(open_page("spaces", darwin))


def test_an_upload_becomes_a_space(open_page, darwin, workspace):
    app = rerun(open_page("spaces", darwin), "Build from text")
    assert "no file yet" in said(press(app, "Build", "Build from text"))
    app.file_uploader[0].set_value([("Biology.txt", CORPUS.read_bytes(), "text/plain")])
    next(box for box in app.selectbox if box.label == "Word weights").set_value("tf-idf")
    shown = said(finish(press(app, "Build", "Build from text")))
    assert '"Biology" is ready' in shown and "of the 300 dimensions" in shown
    assert saved_spaces(workspace.spaces)["Biology"].origin["weighting"] == "tf-idf"


def test_a_failed_import_says_why(open_page, darwin, workspace):
    app = rerun(open_page("spaces", darwin), "Import word vectors")
    app.file_uploader[0].set_value(("![x](y).txt", b"Only prose here.", "text/plain"))
    app.text_input(key="spaces.import.name").set_value("Vectors")
    error = finish(press(app, "Import", "Import word vectors")).error[0].value
    assert "not a word2vec" in error and "![x]" not in error
    assert not list(workspace.spaces.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_a_running_build_shows_after_a_refresh_and_can_be_cancelled(open_page, darwin, workspace, tmp_path):
    os.mkfifo(endless := tmp_path / "endless.xml")
    place = workspace.spaces / "Physics"
    making._JOBS[place] = Job(place, Recipe(), [endless])
    assert '"Physics" was cancelled' in said(press(open_page("spaces", darwin), "Cancel"))
    assert not list(workspace.spaces.iterdir())


def test_an_interrupted_build_is_reported_once(open_page, darwin, workspace):
    (workspace.spaces / ".Physics.building").mkdir(parents=True)
    app = open_page("spaces", darwin)
    assert '"Physics" was interrupted' in said(app)
    assert "interrupted" not in said(app.run())


def test_a_space_is_chosen_and_cannot_be_deleted_while_in_use(open_page, darwin, workspace, biology):
    app = open_page("spaces", darwin)
    press(app, "Score with it")
    assert workspace.open(darwin.id).scorer.space.name == "default+Biology"
    press(app, "Delete").button(key="spaces.delete.Biology").click()
    assert "uses this space" in said(press(app, "Delete for good"))
    app.selectbox(key="spaces.choice").set_value("default").run()
    press(app, "Delete").button(key="spaces.delete.Biology").click()
    press(app, "Delete for good")
    assert not saved_spaces(workspace.spaces)


def test_deleting_a_space_that_a_run_needs_warns_first(open_page, darwin, workspace, biology):
    darwin.runs.save("Run", {"design": {"space": ["lsa", "default+Biology"]}}, {})
    with pytest.raises(rs.InputError, match="cannot be rerun: run 1 of"):
        remove_space(workspace, "Biology")
    app = press(open_page("spaces", darwin), "Delete")
    assert "cannot be rerun" in app.warning[0].value
    app.button(key="spaces.delete.Biology").click()
    press(app, "Delete for good")
    assert not saved_spaces(workspace.spaces)


def test_a_space_that_cannot_score_the_rubric_is_not_chosen(open_page, darwin, workspace):
    rs.save_space(rs.build_space(["Violins and cellos."]), workspace.spaces / "Music")
    darwin.save_rubric(darwin.rubric.replace(method="inbuilt"))
    app = open_page("spaces", darwin)
    assert app.selectbox(key="spaces.choice").set_value("Music").run().error
    assert workspace.open(darwin.id).rubric.space == app.selectbox(key="spaces.choice").value == "default"


def test_exploring(open_page, darwin, biology):
    app = rerun(open_page("spaces", darwin), "Explore")
    app.selectbox(key="spaces.explored").set_value("Biology")
    app.text_input(key="spaces.word").set_value("Lamarck")
    app.text_area(key="spaces.first").set_value("Species change.")
    app.text_area(key="spaces.second").set_value("Changing species!")
    app.session_state["spaces.spectrum"] = True
    press(app, "Compare", "Explore")
    assert len(app.dataframe[0].value) == 10
    assert app.metric[0].value == "1.00"
    assert "The space knows" in said(app) and app.get("vega_lite_chart")
    app.text_input(key="spaces.word").set_value("🙂 שלום 树")
    assert "knows no telling word" in said(rerun(app, "Explore"))


def test_exploring_an_assignment_without_material_or_answers(open_page, workspace):
    app = rerun(open_page("spaces", workspace.create("Empty")), "Explore")
    assert "With answers uploaded" in said(app)
    app.selectbox(key="spaces.explored").set_value("lsa")
    assert "needs material" in said(rerun(app, "Explore"))
