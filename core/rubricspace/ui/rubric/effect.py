"""What the last edit did to the class's scores."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from rubricspace.errors import InputError
from rubricspace.rubric import Rubric
from rubricspace.studies.design import Effect, effect_of
from rubricspace.studies.design.edits import describe_edit
from rubricspace.ui import show
from rubricspace.ui.rubric.editor import Editor
from rubricspace.workspace import Assignment
from rubricspace.workspace.background import read_so_far
from rubricspace.workspace.names import Names

_LOOK_BACK = 6  # versions, for the last one that could score


def draw(editor: Editor) -> None:
    assignment = editor.assignment
    if assignment.answers.empty:
        return
    with st.spinner("Scoring the class…"):
        after = assignment.base_scores["score"]
        earlier, before = _last_scored(assignment) or (editor.rubric, after)
    if assignment.is_unread.any() and not (before + after).notna().any():
        st.caption("You see here how the scores move, as soon as the first answers are read.")
        return
    both = before.notna() & after.notna()  # while reading goes on, each version has its own answers
    before, after = before[both], after[both]
    grades = assignment.marks.confirmed.reindex(after.index).fillna(assignment.file_grades["grade"])
    effect = effect_of(before, after, grades)
    with st.container(border=True, gap="xsmall"):
        _figures(effect, assignment, len(after))
        if len(after) < sum(text is not None for text in assignment.texts):
            st.caption(f"From the {show.count(len(after), 'answer')} read for both this rubric and the last.")
        if earlier == editor.rubric:
            st.caption("Edit the rubric to see here how the scores move.")
            return
        moved = f"Scores up: {effect.rose}, down: {effect.fell}" if len(effect.moves) else "No score moved"
        show.caption(f"{describe_edit(earlier, editor.rubric)}. {moved}.")
        if len(effect.moves):
            moves = partial(_moves, editor, effect)
            show.expander("Answers that moved", editor.key("moves"), moves, type="compact")


def _last_scored(assignment: Assignment) -> "tuple[Rubric, pd.Series[float]] | None":
    for version in range(assignment.version - 1, max(assignment.version - _LOOK_BACK, 0), -1):
        earlier = read_so_far(replace(assignment, version=version, unread=frozenset()))
        with suppress(InputError):
            if earlier.is_ready and (scores := earlier.base_scores["score"]).notna().any():
                return earlier.rubric, scores
    return None


def _figures(effect: Effect, assignment: Assignment, count: int) -> None:
    was, now = effect.agreements
    with st.container(horizontal=True):
        note = f"Of {count:,} answers, from the rubric alone: your grades play no part."
        scale = assignment.base_scorer.scale
        label = f"Mean score, of {show.number(scale[1])}" if scale else "Mean score"
        _metric(label, *effect.means, delta_color="off", help=note)
        if math.isfinite(now.value):
            note = f"The correlation (r) between the scores and {now.n:,} grades. 1 is perfect."
            if assignment.example:
                note += " This example's grades are model-labelled, so it says nothing about accuracy."
            _metric("Agreement with grades", was.value, now.value, help=note)


def _metric(label: str, was: float, now: float, **options: Any) -> None:
    change = f"{now - was:+.2f}" if abs(now - was) >= 0.005 else None
    st.metric(label, f"{now:.2f}" if math.isfinite(now) else None, change, **options)


def _moves(editor: Editor, effect: Effect) -> None:
    moves = effect.moves[["before", "after"]].head(50)
    moves["answer"] = moves.index.map(Names(editor.assignment).text)
    show.table(moves.rename(columns=str.capitalize), height=240)
