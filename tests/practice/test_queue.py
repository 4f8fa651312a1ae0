import pytest

from rubricspace.practice.feedback import FeedbackProvider
from rubricspace.practice.queue import FeedbackQueue
from rubricspace.workspace import Scale

VOYAGE = "On his Beagle voyage, Darwin saw that finches of the Galápagos islands had different beaks."


@pytest.fixture
def queue(workspace, darwin):
    return FeedbackQueue(lambda: workspace.open(darwin.id))


@pytest.fixture
def ask(workspace, darwin, queue):
    return lambda student, *drafts: queue.standing(student, drafts, workspace.open(darwin.id).revision)


def test_students_are_served_in_order_and_keep_their_place_when_they_resubmit(queue, ask):
    assert [ask(student, VOYAGE).place for student in "abcde"] == [1, 2, 3, 4, 5]
    assert ask("b", VOYAGE, "Another.").place == 2
    queue.step()
    assert [ask(student, VOYAGE).place for student in "acde"] == [None, None, 1, 2]
    assert ask("b", VOYAGE, "Another.").result.feedback.text == "Another."


def test_feedback_follows_the_scale_and_the_marks_but_new_drafts_go_first(workspace, darwin, queue, ask):
    drafts = ("Darwin sailed.", darwin.rubric.golden[0])
    while ask("a", *drafts)[1:3] != (None, False):
        queue.step()
    before = ask("a", *drafts).result
    darwin.adopt_file_grades()
    workspace.open(darwin.id).set_scale(Scale(0, 100, 1))
    assert ask("a", *drafts)[:3] == (before, None, True) and ask("b", VOYAGE).place == 1
    queue.step()
    assert ask("b", VOYAGE).result and ask("a", *drafts).result is before
    while ask("a", *drafts).is_outdated:
        queue.step()
    expected = FeedbackProvider(workspace.open(darwin.id)).estimates(drafts)
    assert [ask("a", *drafts).result.estimates[text] for text in drafts] == expected
    assert expected[1] > before.feedback.estimate


def test_a_rubric_that_cannot_score_fails_no_longer_than_it_lasts(workspace, darwin, queue, ask):
    darwin.save_rubric(darwin.rubric.replace(axes=(), golden=()))
    ask("a", VOYAGE), queue.step()
    assert ask("a", VOYAGE).has_failed and "nothing to score" in queue.problem and not queue.step()
    workspace.open(darwin.id).save_rubric(darwin.rubric)
    ask("a", VOYAGE), queue.step()
    assert ask("a", VOYAGE).result and not queue.problem


def test_one_draft_that_cannot_be_read_fails_no_other(queue, ask, monkeypatch):
    given = FeedbackProvider.feedback_on
    monkeypatch.setattr(
        FeedbackProvider, "feedback_on", lambda self, texts: 1 / 0 if "Bad" in texts else given(self, texts)
    )
    ask("a", "Bad"), ask("b", VOYAGE), queue.step()
    assert ask("a", "Bad").has_failed and ask("b", VOYAGE).result


def test_the_feedback_on_a_deleted_draft_goes_with_it(queue, ask):
    ask("a", VOYAGE), queue.step()
    assert ask("a").result is ask("a", "New.").result is None


def test_a_long_queue_goes_in_larger_lots_and_a_draft_that_is_being_read_has_place_0(queue, ask, monkeypatch):
    given, places = FeedbackProvider.feedback_on, []

    def watched(self, texts):
        places.extend(queue.place_of(str(student)) for student in range(9))
        return given(self, texts)

    monkeypatch.setattr(FeedbackProvider, "feedback_on", watched)
    for student in range(35):
        ask(str(student), VOYAGE)
    queue.step()
    assert places == [0] * 7 + [1, 2] and queue.place_of("0") is None
