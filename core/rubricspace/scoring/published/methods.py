"""Inbuilt Rubric, Golden Summary and the holistic method, applied to texts."""

from collections.abc import Sequence

import numpy as np

from rubricspace.arrays import Floats, unit_rows
from rubricspace.errors import InputError
from rubricspace.rubric import Axis
from rubricspace.scoring.calibration.intervals import Calibration
from rubricspace.scoring.explanation import Neighbour
from rubricspace.scoring.published import basis
from rubricspace.scoring.results import BatchResult
from rubricspace.spaces import Space
from rubricspace.text import Tokens, batches

_EVIDENCE_COSINE = 0.3  # a word this near to an axis is shown as its evidence
_ROWS = 500  # compared with the graded answers at a time


class Inbuilt:
    def __init__(self, space: Space, axes: Sequence[Axis], descriptors: int | None, weighting: str) -> None:
        concepts = basis.independent_concepts(space, axes, descriptors)
        self.space, self.weighting, self.count = space, weighting, len(axes)
        self.basis = basis.gram_schmidt(concepts) if weighting == "none" else basis.complete(concepts)

    def read(self, tokens: Tokens) -> BatchResult:
        bags, vectors = self.space.bags(tokens)
        coordinates = bags @ (vectors @ self.basis.T)
        axes = basis.inbuilt_axes(coordinates, self.count, self.weighting)
        return BatchResult(axes, lambda: self._parts(tokens))

    def _parts(self, tokens: Tokens) -> Floats:
        vectors, weights = self.space.embed(tokens.words)
        axes = self.basis[: self.count].T
        near = unit_rows(vectors) @ axes > _EVIDENCE_COSINE
        return np.asarray(vectors @ axes * weights[:, None] * near)[tokens.ids]


class Golden:
    def __init__(self, space: Space, golden: Sequence[str]) -> None:
        if not golden:
            raise InputError(
                "The Golden Summary method needs a golden summary. Add one, or choose another method."
            )
        self.space, self.golden = space, space.project(golden).astype(float)
        if not self.golden.any():
            raise InputError(
                f'The space "{space.name}" knows no word of the golden summaries. Choose another.'
            )

    def read(self, tokens: Tokens) -> BatchResult:
        cosines = basis.golden_scores(self.space.project(tokens), self.golden)
        return _whole(tokens, "Mean cosine with the golden summaries", cosines)


class Holistic:
    def __init__(
        self, space: Space, texts: Sequence[str], grades: Floats, ends: tuple[float, float] | None
    ) -> None:
        self.space, self.grades, self.worst = space, grades, ends[0] if ends else grades.min()
        self.graded = unit_rows(np.vstack([space.project(batch) for batch in batches(texts)]).astype(float))
        self.calibration = Calibration(
            tuple(texts), grades, self._scores(self.graded, True), np.ones(len(texts)), ends
        )

    def read(self, tokens: Tokens) -> BatchResult:
        scores = self._scores(self._vectors(tokens), False)
        return _whole(tokens, "The grades of the most similar graded answers", scores)

    def neighbours(self, tokens: Tokens) -> list[Neighbour]:
        """The graded answers that the score of a single text comes from."""
        cosines = self._vectors(tokens) @ self.graded.T
        near = [i for i in basis.nearest(cosines)[0].tolist() if cosines[0, i] > 0]
        return [Neighbour(i, float(cosines[0, i]), float(self.grades[i])) for i in near]

    def _vectors(self, tokens: Tokens) -> Floats:
        return unit_rows(self.space.project(tokens).astype(float))

    def _scores(self, vectors: Floats, leave_out: bool) -> Floats:
        scores = np.zeros(len(vectors))
        for start in range(0, len(vectors), _ROWS):
            cosines = vectors[start : start + _ROWS] @ self.graded.T
            if leave_out:
                np.fill_diagonal(cosines[:, start:], -1)
            scores[start : start + _ROWS] = basis.holistic_scores(cosines, self.grades)
        return np.where(vectors.any(axis=1), scores, self.worst)


def _whole(tokens: Tokens, reason: str, scores: Floats) -> BatchResult:
    """The reading of a method that judges a text as a whole."""
    result = BatchResult(np.zeros((len(tokens), 0)), lambda: np.zeros((len(tokens.ids), 0)))
    result.settle(reason, scores)
    return result
