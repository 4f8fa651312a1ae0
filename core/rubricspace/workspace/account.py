"""The one account of a mark: a verdict on each criterion, and named lines that take their sum to the mark."""

import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, Self

from pydantic import FiniteFloat

from rubricspace.workspace.scale import Scale

Kind = Literal["rule", "learned", "own", "earlier", "worked out"]
BEST_OF = "Only the best {} ideas count"
FLOOR = "A score is never below 0"
NAMES: dict[Kind, str] = {
    "learned": "To match how you mark",
    "own": "Your adjustment",
    "earlier": "Marked under an earlier rubric",
    "worked out": "Rounding",
}
_JUDGED = ("own", "learned", "earlier")
_NOTHING = 1e-4  # points


@dataclass(frozen=True)
class Verdict:
    """A share of one criterion's points. It has none while nobody, machine or person, has read the answer."""

    id: str
    name: str
    kind: str  # "idea", "detail", "misconception", or "hand" for one that only a person marks
    worth: FiniteFloat
    share: FiniteFloat | None = None
    own: bool = False  # a person gave it

    @property
    def points(self) -> float:
        return (self.share or 0) * self.worth * (-1 if self.kind == "misconception" else 1) + 0.0


@dataclass(frozen=True)
class Line:
    """Points beside the verdicts: by a rule of the rubric, by a judgement, or worked out from the rest."""

    name: str
    points: FiniteFloat
    kind: Kind = "rule"


@dataclass(frozen=True)
class Account:
    """The verdicts' points and the lines' add up to `mark`, which is on `scale`.

    ui/grading/panel/account.js follows `revised` step for step, so that the panel answers at once.
    """

    scale: Scale
    verdicts: tuple[Verdict, ...] = ()
    lines: tuple[Line, ...] = ()
    best_of: int | None = None
    mark: FiniteFloat | None = None

    @property
    def full(self) -> float:
        """The points that make the best mark."""
        return self._counted([(v.kind, v.worth) for v in self.verdicts if v.kind != "misconception"])

    @property
    def weighting(self) -> str:
        """A short code that changes with the criteria, their points and "best of". Empty with no criteria."""
        worth = sorted((verdict.id, verdict.kind, float(verdict.worth)) for verdict in self.verdicts)
        return f"{zlib.crc32(ascii((worth, self.best_of)).encode()):08x}" if worth else ""

    @property
    def earned(self) -> float:
        """The points of the verdicts alone."""
        return self._counted([(verdict.kind, verdict.points) for verdict in self.verdicts])

    @property
    def total(self) -> float:
        return sum(verdict.points for verdict in self.verdicts) + sum(line.points for line in self.lines)

    @property
    def complete(self) -> bool:
        """Whether every criterion has a verdict."""
        return bool(self.verdicts) and all(verdict.share is not None for verdict in self.verdicts)

    @property
    def awaited(self) -> list[Verdict]:
        """The criteria that only a person marks, and that nobody has. With any, no new mark can be given."""
        return [verdict for verdict in self.verdicts if verdict.kind == "hand" and verdict.share is None]

    @property
    def scored(self) -> Self:
        """Without the criteria that only a person marks."""
        return replace(self, verdicts=tuple(verdict for verdict in self.verdicts if verdict.kind != "hand"))

    @property
    def is_read(self) -> bool:
        """Whether every criterion but the `awaited` has a verdict."""
        return bool(self.verdicts) and all(v.share is not None or v.kind == "hand" for v in self.verdicts)

    @property
    def adds_up(self) -> bool:
        """Whether the verdicts make the mark by themselves, rounding aside."""
        if not self.complete or self.mark is None:
            return False
        worked_out = all(line.kind == "worked out" for line in self.lines)
        return worked_out or self.mark_for(self.earned) == self.mark

    def has(self, kind: Kind) -> bool:
        return any(line.kind == kind for line in self.lines)

    def mark_for(self, points: float) -> float:
        return _mark_at(self.scale, round(points, 6) / self.full)

    def settled(self, mark: float, kind: Kind, name: str = "") -> Self:
        """With this mark. A line of this kind makes up the difference, unless that is only rounding."""
        if not self.complete:
            return replace(self, lines=(), mark=mark)
        account = self.with_lines(self._given())
        if account.mark_for(account.total) == mark:
            kind, name = "worked out", ""
        line = Line(name or NAMES[kind], self.scale.share_of(mark) * self.full - account.total, kind)
        same = sum(other.points for other in account.lines if other.name == line.name)
        lines = [other for other in account.lines if other.name != line.name]
        return replace(account, lines=_some([*lines, replace(line, points=line.points + same)]), mark=mark)

    def revised(
        self, shares: Mapping[str, float], dropped: Collection[str] = (), typed: float | None = None
    ) -> Self:
        """After a person has given verdicts and struck out lines. The mark follows, unless one is `typed`."""
        account = self
        if shares or dropped:
            verdicts = (
                replace(v, share=shares[v.id], own=True) if v.id in shares else v for v in self.verdicts
            )
            account = replace(self, verdicts=tuple(verdicts))
            if typed is None or account.complete:
                account = account._followed(dropped)
        if typed is None or typed == account.mark:
            return account
        return account.with_lines(account._given(*_JUDGED)).settled(typed, "own")

    def recomputed(self) -> Self:
        """With the mark that its verdicts make under the present rubric."""
        return self if self.awaited else self._summed(self._given("earlier"))

    def with_lines(self, lines: Sequence[Line]) -> Self:
        """With these lines, and those that are worked out from them."""
        uncounted = self.earned - sum(verdict.points for verdict in self.verdicts)
        rules = [line for line in lines if line.kind == "rule"]
        below = min(self.earned + sum(line.points for line in rules), 0)
        best_of, floor = (
            Line(BEST_OF.format(self.best_of), uncounted, "worked out"),
            Line(FLOOR, -below, "worked out"),
        )
        return replace(
            self, lines=_some([best_of, *rules, floor, *(line for line in lines if line.kind in _JUDGED)])
        )

    def _followed(self, dropped: Collection[str]) -> Self:
        """A guess at a person's judgement goes once they have judged every idea, or given all or nothing."""
        if self.awaited:
            return replace(
                self.with_lines([each for each in self._given() if each.name not in dropped]), mark=None
            )
        account = replace(self, verdicts=tuple(replace(v, share=v.share or 0.0) for v in self.verdicts))
        judged = all(verdict.own for verdict in account.verdicts if verdict.kind != "misconception")
        scored = account.scored  # a level for style alone says nothing of the ideas
        if scored == account or any(verdict.own for verdict in scored.verdicts):
            judged |= not _NOTHING < scored.earned < scored.full - _NOTHING
        lines = account._given(*["learned"] * judged)
        return account._summed([line for line in lines if line.name not in dropped])

    def _summed(self, lines: list[Line]) -> Self:
        """With the mark that the verdicts and these lines make. No judgement takes it off the scale."""
        total = self.with_lines(lines).total
        beyond = total - min(max(total, 0), self.full)
        for index, line in enumerate(lines):
            if line.kind in _JUDGED and line.points * beyond > 0:
                cut = min(line.points, beyond, key=abs)
                lines[index], beyond = replace(line, points=line.points - cut), beyond - cut
        account = self.with_lines(lines)
        return account.settled(account.mark_for(account.total), "worked out")

    def _given(self, *without: str) -> list[Line]:
        return [line for line in self.lines if line.kind not in ("worked out", *without)]

    def _counted(self, points: Sequence[tuple[str, float]]) -> float:
        ideas = sorted(value for kind, value in points if kind == "idea")
        others = (value for kind, value in points if kind != "idea")
        return round(sum(ideas[-(self.best_of or 0) :]) + sum(others), 6)


@lru_cache(maxsize=4096)
def _mark_at(scale: Scale, share: float) -> float:
    return float(scale.snap(scale.mark_at(share)))


def _some(lines: Iterable[Line]) -> tuple[Line, ...]:
    return tuple(
        Line(line.name, round(line.points, 6), line.kind) for line in lines if abs(line.points) > _NOTHING
    )
