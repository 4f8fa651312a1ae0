"""Every method's scores in one space, from answers that are projected once."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from rubricspace import stats
from rubricspace.arrays import Floats
from rubricspace.errors import InputError
from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring import Scorer
from rubricspace.scoring.published import basis
from rubricspace.spaces import Space
from rubricspace.studies.experiments.plan import ExperimentPlan
from rubricspace.studies.read_ahead import read_ahead
from rubricspace.studies.results import METHOD_NAMES
from rubricspace.studies.sample import Sample

Progress = Callable[[str, float], object]  # the stage, and the share of it that is done
_WEIGHTINGS = {"none": "unweighted", "divide": "weighted (divide)", "multiply": "weighted (multiply)"}
_DEPARTURES = {"random": "random order", "symmetric": "symmetric", "unit": "unit length"}


@dataclass(frozen=True, eq=False)
class Cell:
    """One way of scoring. A random one holds its median draw, and the range of r over all draws."""

    label: str
    factors: dict[str, Any]
    scores: Floats
    draws: Floats = field(default_factory=lambda: np.zeros(0))
    problem: str = ""

    @classmethod
    def failed(cls, label: str, factors: dict[str, Any], size: int, error: InputError) -> "Cell":
        return cls(label, factors, np.full(size, np.nan), problem=str(error))


@dataclass(frozen=True, eq=False)
class Grid:
    """`suffix` tells this space's cells from another's."""

    rubric: Rubric
    axes: Sequence[Axis]
    space: Space
    suffix: str
    sample: Sample
    plan: ExperimentPlan
    report: Progress

    def cells(self) -> Iterator[Cell]:
        vectors = self.space.project(self.sample.tokens).astype(float)
        for count, subset in product(self.plan.descriptors, self.plan.subsets):
            yield from self._inbuilt(vectors, count, subset)
        if self.rubric.golden:
            golden = self.space.project(self.rubric.golden).astype(float)
            yield Cell(*self._named("golden"), basis.golden_scores(vectors, golden))
        yield self._ideas("coverage")
        if self.reads:
            yield self._ideas("meaning")

    @property
    def reads(self) -> bool:
        """The model is slow and has to be fetched, so `meaning` has a cell only if the plan names it."""
        return self.plan.method == "meaning"

    def _ideas(self, method: str) -> Cell:
        try:
            scorer = Scorer(self.rubric, method, "none", space=self.space)
        except InputError as error:
            return Cell.failed(*self._named(method), len(self.sample), error)
        read_ahead(scorer, self.sample.texts, lambda done, total: self.report("Reading", done / total))
        return Cell(*self._named(method), scorer.score(self.sample.texts)["score"].to_numpy(float))

    def _named(self, method: str, *details: str, **factors: Any) -> tuple[str, dict[str, Any]]:
        label = ", ".join(filter(None, [METHOD_NAMES[method], *details, self.suffix]))
        return label, {
            "method": method,
            "space": self.space.name,
            "dimensions": self.space.dimensions,
            **factors,
        }

    def _inbuilt(self, vectors: Floats, count: int | None, subset: str) -> Iterator[Cell]:
        plan = self.plan
        drawn: dict[tuple[str, str, str], list[Floats]] = defaultdict(list)
        error = None
        for draw, axes in enumerate(self._choices(subset)):
            try:
                concepts = basis.independent_concepts(self.space, axes, count)
            except InputError as refusal:
                error = refusal
                continue
            for levels, scores in self._variants(vectors, concepts, draw if subset == "random" else None):
                drawn[levels].append(scores)
        for levels in product(plan.weighting, plan.orthogonalisation, plan.normalisation):
            name = self._inbuilt_name(count, subset, *levels)
            if error and not drawn[levels]:
                yield Cell.failed(*name, len(vectors), error)
            else:
                yield self._median(name, np.array(drawn[levels]))

    def _choices(self, subset: str) -> Iterator[Sequence[Axis]]:
        """The axes as given, or with their descriptors shuffled: alike for every count, so subsets nest."""
        if subset == "given":
            yield self.axes
            return
        for draw in range(self.plan.draws):
            rng = np.random.default_rng([self.plan.seed, 0, draw])
            orders = [rng.permutation(len(axis.descriptors)) for axis in self.axes]
            yield [
                axis.model_copy(update={"descriptors": tuple(axis.descriptors[i] for i in order)})
                for axis, order in zip(self.axes, orders, strict=True)
            ]

    def _variants(
        self, vectors: Floats, concepts: Floats, draw: int | None
    ) -> Iterator[tuple[tuple[str, str, str], Floats]]:
        """All orthogonalisations span the same concepts, so the off-topic coordinates are found once."""
        plan, count = self.plan, len(concepts)
        weighted = plan.weighting != ("none",)
        coordinates = vectors @ (basis.complete(concepts) if weighted else concepts).T
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        for way in plan.orthogonalisation:
            for axes in self._orthogonal(concepts, way, draw):
                coordinates[:, :count] = vectors @ axes.T
                for norm in plan.normalisation:
                    scaled = (
                        coordinates / np.where(lengths > 0, lengths, 1) if norm == "unit" else coordinates
                    )
                    for weighting in plan.weighting:
                        yield (weighting, way, norm), basis.inbuilt_scores(scaled, count, weighting)

    def _orthogonal(self, concepts: Floats, way: str, draw: int | None) -> list[Floats]:
        """A random subset meets one random order, and the given descriptors meet all."""
        if way != "random":
            return [basis.symmetric(concepts) if way == "symmetric" else basis.gram_schmidt(concepts)]
        draws = range(self.plan.draws) if draw is None else [draw]
        orders = (np.random.default_rng([self.plan.seed, 1, d]).permutation(len(concepts)) for d in draws)
        return [basis.gram_schmidt(concepts[order]) for order in orders]

    def _median(self, name: tuple[str, dict[str, Any]], drawn: Floats) -> Cell:
        r = stats.correlations(drawn, self.sample.grades)
        middle = np.argsort(r.round(10), kind="stable")[(len(r) - 1) // 2]
        return Cell(*name, drawn[middle], r if len(r) > 1 else r[:0])

    def _inbuilt_name(
        self, count: int | None, subset: str, weighting: str, way: str, norm: str
    ) -> tuple[str, dict[str, Any]]:
        most = max(1, *(len(axis.descriptors) for axis in self.axes))
        words = f"{count or 'all'}{' random' * (subset == 'random')} descriptor{'s' * (count != 1)}"
        details = words, _WEIGHTINGS[weighting], _DEPARTURES.get(way, ""), _DEPARTURES.get(norm, "")
        levels = {"weighting": weighting, "orthogonalisation": way, "normalisation": norm}
        return self._named(
            "inbuilt", *details, descriptors=min(count or most, most), subsets=subset, **levels
        )
