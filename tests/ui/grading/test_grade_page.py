import io

import pandas as pd
import pytest

from rubricspace.grading.review import Review
from rubricspace.rubric import Rubric
from rubricspace.workspace import Roles, Scale


def on_tab(app, name):
    app.session_state["grade.tab"] = name
    assert not app.run().exception and not app.error
    return app


def html(app):
    return "".join(element.proto.body for element in app.get("html"))


def test_an_assignment_without_answers_asks_for_them(open_page, workspace):
    app = open_page("grade", workspace.create("New", Rubric()))
    assert app.get("file_uploader") and not app.tabs


def test_answers_without_a_rubric_lead_to_the_rubric(open_page, workspace):
    assignment = workspace.create("New", Rubric())
    assignment.add_answers(pd.DataFrame({"id": ["1"], "text": ["Leaves are green."], "problem": ""}))
    app = open_page("grade", assignment)
    assert "Go to the rubric" in [link.proto.label for link in app.main.get("page_link")]


def test_the_table_lists_every_student_over_the_first_ones_evidence(open_page, darwin):
    app = open_page("grade", darwin)
    table = app.dataframe[0].value
    assert table["Student"].tolist() == darwin.answers["name"].tolist()
    assert table["Proposed"].tolist() == darwin.proposals["proposal"].tolist()
    assert (
        "Likely" not in table
        and (table["1"] - darwin.scores["axis:Age of the Earth"].values).abs().max() < 0.051
    )
    assert 'title="Age of the Earth">Lyell</mark>' in html(app)


def test_the_table_can_be_narrowed(open_page, darwin):
    app = open_page("grade", darwin)
    app.button_group(key="grade.filter").set_value("Flagged").run()
    flags = app.dataframe[0].value["Flags"]
    assert "blank" in flags.tolist() and (flags != "").all()
    app.text_input[0].set_value("(nobody").run()
    assert not app.dataframe and "No answer fits" in app.markdown[-1].value


def test_file_grades_become_marks_on_the_scale_that_they_were_out_of(open_page, darwin, workspace):
    app = open_page("grade", darwin)
    app.number_input(key="grade.top").set_value(9)
    next(button for button in app.button if button.label == "Use them as marks").click().run()
    assert "outside the scale" in app.error[0].value and workspace.open(darwin.id).scale.high == 10
    app.number_input(key="grade.top").set_value(12)
    next(button for button in app.button if button.label == "Use them as marks").click().run()
    assert workspace.open(darwin.id).scale == Scale(0, 12, 0.5)
    table = app.dataframe[0].value
    assert table["Mark"].tolist() == darwin.file_grades["grade"].tolist()
    assert "Proposed" not in table and "Likely" not in table


def test_only_unmarked_answers_show_a_calibrated_proposal_and_its_range(open_page, darwin):
    for key, grade in darwin.file_grades["grade"][:10].items():
        darwin.confirm(key, grade)
    table = open_page("grade", darwin).dataframe[0].value
    assert table["Proposed"][:10].tolist() == darwin.proposals["proposal"][:10].tolist()
    assert set(table["Likely"][:10]) == {""} and table["Likely"][13] == "0"  # a blank's mark is certain
    assert table["Likely"][10:].drop(13).str.fullmatch(r"\d+(\.5)? to \d+(\.5)?").all()


def test_a_course_systems_zeros_are_not_taken_for_marks_unasked(open_page, darwin, workspace):
    darwin.set_option("grades_out_of", 20)
    app = open_page("grade", darwin)
    next(button for button in app.button if button.label == "Use them as marks").click().run()
    saved, given = workspace.open(darwin.id), darwin.file_grades["grade"]
    assert saved.scale.high == 20 and (given == 0).any()
    assert saved.marks.confirmed.to_dict() == given[given > 0].to_dict()


def test_a_new_scale_converts_the_marks_given(open_page, darwin, workspace):
    darwin.confirm(darwin.answers.index[0], 7)
    app = open_page("grade", darwin)
    fields = {field.label: field for field in app.number_input}
    fields["Highest mark"].set_value(100)
    fields["In steps of"].set_value(5)
    next(button for button in app.button if button.label == "Save the scale").click().run()
    table = app.dataframe[0].value
    assert table["Mark"][0] == 70 and (table["Proposed"] % 5 == 0).all()


def test_the_next_step_is_ten_marks_then_the_rest_then_the_export(open_page, darwin, workspace):
    def step():
        return open_page("grade", darwin).main.get("page_link")[0].label

    assert step() == "Mark 10 answers"
    darwin.confirm(darwin.answers.index[0], 7)
    assert step() == "Review the answers"
    workspace.open(darwin.id).accept_all()
    assert step() == "Export the marks"


def test_marks_that_run_downward_lead_to_the_scales_direction(open_page, darwin, workspace):
    darwin.set_scale(Scale(1, 6, 1))
    for key, grade in darwin.file_grades["grade"][:20].items():
        workspace.open(darwin.id).confirm(key, 6 - grade // 2)
    app, given = open_page("grade", darwin), workspace.open(darwin.id).marks.confirmed.to_dict()
    assert "If 1 is the best mark" in app.markdown[0].value
    next(box for box in app.checkbox if "lowest" in box.label).check()
    next(button for button in app.button if button.label == "Save the scale").click().run()
    saved = workspace.open(darwin.id)
    assert saved.scale.lowest_is_best and saved.marks.confirmed.to_dict() == given
    assert "Proposals follow your 20 grades" in app.markdown[0].value


def test_near_copies_stand_side_by_side(open_page, darwin):
    app = on_tab(open_page("grade", darwin), "Near-copies")
    pair = darwin.near_copies[0]
    assert all(name in html(app) for name in darwin.answers["name"].iloc[[pair.first, pair.second]])
    assert html(app).count("<mark") >= 2


@pytest.mark.parametrize("method", ["coverage", "inbuilt", "golden", "holistic"])
def test_every_method_has_a_table_charts_and_a_summary(open_page, darwin, method):
    darwin.save_rubric(darwin.rubric.replace(method=method))
    app = open_page("grade", darwin)
    assert ("Score" in app.dataframe[0].value) == (method in ("inbuilt", "golden"))
    assert len(on_tab(app, "Charts").get("vega_lite_chart")) == 2
    assert len(on_tab(app, "Class summary").get("vega_lite_chart")) == 1


def test_the_download_keeps_an_unreadable_submission_unscored(darwin, workspace):
    scan = pd.DataFrame({"id": ["X1"], "name": ["=1+1"], "text": [""], "problem": ["No text in the PDF."]})
    darwin.add_answers(scan, Roles(name="name"))
    assignment = workspace.open(darwin.id)
    table = pd.read_csv(io.BytesIO(Review(assignment, assignment).scores_file()), index_col="id")
    assert table.loc["X1", ["score", "proposal", "mark"]].isna().all()
    assert table.loc["X1", "problem"] == "No text in the PDF." and table.loc["X1", "name"][0] != "="
    assert table.loc["X1", ["adjustment", "points"]].isna().all()


def test_the_download_does_not_count_the_scale_as_an_adjustment(darwin, workspace):
    darwin.adopt_file_grades(among=darwin.answers.index[:12])
    workspace.open(darwin.id).set_scale(Scale(0, 100, 1))
    assignment = workspace.open(darwin.id)
    table = pd.read_csv(io.BytesIO(Review(assignment, assignment).scores_file()))
    points = table.filter(regex="^axis:|^misconception:|adjustment").sum(axis=1)
    assert assignment.scorer.calibration and points.tolist() == pytest.approx(table["points"].tolist())
    result = table["mark"].fillna(table["proposal"])
    assert (100 * points / darwin.rubric.points).tolist() == pytest.approx(result.tolist(), abs=0.01)
    assert table["adjusted_for"][12:].str.contains("To match how you mark").any()


def test_removing_a_file_first_names_what_goes(open_page, darwin, workspace):
    table = pd.DataFrame({"id": ["X1", "X2"], "text": ["Oops.", "Wrong."], "problem": ""})
    darwin.add_answers(table, filename="wrong.csv")
    workspace.open(darwin.id).confirm(workspace.open(darwin.id).answers.index[-1], 3, comment="Hm")
    workspace.open(darwin.id).accept_all()
    app = open_page("grade", darwin)
    on_tab(app, "Add or remove answers").button(key="grade.remove.2").click()
    question = "".join(each.value for each in on_tab(app, "Add or remove answers").markdown)
    assert "- 2 answers\n- 1 confirmed mark\n- 1 accepted mark\n- 1 comment" in question
    assert "X1, X2" in app.warning[0].value and len(workspace.open(darwin.id).marks.table) == 62
    app.button(key="marks.remove").click().run()
    assert len(workspace.open(darwin.id).answers) == len(workspace.open(darwin.id).marks.table) == 60


def test_marks_that_a_new_scale_would_round_are_shown_first(open_page, darwin, workspace):
    darwin.confirm(darwin.answers.index[0], 7)
    app = open_page("grade", darwin)
    for label, value in {"Lowest mark": 1, "Highest mark": 5, "In steps of": 1}.items():
        next(field for field in app.number_input if field.label == label).set_value(value)
    next(button for button in app.button if button.label == "Save the scale").click().run()
    (preview,) = (table.value for table in app.dataframe if "Becomes" in table.value)
    assert preview[["Now", "Becomes"]].to_numpy().tolist() == [[7, 4]]
    assert workspace.open(darwin.id).scale.high == 10
    app.button(key="marks.change_scale").click().run()
    assert workspace.open(darwin.id).marks.confirmed.tolist() == [4]


def test_after_an_edit_of_points_marks_are_recomputed_only_past_a_preview(open_page, darwin, workspace):
    first, *others = darwin.rubric.axes
    darwin.confirm(
        darwin.answers.index[0], axes={axis.id: axis.points * (axis == first) for axis in darwin.rubric.axes}
    )
    darwin.save_rubric(darwin.rubric.replace(axes=[first.model_copy(update={"points": 12}), *others]))
    app = open_page("grade", darwin).button(key="marks.recompute").click().run()
    (preview,) = (table.value for table in app.dataframe if "Becomes" in table.value)
    assert preview[["Now", "Becomes"]].to_numpy().tolist() == [[2, 6]]
    assert workspace.open(darwin.id).marks.confirmed.tolist() == [2]
    app.button(key="marks.recompute_all").click().run()
    assert workspace.open(darwin.id).marks.confirmed.tolist() == [6]
    assert "Recompute…" not in [button.label for button in app.button]


def test_accepted_marks_that_a_files_grades_would_replace_are_listed(open_page, darwin):
    darwin.accept_all()
    (listed,) = (
        table.value for table in open_page("grade", darwin).dataframe if "In the file" in table.value
    )
    assert (listed["Now"] != listed["In the file"]).all() and len(listed) > 30


def test_a_mark_from_before_a_new_attempt_is_still_counted(open_page, workspace):
    rubric = Rubric(method="coverage", axes=[{"name": "Light", "descriptors": "sunlight"}])
    made = workspace.create("Plants", rubric)
    table = pd.DataFrame({"id": ["1", "2"], "text": ["Leaves are green.", "Roots drink."], "problem": ""})
    made.add_answers(table)
    marked = workspace.open(made.id)
    marked.confirm(marked.answers.index, 0)
    workspace.open(made.id).add_answers(table[:1].assign(text="Leaves catch sunlight."), same_students=True)
    app = open_page("grade", workspace.open(made.id))
    assert any("2 answers, 1 marked, 1 marked before a new attempt" in each.value for each in app.markdown)
