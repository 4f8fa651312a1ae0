"""The rows of a validation's tables."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rubricspace import stats
from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.errors import InputError
from rubricspace.studies.grades.roles import MAX_GROUPS
from rubricspace.studies.results import WORD_COUNT, Row, row
from rubricspace.studies.validation.scale import Paired

SCORE = "Score"
NO_GROUP = "(empty)"


def order(scores: Floats, grades: Floats, words: Ints, **labels: str) -> Iterator[Row]:
    """Whether scores rank the answers as the grades do."""
    yield row("r", stats.pearson(scores, grades), **labels)
    yield row("spearman", stats.spearman(scores, grades), **labels)
    yield row("r_beyond_length", stats.beyond_length(scores, grades, words), **labels)


def baseline(grades: Floats, words: Ints, **labels: str) -> Iterator[Row]:
    yield row("r", stats.pearson(np.log1p(words), grades), method=WORD_COUNT, **labels)
    yield row("spearman", stats.spearman(words, grades), method=WORD_COUNT, **labels)


def level(paired: Paired, **labels: str) -> Iterator[Row]:
    """Whether scores land on the grades."""
    grades, rounded, ratings = paired.grades, paired.rounded, paired.ratings
    kappa = stats.qwk(rounded, grades)
    yield row("qwk", kappa, **labels)
    yield from _agreement(rounded[:, None], ratings, paired.step, n=kappa.n, **labels)
    yield row("rmse", stats.rmse(paired.scores, grades), n=kappa.n, **labels)
    if not paired.equated:
        yield row("smd", stats.smd(paired.scores, grades), **labels)
    if _graded_twice(ratings):
        yield row("prmse", stats.prmse(paired.scores, ratings), n=kappa.n, **labels)
        yield row("qwk_loss", stats.qwk_loss(rounded, ratings), **labels)


def detection(found: Bools, present: Bools, **labels: str) -> Iterator[Row]:
    """How many of the answers in which an idea is `found` have it, and the other way round."""
    hits = int((found & present).sum())
    yield row("precision", stats.share(hits, int(found.sum())), **labels)
    yield row("recall", stats.share(hits, int(present.sum())), **labels)


def among_raters(ratings: Floats, **labels: str) -> Iterator[Row]:
    """The raters' agreement with each other, over every pair of grades that an answer has."""
    if not (n := _graded_twice(ratings)):
        return
    first, second = (side.ravel() for side in stats.rater_pairs(ratings))
    for name, value in zip(("icc_single", "icc_mean"), stats.icc(ratings), strict=True):
        yield row(name, value, n=n, **labels)
    yield row("r", stats.pearson(first, second).value, n=n, **labels)
    yield row("qwk", stats.qwk(first, second).value, n=n, **labels)
    yield from _agreement(first, second, stats.step_of(ratings), n=n, **labels)


def _graded_twice(ratings: Floats) -> int:
    return int((np.isfinite(ratings).sum(axis=1) > 1).sum())


def _agreement(x: Floats, y: Floats, step: float | None, **labels: object) -> Iterator[Row]:
    if step:
        yield row("exact", stats.agreement(x, y), **labels)
        yield row("adjacent", stats.agreement(x, y, step), **labels)


def groups(paired: Paired, words: Ints, members: "pd.Series[str]") -> Iterator[Row]:
    """Whether scores place a group higher or lower among all answers than the grades do."""
    names = members.fillna("").astype(str).str.strip().replace("", NO_GROUP).to_numpy()
    if len(distinct := sorted(set(names))) > MAX_GROUPS:
        raise InputError(
            f'The column "{members.name}" has {len(distinct):,} different values and the limit is '
            f"{MAX_GROUPS}. Choose a column that puts students in a few groups."
        )
    scores, grades = paired.scores, paired.grades
    gaps = stats.standardised(scores) - stats.standardised(grades)
    for name in distinct:
        inside, labels = names == name, {"method": SCORE, "column": str(members.name), "subset": name}
        yield row("mean_grade", grades[inside].mean(), n=inside.sum(), **labels)
        yield row("mean_score", scores[inside].mean(), n=inside.sum(), **labels)
        yield row("dsm", stats.mean(gaps[inside]), p=stats.welch(gaps[inside], gaps[~inside]).p, **labels)
        yield from order(scores[inside], grades[inside], words[inside], **labels)
        yield from baseline(grades[inside], words[inside], column=str(members.name), subset=name)
