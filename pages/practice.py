"""Practice: opening it to students, their codes, the feedback that they get, and their drafts."""

from rubricspace.ui import show, state
from rubricspace.ui.practice import instructor, server, starting

show.header("Practice", "Students write, get feedback at once, and revise. You see every draft.")
views = {
    "Start": starting.start,
    "Codes": starting.codes,
    "Preview": instructor.preview,
    "Drafts": instructor.drafts,
}
assignment = state.assignment()
# Open practice can be stopped, even while an edit leaves the rubric unable to score.
show.tabs(
    views,
    "practice.tab",
    assignment if assignment.records in server.running() else state.with_rubric(),
    in_address=True,
)
