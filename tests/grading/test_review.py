import time

import pytest

from rubricspace.grading import recalibration
from rubricspace.grading.batch import Batch
from rubricspace.grading.previews import Outdated
from rubricspace.grading.review import BATCH, Review
from rubricspace.workspace import Scale
from rubricspace.workspace.commands import Edit, Give


@pytest.fixture
def reopen(workspace, darwin):
    """The Darwin example as it stands now."""
    return lambda: workspace.open(darwin.id)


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
    reopen().apply(Give((Edit(reopen().seen(key, seen), 0),)))
    assert reopen().marks.table.loc[key, "proposal"] == seen.proposals["proposal"][key]


def test_a_long_group_is_marked_a_screen_at_a_time(reopen):
    keys = tuple(reopen().answers.index[:14])
    batch = Batch(review(reopen()), keys)
    assert (len(batch.rows), batch.hidden) == (BATCH, 4)
    read = [key for row in batch.rows for key in row]
    reopen().confirm(read, 5)
    batch = Batch(review(reopen()), keys)
    assert {row[0] for row in batch.rows[:4]} == set(keys) - set(read) and batch.hidden == 0


def test_a_typed_total_is_not_docked_again_when_detail_is_added(reopen):
    typed = reopen().proposals["proposal"].idxmax()
    reopen().confirm(typed, 5)
    reopen().save_rubric(reopen().rubric.replace(detail=20))
    account = reopen().account(typed)
    assert account.mark == account.recomputed().mark == 5 and not account.has("earlier")
    assert typed not in Outdated(reopen(), reopen()).keys
