"""Which text the Writing page shows: one of the answers, or a pasted one."""

import streamlit as st

from rubricspace.cohesion import chosen_language, measure, own_language
from rubricspace.files import write_table
from rubricspace.rubric import Rubric
from rubricspace.spaces import resolve_space
from rubricspace.text import LANGUAGES
from rubricspace.ui import show
from rubricspace.workspace import Assignment
from rubricspace.workspace.names import Names

_ANSWER, _PASTED = "An answer", "Pasted text"


def choose_text(assignment: Assignment | None) -> tuple[str, Rubric]:
    """The text, and the rubric to read it by. Stops the page while there is no text."""
    rubric = _class_rubric(assignment) if assignment else Rubric()
    row = st.container(horizontal=True, vertical_alignment="center")
    if assignment and not assignment.answers.empty:
        kind = row.segmented_control(
            "Show",
            [_ANSWER, _PASTED],
            default=_ANSWER,
            required=True,
            key="writing.kind",
            persist_state="session",
            label_visibility="collapsed",
        )
        if kind == _ANSWER:
            with row:
                key = _choose_answer(assignment)
            text = _answer(Names(assignment), key)
            return text, _in_language(rubric, own_language(text, rubric.language))
    languages = {"": "Detect the language", **LANGUAGES}
    code = row.selectbox(
        "Language",
        languages,
        format_func=languages.__getitem__,
        key="writing.language",
        persist_state="session",
        width=220,
        label_visibility="collapsed",
    )
    with st.form("writing.paste", border=False):
        text = st.text_area(
            "Text", placeholder="Paste a text here.", height=140, key="writing.text", persist_state="session"
        )
        st.form_submit_button("Draw the map", type="primary")
    if not text.strip():
        st.stop()
    return text, _in_language(
        rubric, code or own_language(text, rubric.language if _is_written(rubric) else None)
    )


def _class_rubric(assignment: Assignment) -> Rubric:
    """An empty rubric's language is only a default, so the answers' own counts."""
    rubric = assignment.rubric
    return rubric if _is_written(rubric) else _in_language(rubric, chosen_language(assignment.texts, None))


def _is_written(rubric: Rubric) -> bool:
    return bool(rubric.axes or rubric.golden)


def _in_language(rubric: Rubric, code: str) -> Rubric:
    """A rubric's words and space say nothing about a text in another language."""
    return rubric if code == rubric.language else Rubric().replace(language=code)


def _choose_answer(assignment: Assignment) -> str:
    """The address names the answer, so that a refresh keeps it."""
    labels = Names(assignment).labels.to_dict()
    if st.session_state.get("writing.answer") not in labels:
        wanted = st.query_params.get("answer")
        st.session_state["writing.answer"] = wanted if wanted in labels else next(iter(labels))
    key = str(
        st.selectbox(
            "Answer",
            labels,
            format_func=labels.__getitem__,
            key="writing.answer",
            width=320,
            label_visibility="collapsed",
        )
    )
    st.query_params["answer"] = key
    return key


def _answer(names: Names, key: str) -> str:
    text, problem = names.text(key), names.problem(key)
    if problem or not text.strip():
        show.info(f"This answer could not be read. {problem}" if problem else "This answer is blank.")
        st.stop()
    return text


def class_download(assignment: Assignment) -> None:
    """Every answer's measures as a spreadsheet."""
    place = st.empty()
    if not place.button("Measure the whole class", icon=":material/table:"):
        return
    rubric, labels = _class_rubric(assignment), Names(assignment).labels

    def report(done: int) -> None:
        place.progress(done / len(labels), f"Measuring {done + 1:,} of {len(labels):,}…", width=240)

    table = measure(assignment.texts, space=resolve_space(rubric), progress=report)
    place.empty()
    table = labels.to_frame("student").join(table.set_axis(assignment.answers.index))
    show.download(
        "Download the measures",
        write_table(table, "xlsx"),
        f"{assignment.title} writing.xlsx",
        type="primary",
    )
