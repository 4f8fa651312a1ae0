"""The sweep of window size and step, for the Experiments page."""

from collections import Counter

import altair as alt
import pandas as pd
import streamlit as st

from rubricspace.files import write_table
from rubricspace.studies.provenance import Provenance
from rubricspace.studies.window_sweep import SHARES, STEPS, Sweep
from rubricspace.ui import palette, show
from rubricspace.ui.studies import controls
from rubricspace.workspace import Assignment
from rubricspace.workspace.studies.experiments import grade_columns, run_sweep

_RESULT = "sweep.result"
_TITLES = {"window": "Window", "step": "Step", "texts": "Answers"} | {
    f"{name}_{statistic.lower()}": f"{title}: {statistic}"
    for name, title in (("coherence", "Coherence"), ("length", "Log word count"), ("both", "Both"))
    for statistic in ("r", "QWK")
}


def draw(assignment: Assignment, key: str | None) -> None:
    """The controls and, once it has been run on these answers with these choices, the result."""
    columns = grade_columns(assignment, key)
    if columns.columns.empty:
        show.empty("This needs grades from a person, best of all for organisation.", "review", "Mark answers")
        return
    with st.container(horizontal=True, gap="medium"):
        grades = columns[st.selectbox("Grade to compare with", list(columns), width=300)]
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
    inputs = (assignment, grades.name, in_space, sorted(windows), sorted(steps))
    if asked:
        with controls.progress("Measuring the answers") as report:
            result = run_sweep(assignment, grades, in_space, sorted(windows), sorted(steps), report)
        st.session_state[_RESULT] = inputs, result
    done, shown = st.session_state.get(_RESULT, (None, None))
    if done == inputs:
        _draw_result(assignment, *shown)
    else:
        st.caption("Which window and step make coherence agree best with the grades? Does it add to length?")


def _draw_result(assignment: Assignment, sweep: Sweep, provenance: Provenance) -> None:
    table = sweep.table
    best = table.sort_values("coherence_r", ascending=False).iloc[0]
    controls.source_line(provenance)
    st.markdown(
        f"**Coherence agrees best with a window of {best['window']:.0%} and a step of {best['step']:.0f} "
        f"words: r = {best['coherence_r']:.2f}.** Length alone, as log word count, has r = "
        f"{best['length_r']:.2f}, and both together {best['both_r']:.2f}."
    )
    st.altair_chart(_chart(table), alt="Agreement with the grades by window and step, beside length alone")
    notes = [
        f"Every setting uses the same {best['texts']:,.0f} answers, and predicts each grade from all the "
        "others. The best of many settings looks a little better than it is.",
        *(
            f"{reason}: {show.count(count, 'answer')} left out."
            for reason, count in Counter(sweep.left_out.values()).items()
        ),
    ]
    if small := ", ".join(dict.fromkeys(f"{each.share:.0%}" for each in sweep.too_small)):
        notes.append(f"Windows of {small} are left out where too many answers are too short for them.")
    show.caption(" ".join(notes))
    ids = assignment.answers["id"].iloc[list(sweep.left_out)].tolist()
    controls.left_out(assignment, pd.DataFrame({"id": ids, "reason": list(sweep.left_out.values())}))
    with st.expander("All figures"):
        show.table(table.rename(columns=_TITLES))
    show.download(
        "Download the sweep", lambda: write_table(provenance.stamped(table), "csv"), "window sweep.csv"
    )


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
    label = length.mark_text(text="Log word count alone", align="left", x=6, dy=-8)
    layers = [length.mark_rule(strokeDash=[5, 4]), label, lines.mark_line(), points]
    return alt.LayerChart(layer=layers, height=320)
