"""Running a design on graded answers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import pandas as pd

from rubricspace.errors import InputError
from rubricspace.rubric import IDEA_METHODS, Rubric
from rubricspace.scoring import Scorer
from rubricspace.scoring.ideas.golden_axes import ideas_of
from rubricspace.spaces import Space
from rubricspace.stats import Reliabilities
from rubricspace.studies.experiments import tables
from rubricspace.studies.experiments.ablation import ablation
from rubricspace.studies.experiments.grid import Cell, Grid, Progress
from rubricspace.studies.experiments.learning import learning_curve, sizes
from rubricspace.studies.experiments.plan import ExperimentPlan
from rubricspace.studies.read_ahead import Keep, read_ahead
from rubricspace.studies.results import METHOD_NAMES, WORD_COUNT
from rubricspace.studies.sample import Sample, honest

_Item = TypeVar("_Item")


def run(
    rubric: Rubric,
    sample: Sample,
    plan: ExperimentPlan,
    spaces: Sequence[Space],
    graded: pd.DataFrame,
    report: Progress,
    keep: Keep,
) -> pd.DataFrame:
    """The tidy results. `graded` has the `text` and `grade` of answers that calibrate one more method."""

    def read(scorer: Scorer, texts: Sequence[str] = sample.texts) -> None:
        read_ahead(scorer, texts, lambda done, of: report("Reading", done / of), keep)

    scorer = _studied(rubric, plan, spaces[0], len(graded) > 0)
    points = len(sizes(len(sample))) if plan.learning_curve else 0
    grids = list(_grids(rubric, sample, plan, spaces, read))
    expected = plan.size + 2 * len(grids)
    cells = list(_reported((cell for grid in grids for cell in grid.cells()), "Scoring", expected, report))
    versions = [cell for cell in cells if cell.factors["method"] in plan.methods]
    if all(cell.problem for cell in versions):
        raise InputError(versions[-1].problem)
    cells.append(Cell(WORD_COUNT, {"method": "words"}, np.log1p(sample.words)))
    if scorer:
        read(scorer, [*graded["text"], *sample.texts])
    if scorer and len(graded):
        cells.append(_calibrated(scorer, sample, graded))
    parts = _compared(cells, sample)
    if scorer and plan.ablation:
        descriptors = sum(len(axis.descriptors) for axis in scorer.axes)
        rows = _reported(ablation(scorer, sample, read), "Leaving out each descriptor", descriptors, report)
        parts.append(tables.section("ablation", rows))
    if scorer and plan.learning_curve:
        scorers = [scorer] + [Scorer(rubric, "holistic", space=spaces[0])] * (scorer.method != "holistic")
        curve = learning_curve(scorers, sample, plan.draws, plan.seed)
        steps = _reported(curve, "Calibrating on more and more grades", points * len(scorers), report)
        parts.append(tables.section("learning", (row for step in steps for row in step)))
    return pd.concat(parts, ignore_index=True)


def _studied(rubric: Rubric, plan: ExperimentPlan, space: Space, graded: bool) -> Scorer | None:
    """The scorer to calibrate or to leave descriptors out of, in the first space and weighting."""
    method = plan.method or rubric.method
    if plan.ablation and method not in ("inbuilt", *IDEA_METHODS):
        raise InputError(
            f"{METHOD_NAMES[method]} has no descriptors to leave out. Use meaning, coverage or inbuilt."
        )
    if plan.ablation or plan.learning_curve or graded:
        return Scorer(rubric, method, plan.weighting[0], space=space)
    if plan.method == "holistic":
        raise InputError("The holistic method scores from graded answers. Add --graded or --learning-curve.")
    return None


def _grids(
    rubric: Rubric,
    sample: Sample,
    plan: ExperimentPlan,
    spaces: Sequence[Space],
    read: Callable[[Scorer], None],
) -> Iterator[Grid]:
    """One for each space and each number of dimensions that makes a different space of it."""
    axes = rubric.axes or ideas_of(rubric.golden, rubric.language)
    for space in spaces:
        cuts = [space.first(count) if count else space for count in plan.dimensions]
        for size, cut in {cut.dimensions: cut for cut in cuts}.items():
            details = [space.name] * (len(spaces) > 1) + [f"{size} dimensions"] * (size < space.dimensions)
            yield Grid(rubric, axes, cut, ", ".join(details), sample, plan, read)


def _calibrated(scorer: Scorer, sample: Sample, graded: pd.DataFrame) -> Cell:
    calibrated = scorer.calibrate(graded["text"].tolist(), graded["grade"].tolist())
    scores = honest(calibrated, sample.texts, calibrated.score(sample.texts)["score"].to_numpy(float))
    factors = {
        "method": "calibrated",
        "space": calibrated.space.name,
        "dimensions": calibrated.space.dimensions,
    }
    return Cell(f"{METHOD_NAMES[calibrated.method]}, calibrated", factors | {"graded": len(graded)}, scores)


def _compared(cells: list[Cell], sample: Sample) -> list[pd.DataFrame]:
    """A cell that could not score, or gave every answer one score, is listed and takes part in no test."""
    listed = tables.section("cells", tables.reliabilities(cells, sample))
    overall = tables.overall(listed)
    methods = Reliabilities.of(np.array([cell.scores for cell in cells]), sample.grades)
    usable = np.flatnonzero(np.isfinite(methods.r))
    overall, methods = overall.iloc[usable], methods.take(usable)
    tests = tables.section("tests", tables.tests(overall, methods))
    return [listed, tests, tables.section("pairs", tables.pairs(overall["label"].tolist(), methods))]


def _reported(items: Iterable[_Item], stage: str, total: int, report: Progress) -> Iterator[_Item]:
    report(stage, 0)
    for done, item in enumerate(items, 1):
        report(stage, min(done / total, 1))
        yield item
