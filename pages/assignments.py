"""Start an assignment, open an example, or go on with an earlier one."""

import streamlit as st

from rubricspace.ui import assignments, show, state
from rubricspace.workspace.store import wholes

show.header("Assignments", "Write a rubric, upload the answers, review the proposed marks, and export them.")
workspace, current = state.workspace(), state.current()
entries = wholes(workspace.assignments(), state.current_id())

with st.container(horizontal=True, vertical_alignment="bottom"):
    assignments.start_form()
    assignments.example_menu()
    if st.button("Import", icon=":material/upload:"):
        assignments.import_dialog()

if current is None:
    show.empty("Nothing is here yet. Name your first assignment and press Start, or open an example.")
    st.stop()

featured = st.container(border=True)
with featured:
    assignments.card(next(entry for entry in entries if entry.id == current.id), current=True)
    carried = st.container()
    assignments.next_step(current)

for entry in entries:
    if entry.id != current.id:
        with st.container(border=True):
            assignments.card(entry, current=False)

show.caption(f"Everything is saved as you work, on this computer, in {workspace.path}")

with carried:  # late, because calibrating takes a moment
    assignments.carried_note(current)

if current.example:
    with featured:  # last, because the first score takes a moment
        assignments.sample(current)
