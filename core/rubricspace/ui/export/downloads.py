"""How far the marking is, and the downloads that need no gradebook."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from rubricspace.files import write_table
from rubricspace.files.lms.questions import NOT_ASKED
from rubricspace.grading.exports import Exports
from rubricspace.grading.review import review_of
from rubricspace.reports.feedback import ExamFeedback, Feedback
from rubricspace.ui import reading, show, state
from rubricspace.ui.grading import questions, status
from rubricspace.workspace import Assignment
from rubricspace.workspace.names import Names
from rubricspace.workspace.sharing import SUFFIX, export_assignment

_STATUS = {
    "confirmed": "Confirmed by a person",
    "accepted": "Proposal accepted",
    "unmarked": "No mark yet",
    "not asked": "Not asked",
}


def progress(exports: Exports) -> None:
    """Unconfirmed proposals stay in until the grader accepts them here."""
    with st.spinner("Scoring the answers…", show_time=True):
        waiting = len(exports.assignment.waiting)
    statuses = exports.marks["status"][~exports.not_asked]
    counts = {
        "confirmed by a person": (statuses == "confirmed").sum(),
        "accepted as proposed": (statuses == "accepted").sum(),
        "to mark by hand": (statuses.isna() & ~exports.assignment.is_unread[statuses.index]).sum() - waiting,
    }
    details = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        ready = f"**{statuses.count():,} of {len(statuses):,} marks ready**" + (details and f": {details}")
        left = f"  \n{show.count(waiting, 'proposal')} will stay out until you review or accept them."
        others = exports.not_asked.sum()
        drawn = f" {show.count(others, 'student')} drew another question." if others else ""
        st.markdown(f"{ready}.{drawn}{left * bool(waiting)}", width="stretch")
        if waiting and st.button("Accept all proposals…", key="export.accept"):
            accept_all(exports)
        if statuses.isna().any():
            show.link("review", "Review them")
    if unread := reading.unread_note(exports.assignment):
        show.warning(
            f"{unread}. An unread answer has no proposal and no flags, and shows only the levels that were "
            "saved with its mark. Marks that are given go out as they are."
        )
    if newer := exports.assignment.answers["newer"].sum():
        show.warning(
            f"{show.count(newer, 'student')} sent a new attempt after an earlier one was marked. "
            "The earlier mark goes out unless you look at the new attempt on Review."
        )


def _list_left_out(assignment: Assignment) -> None:
    names, answers = Names(assignment), assignment.answers
    keys = answers.index[~answers["problem"].isin(["", NOT_ASKED])].difference(
        assignment.marks.table.index, sort=False
    )
    if len(keys):
        st.markdown(f"**{show.count(len(keys), 'student')}** will get no mark:")
        with st.container(height=200 if len(keys) > 3 else "content", border=False):
            st.text("\n".join(f"{names.labels[key]}: {names.problem(key)}" for key in keys))


@st.dialog("Accept all proposals?")
def accept_all(exports: Exports) -> None:
    assignment, waiting = exports.assignment, exports.assignment.waiting
    st.markdown(
        f"**{show.count(len(waiting), 'answer')}** will get the proposed mark without a person reading it. "
        "Such marks are listed as accepted, not confirmed, and Undo on Review takes them back."
    )
    if unread := reading.unread_note(assignment, unmarked=True):
        show.warning(f"{unread}, and will get no mark now.")
    review = review_of(assignment, assignment)
    flags = review.flags[waiting]
    if blanks := (flags == "blank").sum():
        st.markdown(f"{show.count(blanks, 'blank or missing answer')} will get the worst mark.")
    if flagged := (flags != "").sum() - blanks:
        show.warning(f"This includes {show.count(flagged, 'flagged answer')}. Look at those first.")
    _list_left_out(assignment)
    trusted = review.proposal_error and review.proposal_error.useful
    (show.caption if trusted else show.warning)(status.calibration(review))
    author = state.grader().author
    questions.buttons("Accept all", lambda: assignment.accept_all(by=author), "export.accept_all")


def table_buttons(table: Callable[[], pd.DataFrame], name: str) -> None:
    with st.container(horizontal=True):
        show.download(
            "Download for Excel", lambda: write_table(table(), "xlsx"), f"{name}.xlsx", type="primary"
        )
        show.download("Download CSV", lambda: write_table(table()), f"{name}.csv")


def marks_table(exports: Exports) -> None:
    assignment, table = exports.assignment, exports.outline()
    table_buttons(exports.table, f"{assignment.title} marks")
    show.caption("The files also hold each criterion's points, the flags, and the rubric version and method.")
    shown = table[["id", "name", "mark", "status", "proposal", "comment"]].replace({"status": _STATUS})
    if (names := Names(assignment)).hidden:
        comments = [comment and names.masked(str(key), comment) for key, comment in shown["comment"].items()]
        shown = shown.assign(name=names.labels, comment=comments).drop(columns="id").loc[names.labels.index]
        show.caption("Names are hidden here, but are in the files.")
    show.table(shown.rename(columns={"proposal": "proposed"}).rename(columns=str.capitalize))


def documents(exports: Exports) -> None:
    title = exports.assignment.title
    left, right = st.columns(2, border=True)
    with left:
        _feedback(exports)
    with right:
        st.subheader("Class report", anchor=False)
        st.markdown(
            "The spread of marks and the ideas to teach again, in one file that opens in any browser."
        )
        label = "number, since names are hidden," if Names(exports.assignment).hidden else "name"
        named = st.checkbox(f"List each student's {label} and mark", key="export.named")
        show.download(
            "Download class report", lambda: exports.report(with_students=named), f"{title} report.html"
        )


def _feedback(exports: Exports) -> None:
    st.subheader("Feedback sheets", anchor=False)
    feedback, title = exports.feedback, exports.assignment.title
    sheets, students = feedback.sheets, int((~exports.not_asked).sum())
    if not sheets:
        st.markdown("A student gets a sheet once they have a mark. Nobody has one yet.")
        return
    unmarked = f" No sheet for the {students - len(sheets):,} without a mark." * (students > len(sheets))
    st.markdown(
        f"**{show.count(len(sheets), 'sheet')}**, with the mark, your comment, each idea's level, and a "
        f"hint for what is missing.{unmarked}"
    )
    note_left_out(sum(sheet.partial for sheet in sheets))
    feedback_buttons(lambda: feedback, title)
    unknown = sum(not sheet.participant for sheet in sheets)
    if unknown < len(sheets):
        by_hand = f" It will pass over {unknown:,} whose answers did not come from Moodle." * bool(unknown)
        show.caption(f"In Moodle, give the zip to “Upload multiple feedback files in a zip”.{by_hand}")


def note_left_out(sheets: int) -> None:
    if sheets:
        show.info(
            f"On {show.count(sheets, 'sheet')}, ideas are left out, since the program's levels do not "
            "explain the mark. To show them, set the levels on Review, or tick “Tell the student” beside "
            "a deduction's flag."
        )


def feedback_buttons(feedback: Callable[[], Feedback | ExamFeedback], title: str) -> None:
    with st.container(horizontal=True):
        show.download("Download to print", lambda: feedback().page(), f"{title} feedback.html")
        show.download(
            "Download a file for each student", lambda: feedback().zipped(), f"{title} feedback.zip"
        )


def whole_assignment(assignment_id: str, title: str, kind: str = "assignment") -> None:
    st.markdown(
        "One file for a colleague, or to keep, which the Assignments page imports. It holds the rubric, and "
        "also **students' names, answers, marks, practice drafts and the files you uploaded**, with any "
        "graded answers kept from an earlier class. Share it as you would a gradebook."
    )
    with st.spinner("Packing…"):
        exported = export_assignment(state.workspace(), assignment_id)
    if exported.note:
        show.warning(exported.note)
    show.download(f"Download the {kind}", exported.content, f"{title}.{SUFFIX}")
