"""The texts that a rubric is made from, and the button that drafts it."""

import streamlit as st

from rubricspace.rubric import Rubric
from rubricspace.studies.design import suggest_axes
from rubricspace.studies.design.edits import with_axes
from rubricspace.text import LANGUAGES, language_of
from rubricspace.ui import errors, show
from rubricspace.ui.rubric.editor import Editor

DRAFTED = "rubric.drafted"


def draw(editor: Editor) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _source(editor)
    with right:
        st.text_area(
            "Question",
            height="content",
            placeholder="What you asked the students (optional)",
            **editor.setting("question"),
        )
        _golden(editor)
        show.expander("Background text", editor.key("background.box"), lambda: _background(editor))


def _source(editor: Editor) -> None:
    st.text_area(
        "Source",
        height=340,
        placeholder="Paste the text that the students read. If they read none, add a golden summary instead.",
        **editor.bind("source", editor.rubric.source, lambda rubric, text: _with_text(rubric, source=text)),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        suggest_button(editor, primary=not editor.rubric.axes)
        editor.upload_texts(
            "Upload the source", "source", lambda rubric, texts: _with_text(rubric, source="\n\n".join(texts))
        )
        st.space("stretch")
        st.selectbox(
            "Language",
            format_func=LANGUAGES.__getitem__,
            label_visibility="collapsed",
            width=130,
            **editor.setting("language", LANGUAGES),
        )
    if (language := _language_of(editor.rubric)) != editor.rubric.language:
        show.warning(f"These texts look {LANGUAGES[language]}. If they are, change the language above.")


def suggest_button(editor: Editor, count: int | None = None, *, primary: bool = True) -> None:
    """No callback: a text that was pasted just before the click must be saved first."""
    label = "Suggest new axes" if editor.rubric.axes else "Suggest axes"
    warning = "They replace the axes that you have. Undo brings those back." if editor.rubric.axes else None
    if st.button(label, editor.key("suggest"), warning, type="primary" if primary else "secondary"):
        with errors.refusals(), st.spinner("Reading your texts…"):
            editor.save(lambda rubric: with_axes(rubric, suggest_axes(rubric, count)))
            show.flash("This is a draft. Rename, delete and add axes until it says what you care about.")
            st.session_state[DRAFTED] = True
            st.rerun()


def _golden(editor: Editor) -> None:
    golden = editor.rubric.golden
    for place, text in enumerate([*golden, ""]):

        def edit(rubric: Rubric, new: str, place: int = place) -> Rubric:
            return _with_text(rubric, golden=(*rubric.golden[:place], new, *rubric.golden[place + 1 :]))

        st.text_area(
            f"Golden summary {place + 1}" if text else "Add a golden summary",
            height="content" if len(text) < 1500 else 200,
            placeholder="A model answer, which would earn full points. It makes the suggested axes "
            "much better." * (not golden),
            help="To remove it, empty the box." if text else None,
            **editor.bind(f"golden.{place}", text, edit),
        )
    editor.upload_texts(
        "Upload golden summaries",
        "golden",
        lambda rubric, texts: _with_text(rubric, golden=(*rubric.golden, *texts)),
    )


def _background(editor: Editor) -> None:
    st.text_area(
        "Lecture notes or a chapter on the topic. They teach the scorer which words go together.",
        height=240,
        **editor.setting("background"),
    )
    editor.upload_texts(
        "Add from files",
        "background",
        lambda rubric, texts: rubric.replace(background="\n\n".join([rubric.background, *texts])),
    )


def _with_text(rubric: Rubric, **texts: str | tuple[str, ...]) -> Rubric:
    """The first text of a new rubric sets its language."""
    changed = rubric.replace(**texts)
    first = not (rubric.source or rubric.golden or rubric.axes)
    return changed.replace(language=_language_of(changed)) if first else changed


def _language_of(rubric: Rubric) -> str:
    return language_of([rubric.source, *rubric.golden], rubric.language)
