"""What Review adds for an exam's question: its wording, the way along one paper, and the next question."""

from textwrap import shorten

import streamlit as st

from rubricspace.grading.totals import totals_of
from rubricspace.ui import show, state
from rubricspace.workspace import Assignment, Exam

PAPER = "paper"  # in the address: the student whose paper led here


def heading(assignment: Assignment) -> None:
    """The exam is opened only for someone who follows a paper, so that moving on stays quick."""
    entry = next((each for each in state.workspace().assignments() if each.id == assignment.id), None)
    if entry is None or not entry.exam:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        wording = show.plain(shorten(assignment.rubric.question, 160, placeholder="…"))
        st.markdown(f"**Question {entry.number}.** {wording}", width="stretch")
        if (student := st.query_params.get(PAPER)) and (exam := state.exam()):
            _along_paper(exam, student, entry.number)


def _along_paper(exam: Exam, student: str, number: int) -> None:
    if student not in exam.record.answers.index:
        return
    name, who = exam.names.labels[student], str(exam.record.answers["id"][student]).casefold()
    with st.container(key="paper-link", width="content"):  # the panel follows it after a save
        show.link("exam", f"Paper of {name}", icon=":material/arrow_back:", student=student)
    for question in exam.counted:
        if question.number > number and (key := exam.key_of(who, question)):
            label = f"Their {question.label.lower()}"
            show.link("review", label, assignment=question.assignment, answer=key, paper=student)
            return


def answer_on_paper(assignment: Assignment) -> str | None:
    """The key of this question's answer on the paper that led here, if one did."""
    student = st.query_params.get(PAPER)
    if not (student and (exam := state.exam()) and student in exam.record.answers.index):
        return None
    who = str(exam.record.answers["id"][student]).casefold()
    return next((exam.key_of(who, each) for each in exam.counted if each.assignment == assignment.id), None)


def next_step(assignment: Assignment) -> None:
    """Once its answers are marked: on to a question that still needs marks, or else to the export."""
    if (exam := state.exam()) is None:
        show.next_step("Export the marks", "export")
    elif question := totals_of(exam).next_to_mark(assignment.id):
        show.next_step(f"Mark {question.label.lower()}", "review", assignment=question.assignment)
    else:
        show.next_step("Export the totals", "export")
