"""The tables, downloads and notes that Validate and Experiments share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import pandas as pd
import streamlit as st

from rubricspace import files
from rubricspace.reports.studies import parts
from rubricspace.reports.studies.parts import Part
from rubricspace.scoring import Explanation
from rubricspace.studies.experiments.grid import Progress
from rubricspace.studies.provenance import Provenance
from rubricspace.ui import explanation, highlight, show
from rubricspace.workspace import Assignment
from rubricspace.workspace.names import Names

_ROWS = 40  # shown without scrolling


@contextmanager
def progress(first: str) -> Iterator[Progress]:
    bar = st.progress(0.0, f"{first}…")
    try:
        yield lambda stage, share: bar.progress(share, f"{stage}…")
    finally:
        bar.empty()


def source_line(provenance: Provenance) -> None:
    """What a result is of, in a line above it."""
    version = f" · Rubric version {provenance.rubric_version}" * bool(provenance.rubric_version)
    show.caption(f"Grades: {provenance.grades}{version} · Space: {provenance.space} · {provenance.method}")


def source(provenance: Provenance, notes: Iterable[str]) -> None:
    with st.expander("Where this comes from"):
        st.markdown("  \n".join(f"**{name}** {show.plain(line)}" for name, line in provenance.lines.items()))
        show.caption(" ".join(notes))
        st.caption("In square brackets is a checksum: two results with the same one had the same content.")


def draw(part: Part, *, titled: bool = True) -> None:
    if titled:
        st.markdown(f"**{show.plain(part.title)}**")
    show.table(part.table, height="content" if len(part.table) <= _ROWS else "auto")
    show.caption(part.caption)


def answer(text: str, found: Explanation, height: str) -> None:
    """With the key to its numbers, since these pages show no list of the ideas beside it."""
    explanation.draw_text(text, found, height)
    earning = [each.axis.name for each in found.axes if each.earning]
    if legend := highlight.legend([each.axis.name for each in found.axes], earning):
        st.html(legend)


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
