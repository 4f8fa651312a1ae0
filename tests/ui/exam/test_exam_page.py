import pytest
from playwright.sync_api import expect

from rubricspace.files.exams import read_quiz, title_from
from rubricspace.workspace.exams.upload import ExamUpload
from rubricspace.workspace.storage.graders import Grader

QUESTIONS = {"Which gas do plants give off?": 2, "Explain photosynthesis.": 10, "Why do leaves fall?": 3}


def paper(student, second="Leaves lose water in the {}th frost of winter."):
    first = f"Plants make sugar from light on day {student}."
    return student, 1, [("Oxygen", 2), (first, 0), (second.format(student), 0)]


@pytest.fixture
def quiz(canvas_quiz):
    return canvas_quiz(QUESTIONS, [paper(1), paper(2), paper(3, "")])


@pytest.fixture
def exam(workspace, quiz):
    made = ExamUpload(workspace, read_quiz(quiz), title="Midterm").save(*quiz)
    made.assignments[0].confirm(made.assignments[0].answers.index, 10)
    made.assignments[1].confirm(made.assignments[1].answers.index[0], 3)
    return made.latest()


def said(app):
    assert not app.exception and not app.error
    return "\n".join(each.value for kind in (app.markdown, app.text) for each in kind)


def in_tab(app, key, tab):
    app.session_state[key] = tab
    return app.run()


def test_one_upload_and_one_click_make_an_exam(open_page, workspace, quiz):
    app = open_page("exam")
    app.file_uploader[0].set_value([(*quiz, "text/csv")]).run()
    uses = [box.value for box in app.selectbox if box.label.startswith("What to do")]
    assert uses == ["Keep its points", "Mark here", "Mark here"]
    app.button(key="exam.save").click().run()
    assert "0 of 3 totals ready.** The exam is worth 15 points" in said(app)
    assert [each.title for each in workspace.assignments()] == ["quiz, question 2", "quiz, question 3"]
    assert [box.options for box in app.sidebar.selectbox] == [["quiz"], ["Question 2", "Question 3"]]


def test_a_name_and_points_that_arrive_with_the_click_are_kept(open_page, workspace, quiz):
    app = open_page("exam")
    app.file_uploader[0].set_value([(*quiz, "text/csv")]).run()
    app.text_input[0].set_value("Midterm")
    app.number_input[2].set_value(8.0)
    app.button(key="exam.save").click().run()
    assert "The exam is worth 20 points" in said(app)
    assert workspace.assignments()[0].exam_title == "Midterm"


def test_a_name_typed_on_assignments_goes_to_the_new_exam(open_page):
    app = open_page("assignments")
    app.text_input[0].set_value("Midterm")
    next(button for button in app.button if button.label == "New exam").click().run()
    assert [(box.label, box.value) for box in app.text_input] == [("Name of the exam", "Midterm")]


@pytest.mark.parametrize(
    "filename",
    [
        "Unit 2.1.csv",
        "Unit 2.1 Quiz Student Analysis Report (1).csv",
        "Unit 2.1-responses.xlsx",
        "Unit 2.1 (Responses) - Form Responses 1.csv",
        "Unit 2.1(1-28).xlsx",
    ],
)
def test_an_exam_is_named_after_its_quiz_and_not_the_report(filename):
    assert title_from(filename) == "Unit 2.1"


def test_review_leads_along_a_paper_and_on_to_the_next_question(open_page, exam):
    first, second = exam.assignments
    app = open_page("review", first)
    assert "**Question 2.** Explain photosynthesis." in said(app)
    assert "Mark question 3" in [link.label for link in app.main.get("page_link")]
    app = open_page("review", first, answer=first.answers.index[1], paper=exam.record.answers.index[1])
    back, on = (link.proto for link in app.main.get("page_link"))
    assert exam.record.answers.index[1] in back.query_string
    assert second.id in on.query_string and second.answers.index[1] in on.query_string
    second.confirm(second.answers.index[1:], 1)
    assert "Export the totals" in [link.label for link in open_page("review", first).main.get("page_link")]


@pytest.mark.browser
def test_saving_an_appeal_returns_to_the_paper(exam, serve, tab):
    tab.goto(f"{serve().url}/exam?assignment={exam.assignments[0].id}&student={exam.record.answers.index[1]}")
    for mark in ("7", "8"):
        tab.get_by_role("link", name="Change the mark").click()
        tab.get_by_role("textbox", name="Mark", exact=True).fill(mark)
        expect(tab.get_by_text("Not saved")).to_have_count(0)
        tab.get_by_role("button", name="Save and return to the paper").click()
        expect(tab.get_by_text(f"Question 2: {mark} out of 10")).to_be_visible()
        expect(tab.get_by_text("on day 2")).to_be_visible()


def test_a_paper_shows_the_sentences_that_earned_its_points(open_page, exam):
    own = exam.assignments[1]
    axes = [{"name": "Water", "descriptors": ["lose water"], "points": 3}]
    own.save_rubric(own.rubric.replace(method="coverage", kind="short", axes=axes))
    app = open_page("exam", own, student=exam.record.answers.index[0])
    assert any("<mark" in each.proto.body and "frost" in each.proto.body for each in app.get("html"))


def test_a_paper_gives_reasons_where_a_golden_summary_stands_in_for_axes(open_page, exam):
    own = exam.assignments[1]
    own.save_rubric(own.rubric.replace(method="coverage", kind="short", golden=["Leaves lose water."]))
    app = open_page("exam", own, student=exam.record.answers.index[0])
    assert any("In all" in each.proto.body for each in app.get("html"))


def test_whoever_gives_the_blanks_no_points_can_undo_it(open_page, exam, monkeypatch):
    monkeypatch.setattr(Grader, "author", "Ana")
    app = open_page("exam", exam.assignments[0])
    app.button(key="exam.blanks").click().run().button(key="exam.mark_blanks").click().run()
    assert exam.latest().assignments[1].marks.last_of("Ana").kind == "mark"


def test_a_file_of_several_questions_offers_to_become_an_exam(open_page, workspace, quiz):
    app = open_page("grade", workspace.create("Midterm"))
    app.file_uploader[0].set_value([(*quiz, "text/csv")]).run()
    app.button(key="upload.exam").click().run()
    app.switch_page("pages/exam.py").button(key="exam.save").click().run()
    assert {each.whole[1] for each in workspace.assignments()} == {"Midterm"} and len(
        workspace.assignments()
    ) == 2


def test_the_grid_the_paper_and_a_late_upload(open_page, exam, canvas_quiz):
    app = open_page("exam", exam.assignments[0])
    assert [bar.text for bar in app.get("progress")] == ["3 of 3 marked", "1 of 3 marked"]
    app.button(key="exam.blanks").click().run().button(key="exam.mark_blanks").click().run()
    assert in_tab(app, "exam.tab", "Students").dataframe[0].value["Total"].fillna(-1).tolist() == [15, -1, 12]
    shown = said(in_tab(app, "exam.tab", "Papers"))
    assert all(part in shown for part in ("Total: 15 out of 15", "on day 1", "1th frost", "2 out of 2"))
    in_tab(app, "exam.tab", "Add or remove answers")
    app.file_uploader[0].set_value([(*canvas_quiz(QUESTIONS, [paper(4)]), "text/csv")])
    in_tab(app, "exam.tab", "Add or remove answers").button(key="exam.save").click()
    assert "2 of 4 totals ready" in said(in_tab(app, "exam.tab", "Add or remove answers"))


def test_one_who_joins_at_another_question_gives_a_name_and_can_undo(open_page, workspace, exam):
    first, second = exam.assignments
    first.confirm(first.answers.index[0], 9, by="Ana")
    app = open_page("review", second)
    app.text_input(key="review.name").set_value("Ben")
    next(button for button in app.button if button.label == "Use this name").click().run()
    app = open_page("exam", second)
    app.button(key="exam.blanks").click().run().button(key="exam.mark_blanks").click().run()
    assert workspace.open(second.id).undo(by="Ben") == [second.answers.index[2]]


def test_any_question_exports_the_exams_totals(open_page, exam):
    rows = [f"{each.name},{each.ids[0]},BIO," for each in exam.record.people.values()]
    book = "\n".join(["Student,ID,Section,Midterm (881)", "Points Possible,,,15", *rows]).encode()
    app = open_page("export", exam.assignments[1])
    app.file_uploader[0].set_value(("book.csv", book, "text/csv")).run()
    changes, kept = (table.value for table in app.dataframe)
    assert changes["Becomes"].tolist() == ["15.00"]
    assert kept["Why"].tolist() == ["Question 3: no mark yet"] * 2
    next(each for each in app.button if each.label == "Use another file").click().run()
    app.file_uploader[0].set_value(("book.csv", book.replace(b",15\n", b",100\n"), "text/csv")).run()
    assert not app.dataframe  # until the teacher says whether 15 is 100
    assert app.radio[0].set_value(15).run().dataframe[0].value["Becomes"].tolist() == ["100.00"]
    for tab in ("Table of totals", "Feedback", "Question 3 alone", "Whole exam"):
        assert said(in_tab(app, "export.exam_tab", tab)) and app.get("download_button")


def test_an_exam_is_one_card_and_a_single_assignment_sees_nothing_of_exams(open_page, workspace, exam):
    single = workspace.create("Essay")
    app = open_page("assignments", single)
    assert [box.options for box in app.sidebar.selectbox] == [["Essay", "Midterm"]]
    assert "Exam" not in [link.label for link in app.sidebar.get("page_link")]
    assert any(
        "Exam, 2 questions to mark · 3 students, 4 of 6 answers marked" in each.value for each in app.caption
    )
    assert not open_page("grade", exam.assignments[0]).file_uploader


def test_an_earlier_classs_grades_are_erased_from_every_question(open_page, workspace, exam):
    reused = workspace.reuse(exam.id)
    app = open_page("assignments", reused)
    assert any("Kept: 4 grades" in each.value for each in app.caption)
    for label in ("Stop using them", "Erase them…", "Erase them"):
        next(button for button in app.button if button.label == label).click().run()
    questions = workspace.open_exam(workspace.exam_of(reused.id)).assignments
    assert [len(each.earlier_grades) for each in questions] == [0, 0]


def test_proposals_are_accepted_a_question_at_a_time(open_page, exam, darwin):
    exam.assignments[1].save_rubric(darwin.rubric)
    app = open_page("export", exam.assignments[0])
    app.menu_button(key="export.accept_of").click("Question 3: 2 without a mark").run()
    assert "3 of 3 totals ready" in said(app.button(key="export.accept_all").click().run())


@pytest.mark.browser
def test_a_paper_shows_its_evidence_by_itself_once_it_is_read(workspace, exam, serve, tab):
    first, second = exam.assignments
    axes = [{"name": "Sugar", "examples": "Plants make sugar from light."}]
    first.save_rubric(first.rubric.replace(method="meaning", kind="short", axes=axes))
    tab.goto(f"{serve().url}/exam?assignment={second.id}&student={exam.record.answers.index[0]}")
    expect(tab.locator("mark").first).to_contain_text("Plants")
    expect(tab.get_by_text("The mark stands")).to_have_count(0)


@pytest.mark.parametrize(("descriptor", "notes"), [("lose water", 0), ("abscission", 1)])
def test_export_says_how_many_of_an_exams_sheets_leave_ideas_out(open_page, exam, descriptor, notes):
    own = exam.assignments[1]
    axes = [{"name": "Water", "descriptors": [descriptor], "points": 3}]
    own.save_rubric(own.rubric.replace(method="coverage", kind="short", axes=axes))
    app = in_tab(open_page("export", own), "export.exam_tab", "Feedback")
    assert sum("On 1 sheet, ideas are left out" in each.value for each in app.info) == notes


def test_export_names_the_question_on_which_two_graders_disagree(open_page, exam):
    own = exam.assignments[1]
    own.second_mark(own.answers.index[0], 1, by="Ben")
    (warning,) = open_page("export", exam.assignments[0]).warning
    assert "Question 3" in warning.value and "disagree on 1 answer" in warning.value
