"""The comparison of scoring methods: starting a run, then its findings, charts and tables."""

from collections.abc import Callable
from functools import partial

import altair as alt
import streamlit as st

from rubricspace.reports.studies import experiments as tables
from rubricspace.reports.studies.parts import Plot
from rubricspace.studies.experiments import Experiment
from rubricspace.studies.results import spoken
from rubricspace.ui import charts, errors, palette, show, state
from rubricspace.ui.studies import controls, grade_sets, new_experiment
from rubricspace.workspace import Assignment, Run
from rubricspace.workspace.studies.experiments import changes_since, experiment_of

_MOST_BARS = 12
_MOST_BANDS = 3
_PAPERS_CELLS = 4
_INTERVAL = [
    alt.Tooltip("low:Q", title="From", format=".2f"),
    alt.Tooltip("high:Q", title="To", format=".2f"),
]


def draw(assignment: Assignment, key: str | None) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    if assignment.problem:
        show.empty(assignment.problem, "rubric", "Go to the rubric")
    elif graded := grade_sets.usable(assignment, key):
        new_experiment.offer(assignment, graded, bar)
    if runs := assignment.runs.list():
        with bar:
            run = _choose(assignment, {run.number: run for run in runs})
        controls.source_line(run.provenance)
        for warning in filter(None, [run.caveat, *run.problems, *changes_since(assignment, key, run)]):
            show.info(warning)
        show.tabs(_views(assignment, run), "experiments.view")
        controls.source(run.provenance, [note for note in run.notes if note not in run.problems])


def _choose(assignment: Assignment, runs: dict[int, Run]) -> Experiment:
    """One of the saved runs, with what can be done to it."""
    if st.session_state.get(new_experiment.RUN) not in runs:
        st.session_state[new_experiment.RUN] = next(iter(runs))
    number = st.selectbox(
        "Saved runs",
        runs,
        format_func=lambda n: _title(runs[n]),
        key=new_experiment.RUN,
        label_visibility="collapsed",
    )
    run = experiment_of(assignment, runs[number])
    _downloads(f"{assignment.title} run {number}", run)
    with st.popover("Delete", icon=":material/delete:", key=f"experiments.delete.{runs[number].time}"):
        st.button(
            "Delete this run for good",
            on_click=errors.guarded(assignment.runs.delete),
            args=(number,),
        )
    return run


def _title(run: Run) -> str:
    return f"Run {run.number}: {run.name} ({run.time[:10]})"


def _downloads(name: str, run: Experiment) -> None:
    with st.popover("Download", icon=":material/download:"):
        controls.downloads(name, lambda: tables.report(run), lambda: run.table)
        show.download("Run file", run.to_json, f"{name}.json", width="stretch")
        st.caption(
            "The run file holds the rubric and the **students' texts**. To get the same numbers from it:"
        )
        st.code("rubricspace compare --rerun FILE", language=None)


def _views(assignment: Assignment, run: Experiment) -> dict[str, Callable[[], None]]:
    views: dict[str, Callable[[], None]] = {
        "Findings": partial(_overview, run),
        "Reliabilities": lambda: controls.draw(tables.methods(run), titled=False),
        "Tests": partial(_tests, run),
    }
    if run.plan.ablation:
        views["Each descriptor"] = lambda: controls.draw(tables.ablation(run), titled=False)
    if run.plan.learning_curve:
        views["Learning curve"] = partial(_learning, run)
    return views | {"Against another assignment": partial(_between, assignment, run)}


def _overview(run: Experiment) -> None:
    """The findings, beside a curve if the design has one and otherwise beside the methods' ranking."""
    best, *contrasts = map(show.plain, run.findings)
    is_papers = run.cells["descriptors"].count() <= _PAPERS_CELLS and len(run.plan.subsets) == 1
    curves = [] if is_papers else tables.curves(run)
    words, chart = st.columns([2, 3], gap="medium")
    words.markdown("\n".join([f"**{best}**", "", *(f"- {sentence}" for sentence in contrasts)]))
    with chart:
        for plot in curves:
            _curve(plot)
    with st.container() if curves else chart:
        _ranking(run)


def _ranking(run: Experiment) -> None:
    cells = run.cells.dropna(subset="value").sort_values("value", ascending=False)
    shown = cells.groupby("method", sort=False).head(_MOST_BARS // len(run.plan.methods))
    shown = shown.assign(label=shown["label"].map(spoken))
    inbuilt = alt.when(method="inbuilt")
    base = alt.Chart(shown[["label", "method", "value", "low", "high"]], height=30 * len(shown) + 60).encode(
        alt.X("value:Q", title="r with the grade").scale(zero=False).axis(tickCount=8),
        alt.Y("label:N", sort=None, title=None).axis(labelLimit=460, labelFlush=False),
        color=inbuilt.then(alt.value(palette.PRIMARY)).otherwise(alt.value(palette.NEUTRAL)),
        tooltip=[alt.Tooltip("value:Q", title="r", format=".2f"), *_INTERVAL],
    )
    intervals = base.mark_rule(strokeWidth=2).encode(alt.X("low:Q", title="r with the grade"), x2="high")
    st.altair_chart(
        intervals + base.mark_circle(size=90, opacity=1), alt="Each method's r, with its interval"
    )
    best = " Only the best versions of each method are shown." * (len(shown) < len(cells))
    show.caption(f"Further right is closer to the grades, and lines are 95% intervals.{best} {_unlike(run)}")


def _unlike(run: Experiment) -> str:
    """Why a method's r here may not be the one on Validate."""
    if set(run.plan.space) == {run.rubric.space}:
        return "Scores here are uncalibrated, as under Methods on Validate."
    spaces = " and ".join("pure LSA" if name == "lsa" else f'"{name}"' for name in run.plan.space)
    return (
        f"Scores here are uncalibrated and in {spaces}, so a method's r can differ from that on Validate, "
        f'which scores in "{run.rubric.space}".'
    )


def _curve(plot: Plot) -> None:
    names, places = (plot.points[column].unique().tolist() for column in ("series", "x"))
    legend = alt.Legend(orient="top", labelLimit=300, columns=2, symbolOpacity=1)
    x = alt.X("x:Q", title=plot.x_title).axis(values=places, format="d")
    base = alt.Chart(plot.points, height=340 + 12 * len(names)).encode(
        x.scale(
            type="sqrt" if max(places, default=0) > 100 else "linear", zero=False, nice=False, padding=12
        ),
        alt.Y("y:Q", title=plot.y_title).scale(zero=False),
        alt.Color("series:N", title=None, legend=legend, scale=charts.colours(names)),
    )
    band = base.mark_area(opacity=0.13).encode(alt.Y("low:Q", title=plot.y_title), y2="high")
    tips = [alt.Tooltip("series:N", title="Curve"), alt.Tooltip("y:Q", title=plot.y_title, format=".2f")]
    points = base.mark_point(filled=True, size=70, opacity=1).encode(
        alt.Shape("series:N", title=None, legend=legend).scale(domain=names), tooltip=tips + _INTERVAL
    )
    lines, has_bands = base.mark_line() + points, len(names) <= _MOST_BANDS
    show.caption(
        plot.note + (" Bands are 95% intervals." if has_bands else " Point at a dot for its 95% interval.")
    )
    st.altair_chart(band + lines if has_bands else lines, alt=f"{plot.y_title} by {plot.x_title}")


def _tests(run: Experiment) -> None:
    controls.draw(tables.tests(run))
    labels = run.cells.dropna(subset="value").sort_values("value", ascending=False)["label"].tolist()
    if label := st.selectbox(
        "Compare one method with each of the others", labels, format_func=spoken, width=520
    ):
        controls.draw(tables.pairs(run, label), titled=False)


def _learning(run: Experiment) -> None:
    plots = tables.learning_curves(run)
    for column, plot in zip(st.columns(len(plots) or 1), plots, strict=False):
        with column:
            _curve(plot)
    controls.draw(tables.learning(run), titled=False)


def _between(assignment: Assignment, run: Experiment) -> None:
    workspace = state.workspace()
    others = [workspace.open(entry.id) for entry in workspace.assignments() if entry.id != assignment.id]
    runs = [(other, saved) for other in others for saved in other.runs.list()]
    if not runs:
        show.empty("Run the same design in another assignment, to test whether the methods do as well there.")
        return
    titles = [f"{other.title}: {_title(saved)}" for other, saved in runs]
    place = st.selectbox("The other run", range(len(runs)), format_func=titles.__getitem__, width=520)
    there = experiment_of(*runs[place])
    rows = run.between(there)
    st.markdown(tables.between_in_short(rows))
    controls.draw(tables.between(rows, there.provenance), titled=False)
