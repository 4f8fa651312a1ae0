"""Validate: how well the scores agree with people's grades, and with Golden Summary."""

import streamlit as st

from rubricspace.errors import InputError
from rubricspace.ui import show, state
from rubricspace.ui.studies import controls, grade_sets, plots, validation
from rubricspace.workspace.studies.validation import validation_of

bar = show.header("Validate", "See how closely the scores agree with people's grades.")
assignment = state.all_read()
key = grade_sets.usable(assignment, grade_sets.choose(assignment)) or ""
if not key:
    plots.golden_alone(assignment)
    st.stop()

with bar:
    validation.calibration(assignment, key)
with st.spinner("Comparing scores with grades…"):
    try:
        study = validation_of(assignment, key)
    except InputError as refusal:  # the grades that calibrate have become too few
        show.error(f"{refusal} Or choose other grades under Calibration.")
        st.stop()
    controls.source_line(study.provenance)
    validation.verdict(study)
validation.level(assignment, key, study)
with bar:
    validation.downloads(assignment, study)
show.tabs(
    {
        "Scores and grades": lambda: plots.against_grades(assignment, study),
        "Methods": lambda: validation.methods(assignment, key, study),
        "Golden Summary": lambda: plots.against_golden(assignment, study),
        "Axes": lambda: validation.axes(assignment, study),
        "Change of basis": lambda: plots.change_of_basis(assignment, study),
        "Raters": lambda: validation.raters(study),
        "Fairness": lambda: validation.groups(study),
        "All statistics": lambda: validation.statistics(study),
    },
    "validate.tab",
    in_address=True,
)
controls.left_out(assignment, study.left_out)
controls.source(study.provenance, study.notes)
