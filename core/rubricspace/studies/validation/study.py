"""A validation. Each table is computed when it is first read."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from rubricspace import stats
from rubricspace.arrays import Floats
from rubricspace.errors import InputError
from rubricspace.files import find_column
from rubricspace.rubric import IDEA_METHODS, Rubric
from rubricspace.rubric.levels import LITTLE
from rubricspace.scoring import Scorer
from rubricspace.spaces.explore import reach_note
from rubricspace.studies.grades import Grades, read_sample
from rubricspace.studies.grades.roles import MAX_GROUPS
from rubricspace.studies.provenance import Provenance, ratings_checksum
from rubricspace.studies.results import GOLDEN, METHOD_NAMES, WORD_COUNT, Row, row, tidy
from rubricspace.studies.sample import Range, Sample, calibrating, honest
from rubricspace.studies.validation import measures
from rubricspace.studies.validation.measures import SCORE
from rubricspace.studies.validation.scale import (
    Paired,
    apparent_range,
    equated,
    from_calibration,
    from_points,
)
from rubricspace.studies.validation.verdict import Verdict, judge

RATERS = "Raters"
COLUMNS: dict[str, type] = {
    **dict.fromkeys(("section", "method", "axis", "rater", "column", "subset", "statistic"), str),
    **dict.fromkeys(("value", "low", "high", "n", "p", "p_holm"), float),
}


def validate(
    scorer: Scorer | Rubric,
    answers: pd.DataFrame,
    grades: Grades = None,
    *,
    raters: Sequence[str] = (),
    groups: Sequence[str] = (),
    scale: Range | None = None,
) -> "Validation":
    """Judge a scorer against people's grades.

    The grades are columns of `answers`, or a table or file `grades`, wide or long, that is joined by id.
    In a list of those, each adds raters or axes.
    `raters` names the columns of grades, `groups` the columns of `answers` to check for fairness, and
    `scale` the lowest and highest grade possible.
    """
    scorer = Scorer(scorer) if isinstance(scorer, Rubric) else scorer
    return Validation.of(scorer, read_sample(scorer.rubric, answers, grades, raters).within(scale), groups)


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
    rubric_version: int | None = None
    taught_by: str = ""  # the name of the grades that calibrated or corrected the scorer
    plain: Scorer | None = None  # the scorer before any corrections, which would give axis grades away
    with_meaning: bool = False  # the model has read the answers, though the scorer does not use it

    @classmethod
    def of(cls, scorer: Scorer, sample: Sample, groups: Sequence[str] = (), taught_by: str = "") -> Self:
        names = (groups,) if isinstance(groups, str) else groups
        columns = tuple(find_column(sample.answers, name) for name in names)
        study = cls(scorer, sample, scorer.score(sample.texts), columns, taught_by=taught_by)
        _ = study.groups  # so that a column that cannot be used is refused here
        return study

    @cached_property
    def provenance(self) -> Provenance:
        scorer = self.scorer
        details = [METHOD_NAMES[scorer.method]]
        details += [f"{scorer.descriptors} descriptors"] * bool(scorer.descriptors)
        details += [f"weighted ({scorer.weighting})"] * (scorer.weighting != "none")
        if scorer.calibration:
            source = f" from {self.taught_by}" * bool(self.taught_by)
            details.append(f"calibrated on {len(scorer.calibration.grades):,} grades{source}")
        else:
            details.append(f"corrected by {self.taught_by}" if self.taught_by else "not calibrated")
        method = ", ".join(details)
        found = Provenance.of(
            self.sample, scorer.rubric, self.rubric_version, method, [scorer.space], reads=self.reads
        )
        return found.model_copy(update={"grades_checksum": ratings_checksum(self.sample)})

    @property
    def reads(self) -> bool:
        return self.with_meaning or self.scorer.method == "meaning"

    @cached_property
    def verdict(self) -> Verdict:
        return judge(self.overall)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Every statistic, one to a row, with where it came from."""
        parts = [self.overall, self.golden, self.raters, self.axes, self.thirds, self.groups, self.methods]
        return self.provenance.stamped(pd.concat(parts, ignore_index=True))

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
        reach = reach_note(self.scorer.rubric, self.scorer.space)
        return [*notes, *self.sample.ratings.notes, self.paired.note, *rounding, *filter(None, [reach])]

    @cached_property
    def _scores(self) -> Floats:
        return honest(self.scorer, self.sample.texts, self.scores["score"].to_numpy(float))

    @cached_property
    def paired(self) -> Paired:
        ratings = self.sample.ratings.total.to_numpy(float)
        if self.scorer.scale is None:
            return equated(self._scores, ratings)
        if self.scorer.calibration:
            stated = self.sample.ratings.range if self.scorer.calibration.ends else None  # both are known
            return from_calibration(self._scores, self.scorer.scale, ratings, stated)
        return from_points(self._scores, self.scorer.points, ratings, self.sample.ratings.range)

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
    def methods(self) -> pd.DataFrame:
        """Each method by the rubric alone, in the scorer's space, with Williams's test against the best."""
        found = self._each_method()
        grades, words = self.sample.grades, self.sample.words
        compared = stats.Reliabilities.of(np.array(list(found.values())), grades)
        best = int(np.nan_to_num(compared.r, nan=-2).argmax())
        rows: list[Row] = []
        for place, (name, scores) in enumerate(found.items()):
            rows += measures.order(scores, grades, words, method=name)
            if place != best:
                test = compared.pair(place, best)
                rows.append(row("williams_t", test, n=len(grades), method=name, rater=list(found)[best]))
        return _section("methods", rows)

    def _each_method(self) -> dict[str, Floats]:
        own, found = self.scorer, {}
        for method in ["meaning"] * self.reads + ["coverage", "inbuilt"]:
            if method == own.method and not (own.calibration or self.taught_by):
                found[METHOD_NAMES[method]] = self._scores
                continue
            with suppress(InputError):  # as Inbuilt Rubric where two axes coincide
                scorer = Scorer(own.rubric, method, descriptors=own.descriptors, space=own.space)
                found[METHOD_NAMES[method]] = scorer.score(self.sample.texts)["score"].to_numpy(float)
        if not np.isnan(self._golden).all():
            found[GOLDEN] = self._golden
        return found | {WORD_COUNT: np.log1p(self.sample.words)}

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
    def _by_axis(self) -> dict[str, Paired]:
        """Each graded axis's scores, on the scale of its grades."""
        graded = {name for name, table in self.sample.ratings.axes.items() if table.notna().any(axis=None)}
        axes = [
            axis for axis in self.scorer.axes if axis.name in graded and f"axis:{axis.name}" in self.scores
        ]
        return {axis.name: self._axis_paired(axis.name, axis.points) for axis in axes}

    @cached_property
    def _plain(self) -> pd.DataFrame:
        return self.plain.score(self.sample.texts) if self.plain else self.scores

    def _axis_paired(self, name: str, points: float) -> Paired:
        scores, ratings = (
            self._plain[f"axis:{name}"].to_numpy(float),
            self.sample.ratings.axes[name].to_numpy(float),
        )
        return (
            from_points(scores, points, ratings)
            if self.scorer.method in IDEA_METHODS
            else equated(scores, ratings)
        )

    @cached_property
    def ideas(self) -> pd.DataFrame:
        """A row for each answer and graded axis, under `meaning` and `coverage`.

        It has `id`, `axis`, `grade`, `score`, and whether the idea is `present` by the grade and `found`
        by the score. Either takes a third of the way up the scale.
        """
        parts = []
        for axis in self.scorer.axes if self.scorer.method in IDEA_METHODS else ():
            if paired := self._by_axis.get(axis.name):
                low, high = apparent_range(paired.ratings, axis.points)
                least = low + LITTLE * (high - low) - 1e-9
                both = self.sample.answers[["id"]].assign(
                    axis=axis.name, grade=paired.grades, score=paired.scores
                )
                parts.append(both.assign(present=both["grade"] >= least, found=both["score"] >= least))
        none = pd.DataFrame(columns=["id", "axis", "grade", "score", "present", "found"])
        return pd.concat(parts or [none]).dropna(subset="grade")

    @property
    def misses(self) -> pd.DataFrame:
        """The `ideas` on which score and grade disagree."""
        return self.ideas[self.ideas["present"] != self.ideas["found"]]

    @cached_property
    def axes(self) -> pd.DataFrame:
        rows: list[Row] = []
        for name, paired in self._by_axis.items():
            rows += self._measures(self._plain[f"axis:{name}"].to_numpy(float), paired, axis=name)
            if len(ideas := self.ideas[self.ideas["axis"] == name]):
                found, present = (ideas[column].to_numpy(bool) for column in ("found", "present"))
                rows += measures.detection(found, present, method=SCORE, axis=name)
            rows += measures.among_raters(paired.ratings, method=RATERS, axis=name)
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
        """The columns that put these students in a few groups."""
        most = min(MAX_GROUPS, len(self.sample) // 2)
        return [title for title in self.sample.groups if 1 < self.sample.answers[title].nunique() < most]

    def by_group(self, column: str) -> pd.DataFrame:
        members = self.sample.answers[column]
        return _section("groups", measures.groups(self.paired, self.sample.words, members))

    def _measures(self, scores: Floats, paired: Paired, **labels: str) -> Iterator[Row]:
        yield from measures.order(scores, paired.grades, self.sample.words, method=SCORE, **labels)
        yield from measures.level(paired, method=SCORE, **labels)
        yield from measures.baseline(paired.grades, self.sample.words, **labels)


def _section(name: str, rows: Iterable[Row]) -> pd.DataFrame:
    return tidy(name, rows, COLUMNS)
