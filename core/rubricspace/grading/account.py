"""How a proposal comes about, as a sum that a teacher can follow."""

import math
from collections.abc import Sequence

from rubricspace.arrays import best_sum
from rubricspace.grading import Line, tally
from rubricspace.grading.mark_form import Slip
from rubricspace.grading.review import Review
from rubricspace.workspace import scorers


def ledger(review: Review, key: str) -> list[Line]:
    """Lines that add up from the points of a readable answer's ideas to its mark, or else its proposal."""
    guide, (result, reason) = review.fit.guide, _result(review, key)
    lines = tally(scorers.explanation_of(guide, review.fit.answers["text"][key]))
    if math.isnan(result):
        return lines
    points, same = sum(line.value for line in lines), review.ends == (0, guide.points)
    mark = _as_mark(review, points) if reason else result
    if not (same and math.isclose(mark, points)):
        how = "Rounded to your scale" if same else f"{points:g} of {guide.points:g} points, on your scale"
        lines.append(Line(how, mark, is_total=True))
    if not math.isclose(result, mark):
        lines.append(Line(reason, result - mark))
    return lines


def _result(review: Review, key: str) -> tuple[float, str]:
    """The mark or proposal, and what has moved it from the rubric's own, if anything has."""
    marks, proposal = review.assignment.marks, review.proposals["proposal"][key]
    if key in marks.confirmed:
        return marks.confirmed[key], "Your own judgement"
    if (accepted := marks.table["grade"].get(key)) not in (None, proposal):
        return accepted, "Accepted from an earlier proposal"
    scorer = review.fit.scorer
    by = f", by the {scorer.method} method" * (scorer.method != "coverage")
    return proposal, f"To match how you mark{by}" if scorer.calibration else ""


def mark_apart(slip: Slip, points: Sequence[float]) -> float | None:
    """The mark that these axis points make by themselves, if more than rounding parts it from the slip's."""
    guide, mark, (worst, best) = slip.review.fit.guide, slip.mark(points), slip.review.ends
    alone = _as_mark(slip.review, best_sum(points, guide.rubric.best_of))
    rounding = abs(best - worst) * slip.step / 2 / guide.points
    return alone if mark is not None and abs(mark - alone) > rounding + 1e-6 else None


def _as_mark(review: Review, points: float) -> float:
    worst, best = review.ends
    return float(review.fit.scale.snap(worst + points / review.fit.guide.points * (best - worst)))
