"""Printable feedback, a sheet for each student."""

import math
from dataclasses import dataclass

import pandas as pd

from rubricspace.reports.advice import flag_notes, number, passages, phrases, standing
from rubricspace.reports.html import render
from rubricspace.scoring import Scorer

_SIGNS = {"covered": "✓", "partly": "◐", "missing": "○"}
_MOST_PASSAGES = 3


@dataclass(frozen=True)
class _Idea:
    name: str
    sign: str
    standing: str
    hint: str
    passage: str


def feedback_sheets(
    title: str, language: str, high: float | None, students: pd.DataFrame, scorer: Scorer | None
) -> str:
    """One HTML page that prints a sheet a student. Without a scorer the sheets list no ideas.

    `students` has id, name, text, problem, mark, comment, flags and the points under "axis:NAME". `high`
    is what a mark is out of: None where the lowest is the best.
    """
    say = phrases(language)
    sheets = [
        {
            **row,
            "mark": _mark(row["mark"], high, language),
            "notes": [say["unreadable"]] if row["problem"] else flag_notes(row["flags"].split(";"), language),
            "ideas": _ideas(scorer, {str(key): value for key, value in row.items()}) if scorer else [],
        }
        for row in students.to_dict("records")
    ]
    best_of = scorer and scorer.rubric.best_of and say["best_of"].format(count=scorer.rubric.best_of)
    return render("feedback.html", title=title, language=language, say=say, sheets=sheets, best_of=best_of)


def _mark(mark: float, high: float | None, language: str) -> str:
    say = phrases(language)
    if math.isnan(mark):
        return say["unmarked"]
    if high is None:
        return f"{say['mark']}: {number(mark, language)}"
    return f"{say['mark']}: " + say["out_of"].format(mark=number(mark, language), high=number(high, language))


def _ideas(scorer: Scorer, points: dict[str, float]) -> list[_Idea]:
    """The weakest few ideas come with the passage to read again."""
    shares = {axis: points[f"axis:{axis.name}"] / axis.points for axis in scorer.axes}
    shares = {axis: share for axis, share in shares.items() if not math.isnan(share)}
    lacking = sorted((axis for axis in shares if standing(shares[axis]) != "covered"), key=shares.__getitem__)
    return [
        _Idea(
            axis.name,
            _SIGNS[standing(share)],
            standing(share),
            axis.hint if axis in lacking else "",
            passages(scorer).get(axis.id, "") if axis in lacking[:_MOST_PASSAGES] else "",
        )
        for axis, share in shares.items()
    ]
