"""Draft axes and suggest descriptors from a rubric's golden summaries and source."""

from collections.abc import Sequence

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.errors import InputError
from rubricspace.rubric import Axis, Rubric
from rubricspace.spaces.word_features import meaning
from rubricspace.studies.design.passages import SOURCE, Material, material_of
from rubricspace.studies.design.topics import cut, outline_of, topics_of
from rubricspace.text import get_language

_DESCRIPTORS = 8
_SUGGESTIONS = 5
_POINTS = 2
_MOST = 7  # axes, unless more are asked for
_NEAR = 0.12  # the least cosine between an axis and a passage about it
_AKIN = 0.25  # the least cosine between words of like meaning


def suggest_axes(rubric: Rubric, count: int | None = None) -> tuple[Axis, ...]:
    """Up to `count` axes, in the order of the text. By default a longer text gets more."""
    material = material_of(rubric)
    outline = outline_of(material)
    if len(outline):
        topics = topics_of(material, outline, count or _usual_count(material, outline))
        if axes := _draft(material, _groups(topics), rubric.misconceptions):
            return axes
    raise InputError("There is too little to suggest axes from. Add the source or a golden summary.")


def uncovered_ideas(rubric: Rubric) -> tuple[Axis, ...]:
    """A drafted axis for each stretch of the source that no axis is about."""
    material = material_of(rubric.replace(golden=()))
    source = outline_of(material)
    if not len(source) or not rubric.axes:
        return ()
    topics = cut(material, source, _usual_count(material, source))
    near = material.nearness(rubric.axes).clip(0)
    missed = [members for members in _groups(topics) if near[members].max(axis=1).mean() < _NEAR]
    return _draft(material, missed, rubric.axes + rubric.misconceptions)


def suggest_descriptors(rubric: Rubric) -> dict[str, list[str]]:
    """For each axis's id, telling words of the passages about it that no axis has yet."""
    material = material_of(rubric)
    if not material.passages or not rubric.axes:
        return {}
    near = material.nearness(rubric.axes)
    about = (near > _NEAR) & (near > 0.8 * near.max(axis=1, keepdims=True))
    taken = [word for axis in rubric.axes + rubric.misconceptions for word in axis.descriptors]
    merits = _merits(material, list(about.T))
    return {
        axis.id: material.terms.best(merit if merit.any() else _akin(material, axis), _SUGGESTIONS, taken)
        for axis, merit in zip(rubric.axes, merits, strict=True)
    }


def _akin(material: Material, axis: Axis) -> Floats:
    """For an axis that no passage is about: how near each term's meaning is to one of its words."""
    words = meaning([text.lower() for text in (axis.name, *axis.descriptors)])
    return np.asarray(((material.terms.meanings @ words.T).max(axis=1) - _AKIN) * material.terms.weights)


def _groups(topics: Ints) -> list[Bools]:
    return [topics == topic for topic in range(topics.max() + 1)]


def _usual_count(material: Material, outline: Ints) -> int:
    root = material.terms.counts[outline].sum() ** 0.5
    if material.origins[outline[0]] != SOURCE:
        return int(np.clip(round(root / 1.5), 1, _MOST))
    by_length, paragraphs = int(np.clip(round(root / 3.2), 1, _MOST)), 1 + int(material.opens[outline].sum())
    return paragraphs if abs(paragraphs - by_length) == 1 and paragraphs > 2 else by_length


def _merits(material: Material, groups: Sequence[Bools]) -> Floats:
    """(groups, terms): each term has merit only for the group of passages that it suits best."""
    merits = np.array([material.keyness(members) for members in groups])
    return np.asarray(merits * (merits == merits.max(axis=0, initial=0)))


def _draft(material: Material, groups: Sequence[Bools], others: Sequence[Axis]) -> tuple[Axis, ...]:
    """An axis for each group of passages that has words which no other axis uses."""
    axes = list(others)
    for members, merit in zip(groups, _merits(material, groups), strict=True):
        taken = [word for axis in axes for word in (axis.name, *axis.descriptors)]
        if descriptors := tuple(material.terms.best(merit, _DESCRIPTORS, taken)):
            name, example = _name(material, merit, taken), _example(material, members)
            axes.append(Axis(name=name, points=_POINTS, descriptors=descriptors, examples=(example,)))
    return tuple(axes[len(others) :])


def _name(material: Material, merit: Floats, taken: Sequence[str]) -> str:
    """The most telling noun phrase, or the two most telling nouns."""
    terms = material.terms
    merit = merit * (terms.nouns + 0.05)
    first, *rest = terms.best(merit, 2, taken)
    name = first[0].upper() + first[1:] if first.islower() else first
    if " " in first or not rest or merit[terms.wordings.index(rest[0])] < merit.max() / 3:
        return name
    before_i = terms.language == "es" and rest[0].lower().startswith(("i", "hi"))
    return f"{name} {'e' if before_i else get_language(terms.language).conjunction} {rest[0]}"


def _example(material: Material, members: Bools) -> str:
    """The most central passage, from a golden summary if any has one."""
    centrality = material.vectors @ material.vectors[members].mean(axis=0) + (material.origins != SOURCE)
    return material.passages[int(np.argmax(np.where(members, centrality, -np.inf)))]
