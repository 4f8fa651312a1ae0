import csv
import io
from pathlib import Path

import pytest

from rubricspace.files import read_answers
from rubricspace.rubric import Rubric
from rubricspace.workspace import Roles, Scale

EXPORTS = Path(__file__).parents[2] / "files" / "exports"
TABS = ["Fill in my gradebook", "Table of marks", "Feedback and report", "Whole assignment"]


@pytest.fixture
def marked(workspace):
    """The Canvas quiz with no rubric, and every answer given 5 of 10."""
    new = workspace.create("Evolution", Rubric())
    new.add_answers(read_answers(EXPORTS / "canvas_quiz.csv"), Roles(name="name"))
    new = workspace.open(new.id)
    new.confirm(new.answers.index, 5)
    return new


def test_without_answers_it_says_where_to_start(open_page, workspace):
    app = open_page("export", workspace.create("Empty", Rubric()))
    assert any("no answers yet" in each.value for each in app.markdown)


def test_proposals_become_marks_only_after_a_second_explicit_click(open_page, workspace, darwin):
    app = open_page("export", darwin).button(key="export.accept").click().run()
    assert workspace.open(darwin.id).marks.table.empty
    assert any("**60 answers**" in each.value for each in app.markdown)
    app.button(key="export.accept_all").click().run()
    assert workspace.open(darwin.id).marks.table["status"].tolist() == ["accepted"] * 60


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize("texts", [["", ""], ["שלום 🌱 光合作用"]])
def test_every_tab_draws_for_a_class_of_blanks_or_of_one(open_page, workspace, darwin, tab, texts):
    new = workspace.create("Odd", darwin.rubric)
    new.add_answers(read_answers([(f"{n}.txt", text.encode()) for n, text in enumerate(texts)]))
    app = open_page("export", new)
    app.session_state["export.tab"] = tab
    assert not app.run().exception and not app.error
    assert app.tabs[TABS.index(tab)].children


def test_the_grader_picks_the_column_and_sees_what_changes_and_what_stays(open_page, marked):
    app = open_page("export", marked)
    app.file_uploader[0].set_value(
        ("book.csv", (EXPORTS / "canvas_gradebook.csv").read_bytes(), "text/csv")
    ).run()
    assert not app.dataframe
    next(box for box in app.selectbox if box.label == "Column to fill").select("Evolution quiz (312)").run()
    changes, unmatched, kept = (table.value for table in app.dataframe)
    assert changes[["Student", "Becomes"]].to_numpy().tolist() == [["Marchal, Inés", "4.00"]]
    assert unmatched["Student"].tolist() == ["Sam Oduya", "Strand, Pia"]
    assert kept["Stays"].tolist() == ["2.00", "EX"]
    next(box for box in app.checkbox if box.label.startswith("Replace marks")).check().run()
    assert app.dataframe[0].value["Now"].tolist() == ["", "2.00"]


def test_a_mark_that_a_later_attempt_has_overtaken_is_pointed_out(open_page, workspace, darwin):
    darwin.confirm(darwin.answers.index[0], 3)
    assert not open_page("export", darwin).warning
    late = darwin.answers[["id", "problem"]].head(1).assign(text="A better answer.")
    workspace.open(darwin.id).add_answers(late)
    assert "1 student sent a new attempt" in open_page("export", darwin).warning[0].value


def test_where_the_lowest_mark_is_best_it_earns_the_columns_full_points(open_page, workspace, marked):
    marked.set_scale(Scale(1, 6, 1, lowest_is_best=True))
    workspace.open(marked.id).confirm(marked.answers.index, 1)
    app = open_page("export", marked)
    app.file_uploader[0].set_value(
        ("b.csv", (EXPORTS / "canvas_gradebook.csv").read_bytes(), "text/csv")
    ).run()
    next(box for box in app.selectbox if box.label == "Column to fill").select("Evolution quiz (312)").run()
    out_of = app.number_input[0].value
    assert float(app.dataframe[0].value["Becomes"][0]) == out_of
    assert any(f"1 earns {out_of:g} points, and 6 earns none" in each.value for each in app.caption)


def download(tab, label):
    with tab.expect_download() as started:
        tab.get_by_role("button", name=label).click()
    return list(csv.reader(io.StringIO(started.value.path().read_text(encoding="utf-8-sig"))))


@pytest.mark.browser
def test_a_changed_mark_survives_refresh_and_restart_and_reaches_the_worksheet(
    workspace, darwin, serve, tab, settled
):
    from playwright.sync_api import expect

    worksheet = EXPORTS / "moodle_worksheet.csv"
    new, server = workspace.create("Evolution", darwin.rubric), serve()
    tab.goto(f"{server.url}/grade?assignment={new.id}")
    tab.locator("input[type=file]").set_input_files(worksheet)
    tab.get_by_role("button", name="Add 5 answers").click()
    expect(tab.get_by_role("link", name="Review the answers")).to_be_visible()

    answers = workspace.open(new.id).answers
    tab.goto(f"{server.url}/review?assignment={new.id}&answer={answers.index[0]}")
    expect(tab.get_by_text("studied").first).to_be_visible()
    settled(tab)
    tab.get_by_label("Mark", exact=True).fill("17.5")
    tab.get_by_label("Comment", exact=True).fill("Bien expliqué")
    tab.get_by_role("button", name="Save and next").click()
    expect(tab.get_by_text("1 of 5 marked")).to_be_visible()
    tab.reload()
    expect(tab.get_by_text("1 of 5 marked")).to_be_visible()

    server.restart()
    tab.goto(f"{server.url}/export?assignment={new.id}")
    wanted = list(csv.reader(io.StringIO(worksheet.read_text(encoding="utf-8"))))
    wanted[1][4], wanted[1][10] = "17.50", "Bien expliqué"
    assert download(tab, "Download the filled-in file") == wanted

    tab.get_by_role("button", name="Accept all proposals").click()
    tab.get_by_role("dialog").get_by_role("button", name="Accept all", exact=True).click()
    expect(tab.get_by_text("4 of 5 marks ready")).to_be_visible()
    settled(tab)
    grades = [row[4] for row in download(tab, "Download the filled-in file")[1:]]
    assert grades == ["17.50", "11.00", "0.00", "", ""]


@pytest.mark.browser
def test_markup_in_file_names_titles_and_cells_stays_text(workspace, darwin, serve, tab, settled):
    from playwright.sync_api import expect

    image = "![x](/x.png)"
    markup = f"=1+1 **bold** {image} <img src=/y.png>"
    new, server = workspace.create(markup, darwin.rubric), serve()

    def give(name, text):
        file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
        tab.locator("input[type=file]").set_input_files(file)

    tab.goto(f"{server.url}/grade?assignment={new.id}")
    give("**bold** <img src=x>.csv", f"id,name,{markup}\n1,{markup},Finches survive {markup}")
    tab.get_by_role("button", name="Add 1 answer").click()
    expect(tab.get_by_role("link", name="Review the answers")).to_be_visible()
    workspace.open(new.id).accept_all()

    tab.goto(f"{server.url}/export?assignment={new.id}")
    give("**bold** <img src=x>.csv", "")
    expect(tab.get_by_role("alert")).to_contain_text("**bold** <img src=x>.csv has no column")
    tab.get_by_role("tab", name="Table of marks").click()
    assert download(tab, "Download CSV")[1][1] == f"'{markup}"
    settled(tab)
    assert tab.get_by_test_id("stMain").locator("img, strong:text('bold')").count() == 0


def test_accept_all_lists_the_work_that_was_not_read(open_page, workspace, darwin):
    new = workspace.create("Links", darwin.rubric)
    new.add_answers([("Ada.txt", b"https://example.org/essay"), ("Bo.txt", b"Finches have beaks.")])
    app = open_page("export", new).button(key="export.accept").click().run()
    assert any(each.value.startswith("Ada: The answer is only a link") for each in app.text)


def test_students_who_drew_another_question_need_no_mark(open_page, workspace, canvas_quiz):
    rows = [(1, 1, [("Finches have different beaks here.", 0)]), (2, 1, [None]), (3, 1, [None])]
    new = workspace.create("Drawn")
    new.add_answers(canvas_quiz({"Explain natural selection.": 5}, rows))
    said = "0 of 1 marks ready**: 1 to mark by hand. 2 students drew another question."
    assert any(said in each.value for each in open_page("export", new).markdown)


@pytest.mark.browser
def test_the_gradebook_outlasts_a_look_at_another_tab_and_the_tab_a_reload(marked, serve, tab, settled):
    from playwright.sync_api import expect

    tab.goto(f"{serve().url}/export?assignment={marked.id}")
    tab.locator("input[type=file]").set_input_files(EXPORTS / "canvas_gradebook.csv")
    tab.get_by_role("combobox", name="Column to fill").click()
    tab.get_by_role("option", name="Evolution quiz").click()
    tab.get_by_text("Replace marks").click()
    expect(tab.get_by_text("Cells that will change (2)")).to_be_visible()
    for name in (*TABS[1:3], TABS[0]):
        tab.get_by_role("tab", name=name).click()
        settled(tab)
    expect(tab.get_by_text("Cells that will change (2)")).to_be_visible()
    tab.get_by_role("button", name="Use another file").click()
    expect(tab.get_by_text("freshly downloaded")).to_be_visible()
    tab.get_by_role("tab", name="Table of marks").click()
    settled(tab)
    tab.reload()
    expect(tab.get_by_role("button", name="Download CSV")).to_be_visible()


@pytest.mark.parametrize(("second", "warnings"), [(5, 0), (1, 1)])
def test_it_warns_while_a_second_mark_differs(open_page, workspace, marked, second, warnings):
    workspace.open(marked.id).second_mark(marked.answers.index[0], second, by="Ben")
    app = open_page("export", marked)
    assert sum("disagree on 1 answer" in each.value for each in app.warning) == warnings
