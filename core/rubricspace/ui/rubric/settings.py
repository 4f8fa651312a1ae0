"""How a rubric scores. Each setting is saved with it."""

import streamlit as st

from rubricspace.spaces import space_choices
from rubricspace.ui import show
from rubricspace.ui.rubric.editor import Editor
from rubricspace.ui.rubric.form import Box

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
_DETAIL = (
    "With 0, a brief answer that states every idea earns full points. Detail rewards a fuller one: each "
    "sentence that says something true of the subject counts, and filler does not."
)
_SPACE = "Where the meanings of words come from. The default suits most classes."


def draw(editor: Editor) -> None:
    rubric = editor.rubric
    counts = sorted({rubric.best_of or 0, *range(len(rubric.axes))} - {0})
    best_of = [("", "Every axis"), *((str(count), f"Any {count} of the axes") for count in counts)]
    st.subheader("What you ask for", anchor=False)
    editor.boxes(
        _choice("kind", "Each answer is", _KINDS),
        Box("best_of", "Full points need", "select", options=best_of),
        Box("min_words", "Fewest words", "number", "No limit"),
        Box("max_words", "Most words", "number", "No limit"),
    )
    st.caption("An answer outside the word limits is flagged, and loses up to half its points.")
    editor.boxes(Box("detail", "Points for Detail", "number", "0", _DETAIL))
    spaces = space_choices(rubric.language)
    spaces.setdefault(rubric.space, f"{rubric.space} (not available)")
    st.subheader("How it is scored", anchor=False)
    editor.boxes(
        _choice("method", "Method", _METHODS),
        _choice("weighting", "Off-topic weighting", _WEIGHTINGS),
        Box("space", "Space", "select", note=_SPACE, options=list(spaces.items())),
    )
    show.link("spaces", "Build a space from your course material")


def _choice(name: str, label: str, choices: dict[str, tuple[str, str]]) -> Box:
    return Box(name, label, "radio", options=[(value, *words) for value, words in choices.items()])
