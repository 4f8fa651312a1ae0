"""Asking who is who when an upload cannot tell, and putting it right afterwards."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from rubricspace.files.identity import Match
from rubricspace.files.listing import Entry
from rubricspace.ui import errors, show, state
from rubricspace.workspace import Assignment
from rubricspace.workspace.storage.arrival import describe
from rubricspace.workspace.uploads.students import merge_students, split_student

Merge = Callable[..., None]  # as `merge_students`
Split = Callable[[Assignment, list[str]], str]

_SAME, _NEW, _SINGLY = "The same students, with a new attempt", "Other students", "Decide one by one"
_MOST_SINGLY = 60


def ask(doubts: list[Match], key: str, *, named: bool) -> dict[int, str | None]:
    """The teacher's decisions so far, as `who_is_who` takes them."""
    with st.container(border=True):
        st.markdown(
            f"**Who is who?** {show.count(len(doubts), 'student')} in this file may be here already, "
            "and the file does not say."
        )
        if named:
            show.table(_side_by_side(doubts), height="auto" if len(doubts) <= 5 else 215)
        ways = [_SAME, _NEW, *[_SINGLY] * (1 < len(doubts) <= _MOST_SINGLY)]
        way = st.radio("They are", ways, None, horizontal=True, key=f"{key}.who")
        if way is None:
            return {}
        if way == _NEW:
            return {match.first.position: None for match in doubts}
        plain = [match for match in doubts if way == _SAME and match.is_alone]
        decided: dict[int, str | None] = {each.first.position: each.candidates[0].student for each in plain}
        singly = [match for match in doubts if match.first.position not in decided]
        if singly and not named:
            show.caption("Show the names, to choose for each student.")
        for match in singly[:_MOST_SINGLY] if named else []:
            options = {entry.student: _with_answer(entry) for entry in match.candidates} | {
                "": "A new student"
            }
            choice = st.selectbox(
                show.plain(_with_answer(match.first)), options, None, format_func=options.__getitem__,
                placeholder="Who is this?", key=f"{key}.who.{match.first.position}",
            )  # fmt: skip
            if choice is not None:
                decided[match.first.position] = choice or None
        return decided


def _side_by_side(doubts: list[Match]) -> pd.DataFrame:
    rows = [
        (_with_answer(match.first), " or ".join(map(_with_answer, match.candidates[:3]))) for match in doubts
    ]
    return pd.DataFrame(rows, columns=["In this file", "Already here"])


def _with_answer(entry: Entry) -> str:
    return _label(describe(entry) if entry.label else "No name", entry.text)


def _label(who: str, text: str) -> str:
    words = " ".join(text.split())
    return f"{who}: “{words[:50]}{'…' * (len(words) > 50)}”" if words else f"{who}: no text"


def correct(
    assignment: Assignment, *, named: bool, merge: Merge = merge_students, split: Split = split_student
) -> None:
    """Merging and splitting the students who are saved."""
    if named:
        key = f"who.{st.session_state.setdefault('who.round', 0)}"
        left, right = st.columns(2, gap="large")
        with left:
            _merge(assignment, key, merge)
        with right:
            _split(assignment, key, split)


def _students(answers: pd.DataFrame) -> dict[str, str]:
    rows = answers[["id", "name", "text"]].itertuples(name=None)
    return {
        key: _label(f"{id_} {name}".strip() if name not in id_ else id_, text)
        for key, id_, name, text in rows
    }


def _merge(assignment: Assignment, key: str, merge: Merge) -> None:
    st.markdown("**One student is listed twice**")
    students = _students(assignment.answers)
    kept, other = (
        st.selectbox(label, students, None, format_func=students.__getitem__, key=f"{key}.{label}")
        for label in ("Keep this student", "and add the attempts of")
    )
    ready = kept is not None and other is not None and kept != other
    if ready:
        marks = assignment.marks.table["grade"].reindex([kept, other]).dropna().map(show.number).tolist()
        outcomes = [
            "The latest attempt will count."
            if merge is merge_students
            else "The paper with the most marks will count.",
            "The attempt with the mark {} will count.",
            "The mark {} will count. The mark {} stays with its attempt, which you can choose in Review.",
        ]
        show.caption(outcomes[len(marks)].format(*marks))
    save = errors.guarded(_save_merge)
    st.button(
        "Merge them", f"{key}.merge", on_click=save, args=(merge, assignment, kept, other), disabled=not ready
    )


def _split(assignment: Assignment, key: str, split: Split) -> None:
    st.markdown("**Two students were taken for one**")
    students = _students(assignment.answers[assignment.answers["attempts"] > 1])
    if not students:
        show.caption("Nobody has more than one attempt.")
        return
    chosen = st.selectbox("Student", students, None, format_func=students.__getitem__, key=f"{key}.student")
    if chosen is None:
        return
    attempts, grades = (
        assignment.attempts.loc[assignment.attempts_with(chosen)],
        assignment.marks.table["grade"],
    )
    labels = {}
    for own, number, name, text in attempts[["attempt", "name", "text"]].itertuples(name=None):
        mark = f"marked {show.number(grades[own])}" if own in grades else ""
        labels[own] = _label(", ".join(filter(None, (f"Attempt {number}", name, mark))), text)
    show.caption("Tick the attempts that are somebody else's. A mark goes with its attempt.")
    keys = [own for own, label in labels.items() if st.checkbox(show.plain(label), key=f"{key}.{own}")]
    st.button(
        "Make them another student's", f"{key}.split", on_click=errors.guarded(_save_split),
        args=(split, assignment, keys), disabled=not 0 < len(keys) < len(labels),
    )  # fmt: skip


def _save_merge(merge: Merge, assignment: Assignment, kept: str, other: str) -> None:
    merge(assignment, kept, other, by=state.grader().author)
    _done("They are now one student.")


def _save_split(split: Split, assignment: Assignment, keys: list[str]) -> None:
    _done(f"The new student has the id {split(assignment, keys)}.")


def _done(message: str) -> None:
    show.flash(message)
    st.session_state["who.round"] += 1
