"""One mark as it is saved: its grade, the scale that it was given on, and what it rests on."""

import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import FiniteFloat, TypeAdapter

from rubricspace.workspace.account import Line
from rubricspace.workspace.scale import Scale
from rubricspace.workspace.storage.database import insert

COLUMNS = "status, grade, account, comment, proposal, worst, best, rubric_version, method, scoring, step"
BLANK_ANSWER = "Blank answer"  # the `scoring` of the marks that an exam's blanks get all at once


@dataclass(frozen=True)
class Pointed:
    """A person's word that the characters from `start` to `end` of an answer do or do not state an idea."""

    criterion: str
    start: int
    end: int
    states: bool


@dataclass(frozen=True)
class Basis:
    """What a mark rests on, in shares, which keep their meaning when the rubric's points change."""

    shares: dict[str, FiniteFloat] = field(default_factory=dict)  # by criterion
    own: tuple[str, ...] = ()  # the criteria whose share a person gave
    lines: tuple[Line, ...] | None = None  # in shares of the full points; None if only a total was given
    weighting: str = ""  # of the rubric under which the shares and lines make the mark, if that is known
    sentences: tuple[Pointed, ...] = ()
    notes: tuple[str, ...] = ()  # the flags that the student is to be told of


BASIS = TypeAdapter(Basis)


class Origin(NamedTuple):
    """What made the proposal that a mark was given on."""

    rubric_version: int
    method: str = ""
    scoring: str = ""


@dataclass(frozen=True)
class Mark:
    """A person's grade is confirmed. A proposal that was taken unread, by "accept all", is accepted."""

    key: str
    status: Literal["confirmed", "accepted", "cleared"]
    ends: tuple[float, float]  # the worst and the best mark of the scale that it was given on
    step: float | None
    origin: Origin
    grade: float | None = None
    proposal: float | None = None
    basis: Basis = field(default_factory=Basis)
    comment: str = ""
    reason: str = ""

    @property
    def is_chosen_number(self) -> bool:
        """False for a mark that came from levels, or from a proposal that nobody read."""
        lines = self.basis.lines
        if self.status == "accepted":  # in format 1, calibration could turn proposals round by itself
            return lines is None and ", calibrated on " in self.origin.scoring
        return not self.basis.own or lines is None or any(line.kind == "own" for line in lines)

    def keeps_number_on(self, scale: Scale) -> bool:
        """Whether `scale` turns the mark's own round, and its number, which a person chose, is to stay."""
        return self.ends == scale.ends[::-1] and self.is_chosen_number

    def turned(self) -> Self:
        """The same number, with the best and the worst mark changing places."""
        return replace(self, ends=self.ends[::-1], basis=replace(self.basis, lines=None))


def add_marks(connection: sqlite3.Connection, assignment: str, change: int, marks: Iterable[Mark]) -> None:
    def row(mark: Mark) -> tuple[object, ...]:
        basis = BASIS.dump_json(mark.basis, exclude_defaults=True).decode()
        given = (mark.key, mark.status, mark.grade, basis, mark.comment, mark.proposal)
        return assignment, change, *given, *mark.ends, *mark.origin, mark.step, mark.reason

    insert(connection, "marks", map(row, marks))


def mark_from(key: str, row: Sequence[Any]) -> Mark:
    """From a row with the `COLUMNS`."""
    status, grade, basis, comment, proposal, worst, best, *origin, step = row[:11]
    step, proposal = (None if pd.isna(value) else value for value in (step, proposal))
    given = (grade, proposal, BASIS.validate_json(basis), comment)
    return Mark(key, status, (worst, best), step, Origin(*origin), *given)


def on_scale(scale: Scale, grades: Any, worst: Any, best: Any, step: Any) -> Any:
    """Grades that were given on another scale are converted, and rounded to this one's steps."""
    converted = scale.convert(grades, worst, best)
    same = (worst == scale.ends[0]) & (best == scale.ends[1]) & ((step == scale.step) | np.isnan(step))
    return np.where(same, converted, scale.snap(converted))
