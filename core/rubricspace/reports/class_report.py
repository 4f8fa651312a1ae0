"""A class's marks and ideas on one page."""

import numpy as np
import pandas as pd

from rubricspace.reports.class_summary import ClassSummary
from rubricspace.reports.html import render

_BARS = 11


def class_report(
    title: str,
    ends: tuple[float, float],
    marks: pd.DataFrame,
    summary: ClassSummary | None,
    *,
    with_students: bool,
) -> str:
    """`ends` are the worst mark and the best, and `marks` is the marks table.

    Unless `with_students`, the report names nobody.
    """
    given = marks["mark"].dropna()
    listed = marks[["id", "name", "mark", "status"]].rename(columns=str.capitalize)
    listed["Mark"] = given.map("{:g}".format)
    bars = list(_bars(given, *sorted(ends)).items())
    return render(
        "class_report.html",
        title=title,
        ends=ends,
        count=len(marks),
        statuses=marks["status"].value_counts().to_dict(),
        given=given,
        bars=dict(bars if ends[0] > ends[1] else bars[::-1]),
        made_by=marks.dropna(subset="proposal")[["rubric_version", "method"]]
        .drop_duplicates()
        .to_dict("records"),
        summary=summary,
        students=listed.loc[:, (listed != "").any()] if with_students else None,
    )


def _bars(marks: "pd.Series[float]", low: float, high: float) -> dict[str, int]:
    """A bar for each mark, or for each tenth of the scale where there are many, the lowest first."""
    if marks.nunique() <= _BARS:
        return {f"{mark:g}": int((marks == mark).sum()) for mark in sorted(set(marks))}
    counts, edges = np.histogram(marks, _BARS - 1, (low, high))
    names = [
        f"{edges[i]:g} to {'' if i == len(counts) - 1 else 'under '}{edges[i + 1]:g}"
        for i in range(len(counts))
    ]
    return dict(zip(names, counts.tolist(), strict=True))
