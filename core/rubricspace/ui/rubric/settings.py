"""How a rubric scores. Each setting is saved with it."""

from typing import Any

import streamlit as st

from rubricspace.rubric import IDEA_METHODS, Rubric
from rubricspace.spaces import space_choices
from rubricspace.ui import show
from rubricspace.ui.rubric.editor import Editor

_KINDS = {
    "summary": ("A summary", "Ideas must be put in sentences of the student's own."),
    "short": ("A short answer", "A terse answer or a list can earn full points."),
}
_METHODS = {
    "meaning": ("Meaning (recommended)", "Reads whether each idea is stated, contradicted or only named."),
    "coverage": ("Coverage", "Only matches words. Instant, needs no model, and misses wrong claims."),
    "inbuilt": ("Inbuilt Rubric", "The published method. Needs your grades before it can propose marks."),
    "golden": ("Golden Summary", "Likeness to the golden summaries. Also needs your grades for marks."),
    "holistic": ("Holistic", "The grades that you gave to the most similar answers."),
}
_WEIGHTINGS = {
    "none": ("Off", "Off-topic content earns nothing and costs nothing."),
    "divide": ("Divide", "Off-topic content costs points."),
    "multiply": ("Multiply", "The same, and steeper."),
}


def draw(editor: Editor) -> None:
    st.subheader("What you ask for", anchor=False)
    kind = "summary" if editor.rubric.is_summary else "short"
    _choice("Each answer is", _KINDS, **editor.bind("kind", kind, lambda r, new: r.replace(kind=new), _KINDS))
    with st.container(horizontal=True):
        _best_of(editor)
        _word_limit(editor, "min_words", "Fewest words")
        _word_limit(editor, "max_words", "Most words")
    _detail(editor)
    st.subheader("How it is scored", anchor=False)
    _choice("Method", _METHODS, **editor.setting("method", _METHODS))
    unused = editor.rubric.method in ("golden", "holistic")
    _choice("Off-topic weighting", _WEIGHTINGS, disabled=unused, **editor.setting("weighting", _WEIGHTINGS))
    _space(editor)


def _choice(label: str, choices: dict[str, tuple[str, str]], **options: Any) -> None:
    captions = [caption for _, caption in choices.values()]
    st.radio(label, format_func=lambda name: choices[name][0], captions=captions, **options)


def _best_of(editor: Editor) -> None:
    def edit(rubric: Rubric, count: int) -> Rubric:
        return rubric.replace(best_of=count or None)

    count = editor.rubric.best_of or 0
    st.selectbox(
        "Full points need",
        format_func=lambda n: f"Any {n} of the axes" if n else "Every axis",
        **editor.bind("best_of", count, edit, sorted({0, count, *range(len(editor.rubric.axes))})),
    )


def _word_limit(editor: Editor, name: str, label: str) -> None:
    limit = getattr(editor.rubric, name) or 0
    bound = editor.bind(name, limit, lambda rubric, new: rubric.replace(**{name: new or None}))
    st.number_input(label, 0, step=10, help="0 is no limit.", **bound)


def _detail(editor: Editor) -> None:
    unused = editor.rubric.method not in IDEA_METHODS
    bound = editor.bind("detail", float(editor.rubric.detail), lambda rubric, new: rubric.replace(detail=new))
    st.number_input(
        "Points for Detail", 0.0, 1000.0, step=0.5, format="%g", width=160, disabled=unused, **bound
    )
    st.caption(
        "With 0, a brief answer that states every idea earns full points. Detail rewards a fuller one: each "
        "sentence that says something true of the subject counts, and filler does not."
    )


def _space(editor: Editor) -> None:
    rubric = editor.rubric
    choices = space_choices(rubric.language)
    choices.setdefault(rubric.space, f"{rubric.space} (not available)")
    st.selectbox(
        "Space",
        format_func=choices.__getitem__,
        help="Where the meanings of words come from. The default suits most classes.",
        **editor.setting("space", choices),
    )
    show.link("spaces", "Build a space from your course material")
