import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rubricspace.errors import InputError
from rubricspace.grading.exports import Exports
from rubricspace.scoring import Scorer
from rubricspace.workspace import Roles, Scale, StaleEdit


@pytest.fixture
def keys(plants, upload):
    upload(("a", "Chlorophyll takes in sunlight."), ("b", "Glucose stores energy."), ("c", "No idea."))
    return list(plants().answers.index)


def test_a_mark_keeps_what_it_was_made_on(plants, keys):
    before = plants()
    light = before.rubric.axes[0].id
    before.confirm(keys[0], 3.5, {light: 2}, "Add sugar")
    plants().save_rubric(before.rubric.replace(axes=before.rubric.axes[1:]))
    mark = plants().marks.table.loc[keys[0]]
    assert mark[["grade", "comment", "status"]].tolist() == [3.5, "Add sugar", "confirmed"]
    assert plants().marks.bases[keys[0]].own == (light,)
    assert mark[["proposal", "rubric_version", "method"]].tolist() == [
        before.sheet["proposal"].iloc[0],
        1,
        "coverage",
    ]
    assert plants().scale == Scale(0, 4, 0.5)  # the rubric now has two points
    assert plants().sheet["rubric_version"].tolist() == [1, 2, 2]


_ACTIONS = st.one_of(
    st.just("undo"),
    st.tuples(st.sets(st.integers(0, 2), min_size=1), st.sampled_from([None, 0, 1.5, 4])),
)


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(_ACTIONS, max_size=8))
def test_undo_steps_back_through_whole_changes(workspace, plants, keys, actions):
    copy, history = workspace.duplicate(plants().id).id, [{}]
    for action in actions:
        opened = workspace.open(copy)
        assert bool(opened.marks.last) == (len(history) > 1)
        if action == "undo":
            if len(history) > 1:
                opened.undo()
                history.pop()
            continue
        group, grade = [keys[index] for index in action[0]], action[1]
        if grade is not None:
            opened.confirm(group, grade)
            if (after := history[-1] | dict.fromkeys(group, grade)) != history[-1]:
                history.append(after)
        elif history[-1].keys() & group:
            opened.clear(group)
            history.append({key: value for key, value in history[-1].items() if key not in group})
    assert workspace.open(copy).marks.confirmed.to_dict() == history[-1]


def test_two_tabs_can_mark_different_answers_but_not_the_same(plants, keys):
    stale = plants()
    plants().confirm(keys[0], 1)
    earlier = plants()
    stale.confirm(keys[1], 2)
    with pytest.raises(StaleEdit, match="another tab"):
        stale.confirm([keys[2], keys[0]], 3)
    with pytest.raises(StaleEdit, match="nothing was undone"):
        earlier.undo()
    assert plants().marks.confirmed.to_dict() == {keys[0]: 1, keys[1]: 2}


def test_accept_all_in_an_old_tab_spares_a_persons_mark(plants, keys):
    stale = plants()
    assert stale.marks.table.empty
    plants().confirm(keys[2], 4)
    assert (stale.accept_all(), stale.accept_all(), plants().accept_all()) == (2, 0, 0)
    assert plants().sheet["status"].tolist() == ["accepted", "accepted", "confirmed"]


def test_marks_keep_their_place_on_a_new_scale(plants, keys):
    stale = plants()
    stale.confirm(keys[0], 3)
    plants().set_scale(Scale(1, 9, 1))
    stale.confirm(keys[1], 1)  # typed on the scale that its tab showed
    assert plants().marks.confirmed.tolist() == [7, 3]
    plants().set_scale(Scale(0, 4, 0.5))
    assert plants().marks.confirmed.tolist() == [3, 1]


@pytest.mark.parametrize("grade", [-1, 4.5, float("nan")])
def test_a_grade_off_the_scale_is_refused(plants, keys, grade):
    with pytest.raises(InputError, match="outside the scale, 0 to 4"):
        plants().confirm(keys[0], grade)


def test_a_files_grades_count_only_once_adopted_and_never_replace_a_persons(plants, upload):
    upload(("a", "One."), ("b", "Two."), ("c", "Three."), roles=Roles(grade="g"), g=["9", "8", ""])
    assert plants().graded == []
    with pytest.raises(InputError, match="outside the scale"):
        plants().adopt_file_grades()
    plants().set_scale(Scale(0, 10, 1))
    plants().confirm(plants().answers.index[0], 2)
    assert plants().adopt_file_grades() == 1
    assert plants().graded == [("One.", 2), ("Two.", 8)]


def test_accepted_proposals_that_come_back_in_a_file_are_no_persons_grades(plants, upload, keys):
    plants().accept_all()
    sheet, texts = plants().sheet, plants().answers["text"]
    grades = [*map(str, sheet["mark"].iloc[:2]), "3.5"]
    upload(*zip(sheet["id"], texts, strict=True), roles=Roles(grade="g"), g=grades)
    assert plants().adopt_file_grades() == 1
    assert plants().graded == [("No idea.", 3.5)]


def test_only_a_persons_grades_calibrate(workspace, darwin):
    darwin.accept_all()
    accepted = workspace.open(darwin.id)
    assert accepted.scorer is darwin.base_scorer and "at least" in accepted.calibration_note
    accepted.adopt_file_grades()
    graded = workspace.open(darwin.id)
    expected = (
        Scorer(darwin.rubric)
        .corrected(graded.corrections)
        .calibrate(darwin.texts, darwin.file_grades["grade"], scale=(0, 10))
    )
    assert graded.scores["score"].tolist() == pytest.approx(expected.score(darwin.texts)["score"], abs=1e-4)
    assert graded.base_scorer is darwin.base_scorer
    assert graded.sheet.loc[graded.answers["text"] == "", "proposal"].tolist() == [0]


def test_grades_from_the_middle_do_not_confine_the_proposals(workspace, darwin):
    grades = darwin.file_grades["grade"]
    for key, grade in grades[grades.between(4, 7)].items():
        darwin.confirm(key, grade)
    proposals = workspace.open(darwin.id).sheet["proposal"]
    assert proposals[grades == 0].mean() < 4 and proposals[grades == 10].median() > 7


def test_marks_that_run_against_the_rubric_turn_nothing_until_the_teacher_does(workspace, darwin):
    darwin.set_scale(Scale(1, 6, 1))
    before = workspace.open(darwin.id)
    for key, grade in darwin.file_grades["grade"][:12].items():
        before.confirm(key, 6 - grade // 2)
    after, blank = workspace.open(darwin.id), darwin.answers["text"] == ""
    assert after.proposals["proposal"].equals(before.proposals["proposal"])
    assert "If 1 is the best mark" in after.calibration_note
    after.set_scale(Scale(1, 6, 1, lowest_is_best=True))
    turned = workspace.open(darwin.id)
    assert turned.scorer.calibration and turned.sheet.loc[blank, "proposal"].tolist() == [6]
    assert turned.marks.confirmed.to_dict() == after.marks.confirmed.to_dict()


def test_uncalibrated_points_become_proposals_in_proportion(workspace, darwin):
    darwin.set_scale(Scale(1, 6, 0.25))
    sheet = workspace.open(darwin.id).sheet
    assert (sheet["proposal"] - (1 + sheet["score"] / 2)).abs().max() <= 0.125 + 1e-6
    assert (sheet["proposal"] % 0.25 == 0).all() and sheet["mark"].isna().all()


def test_a_score_with_no_scale_proposes_nothing(plants, keys):
    plants().save_rubric(plants().rubric.replace(method="inbuilt"))
    assert plants().accept_all() == 0
    assert set(plants().sheet["status"]) == {"unscored"}


def test_coverage_stands_in_for_holistic_until_there_are_grades(workspace, darwin):
    darwin.save_rubric(darwin.rubric.replace(method="holistic"))
    assert workspace.open(darwin.id).scorer.method == "coverage"
    workspace.open(darwin.id).adopt_file_grades()
    assert workspace.open(darwin.id).scorer.method == "holistic"


def test_marking_needs_no_rubric(plants, keys):
    plants().save_rubric(plants().rubric.replace(axes=[]))
    plants().confirm(keys, 7)
    assert plants().marks.confirmed.tolist() == [7, 7, 7]


@given(st.floats(-5, 30), st.sampled_from([(0, 10, 0.5), (1, 6, 0.1), (0, 10, 3), (0, 11, 3), (-2, 2, 1)]))
def test_snapping_finds_the_nearest_mark(value, shape):
    low, high, step = shape
    marks = np.round([*np.arange(low, high, step), high], 6)
    snapped = Scale(*shape).snap(value)
    assert snapped in marks
    assert abs(snapped - value) <= np.abs(marks - value).min() + 1e-6


def test_halves_round_up():
    assert Scale(0, 10, 1).snap(np.array([0.5, 2.5, 9.5])).tolist() == [1, 3, 10]


@pytest.mark.parametrize("shape", [(5, 5, 1), (0, 10, 0), (0, 10, 11), (0, float("inf"), 1)])
def test_an_impossible_scale_is_refused(shape):
    with pytest.raises(InputError):
        Scale(*shape)


def test_where_the_lowest_is_best_uncalibrated_proposals_run_downward(plants, upload):
    upload(("full", "Sunlight reaches the chlorophyll, which stores its energy as glucose."), ("blank", ""))
    plants().set_scale(Scale(1, 6, 1, lowest_is_best=True))
    full, blank = plants().sheet["proposal"]
    assert full <= 2
    assert blank == 6


def test_saying_which_end_is_best_keeps_a_persons_numbers(workspace, plants, upload):
    upload(("ana", "Sunlight makes glucose."), ("blank", ""))
    plants().set_scale(Scale(1, 6, 1))
    plants().confirm(plants().answers.index[0], 2)
    plants().accept_all()
    next_class = workspace.reuse(plants().id)
    for assignment in (plants(), next_class):
        assignment.set_scale(Scale(1, 6, 1, lowest_is_best=True))
    assert plants().sheet["mark"].tolist() == [2, 6]
    assert workspace.open(next_class.id).graded == [("Sunlight makes glucose.", 2)]
    plants().set_scale(Scale(0, 15, 1))
    assert plants().sheet["mark"].tolist() == [12, 0]


def test_the_best_mark_earns_full_points_in_a_gradebook(plants, keys):
    plants().set_scale(Scale(1, 6, 1, lowest_is_best=True))
    plants().confirm(keys[0], 2)
    assert Exports(plants()).marked(100)[keys[0]].share * 100 == pytest.approx(80)
    assert Exports(plants()).marked(6)[keys[0]].share * 6 == pytest.approx(2)


def test_a_tab_that_shows_the_scale_upside_down_cannot_mark(plants, keys):
    plants().set_scale(Scale(1, 6, 1))
    old = plants()
    old.set_scale(Scale(1, 6, 1, lowest_is_best=True))
    with pytest.raises(StaleEdit, match="scale was changed"):
        old.confirm(keys[0], 2)
