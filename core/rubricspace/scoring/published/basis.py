"""The change of basis and the published formulas, on plain arrays.

Inbuilt Rubric and Golden Summary follow Martínez-Huertas et al. (2018), Psicología Educativa 24(2);
the holistic score follows Foltz, Laham and Landauer, "The Intelligent Essay Assessor".
Shapes: n texts, p concepts, k dimensions.
"""

from collections.abc import Sequence

import numpy as np

from rubricspace.arrays import Floats, Ints, unit_rows
from rubricspace.errors import InputError
from rubricspace.rubric import Axis
from rubricspace.spaces import Space

NEIGHBOURS = 10
# offT is zero for a bare list of descriptors, so it is held above this share of the mean absolute coordinate.
OFF_TOPIC_FLOOR = 0.01


def descriptors_of(axis: Axis, count: int | None = None) -> tuple[str, ...]:
    """An axis's first `count` descriptors, or its examples if it has none."""
    return axis.descriptors[:count] or axis.examples


def concept_vectors(space: Space, axes: Sequence[Axis], descriptors: int | None = None) -> Floats:
    """(p, k): for each axis, the sum of its descriptors' vectors."""
    groups = [descriptors_of(axis, descriptors) for axis in axes]
    vectors = space.project([text for group in groups for text in group]).astype(float)
    concepts = np.add.reduceat(vectors, np.cumsum([0, *map(len, groups[:-1])]))
    for axis, concept in zip(axes, concepts, strict=True):
        if not concept.any():
            raise InputError(
                f'The axis "{axis.name}" has no usable word: its descriptors are too common, or unknown to '
                f'the space "{space.name}". Add a telling word from the source.'
            )
    return concepts


def independent_concepts(space: Space, axes: Sequence[Axis], descriptors: int | None = None) -> Floats:
    """The concept vectors, if each adds a dimension to the ones before it, as Gram-Schmidt needs."""
    concepts = concept_vectors(space, axes, descriptors)
    heights = np.abs(np.diag(np.linalg.qr(unit_rows(concepts).T, mode="r")))
    for i, axis in enumerate(axes):
        if i >= len(heights) or heights[i] < 1e-4:
            raise InputError(
                f'The axis "{axis.name}" adds nothing to the axes before it in the space "{space.name}". '
                "Give it words of its own, or use a larger space."
            )
    return concepts


def complete(axes: Floats) -> Floats:
    """(k, k): an orthonormal basis by Gram-Schmidt on `axes`, then the standard vectors in index order."""
    basis = np.zeros((axes.shape[1],) * 2)
    size = 0
    for vector in [*unit_rows(axes), *np.eye(len(basis))]:
        for _ in range(2):  # the second pass removes rounding error
            vector = vector - (basis[:size] @ vector) @ basis[:size]
        if (length := np.linalg.norm(vector)) > 1e-6 and size < len(basis):
            basis[size] = vector / length
            size += 1
    return basis


def gram_schmidt(concepts: Floats) -> Floats:
    """(p, k): orthonormal axes, each made orthogonal to the ones before it."""
    q, r = np.linalg.qr(concepts.T)
    return np.asarray((q * np.where(np.diag(r) < 0, -1, 1)).T)


def symmetric(concepts: Floats) -> Floats:
    """(p, k): the orthonormal axes nearest to the concepts (Löwdin). Their order plays no part."""
    left, values, right = np.linalg.svd(unit_rows(concepts), full_matrices=False)
    return np.asarray((left * (values > 1e-6)) @ right)


def fidelity(concepts: Floats, axes: Floats) -> Floats:
    """(p,): the cosine between each concept and its orthogonalised axis."""
    return np.asarray((unit_rows(concepts) * axes).sum(axis=1))


def inbuilt_axes(coordinates: Floats, concepts: int, weighting: str = "none") -> Floats:
    """(n, p): the concept coordinates, weighted. `coordinates` is (n, k) in a completed basis.

    "divide" divides by offT, the mean absolute value of the other coordinates; "multiply" multiplies by
    W = |inT| / offT, where inT is the mean of the concept coordinates.
    """
    on, off = coordinates[:, :concepts], np.abs(coordinates[:, concepts:])
    if weighting == "none":
        return on
    floor = OFF_TOPIC_FLOOR * np.abs(coordinates).mean(axis=1) + np.finfo(np.float32).tiny
    off_topic = np.maximum(off.sum(axis=1) / max(off.shape[1], 1), floor)
    in_topic = np.abs(on.mean(axis=1)) if weighting == "multiply" else 1
    return np.asarray(on * (in_topic / off_topic)[:, None])


def inbuilt_scores(coordinates: Floats, concepts: int, weighting: str = "none") -> Floats:
    """(n,): the sum of the weighted concept coordinates."""
    return np.asarray(inbuilt_axes(coordinates, concepts, weighting).sum(axis=1))


def golden_scores(vectors: Floats, golden: Floats) -> Floats:
    """(n,): the mean cosine with the golden summaries."""
    return np.asarray(unit_rows(vectors) @ unit_rows(golden).mean(axis=0))


def nearest(cosines: Floats) -> Ints:
    """(n, 10): the columns of each row's highest cosines, the highest first."""
    return np.argsort(-cosines.round(6), axis=1, kind="stable")[:, :NEIGHBOURS]


def holistic_scores(cosines: Floats, grades: Floats) -> Floats:
    """(n,): the cosine-weighted mean grade of the ten nearest graded answers; with none near, the lowest."""
    columns = nearest(cosines)
    weights = np.maximum(np.take_along_axis(cosines, columns, axis=1), 0)
    total = weights.sum(axis=1)
    mean = (weights * grades[columns]).sum(axis=1) / np.where(total > 0, total, 1)
    return np.asarray(np.where(total > 0, mean, grades.min()))
