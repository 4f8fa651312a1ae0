"""Where an account comes from: a scorer's verdicts, or a saved mark seen under the present rubric."""

import math
from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from rubricspace.rubric import Rubric
from rubricspace.scoring import Scorer
from rubricspace.stats import to_step
from rubricspace.workspace import scorers
from rubricspace.workspace.account import BEST_OF, FLOOR, NAMES, Account, Kind, Line, Verdict
from rubricspace.workspace.scale import Scale
from rubricspace.workspace.storage.mark_rows import Mark

_ACCEPTED = "Accepted from an earlier proposal"


def blank_account(scorer: Scorer, scale: Scale) -> Account:
    """The criteria that a scorer has verdicts on."""
    verdicts = (Verdict(each.id, each.name, each.kind, each.points) for each in scorer.criteria)
    return Account(scale, tuple(verdicts), best_of=scorer.rubric.best_of)


def with_hand_criteria(account: Account, rubric: Rubric) -> Account:
    by_hand = (Verdict(axis.id, axis.name, "hand", axis.points) for axis in rubric.by_hand)
    return replace(account, verdicts=(*account.verdicts, *by_hand))


def levelled(rubric: Rubric) -> list[str]:
    return [axis.id for axis in rubric.axes if axis.levels]


class ProposedAccounts:
    """A scorer's verdicts, lines and proposals for some answers, in points as round as the scale allows."""

    def __init__(
        self,
        blank: Account,
        keys: pd.Index,
        shares: pd.DataFrame,
        lines: pd.DataFrame,
        marks: "pd.Series[float]",
        calibrated: bool = False,
        exact_ids: Collection[str] = (),
    ) -> None:
        """The shares of `exact_ids` are at the teacher's own levels, and are not rounded.

        Beside criteria that only a person marks, `marks` are what the others would earn by themselves.
        """
        self.keys, self._blank, self._calibrated = keys, blank, calibrated
        scale, worth = blank.scale, pd.Series({verdict.id: verdict.worth for verdict in blank.verdicts})
        step = blank.full * scale.step / (scale.high - scale.low)
        self._unit = unit = 0.1 if step >= 0.25 and worth.min() >= 1 else 0.01
        exact = shares.reindex(columns=worth.index).set_axis(keys)
        rounded = pd.DataFrame(to_step(exact * worth, unit), keys, worth.index) / worth
        rounded[list(exact_ids)] = exact[list(exact_ids)]
        self.shares = rounded.mask(exact > 1 - 1e-9, 1.0).clip(0, 1).round(9)
        lines = lines.drop(columns=[BEST_OF.format(blank.best_of), FLOOR], errors="ignore")
        self._names, self._lines = list(lines.columns), to_step(lines.to_numpy(float), unit)
        self._shares, self._marks = self.shares.to_numpy(), marks.tolist()

    def account(self, key: str) -> Account:
        row = int(self.keys.get_loc(key))  # type: ignore[arg-type]
        shares = zip(self._blank.verdicts, self._shares[row].tolist(), strict=True)
        verdicts = tuple(
            verdict if math.isnan(share) else replace(verdict, share=share) for verdict, share in shares
        )
        account = replace(self._blank, verdicts=verdicts)
        if account.is_read:
            account = account.with_lines(list(map(Line, self._names, self._lines[row].tolist())))
        if math.isnan(mark := self._marks[row]):
            return account
        if account.awaited:
            return self._with_learned(account, mark) if self._calibrated and account.is_read else account
        return account.settled(mark, "learned" if self._calibrated else "worked out")

    def _with_learned(self, account: Account, mark: float) -> Account:
        """Still with no mark, but with the line that takes the scored part to what the teacher would give."""
        points = to_step(account.scale.share_of(mark) * account.scored.full - account.total, self._unit)
        return account.with_lines([*account.lines, Line(NAMES["learned"], float(points), "learned")])


def account_in_points(scorer: Scorer, text: str) -> Account:
    """The account of any text, on a scale of the rubric's own points."""
    scale, found = Scale(0, scorer.points, min(0.5, scorer.points)), scorers.verdicts_of(scorer, (text,))
    marks = scorers.proposals(scorer, scorers.scores_of(scorer, (text,)), scale)["proposal"]
    exact = levelled(scorer.rubric)
    return ProposedAccounts(
        blank_account(scorer, scale), pd.Index([""]), found.shares, found.lines, marks, False, exact
    ).account("")


def account_of_mark(mark: Mark, grade: float, proposed: Account) -> Account:
    """A saved mark's account. The machine's verdicts stand in only where the mark was saved with none."""
    basis, (worst, best) = mark.basis, mark.ends
    verdicts = (
        v
        if v.kind == "hand" and v.id not in basis.own
        else replace(v, share=basis.shares.get(v.id, v.share), own=v.id in basis.own)
        for v in proposed.verdicts
    )
    account = replace(proposed, verdicts=tuple(verdicts))
    if account.awaited and account.is_read:  # the mark is older than the criterion, and stands meanwhile
        full = account.full - sum(verdict.worth for verdict in account.awaited)
        kept = (
            [line for line in proposed.lines if line.kind == "rule"]
            if basis.lines is None
            else [replace(line, points=line.points * full) for line in basis.lines]
        )
        return replace(account.with_lines(kept), mark=grade)
    if not account.complete or basis.lines is None or not basis.shares:
        rules = [line for line in proposed.lines if line.kind == "rule"]
        account = replace(account, lines=tuple(rules))
        return (
            account.settled(grade, "own")
            if mark.status == "confirmed"
            else account.settled(grade, "learned", _ACCEPTED)
        )
    lines = [replace(line, points=line.points * account.full) for line in basis.lines]
    account = account.with_lines(lines)
    rounding = sum(line.points for line in lines if line.name == NAMES["worked out"])
    then = ((mark.grade or 0) - worst) / (best - worst)
    unchanged = math.isclose((account.total + rounding) / account.full, then, abs_tol=1e-4)
    # A total that a person typed over the machine's verdicts never came from the rubric's points.
    moved: Kind = "own" if account.has("own") and not basis.own else "earlier"
    return account.settled(grade, "worked out" if unchanged else moved)
