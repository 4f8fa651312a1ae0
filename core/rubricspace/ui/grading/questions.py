"""The questions that come before an action that changes or erases given marks. Each names what it will do."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import streamlit as st

from rubricspace.grading.previews import Outdated
from rubricspace.ui import errors, show, state
from rubricspace.workspace import Assignment
from rubricspace.workspace.commands import SetScale
from rubricspace.workspace.names import Names
from rubricspace.workspace.uploads.removal import Removal

_NAMED = 8  # students


def buttons(label: str, action: Callable[[], object], key: str) -> None:
    """A dialog's two answers. The action is bound to what the dialog shows, so a repeat adds nothing."""
    with st.container(horizontal=True):
        done = st.button(label, key, type="primary", on_click=errors.guarded(action))
        if st.button("Cancel", f"{key}.cancel") or done:
            st.rerun()


def _moves(preview: pd.DataFrame) -> None:
    show.table(preview, height="content" if len(preview) <= _NAMED else 300)


def offer_recompute(assignment: Assignment, fit: Assignment | None = None) -> None:
    place, outdated = st.container(), Outdated(assignment, fit or assignment)
    if assignment.marks.table.empty or not outdated.keys:
        return
    with place, st.container(border=True, horizontal=True, vertical_alignment="center"):
        marks = show.count(len(outdated.keys), "mark")
        st.markdown(
            f"The rubric's points have changed, and **{marks}** would now come out differently.",
            width="stretch",
        )
        if st.button("Recompute…", "marks.recompute"):
            _recompute(outdated)
        st.button("Keep the marks", "marks.keep", type="tertiary", on_click=errors.guarded(outdated.decline))


@st.dialog("Recompute these marks?")
def _recompute(outdated: Outdated) -> None:
    st.markdown("Levels, adjustments and comments stay. The sums are taken again with the new points.")
    _moves(outdated.preview())
    label = f"Recompute {show.count(len(outdated.keys), 'mark')}"
    command = replace(outdated.command, author=state.grader().author)
    buttons(label, lambda: outdated.assignment.apply(command), "marks.recompute_all")


@st.dialog("Change the scale?")
def change_scale(assignment: Assignment, command: SetScale, preview: pd.DataFrame) -> None:
    if command.old.is_turned(command.new):
        show.caption(
            "Numbers that you gave stay. These came from levels or proposals, and turn with the scale."
        )
    else:
        show.caption(
            f"On the scale {command.new}, some marks fall between steps and are rounded. A gradebook column "
            f"that is not out of {command.new.high:g} gets the same points as before."
        )
    _moves(preview)
    buttons("Change the scale", lambda: assignment.apply(command), "marks.change_scale")


@st.dialog("Remove this file?")
def remove_upload(removal: Removal, title: str) -> None:
    marks = removal.marks
    counts = {
        "answer": len(removal.keys),
        "confirmed mark": int((marks["status"] == "confirmed").sum()),
        "accepted mark": int((marks["status"] == "accepted").sum()),
        "comment": int((marks["comment"] != "").sum()),
        "practice draft": removal.drafts,
        "saved experiment": removal.runs,
    }
    going = [f"- {show.count(count, what)}" for what, count in counts.items() if count]
    if removal.grade_rows:
        going.append(f"- {show.count(removal.grade_rows, 'row')} in the files of grades on Validate")
    st.markdown(
        "\n".join([f"This erases **{show.plain(title)}** for good{', with:' if going else '.'}", "", *going])
    )
    if len(marks):
        labels = sorted(map(Names(removal.assignment).label, marks.index))
        more = f" and {len(labels) - _NAMED:,} more" * (len(labels) > _NAMED)
        show.warning(
            f"These students lose a mark: {', '.join(labels[:_NAMED])}{more}. Undo cannot bring it back."
        )
    show.caption("An answer that is also in another file stays, with its mark.")
    buttons("Remove the file", removal.carry_out, "marks.remove")
