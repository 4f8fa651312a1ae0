"""Grades that the most similar answers' grades contradict."""

import numpy as np
import pandas as pd

from rubricspace.arrays import Floats
from rubricspace.grading.groups import FAR

_NEIGHBOURS = 3
_GAP = 0.2  # of the scale: a smaller disagreement is ordinary


def inconsistent(points: Floats, grades: Floats, width: float) -> pd.DataFrame:
    """Grades far from those of the most similar answers, on a scale `width` wide, the least likely first.

    The index is the answer's position. `expected` is its neighbours' weighted mean grade and `similar`
    holds their positions, the nearest first.
    """
    from sklearn.neighbors import NearestNeighbors

    found = []
    if len(points) > 1:
        search = NearestNeighbors(n_neighbors=min(_NEIGHBOURS, len(points) - 1), algorithm="brute")
        distances, near = search.fit(points).kneighbors()
        weights = (1 - distances / FAR).clip(0) ** 2
        expected = (weights * grades[near]).sum(axis=1) / weights.sum(axis=1).clip(1e-12)
        gaps = np.abs(grades - expected) * weights.any(axis=1)
        found = [
            (gaps[i] * weights[i, 0] ** 0.25, i, expected[i], near[i][weights[i] > 0].tolist())
            for i in np.flatnonzero(gaps >= _GAP * width)
        ]
    table = pd.DataFrame(found, columns=["surprise", "position", "expected", "similar"]).set_index("position")
    return table.sort_values("surprise", ascending=False, kind="stable").drop(columns="surprise")
