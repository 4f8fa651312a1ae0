"""The class as a whole: its distribution, its ideas and its near-copies."""

from typing import Any

import pandas as pd
import streamlit as st

from rubricspace import grading
from rubricspace.grading.review import Review
from rubricspace.reports.class_summary import ClassSummary, axis_shares
from rubricspace.ui import charts, palette, show
from rubricspace.ui.grading import answer

_NAMED = 70  # students whose names fit under the heat map
_PAIRS = 200
_SHADES = [palette.tint(palette.PRIMARY, 0.07), palette.PRIMARY]  # see-through, for either theme
_LEVELS = {"covered": palette.PRIMARY, "partly": palette.COLOURS[4], "missing": palette.COLOURS[1]}


def draw_charts(review: Review) -> None:
    results = review.results.dropna()
    if results.empty:
        show.empty("No answer could be read, so there is nothing to chart. Mark them by hand in Review.")
        return
    _distribution(review, results)
    _heat_map(review, results)


def _distribution(review: Review, results: "pd.Series[float]") -> None:
    scale, marks = review.assignment.scale, review.fit.scorer.scale is not None
    st.subheader("Distribution", anchor=False)
    what = (
        "Your mark where there is one, and otherwise the proposal." if marks else "The method's own scores."
    )
    show.caption(
        f"{what} Mean {results.mean():.{1 if marks else 2}f}, median {show.number(results.median())}."
    )
    bars = grading.distribution(results.to_numpy(), (scale.low, scale.high, scale.step) if marks else None)
    title = "Mark" if marks else "Score"
    spec = {
        "height": 150,
        "mark": {"type": "bar", "color": palette.PRIMARY, "tooltip": True},
        "encoding": {
            "x": {
                "field": "range",
                "type": "ordinal",
                "sort": None,
                "title": title,
                "axis": {"labelAngle": 0},
            },
            "y": {"field": "answers", "type": "quantitative", "title": "Answers", "axis": {"tickMinStep": 1}},
        },
    }
    charts.draw(bars, spec, alt=f"How many answers have each {title.lower()}")


def _heat_map(review: Review, results: "pd.Series[float]") -> None:
    shares = axis_shares(review.fit.idea_scorer.axes, review.fit.idea_scores)
    order = results.sort_values(ascending=review.ends[0] > review.ends[1], kind="stable").index
    cells, pooled = grading.heat_map(shares.loc[order], review.names.labels)
    st.subheader("Axes by student", anchor=False)
    each = f" Each column is the mean of about {pooled} students." if pooled > 1 else ""
    show.caption(f"The share of each axis's points that the answer covers, best marks first.{each}")
    cells["column"] = cells["place"].astype(str) + " " + cells["student"]  # two students can share a name
    name = "slice(datum.value, indexof(datum.value, ' ') + 1)"
    labels = {"labelExpr": name, "labelAngle": -60, "labelOverlap": False, "labelLimit": 110}
    spec: dict[str, Any] = {
        "height": {"step": 28},
        "mark": "rect",
        "encoding": {
            "x": _nominal("column", labels if len(order) <= _NAMED else None),
            "y": _nominal("axis", {"labelLimit": 220}),
            "color": {
                "field": "share",
                "type": "quantitative",
                "title": None,
                "scale": {"range": _SHADES, "domain": [0, 1], "interpolate": "rgb"},
                "legend": {"format": "%", "gradientLength": 100},
            },
            "tooltip": [{"field": "student"}, {"field": "axis"}, {"field": "share", "format": ".0%"}],
        },
    }
    charts.draw(cells, spec, alt="A heat map of how much of each axis each student covers")


def _nominal(field: str, axis: dict[str, Any] | None) -> dict[str, Any]:
    return {"field": field, "type": "nominal", "sort": None, "title": None, "axis": axis}


def draw_summary(review: Review) -> None:
    if not review.scored or not review.summary.counted:
        show.empty("The summary needs a working rubric and at least one answer that attempts the task.")
        return
    summary = review.summary
    if weak := [
        f"- **{show.plain(name)}**: the class got {summary.ideas['share'][name]:.0%} of its points."
        for name in summary.reteach
    ]:
        st.subheader("Worth teaching again", anchor=False)
        st.markdown("\n".join(weak))
    else:
        show.success("The class earned at least half the points of every idea that it needed.")
    _levels(summary)
    left_out = f" {summary.left_out:,} blank, unreadable or not an attempt: left out." * bool(
        summary.left_out
    )
    show.caption(f"Answers by idea, the weakest first. Axis points that you set count here.{left_out}")


def _levels(summary: ClassSummary) -> None:
    """A panel for each level, so that no colour has to be read."""
    counts = summary.ideas.rename_axis("idea").reset_index().melt("idea", list(_LEVELS), "level", "answers")
    answers = {"field": "answers", "type": "quantitative"}
    room = {"domain": [0, 1.15 * summary.counted], "nice": False}
    colour = {"field": "level", "scale": {"domain": list(_LEVELS), "range": list(_LEVELS.values())}}
    panel = {
        "width": 210,
        "height": {"step": 30},
        "encoding": {
            "y": _nominal("idea", {"labelLimit": 220}),
            "x": {**answers, "scale": room, "axis": None},
        },
        "layer": [
            {"mark": "bar", "encoding": {"color": {**colour, "legend": None}}},
            {
                "mark": {"type": "text", "align": "left", "dx": 4, "color": charts.ink()},
                "encoding": {"text": answers},
            },
        ],
    }
    header = {"labelAnchor": "start", "labelFontSize": 13, "labelColor": charts.ink()}
    panels = {"field": "level", "sort": list(_LEVELS), "title": None, "header": header}
    alt = "For each idea, how many answers cover it, partly cover it and miss it"
    charts.draw(counts, {"padding": {"top": 16}, "facet": {"column": panels}, "spec": panel}, alt=alt)


def draw_copies(review: Review) -> None:
    copies = review.fit.near_copies
    if not copies:
        show.success("No two answers share much wording, beyond what they took from the source or question.")
        return
    show.caption(
        f"{show.count(len(copies), 'pair')} with much the same wording, the closest first. Words from the "
        "source or question are ignored. This changes no score, and cannot tell who copied from whom."
    )
    labels = [
        f"{' and '.join(review.names.labels[list(review.pair(copy))])}: {copy.share:.0%} shared"
        for copy in copies[:_PAIRS]
    ]
    pairs = range(len(labels))
    chosen = st.selectbox(
        "Pair", pairs, format_func=labels.__getitem__, label_visibility="collapsed", width=520
    )
    answer.side_by_side(review, copies[chosen])
