"""The texts that a rubric is made from, and the button that drafts it."""

import streamlit as st

from rubricspace.rubric import Rubric
from rubricspace.studies.design import draft_rubric
from rubricspace.studies.design.edits import language_of_texts, with_texts
from rubricspace.text import LANGUAGES
from rubricspace.ui import errors, show, state
from rubricspace.ui.rubric.editor import Editor
from rubricspace.ui.rubric.form import Box
from rubricspace.workspace.rubric_commands import Replace

DRAFTED = "rubric.drafted"
_NAMED = 12  # axes


def draw(editor: Editor) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        suggest_button(editor)
        if not editor.rubric.criteria:
            st.caption(
                "Give the source, a model answer or both. Or bring your own rubric: **Import and export**."
            )
    left, right = st.columns(2, gap="large")
    with left:
        _source(editor)
    with right:
        _golden(editor)
        show.expander("Background text", editor.key("background.box"), lambda: _background(editor))


def _source(editor: Editor) -> None:
    paste = "Paste the text that the students read. If they read none, add a golden summary instead."
    editor.boxes(Box("source", "Source", placeholder=paste, rows=9))
    editor.upload_texts(
        "Upload the source", "source", lambda rubric, texts: with_texts(rubric, source="\n\n".join(texts))
    )
    language = language_of_texts(editor.rubric)
    note = f"These texts look {LANGUAGES[language]}." if language != editor.rubric.language else ""
    editor.boxes(Box("language", "Language", "select", options=list(LANGUAGES.items()), note=note))


def suggest_button(editor: Editor) -> None:
    """No callback, so the question is about the rubric as it is after the click, whatever this tab showed."""
    has_axes = bool(editor.rubric.axes)
    if st.button(
        "Suggest new axes…" if has_axes else "Suggest axes",
        editor.key("suggest"),
        type="secondary" if has_axes else "primary",
    ):
        (_ask if has_axes else _draft)(editor)


@st.dialog("Replace your axes with a new draft?")
def _ask(editor: Editor) -> None:
    axes = editor.rubric.axes
    st.markdown(
        "\n".join(
            [
                "These would go. Undo brings them back.",
                "",
                *(f"- {show.plain(axis.name)}" for axis in axes[:_NAMED]),
            ]
        )
    )
    if len(axes) > _NAMED:
        st.caption(f"And {len(axes) - _NAMED} more.")
    count = st.selectbox(
        "How many axes",
        [None, *range(1, 13)],
        format_func=lambda n: f"At most {n}" if n else "One for each idea",
    )
    row = st.container(horizontal=True)
    if row.button("Keep my axes"):
        st.rerun()
    if row.button("Replace them", type="primary"):
        _draft(editor, count)


def _draft(editor: Editor, count: int | None = None) -> None:
    with errors.refusals(), st.spinner("Reading your texts…"):
        draft = draft_rubric(editor.rubric, count, worth=_worth(editor))
        editor.apply(Replace(lambda _: draft, editor.assignment.version))
        advice = "Rename, delete and add axes until it says what you care about."
        guess = "With no golden summary, it can only guess at the main points: read every statement."
        show.flash(f"This is a draft. {advice if draft.golden else guess}")
        st.session_state[DRAFTED] = True
        st.rerun()


def _worth(editor: Editor) -> float | None:
    """What its exam counts the question for."""
    questions = exam.questions if (exam := state.exam()) else ()
    return next((each.worth for each in questions if each.assignment == editor.assignment.id), None)


def _golden(editor: Editor) -> None:
    count = len(editor.rubric.golden)
    first = "A model answer, which would earn full points. It makes the suggested axes much better."
    editor.boxes(
        Box("question", "Question", placeholder="What you asked the students (optional)", rows=2),
        *(
            Box(
                f"golden.{place}",
                f"Golden summary {place + 1}",
                placeholder="Left empty, it is removed.",
                rows=3,
            )
            for place in range(count)
        ),
        Box(f"golden.{count}", "Add a golden summary", placeholder=first * (not count), rows=3),
    )
    editor.upload_texts(
        "Upload golden summaries",
        "golden",
        lambda rubric, texts: with_texts(rubric, golden=(*rubric.golden, *texts)),
    )


def _background(editor: Editor) -> None:
    def add(rubric: Rubric, texts: list[str]) -> Rubric:
        return rubric.replace(background="\n\n".join([rubric.background, *texts]))

    note = "They teach the scorer which words go together."
    editor.boxes(Box("background", "Lecture notes or a chapter on the topic", note=note, rows=8))
    editor.upload_texts("Add from files", "background", add)
