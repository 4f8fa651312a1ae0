"""The class as a whole: its distribution, its ideas and its near-copies."""

import pandas as pd
import streamlit as st

from rubricspace.grading.chart_data import distribution, heat_map
from rubricspace.grading.review import Review
from rubricspace.reports.class_summary import ClassSummary
from rubricspace.ui import palette, reading, show
from rubricspace.ui.grading import answer

_NAMED = 70  # students whose names fit under the heat map
_PAIRS = 200
_SHADES = [palette.tint(palette.PRIMARY, 0.07), palette.PRIMARY]  # see-through, for either theme
_TITLES = {"covered": "Most or all of it", "partly": "About half", "missing": "Little or none"}
_LEVELS = dict(zip(_TITLES.values(), (palette.PRIMARY, palette.COLOURS[4], palette.COLOURS[1]), strict=True))


def draw_charts(review: Review) -> None:
    results = review.results.dropna()
    if results.empty:
        show.empty("No answer has a score or a mark yet, so there is nothing to chart.")
        return
    _distribution(review, results)
    _heat_map(review, results)


def _distribution(review: Review, results: "pd.Series[float]") -> None:
    import altair as alt

    scale, marks = review.assignment.scale, review.fit.scorer.scale is not None
    st.subheader("Distribution", anchor=False)
    what = (
        "Your mark where there is one, and otherwise the proposal." if marks else "The method's own scores."
    )
    show.caption(
        f"{what} Mean {results.mean():.{1 if marks else 2}f}, median {show.number(results.median())}."
    )
    bars = distribution(results.to_numpy(), (scale.low, scale.high, scale.step) if marks else None)
    title = "Mark" if marks else "Score"
    chart = alt.Chart(bars, height=150).encode(
        alt.X("range:O", sort=None, title=title).axis(labelAngle=0),
        alt.Y("answers:Q", title="Answers").axis(tickMinStep=1),
    )
    about = f"How many answers have each {title.lower()}"
    st.altair_chart(chart.mark_bar(color=palette.PRIMARY, tooltip=True), alt=about)


def _heat_map(review: Review, results: "pd.Series[float]") -> None:
    import altair as alt

    shares = pd.DataFrame(
        {
            each.name: review.assignment.shares[each.id]
            for each in review.fit.idea_scorer.criteria
            if each.kind != "misconception"
        }
    )
    order = results.sort_values(ascending=review.assignment.scale.lowest_is_best, kind="stable").index
    cells, pooled = heat_map(shares.loc[order], review.names.labels)
    st.subheader("Axes by student", anchor=False)
    each = f" Each column is the mean of about {pooled} students." if pooled > 1 else ""
    show.caption(f"The share of each axis's points that the answer covers, best marks first.{each}")
    cells["column"] = cells["place"].astype(str) + " " + cells["student"]  # two students can share a name
    name = "slice(datum.value, indexof(datum.value, ' ') + 1)"
    labels = alt.Axis(labelExpr=name, labelAngle=-60, labelOverlap=False, labelLimit=110)
    shades = alt.Scale(range=_SHADES, domain=[0, 1], interpolate="rgb")
    chart = alt.Chart(cells, height=alt.Step(28)).encode(
        alt.X("column:N", sort=None, title=None, axis=labels if len(order) <= _NAMED else None),
        alt.Y("axis:N", sort=None, title=None).axis(labelLimit=220),
        alt.Color("share:Q", title=None, scale=shades).legend(format="%", gradientLength=100),
        tooltip=["student:N", "axis:N", alt.Tooltip("share:Q", format=".0%")],
    )
    st.altair_chart(chart.mark_rect(), alt="A heat map of how much of each axis each student covers")


def draw_summary(review: Review) -> None:
    if unread := reading.unread_note(review.assignment):
        show.info(f"{unread}, so the summary is not of the whole class.")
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
    elif summary.choice:
        show.success("No idea stands out as needing to be taught again.")
    else:
        show.success("The class earned at least half the points of every idea.")
    if summary.choice:
        st.markdown(summary.choice)
    _levels(summary)
    left_out = f" {summary.left_out:,} blank, not read or not an attempt: left out." * bool(summary.left_out)
    show.caption(f"Answers by idea, the weakest first. Levels that you set count here.{left_out}")
    if summary.detail is not None:
        show.caption(f"Detail: the class got {summary.detail:.0%} of its points.")


def _levels(summary: ClassSummary) -> None:
    """A panel for each level, so that no colour has to be read."""
    import altair as alt

    ideas = summary.ideas.rename(columns=_TITLES).rename_axis("idea")
    counts = ideas.reset_index().melt("idea", list(_LEVELS), "level", "answers")
    base = alt.Chart(counts, width=210, height=alt.Step(30)).encode(
        alt.X("answers:Q", axis=None).scale(domain=[0, 1.15 * summary.counted], nice=False),
        alt.Y("idea:N", sort=None, title=None).axis(labelLimit=220),
    )
    colour = alt.Color("level:N", legend=None).scale(domain=list(_LEVELS), range=list(_LEVELS.values()))
    figures = base.mark_text(align="left", dx=4, color=palette.ink()).encode(text="answers:Q")
    header = alt.Header(labelAnchor="start", labelFontSize=13, labelColor=palette.ink())
    panels = alt.Column("level:N", sort=list(_LEVELS), title=None, header=header)
    chart = (base.mark_bar().encode(colour) + figures).facet(column=panels, padding={"top": 16})
    st.altair_chart(chart, alt="For each idea, how many answers cover it, partly cover it and miss it")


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
    st.html(answer.side_by_side(review, copies[chosen]))
