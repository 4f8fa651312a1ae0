"""The sweep of window size and step, for the Experiments page."""

import altair as alt
import pandas as pd
import streamlit as st

from rubricspace.arrays import Floats
from rubricspace.files import write_table
from rubricspace.studies.window_sweep import SHARES, STEPS, sweep_windows
from rubricspace.ui import palette, show
from rubricspace.workspace import Assignment, studies

_RESULT = "sweep.result"
_TITLES = {"window": "Window", "step": "Step", "texts": "Answers"} | {
    f"{name}_{statistic.lower()}": f"{name.capitalize()}: {statistic}"
    for name in ("coherence", "length", "both")
    for statistic in ("r", "QWK")
}


def draw(assignment: Assignment, source: str | None) -> None:
    """The controls and, once it has been run on these answers with these choices, the result."""
    columns = studies.grade_columns(assignment, source)
    if columns.columns.empty:
        show.empty("This needs grades from a person, best of all for organisation.", "review", "Mark answers")
        return
    with st.container(horizontal=True, gap="medium"):
        grades = columns[st.selectbox("Grade to compare with", list(columns), width=220)].to_numpy(float)
        windows = st.pills(
            "Windows, as shares of the text",
            SHARES,
            selection_mode="multi",
            default=SHARES,
            format_func="{:.0%}".format,
        )
        steps = st.pills("Steps, in words", (2, *STEPS, 40), selection_mode="multi", default=STEPS)
    row = st.container(horizontal=True, vertical_alignment="center")
    asked = row.button("Run the sweep", type="primary", disabled=not (windows and steps))
    in_space = not assignment.problem and row.toggle("Use the assignment's space instead of TF-IDF")
    inputs = (assignment, grades.tobytes(), in_space, sorted(windows), sorted(steps))
    if asked:
        st.session_state[_RESULT] = inputs, _run(assignment, grades, in_space, sorted(windows), sorted(steps))
    done, table = st.session_state.get(_RESULT, (None, None))
    if done == inputs:
        _draw_result(table)
    else:
        st.caption("Which window and step make coherence agree best with the grades? Does it add to length?")


def _run(
    assignment: Assignment, grades: Floats, in_space: bool, windows: list[float], steps: list[int]
) -> pd.DataFrame:
    bar = st.progress(0.0, "Measuring the answers…")
    try:
        return sweep_windows(
            assignment.texts,
            grades,
            assignment.rubric.language,
            windows=windows,
            steps=steps,
            space=assignment.base_scorer.space if in_space else None,
            progress=lambda share: bar.progress(share, "Measuring the answers…"),
        )
    finally:
        bar.empty()


def _draw_result(table: pd.DataFrame) -> None:
    best = table.sort_values("coherence_r", ascending=False).iloc[0]
    st.markdown(
        f"**Coherence agrees best with a window of {best['window']:.0%} and a step of {best['step']:.0f} "
        f"words: r = {best['coherence_r']:.2f}.** Length alone has r = {best['length_r']:.2f}, "
        f"and both together {best['both_r']:.2f}."
    )
    st.altair_chart(_chart(table), alt="Agreement with the grades by window and step, beside length alone")
    show.caption(
        f"Each of {best['texts']:,.0f} grades is predicted from all the others. The best of many settings "
        "looks a little better than it is. Windows too small for these answers are left out."
    )
    with st.expander("All figures"):
        show.table(table.rename(columns=_TITLES))
    show.download("Download the sweep", lambda: write_table(table, "csv"), "window sweep.csv")


def _chart(table: pd.DataFrame) -> alt.LayerChart:
    windows = alt.Axis(format=".0%", values=sorted(set(table["window"])))
    lines = alt.Chart(table).encode(
        alt.X("window:Q", title="Window", axis=windows).scale(zero=False, padding=20),
        alt.Y("coherence_r:Q", title="Cross-validated r").scale(zero=False),
        alt.Color("step:N", title="Step").scale(range=palette.COLOURS),
    )
    points = lines.mark_point(filled=True, size=70).encode(
        alt.Shape("step:N", title="Step"), alt.Tooltip("coherence_r:Q", title="r", format=".2f")
    )
    length = alt.Chart(table).encode(
        alt.Y("mean(length_r):Q", title="Cross-validated r"), color=alt.value(palette.NEUTRAL)
    )
    label = length.mark_text(text="Length alone", align="left", x=6, dy=-8)
    layers = [length.mark_rule(strokeDash=[5, 4]), label, lines.mark_line(), points]
    return alt.LayerChart(layer=layers, height=320)
