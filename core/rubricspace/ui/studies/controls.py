"""The choice of grades, tables and downloads, which Validate and Experiments share."""

from collections.abc import Callable

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rubricspace import files
from rubricspace.errors import InputError
from rubricspace.reports.studies import parts
from rubricspace.reports.studies.parts import Part
from rubricspace.ui import errors, show
from rubricspace.workspace import Assignment, studies
from rubricspace.workspace.names import Names

_ROWS = 40  # shown without scrolling
_EXAMPLE = "This example's answers and grades are model-written and model-labelled. They prove no accuracy."
_SOURCE, _UPLOADS = "studies.source", "studies.uploads"


def choose_source(assignment: Assignment, bar: DeltaGenerator) -> str | None:
    """A menu in `bar` of the grades to compare with. Gives the chosen source, if the assignment has any."""
    if assignment.example:
        st.caption(_EXAMPLE)
    sources = studies.sources(assignment)
    if not sources:
        return None
    with bar.popover("Grades", icon=":material/group:"):
        chosen = next(iter(sources))
        if len(sources) > 1:
            options = list(sources)
            kept = st.session_state.get(_SOURCE)
            start = options.index(kept) if kept in options else 0
            chosen = st.radio("Compare with", options, start, format_func=lambda s: show.plain(sources[s]))
            st.session_state[_SOURCE] = chosen
        _upload(assignment)
        if studies.SEPARATE in sources:
            st.button(
                "Remove the file of grades",
                on_click=errors.guarded(studies.remove_ratings),
                args=(assignment,),
            )
    return chosen


def usable(assignment: Assignment, source: str | None) -> str | None:
    """The source, if a study can use its grades. Otherwise this says what to do."""
    if source is None:
        needed = "This needs grades from a person. Mark some answers, or add a file of grades."
        show.empty(needed, "review", "Mark answers")
        _upload(assignment)
        return None
    try:
        studies.sample_of(assignment, source)
    except InputError as error:
        show.empty(str(error), "review", "Mark answers")
        return None
    return source


def _upload(assignment: Assignment) -> None:
    key = f"{_UPLOADS}.{st.session_state.get(_UPLOADS, 0)}"
    file = st.file_uploader("Add a file of grades", sorted(files.TABLE_SUFFIXES), key=key)
    st.caption(
        "It needs an **id** column, and then a column for each rater (**rater1**, **rater2**) or axis, "
        "or a row for each grade (**id**, **rater**, **axis**, **grade**)."
    )
    if file:
        with errors.refusals():
            studies.add_ratings(assignment, file.name, file.getvalue())
            st.session_state[_UPLOADS] = st.session_state.get(_UPLOADS, 0) + 1
            st.session_state[_SOURCE] = studies.SEPARATE
            st.rerun()


def draw(part: Part, *, titled: bool = True) -> None:
    if titled:
        st.markdown(f"**{show.plain(part.title)}**")
    show.table(part.table, height="content" if len(part.table) <= _ROWS else "auto")
    show.caption(part.caption)


def left_out(assignment: Assignment, rows: pd.DataFrame) -> None:
    if len(rows):
        with st.expander(f"{len(rows):,} left out"):
            if Names(assignment).hidden:
                st.caption("Names are hidden. Show them on the Grade page to see who, and why.")
            else:
                draw(parts.left_out(rows), titled=False)


def downloads(name: str, report: Callable[[], str], table: Callable[[], pd.DataFrame]) -> None:
    show.download("Report", report, f"{name}.html", width="stretch")
    show.download("Every statistic (CSV)", lambda: files.write_table(table()), f"{name}.csv", width="stretch")
