"""Every student's points side by side, and one student's whole paper."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rubricspace.grading.evidence import evidence_of
from rubricspace.grading.totals import Part, State, Total, Totals
from rubricspace.ui import errors, explanation, show, state
from rubricspace.ui.exam import rereading
from rubricspace.ui.exam.marking import PAPER
from rubricspace.workspace import Assignment, Exam
from rubricspace.workspace.background import follow
from rubricspace.workspace.names import Names

_STUDENT = "student"
_READING = "The mark stands. Its sentences are shown once the answer is read under the present rubric."


def draw(totals: Totals) -> None:
    """The address names the student, so that the way back from Review leads to the same paper."""
    exam, students = totals.exam, {each.key: each for each in totals.students}
    labels, keys = exam.names.labels.to_dict(), exam.names.labels.index.tolist()
    opened = st.query_params.get(_STUDENT)
    place = keys.index(opened) if opened in students else 0
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.session_state["exam.student"] = keys[place]
        st.selectbox(
            "Student", keys, format_func=labels.__getitem__, key="exam.student", width=360,
            on_change=lambda: _open(st.session_state["exam.student"]),
        )  # fmt: skip
        for label, step in (("Previous", -1), ("Next", 1)):
            st.button(label, f"exam.{label}", on_click=_open, args=(keys[(place + step) % len(keys)],))
    _paper(exam, students[keys[place]])


def table(totals: Totals) -> None:
    """An empty cell is a question without points, or one that the student was not asked."""
    labels, whole = totals.exam.names.labels, totals.table()
    questions = {each.label: f"Q{each.number}" for each in totals.exam.counted}
    titles = {"name": "Student", "total": "Total", **questions}
    if whole["total"].isna().any():
        titles["why_no_total"] = "Why no total"
    show.table(whole.assign(name=labels).loc[labels.index, list(titles)].rename(columns=titles))


def _open(key: str) -> None:
    st.query_params[_STUDENT] = key


def _paper(exam: Exam, total: Total) -> None:
    if total.points is None:
        st.markdown(f"**No total yet.** {total.why_none}.")
    else:
        st.markdown(f"**Total: {show.number(total.points)} out of {show.number(total.out_of)}**")
    _attempts(exam, total)
    places = {part: _answer(exam, total, part, part.key) for part in total.parts if part.key}
    others = [part for part in total.parts if not part.key and part.state is not State.NOT_ASKED]
    if others:
        with st.container(border=True):
            st.text(
                "\n".join(
                    f"{part.question.number}. {str(part.question)[:100]}  {_points(part)}" for part in others
                )
            )
    for part, place in places.items():  # last, because the first score takes a moment
        own = exam.marked_here[part.question]
        if part.key and part.points is not None and not own.rubric.is_empty:
            _reasons(follow(own), part.key, Names(own, exam.names.hidden).text(part.key), *place)


def _reasons(own: Assignment, key: str, text: str, written: DeltaGenerator, beside: DeltaGenerator) -> None:
    with beside:
        explanation.draw_account(own.rubric, own.account(key))
    if text and not own.problem and (mark := own.marks.get(key)):
        with written.container():
            st.html(explanation.text_html(text, evidence_of(own, key, mark.basis)))
            rereading.wait_for(own, [own.attempts["text"][key]], _READING)


def _attempts(exam: Exam, total: Total) -> None:
    papers = exam.papers[total.paper.student]
    if len(papers) == 1:
        return
    is_mixed = any(part.state is State.OTHER_ATTEMPT for part in total.parts)
    is_settled = not (is_mixed or exam.is_overtaken(total.paper))
    label = (
        "The questions count different attempts"
        if is_mixed
        else f"Attempt {total.paper.attempt} of {len(papers)} counts"
    )
    with st.expander(label, not is_settled):
        for paper in papers:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button(
                    f"Count attempt {paper.attempt}", f"exam.count.{paper.key}",
                    on_click=errors.guarded(exam.choose), args=(paper,), kwargs={"by": state.grader().author},
                    disabled=is_settled and paper.key == total.paper.key,
                )  # fmt: skip
                st.text(exam.names.text(paper.key)[:600] or "No answers.", width="stretch")


def _answer(exam: Exam, total: Total, part: Part, key: str) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Give the places of its text and of the account of its mark."""
    own = exam.marked_here[part.question]
    names, mark = Names(own, exam.names.hidden), own.marks.get(key)
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{part.question.label}: {_points(part)}**", width="stretch")
            label = "Change the mark" if mark else "Mark it"
            where = {"assignment": own.id, "answer": key, PAPER: total.key}
            show.link("review", label, icon=":material/rate_review:", **where)
        written, reasons = st.columns([3, 2], gap="medium")
        with written:
            if own.rubric.question:
                show.caption(own.rubric.question[:500])
            text = st.empty()
            text.text(names.text(key) or names.problem(key) or "No answer was given.")
            if mark and mark.comment:
                show.caption(f"Comment: {names.masked(key, mark.comment)}")
    return text, reasons


def _points(part: Part) -> str:
    if part.points is None:
        return str(part.state)
    return f"{show.number(part.points)} out of {show.number(part.worth)}"
