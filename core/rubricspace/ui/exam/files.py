"""An exam's files: late papers go in once, and a file comes out of every question."""

import streamlit as st

from rubricspace.grading.totals import Totals
from rubricspace.ui import show, state, upload, who_is_who
from rubricspace.ui.exam.upload import add_late
from rubricspace.ui.grading import questions
from rubricspace.workspace import Exam
from rubricspace.workspace.exams.changes import ExamRemoval, merge_students, split_student


def draw(totals: Totals) -> None:
    exam = totals.exam
    for each in exam.record.uploads.list():
        title = f"File {each.number}" if exam.names.hidden else each.filename
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{title}: {show.count(each.answers, 'paper')}")
            if st.button("Remove…", f"exam.remove.{each.number}", type="tertiary", icon=":material/close:"):
                _remove(ExamRemoval(exam, each.number), title)
    add_late(exam)
    show.expander("Merge or split students", "who.open", lambda: _correct(exam))


def _correct(exam: Exam) -> None:
    who_is_who.correct(
        exam.record,
        named=upload.may_name(exam.names, "who"),
        merge=lambda _, kept, other, by: merge_students(exam, kept, other, by=by),
        split=lambda _, keys: split_student(exam, keys, by=state.grader().author),
    )


@st.dialog("Remove this file?")
def _remove(removal: ExamRemoval, title: str) -> None:
    papers, marks = show.count(removal.papers, "paper"), show.count(removal.marks, "mark")
    st.markdown(
        f"This erases **{show.plain(title)}** from every question for good, with {papers} and {marks}."
    )
    show.caption(
        "Its students also leave any files of grades on Validate. "
        "An answer that is also in another file stays, with its mark."
    )
    questions.buttons("Remove the file", lambda: removal.carry_out(by=state.grader().author), "exam.remove")
