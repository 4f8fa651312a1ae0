"""Choose the ideas of a draft from its golden summaries."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints, unit_rows
from rubricspace.rubric import Rubric
from rubricspace.studies.design.claims import Claim
from rubricspace.studies.design.passages import SOURCE, Material, distinctive, encoded_sentences

_MOST, _MOST_OF_SUMMARY = 12, 8  # ideas, unless more are asked for
_ENOUGH = 5  # up to this many, an idea of a short answer needs only one golden summary
# Cosines between two claims, once the common subject is taken out: they are one idea, or on one matter.
_SAME, _RELATED = 0.33, 0.17
_REWORDED = 0.5  # one can stand for the other, as an example that earns its points
_WORDINGS = 2  # beside the statement


class Idea(NamedTuple):
    claim: Claim
    members: Bools  # the passages that are about it
    others: Sequence[str] = ()  # how other golden summaries put it


def golden_ideas(material: Material, count: int | None, rubric: Rubric) -> list[Idea]:
    """The claims of the first golden summary, and those that the others add, in the texts' order."""
    usable = material.useful & (material.origins != SOURCE)
    rows, origins = np.flatnonzero(usable), material.origins[usable]
    if not len(rows):
        return []
    claims, vectors = [material.passages[row] for row in rows], material.distinctive(material.vectors)
    cosines = vectors[rows] @ vectors.T
    encoded = encoded_sentences([claim.text for claim in claims], rubric) if np.ptp(origins) else None
    if encoded is not None:
        # Taking out their own mean pushes a few claims further apart than many.
        cosines[:, rows] = (distinctive(encoded) @ distinctive(encoded).T + 1 / len(rows)).clip(max=0.99)
    support = _support(cosines[:, rows], origins)
    # Words alone would take the same idea in other words for a new one.
    takes_own = not rubric.is_summary and (encoded is not None or bool(rubric.best_of))
    chosen = _agreed(
        cosines[:, rows], support, origins, claims, (_MOST if rubric.best_of else _ENOUGH) * takes_own
    )
    worth = support + material.vectors[rows] @ unit_rows(material.vectors.sum(axis=0))
    most = count or (_MOST_OF_SUMMARY if rubric.is_summary else _MOST)
    chosen = sorted(chosen, key=lambda place: -worth[place])[:most]
    chosen.sort(key=lambda place: (_progress(rows[origins == origins[place]], int(rows[place])), place))

    near = cosines[chosen]
    near[:, rows[chosen]] = np.eye(len(chosen))
    members = (near == near.max(axis=0)) & (near > np.where(usable & (encoded is not None), _RELATED, _SAME))
    members &= (material.origins != origins[chosen, None]) | (near == 1)
    return [
        _worded(material, own, own & usable & (closeness > _REWORDED), closeness)
        for own, closeness in zip(members, near, strict=True)
    ]


def _progress(text: Ints, row: int) -> float:
    """How far into its text a claim's middle lies, from 0 to 1."""
    return float(np.mean(text < row) + 0.5 / len(text))


def _agreed(cosines: Floats, support: Ints, origins: Ints, claims: Sequence[Claim], room: int) -> list[int]:
    """Each golden summary earns full points, so what the first lacks is added only if most of them hold it.

    Until there are `room` ideas, so is a claim that is like none of the others.
    """
    chosen, goldens = np.flatnonzero(origins == origins[0]).tolist(), len(set(origins))
    for place in np.argsort(-support, kind="stable").tolist():
        is_wanted = support[place] > goldens / 2 or len(chosen) < room
        if is_wanted and claims[place].stands_alone and cosines[place, chosen].max() < _RELATED:
            chosen.append(place)
    return chosen


def _support(cosines: Floats, origins: Ints) -> Ints:
    """For each claim, how many golden summaries have one that says the same."""
    return np.array([len(set(origins[row > _SAME])) for row in cosines])


def _worded(material: Material, members: Bools, wordings: Bools, closeness: Floats) -> Idea:
    """Its statement is the nearest wording that can be understood alone."""
    rows = sorted(np.flatnonzero(wordings).tolist(), key=lambda row: -closeness[row])
    first, *others = sorted(
        (material.passages[row] for row in rows), key=lambda claim: not claim.stands_alone
    )
    return Idea(first, members, [claim.text for claim in others if claim.stands_alone][:_WORDINGS])
