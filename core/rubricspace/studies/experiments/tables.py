"""An experiment's tidy rows: each cell's reliability, and the tests among cells."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import TypeAlias

import numpy as np
import pandas as pd

from rubricspace import stats
from rubricspace.arrays import Bools, Floats
from rubricspace.stats import Reliabilities
from rubricspace.studies.experiments.grid import Cell
from rubricspace.studies.experiments.plan import FEW
from rubricspace.studies.results import GOLDEN, INBUILT, WORD_COUNT, Row, row, tidy
from rubricspace.studies.sample import Sample

FACTORS = ("space", "dimensions", "descriptors", "subsets", "weighting", "orthogonalisation", "normalisation")
COLUMNS: dict[str, type] = {
    **dict.fromkeys(("section", "label", "against", "method", *FACTORS, "subset", "axis", "descriptor"), str),
    **{"dimensions": float, "descriptors": float, "graded": float, "statistic": str},
    **dict.fromkeys(("value", "low", "high", "n", "df", "p", "p_holm", "difference", "r_between"), float),
    "problem": str,
}
PUBLISHED = ("inbuilt", "golden")
_Mask: TypeAlias = "pd.Series[bool]"


def section(name: str, rows: Iterable[Row]) -> pd.DataFrame:
    return tidy(name, rows, COLUMNS)


def reliabilities(cells: Sequence[Cell], sample: Sample) -> Iterator[Row]:
    grades = sample.grades
    for cell in cells:
        labels = {"label": cell.label, **cell.factors, "subset": "all"}
        yield row("r", stats.pearson(cell.scores, grades), problem=cell.problem, **labels)
        yield row("spearman", stats.spearman(cell.scores, grades), **labels)
        yield row("r_beyond_length", stats.beyond_length(cell.scores, grades, sample.words), **labels)
        if len(cell.draws):
            yield row("r_worst_draw", cell.draws.min(), **labels)
            yield row("r_best_draw", cell.draws.max(), **labels)
        for name, part in sample.thirds.items():
            yield row("r", stats.pearson(cell.scores[part], grades[part]), **labels | {"subset": name})


def pairs(labels: Sequence[str], methods: Reliabilities) -> Iterator[Row]:
    """Williams's test for every two methods, and their correlation with each other."""
    for i, j in combinations(range(len(labels)), 2):
        both = {"label": labels[i], "against": labels[j], "n": methods.n, "r_between": methods.between[i, j]}
        yield row("williams_t", methods.pair(i, j), difference=methods.r[i] - methods.r[j], **both)


def _sides(cells: pd.DataFrame) -> Iterator[tuple[str, str, Bools, Bools]]:
    """The paper's three contrasts, those with the baselines, and the paper's two within the other methods."""
    method = cells["method"]
    inbuilt, golden, coverage, meaning = (method == m for m in ("inbuilt", "golden", "coverage", "meaning"))
    plain = inbuilt & (cells["weighting"] == "none")
    sides = [
        *_within(cells, inbuilt, ""),
        (INBUILT, GOLDEN, inbuilt, golden),
        (f"Unweighted {INBUILT}", GOLDEN, plain & bool((inbuilt & ~plain).any()), golden),
        (INBUILT, WORD_COUNT, inbuilt, method == "words"),
        ("Coverage", INBUILT, coverage, inbuilt),
        *_within(cells, coverage, "Coverage: "),
        ("Meaning", INBUILT, meaning, inbuilt),
        ("Meaning", GOLDEN, meaning, golden),
        ("Meaning", WORD_COUNT, meaning, method == "words"),
        ("Meaning", "Coverage", meaning, coverage),
        *_within(cells, meaning, "Meaning: "),
    ]
    for label, against, first, second in sides:
        if first.any() and second.any():
            yield label, against, first.to_numpy(), second.to_numpy()


def _within(cells: pd.DataFrame, own: _Mask, lead: str) -> Iterator[tuple[str, str, _Mask, _Mask]]:
    """Weighting against none, and few descriptors against many, among one method's cells."""
    weighting, counts = cells["weighting"], cells["descriptors"].where(own)
    for form in ("divide", "multiply"):
        yield f"{lead}Weighted ({form})", "Unweighted", own & (weighting == form), own & (weighting == "none")
    if (fewest := counts.min()) < (most := counts.max()):
        few = FEW if fewest < FEW < most and (counts == FEW).any() else fewest
        yield f"{lead}Few descriptors ({few:.0f})", "Many descriptors", counts == few, counts == most


def _weights(first: Bools, second: Bools) -> Floats:
    return np.asarray([first / first.sum() - second / second.sum()])


def tests(cells: pd.DataFrame, methods: Reliabilities) -> Iterator[Row]:
    """In each space: the contrasts, and whether the published methods are all equally reliable."""
    spaces = cells[~cells["method"].isin(["words", "calibrated"])][["space", "dimensions"]].drop_duplicates()
    for space, dimensions in spaces.itertuples(index=False):
        inside = (cells["space"] == space) & (cells["dimensions"] == dimensions) | (
            cells["method"] == "words"
        )
        own, here = cells[inside], methods.take(np.flatnonzero(inside))
        where = {"space": space, "dimensions": dimensions, "n": methods.n}
        for label, against, first, second in _sides(own):
            weights = _weights(first, second)
            gap = (weights @ here.r).item()
            yield row(
                "chi_square", here.contrast(weights), label=label, against=against, difference=gap, **where
            )
        for label, kinds in (
            ("All published methods", PUBLISHED),
            ("All versions of Inbuilt Rubric", ["inbuilt"]),
        ):
            if len(rows := np.flatnonzero(own["method"].isin(kinds))) > 1:
                yield row("chi_square", here.take(rows).equal(), label=label, **where)


def between(cells: pd.DataFrame, first: Reliabilities, second: Reliabilities) -> Iterator[Row]:
    """Whether the reliabilities, and each contrast, are the same in two assignments."""
    published, n = np.flatnonzero(cells["method"].isin(PUBLISHED)), first.n + second.n
    outcome = first.take(published).equal_to(second.take(published))
    yield row("chi_square", outcome, label="All published methods", n=n)
    singles = [(label, "", np.eye(len(cells))[[i]]) for i, label in enumerate(cells["label"])]
    for label, against, weights in [(a, b, _weights(x, y)) for a, b, x, y in _sides(cells)] + singles:
        gap = (weights @ (first.r - second.r)).item()
        yield row(
            "chi_square", first.equal_to(second, weights), label=label, against=against, difference=gap, n=n
        )


def overall(results: pd.DataFrame) -> pd.DataFrame:
    """Each cell's row with its r over all answers."""
    return results[
        (results["section"] == "cells") & (results["statistic"] == "r") & (results["subset"] == "all")
    ]


def restored(results: pd.DataFrame, labels: list[str]) -> Reliabilities:
    """The correlations of some cells, read back from the results."""
    cells = overall(results).set_index("label").loc[labels]
    links = results[results["section"] == "pairs"]
    upper = links.pivot(index="label", columns="against", values="r_between").reindex(
        index=labels, columns=labels
    )
    half = upper.fillna(0).to_numpy(float)
    return Reliabilities(
        cells["value"].to_numpy(float), half + half.T + np.eye(len(half)), int(cells["n"].iloc[0])
    )
