"""Exam: several questions with the same students. See how far each is, or read one student's paper."""

import streamlit as st

from rubricspace.grading.totals import totals_of
from rubricspace.ui import show, state
from rubricspace.ui.exam import files, papers, progress, upload

TABS = {
    "Questions": progress.grid,
    "Students": papers.table,
    "Papers": papers.draw,
    "Add or remove answers": files.draw,
}

exam = None if "new" in st.query_params else state.exam()
if exam is None:
    show.header("New exam", "One upload gives each open question its own rubric, and each student one total.")
    upload.start()
    st.stop()

bar = show.header("Exam", exam.title)
totals = totals_of(exam)
if not totals.students:
    upload.add_late(exam)
    progress.grid(totals)
    st.stop()

with bar:
    show.next_step("Export the totals", "export", disabled=not totals.ready)
progress.headline(totals)
show.tabs(TABS, "exam.tab", totals, default="Papers" if "student" in st.query_params else None)
