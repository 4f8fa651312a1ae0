"""A box to try an answer."""

import streamlit as st

from rubricspace.ui import explanation, show
from rubricspace.ui.rubric.editor import Editor
from rubricspace.workspace import scorers
from rubricspace.workspace.account_sources import account_in_points
from rubricspace.workspace.reading import RUBRIC


def draw(editor: Editor) -> None:
    text = st.text_area(
        "An answer to try",
        height=130,
        placeholder="Write or paste an answer. It is not saved.",
        label_visibility="collapsed",
        key=editor.key("trial"),
        persist_state="session",
    )
    st.button("Score it")  # leaving the box is what sends the text
    if not text.strip():
        return
    scorer, reading = editor.assignment.base_scorer, editor.assignment.reading
    if reading and RUBRIC not in reading.ready:
        st.caption("It is scored as soon as the rubric is read.")
        return
    with st.spinner("Reading the answer…"):
        if reading:
            reading.now([RUBRIC])
        explained = scorers.explanation_of(scorer, text)
    account = account_in_points(scorer, text) if scorer.scale else None
    score = f"{show.number(account.total)} of {scorer.points:g}" if account else f"{explained.score:.2f}"
    st.metric("Score from the rubric alone", score)
    explanation.draw_text(text, explained)
    if account:
        explanation.draw_account(scorer.rubric, account, explained if reading else None)
    else:
        explanation.draw_coordinates(explained)
