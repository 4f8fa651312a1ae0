"""Write the rubric, and see at once what each edit does."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from rubricspace.ui import show, state
from rubricspace.ui.grading.questions import offer_recompute
from rubricspace.ui.rubric import (
    axes,
    checks,
    class_sentences,
    effect,
    form,
    importing,
    settings,
    texts,
    trial,
    versions,
)
from rubricspace.ui.rubric.editor import Editor

# The checks stay in view beside a long list of axes.
STYLE = """<style>
[data-testid="stColumn"]:has(.st-key-rubric-side) {
    position: sticky; top: 3.5rem; align-self: flex-start; max-height: calc(100vh - 4rem); overflow-y: auto }
</style>"""


def toolbar(editor: Editor) -> None:
    rubric, count = editor.rubric, len(editor.rubric.axes)
    parts = [f"{count} {'axes' if count > 1 else 'axis'}"] * bool(count)
    parts += [f"any {rubric.best_of} count"] * (0 < (rubric.best_of or 0) < count)
    parts += [f"{len(rubric.by_hand)} marked by hand"] * bool(rubric.by_hand)
    status = "Say which ideas a good answer holds."
    if count or (rubric.by_hand and not rubric.golden):
        status = f"{', '.join(parts)}, {show.number(rubric.points)} points."
    with show.header("Rubric", f"{status} Changes are saved as you make them."):
        editor.undo_button()
        step = "Upload answers" if editor.assignment.answers.empty else "See the scores"
        show.next_step(step, "grade", disabled=not (count or rubric.by_hand or rubric.golden))


def side(editor: Editor) -> None:
    if editor.assignment.problem:
        show.info(editor.assignment.problem)
        return
    effect.draw(editor)
    show.tabs(
        {"Checks": checks.draw, "The class": class_sentences.draw, "Try an answer": trial.draw},
        editor.key("side"),
        editor,
    )


def beside_checks(draw: Callable[[Editor], None], editor: Editor) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        draw(editor)
    with right:
        editor.later(partial(side, editor), key="rubric-side")


TABS: dict[str, Callable[[Editor], None]] = {
    "Texts": texts.draw,
    "Axes": partial(beside_checks, axes.draw),
    "Settings": partial(beside_checks, settings.draw),
    "Import and export": importing.draw,
    "Versions": versions.draw,
}

st.html(STYLE)
form.style()
if state.current() is None:
    show.header("Rubric")
editor = Editor.open()
toolbar(editor)
editor.later(partial(offer_recompute, editor.assignment))
tab_key = editor.key("tab")
if st.session_state.pop(texts.DRAFTED, False) or tab_key not in st.session_state:
    st.session_state[tab_key] = "Axes" if editor.rubric.criteria else "Texts"
show.tabs(TABS, tab_key, editor)
editor.finish()
