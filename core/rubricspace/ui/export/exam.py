"""What leaves an exam: each student's total, and one feedback sheet."""

import streamlit as st

from rubricspace.grading.exports import exports_of
from rubricspace.grading.totals import Totals, totals_of
from rubricspace.ui import reading, show, state
from rubricspace.ui.exam import papers, progress, rereading
from rubricspace.ui.export import downloads, writeback
from rubricspace.ui.grading import questions, status
from rubricspace.ui.upload import short_table
from rubricspace.workspace.background import follow, follow_exam


def exam_totals(totals: Totals) -> None:
    exam = totals.exam
    progress.headline(totals)
    _offer_proposals(totals)
    for question, own in exam.marked_here.items():
        if question.counts and (notes := f"{status.incomplete(own)} {status.unsettled(own)}".strip()):
            show.warning(f"{question.label}: {notes}")
    if waiting := len(totals.students) - len(totals.ready):
        show.expander(
            f"Students without a total ({waiting:,})", "export.waiting", lambda: _list_waiting(totals)
        )
    current = next(each for each in exam.questions if each.assignment == state.current_id())
    parts = {
        "Fill in my gradebook": writeback.exam_gradebook,
        "Table of totals": _table,
        "Feedback": _feedback,
        f"{current.label} alone": _question,
        "Whole exam": lambda _: downloads.whole_assignment(exam.id, exam.title, "exam"),
    }
    show.tabs(parts, "export.exam_tab", totals, in_address=True)


def _offer_proposals(totals: Totals) -> None:
    """A question at a time, since each has its own calibration and flags to look at first."""
    unmarked = {
        f"{question.label}: {needed - done:,} without a mark": own
        for question, (done, needed) in totals.progress.items()
        if done < needed
        and (own := totals.exam.marked_here.get(question))
        and (own.rubric.axes or own.rubric.golden)
    }
    if unmarked and (
        chosen := st.menu_button("Accept the proposals of…", list(unmarked), key="export.accept_of")
    ):
        if problem := unmarked[chosen].problem:
            show.error(problem)
        else:
            downloads.accept_all(exports_of(follow(unmarked[chosen])))


def _list_waiting(totals: Totals) -> None:
    labels, table = totals.exam.names.labels, totals.table()
    rows = table.assign(Student=labels, Why=table["why_no_total"]).loc[labels.index]
    short_table(rows.loc[rows["total"].isna(), ["Student", "Why"]])


def _table(totals: Totals) -> None:
    downloads.table_buttons(totals.table, f"{totals.exam.title} totals")
    if totals.exam.names.hidden:
        show.caption("Names are hidden here, but are in the files.")
    papers.table(totals)


def _feedback(totals: Totals) -> None:
    if not totals.ready:
        st.markdown("A student gets a sheet once they have a total. Nobody has one yet.")
        return
    totals = totals_of(follow_exam(totals.exam))
    st.markdown(
        f"**{show.count(len(totals.ready), 'sheet')}**, with the total, each question's points, and your "
        "comments, the ideas' levels and the hints for every question that was marked here."
    )
    for question, own in totals.exam.marked_here.items():
        if question.counts and (unread := reading.unread_note(own)):
            note = f"{question.label}: {unread}. Their sheets show only the levels saved with the mark."
            rereading.wait_for(own, own.unread, note)
    downloads.note_left_out(totals.partial_sheets)
    downloads.feedback_buttons(lambda: totals.feedback, totals.exam.title)


def _question(_: Totals) -> None:
    """Its own marks and report. Only the exam's totals go into a gradebook."""
    assignment = state.assignment()
    if assignment.answers.empty:
        st.markdown("Nobody was asked this question.")
        return
    exports = exports_of(assignment)
    downloads.progress(exports)
    questions.offer_recompute(assignment)
    downloads.documents(exports)
    downloads.marks_table(exports)
