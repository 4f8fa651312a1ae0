"""The answers that a study can use: readable, and graded by someone."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from rubricspace import stats
from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.errors import InputError
from rubricspace.scoring import Scorer
from rubricspace.text import Tokens, tokenize

MIN_ANSWERS = 5
Range = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Ratings:
    """People's grades, overall and by axis name: a row an answer, a column a rater, NaN for no grade."""

    total: pd.DataFrame
    axes: dict[str, pd.DataFrame] = field(default_factory=dict)
    unused: tuple[tuple[str, str], ...] = ()  # the id and reason of each grade that could not be used
    notes: tuple[str, ...] = ()
    name: str = "not recorded"  # of the set of grades
    range: Range | None = None  # the lowest and highest overall grade possible, if someone has said


@dataclass(frozen=True, eq=False)
class Sample:
    """`answers` has `id`, `text` and `problem`, and shares its index with `ratings`."""

    answers: pd.DataFrame
    ratings: Ratings
    groups: tuple[str, ...] = ()  # the columns of `answers` that put students in groups

    @classmethod
    def of(cls, answers: pd.DataFrame, ratings: Ratings, groups: tuple[str, ...] = ()) -> "Sample":
        """Leave out the unreadable and the ungraded, and list them. A blank answer and a zero both stay."""
        problem = answers["problem"]
        reasons = problem.mask((problem == "") & ratings.total.isna().all(axis=1), "No grade")
        kept = reasons == ""
        if kept.sum() < MIN_ANSWERS:
            raise InputError(
                f"{kept.sum()} of the {len(answers):,} answers have both a readable text and a grade, and a "
                f"comparison needs at least {MIN_ANSWERS}. Add more grades."
            )
        explained = {student for student, _ in ratings.unused}
        dropped = zip(answers["id"][~kept], reasons[~kept], strict=True)
        unused = (*ratings.unused, *(d for d in dropped if d[1] != "No grade" or d[0] not in explained))
        axes = {name: table[kept] for name, table in ratings.axes.items()}
        total = ratings.total[kept].dropna(axis=1, how="all")
        return cls(answers[kept], replace(ratings, total=total, axes=axes, unused=unused), groups)._checked()

    def _checked(self) -> "Sample":
        if np.ptp(self.grades) < 1e-9:
            raise InputError(
                f"Every grade is {self.grades[0]:g}, so there is nothing to agree or disagree with. "
                "Grade some weaker and stronger answers."
            )
        return self

    def within(self, stated: Range | None) -> "Sample":
        """With the lowest and highest grade possible, if the grades fit between them."""
        grades = self.ratings.total.to_numpy(float)
        low, high = np.nanmin(grades), np.nanmax(grades)
        if stated and not -np.inf < stated[0] <= low <= high <= stated[1] < np.inf:
            raise InputError(
                f"The grades run from {low:g} to {high:g}, which does not fit in the range {stated[0]:g} to "
                f"{stated[1]:g}. Give the lowest and the highest grade possible."
            )
        return replace(self, ratings=replace(self.ratings, range=stated))

    def __len__(self) -> int:
        return len(self.answers)

    @cached_property
    def texts(self) -> list[str]:
        return self.answers["text"].tolist()

    @cached_property
    def tokens(self) -> Tokens:
        return tokenize(self.texts)

    @property
    def words(self) -> Ints:
        return self.tokens.lengths

    @cached_property
    def grades(self) -> Floats:
        """The raters' mean."""
        return stats.rater_mean(self.ratings.total.to_numpy(float))

    @property
    def left_out(self) -> pd.DataFrame:
        return pd.DataFrame(self.ratings.unused, columns=["id", "reason"], dtype=str)

    @cached_property
    def thirds(self) -> dict[str, Bools]:
        """The low, middle and high thirds by grade. Equal grades stay together, so sizes may differ."""
        third = np.floor(3 * (pd.Series(self.grades.round(9)).rank().to_numpy() - 0.5) / len(self))
        return {name: third == place for place, name in enumerate(("low", "middle", "high"))}


def calibrating(scorer: Scorer, texts: list[str]) -> Ints:
    """For each text, its place among the scorer's graded answers, or -1. Twins take their places in turn."""
    places: dict[str, list[int]] = {}
    for place, text in enumerate(scorer.calibration.texts if scorer.calibration else ()):
        places.setdefault(" ".join(text.split()), []).append(place)
    found = (places.get(" ".join(text.split()), [-1]) for text in texts)
    return np.array([twins.pop(0) if len(twins) > 1 else twins[0] for twins in found], int)


def honest(scorer: Scorer, texts: list[str], scores: Floats) -> Floats:
    """The scores, but the left-out prediction for each answer that was used to calibrate."""
    if scorer.calibration is None:
        return scores
    places = calibrating(scorer, texts)
    return np.where(places >= 0, scorer.calibration.left_out[places], scores)
