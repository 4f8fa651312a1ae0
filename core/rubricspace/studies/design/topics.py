"""Group the passages of an assignment's material by idea."""

import numpy as np

from rubricspace.arrays import Floats, Ints, unit_rows
from rubricspace.studies.design.passages import SOURCE, Material

_MAX_BLOCKS = 300  # a longer text is cut only at this many places
_PARAGRAPH_BONUS = 0.5  # for a cut where the author began a paragraph
_BELONGS = 0.1  # the least cosine between a passage and its topic
_RESTATES = 0.7  # a passage with this share of its words from the question is no idea of its own
NONE = -1


def outline_of(material: Material) -> Ints:
    """The passages to cut into topics: those of the most typical golden summary, or else of the source."""
    sizes, asked = material.terms.counts.sum(axis=1), material.terms.counts @ material.asked
    useful = sizes > 0
    if (fresh := asked < _RESTATES * sizes).any():
        useful = fresh
    goldens = np.unique(material.origins[useful & (material.origins != SOURCE)])
    if not len(goldens):
        return np.flatnonzero(useful)
    sums = np.array([material.vectors[material.origins == golden].sum(axis=0) for golden in goldens])
    typical = goldens[np.argmax(unit_rows(sums) @ unit_rows(sums).sum(axis=0))]
    return np.flatnonzero(useful & (material.origins == typical))


def topics_of(material: Material, outline: Ints, count: int) -> Ints:
    """Each passage's topic, or NONE. The outline is cut in `count` stretches; the rest joins the nearest."""
    vectors, topics = material.distinctive(material.vectors), cut(material, outline, count)
    others = topics == NONE
    for _ in range(2):
        centres = np.array([vectors[topics == topic].sum(axis=0) for topic in range(topics.max() + 1)])
        cosines = vectors[others] @ unit_rows(centres).T
        topics[others] = np.where(cosines.max(axis=1) > _BELONGS, cosines.argmax(axis=1), NONE)
    return topics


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
