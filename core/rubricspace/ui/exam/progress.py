"""How far each question is, and what still stands between the students and their totals."""

from collections.abc import Iterable
from functools import partial

import streamlit as st

from rubricspace.grading.totals import Total, Totals
from rubricspace.ui import errors, show, state
from rubricspace.ui.grading import questions
from rubricspace.workspace import Exam
from rubricspace.workspace.storage.questions import Question

_WIDTHS = (4.2, 2.3, 2.6, 1.3)
_NAMED = 5  # students


def headline(totals: Totals) -> None:
    """With the one step that settles every blank answer."""
    exam, waiting = totals.exam, len(totals.students) - len(totals.ready)
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        ready = f"**{len(totals.ready):,} of {len(totals.students):,} totals ready.**"
        rest = " A total needs points for each of the student's questions." * bool(waiting)
        st.markdown(f"{ready} The exam is worth {show.number(totals.out_of)} points.{rest}", width="stretch")
        blanks = sum(map(len, exam.blanks.values()))
        if blanks and st.button(f"Give {show.count(blanks, 'blank answer')} no points…", "exam.blanks"):
            _mark_blanks(exam)
    if totals.overtaken:
        show.warning(
            f"A new attempt came after marking had begun, from {_listed(exam, totals.overtaken)}. The marked "
            "attempt counts until you choose one under Papers, on the Exam page."
        )


def _listed(exam: Exam, students: Iterable[Total]) -> str:
    labels = [str(exam.names.labels[each.key]) for each in students]
    return ", ".join(labels[:_NAMED]) + f" and {len(labels) - _NAMED:,} more" * (len(labels) > _NAMED)


@st.dialog("Give the blank answers no points?")
def _mark_blanks(exam: Exam) -> None:
    lines = (f"- {each.label}: {show.count(len(keys), 'blank answer')}" for each, keys in exam.blanks.items())
    st.markdown("\n".join(lines))
    show.caption("Work that could not be read is not among them. Undo, on Review, takes the marks back.")
    author = state.grader().author
    questions.buttons("Give no points", lambda: exam.mark_blanks(by=author), "exam.mark_blanks")


def grid(totals: Totals) -> None:
    """The questions that are marked here or need a look, and then the others."""
    exam = totals.exam
    is_open = {question: done < needed for question, (done, needed) in totals.progress.items()}
    first = [each for each in exam.counted if each.assignment or is_open[each]]
    for question in first:
        _row(totals, question)
    kept = [each for each in exam.counted if each not in first]
    groups = {
        f"Points kept from the file: {show.count(len(kept), 'question')}": kept,
        "Left out of the total": [each for each in exam.questions if not each.counts],
    }
    for place, (label, group) in enumerate(groups.items()):
        if group:
            show.expander(label, f"exam.group.{place}", partial(_rows, totals, group))


def _rows(totals: Totals, group: list[Question]) -> None:
    for question in group:
        _row(totals, question)


def _row(totals: Totals, question: Question) -> None:
    own = totals.exam.marked_here.get(question)
    with st.container(border=True):
        about, bar, links, points = st.columns(_WIDTHS, vertical_alignment="center")
    text = (own and own.rubric.question) or str(question)
    about.markdown(f"**{question.number}.** {show.plain(text[:160] + '…' * (len(text) > 160))}")
    done, needed = totals.progress.get(question, (0, 0))
    if needed:
        bar.progress(done / needed, f"{done:,} of {needed:,} {'marked' if own else 'have points'}")
    with links.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if own:
            show.link(
                "rubric",
                "Write the rubric" if own.rubric.is_empty else "Rubric",
                icon=":material/checklist:",
                assignment=own.id,
            )
            if needed:
                show.link("review", "Mark", icon=":material/rate_review:", assignment=own.id)
        elif done < needed:
            show.caption("Upload the export again once it has them.")
    with points:
        _settings(totals, question)


def _settings(totals: Totals, question: Question) -> None:
    exam, key = totals.exam, f"exam.question.{hash(question)}"  # a new box, shut, once it is saved
    worth = exam.worth(question)
    label = f"{show.number(worth)} point{'s' * (worth != 1)}" if worth else "Points"
    with st.popover(label, width="stretch", key=key), st.form(f"{key}.form", border=False):
        st.number_input(
            "Points in the total", 0.0, value=question.worth, step=1.0, format="%g", key=f"{key}.worth",
            placeholder="The highest mark" if question.assignment else None,
        )  # fmt: skip
        if question.assignment:
            show.caption("Marks count in proportion: a mark of 7 out of 10 earns 3.5 of 5 points.")
        st.checkbox("Count it in the total", question.counts, f"{key}.counts")
        if not question.assignment and (zeros := totals.doubtful_zeros(question)):
            st.checkbox(
                f"The file's {show.count(zeros, 'zero')} can be taken as graded", question.zeros_count,
                f"{key}.zeros_count", "Canvas writes 0 for an answer that is not graded yet.",
            )  # fmt: skip
        st.form_submit_button(
            "Save", type="primary", on_click=errors.guarded(_save), args=(exam, question, key)
        )


def _save(exam: Exam, question: Question, key: str) -> None:
    fields = (name for name in ("worth", "counts", "zeros_count") if f"{key}.{name}" in st.session_state)
    exam.change(question, **{name: st.session_state[f"{key}.{name}"] for name in fields})
