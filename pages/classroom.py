"""Class: the structure of a whole class and a suggested order, with no rubric and no grades."""

import streamlit as st

from rubricspace.ui import errors, show, state
from rubricspace.ui.classroom import choices, statistics, views
from rubricspace.ui.classroom.view_state import clusters, quarters, view_state_of
from rubricspace.ui.upload import upload_answers
from rubricspace.workspace.names import Names

bar = show.header(
    "Class", "See how the answers differ, and in what order to read them. No rubric or grades needed."
)
assignment = state.assignment()
if assignment.answers.empty:
    upload_answers(assignment)
    st.stop()

found = None
with errors.refusals():
    found = choices.class_map(assignment)
with bar.popover("Topics", icon=":material/label:"), errors.refusals():
    choices.topics(assignment, found)
if found is None:
    show.link("grade", "Add or read the answers")
    st.stop()

left, right = st.columns([2, 1], gap="medium")
with left:
    tabs = choices.view_tabs(["Map", "Profiles", "Clusters", "Order"])
biplot, profiles, tree, order = tabs
if tree.open:
    controls = tree.container(horizontal=True, vertical_alignment="center", gap="medium")
    with controls:
        count = choices.cut(assignment)
with bar:
    groups = choices.colouring(assignment, clusters(found, count) if tree.open else quarters(found))
view = view_state_of(found, Names(assignment), groups)
with next(tab for tab in tabs if tab.open):
    if biplot.open:
        views.biplot(view)
    elif profiles.open:
        views.parallel(view)
    elif tree.open:
        views.clusters(view, count, controls)
    else:
        views.order(view, assignment)
with right:
    views.open_answer(view)

if found.notes:
    show.caption(" ".join(found.notes))

if grades := choices.grades(assignment):
    show.expander("Agreement with grades", "classroom.agreement", lambda: statistics.agreement(view, grades))
show.expander("Words and lengths", "classroom.words", lambda: statistics.words(view))
show.expander("The path model", "classroom.model", lambda: statistics.model(view.found, assignment))
