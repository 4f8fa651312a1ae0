"""Figures in a teacher's words."""

import math
from collections.abc import Sequence

import numpy as np

from rubricspace.grading.queue import FIRST_GRADES
from rubricspace.grading.review import Review
from rubricspace.grading.second_marking import disagreements
from rubricspace.scoring import MIN_GRADES
from rubricspace.ui.show import count, number
from rubricspace.workspace import Assignment
from rubricspace.workspace.storage.marks import Change

PICKED = "picked to learn your marking from"
LIKELY = "A 90% interval: nine of your grades in ten should fall in it."
_CHANGES = {
    "mark": "the mark of {}",
    "accept": "accepting the proposal for {}",
    "clear": "clearing the mark of {}",
    "recompute": "recomputing the mark of {}",
    "second": "the second mark of {}",
    "settle": "settling the mark of {}",
    "attempt": "the choice of attempt for {}",
    "scale": "the change of scale",
}


def standing(review: Review, key: str) -> str:
    """An answer's mark if it has one, or else its proposal."""
    marks, proposal = review.assignment.marks.table, review.proposals["proposal"][key]
    if key in marks.index:
        verb = "marked" if marks["status"][key] == "confirmed" else "accepted"
        return f"{verb} {number(marks['grade'][key])}"
    return "no proposal" if math.isnan(proposal) else f"proposed {number(proposal)}"


def by(review: Review, key: str) -> str:
    """A clause on who gave an answer's mark, if they have a name."""
    name = review.assignment.marks.graders.get(key)
    return f" by {name}" if name else ""


def proposed(review: Review, keys: Sequence[str]) -> str:
    """The range of some answers' proposals."""
    proposals = review.proposals["proposal"][list(keys)].dropna()
    return "no proposal" if proposals.empty else f"proposed {_range(proposals.min(), proposals.max())}"


def likely(review: Review, keys: Sequence[str]) -> list[str]:
    """For each answer, the marks between which nine grades in ten fall. Empty before calibration."""
    found = review.proposals
    rows = np.array([found.index.get_loc(key) for key in keys], int)
    ends = review.assignment.scale.snap(np.column_stack([found["low"], found["high"]])[rows])
    return ["" if math.isnan(low) else _range(low, high) for low, high in ends.tolist()]


def _range(low: float, high: float) -> str:
    return f"{low:g}" if low == high else f"{low:g} to {high:g}"


def calibration(review: Review) -> str:
    """What the proposals rest on, and how close they come."""
    if not review.scored:
        why = incomplete(review.assignment) if review.fit.blank_account.verdicts else review.fit.problem
        return f"You are marking by hand, with no proposals. {why}"
    if not review.fit.is_ready:
        return "Proposals appear once the first answers are read, starting with any that you have marked."
    if by_hand := review.fit.rubric.by_hand:
        names, points = ", ".join(f"“{axis.name}”" for axis in by_hand), review.fit.idea_scorer.points
        said = f"Scores are out of {points:g}, and leave out what only you mark: {names}."
        if close := review.proposal_error:
            said += f" In Review, the rest of each mark follows your {close.grades:,} grades."
        return f"{said} {incomplete(review.assignment)}".strip()
    if close := review.proposal_error:
        verdict = "" if close.useful else " That is no better than guessing the average: read every answer."
        error = round(close.error, 0 if close.error >= 10 else 1 if close.error >= 0.1 else 2)
        return (
            f"Proposals follow your {close.grades:,} grades and miss by {error:g} on "
            f"average; {close.share_within:.0%} are within {number(close.within)}.{verdict}"
        )
    graded = len(review.assignment.graded)
    if graded >= MIN_GRADES > len(review.fit.graded):
        return f"Proposals will soon follow your {graded:,} grades."
    if graded >= MIN_GRADES:
        return f"Proposals do not follow your grades yet. {review.fit.calibration_note}"
    more = count(FIRST_GRADES - graded, "more answer" if graded else "answer")
    method = review.fit.rubric.method
    if review.fit.scorer.scale is None:
        return f"The {method} method proposes marks once it has seen your scale. Mark {more} first."
    start = "The holistic method needs your grades, so proposals" if method == "holistic" else "Proposals"
    remedy = (
        f"Mark {more} and they will follow yours." if len(review.marked) > FIRST_GRADES else "Check each."
    )
    return f"{start} come from the rubric alone, and can be too high or too low. {remedy}"


def incomplete(assignment: Assignment) -> str:
    if not (lacking := len(assignment.incomplete)):
        return ""
    marks = f"{count(lacking, 'mark')} {'has' if lacking == 1 else 'have'}"
    return f"{marks} no level yet for a criterion that you mark by hand."


def unsettled(assignment: Assignment) -> str:
    if not (keys := disagreements(assignment)):
        return ""
    return (
        f"Two graders disagree on {count(len(keys), 'answer')}. The first mark goes out unless you settle it "
        "on Review, under Team."
    )


def undone(review: Review, last: Change | None) -> str:
    """What undoing this change would take back."""
    if last is None:
        return ""
    known = [key for key in last.keys if key in review.assignment.attempts.index]
    who = review.names.label(known[0]) if len(known) == 1 else count(len(last.keys), "student")
    what, marks = _CHANGES[last.kind].format(who), review.assignment.marks
    if not last.is_latest and (marks.table["change"].reindex(known) > last.number).any():
        return f"{what} (a later change by someone else stays)"
    return what


def progress(review: Review, section: str) -> tuple[float, str]:
    """The share of a section, or else of the class, that is marked, and the same in words."""
    own = review.marked[review.in_section(section)]
    whose = f" in {section}" * (len(own) < len(review.marked))
    unread = (review.assignment.marks.table["status"].reindex(own.index) == "accepted").sum()
    accepted = f", and {unread:,} accepted unread" if unread else ""
    return float(own.mean()), f"{own.sum():,} of {len(own):,} marked{whose}{accepted}."


def census(review: Review) -> str:
    given = review.assignment.marks.table["status"].reindex(review.marked.index)
    reopened, newer = (given == "confirmed") & ~review.marked, review.assignment.answers["newer"]
    kinds = {
        "marked": review.marked,
        "marked before a new attempt": reopened & newer,
        "marked in part": reopened & ~newer,
        "accepted unread": given == "accepted",
        "flagged": review.flags != "",
        "unreadable": review.unreadable,
        "not read yet": review.fit.is_unread,
    }
    parts = [f"{found.sum():,} {kind}" for kind, found in kinds.items() if found.any()]
    return ", ".join([count(len(review.marked), "answer"), *parts]) + "."


def more_on_calibration(review: Review) -> str | None:
    if review.proposal_error:
        return (
            "Each of your grades is compared with the proposal that it would get if it were left out, so "
            "this is the error to expect on answers that you have not marked."
        )
    return None


def next_step(assignment: Assignment) -> tuple[str, str]:
    """What is left to do with an assignment's answers, and the page to do it on."""
    if assignment.answers.index.isin(assignment.marks.table.index).all() and not assignment.incomplete:
        return "Export the marks", "export"
    if not (assignment.graded or assignment.rubric.by_hand) and len(assignment.answers) > FIRST_GRADES:
        return f"Mark {FIRST_GRADES} answers", "review"
    return "Review the answers", "review"
