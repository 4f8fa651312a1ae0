"""Scores against grades, where a click opens the answer."""

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

from rubricspace.reports.studies import validation as tables
from rubricspace.studies.basis_change import STAGES, basis_change, closest_axes
from rubricspace.studies.results import interval, number
from rubricspace.studies.validation import Validation
from rubricspace.ui import charts, palette, show
from rubricspace.ui.studies import controls
from rubricspace.workspace import Assignment
from rubricspace.workspace.names import Names
from rubricspace.workspace.studies.validation import beside_golden

_MOST_POINTS = 3000
_HEIGHT = 380
_TITLES = {
    "grade": "Grade",
    "score": "Score",
    "difference": "Score minus grade",
    "words": "Words",
    "golden": "Golden Summary (mean cosine)",
}
_VIEWS = {
    "Scatter": ("grade", "score", "Each dot is an answer. On the dashed line, score and grade are equal."),
    "Confusion": ("", "", "How many answers have each score and grade. Agreement lies on the diagonal."),
    "Difference": ("grade", "difference", "Above the dashed line the score is kinder than the grade."),
    "Word count": ("words", "grade", "The baseline to beat. Its r is that of the word count's logarithm."),
}


def against_grades(assignment: Assignment, study: Validation) -> None:
    chart, answer = st.columns([5, 4], gap="medium")
    with chart:
        view = st.segmented_control(
            "Plot", list(_VIEWS), default="Scatter", required=True, label_visibility="collapsed"
        )
        x, y, reading = _VIEWS[view]
        keys = _scatter(assignment, study, x, y, reading) if x else _confusion(study, reading)
    with answer:
        _answer(assignment, study, keys)


def against_golden(assignment: Assignment, study: Validation) -> None:
    if not (sentence := tables.against_golden(study)):
        show.empty("The rubric has no golden summary to compare with.", "rubric", "Add one")
        return
    st.markdown(show.plain(sentence))
    chart, answer = st.columns([5, 4], gap="medium")
    with chart:
        names = {"score": "Against the scores", "grade": "Against the grades"}
        y = st.segmented_control(
            "Golden Summary",
            list(names),
            default="score",
            required=True,
            format_func=names.__getitem__,
            label_visibility="collapsed",
        )
        reading = "Golden Summary measures only how like the golden summaries an answer is as a whole."
        keys = _scatter(assignment, study, "golden", y, reading)
    with answer:
        _answer(assignment, study, keys)


def golden_alone(assignment: Assignment) -> None:
    """What can be shown without any grades."""
    both, r = beside_golden(assignment)
    if np.isfinite(r.value):
        st.markdown(f"Meanwhile: Golden Summary has r = {interval(*r[:3])} with the scores.")
        dots = alt.Chart(both.head(_MOST_POINTS), height=_HEIGHT).mark_circle(color=palette.PRIMARY)
        dots = dots.encode(_axis(alt.X("golden:Q"), "golden"), _axis(alt.Y("score:Q"), "score"))
        st.altair_chart(dots, alt="Score by Golden Summary")


def change_of_basis(assignment: Assignment, study: Validation) -> None:
    names = [axis.name for axis in study.scorer.axes]
    if len(names) < 2:
        show.empty("This needs a rubric with two axes or more.", "rubric", "Go to the rubric")
        return
    row = st.container(horizontal=True)
    first, second = (
        row.selectbox(label, range(len(names)), start, names.__getitem__, width=300)
        for start, label in zip(closest_axes(study.scorer), ("Across", "Up"), strict=True)
    )
    change = basis_change(study.scorer, study.sample, first, second)
    shown = study.sample.answers.index.to_series().sample(
        min(len(study.sample), _MOST_POINTS), random_state=0
    )
    points = change.points.loc[shown.index]
    points = points.assign(student=Names(assignment).labels[points.index].to_numpy())
    # Both panels share their scales, so that a dot's move shows.
    x, y = (alt.Scale(domain=[points[c].min(), points[c].max()], padding=12, nice=False) for c in "xy")
    for column, stage, r in zip(st.columns(2), STAGES, change.correlations, strict=True):
        dots = alt.Chart(points[points["stage"] == stage].reset_index(drop=True), height=_HEIGHT)
        dots = dots.mark_circle(size=70, opacity=0.85, stroke=palette.NEUTRAL, strokeWidth=0.6).encode(
            alt.X("x:Q", title=names[first], scale=x).axis(tickCount=5),
            alt.Y("y:Q", title=names[second], scale=y).axis(tickCount=5),
            alt.Color("grade:Q", title="Grade").scale(scheme="viridis"),
            tooltip=[alt.Tooltip("student:N", title="Student"), alt.Tooltip("grade:Q", title="Grade")],
        )
        column.markdown(f"**{stage} orthogonalisation** · the two axes have r = {number(r)}")
        column.altair_chart(dots, alt=f"The answers on two axes, {stage.lower()} orthogonalisation")
    show.caption(
        f"As their descriptors give them, these axes meet at {change.angle:.0f}°. Inbuilt Rubric turns each "
        "axis to 90° from those before it in the rubric, so that what two ideas share is counted once. "
        "The rubric's first axis stays as it is."
        + f" A random {_MOST_POINTS:,} are shown."
        * (len(study.sample) > _MOST_POINTS)
    )


def _scatter(assignment: Assignment, study: Validation, x: str, y: str, reading: str) -> list[str]:
    answers = study.answers
    if len(answers) > _MOST_POINTS:
        answers = answers.sample(_MOST_POINTS, random_state=0)
        reading += f" A random {_MOST_POINTS:,} are shown."
    crowded = len(answers) > 150
    data = answers.assign(key=answers.index, student=Names(assignment).labels, x=answers[x], y=answers[y])
    if crowded and study.paired.step and "grade" in (x, y):
        nudge = np.random.default_rng(0).uniform(-0.15, 0.15, len(data)) * study.paired.step
        data["x" if x == "grade" else "y"] += nudge
        reading += " Dots are spread a little."
    data = data[["key", "student", "x", "y", "grade", "score", "words", "golden"]].reset_index(drop=True)
    pick = charts.pick("key")
    picked = alt.when(pick)
    shown = dict.fromkeys(("grade", "score", x))
    tips = [alt.Tooltip(f"{column}:Q", title=_TITLES[column], format=".2~f") for column in shown]
    dots = alt.Chart(data).mark_circle(cursor="pointer").add_params(pick)
    dots = dots.encode(
        size=picked.then(alt.value(160)).otherwise(alt.value(24 if crowded else 70)),
        color=picked.then(alt.value(palette.WARNING)).otherwise(alt.value(palette.PRIMARY)),
        opacity=picked.then(alt.value(1)).otherwise(alt.value(0.35 if crowded else 0.7)),
        tooltip=[alt.Tooltip("student:N", title="Student"), *tips],
    )
    layers = [_equal_line(answers["grade"], y), dots] if x == "grade" else [dots]
    chart = alt.layer(*layers, height=_HEIGHT).encode(_axis(alt.X("x:Q"), x), _axis(alt.Y("y:Q"), y))
    about = f"{_TITLES[y]} by {_TITLES[x]}"
    points = st.altair_chart(chart, key=f"validate.{x}.{y}", on_select="rerun", alt=about).selection
    show.caption(reading)
    return [point["key"] for point in points.get(charts.PICK) or [] if point.get("key") in answers.index]


def _axis(channel: alt.X | alt.Y, column: str) -> alt.X | alt.Y:
    return channel.title(_TITLES[column]).scale(zero=False, padding=10, nice=False).axis(tickCount=6)


def _equal_line(grades: "pd.Series[float]", y: str) -> alt.Chart:
    """The line on which score and grade are equal."""
    ends = np.array([grades.min(), grades.max()])
    line = alt.MarkDef("line", color=palette.NEUTRAL, strokeDash=[5, 4], strokeWidth=1)
    return alt.Chart(pd.DataFrame({"x": ends, "y": ends * (y == "score")}), mark=line)


def _confusion(study: Validation, reading: str) -> list[str]:
    bands = study.answers[["grade_band", "score_band"]]
    counts, levels = bands.value_counts().reset_index(), np.unique(bands).tolist()
    pick = charts.pick("grade_band", "score_band")
    base = alt.Chart(counts, height=_HEIGHT).encode(
        alt.X("grade_band:O", title="Grade").scale(domain=levels).axis(labelAngle=0),
        alt.Y("score_band:O", title="Score").scale(domain=levels[::-1]),
    )
    cells = base.mark_rect(color=palette.PRIMARY, cursor="pointer", stroke=palette.WARNING).encode(
        alt.FillOpacity("count:Q", legend=None).scale(domain=[0, counts["count"].max()], range=[0.1, 0.85]),
        strokeWidth=alt.when(pick).then(alt.value(3)).otherwise(alt.value(0)),
    )
    chart = cells.add_params(pick) + base.mark_text(color=palette.ink()).encode(text="count:N")
    about = "Answers by score and grade"
    points = st.altair_chart(chart, key="validate.confusion", on_select="rerun", alt=about).selection
    show.caption(f"{reading} Both are rounded to steps of {study.paired.band:g}.")
    chosen = [(point["grade_band"], point["score_band"]) for point in points.get(charts.PICK) or []]
    return bands.index[pd.MultiIndex.from_frame(bands).isin(chosen)].tolist()


def _answer(assignment: Assignment, study: Validation, keys: list[str]) -> None:
    """The clicked answer, or else the one whose score is furthest from its grade."""
    names, answers = Names(assignment), study.answers
    with st.container(border=True):
        if not keys:
            st.caption("The widest disagreement. Click the plot to open another answer.")
        key = keys[0] if keys else str(answers["difference"].abs().idxmax())
        if len(keys) > 1:
            labels = dict(zip(keys, names.labels[keys], strict=True))
            key = st.selectbox(f"{len(keys):,} answers", list(labels), format_func=labels.__getitem__)
        grade, score = (round(float(answers[column][key]), 2) for column in ("grade", "score"))
        st.markdown(f"**{show.plain(names.labels[key])}** · grade {grade:g} · score {score:g}")
        controls.answer(names.text(key), assignment.explain(key), "19rem")
        show.link("review", "Mark this answer", answer=key)
