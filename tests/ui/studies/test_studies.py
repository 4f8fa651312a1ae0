from functools import partial

import pandas as pd
import pytest

import rubricspace as rs
from rubricspace.studies.experiments import Experiment
from rubricspace.workspace import Roles, studies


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
    axes = open_tab(app, "validate.tab", "Axes").dataframe[0].value
    assert axes["Axis"].tolist() == [axis.name for axis in darwin.rubric.axes]
    assert open_tab(app, "validate.tab", "Fairness").dataframe[0].value["Answers"].sum() == len(answers)
    overall = open_tab(app, "validate.tab", "All statistics").dataframe[0].value
    assert overall["Score"][0].startswith(f"{expected.overall['value'][0]:.2f}")


def test_a_file_of_raters_is_kept_and_can_be_removed(open_page, workspace, darwin):
    assert "There is one rater" in words(open_tab(open_page("validate", darwin), "validate.tab", "Raters"))
    studies.add_ratings(darwin, "raters.csv", two_raters(darwin))
    app = open_tab(open_page("validate", darwin), "validate.tab", "Raters")
    assert "ICC(2,k)" in app.dataframe[0].value
    assert app.dataframe[1].value["Rater"].tolist() == ["rater1", "rater2"]
    press(app, "Remove the file of grades")
    assert list(studies.sources(workspace.open(darwin.id))) == [studies.UPLOAD]


def test_a_file_that_fits_no_answer_is_refused_and_not_kept(darwin):
    with pytest.raises(rs.InputError, match="No id of the grades"):
        studies.add_ratings(darwin, "other.csv", b"id,grade\nX1,3\nX2,4\n")
    assert studies.SEPARATE not in studies.sources(darwin)


def test_raters_confirmed_at_the_upload_are_used_whatever_their_titles(workspace, darwin):
    created, grades = workspace.create("Two", darwin.rubric), darwin.file_grades["grade"]
    table = darwin.answers[["id", "text", "problem"]].assign(
        Ana=grades.astype(str), Luis=(grades + 1).astype(str)
    )
    created.add_answers(table.reset_index(drop=True), Roles(raters=("Ana", "Luis")))
    sample = studies.sample_of(workspace.open(created.id), studies.UPLOAD)
    assert list(sample.ratings.total) == ["Ana", "Luis"]
    assert sample.grades.tolist() == (grades + 0.5).tolist()


def test_confirmed_marks_are_judged_by_left_out_predictions(open_page, workspace, darwin):
    darwin.adopt_file_grades()
    marked = workspace.open(darwin.id)
    study = studies.validation_of(marked, studies.MARKS)
    assert sorted(study.answers["score"]) == pytest.approx(sorted(marked.scorer.calibration.left_out))
    assert "left-out predictions" in words(open_page("validate", marked))


def test_uploaded_grades_can_mend_the_level_from_the_page(open_page, workspace, darwin):
    studies.set_grade_range(darwin, studies.UPLOAD, (0.0, 20.0))
    assert "Scores run higher" in words(app := open_page("validate", darwin))
    assert "left-out predictions" in words(press(app, "Use them as marks"))


def test_a_range_that_does_not_hold_the_grades_is_refused(open_page, workspace, darwin):
    app = open_page("validate", darwin)
    app.number_input[1].set_value(3)
    assert "does not fit" in words(press(app, "Apply"))
    app.number_input[1].set_value(20)
    assert "Grades run from 0 to 20" in words(press(app, "Apply"))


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

    tab.get_by_role("button", name="Grades").first.click()
    upload = {"name": "raters.csv", "mimeType": "text/csv", "buffer": two_raters(darwin)}
    tab.locator("input[type=file]").set_input_files(upload)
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
