"""Edits to a rubric's criteria, and a description of what an edit changed."""

import itertools
import secrets
from collections.abc import Iterator, Sequence
from typing import Any

from rubricspace.errors import InputError
from rubricspace.rubric import GROUPS, MAX_AXES, Axis, Group, Rubric
from rubricspace.rubric.file import LABELS
from rubricspace.studies.design.overlap import Advice
from rubricspace.text import language_of


class Gone(InputError):
    def __init__(self) -> None:
        super().__init__("That criterion has been deleted, perhaps in another tab. Undo brings it back.")


def find(rubric: Rubric, id: str) -> Axis:
    """A criterion as it is now."""
    for axis in rubric.criteria:
        if axis.id == id:
            return axis
    raise Gone


def with_axes(rubric: Rubric, axes: Sequence[Axis]) -> Rubric:
    """The rubric with other axes, dropping a best-of that they are too few for."""
    return rubric.replace(axes=axes, best_of=rubric.best_of if (rubric.best_of or 0) <= len(axes) else None)


def with_texts(rubric: Rubric, **texts: str | tuple[str, ...]) -> Rubric:
    """Until a rubric has axes, its language follows its texts."""
    changed = rubric.replace(**texts)
    return changed if rubric.axes else changed.replace(language=language_of_texts(changed))


def language_of_texts(rubric: Rubric) -> str:
    return language_of([rubric.source, *rubric.golden], rubric.language)


def with_criteria(rubric: Rubric, imported: Rubric) -> Rubric:
    """The rubric with an imported table's criteria. One that keeps its name keeps the levels given for it."""
    ids = {axis.name.casefold(): axis.id for axis in rubric.criteria}
    groups = {
        group: [
            dict(axis) | {"id": ids.get(axis.name.casefold(), secrets.token_hex(4))}
            for axis in getattr(imported, group)
        ]
        for group in GROUPS
    }
    return rubric.replace(
        **groups,
        best_of=imported.best_of,
        detail=imported.detail,
        question=rubric.question or imported.question,
        golden=list(dict.fromkeys(rubric.golden + imported.golden)),
        language=(rubric if rubric.source or rubric.golden else imported).language,
    )


def add_axis(rubric: Rubric, axis: Axis, group: Group = "axes") -> Rubric:
    """Append `axis` under an id and a name that no other has."""
    present = rubric.criteria
    if len(present) >= MAX_AXES:
        raise InputError(f"A rubric holds up to {MAX_AXES} criteria. Merge or remove some.")
    taken = {other.name.casefold() for other in present}
    names = itertools.chain([axis.name], (f"{axis.name} {number}" for number in itertools.count(2)))
    name = next(name for name in names if name.casefold() not in taken)
    added = axis.model_copy(update={"name": name, "id": secrets.token_hex(4)})
    return rubric.replace(**{group: (*getattr(rubric, group), added)})


def change_axis(rubric: Rubric, axis: Axis, **changes: Any) -> Rubric:
    """Change some settings of the criterion with this id, whatever its others have become."""
    group = _group_of(rubric, axis)
    return rubric.replace(
        **{group: [dict(each) | changes if each.id == axis.id else each for each in getattr(rubric, group)]}
    )


def _group_of(rubric: Rubric, axis: Axis) -> Group:
    present = find(rubric, axis.id)
    return next(group for group in GROUPS if present in getattr(rubric, group))


def set_examples(
    rubric: Rubric, axis: Axis, statement: str | None = None, others: Sequence[str] | None = None
) -> Rubric:
    """Change an axis's first example, which is its statement, or its other examples."""
    present = find(rubric, axis.id).examples
    first, rest = present[:1] if statement is None else [statement], present[1:] if others is None else others
    return change_axis(rubric, axis, examples=[*first, *rest])


def adopt_statement(rubric: Rubric, axis: Axis, statement: str) -> Rubric:
    """Give an axis this statement, unless it has one by now."""
    return rubric if find(rubric, axis.id).examples else set_examples(rubric, axis, statement)


def remove_axis(rubric: Rubric, axis: Axis) -> Rubric:
    """A best-of stays as it is, since another axis may be about to come."""
    return rubric.replace(
        **{group: [each for each in getattr(rubric, group) if each.id != axis.id] for group in GROUPS}
    )


def move_axis(rubric: Rubric, axis: Axis, by: int) -> Rubric:
    """Move a criterion down by so many places, or with a negative number, up."""
    group = _group_of(rubric, axis)
    axes = list(getattr(rubric, group))
    place = axes.index(find(rubric, axis.id))
    axes.insert(max(place + by, 0), axes.pop(place))
    return rubric.replace(**{group: axes})


def regroup(rubric: Rubric, axis: Axis, group: Group) -> Rubric:
    """Have an axis marked by hand, or the reverse. It keeps its id and all that was written for it."""
    axis, rest = find(rubric, axis.id), remove_axis(rubric, axis)
    if group == "by_hand" and not axis.description:
        axis = axis.model_copy(update={"description": "".join(axis.examples[:1])})
    elif group == "axes" and not (axis.examples or axis.descriptors):
        axis = axis.model_copy(update={"descriptors": (axis.name,)})
    return rest.replace(**{group: (*getattr(rest, group), axis)})


def add_descriptor(rubric: Rubric, axis: Axis, descriptor: str) -> Rubric:
    return change_axis(rubric, axis, descriptors=[*dict.fromkeys([*_descriptors(rubric, axis), descriptor])])


def swap_descriptor(rubric: Rubric, axis: Axis, old: str, new: str = "") -> Rubric:
    """Put `new` in the place of a descriptor, or with no `new`, remove it."""
    swapped = dict.fromkeys(new if word == old else word for word in _descriptors(rubric, axis))
    return change_axis(rubric, axis, descriptors=list(swapped))


def _descriptors(rubric: Rubric, axis: Axis) -> tuple[str, ...]:
    return find(rubric, axis.id).descriptors


def follow(rubric: Rubric, advice: Advice) -> Rubric:
    """Move the descriptor or merge the axes, as advised."""
    axis, other = find(rubric, advice.axis.id), find(rubric, advice.other.id)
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
    fields = [field for field in Rubric.model_fields if field not in GROUPS]
    changes = [f"changed the {LABELS.get(f, f)}" for f in fields if getattr(before, f) != getattr(after, f)]
    if len(after.axes) > 1 and {axis.id for axis in before.axes}.isdisjoint(axis.id for axis in after.axes):
        changes.append(f"started with {len(after.axes)} new axes")
    else:
        changes += _axis_changes(before.axes, after.axes)
    changes += _axis_changes(before.by_hand + before.misconceptions, after.by_hand + after.misconceptions)
    for axis in after.criteria:
        if {f"added “{axis.name}”", f"removed “{axis.name}”"} <= set(changes) and axis.id in {
            each.id for each in before.criteria
        }:
            changes = [f"moved “{axis.name}” to {'the axes' if axis in after.axes else 'marking by hand'}"]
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
    scaled = old.points != new.points and len(old.levels) == len(new.levels)
    for field in ("points", "hint", "description", "counter_examples", *["levels"] * (not scaled)):
        if getattr(old, field) != getattr(new, field):
            yield f"changed the {LABELS.get(field, field)} of “{new.name}”"
