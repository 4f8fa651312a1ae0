"""The class beside the rubric: sentences to say yes or no to, and what no criterion covers."""

from functools import lru_cache, partial

import streamlit as st

from rubricspace.rubric import IDEA_METHODS, Axis, Rubric
from rubricspace.rubric.model import Group
from rubricspace.scoring import Scorer
from rubricspace.studies.design import ClassSentences, Theme, edits
from rubricspace.studies.design.class_sentences import with_verdict
from rubricspace.ui import show
from rubricspace.ui.rubric.editor import Editor
from rubricspace.workspace.scorers import Texts

_ADDITIONS: dict[Group, str] = {"axes": "Add as an idea", "misconceptions": "Add as a misconception"}
_GROUPS = {
    "unsure": "Partly counted, or in doubt",
    "accepted": "Counted",
    "rejected": "Not counted",
}


def draw(editor: Editor) -> None:
    assignment, rubric = editor.assignment, editor.rubric
    if assignment.answers.empty:
        st.caption(
            "Once answers are uploaded, you see here which sentences each axis counts, and can correct it."
        )
        return
    if rubric.method not in IDEA_METHODS or not rubric.axes:
        st.caption("This needs axes, and the method Meaning or Coverage.")
        return
    criteria = {axis.id: axis for axis in rubric.axes + rubric.misconceptions}
    chosen = st.selectbox(
        "Criterion",
        list(criteria),
        format_func=lambda id_: criteria[id_].name,
        label_visibility="collapsed",
        key=editor.key("class.criterion"),
        persist_state="session",
    )
    texts = assignment.texts_read
    if not any(texts):
        st.caption("The sentences appear as soon as the first answers are read.")
        return
    with st.spinner("Sorting the class's sentences…"):
        found = _sentences_of(assignment.base_scorer, texts)
        themes = found.themes
    _sorted(editor, found, criteria[chosen])
    _themes(editor, themes, found.size)


@lru_cache(maxsize=2)
def _sentences_of(scorer: Scorer, texts: Texts) -> ClassSentences:
    return ClassSentences(scorer, texts)


def _sorted(editor: Editor, found: ClassSentences, axis: Axis) -> None:
    groups = found.of(axis)._asdict()
    if not any(groups.values()):
        st.caption("No sentence of the class comes near it, but for those that you have judged.")
        return
    if axis.examples:
        st.text(axis.examples[0])
    st.caption("Does each sentence state it? A yes becomes an example, and a no a counter-example.")
    for group, title in _GROUPS.items():
        if groups[group]:
            st.markdown(f"**{title}**")
        for sentence in groups[group]:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
                st.text(sentence, width="stretch")
                for label, states in (("Yes", True), ("No", False)):
                    edit = partial(_judged, axis=axis, sentence=sentence, states=states)
                    editor.button(label, f"class.{axis.id}.{hash(sentence)}.{label}", edit)


def _judged(rubric: Rubric, axis: Axis, sentence: str, *, states: bool) -> Rubric:
    return edits.change_axis(
        rubric, axis, **with_verdict(edits.find(rubric, axis.id), sentence, states=states)
    )


def _themes(editor: Editor, themes: list[Theme], size: int) -> None:
    st.markdown("**Often said, and in no criterion**")
    if not themes:
        st.caption("Nothing: what the rubric leaves out differs from answer to answer.")
    for theme in themes:
        with st.container(border=True, gap="xsmall"):
            st.text(theme.axis.examples[0])
            denial = f" Most contradict “{theme.contradicts.name}”." if theme.contradicts else ""
            show.caption(f"{theme.answers} of {size} answers say something like it.{denial}")
            with st.expander("In their words", type="compact"):
                st.text("\n".join(theme.quotes))
            with st.container(horizontal=True, gap="xsmall"):
                for group, label in _ADDITIONS.items():
                    add = partial(edits.add_axis, axis=theme.axis, group=group)
                    editor.button(label, f"theme.{hash(theme.quotes)}.{group}", add, icon=":material/add:")
