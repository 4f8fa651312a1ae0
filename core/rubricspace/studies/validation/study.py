"""A validation. Each table is computed when it is first read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from rubricspace import stats
from rubricspace.arrays import Floats
from rubricspace.errors import InputError
from rubricspace.files import find_column
from rubricspace.rubric import IDEA_METHODS, Rubric
from rubricspace.scoring import Scorer
from rubricspace.studies.ratings import read_sample
from rubricspace.studies.results import GOLDEN, METHOD_NAMES, Row, row, tidy
from rubricspace.studies.sample import Sample, calibrating, honest
from rubricspace.studies.validation import measures
from rubricspace.studies.validation.measures import SCORE
from rubricspace.studies.validation.scale import Paired, Range, equated, from_calibration, from_points
from rubricspace.studies.validation.verdict import Verdict, judge

RATERS = "Raters"
COLUMNS: dict[str, type] = {
    **dict.fromkeys(("section", "method", "axis", "rater", "column", "subset", "statistic"), str),
    **dict.fromkeys(("value", "low", "high", "n", "p", "p_holm"), float),
}


def validate(
    scorer: Scorer | Rubric,
    answers: pd.DataFrame,
    grades: pd.DataFrame | str | Path | None = None,
    *,
    raters: Sequence[str] = (),
    groups: Sequence[str] = (),
    scale: Range | None = None,
) -> "Validation":
    """Judge a scorer against people's grades.

    The grades are columns of `answers`, or a table or file `grades`, wide or long, that is joined by id.
    `raters` names the columns of grades, `groups` the columns of `answers` to check for fairness, and
    `scale` the lowest and highest grade possible.
    """
    scorer = Scorer(scorer) if isinstance(scorer, Rubric) else scorer
    sample = read_sample(scorer.rubric, answers, grades, raters)
    names = (groups,) if isinstance(groups, str) else groups
    columns = tuple(find_column(sample.answers, name) for name in names)
    study = Validation(scorer, sample, scorer.score(sample.texts), columns, scale)
    _ = study.paired, study.groups  # so that a range or a column that cannot be used is refused here
    return study


def golden_summary(scorer: Scorer, texts: Sequence[str | None]) -> Floats:
    """Golden Summary's scores in the scorer's space, or NaN if the rubric has no usable golden summary."""
    try:
        return Scorer(scorer.rubric, "golden", space=scorer.space).score(texts)["score"].to_numpy(float)
    except InputError:
        return np.full(len(texts), np.nan)


@dataclass(frozen=True, eq=False)
class Validation:
    """`scores` is `scorer.score(sample.texts)`."""

    scorer: Scorer
    sample: Sample
    scores: pd.DataFrame
    group_columns: tuple[str, ...] = ()
    scale: Range | None = None

    @cached_property
    def verdict(self) -> Verdict:
        return judge(self.overall)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Every statistic, one to a row."""
        parts = [self.overall, self.golden, self.raters, self.axes, self.thirds, self.groups]
        return pd.concat(parts, ignore_index=True)

    @property
    def left_out(self) -> pd.DataFrame:
        return self.sample.left_out

    @cached_property
    def notes(self) -> list[str]:
        """What was compared with what."""
        method, step = METHOD_NAMES[self.scorer.method], self.paired.step
        notes = [f'{len(self.sample):,} answers, scored by {method} in the space "{self.scorer.space.name}".']
        if used := (calibrating(self.scorer, self.sample.texts) >= 0).sum():
            notes.append(f"The {used:,} that calibrate count by their left-out predictions.")
        rounding = [f"For QWK and agreement, scores are rounded to steps of {step:g}."] if step else []
        return [*notes, *self.sample.ratings.notes, self.paired.note, *rounding]

    @cached_property
    def _scores(self) -> Floats:
        return honest(self.scorer, self.sample.texts, self.scores["score"].to_numpy(float))

    @cached_property
    def paired(self) -> Paired:
        ratings = self.sample.ratings.total.to_numpy(float)
        if self.scorer.scale is None:
            return equated(self._scores, ratings)
        if self.scorer.calibration:
            return from_calibration(self._scores, self.scorer.scale, ratings)
        return from_points(self._scores, self.scorer.points, ratings, self.scale)

    @cached_property
    def _golden(self) -> Floats:
        return golden_summary(self.scorer, self.sample.texts)

    @cached_property
    def answers(self) -> pd.DataFrame:
        """For each answer: id, grade, score on the grades' scale, difference, bands, words and golden."""
        paired, sample = self.paired, self.sample
        return sample.answers[["id"]].assign(
            grade=sample.grades,
            score=paired.scores,
            difference=paired.scores - sample.grades,
            grade_band=stats.to_step(sample.grades, paired.band),
            score_band=stats.to_step(paired.scores, paired.band),
            words=sample.words,
            golden=self._golden,
        )

    @cached_property
    def overall(self) -> pd.DataFrame:
        """Scores and the word count against the raters' mean."""
        return _section("overall", self._measures(self._scores, self.paired))

    @cached_property
    def golden(self) -> pd.DataFrame:
        """Golden Summary against the raters' mean, and the scores against Golden Summary."""
        if np.isnan(self._golden).all():
            return _section("golden", [])
        rows = measures.order(self._golden, self.sample.grades, self.sample.words, method=GOLDEN)
        together = stats.pearson(self._scores, self._golden)
        return _section("golden", [*rows, row("r", together, method=SCORE, rater=GOLDEN)])

    @cached_property
    def raters(self) -> pd.DataFrame:
        """The raters against each other, and the scores against each rater."""
        total = self.sample.ratings.total
        rows = list(measures.among_raters(self.paired.ratings, method=RATERS))
        for rater in total if total.shape[1] > 1 else ():
            own = replace(self.paired, ratings=total[[rater]].to_numpy(float))
            rows += self._measures(self._scores, own, rater=str(rater))
        return _section("raters", rows)

    @cached_property
    def axes(self) -> pd.DataFrame:
        rows: list[Row] = []
        for axis in self.scorer.axes:
            table, column = self.sample.ratings.axes.get(axis.name), f"axis:{axis.name}"
            if table is None or column not in self.scores or table.isna().all(axis=None):
                continue
            scores, ratings = self.scores[column].to_numpy(float), table.to_numpy(float)
            if self.scorer.method in IDEA_METHODS:
                paired = from_points(scores, axis.points, ratings)
            else:
                paired = equated(scores, ratings)
            rows += self._measures(scores, paired, axis=axis.name)
            rows += measures.among_raters(ratings, method=RATERS, axis=axis.name)
        return _section("axes", rows)

    @cached_property
    def thirds(self) -> pd.DataFrame:
        grades, words = self.sample.grades, self.sample.words
        rows: list[Row] = []
        for name, part in self.sample.thirds.items():
            rows += measures.order(self._scores[part], grades[part], words[part], method=SCORE, subset=name)
            rows += measures.baseline(grades[part], words[part], subset=name)
            if not self.golden.empty:
                rows.append(
                    row("r", stats.pearson(self._golden[part], grades[part]), method=GOLDEN, subset=name)
                )
        return _section("thirds", rows)

    @cached_property
    def groups(self) -> pd.DataFrame:
        return pd.concat([_section("groups", []), *map(self.by_group, self.group_columns)], ignore_index=True)

    @cached_property
    def group_choices(self) -> list[str]:
        """The columns that put students in a few groups, other than grades."""
        answers, most = self.sample.answers, min(measures.MAX_GROUPS, len(self.sample) // 2)
        taken = {"id", "text", "grade", *self.sample.ratings.total}
        titles = [title for title in answers if title not in taken and not str(title).startswith("axis:")]
        return [str(title) for title in titles if 1 < answers[title].nunique() < most]

    def by_group(self, column: str) -> pd.DataFrame:
        members = self.sample.answers[column]
        return _section("groups", measures.groups(self.paired, self.sample.words, members))

    def _measures(self, scores: Floats, paired: Paired, **labels: str) -> Iterator[Row]:
        yield from measures.order(scores, paired.grades, self.sample.words, method=SCORE, **labels)
        yield from measures.level(paired, method=SCORE, **labels)
        yield from measures.baseline(paired.grades, self.sample.words, **labels)


def _section(name: str, rows: Iterable[Row]) -> pd.DataFrame:
    return tidy(name, rows, COLUMNS)
