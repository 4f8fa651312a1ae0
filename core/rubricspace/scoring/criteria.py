"""What a score is made of: criteria, the share of each that an answer has, and named lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import pandas as pd

from rubricspace.rubric import Axis, Rubric

DETAIL = "detail"


@dataclass(frozen=True)
class Criterion:
    id: str
    name: str
    kind: Literal["idea", "detail", "misconception"]
    points: float  # that it earns or, for a misconception, costs
    statement: str = ""
    hint: str = ""


class Verdicts(NamedTuple):
    """A row a text. The ideas and Detail, less the misconceptions, plus the lines make the score."""

    shares: pd.DataFrame  # by criterion id, from 0 to 1
    lines: pd.DataFrame  # by reason, in points


def detail_axis(rubric: Rubric) -> Axis:
    return Axis(id=DETAIL, name="Detail", points=rubric.detail)


def criteria_of(rubric: Rubric, axes: Sequence[Axis], statements: Sequence[str]) -> tuple[Criterion, ...]:
    ideas = [
        Criterion(axis.id, axis.name, "idea", axis.points, statement, axis.hint)
        for axis, statement in zip(axes, statements, strict=True)
    ]
    detail = [Criterion(DETAIL, "Detail", "detail", rubric.detail)] if rubric.detail else []
    wrong = [
        Criterion(axis.id, axis.name, "misconception", axis.points, "".join(axis.examples[:1]), axis.hint)
        for axis in rubric.misconceptions
    ]
    return (*ideas, *detail, *wrong)


def misconception_line(axis: Axis) -> str:
    return f"Misconception: {axis.name}"
