import pytest

from rubricspace.errors import InputError
from rubricspace.rubric import MAX_AXES, Axis, Rubric
from rubricspace.studies.design import edits


def test_added_axes_never_share_a_name_or_an_id_even_after_a_renaming():
    rubric = edits.add_axis(Rubric(), Axis(name="New"))
    rubric = edits.change_axis(rubric, rubric.axes[0], name="Old")
    rubric = edits.add_axis(edits.add_axis(rubric, Axis(name="New")), Axis(name="new"))
    assert [axis.name for axis in rubric.axes] == ["Old", "New", "new 2"]
    assert len({axis.id for axis in rubric.axes}) == 3


def test_an_axis_past_the_limit_is_refused():
    full = Rubric(axes=[Axis(name=str(number)) for number in range(MAX_AXES)])
    with pytest.raises(InputError, match="up to 50"):
        edits.add_axis(full, Axis(name="More"), "misconceptions")


def test_edits_made_from_one_old_view_of_an_axis_all_survive(example):
    seen = example.axes[1]
    rubric = edits.change_axis(example, seen, name="Giraffes", descriptors="neck, leaf")
    rubric = edits.move_axis(edits.add_descriptor(rubric, seen, "calf"), seen, -1)
    first = edits.swap_descriptor(rubric, seen, "leaf", "leaves").axes[0]
    assert (first.id, first.name, first.descriptors) == (seen.id, "Giraffes", ("neck", "leaves", "calf"))


def test_removing_an_axis_drops_a_best_of_that_no_longer_chooses(example):
    assert edits.remove_axis(example.replace(best_of=3), example.axes[0]).best_of == 3
    assert edits.with_axes(example.replace(best_of=4), example.axes[:3]).best_of is None


@pytest.mark.parametrize(
    ("edit", "description"),
    [
        (lambda r: r.replace(weighting="divide"), "Changed the off-topic weighting"),
        (lambda r: edits.add_descriptor(r, r.axes[0], "mud"), "Added “mud” to “Age of the Earth”"),
        (lambda r: edits.swap_descriptor(r, r.axes[0], "Lyell"), "Took “Lyell” out of “Age of the Earth”"),
        (lambda r: edits.change_axis(r, r.axes[0], name="Time"), "Renamed “Age of the Earth” to “Time”"),
        (lambda r: edits.move_axis(r, r.axes[2], 1), "Reordered the axes"),
        (lambda r: edits.remove_axis(r, r.misconceptions[0]), "Removed “Humans come from monkeys”"),
        (lambda r: r.replace(axes=[Axis(name="A"), Axis(name="B")]), "Started with 2 new axes"),
    ],
)
def test_an_edit_is_described(example, edit, description):
    assert edits.describe_edit(example, edit(example)) == description
