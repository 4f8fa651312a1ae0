from functools import partial

import pandas as pd
import pytest

import rubricspace as rs
from rubricspace.studies.experiments import Experiment
from rubricspace.workspace.studies.grade_edits import NEW, NewFile
from rubricspace.workspace.studies.grades import MARKS, UPLOAD, grades_of
from rubricspace.workspace.studies.validation import AS_IN_REVIEW, calibrate_on, validation_of


def words(app):
    kinds = (app.markdown, app.caption, app.info, app.warning, app.success, app.error)
    return " ".join(element.value for kind in kinds for element in kind).replace("\\", "")


def open_tab(app, key, name):
    app.session_state[key] = name
    assert not app.run().exception and not app.error
    return app


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception
    return app


def two_raters(assignment):
    grades = assignment.file_grades["grade"]
    table = assignment.answers[["id"]].assign(rater1=grades, rater2=(grades - 1).clip(0))
    return table.to_csv(index=False).encode()


@pytest.fixture
def ungraded(workspace, darwin):
    created = workspace.create("Ungraded", darwin.rubric)
    created.add_answers(darwin.answers[["id", "text", "problem"]].reset_index(drop=True))
    return workspace.open(created.id)


def test_validate_gives_the_verdict_and_numbers_of_the_api(open_page, darwin):
    answers = darwin.answers[["id", "text"]].join(darwin.file_grades)
    expected = rs.validate(darwin.rubric, answers)
    app = open_page("validate", darwin)
    assert expected.verdict.headline in words(app) and "Counting words alone" in words(app)
    assert "model-labelled" in words(app)
    assert "Golden Summary has r" in words(open_tab(app, "validate.tab", "Golden Summary"))
    assert "Inbuilt Rubric" in open_tab(app, "validate.tab", "Methods").dataframe[0].value["Method"].tolist()
    ideas, axes = (table.value for table in open_tab(app, "validate.tab", "Axes").dataframe)
    assert ideas["Idea"].tolist() == axes["Axis"].tolist() == [axis.name for axis in darwin.rubric.axes]
    assert "For this idea the grade is" in words(app)
    assert "After orthogonalisation" in words(open_tab(app, "validate.tab", "Change of basis"))
    assert open_tab(app, "validate.tab", "Fairness").dataframe[0].value["Answers"].sum() == len(answers)
    overall = open_tab(app, "validate.tab", "All statistics").dataframe[0].value
    assert overall["Score"][0].startswith(f"{expected.overall['value'][0]:.2f}")


def add(assignment, name, content):
    file = NewFile.read(name, content)
    return file.add(assignment, NEW, file.suggested(grades_of(assignment), NEW).roles)


def box(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_the_choice_of_grades_holds_and_a_file_can_be_corrected_and_removed(open_page, workspace, darwin):
    assert "There is one rater" in words(open_tab(open_page("validate", darwin), "validate.tab", "Raters"))
    key = add(darwin, "raters.csv", two_raters(darwin))
    app = open_tab(open_page("validate", darwin), "validate.tab", "Raters")
    assert app.dataframe[1].value["Rater"].tolist() == ["rater1", "rater2"]
    box(app.selectbox, "Grades").set_value(UPLOAD).run()
    app = open_page("validate", darwin)
    assert "Grades: Uploaded with the answers · Rubric version 1" in words(app)
    press(box(app.selectbox, "Grades").set_value(key).run(), "Edit grades")
    box(app.selectbox, "rater2 holds").set_value(("unused", ""))
    assert 'Not taken as grades: "rater2"' in words(press(app, "Save the columns"))
    press(press(app, "Edit grades"), "Remove it for good")
    assert list(grades_of(workspace.open(darwin.id)).sets) == [UPLOAD]


def test_a_range_is_checked_and_the_grades_can_mend_the_level(open_page, workspace, darwin):
    app = press(open_page("validate", darwin), "Edit grades")
    box(app.number_input, "Highest grade possible").set_value(3)
    assert "does not fit" in words(press(app, "Save"))
    box(app.number_input, "Highest grade possible").set_value(20)
    assert "Grades run from 0 to 20" in words(press(app, "Save")) and "Scores run higher" in words(app)
    assert "left-out predictions" in words(press(app, "Calibrate on these grades"))
    press(app, "Use them as marks")
    marked = workspace.open(darwin.id)
    calibrate_on(marked, AS_IN_REVIEW)
    study = validation_of(workspace.open(darwin.id), MARKS)
    assert sorted(study.answers["score"]) == pytest.approx(sorted(marked.scorer.calibration.left_out))


def test_without_grades_both_pages_say_what_to_do(open_page, ungraded):
    assert "needs grades" in words(open_page("experiments", ungraded))
    said = words(open_page("validate", ungraded))
    assert "needs grades" in said and "Golden Summary has r" in said


def test_too_few_marks_are_an_empty_state_and_no_error(open_page, ungraded):
    ungraded.confirm(ungraded.answers.index[:3], 5)
    for page in "validate", "experiments":
        app = open_page(page, ungraded)
        assert "needs at least 5" in words(app) and not app.error


def test_the_papers_design_is_one_click_and_is_saved(open_page, workspace, darwin):
    press(open_page("experiments", darwin), "Run the paper's design")
    app = open_page("experiments", darwin)
    expected = rs.compare(darwin.rubric, darwin.answers[["id", "text"]].join(darwin.file_grades))
    assert expected.findings[0] in words(app)
    assert len(open_tab(app, "experiments.view", "Reliabilities").dataframe[0].value) == 7
    assert len(open_tab(app, "experiments.view", "Tests").dataframe[1].value) == 6
    press(app, "Delete this run for good")
    assert not darwin.runs.list()


def test_a_design_of_ones_own(open_page, darwin):
    app = open_page("experiments", darwin)
    app.toggle[0].set_value(True).run()
    app.text_input[0].set_value("three")
    assert "descriptors cannot be" in words(press(app, "Run")) and not darwin.runs.list()
    app.text_input[0].set_value("2-4")
    for box in app.checkbox:
        box.check()
    assert not press(app, "Run").toggle[0].value
    assert len(open_tab(app, "experiments.view", "Reliabilities").dataframe[0].value) == 3 * 3 + 3
    assert "Adds to r" in open_tab(app, "experiments.view", "Each descriptor").dataframe[0].value
    assert "Grades" in open_tab(app, "experiments.view", "Learning curve").dataframe[0].value


def test_a_version_that_cannot_score_is_named_above_the_findings(open_page, darwin):
    axes = [axis.model_dump() for axis in darwin.rubric.axes]
    axes[0] |= {"descriptors": ["xylophone", *axes[0]["descriptors"]]}
    darwin.save_rubric(darwin.rubric.replace(axes=axes))
    app = open_page("experiments", darwin).toggle[0].set_value(True).run()
    assert "Left out: Inbuilt Rubric, 1 descriptor" in press(app, "Run").info[0].value


def test_two_assignments_are_compared(open_page, by_coverage, darwin):
    for assignment in by_coverage("strangler_trees"), darwin:
        app = press(open_page("experiments", assignment), "Run the paper's design")
    table = open_tab(app, "experiments.view", "Against another assignment").dataframe[0].value
    assert table["df"].iloc[0] == "5"


def test_the_sweep_runs_on_request_and_forgets_a_stale_result(open_page, darwin):
    app = open_page("experiments", darwin)
    sweep = partial(open_tab, app, "experiments.tab", "Coherence windows")
    next(button for button in sweep().button if button.label == "Run the sweep").click()
    assert "Length alone" in words(sweep()) and "Length alone" in words(sweep())
    app.pills[1].set_value([10])
    assert "Length alone" not in words(sweep())


@pytest.mark.browser
def test_a_click_opens_an_answer_and_a_downloaded_run_reruns(serve, tab, settled, darwin, tmp_path):
    from playwright.sync_api import expect

    url = serve().url
    tab.goto(f"{url}/validate?assignment={darwin.id}")
    expect(tab.get_by_text("The widest disagreement")).to_be_visible()
    tab.locator(".mark-symbol path").nth(3).dispatch_event("click")
    expect(tab.get_by_text("The widest disagreement")).to_be_hidden()
    expect(tab.locator("strong", has_text=darwin.answers["name"].iloc[3])).to_be_visible()

    tab.get_by_role("button", name="Add a file").click()
    upload = {"name": "raters.csv", "mimeType": "text/csv", "buffer": two_raters(darwin)}
    tab.locator("input[type=file]").set_input_files(upload)
    tab.get_by_role("button", name="Add these grades").click()
    expect(tab.get_by_text("Rivals a second rater")).to_be_visible()

    tab.goto(f"{url}/experiments?assignment={darwin.id}")
    tab.get_by_role("button", name="Run the paper's design").click()
    expect(tab.get_by_text("Highest agreement")).to_be_visible()
    settled(tab)
    tab.get_by_role("button", name="Download").click()
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Run file").click()
    saved = Experiment.load(download.value.path())
    pd.testing.assert_frame_equal(saved.rerun().table, saved.table, atol=1e-4)


def test_validate_says_why_it_cannot_judge_the_level_of_grades_on_another_scale(open_page, workspace, darwin):
    darwin.adopt_file_grades(among=darwin.answers.index[:12])
    table = darwin.answers[["id"]].assign(grade=darwin.file_grades["grade"] * 10)
    add(workspace.open(darwin.id), "percent.csv", table.to_csv(index=False).encode())
    said = words(open_page("validate", darwin))
    assert "Neither harsh" not in said and "Only their order is judged" in said


def test_a_design_starts_from_the_last_and_counts_no_descriptors_that_are_not_there(open_page, darwin):
    axes = [{"name": axis.name, "examples": axis.examples} for axis in darwin.rubric.axes]
    darwin.save_rubric(darwin.rubric.replace(axes=axes))
    app = box(open_page("experiments", darwin).toggle, "Design your own").set_value(True).run()
    box(app.number_input, "Seed").set_value(7)
    assert "1 descriptor" not in words(press(app, "Run")) and not app.number_input
    box(app.toggle, "Design your own").set_value(True).run()
    assert box(app.number_input, "Seed").value == 7
