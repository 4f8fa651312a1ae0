"""The rubric's earlier versions."""

from datetime import datetime

import streamlit as st

from rubricspace.studies.design.edits import describe_edit
from rubricspace.ui import errors, show
from rubricspace.ui.rubric.editor import Editor
from rubricspace.workspace.rubric_commands import Replace

_PAGE = 10


def draw(editor: Editor) -> None:
    st.caption(
        "Every change is kept. Going back adds a version, and leaves the marks that you gave as they are."
    )
    times, latest = editor.assignment.history, editor.assignment.version
    newest = latest
    if latest > _PAGE:
        newest = st.selectbox(
            "Show",
            range(latest, 0, -_PAGE),
            format_func=lambda top: f"Versions {top} to {max(top - _PAGE + 1, 1)}",
            label_visibility="collapsed",
            width=220,
        )
    for version in range(newest, max(newest - _PAGE, 0), -1):
        _version(editor, version, datetime.fromisoformat(times[version]).astimezone())


def _version(editor: Editor, version: int, time: datetime) -> None:
    rubric = editor.assignment.rubric_at(version)
    change = describe_edit(editor.assignment.rubric_at(version - 1), rubric) if version > 1 else "The start"
    with st.container(horizontal=True, vertical_alignment="center", border=True, wrap=False):
        with st.container(gap=None):
            st.markdown(show.plain(change))
            st.caption(f"Version {version} · {time:%d %b %Y, %H:%M}")
        if version == editor.assignment.version:
            st.badge("Current", color="gray")
        else:
            restore = Replace(lambda _: rubric, editor.assignment.version)
            st.button(
                "Go back to this",
                editor.key(f"restore.{version}"),
                on_click=errors.guarded(editor.apply),
                args=(restore,),
            )
