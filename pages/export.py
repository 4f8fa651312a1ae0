"""Export: marks to the gradebook, feedback to the students, and a report on the class."""

import streamlit as st

from rubricspace.grading.exports import exports_of
from rubricspace.grading.totals import totals_of
from rubricspace.ui import export, show, state
from rubricspace.ui.grading import questions, status

show.header("Export", "Send the marks to your gradebook, and feedback to your students.")
if exam := state.exam():
    if exam.record.answers.empty:
        show.empty("This exam has no answers yet.", "exam", "Upload answers")
    else:
        export.exam_totals(totals_of(exam))
    st.stop()

assignment = state.with_answers()
exports = exports_of(assignment)
export.progress(exports)
if incomplete := status.incomplete(assignment):
    show.empty(incomplete, "review", "Complete them in Review")
if unsettled := status.unsettled(assignment):
    show.warning(unsettled)
questions.offer_recompute(assignment)

parts = {
    "Fill in my gradebook": export.gradebook,
    "Table of marks": export.marks_table,
    "Feedback and report": export.documents,
    "Whole assignment": lambda _: export.whole_assignment(assignment.id, assignment.title),
}
show.tabs(parts, "export.tab", exports, in_address=True)
