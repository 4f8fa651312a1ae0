"""Choose the ideas of a draft: those of the golden summaries, or else what is central to the source."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints, unit_rows
from rubricspace.grammar.tokens import size
from rubricspace.studies.design.claims import LONG, Claim, claims_of
from rubricspace.studies.design.passages import SOURCE, Material
from rubricspace.studies.design.topics import cut

_MOST, _MOST_OF_SUMMARY = 12, 8  # ideas from golden summaries, unless more are asked for
_ENOUGH = 5  # up to this many, an idea of a short answer needs only one golden summary
_MOST_OF_SOURCE = 7
_RESTATES = 0.75  # a claim with this share of its words from the question is no idea of its own
_SAME = 0.3  # the least cosine between two wordings of one idea, once the common subject is taken out
_TRIED = 5  # sentences of a stretch, as its statement
_PRIOR = 3  # words; so that a short lead-in does not pass for a main point


class Idea(NamedTuple):
    claim: Claim
    members: Bools  # the passages that are about it
    others: Sequence[str] = ()  # how other golden summaries put it


def golden_ideas(material: Material, count: int | None, *, is_summary: bool) -> list[Idea]:
    """The claims of the most typical golden summary, and those that the others add, in the texts' order."""
    usable = _useful(material) & (material.origins != SOURCE)
    rows, origins = np.flatnonzero(usable), material.origins[usable]
    if not len(rows):
        return []
    vectors = material.distinctive(material.vectors)
    cosines, claims = vectors[rows] @ vectors.T, [material.passages[row] for row in rows]
    # For each claim, how nearly each golden summary has it.
    held = np.column_stack([cosines[:, rows[origins == golden]].max(axis=1) for golden in np.unique(origins)])
    # Two claims that are very alike as they stand are one idea, whatever else the texts say.
    alike = np.maximum(cosines[:, rows], material.vectors[rows] @ material.vectors[rows].T - _SAME)
    chosen = _agreed(held, alike, origins, claims, is_summary=is_summary)
    worth = held.sum(axis=1) + material.vectors[rows] @ unit_rows(material.vectors.sum(axis=0))
    most = count or (_MOST_OF_SUMMARY if is_summary else _MOST)
    chosen = sorted(chosen, key=lambda place: -worth[place])[:most]
    chosen.sort(key=lambda place: (np.mean(rows[origins == origins[place]] <= rows[place]), place))

    near = cosines[chosen]
    near[:, rows[chosen]] = np.eye(len(chosen))
    members = (near == near.max(axis=0)) & (near > _SAME)
    members &= (material.origins != origins[chosen, None]) | (near == 1)
    return [_worded(material, own, usable, closeness) for own, closeness in zip(members, near, strict=True)]


def _agreed(
    held: Floats, cosines: Floats, origins: Ints, claims: Sequence[Claim], *, is_summary: bool
) -> list[int]:
    """Of many golden summaries, what only one says is a detail. Short answers may each say something else."""
    support, goldens = _support(cosines, origins), held.shape[1]
    own = np.flatnonzero(origins == np.unique(origins)[held.sum(axis=0).argmax()]).tolist()
    chosen = [place for place in own if support[place] > (is_summary and goldens > 2)] or own
    for place in np.argsort(-support, kind="stable").tolist():
        is_wanted = support[place] > goldens / 2 or (not is_summary and len(chosen) < _ENOUGH)
        if (
            is_wanted
            and place not in chosen
            and claims[place].stands_alone
            and cosines[place, chosen].max() < _SAME / (1 + is_summary)
        ):
            chosen.append(place)
    return chosen


def _support(cosines: Floats, origins: Ints) -> Ints:
    """For each claim, how many golden summaries have one that is like it, or that is its mutual nearest."""
    nearest = np.zeros(cosines.shape, bool)
    for golden in np.unique(origins):
        own = origins == golden
        nearest[:, own] = cosines[:, own] == cosines[:, own].max(axis=1, keepdims=True)
    alike = nearest & ((cosines > _SAME) | (nearest.T & (cosines > 0)))
    return np.array([len(set(origins[row])) for row in alike])


def _worded(material: Material, members: Bools, golden: Bools, closeness: Floats) -> Idea:
    """Its statement is the nearest wording with fewest faults."""
    rows = sorted(np.flatnonzero(members & golden).tolist(), key=lambda row: -closeness[row])
    first, *others = sorted((material.passages[row] for row in rows), key=_faults)
    return Idea(first, members, [claim.text for claim in others[:2] if claim.stands_alone])


def _useful(material: Material) -> Bools:
    """The passages that neither echo the question nor only announce a list. If none is left, all of them."""
    terms = material.terms
    sizes, asked = terms.counts @ (terms.weights > 0), terms.counts @ (material.asked & (terms.weights > 0))
    announces = np.array([passage.announces for passage in material.passages], bool)
    fresh = (asked < _RESTATES * sizes) & ~announces
    noted = np.array([passage.points > 0 for passage in material.passages], bool)
    useful = np.asarray(terms.counts.sum(axis=1) > 0)
    for origin in np.unique(material.origins).tolist():
        own = material.origins == origin
        wanted = noted if (noted & own).sum() > 1 else fresh  # what earns no points is only a remark
        useful &= ~own | wanted | ~(wanted & own).any()
    return useful


def stretches_of(material: Material, count: int | None = None) -> list[Bools]:
    """The source's topics. By default a longer text has more."""
    rows = np.flatnonzero(_useful(material) & (material.origins == SOURCE))
    if not len(rows):
        return []
    topics = cut(material, rows, count or _usual_count(material, rows))
    return [topics == topic for topic in range(topics.max() + 1)]


def _usual_count(material: Material, rows: Ints) -> int:
    by_length = int(np.clip(round(material.terms.counts[rows].sum() ** 0.5 / 3), 1, _MOST_OF_SOURCE))
    paragraphs = 1 + int(material.opens[rows].sum())
    return paragraphs if abs(paragraphs - by_length) == 1 and paragraphs > 2 else by_length


def source_ideas(material: Material, stretches: Sequence[Bools], question: str) -> list[Idea]:
    """For each stretch, the claim that is most central to it, to the whole source and to the question."""
    whole = unit_rows(material.vectors.sum(axis=0))
    asked = unit_rows(material.space.project([question]))[0]
    ideas = []
    for members in stretches:
        aim = unit_rows(material.distinctive(material.vectors[members]).sum(axis=0)) + whole + asked
        rows = sorted(np.flatnonzero(members).tolist(), key=lambda row: -material.vectors[row] @ aim)
        if claims := [claim for row in rows[:_TRIED] for claim in _claims_at(material, row)]:
            worth = unit_rows(material.space.project([claim.text for claim in claims])) @ aim
            worth += [_generality(claim, material) - _faults(claim) / 2 for claim in claims]
            ideas.append(Idea(claims[int(worth.argmax())], members))
    return ideas


def _generality(claim: Claim, material: Material) -> float:
    """A main point uses words that the source comes back to, and an example or a detail uses its own."""
    own = material.holds(claim.text) & (material.terms.weights > 0)
    recurring = (material.terms.counts.sign().sum(axis=0)[own] > 1).sum()
    return float(recurring / (own.sum() + _PRIOR))


def _claims_at(material: Material, row: int) -> list[Claim]:
    before = " ".join(passage.text for passage in material.passages[max(row - 2, 0) : row])
    return claims_of(material.passages[row].text, material.terms.language, before)


def _faults(claim: Claim) -> int:
    """How many things unfit a claim to be a statement."""
    is_speech = any(token.text in '"“”«»„?!' for token in claim.words)
    return (not claim.stands_alone) + is_speech + (size(claim.words) > LONG)
