"""Where a grader is on the Review page. The address names the answer, so a refresh stays on it."""

from collections.abc import Sequence
from typing import NoReturn

import streamlit as st

from rubricspace.grading.review import Review
from rubricspace.ui import show, state

ONE, QUEUE, GROUPS, CONSISTENCY, SUMMARY = (
    "One by one",
    "Queue",
    "Groups",
    "Consistency",
    "Class summary",
)
VIEW, GROUP, SAID = "review.view", "review.group", "review.said"
_ANSWER, _TRAIL, _SKIPPED = "answer", "review.trail", "review.skipped"


def review_group(keys: Sequence[str], title: str) -> NoReturn:
    """Switch to Review, to mark these answers together. Not for use in a callback."""
    open_group(keys, title)
    state.go("review")


def open_group(keys: Sequence[str], title: str) -> None:
    st.session_state[GROUP] = (title, list(keys))
    st.session_state[VIEW] = GROUPS


def open_answer(key: str) -> None:
    st.query_params[_ANSWER] = key
    st.session_state[VIEW] = ONE


def opened() -> str | None:
    return st.query_params.get(_ANSWER)


def current(review: Review) -> str | None:
    """The answer in the address, or else the first in the queue. Skipped answers come round again last."""
    key = opened()
    if key is not None and key in review.assignment.answers.index:
        return key
    waiting, skipped = review.queue.index, _list(_SKIPPED)
    order = [*waiting.difference(skipped, sort=False)[:1], *(key for key in skipped if key in waiting)]
    if not order:
        return None
    st.query_params[_ANSWER] = order[0]
    return str(order[0])


def leave(key: str, said: str = "") -> None:
    """Move on from an answer, with a word on what was done."""
    if _list(_TRAIL)[-1:] != [key]:
        _list(_TRAIL).append(key)
    st.session_state[SAID] = said
    st.query_params.pop(_ANSWER, None)


def skip(key: str) -> None:
    st.session_state[_SKIPPED] = [*(other for other in _list(_SKIPPED) if other != key), key]
    leave(key)


def can_go_back() -> bool:
    return bool(_list(_TRAIL))


def back() -> None:
    st.session_state[SAID] = ""
    if can_go_back():
        open_answer(_list(_TRAIL).pop())


def undo(review: Review) -> None:
    """Take back the last change of marks, and return to its answer if it had only one."""
    keys = review.assignment.marks.undo()
    st.session_state[SAID] = ""
    if len(keys) > 1 or keys[0] not in review.names.labels:
        show.flash(f"Undid the last change, to {len(keys):,} marks.")
        return
    show.flash(f"Undid the last change to the mark of {review.names.labels[keys[0]]}.")
    st.session_state[_TRAIL] = [key for key in _list(_TRAIL) if key != keys[0]]
    open_answer(keys[0])


def _list(name: str) -> list[str]:
    keys: list[str] = st.session_state.setdefault(name, [])
    return keys
