"""Partial least squares path modelling, mode A (Wold's method in Lohmöller's form).

Everything follows from the indicators' covariance matrix, so a whole stack of bootstrap samples is
estimated at once. Shapes: b samples, n observations, p indicators, k blocks.

Weights, loadings, scores, paths and GoF match R's plspm on its `satisfaction` and `russa` data within 0.0001.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np
import pandas as pd

from rubricspace.arrays import Bools, Floats

Scheme = Literal["centroid", "factorial", "path"]
SCHEMES: tuple[Scheme, ...] = get_args(Scheme)
SAMPLES = 500
LEVEL = 0.99
_ROUNDS = 300
_TOLERANCE = 1e-7
_TINY = 1e-10  # a resample can leave a block constant, or two blocks identical


@dataclass(frozen=True, eq=False)
class PathModel:
    """A model of `data`, which has a column (block, indicator) for each indicator. No column is constant.

    A block's score may point either way, so it is turned to agree with the sum of its indicators, or
    of those that `anchors` names for it.
    """

    data: pd.DataFrame
    arrows: Sequence[tuple[str, str]]  # (cause, effect)
    scheme: Scheme = "centroid"
    standardise: bool = True
    anchors: Mapping[str, Sequence[str]] | None = None

    @cached_property
    def blocks(self) -> list[str]:
        return list(self.data.columns.unique(0))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Each observation's score on each block, with mean 0 and population SD 1."""
        values = self.data.to_numpy(float)
        values = (values - values.mean(0)) / (values.std(0) if self.standardise else 1)
        return pd.DataFrame(values @ self._solution[0], self.data.index, self.blocks)

    @property
    def converged(self) -> bool:
        return self._solution[1]

    @cached_property
    def outer(self) -> pd.DataFrame:
        """Each indicator's weight, loading, communality and redundancy."""
        weights = self._solution[0]
        loading = _loadings(self._covariance[None], weights[None], self._members)[0]
        r_squared = (self._coefficients * self.scores.corr().to_numpy()).sum(0)
        columns = {"weight": weights.sum(1), "loading": loading, "communality": loading**2}
        columns["redundancy"] = loading**2 * (self._members @ r_squared)
        return pd.DataFrame(columns, self.data.columns.set_names(["block", "indicator"]))

    @cached_property
    def paths(self) -> pd.Series:
        """The standardised regression coefficient of each arrow."""
        index = pd.MultiIndex.from_tuples(self.arrows, names=["from", "to"])
        return pd.Series(self._coefficients[self._ends], index, name="path")

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Each block's R², Dillon-Goldstein's rho, communality and redundancy. NaN where none applies."""
        means = self.outer.groupby(level=0, sort=False).mean()
        redundancy = means["redundancy"].where(np.asarray(self._inner.any(0)))
        return pd.DataFrame(
            {
                "indicators": self._members.sum(0),
                "r_squared": redundancy / means["communality"],
                "rho": [dillon_goldstein(self.data[block].to_numpy(float)) for block in self.blocks],
                "communality": means["communality"],
                "redundancy": redundancy,
            }
        )

    @property
    def gof(self) -> float:
        """Goodness of fit: the root of mean R² times mean communality, lone indicators aside."""
        shared = self.outer["communality"][self._members @ self._members.sum(0) > 1]
        return float(np.sqrt(shared.mean() * self.summary["r_squared"].mean()))

    def bootstrap(
        self, samples: int = SAMPLES, level: float = LEVEL, seed: int = 0
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The tables `paths` and `outer`, with percentile intervals (low, high) of paths and loadings.

        Signs follow the full fit, and the principal components that make competence are held fixed.
        """
        values, random = self.data.to_numpy(float), np.random.default_rng(seed)
        draws = (random.integers(len(values), size=len(values)) for _ in range(samples))
        covariances = np.stack([_covariance(values[draw], self.standardise) for draw in draws])
        weights, _ = _estimate(covariances, self._solution[0], self._members, self._inner, self.scheme)
        paths = _regress(weights.mT @ covariances @ weights, self._inner)[:, *self._ends]

        def bounds(estimates: Floats) -> dict[str, Floats]:
            low, high = np.quantile(estimates, [(1 - level) / 2, (1 + level) / 2], axis=0)
            return {"low": low, "high": high}

        loadings = _loadings(covariances, weights, self._members)
        return self.paths.to_frame().assign(**bounds(paths)), self.outer.assign(**bounds(loadings))

    @cached_property
    def _members(self) -> Bools:
        """(p, k): whether an indicator belongs to a block."""
        return np.array(
            [[owner == b for b in self.blocks] for owner in self.data.columns.get_level_values(0)]
        )

    @cached_property
    def _ends(self) -> tuple[list[int], list[int]]:
        place = self.blocks.index
        return [place(cause) for cause, _ in self.arrows], [place(effect) for _, effect in self.arrows]

    @cached_property
    def _inner(self) -> Bools:
        """(k, k): whether an arrow leads from the row's block to the column's."""
        inner = np.zeros((len(self.blocks),) * 2, bool)
        inner[self._ends] = True
        return inner

    @cached_property
    def _covariance(self) -> Floats:
        return _covariance(self.data.to_numpy(float), self.standardise)

    @cached_property
    def _solution(self) -> tuple[Floats, bool]:
        anchors = self.anchors or {}
        counted = [column[1] in anchors.get(column[0], [column[1]]) for column in self.data.columns]
        start = self._members * np.array(counted, float)[:, None]
        weights, converged = _estimate(self._covariance[None], start, self._members, self._inner, self.scheme)
        return weights[0], converged

    @cached_property
    def _coefficients(self) -> Floats:
        return np.asarray(_regress(self.scores.corr().to_numpy()[None], self._inner)[0])


def first_component(values: Floats) -> Floats:
    """The standardised first principal component (n,) of standardised columns, rising with their sum."""
    standard = (values - values.mean(0)) / values.std(0)
    direction = np.linalg.eigh(standard.T @ standard).eigenvectors[:, -1]
    component = standard @ direction * (1 if direction.sum() >= 0 else -1)
    return np.asarray(component / component.std())


def dillon_goldstein(values: Floats) -> float:
    """(Σλ)² / ((Σλ)² + Σ(1 - λ²)), with λ the columns' correlations with their first component."""
    loadings = np.corrcoef(first_component(values), values.T)[0, 1:]
    return float(loadings.sum() ** 2 / (loadings.sum() ** 2 + (1 - loadings**2).sum()))


def _covariance(values: Floats, standardise: bool) -> Floats:
    centred = values - values[0]  # first, so that a constant column becomes exactly zero
    centred -= centred.mean(0)
    covariance = centred.T @ centred / len(values)
    spread = _root(np.diag(covariance)) if standardise else np.ones(len(covariance))
    return np.asarray(covariance / np.outer(spread, spread))


def _estimate(
    covariances: Floats, start: Floats, members: Bools, inner: Bools, scheme: Scheme
) -> tuple[Floats, bool]:
    """Outer weights (b, p, k) whose scores agree in sign with those of `start`, and whether all settled."""
    weights = _unit_variance(covariances, np.broadcast_to(start, (len(covariances), *start.shape)))
    moving = np.arange(len(covariances))
    for _ in range(_ROUNDS):
        covariance, old = covariances[moving], weights[moving]
        with_scores = covariance @ old
        with_neighbours = with_scores @ _inner_weights(old.mT @ with_scores, inner, scheme)
        # A block that is uncorrelated with all its neighbours keeps the weights that it has.
        weights[moving] = new = _unit_variance(covariance, (with_neighbours + _TINY * old) * members)
        moving = moving[np.abs(np.abs(new) - np.abs(old)).max((1, 2)) > _TOLERANCE]
        if not len(moving):
            break
    agreement = (weights * (covariances @ start)).sum(1, keepdims=True)
    return np.where(agreement < 0, -weights, weights), not len(moving)


def _inner_weights(correlations: Floats, inner: Bools, scheme: Scheme) -> Floats:
    """(b, k, k): how much the row's score counts in the column's inner estimate."""
    if scheme == "path":
        return _regress(correlations, inner) + correlations * inner.T
    return (np.sign(correlations) if scheme == "centroid" else correlations) * (inner | inner.T)


def _regress(correlations: Floats, inner: Bools) -> Floats:
    """(b, k, k): the least-squares coefficients of each column's block on its causes."""
    coefficients = np.zeros_like(correlations)
    for effect in np.flatnonzero(inner.any(0)):
        causes = np.flatnonzero(inner[:, effect])
        rows = correlations[:, causes]
        solved = np.linalg.solve(rows[:, :, causes] + _TINY * np.eye(len(causes)), rows[:, :, [effect]])
        coefficients[:, causes, effect] = solved[:, :, 0]
    return coefficients


def _unit_variance(covariances: Floats, weights: Floats) -> Floats:
    return weights / _root((weights * (covariances @ weights)).sum(1, keepdims=True))


def _loadings(covariances: Floats, weights: Floats, members: Bools) -> Floats:
    """(b, p): each indicator's correlation with the score of its own block."""
    own = (covariances @ weights * members).sum(2)
    return np.asarray(own / _root(covariances.diagonal(axis1=1, axis2=2)))


def _root(variances: Floats) -> Floats:
    """Standard deviations to divide by: 1 where nothing varies."""
    return np.sqrt(np.where(variances > 0, variances, 1))
