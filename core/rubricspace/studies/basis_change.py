"""What the paper's change of basis does to two axes."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from rubricspace import stats
from rubricspace.arrays import unit_rows
from rubricspace.errors import InputError
from rubricspace.scoring import Scorer
from rubricspace.scoring.published import basis
from rubricspace.studies.sample import Sample

STAGES = ("Before", "After")


@dataclass(frozen=True, eq=False)
class BasisChange:
    """`points` has each answer's `grade`, and its `x` and `y` at each `stage`."""

    points: pd.DataFrame
    angle: float  # in degrees, between the two axes as their descriptors give them
    correlations: tuple[float, ...]  # of the answers' two coordinates, at each stage


def closest_axes(scorer: Scorer) -> tuple[int, int]:
    """The positions of the two axes that overlap most, on which the change shows best."""
    concepts = unit_rows(basis.concept_vectors(scorer.space, scorer.axes, scorer.descriptors))
    cosines = np.abs(concepts @ concepts.T)
    return max(combinations(range(len(concepts)), 2), key=cosines.__getitem__)


def basis_change(scorer: Scorer, sample: Sample, first: int, second: int) -> BasisChange:
    """The answers on two of the scorer's axes, given by position.

    Before, a coordinate is the projection on the sum of an axis's descriptors. After, it is Inbuilt Rubric's
    coordinate: Gram-Schmidt has taken out of each axis what the axes before it in the rubric share with it.
    """
    if first == second:
        raise InputError("Choose two different axes.")
    concepts = basis.independent_concepts(scorer.space, scorer.axes, scorer.descriptors)
    before, after = (axes[[first, second]] for axes in (unit_rows(concepts), basis.gram_schmidt(concepts)))
    vectors = scorer.space.project(sample.tokens).astype(float)
    stages = [
        pd.DataFrame(vectors @ axes.T, sample.answers.index, ["x", "y"]).assign(
            grade=sample.grades, stage=name
        )
        for name, axes in zip(STAGES, (before, after), strict=True)
    ]
    angle = float(np.degrees(np.arccos(np.clip(before[0] @ before[1], -1, 1))))
    return BasisChange(pd.concat(stages), angle, tuple(stats.pearson(s["x"], s["y"]).value for s in stages))
