"""A grader's choices for an assignment: hidden names, the scale, its files and their grades."""

import math
from dataclasses import replace

import streamlit as st

from rubricspace.grading.previews import adoption_preview, scale_preview
from rubricspace.stats import step_of
from rubricspace.ui import errors, show, state
from rubricspace.ui.grading import questions
from rubricspace.workspace import Assignment, Scale
from rubricspace.workspace.commands import SetScale
from rubricspace.workspace.names import HIDE_NAMES, Names
from rubricspace.workspace.uploads.removal import Removal

_SCALE_TURN, _SCALE_ASKED = "grading.scale_turn", "grading.scale_asked"


def names_toggle(names: Names) -> None:
    st.session_state["grading.hide"] = names.hidden
    change = errors.guarded(lambda: names.assignment.set_option(HIDE_NAMES, st.session_state["grading.hide"]))
    st.toggle("Hide names", key="grading.hide", on_change=change)


def scale_editor(assignment: Assignment) -> None:
    scale = assignment.scale
    fields = {"Lowest mark": scale.low, "Highest mark": scale.high, "In steps of": scale.step}
    turn = f"{scale!r}.{st.session_state.get(_SCALE_TURN, 0)}"  # a new box, shut, once it is saved
    keys = [f"grading.scale.{name}.{turn}" for name in (*fields, "direction")]
    with (
        st.popover(f"Scale: {scale}", key=f"grading.scale.{turn}"),
        st.form(f"grading.form.{turn}", border=False),
    ):
        for key, (label, value) in zip(keys, fields.items(), strict=False):
            st.number_input(label, value=float(value), step=1.0, format="%g", key=key)
        st.checkbox("The lowest mark is the best", scale.lowest_is_best, keys[-1])
        if marks := len(assignment.marks.table):
            show.caption(f"Your {show.count(marks, 'mark')} will change in proportion: 7 of 10 is 70 of 100.")
        st.form_submit_button(
            "Save the scale", type="primary", on_click=errors.guarded(_save_scale), args=(assignment, keys)
        )
    if asked := st.session_state.pop(_SCALE_ASKED, None):
        questions.change_scale(*asked)


def _save_scale(assignment: Assignment, keys: list[str]) -> None:
    """At once, unless some marks would be rounded or turned: those are shown first."""
    command = SetScale(
        assignment.scale, Scale(*(st.session_state[key] for key in keys)), author=state.grader().author
    )
    st.session_state[_SCALE_TURN] = st.session_state.get(_SCALE_TURN, 0) + 1
    current = state.workspace().open(assignment.id)
    if len(preview := scale_preview(current, command.new)):
        st.session_state[_SCALE_ASKED] = (current, command, preview)
    else:
        current.apply(command)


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
        if len(replaced := adoption_preview(assignment)):
            show.caption(f"They change {show.count(len(replaced), 'accepted mark')}:")
            show.table(replaced, height=150)
        top = float(stated or (scale.high if fits else math.ceil(highest)))
        st.number_input("They are out of", value=top, format="%g", step=1.0, key="grade.top")
        if len(assignment.marks.confirmed):
            show.caption(f"If that is not {scale.high:g}, the scale changes, and your marks in proportion.")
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
    grades = assignment.adoptable()["grade"]
    scale = replace(old, low=low, high=top, step=min(old.step, top - low, step_of(grades, 0) or 0.01))
    scale.check(grades.max())
    author = state.grader().author
    if scale != old:
        assignment.set_scale(scale, by=author)
    zeros = st.session_state.get("grade.zeros", True)
    adopted = (
        state.workspace().open(assignment.id).adopt_file_grades(zeros=zeros, among=grades.index, by=author)
    )
    show.flash(f"Saved {show.count(adopted, 'mark')}. Undo, on the Review page, takes them back.")


def list_uploads(names: Names) -> None:
    """The files in use, each of which can be taken out again."""
    uploads = names.assignment.uploads
    for upload in uploads.list():
        title = f"File {upload.number}" if names.hidden else upload.filename
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{title}: {show.count(upload.answers, 'answer')}")
            if st.button(
                "Remove…", f"grade.remove.{upload.number}", type="tertiary", icon=":material/close:"
            ):
                questions.remove_upload(Removal(names.assignment, upload.number), title)
