import pytest

from rubricspace.places import WORKSPACE_VARIABLE
from rubricspace.workspace import export_assignment


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception
    return app


def more(app, assignment, action):
    return app.menu_button(key=f"assignments.more.{assignment.id}").click(action).run()


def titles(workspace):
    return [entry.title for entry in workspace.assignments()]


def test_the_first_start_shows_a_scored_example(open_page, tmp_path, monkeypatch, gate):
    monkeypatch.setenv(WORKSPACE_VARIABLE, str(tmp_path / "new"))
    app = open_page("assignments")
    assert any("as soon as it is read" in each.value for each in app.caption)
    gate.step()
    app.run()
    assert any("ideas that were found" in each.value for each in app.markdown)
    assert any("model-written and model-labelled" in each.value for each in app.caption)
    assert "<mark" in app.main.get("html")[-1].proto.body


def test_starting_an_assignment_leads_to_its_rubric(open_page, workspace):
    app = open_page("assignments")
    assert any("Nothing is here yet" in each.value for each in app.markdown)
    app.text_input[0].set_value("Photosynthesis")
    press(app, "Start")
    assert app.title[0].value == "Rubric"
    assert app.query_params["assignment"] == workspace.find("Photosynthesis").id


def test_opening_an_example(open_page, workspace):
    app = open_page("assignments")
    app.menu_button[0].click("strangler_trees").run()
    assert workspace.open(app.query_params["assignment"]).rubric.language == "es"


def test_the_address_names_the_assignment_and_the_sidebar_changes_it(open_page, workspace):
    first, second = workspace.create("First"), workspace.create("Second")
    app = open_page("assignments", first, answer="of the first")
    app.session_state["grade.group"] = "of the first"
    assert app.sidebar.selectbox[0].value == first.id
    app.sidebar.selectbox[0].set_value(second.id).run()
    assert dict(app.query_params) == {"assignment": second.id}
    assert "grade.group" not in app.session_state


@pytest.mark.parametrize("page", ["assignments", "rubric"])
def test_a_click_meant_for_a_deleted_assignment_lands_on_no_other(open_page, workspace, page):
    kept, doomed = workspace.create("Kept"), workspace.create("Doomed")
    app = open_page("assignments", doomed)
    (link,) = (each for each in app.main.get("page_link") if each.label == "Write the rubric")
    assert doomed.id in link.proto.query_string
    workspace.delete(doomed.id)
    app.switch_page(f"pages/{page}.py").run()
    assert app.title[0].value == "Assignments"
    assert "no longer in this workspace" in app.error[0].value
    assert app.query_params["assignment"] == kept.id


@pytest.mark.parametrize(("action", "answers"), [("Duplicate", 60), ("Reuse for a new class", 0)])
def test_copying(open_page, workspace, darwin, action, answers):
    app = more(open_page("assignments", darwin), darwin, action)
    copy = workspace.open(app.query_params["assignment"])
    assert (copy.title, len(copy.answers)) == (f"{darwin.title} (2)", answers)


def test_deleting_asks_first(open_page, workspace):
    only = workspace.create("Only")
    app = more(open_page("assignments", only), only, "Delete")
    assert "Keep it" in [button.label for button in app.button]
    assert titles(workspace) == ["Only"]


def test_a_workspace_from_a_newer_version_gets_a_plain_message(open_page, workspace):
    with workspace.database.transaction() as connection:
        connection.execute("PRAGMA user_version = 99")
    assert "newer Rubricspace" in open_page("assignments").error[0].value


@pytest.mark.browser
def test_rename_export_delete_and_import_in_a_browser(workspace, darwin, serve, tab, settled):
    from playwright.sync_api import expect

    def choose(action):
        settled(tab)
        tab.get_by_role("button", name="More").click()
        tab.get_by_role("menuitem", name=action).click()
        return tab.get_by_role("dialog").filter(has=tab.get_by_role("heading"))

    title = "![x](http://example.invalid/x) **9B** :smile: www.example.invalid $a$ <b> -> :red[b] 1. `c`"
    tab.goto(serve().url)
    dialog = choose("Rename")
    dialog.get_by_role("textbox").fill(title)
    dialog.get_by_role("button", name="Save").click()
    heading = tab.get_by_role("heading", level=4)
    expect(heading).to_contain_text("9B")
    assert heading.inner_text().replace("\u2060", "").strip() == title
    assert heading.locator("a, img, strong, code").count() == 0

    with tab.expect_download() as download:
        choose("Export to a file").get_by_role("button", name="Download").click()
    content = download.value.path().read_bytes()
    assert len(content) == len(export_assignment(workspace, darwin.id).content)
    tab.keyboard.press("Escape")

    choose("Delete").get_by_role("button", name="Delete").click()
    expect(tab.get_by_text("Nothing is here yet")).to_be_visible()
    assert titles(workspace) == []

    tab.get_by_role("button", name="Import").click()
    file = {
        "name": download.value.suggested_filename,
        "mimeType": "application/octet-stream",
        "buffer": content,
    }
    tab.locator("input[type=file]").set_input_files(file)
    expect(tab.get_by_text("60 students")).to_be_visible()
    tab.reload()
    expect(tab.get_by_text("60 students")).to_be_visible()
    assert titles(workspace) == [title]


def test_a_few_earlier_grades_are_not_said_to_help_and_can_be_taken_up_again(workspace, darwin, open_page):
    darwin.confirm(darwin.answers.index[:6], 5)
    later = workspace.reuse(darwin.id)
    app = open_page("assignments", later)
    (note,) = [caption.value for caption in app.caption if "6 grades" in caption.value]
    assert "help" not in note
    for label, count in (("Stop using them", 0), ("Use them again", 6)):
        next(button for button in app.button if button.label == label).click().run()
        assert len(workspace.open(later.id).graded) == count
