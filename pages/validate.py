"""Validate: how well the scores agree with people's grades, and with Golden Summary."""

import streamlit as st

from rubricspace.ui import show, state
from rubricspace.ui.studies import controls, plots, validation
from rubricspace.workspace import studies

bar = show.header("Validate", "See how closely the scores agree with people's grades.")
assignment = state.all_read()
source = controls.usable(assignment, controls.choose_source(assignment, bar))
if source is None:
    plots.golden_alone(assignment)
    st.stop()

with bar:
    validation.grade_range(assignment, source)
with st.spinner("Comparing scores with grades…"):
    study = studies.validation_of(assignment, source)
    validation.verdict(study)
validation.offer_calibration(assignment, study)
with bar:
    validation.downloads(assignment, study)
show.tabs(
    {
        "Scores and grades": lambda: plots.against_grades(assignment, study),
        "Golden Summary": lambda: plots.against_golden(assignment, study),
        "Axes": lambda: validation.axes(study),
        "Raters": lambda: validation.raters(study),
        "Fairness": lambda: validation.groups(study),
        "All statistics": lambda: validation.statistics(study),
    },
    "validate.tab",
)
controls.left_out(assignment, study.left_out)
show.caption(" ".join(study.notes))
