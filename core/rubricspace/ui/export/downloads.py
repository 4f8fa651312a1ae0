"""How far the marking is, and the downloads that need no gradebook."""

import streamlit as st

from rubricspace.files import write_table
from rubricspace.grading.exports import Exports
from rubricspace.grading.review import review_of
from rubricspace.ui import errors, show, state
from rubricspace.ui.grading import status
from rubricspace.workspace.names import Names
from rubricspace.workspace.sharing import SUFFIX, export_assignment

_STATUS = {"confirmed": "Confirmed by a person", "accepted": "Proposal accepted", "unmarked": "No mark yet"}


def progress(exports: Exports) -> None:
    """Unconfirmed proposals stay in until the grader accepts them here."""
    with st.spinner("Scoring the answers…", show_time=True):
        waiting = len(exports.waiting)
    statuses = exports.marks["status"]
    counts = {
        "confirmed by a person": (statuses == "confirmed").sum(),
        "accepted as proposed": (statuses == "accepted").sum(),
        "to mark by hand": statuses.isna().sum() - waiting,
    }
    details = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        ready = f"**{statuses.count():,} of {len(statuses):,} marks ready**" + (details and f": {details}")
        left = f"  \n{show.count(waiting, 'proposal')} will stay out until you review or accept them."
        st.markdown(f"{ready}.{left * bool(waiting)}", width="stretch")
        if waiting and st.button("Accept all proposals…", key="export.accept"):
            _accept_all(exports)
        if statuses.isna().any():
            show.link("review", "Review them")
    if newer := exports.assignment.answers["newer"].sum():
        show.warning(
            f"{show.count(newer, 'student')} sent a new attempt after you marked an earlier one. "
            "The earlier mark goes out unless you look at the new attempt on Review."
        )


@st.dialog("Accept all proposals?")
def _accept_all(exports: Exports) -> None:
    assignment, waiting = exports.assignment, exports.waiting
    st.markdown(
        f"**{show.count(len(waiting), 'answer')}** will get the proposed mark without a person reading it. "
        "Such marks are listed as accepted, not confirmed, and Undo on Review takes them back."
    )
    review = review_of(assignment, assignment)
    flags = review.flags[waiting]
    if blanks := (flags == "blank").sum():
        st.markdown(f"{show.count(blanks, 'blank or missing answer')} will get the worst mark.")
    if flagged := (flags != "").sum() - blanks:
        show.warning(f"This includes {show.count(flagged, 'flagged answer')}. Look at those first.")
    trusted = review.proposal_error and review.proposal_error.useful
    (show.caption if trusted else show.warning)(status.calibration(review))
    with st.container(horizontal=True):
        accept = errors.guarded(assignment.accept_all)
        if st.button("Accept all", type="primary", key="export.accept_all", on_click=accept):
            st.rerun()
        if st.button("Cancel", key="export.cancel"):
            st.rerun()


def marks_table(exports: Exports) -> None:
    assignment, table = exports.assignment, exports.table()
    with st.container(horizontal=True):
        show.download(
            "Download for Excel",
            lambda: write_table(table, "xlsx"),
            f"{assignment.title} marks.xlsx",
            type="primary",
        )
        show.download("Download CSV", lambda: write_table(table), f"{assignment.title} marks.csv")
    show.caption(
        "The files also hold each axis's points, the flags, and each proposal's rubric version and method."
    )
    shown = table[["id", "name", "mark", "status", "proposal", "comment"]].replace({"status": _STATUS})
    if Names(assignment).hidden:
        shown = shown.drop(columns=["id", "name"])
        show.caption("Names are hidden here, but are in the files.")
    show.table(shown.rename(columns={"proposal": "proposed"}).rename(columns=str.capitalize))


def documents(exports: Exports) -> None:
    title = exports.assignment.title
    left, right = st.columns(2, border=True)
    with left:
        st.subheader("Feedback sheets", anchor=False)
        st.markdown(
            "A page for each student: the mark, your comment, the ideas covered, and a hint for each one "
            "that is missing. Open the file and print it."
        )
        show.download("Download feedback sheets", exports.feedback, f"{title} feedback.html")
    with right:
        st.subheader("Class report", anchor=False)
        st.markdown(
            "The spread of marks and the ideas to teach again, in one file that opens in any browser."
        )
        named = st.checkbox("List each student's name and mark", key="export.named")
        show.download(
            "Download class report", lambda: exports.report(with_students=named), f"{title} report.html"
        )


def whole_assignment(assignment_id: str, title: str) -> None:
    st.markdown(
        "One file for a colleague, or to keep, which the Assignments page imports. It holds the rubric, and "
        "also **students' names, answers, marks, practice drafts and the files you uploaded**, with any "
        "graded answers kept from an earlier class. Share it as you would a gradebook."
    )
    with st.spinner("Packing…"):
        exported = export_assignment(state.workspace(), assignment_id)
    if exported.note:
        show.warning(exported.note)
    show.download("Download the assignment", exported.content, f"{title}.{SUFFIX}")
