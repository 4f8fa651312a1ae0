"""Keeps a double click from acting on a second item, which slid under the pointer when the first went.

A button for one item needs that item in its key. Components guard their own buttons, in `dom.js`.
"""

from pathlib import Path

import streamlit as st

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def guard() -> None:
    with st.sidebar:  # at its end, where an empty element moves nothing
        st.components.v2.component("double_click", js=_SCRIPT)(key="shell.double_click")
