"""The sidebar around every page: the current assignment, then the pages in the order of the work."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from rubricspace.ui import show, state
from rubricspace.workspace import Entry
from rubricspace.workspace.store import wholes

Section = Sequence[tuple[str, str, str]]  # each page's script, title and icon

_MARK = (
    '<rect width="32" height="32" rx="7" fill="#2B7FB8"/><path d="M8 9h16M8 16h8M8 23h12" stroke="#fff" '
    'stroke-width="4" stroke-linecap="round"/>'
)
_NAME = '<text x="41" y="24" style="font:600 22px system-ui,sans-serif" fill="#2B7FB8">Rubricspace</text>'
_SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="32" viewBox="0 0 {0} 32">{1}</svg>'
ICON = _SVG.format(32, _MARK)  # a Material icon in the browser's tab would be fetched from Google
_LOGO = _SVG.format(210, _MARK + _NAME)
DARKER_CAPTIONS = '<style>[data-testid="stCaptionContainer"] { opacity: .78 }</style>'
# More room for tables at laptop width, and notes that cover no button.
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding-inline: clamp(1rem, 3vw, 3rem); max-width: 100rem }
[data-testid="stSelectbox"] input { text-overflow: ellipsis }
[data-testid="stToastContainer"] { top: auto; bottom: 1rem }
</style>"""


def draw(sections: Mapping[str, Section]) -> None:
    st.html(_STYLE + DARKER_CAPTIONS)
    st.logo(_LOGO, icon_image=ICON)
    entries = state.workspace().assignments()
    current = state.settle(entries)
    query = {"assignment": current} if current else None
    in_exam = any(entry.exam for entry in entries if entry.id == current)
    with st.sidebar:
        if current:
            _pickers(entries, current)
        for section, pages in sections.items():
            with st.container(gap="xsmall"):
                if section:
                    st.caption(section)
                for name, title, icon in pages:
                    if name == "exam" and not in_exam:
                        continue
                    st.page_link(
                        f"pages/{name}.py",
                        label=title,
                        icon=f":material/{icon}:",
                        width="stretch",
                        query_params=query,
                    )
    show.flashes()


def _pickers(entries: list[Entry], current: str) -> None:
    """An exam is listed once, and has its questions in a list of their own."""
    titles = {entry.id: entry.whole[1] for entry in wholes(entries, current)}
    exam = next(entry.exam for entry in entries if entry.id == current)
    _picker("Exam" if exam else "Assignment", titles, current, "shell.picker")
    if exam:
        numbers = {entry.id: f"Question {entry.number}" for entry in entries if entry.exam == exam}
        _picker("Question", numbers, current, "shell.question", label_visibility="collapsed")


def _picker(label: str, titles: dict[str, str], current: str, key: str, **options: Any) -> None:
    """A new box after each choice gives up the keyboard, so that a mark typed next chooses nothing."""
    key = f"{key}.{current}"

    def picked() -> None:
        st.query_params.clear()
        state.select(st.session_state[key])

    st.session_state[key] = current
    st.selectbox(label, titles, format_func=titles.__getitem__, key=key, on_change=picked, **options)
