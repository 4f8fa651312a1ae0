"""Drawing a page again when something has happened that no click announces."""

from collections.abc import Callable

import streamlit as st

from rubricspace.workspace import StaleEdit


def rerun_when(is_stale: Callable[[], bool], seconds: float = 1.0) -> None:
    """Ask every so often, for as long as the page keeps calling this. A rerun closes an open dialog."""
    st.fragment(_tick, run_every=seconds)(is_stale, [])


def _tick(is_stale: Callable[[], bool], ticks: list[None]) -> None:
    """The first call is part of the page's own run, which must not be cut short."""
    try:
        is_due = bool(ticks) and is_stale()
    except StaleEdit:  # deleted in another tab, as the page will say
        is_due = True
    ticks.append(None)
    if is_due:
        st.rerun()
