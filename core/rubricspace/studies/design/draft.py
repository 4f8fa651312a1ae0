"""Draft axes and suggest descriptors from a rubric's golden summaries and source."""

from collections.abc import Sequence

import numpy as np

from rubricspace.arrays import Bools, Floats
from rubricspace.errors import InputError
from rubricspace.rubric import Axis, Rubric
from rubricspace.rubric.model import MAX_POINTS
from rubricspace.spaces.word_features import meaning
from rubricspace.studies.design.claims.notes import without_total
from rubricspace.studies.design.edits import with_axes
from rubricspace.studies.design.ideas import Idea, golden_ideas
from rubricspace.studies.design.main_points import main_points
from rubricspace.studies.design.names import names_for
from rubricspace.studies.design.passages import SOURCE, Material, material_of
from rubricspace.studies.design.question import choice_in, request_of
from rubricspace.text.languages import content_stems

_DESCRIPTORS = 7
_SUGGESTIONS = 5
_POINTS = 2
_NEAR = 0.12  # the least cosine between an axis and a passage about it
_AKIN = 0.25  # the least cosine between words of like meaning
_UNSTATED = 0.5  # the merit of a word that the statement lacks, beside one that it has


def draft_rubric(rubric: Rubric, count: int | None = None, *, worth: float | None = None) -> Rubric:
    """The rubric with drafted axes. If its question says "give two" of more, only the best two count.

    They share what the question is `worth`, or says that it is, unless the golden summary notes their points.
    """
    question, noted = without_total(rubric.question)
    offered = (choice_in(golden) for golden in rubric.golden)
    best_of = request_of(question, rubric.language).count or next(filter(None, offered), rubric.best_of)
    rubric = rubric.replace(best_of=best_of)
    draft = with_axes(rubric, suggest_axes(rubric, count))
    total = (worth or noted) - draft.detail - sum(axis.points for axis in draft.by_hand)
    if total <= 0:
        return draft
    if not any(claim.points for claim in material_of(rubric, count or 0).passages):
        return draft.replace(axes=_sharing(draft.axes, min(total, MAX_POINTS), draft.best_of))
    enough, rest = divmod(total, draft.axes[0].points)  # five points of one mark each, for three marks
    is_choice = len({axis.points for axis in draft.axes}) == 1 and not rest and 0 < enough < len(draft.axes)
    return draft.replace(best_of=int(enough)) if is_choice and not best_of else draft


def _sharing(axes: Sequence[Axis], total: float, best_of: int | None) -> list[Axis]:
    """In half points where they can. What is left over goes to the axes that say most."""
    step = next((step for step in (0.5, 0.25) if total >= step * len(axes) and not total % step), None)
    points = np.full(len(axes), total / (best_of or len(axes)))
    if step and (best_of or len(axes)) == len(axes):
        ranks = np.argsort(np.argsort([-len(axis.examples[0]) for axis in axes], kind="stable"))
        least, spare = divmod(total / step, len(axes))
        points = step * (least + (ranks < spare))
    return [axis.model_copy(update={"points": own}) for axis, own in zip(axes, points.tolist(), strict=True)]


def suggest_axes(rubric: Rubric, count: int | None = None) -> tuple[Axis, ...]:
    """An axis for each idea, in the order of the text; with `count`, for up to that many."""
    material = material_of(rubric, count or 0)
    ideas = golden_ideas(material, count, rubric) or main_points(material, rubric.question, count)
    if axes := _axes_for(ideas, material, rubric.question, rubric.by_hand + rubric.misconceptions):
        return axes
    raise InputError("There is too little to suggest axes from. Add the source or a golden summary.")


def axes_of_text(text: str, rubric: Rubric, others: Sequence[Axis]) -> tuple[Axis, ...]:
    """An axis for each idea of one text, with names and descriptors that `others` lack."""
    alone = Rubric(language=rubric.language, golden=(text,))
    material = material_of(alone)
    return _axes_for(golden_ideas(material, None, alone), material, rubric.question, others)


def uncovered_ideas(rubric: Rubric) -> tuple[Axis, ...]:
    """A drafted axis for each stretch of the source that no axis is about."""
    material = material_of(rubric.replace(golden=()))
    if not material.passages or not rubric.axes:
        return ()
    near = material.nearness(rubric.axes).clip(0)
    points = main_points(material, rubric.question)
    ideas = [idea for idea in points if near[idea.members].max(axis=1).mean() < _NEAR]
    return _axes_for(ideas, material, rubric.question, rubric.criteria)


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


def _merits(material: Material, groups: Sequence[Bools]) -> Floats:
    """(groups, terms): each term has merit only for the group of passages that it suits best."""
    merits = np.array([material.keyness(members) for members in groups])
    return np.asarray(merits * (merits == merits.max(axis=0, initial=0)))


def _axes_for(
    ideas: Sequence[Idea], material: Material, question: str, others: Sequence[Axis]
) -> tuple[Axis, ...]:
    """Their names differ from each other's and those of `others`. So do descriptors, if any are left."""
    terms = material.terms
    worded = {
        idea.claim.text.casefold(): idea for idea in ideas if content_stems(idea.claim.text, terms.language)
    }
    if not (ideas := list(worded.values())):
        return ()
    names = names_for(
        [idea.claim for idea in ideas],
        request_of(question, terms.language).text,
        [axis.name for axis in others],
    )
    merits = np.array([_merit(idea, name, material) for idea, name in zip(ideas, names, strict=True)])
    stating = sum(material.holds(idea.claim.text) * 1 for idea in ideas)
    frames = stating > np.where(
        material.asked | (len(ideas) == 2), 1, 2
    )  # what the statements have in common
    merits *= (merits == merits.max(axis=0)) & ~frames
    taken, axes = [word for axis in others for word in axis.descriptors], []
    for idea, name, merit in zip(ideas, names, merits, strict=True):
        descriptors = terms.best(merit, _DESCRIPTORS, taken)
        descriptors = descriptors or terms.best(material.holds(name) * terms.weights * terms.nouns, 1)
        taken += descriptors
        examples = tuple(dict.fromkeys([idea.claim.text, *idea.others]))
        axes.append(
            Axis(
                name=name,
                points=min(idea.claim.points, MAX_POINTS) or _POINTS,
                descriptors=tuple(descriptors),
                examples=examples,
            )
        )
    return tuple(axes)


def _merit(idea: Idea, name: str, material: Material) -> Floats:
    """The words of the name come first, then those of the statement, then those of the passages about it."""
    terms = material.terms
    stated, named = material.holds(idea.claim.text), material.holds(name)
    uses = terms.counts.sign().T @ (idea.members * np.where(material.origins == SOURCE, 0.5, 1))
    return np.asarray(
        material.keyness(idea.members) * np.where(stated, 1 + named / 2, _UNSTATED * (uses >= 1))
    )
