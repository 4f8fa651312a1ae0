"""The workspace and the current assignment. The address names the assignment, so each tab keeps its own."""

from typing import NoReturn

import streamlit as st

from rubricspace.ui import access, show
from rubricspace.workspace import Assignment, Entry, Exam, Workspace, open_workspace
from rubricspace.workspace.background import follow
from rubricspace.workspace.storage.graders import Grader

_PARAMETER = "assignment"
_CURRENT = "shell.assignment"


def workspace() -> Workspace:
    return open_workspace()


def grader() -> Grader:
    """Whoever is at this browser. Their `author` goes on every command."""
    return Grader.at(workspace().database, access.browser())


def settle(entries: list[Entry]) -> str | None:
    """Decide which assignment this run is about: the address's, the session's, or the one changed last."""
    wanted = st.query_params.get(_PARAMETER) or st.session_state.get(_CURRENT)
    if wanted and wanted not in {entry.id for entry in entries}:
        select(None)
        show.flash("That assignment is no longer in this workspace.", failed=True)
        st.switch_page("pages/assignments.py")  # a click meant for it must not land on another
    select(wanted or changed_last(entries))
    return current_id()


def changed_last(entries: list[Entry]) -> str | None:
    return max(entries, key=lambda entry: entry.changed).id if entries else None


def current_id() -> str | None:
    current: str | None = st.session_state.get(_CURRENT)
    return current


def select(assignment: str | None) -> None:
    """Make an assignment the current one, and forget what the pages remembered of the one before."""
    if current_id() not in (None, assignment):
        for key in [key for key in st.session_state if not str(key).startswith("shell.")]:
            del st.session_state[key]
    st.session_state[_CURRENT] = assignment
    if assignment is None:
        st.query_params.clear()
    elif st.query_params.get(_PARAMETER) != assignment:
        st.query_params[_PARAMETER] = assignment


def go(page: str, **query: str) -> NoReturn:
    """Switch to a page, by its name."""
    current = current_id()
    st.switch_page(f"pages/{page}.py", query_params=({_PARAMETER: current} if current else {}) | query)


def current() -> Assignment | None:
    """The current assignment as far as it is read, for a page that also works without one."""
    opened = workspace()
    assignment = current_id() or settle(opened.assignments())
    return follow(opened.open(assignment)) if assignment else None


def exam() -> Exam | None:
    """The exam that the current assignment is a question of."""
    opened, own = workspace(), current_id()
    found = opened.exam_of(own) if own else None
    return opened.open_exam(found) if found else None


def assignment() -> Assignment:
    """The current assignment. This and those below stop the page with an empty state if they must."""
    return current() or _stop("There is no assignment yet.", "assignments", "Start one, or open an example")


def with_answers() -> Assignment:
    opened = assignment()
    if opened.answers.empty:
        _stop("This assignment has no answers yet.", "grade", "Upload answers")
    return opened


def with_rubric() -> Assignment:
    opened = assignment()
    with st.spinner("Preparing the rubric…"):
        problem = opened.problem
    if problem:
        _stop(problem, "rubric", "Go to the rubric")
    return opened


def scored() -> Assignment:
    with_rubric()
    opened = with_answers()
    with st.spinner(f"Scoring {show.count(len(opened.answers), 'answer')}…", show_time=True):
        _ = opened.scores
    return opened


def all_read() -> Assignment:
    """For figures about the whole class, which would mislead if they were about a part."""
    if with_rubric().is_unread.any():
        _stop("This page appears once every answer is read.", "review", "Mark answers meanwhile")
    return scored()


def _stop(text: str, page: str, label: str) -> NoReturn:
    show.empty(text, page, label)
    st.stop()
