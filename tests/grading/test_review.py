import time

import pandas as pd
import pytest

from rubricspace.grading import recalibration
from rubricspace.grading.mark_form import GroupMarkForm, MarkForm
from rubricspace.grading.review import BATCH, Review
from rubricspace.workspace import Roles, Scale, Workspace, open_example
from rubricspace.workspace.names import HIDE_NAMES, Names


@pytest.fixture
def reopen():
    """The Darwin example as it stands now."""
    return lambda: open_example(Workspace(), "darwin")


def review(assignment):
    return Review(assignment, assignment)


def test_picks_lead_the_queue_until_there_are_enough_grades_and_then_flags_do(reopen):
    first = review(reopen())
    assert first.queue.tolist()[:11] == ["picked"] * 10 + ["flagged"]
    for key in first.queue.index[:10]:
        reopen().confirm(key, reopen().file_grades["grade"][key])
    then = review(reopen())
    flagged = (then.flags[then.queue.index] != "").tolist()
    assert len(flagged) == 50 and flagged[0] and flagged == sorted(flagged, reverse=True)


def test_a_large_class_is_refitted_behind_the_grader_but_never_on_an_old_scale(reopen, monkeypatch):
    monkeypatch.setattr(recalibration, "QUICK", 0)
    source, before = recalibration.Recalibration(), reopen()
    source.fitted(before)
    before.adopt_file_grades()
    assert source.fitted(reopen()) == before
    source.catch_up()
    for turn in range(600):
        reopen().set_option("turn", turn)
        if source.fitted(reopen()) != before:
            break
        time.sleep(0.1)
    assert len(source.fitted(reopen()).scorer.calibration.grades) == 60
    reopen().set_scale(Scale(0, 100, 1))
    assert source.fitted(reopen()) == reopen()


def test_a_mark_records_the_proposal_that_was_on_screen(reopen):
    seen = reopen()
    key = seen.answers.index[1]
    seen.confirm(seen.answers.index[2:12], 10)
    reopen().confirm(seen.answers.index[0], 9)
    form = MarkForm(Review(reopen(), seen), key)
    form.save(0.0, form.points, "")
    assert reopen().marks.table.loc[key, "proposal"] == seen.proposals["proposal"][key]


def test_a_typed_mark_claims_no_axis_points_for_the_grader(reopen):
    form = MarkForm(review(reopen()), reopen().answers.index[0])
    form.save(0.0, form.points, "")
    assert reopen().marks.table["axes"].tolist() == [{}]


def test_a_long_group_is_marked_a_screen_at_a_time(reopen):
    keys = tuple(reopen().answers.index[:14])
    batch = GroupMarkForm(review(reopen()), keys)
    assert (len(batch.rows), batch.hidden) == (BATCH, 4)
    read = [key for row in batch.rows for key in row]
    batch.save(read, 5, "")
    batch = GroupMarkForm(review(reopen()), keys)
    assert {row[0] for row in batch.rows[:4]} == set(keys) - set(read) and batch.hidden == 0


def test_a_hidden_name_is_masked_in_its_answer_unless_that_would_give_it_away(reopen):
    text = "Charles Núñez, 2024117. Charles Darwin sailed. NÚÑEZ"
    own = pd.DataFrame({"id": ["2024117"], "name": ["Charles Núñez"], "text": [text], "problem": ""})
    reopen().add_answers(own, Roles(name="name"))
    reopen().set_option(HIDE_NAMES, True)
    names = Names(reopen())
    assert names.text(reopen().answers.index[-1]) == "•••••••••••••, •••••••. Charles Darwin sailed. •••••"
    assert names.labels.is_unique and list(names.labels.index) != list(reopen().answers.index)


def test_the_axis_points_on_a_slip_add_up_to_its_proposal(reopen):
    forms = [MarkForm(review(reopen()), key) for key in reopen().answers.index[:20]]
    assert [sum(form.points) for form in forms] == [form.start for form in forms]
    assert all(form.mark([1, 1, 1, 2, 1]) == 6 for form in forms)


def test_more_points_give_a_lower_mark_on_a_scale_that_runs_downward(reopen):
    reopen().set_scale(Scale(1, 6, 1))
    for key, grade in reopen().file_grades["grade"][:20].items():
        reopen().confirm(key, 6 - grade // 2)
    form = MarkForm(review(reopen()), reopen().answers.index[30])
    assert (form.mark([2, 2, 2, 3, 1]), form.mark([0, 0, 0, 0, 0.0])) == (1, 6)
