"""Review, one answer at a time."""

import streamlit as st

from rubricspace.grading.review import Review
from rubricspace.rubric import Rubric
from rubricspace.ui import show
from rubricspace.ui.exam import marking
from rubricspace.ui.grading import panel


def draw(review: Review) -> None:
    st.container()  # where Groups has its chooser, so that the panel keeps its place between the two views
    shown = panel.draw_one(review, marking.answer_on_paper(review.assignment))
    if not shown and review.queue.empty:
        show.caption(
            "Look at Consistency for marks that may be slips. To change a mark, open it from the Queue."
        )
        marking.next_step(review.assignment)
    elif shown:
        what_was_asked(review.fit.rubric)


def what_was_asked(rubric: Rubric) -> None:
    if rubric.question or rubric.golden:
        show.expander("What was asked", "review.task", lambda: _task(rubric), type="compact")


def _task(rubric: Rubric) -> None:
    st.text(rubric.question)
    for golden in rubric.golden[:1]:
        st.caption("Golden summary")
        st.text(golden)
