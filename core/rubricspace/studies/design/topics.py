"""Cut a text into stretches that each keep to one topic."""

import numpy as np

from rubricspace.arrays import Floats, Ints
from rubricspace.studies.design.passages import Material

_MAX_BLOCKS = 300  # a longer text is cut only at this many places
_PARAGRAPH_BONUS = 0.5  # for a cut where the author began a paragraph
NONE = -1


def cut(material: Material, passages: Ints, count: int) -> Ints:
    """Number `passages` by `count` unbroken stretches. All others get NONE."""
    topics, vectors = np.full(len(material.passages), NONE), material.distinctive(material.vectors)
    topics[passages] = segments(vectors[passages], _PARAGRAPH_BONUS * material.opens[passages], count)
    return topics


def segments(vectors: Floats, bonuses: Floats, count: int) -> Ints:
    """Number the rows by the `count` unbroken stretches whose sums are longest in total.

    Rows that point the same way add up to a long sum. A stretch also earns the bonus of its first row.
    """
    edges = np.unique(np.linspace(0, len(vectors), _MAX_BLOCKS + 1).astype(int))
    sums = np.pad(np.add.reduceat(vectors, edges[:-1]).cumsum(axis=0, dtype=float), ((1, 0), (0, 0)))
    products = sums @ sums.T
    squares = np.diag(products)[:, None] + np.diag(products) - 2 * products
    gains = np.sqrt(squares.clip(0)) + np.append(bonuses, 0)[edges, None]
    gains[np.tril_indices(len(edges))] = -np.inf
    best, starts = gains[0], []
    for _ in range(min(count, len(edges) - 1) - 1):
        totals = best[:, None] + gains
        best = totals.max(axis=0)
        starts.append(totals.argmax(axis=0))
    cuts = [len(edges) - 1]
    for start in reversed(starts):
        cuts.insert(0, start[cuts[0]])
    return np.searchsorted(edges[cuts], np.arange(len(vectors)), side="right")
