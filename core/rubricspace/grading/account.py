"""How a proposal comes about, as a sum that a teacher can follow."""

import math
from collections.abc import Sequence

from rubricspace.arrays import best_sum
from rubricspace.grading.mark_form import MarkForm
from rubricspace.grading.points import Line, tally
from rubricspace.grading.review import Review
from rubricspace.workspace import scorers


def account_of(review: Review, key: str) -> list[Line]:
    """Lines that add up from the points of a readable answer's ideas to its mark, or else its proposal."""
    scorer, (result, reason) = review.fit.idea_scorer, _result(review, key)
    lines = tally(scorers.explanation_of(scorer, review.fit.answers["text"][key]))
    if math.isnan(result):
        return lines
    points, same = sum(line.value for line in lines), review.ends == (0, scorer.points)
    mark = review.mark_for(points, scorer.points) if reason else result
    if not (same and math.isclose(mark, points)):
        how = "Rounded to your scale" if same else f"{points:g} of {scorer.points:g} points, on your scale"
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


def mark_apart(form: MarkForm, points: Sequence[float]) -> float | None:
    """The mark that these axis points make by themselves, if more than rounding parts it from the form's."""
    scorer, mark, (worst, best) = form.review.fit.idea_scorer, form.mark(points), form.review.ends
    alone = form.review.mark_for(best_sum(points, scorer.rubric.best_of), scorer.points)
    rounding = abs(best - worst) * form.step / 2 / scorer.points
    return alone if mark is not None and abs(mark - alone) > rounding + 1e-6 else None
