"""A grader's choices for an assignment: hidden names, the scale, its files and their grades."""

import math
from dataclasses import replace

import streamlit as st

from rubricspace.ui import errors, show, state
from rubricspace.workspace import Assignment, Scale
from rubricspace.workspace.names import HIDE_NAMES, Names


def names_toggle(names: Names) -> None:
    st.session_state["grading.hide"] = names.hidden
    change = errors.guarded(lambda: names.assignment.set_option(HIDE_NAMES, st.session_state["grading.hide"]))
    st.toggle("Hide names", key="grading.hide", on_change=change)


def scale_editor(assignment: Assignment) -> None:
    scale = assignment.scale
    fields = {"Lowest mark": scale.low, "Highest mark": scale.high, "In steps of": scale.step}
    keys = [f"grading.scale.{name}.{scale!r}" for name in (*fields, "direction")]
    box = st.popover(f"Scale: {scale}", key=f"grading.scale.{scale!r}")  # a new one, shut, once it is saved
    with box, st.form("grading.scale", border=False):
        for key, (label, value) in zip(keys, fields.items(), strict=False):
            st.number_input(label, value=float(value), step=1.0, format="%g", key=key)
        st.checkbox("The lowest mark is the best", scale.lowest_is_best, keys[-1])
        if marks := len(assignment.marks.table):
            show.caption(f"Your {show.count(marks, 'mark')} will change in proportion: 7 of 10 is 70 of 100.")
        save = errors.guarded(lambda: assignment.set_scale(Scale(*(st.session_state[key] for key in keys))))
        st.form_submit_button("Save the scale", type="primary", on_click=save)


def offer_file_grades(assignment: Assignment) -> None:
    """Offer to take uploaded grades as marks. Only the teacher knows what they were out of."""
    given = assignment.adoptable()["grade"]
    if given.empty:
        return
    scale, lowest, highest = assignment.scale, float(given.min()), float(given.max())
    stated = assignment.option("grades_out_of")
    fits = scale.high / 2 < highest <= scale.high or (highest <= scale.high and len(assignment.marks.table))
    with (
        st.popover(f"Use the file's {show.count(len(given), 'grade')}"),
        st.form("grade.adopt", border=False),
    ):
        show.caption(
            f"They run from {lowest:g} to {highest:g}. They will become your marks, and the "
            "proposals for other answers will follow them."
        )
        top = float(stated or (scale.high if fits else math.ceil(highest)))
        st.number_input("They are out of", value=top, format="%g", step=1.0, key="grade.top")
        if zeros := int((given == 0).sum()):
            label = f"Use the {show.count(zeros, 'zero')} too"
            st.checkbox(
                label, not stated, "grade.zeros", "Canvas writes 0 for an answer that is not graded yet."
            )
        adopt = errors.guarded(_adopt)
        st.form_submit_button("Use them as marks", type="primary", on_click=adopt, args=(assignment, lowest))


def _adopt(assignment: Assignment, lowest: float) -> None:
    old, top = assignment.scale, st.session_state["grade.top"]
    low = min(old.low, math.floor(lowest))
    scale = replace(old, low=low, high=top, step=min(old.step, top - low))
    scale.check(assignment.adoptable()["grade"].max())
    assignment.set_scale(scale)
    zeros = st.session_state.get("grade.zeros", True)
    adopted = state.workspace().open(assignment.id).adopt_file_grades(zeros=zeros)
    show.flash(f"Saved {show.count(adopted, 'mark')}. Undo, on the Review page, takes them back.")


def list_uploads(names: Names) -> None:
    """The files in use, each of which can be taken out again."""
    uploads = names.assignment.uploads
    for upload in uploads.list():
        title = f"File {upload.number}" if names.hidden else upload.filename
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{title}: {show.count(upload.answers, 'answer')}")
            remove = errors.guarded(uploads.withdraw)
            key = f"grade.remove.{upload.number}"
            st.button(
                "Remove",
                key,
                on_click=remove,
                args=(upload.number,),
                type="tertiary",
                icon=":material/close:",
            )
