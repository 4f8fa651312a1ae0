"""A teacher's own rubric: choosing or pasting it, and seeing what was understood before it is saved."""

import zlib
from functools import partial
from textwrap import shorten

import pandas as pd
import streamlit as st

from rubricspace.files import write_table
from rubricspace.rubric import GROUPS, Rubric
from rubricspace.rubric.importing import PASTED, SUFFIXES, Understood, read_rubrics
from rubricspace.rubric.table import to_table
from rubricspace.studies.design import edits
from rubricspace.ui import errors, show
from rubricspace.ui.rubric.editor import Editor
from rubricspace.ui.rubric.texts import DRAFTED
from rubricspace.workspace.rubric_commands import Replace

_EXAMPLE = "Bees gather nectar from flowers (2 points)\nThey fan it until it dries (1 point)\nStyle (1 point)"


def draw(editor: Editor) -> None:
    left, right = st.columns([3, 2], gap="large")
    with right:
        _export(editor)
    with left:
        st.subheader("Import your rubric", anchor=False)
        key = editor.key(f"import.{st.session_state.setdefault(editor.key('imports'), 0)}")
        label = "A table or list in Word, Excel, OpenDocument or CSV, Canvas's CSV, or a rubric file"
        file = st.file_uploader(label, SUFFIXES, key=f"{key}.file", max_upload_size=10)
        if not file:
            text = st.text_area("Or paste it", placeholder=_EXAMPLE, height=110, key=f"{key}.text")
            st.button("Read it")  # leaving the box is what sends the text
    if file or text.strip():
        name, content = (file.name, file.getvalue()) if file else (PASTED, text.encode(errors="replace"))
        _offer(editor, preview(name, content, key))


def _offer(editor: Editor, found: Understood) -> None:
    def save(command: Replace) -> None:
        editor.apply(command)
        st.session_state[editor.key("imports")] += 1
        st.session_state[DRAFTED] = True
        show.flash("The rubric is imported.")

    edit = (lambda _: found.rubric) if found.is_whole else partial(edits.with_criteria, imported=found.rubric)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Use this rubric",
            type="primary",
            on_click=errors.guarded(save),
            args=(Replace(edit, editor.assignment.version),),
        )
        if found.is_whole and editor.assignment.version > 1:
            st.caption("It replaces the whole rubric, with its texts. Undo brings yours back.")
        elif editor.rubric.criteria:
            st.caption("It replaces your criteria, and your texts stay. Undo brings them back.")


def preview(name: str, content: bytes, key: str) -> Understood:
    """Show what a file holds, and give that with the teacher's choices. A foreign file is refused."""
    found, key = read_rubrics(name, content), f"{key}.{zlib.crc32(content)}"
    place = 0
    if len(found) > 1:
        titles = [each.rubric.title or f"Rubric {number}" for number, each in enumerate(found, 1)]
        place = st.selectbox(
            "It holds several rubrics", range(len(found)), format_func=titles.__getitem__, key=f"{key}.which"
        )
    rubric, summary = found[place].rubric, st.container()
    if rubric.criteria:
        rubric = _criteria(rubric, f"{key}.{place}")
    with summary:
        st.markdown(f"**What was understood:** {_summary(rubric)}")
    for label, text in (("Question", rubric.question), *(("Golden summary", each) for each in rubric.golden)):
        if text:
            show.caption(f"{label}: {shorten(text, 300, placeholder='…')}")
    for note in found[place].notes:
        show.warning(note)
    return found[place]._replace(rubric=rubric)


def _summary(rubric: Rubric) -> str:
    parts = [show.count(len(rubric.axes), "idea") + f" (any {rubric.best_of} count)" * bool(rubric.best_of)]
    parts += [f"{len(rubric.by_hand)} marked by hand"] * bool(rubric.by_hand)
    parts += [show.count(len(rubric.misconceptions), "misconception")] * bool(rubric.misconceptions)
    return (
        f"{', '.join(parts)}, {show.number(rubric.points)} points in all."
        if rubric.points
        else "a rubric with no axes."
    )


def _criteria(rubric: Rubric, key: str) -> Rubric:
    listed = [(group, axis) for group in GROUPS for axis in getattr(rubric, group)]
    rows = [
        {
            "Criterion": axis.name,
            "Points": -axis.points if group == "misconceptions" else axis.points,
            "By hand": group == "by_hand",
            "Statement": "".join(axis.examples[:1]) or axis.description or ", ".join(axis.descriptors),
            "Levels": " · ".join(f"{each.name} {show.number(each.points)}" for each in axis.levels),
        }
        for group, axis in listed
    ]
    table = pd.DataFrame(rows)
    table = table.loc[:, (table != "").any()]
    by_hand = st.column_config.CheckboxColumn(help="Tick what only you can judge. It gets no proposal.")
    fixed = [title for title in table.columns if title != "By hand"]
    ticks = st.data_editor(
        table, hide_index=True, disabled=fixed, column_config={"By hand": by_hand}, key=key
    )
    for (group, axis), ticked in zip(listed, ticks["By hand"], strict=True):
        if ticked != (group == "by_hand") and group != "misconceptions":
            rubric = edits.regroup(rubric, axis, "by_hand" if ticked else "axes")
    return rubric


def _export(editor: Editor) -> None:
    st.subheader("Export", anchor=False)
    title, rubric = editor.assignment.title, editor.rubric
    st.caption("A table of the criteria and their levels, to print or to edit.")
    with st.container(horizontal=True):
        show.download(
            "Excel",
            lambda: write_table(to_table(rubric), "xlsx"),
            f"{title}.xlsx",
            disabled=not rubric.criteria,
        )
        show.download(
            "CSV", lambda: write_table(to_table(rubric)), f"{title}.csv", disabled=not rubric.criteria
        )
    st.caption(
        "The whole rubric with its texts and settings, for a colleague or for next year. It holds no marks."
    )
    show.download("Rubric file", rubric.replace(title=title).to_toml, f"{title}.toml")
