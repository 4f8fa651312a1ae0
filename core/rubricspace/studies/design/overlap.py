"""How far a rubric's axes overlap in a space, and which word to move."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rubricspace.arrays import Floats, unit_rows
from rubricspace.rubric import Axis
from rubricspace.scoring.published import basis
from rubricspace.spaces import Space

MIN_FIDELITY = 0.70
_WORTH_MOVING = 0.02  # the least fall in the two axes' cosine


@dataclass(frozen=True)
class Advice:
    """Two axes overlap. `descriptor` should leave `axis` for `other`; with none, they should be merged."""

    axis: Axis
    other: Axis
    descriptor: str | None

    @property
    def shared(self) -> bool:
        """Whether the other axis has the descriptor already."""
        return self.descriptor is not None and _has(self.other, self.descriptor)


@dataclass(frozen=True)
class Overlap:
    cosines: pd.DataFrame  # between concept vectors, by the axes' names
    fidelity: pd.Series  # by name: the cosine between each concept and its Gram-Schmidt axis
    advice: list[Advice]


def overlap(axes: Sequence[Axis], space: Space) -> Overlap:
    """Advice is given for each axis of low fidelity, and for each pair that shares a descriptor."""
    concepts, names = basis.concept_vectors(space, axes), [axis.name for axis in axes]
    cosines = unit_rows(concepts) @ unit_rows(concepts).T
    room = np.pad(concepts, ((0, 0), (0, len(axes))))  # a tiny space may have fewer dimensions than axes
    fidelity = basis.fidelity(room, basis.gram_schmidt(room))
    advice = []
    for later, axis in enumerate(axes):
        blurred = int(np.argmax(cosines[later, :later])) if fidelity[later] < MIN_FIDELITY else None
        for earlier, other in enumerate(axes[:later]):
            if earlier == blurred or any(_has(other, word) for word in axis.descriptors):
                advice.append(_advise(axis, other, concepts[[later, earlier]], space))
    return Overlap(pd.DataFrame(cosines, names, names), pd.Series(fidelity, names), advice)


def _has(axis: Axis, descriptor: str) -> bool:
    return descriptor.casefold() in map(str.casefold, axis.descriptors)


def _advise(first: Axis, second: Axis, concepts: Floats, space: Space) -> Advice:
    """Settle a shared descriptor, or else make the one move that parts the two axes most."""
    moves = [*_moves(first, second, concepts, space), *_moves(second, first, concepts[::-1], space)]
    limit = _cosine(*concepts) - _WORTH_MOVING
    useful = [(cosine, move) for cosine, move in moves if move.shared or cosine < limit]
    if not useful:
        return Advice(first, second, None)
    return min(useful, key=lambda pair: (not pair[1].shared, pair[0]))[1]


def _moves(axis: Axis, other: Axis, concepts: Floats, space: Space) -> Iterator[tuple[float, Advice]]:
    """Each move of a descriptor to `other`, with the two axes' cosine after it."""
    if len(axis.descriptors) < 2:
        return
    for descriptor, vector in zip(axis.descriptors, space.project(axis.descriptors), strict=True):
        move, rest = Advice(axis, other, descriptor), concepts[0] - vector
        if np.linalg.norm(rest) > 1e-4:
            yield _cosine(rest, concepts[1] + vector * (not move.shared)), move


def _cosine(first: Floats, second: Floats) -> float:
    return float(unit_rows(first) @ unit_rows(second))
