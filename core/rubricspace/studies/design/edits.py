"""Edits to a rubric's axes and misconceptions, and a description of what an edit changed."""

import itertools
import secrets
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from rubricspace.errors import InputError
from rubricspace.rubric import MAX_AXES, Axis, Rubric
from rubricspace.studies.design.overlap import Advice

Group = Literal["axes", "misconceptions"]
_GROUPS: tuple[Group, ...] = ("axes", "misconceptions")
_SETTINGS = {
    "kind": "kind of answer",
    "golden": "golden summaries",
    "background": "background text",
    "weighting": "off-topic weighting",
    "detail": "points for Detail",
    "best_of": "number of axes that count",
    "min_words": "fewest words",
    "max_words": "most words",
}


def with_axes(rubric: Rubric, axes: Sequence[Axis]) -> Rubric:
    """The rubric with other axes, dropping a best-of that they are too few for."""
    return rubric.replace(axes=axes, best_of=rubric.best_of if (rubric.best_of or 0) < len(axes) else None)


def add_axis(rubric: Rubric, axis: Axis, group: Group = "axes") -> Rubric:
    """Append `axis` under an id and a name that no other has."""
    present = rubric.axes + rubric.misconceptions
    if len(present) >= MAX_AXES:
        raise InputError(f"A rubric holds up to {MAX_AXES} axes and misconceptions. Merge or remove some.")
    taken = {other.name.casefold() for other in present}
    names = itertools.chain([axis.name], (f"{axis.name} {number}" for number in itertools.count(2)))
    name = next(name for name in names if name.casefold() not in taken)
    added = axis.model_copy(update={"name": name, "id": secrets.token_hex(4)})
    return rubric.replace(**{group: (*getattr(rubric, group), added)})


def change_axis(rubric: Rubric, axis: Axis, **changes: Any) -> Rubric:
    """Change some settings of the axis with this id, whatever its others have become."""

    def changed(axes: Sequence[Axis]) -> list[Any]:
        return [dict(other) | changes if other.id == axis.id else other for other in axes]

    return rubric.replace(axes=changed(rubric.axes), misconceptions=changed(rubric.misconceptions))


def set_examples(
    rubric: Rubric, axis: Axis, statement: str | None = None, others: Sequence[str] | None = None
) -> Rubric:
    """Change an axis's first example, which is its statement, or its other examples."""
    present = [
        text for each in rubric.axes + rubric.misconceptions if each.id == axis.id for text in each.examples
    ]
    first, rest = present[:1] if statement is None else [statement], present[1:] if others is None else others
    return change_axis(rubric, axis, examples=[*first, *rest])


def remove_axis(rubric: Rubric, axis: Axis) -> Rubric:
    rest = rubric.replace(misconceptions=[other for other in rubric.misconceptions if other.id != axis.id])
    return with_axes(rest, [other for other in rubric.axes if other.id != axis.id])


def raise_axis(rubric: Rubric, axis: Axis) -> Rubric:
    """Swap an axis with the one above it."""
    axes = list(rubric.axes)
    for place in range(1, len(axes)):
        if axes[place].id == axis.id:
            axes.insert(place - 1, axes.pop(place))
    return rubric.replace(axes=axes)


def add_descriptor(rubric: Rubric, axis: Axis, descriptor: str) -> Rubric:
    return change_axis(rubric, axis, descriptors=[*dict.fromkeys([*_descriptors(rubric, axis), descriptor])])


def swap_descriptor(rubric: Rubric, axis: Axis, old: str, new: str = "") -> Rubric:
    """Put `new` in the place of a descriptor, or with no `new`, remove it."""
    swapped = dict.fromkeys(new if word == old else word for word in _descriptors(rubric, axis))
    return change_axis(rubric, axis, descriptors=list(swapped))


def _descriptors(rubric: Rubric, axis: Axis) -> list[str]:
    present = rubric.axes + rubric.misconceptions
    return [word for other in present if other.id == axis.id for word in other.descriptors]


def follow(rubric: Rubric, advice: Advice) -> Rubric:
    """Move the descriptor or merge the axes, as advised."""
    axis, other = advice.axis, advice.other
    if advice.descriptor is None:
        merged = change_axis(
            rubric,
            other,
            points=other.points + axis.points,
            descriptors=list(dict.fromkeys(other.descriptors + axis.descriptors)),
            examples=list(dict.fromkeys(other.examples + axis.examples)),
        )
        return remove_axis(merged, axis)
    if not advice.shared:
        rubric = add_descriptor(rubric, other, advice.descriptor)
    return swap_descriptor(rubric, axis, advice.descriptor)


def describe_edit(before: Rubric, after: Rubric) -> str:
    """What changed, in one short sentence."""
    fields = [field for field in Rubric.model_fields if field not in _GROUPS]
    changes = [
        f"changed the {_SETTINGS.get(f, f)}" for f in fields if getattr(before, f) != getattr(after, f)
    ]
    if len(after.axes) > 1 and {axis.id for axis in before.axes}.isdisjoint(axis.id for axis in after.axes):
        changes.append(f"started with {len(after.axes)} new axes")
    else:
        changes += _axis_changes(before.axes, after.axes)
    changes += _axis_changes(before.misconceptions, after.misconceptions)
    if len(changes) > 3:
        changes[2:] = [f"made {len(changes) - 2} more changes"]
    text = ", ".join(changes) or "changed nothing"
    return text[0].upper() + text[1:]


def _axis_changes(before: Sequence[Axis], after: Sequence[Axis]) -> Iterator[str]:
    old, new = ({axis.id: axis for axis in axes} for axes in (before, after))
    for axis in after:
        if axis.id in old:
            yield from _changes_within(old[axis.id], axis)
        else:
            yield f"added “{axis.name}”"
    yield from (f"removed “{axis.name}”" for axis in before if axis.id not in new)
    if old.keys() == new.keys() and list(old) != list(new):
        yield "reordered the axes"


def _changes_within(old: Axis, new: Axis) -> Iterator[str]:
    if old.name != new.name:
        yield f"renamed “{old.name}” to “{new.name}”"
    added, dropped = {*new.descriptors} - {*old.descriptors}, {*old.descriptors} - {*new.descriptors}
    if len(added | dropped) == 1:
        yield (
            f"added “{added.pop()}” to “{new.name}”"
            if added
            else f"took “{dropped.pop()}” out of “{new.name}”"
        )
    elif old.descriptors != new.descriptors:
        yield f"changed the descriptors of “{new.name}”"
    if old.examples[:1] != new.examples[:1]:
        yield f"changed the statement of “{new.name}”"
    elif old.examples != new.examples:
        yield f"changed the examples of “{new.name}”"
    for field in ("points", "hint"):
        if getattr(old, field) != getattr(new, field):
            yield f"changed the {field} of “{new.name}”"
