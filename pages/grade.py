"""Grade: upload the answers, and see the scores of the whole class."""

import streamlit as st

from rubricspace.grading.review import review_of
from rubricspace.ui import show, state
from rubricspace.ui.grading import listing, overview, questions, settings, status
from rubricspace.ui.rubric import detail
from rubricspace.ui.upload import correct_students, upload_answers
from rubricspace.workspace import Assignment
from rubricspace.workspace.names import Names


def files(assignment: Assignment) -> None:
    if state.workspace().exam_of(assignment.id):
        show.empty("An exam's answers are uploaded once, for all its questions.", "exam", "Go to the exam")
    elif assignment.answers.empty:
        show.caption(
            "Upload the answers just as your course system exports them. They stay on this computer."
        )
        upload_answers(assignment)
    else:
        settings.list_uploads(Names(assignment))
        upload_answers(assignment)
        correct_students(assignment)


TABS = {
    "Scores": listing.draw_scores,
    "Charts": overview.draw_charts,
    "Near-copies": overview.draw_copies,
    "Class summary": overview.draw_summary,
    "Add or remove answers": lambda review: files(review.assignment),
}

bar = show.header("Grade")
assignment = state.assignment()
if assignment.answers.empty:
    files(assignment)
    st.stop()

with st.spinner("Preparing the rubric…"):
    problem = assignment.problem
if problem:
    show.empty(problem, "rubric", "Go to the rubric")
    show.link("review", "Or mark the answers by hand")
    files(assignment)
    st.stop()

assignment = state.scored()
review = review_of(assignment, assignment)
with bar:
    settings.names_toggle(review.names)
    settings.scale_editor(assignment)
    settings.offer_file_grades(assignment)
    show.download("Download scores", review.scores_file, f"{assignment.title} scores.csv")
    show.next_step(*status.next_step(assignment))

with st.spinner("Comparing the answers…", show_time=True):
    summary = f"**{status.census(review)}** {show.plain(status.calibration(review))}"
    st.markdown(summary, help=status.more_on_calibration(review))
questions.offer_recompute(assignment)
detail.offer(assignment)
show.tabs(TABS, "grade.tab", review)
