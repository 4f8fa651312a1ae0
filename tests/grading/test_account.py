import pytest

from rubricspace.grading.account import account_of, mark_apart
from rubricspace.grading.mark_form import MarkForm
from rubricspace.grading.review import Review
from rubricspace.workspace import Scale, Workspace, open_example


@pytest.fixture
def review_on():
    """The Darwin example on a scale, with its first few grades given."""

    def reopen():
        return open_example(Workspace(), "darwin")

    def make(scale, graded=0, lift=0):
        reopen().set_scale(scale)
        for key, grade in reopen().file_grades["grade"][:graded].items():
            reopen().confirm(key, scale.snap(scale.convert(grade + lift, 0, 10)))
        return Review(reopen(), reopen())

    return make


@pytest.mark.parametrize("graded", [0, 12])
@pytest.mark.parametrize(
    "scale", [Scale(0, 10, 0.5), Scale(0, 10, 1), Scale(0, 100, 1), Scale(1, 6, 1, True)]
)
def test_the_lines_add_up_to_the_mark_or_proposal_in_coarse_figures(review_on, scale, graded):
    review = review_on(scale, graded)
    for key, result in review.results[::3].items():
        total = 0
        for line in account_of(review, key):
            total = line.value + (0 if line.is_total else total)
            assert line.value % 0.5 == 0 and (line.value or line.is_total)
        assert total == result


def test_a_copied_answer_shows_what_the_copying_cost(review_on):
    review = review_on(Scale(0, 10, 0.5))
    found, *changes = account_of(review, review.flags.index[review.flags == "copied"][0])
    assert sum(line.value for line in changes if "copied" in line.reason) < -found.value / 3


def test_a_generous_graders_mark_is_told_apart_from_the_axes(review_on):
    review = review_on(Scale(0, 10, 0.5), graded=20, lift=4)
    forms = [MarkForm(review, key) for key in review.queue.index]
    for form in forms:
        total = sum(form.points)
        assert mark_apart(form, form.points) == (None if total == form.start else total)
    assert any(sum(form.points) != form.start for form in forms)
