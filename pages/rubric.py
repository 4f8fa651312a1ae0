"""Write the rubric, and see at once what each edit does."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from rubricspace.ui import errors, show, state
from rubricspace.ui.grading.questions import offer_recompute
from rubricspace.ui.rubric import axes, checks, effect, settings, texts, trial, versions
from rubricspace.ui.rubric.editor import Editor

# The checks stay in view beside a long list of axes, and a card's boxes are as tall as their text.
STYLE = """<style>
[data-testid="stColumn"]:has(.st-key-rubric-side) {
    position: sticky; top: 3.5rem; align-self: flex-start; max-height: calc(100vh - 4rem); overflow-y: auto }
[class*="st-key-axis-"] textarea { field-sizing: content; height: auto !important; min-height: 0 !important }
</style>"""


def toolbar(editor: Editor) -> None:
    assignment, count = editor.assignment, len(editor.rubric.axes)
    status = "Say which ideas a good answer holds."
    if count and not assignment.problem:
        status = f"{count} {'axes' if count > 1 else 'axis'}, {assignment.base_scorer.points:g} points."
    with show.header("Rubric", f"{status} Changes are saved as you make them."):
        editor.undo_button()
        step = "Upload answers" if assignment.answers.empty else "See the scores"
        state.next_button(step, "grade", disabled=bool(assignment.problem))


def beside_checks(draw: Callable[[Editor], None], editor: Editor) -> None:
    main, side = st.columns([3, 2], gap="medium")
    with main:
        draw(editor)
    with side, st.container(key="rubric-side"), errors.refusals():
        if editor.assignment.problem:
            show.info(editor.assignment.problem)
            return
        effect.draw(editor)
        show.tabs({"Checks": checks.draw, "Try an answer": trial.draw}, editor.key("side"), editor)


TABS: dict[str, Callable[[Editor], None]] = {
    "Texts": texts.draw,
    "Axes": partial(beside_checks, axes.draw),
    "Settings": partial(beside_checks, settings.draw),
    "Versions and file": versions.draw,
}

st.html(STYLE)
if state.current() is None:
    show.header("Rubric")
editor = Editor(state.assignment())
with st.spinner("Preparing the rubric…"):
    toolbar(editor)
with errors.refusals():
    offer_recompute(editor.assignment)
tab_key = editor.key("tab")
if st.session_state.pop(texts.DRAFTED, False) or tab_key not in st.session_state:
    st.session_state[tab_key] = "Axes" if editor.rubric.axes else "Texts"
show.tabs(TABS, tab_key, editor)
