"""Review, one answer at a time."""

from pathlib import Path

import streamlit as st

from rubricspace.grading.mark_form import MarkForm
from rubricspace.grading.review import Review
from rubricspace.rubric import Rubric
from rubricspace.ui import errors, show, state
from rubricspace.ui.grading import answer, marking, navigation, status

_KEYS = Path(__file__).with_name("keys.js")
_TEXT_HEIGHT = "max(14em, 100vh - 22em)"
_HELP = "Keys: Enter accepts, or type a mark first. M to comment, then Ctrl+Enter."


def draw(review: Review) -> None:
    key = navigation.current(review)
    if key is None:
        _finished(review)
        return
    reading, controls = st.columns([4, 3], gap="medium")
    with reading:
        _moves(review, key)
    with reading, st.container(border=True, gap="xsmall"):
        picked = review.queue.get(key) == "picked"
        answer.heading(review, key, status.PICKED if picked else "")
        answer.text(review, key, _TEXT_HEIGHT)
        answer.context(review, key)
        _attempts(review, key)
    with reading:
        st.caption(_HELP)
        rubric = review.fit.rubric
        if rubric.question or rubric.golden:
            show.expander("What was asked", "review.task", lambda: _task(rubric), type="compact")
    with controls, st.container(gap="xsmall"):
        marking.draw(MarkForm(review, key))
    st.html(f"<script>{_KEYS.read_text(encoding='utf-8')}</script>", unsafe_allow_javascript=True)


def _moves(review: Review, key: str) -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.button("Back", shortcut="Left", on_click=navigation.back, disabled=not navigation.can_go_back())
        st.button("Skip", shortcut="Right", on_click=navigation.skip, args=(key,))
        if review.scored and not review.unreadable[key]:
            st.button("Mark with similar", shortcut="G", on_click=_gather, args=(review, key))
        if key in review.assignment.marks.table.index:
            st.button("Clear mark", on_click=errors.guarded(review.assignment.clear), args=(key,))
        st.caption(st.session_state.get(navigation.SAID, ""), text_alignment="right")


def _task(rubric: Rubric) -> None:
    st.text(rubric.question)
    for golden in rubric.golden[:1]:
        st.caption("Golden summary")
        st.text(golden)


def _gather(review: Review, key: str) -> None:
    navigation.open_group(review.alike(key), "The most similar answers")


def _attempts(review: Review, key: str) -> None:
    """A student's other attempts, any of which can be made the one that counts."""
    assignment = review.assignment
    own = assignment.answers.loc[key]
    if own["attempts"] == 1:
        return
    newer = " A later one arrived after you marked it." if own["newer"] else ""
    others = assignment.attempts[assignment.attempts["id"] == own["id"]].drop(key)
    with st.expander(f"This is attempt {own['attempt']} of {own['attempts']}.{newer}", expanded=bool(newer)):
        for other, attempt in others["attempt"].items():
            st.text(review.names.problem(str(other)) or review.names.text(str(other)) or "(blank)")
            choose = errors.guarded(_choose)
            st.button(f"Count attempt {attempt} instead", on_click=choose, args=(review, other))


def _choose(review: Review, key: str) -> None:
    review.assignment.choose_attempt(key)
    navigation.open_answer(key)


def _finished(review: Review) -> None:
    show.success(f"Every answer is marked: {show.count(len(review.marked), 'mark')} saved.")
    show.caption(
        "Look at Consistency for grades that may be slips. To change a mark, open it from the Queue."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back", shortcut="Left", on_click=navigation.back, disabled=not navigation.can_go_back())
        state.next_button("Export the marks", "export")
