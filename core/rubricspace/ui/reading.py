"""How far the background reading is, and what to do when it cannot go on."""

import streamlit as st

from rubricspace.models import ModelMissing
from rubricspace.ui import errors, show, state
from rubricspace.workspace import Assignment, StaleEdit
from rubricspace.workspace.reading import RUBRIC, ClassReading, Progress

_TICK = 1.0  # seconds
# Out of the page's flow, so that no button moves under the pointer when the bar comes or goes.
_ABOVE_THE_PAGE = """<style>
[data-testid="stLayoutWrapper"]:has(> .st-key-reading-bar) {
    position: fixed; top: .6rem; width: min(34rem, 70vw); z-index: 999990 }
</style>"""


def draw(*, first_only: bool = False) -> None:
    """A progress bar while there is something to read. The page is drawn again as more becomes ready.

    That closes a dialog, so a page that shows one answer can ask to follow the `first_only`.
    """
    # Always there: the page under them keeps its state, and a bar on its way out keeps its style.
    st.html(_ABOVE_THE_PAGE)
    warning, bar = st.container(), st.container(key="reading-bar")
    assignment = state.current()
    if assignment is None or (reading := assignment.reading) is None:
        return
    progress = reading.progress
    if progress.failure:
        with warning:
            _failed(assignment, reading, progress)
    elif progress.busy or assignment.unread:
        with bar:
            st.fragment(_watch, run_every=_TICK)(_in_view(assignment, first_only), first_only, [])


def _in_view(assignment: Assignment | None, first_only: bool) -> object:
    """It changes when the page would show something else."""
    if assignment is None or (reading := assignment.reading) is None:
        return None
    if first_only:
        return reading, assignment.unread & {RUBRIC, *assignment.texts[:1]}
    # Practice drafts are read after the answers. The flag keeps "all unread" apart from "all ready".
    return reading, bool(assignment.unread), assignment.unread or reading.ready


def _watch(shown: object, first_only: bool, ticks: list[None]) -> None:
    """The first call is part of the page's own run, which must not be cut short."""
    try:
        assignment = state.current()
    except StaleEdit:  # deleted in another tab
        assignment = None
    progress = assignment.reading.progress if assignment and assignment.reading else None
    if ticks and (progress is None or progress.failure or _in_view(assignment, first_only) != shown):
        st.rerun()
    ticks.append(None)
    if progress and progress.busy:
        _bar(progress)


def _bar(progress: Progress) -> None:
    if progress.megabytes:
        done, total = progress.megabytes
        st.progress(done / total, f"Fetching the reading model, once only: {done:,.0f} of {total:,} MB.")
    elif progress.read:
        st.progress(
            progress.read / progress.total,
            f"Reading the answers: {progress.read:,} of {progress.total:,}{_time_left(progress)}. "
            "You can go on working.",
        )
    else:
        st.progress(0.0, "Getting ready to read the answers. You can go on working.")


def _time_left(progress: Progress) -> str:
    seconds = progress.seconds_left or 0
    if seconds < 10:
        return ""
    left = f"{round(seconds, -1):.0f} seconds" if seconds < 90 else show.count(round(seconds / 60), "minute")
    return f", about {left} left"


def _failed(assignment: Assignment, reading: ClassReading, progress: Progress) -> None:
    if assignment.problem:  # the page says so
        return
    stopped = f"Reading stopped after {progress.read:,} of {progress.total:,} answers. " * bool(progress.read)
    show.warning(f"{stopped}{progress.failure}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Try again", "reading.retry", on_click=reading.retry, icon=":material/refresh:")
        if isinstance(progress.failure, ModelMissing):
            switch = errors.guarded(assignment.save_rubric)
            coverage = assignment.rubric.replace(method="coverage")
            st.button("Use Coverage instead", "reading.coverage", on_click=switch, args=(coverage,))
            st.caption(
                "Coverage cannot tell a right claim from a wrong one. Change back in the rubric's settings."
            )


def unread_note(assignment: Assignment, *, unmarked: bool = False) -> str:
    """For anything that leaves out the answers that are not read."""
    unread = assignment.is_unread
    count = int((unread.drop(assignment.marks.table.index, errors="ignore") if unmarked else unread).sum())
    return f"{show.count(count, 'answer')} {'is' if count == 1 else 'are'} not read yet" if count else ""
