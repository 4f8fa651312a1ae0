"""Where a grader is on the Review page. The address names the answer, so a refresh stays on it."""

from collections.abc import Sequence
from typing import NoReturn

import streamlit as st

from rubricspace.grading.review import Review
from rubricspace.ui import errors, show, state
from rubricspace.ui.grading import status, team
from rubricspace.workspace.commands import Undo

ONE, QUEUE, GROUPS, CONSISTENCY, TEAM, SUMMARY = (
    "One by one",
    "Queue",
    "Groups",
    "Consistency",
    "Team",
    "Class summary",
)
VIEW, GROUP = "review.view", "review.group"
_ANSWER = "answer"


def review_group(keys: Sequence[str], title: str) -> NoReturn:
    """Switch to Review, to mark these answers together. Not for use in a callback."""
    open_group(keys, title)
    state.go("review")


def open_group(keys: Sequence[str], title: str) -> None:
    st.session_state[GROUP] = (title, list(keys))
    st.session_state[VIEW] = GROUPS


def close_group() -> None:
    st.session_state.pop(GROUP, None)
    st.session_state[VIEW] = ONE


def open_answer(key: str) -> None:
    choose(key)
    st.session_state[VIEW] = ONE


def choose(key: str | None) -> None:
    """The grader wants this answer, even if someone else has it open."""
    st.session_state[team.CHOSEN] = key
    point_at(key)


def point_at(key: str | None) -> None:
    if key is None:
        st.query_params.pop(_ANSWER, None)
    elif key != opened():
        st.query_params[_ANSWER] = key


def opened() -> str | None:
    return st.query_params.get(_ANSWER)


def undo_button(review: Review) -> None:
    """For the views without the panel, which has its own. It names the change that it takes back."""
    author = state.grader().author
    last = review.assignment.marks.last_of(author)
    what = status.undone(review, last)

    def undo() -> None:
        review.assignment.apply(Undo(last.id if last else "", author=author))
        show.flash(f"Undid {what}.")

    about = show.plain(f"Undo {what}") if last else None
    key = f"review.undo.{last and last.id}"
    st.button("Undo", key, about, errors.guarded(undo), shortcut="U", disabled=not last)
