"""Answers that are alike, to be marked together."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from rubricspace.arrays import Floats, Ints, unit_rows
from rubricspace.reports.class_summary import axis_shares
from rubricspace.scoring import Scorer
from rubricspace.text import batches, tokenize

REACH = 0.9  # the greatest distance between two answers of a group
_LENGTH_WEIGHT, _SCORE_WEIGHT = 0.7, 1.5
_BLOCK = 1000  # groups are found only within blocks of this size
FAR = 1.2  # beyond this distance an answer says nothing about another's grade


def place(scorer: Scorer, texts: Sequence[str], scores: pd.DataFrame) -> Floats:
    """A point for each text, near to texts of like meaning, ideas, length and score.

    `scorer` uses the coverage method and `scores` are its scores of `texts`.
    """
    meaning, lengths = [], []
    for tokens in map(tokenize, batches(texts)):
        meaning.append(unit_rows(scorer.space.project(tokens)))
        lengths.append(tokens.lengths)
    parts = [
        np.vstack(meaning),
        axis_shares(scorer.axes, scores).to_numpy() / np.sqrt(len(scorer.axes)),
        _LENGTH_WEIGHT * np.log1p(np.concatenate(lengths))[:, None],
        _SCORE_WEIGHT * scores[["score"]].to_numpy() / scorer.points,
    ]
    return np.hstack(parts, dtype=np.float32)


def group_answers(points: Floats, reach: float = REACH) -> list[Ints]:
    """Positions of two or more answers that all lie within `reach` of one another, the largest first."""
    from scipy.cluster.hierarchy import fcluster, linkage

    found: list[Ints] = []
    for rows, distances in _blocks(points, np.arange(len(points))):
        tree = linkage(distances[np.triu_indices(len(rows), 1)], "complete")
        labels = fcluster(tree, reach, "distance")
        found += [np.sort(rows[labels == label]) for label in np.flatnonzero(np.bincount(labels) > 1)]
    return sorted(found, key=lambda group: (-len(group), group[0]))


def nearest(points: Floats, point: Floats, count: int) -> Ints:
    """Positions of at most `count` answers that are like the one at `point`, the nearest first."""
    distances = np.linalg.norm(points - point, axis=1)
    order = np.argsort(distances, kind="stable")[:count]
    return np.asarray(order[distances[order] <= FAR])


def _blocks(points: Floats, rows: Ints) -> Iterator[tuple[Ints, Floats]]:
    """Blocks of nearby rows with their distances, found by halving along the direction of most spread."""
    if len(rows) < 2:
        return
    centred = points[rows] - points[rows].mean(axis=0)
    if len(rows) <= _BLOCK:
        squares = (centred**2).sum(axis=1)
        yield rows, np.sqrt((squares[:, None] + squares - 2 * centred @ centred.T).clip(0))
        return
    direction = np.ones(points.shape[1], points.dtype)
    for _ in range(4):
        direction = unit_rows(centred @ direction @ centred)
    for half in np.array_split(rows[np.argsort(centred @ direction, kind="stable")], 2):
        yield from _blocks(points, half)
