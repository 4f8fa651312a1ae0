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
from rubricspace.studies.results import METHOD_NAMES
from rubricspace.studies.sample import Sample

Progress = Callable[[str, float], object]  # the stage, and the share of it that is done
Name = tuple[str, dict[str, Any]]  # a cell's label and factors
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


def most_descriptors(axes: Sequence[Axis]) -> int:
    return max(1, *(len(axis.descriptors) for axis in axes))


@dataclass(frozen=True, eq=False)
class Grid:
    """`suffix` tells this space's cells from another's. No cell repeats another, so none counts twice."""

    rubric: Rubric
    axes: Sequence[Axis]
    space: Space
    suffix: str
    sample: Sample
    plan: ExperimentPlan
    read: Callable[[Scorer], None]  # lets the model read the sample for a scorer

    def cells(self) -> Iterator[Cell]:
        plan, most = self.plan, most_descriptors(self.axes)
        vectors = self.space.project(self.sample.tokens).astype(float)
        for method, count, subset in product(plan.methods, plan.counts(most), plan.subsets):
            is_whole = count in (None, most)
            if (
                subset == "random"
                and "given" in plan.subsets
                and is_whole
                and (method == "inbuilt" or most == 1)
            ):
                continue  # a sum of all descriptors has no order
            if method == "inbuilt":
                yield from self._inbuilt(vectors, count, subset)
            elif self.rubric.axes:
                yield from (self._ideas(method, count, subset, weighting) for weighting in plan.weighting)
        if self.rubric.golden:
            golden = self.space.project(self.rubric.golden).astype(float)
            yield Cell(*self._named("golden"), basis.golden_scores(vectors, golden))
        for baseline in ["coverage"] + ["meaning"] * plan.reads:
            if not (baseline in plan.methods and self.rubric.axes):  # without axes there is nothing to vary
                yield self._scored(self._named(baseline), [self.rubric], baseline, "none", None)

    def _ideas(self, method: str, count: int | None, subset: str, weighting: str) -> Cell:
        rubrics = [self.rubric.replace(axes=axes) for axes in self._choices(subset)]
        return self._scored(
            self._version(method, count, subset, weighting), rubrics, method, weighting, count
        )

    def _scored(
        self, name: Name, rubrics: Sequence[Rubric], method: str, weighting: str, count: int | None
    ) -> Cell:
        """The model's outputs are remembered, so a cell asks it only what no cell has asked before."""
        drawn, refusal = [], None
        for rubric in rubrics:
            try:
                scorer = Scorer(rubric, method, weighting, count, self.space)
            except InputError as error:
                refusal = error
                continue
            if weighting == self.plan.weighting[0] or "descriptors" not in name[1]:  # it changes no reading
                self.read(scorer)
            drawn.append(scorer.score(self.sample.texts)["score"].to_numpy(float))
        return self._median(name, drawn, refusal)

    def _named(self, method: str, *details: str, **factors: Any) -> Name:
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
        for weighting, way, norm in product(plan.weighting, plan.orthogonalisation, plan.normalisation):
            name = self._version(
                "inbuilt", count, subset, weighting, orthogonalisation=way, normalisation=norm
            )
            yield self._median(name, drawn[weighting, way, norm], error)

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

    def _median(self, name: Name, drawn: Sequence[Floats], refusal: InputError | None) -> Cell:
        if not drawn:
            return Cell(*name, np.full(len(self.sample), np.nan), problem=str(refusal))
        r = stats.correlations(np.array(drawn), self.sample.grades)
        middle = np.argsort(r.round(10), kind="stable")[(len(r) - 1) // 2]
        return Cell(*name, drawn[middle], r if len(r) > 1 else r[:0])

    def _version(self, method: str, count: int | None, subset: str, weighting: str, **others: str) -> Name:
        words = f"{count or 'all'}{' random' * (subset == 'random')} descriptor{'s' * (count != 1)}"
        details = words, _WEIGHTINGS[weighting], *(_DEPARTURES.get(level, "") for level in others.values())
        levels = {
            "descriptors": count or most_descriptors(self.axes),
            "subsets": subset,
            "weighting": weighting,
        }
        return self._named(method, *details, **levels, **others)
