"""A card for each axis and misconception."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from rubricspace.rubric import Axis, Rubric
from rubricspace.studies.design import WeakDescriptor, edits, suggest_descriptors
from rubricspace.ui import explanation, show
from rubricspace.ui.rubric import texts
from rubricspace.ui.rubric.editor import Editor

_NEW = {"axes": "New axis", "misconceptions": "New misconception"}


def draw(editor: Editor) -> None:
    rubric, weak = editor.rubric, editor.weak
    if not rubric.axes:
        _empty(editor)
    else:
        st.caption(
            "An axis is one idea of a good answer: a sentence that states it, and words that point to it."
        )
    suggestions = suggest_descriptors(rubric)
    for axis in rubric.axes:
        untouched = axis.name.startswith(_NEW["axes"]) and not axis.descriptors
        _card(editor, axis, [] if untouched else suggestions.get(axis.id, []), weak)
    with st.container(horizontal=True, vertical_alignment="center"):
        _adder(editor, "axes", "Add an axis")
        if rubric.axes and (rubric.source or rubric.golden):
            _redraft(editor)
    st.subheader("Misconceptions", anchor=False)
    st.caption("Wrong ideas that cost points when an answer states them.")
    for axis in rubric.misconceptions:
        _card(editor, axis, [], weak)
    _adder(editor, "misconceptions", "Add a misconception")


def _empty(editor: Editor) -> None:
    with st.container(border=True):
        st.markdown("An **axis** is one idea that a good answer holds, with a few words that point to it.")
        if editor.rubric.golden:
            st.markdown("Until you add axes, the ideas of your golden summary stand in for them.")
        if editor.rubric.golden or editor.rubric.source:
            texts.suggest_button(editor)
        else:
            st.markdown("Paste the source under **Texts** to have axes suggested, or add your own below.")


def _adder(editor: Editor, group: edits.Group, label: str) -> None:
    new = Axis(name=_NEW[group])
    editor.button(
        label, f"add.{group}", partial(edits.add_axis, axis=new, group=group), icon=":material/add:"
    )


def _redraft(editor: Editor) -> None:
    with st.popover("Start again", type="tertiary"):
        count = st.slider("At most this many axes", 1, 12, min(len(editor.rubric.axes), 12))
        texts.suggest_button(editor, count)


def _card(editor: Editor, axis: Axis, suggestions: Sequence[str], weak: Sequence[WeakDescriptor]) -> None:
    earns = axis in editor.rubric.axes
    with st.container(border=True, gap="xsmall", key=f"axis-{axis.id}"):
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            label = f"Axis {editor.rubric.axes.index(axis) + 1}" if earns else "Misconception"
            st.text_input(label, **editor.axis_setting(axis, "name"))
            st.number_input(
                "Points" if earns else "Points lost",
                min_value=min(0.01, axis.points),
                max_value=1000.0,
                step=0.5,
                format="%g",
                width=130,
                **editor.axis_setting(axis, "points"),
            )
            remove = partial(edits.remove_axis, axis=axis)
            editor.button("Delete", f"{axis.id}.remove", remove, icon=":material/delete:", type="tertiary")
        _statement(editor, axis, earns)
        st.text_area(
            "Descriptors",
            height="content",
            placeholder="Words or phrases that point to the idea, with commas between, most telling first",
            **editor.axis_setting(axis, "descriptors", ", "),
        )
        _suggestions(editor, axis, suggestions)
        for number, fault in enumerate(fault for fault in weak if fault.axis.id == axis.id):
            _fault(editor, fault, number)
        more = partial(_more, editor, axis, earns)
        show.expander("Examples and hint", editor.key(f"{axis.id}.more"), more, type="compact")


def _statement(editor: Editor, axis: Axis, earns: bool) -> None:
    """An axis's first example. Without one, `meaning` says what it reads answers against."""

    def edit(rubric: Rubric, text: str) -> Rubric:
        return edits.set_examples(rubric, axis, statement=" ".join(text.split()))

    st.text_area(
        "Statement",
        height="content",
        placeholder=f"The {'idea' if earns else 'wrong idea'} as one sentence, as a student might write it",
        **editor.bind(f"{axis.id}.statement", "".join(axis.examples[:1]), edit),
    )
    if editor.rubric.method == "meaning" and not axis.examples and not editor.assignment.problem:
        found = editor.assignment.idea_scorer.statements[axis.id]
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.caption(show.plain(explanation.statement_note(found.text, found.origin)), width="stretch")
            if found.text:
                editor.button("Use it", f"{axis.id}.adopt", partial(edit, text=found.text), size="small")


def _suggestions(editor: Editor, axis: Axis, words: Sequence[str]) -> None:
    def add(rubric: Rubric, word: str | None) -> Rubric:
        return edits.add_descriptor(rubric, axis, word) if word else rubric

    if words:
        st.pills(
            "Suggested descriptors",
            words,
            format_func=lambda word: f":material/add: {show.plain(word)}",
            label_visibility="collapsed",
            **editor.watch(f"{axis.id}.suggestions", None, add),
        )


def _fault(editor: Editor, fault: WeakDescriptor, number: int) -> None:
    mend = partial(edits.swap_descriptor, axis=fault.axis, old=fault.descriptor, new=fault.respelled)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text = show.plain(f"“{fault.descriptor}” {fault.reason}.")
        st.markdown(f":small[:orange[:material/warning:] {text}]")
        editor.button(
            "Correct it" if fault.respelled else "Remove it",
            f"{fault.axis.id}.mend.{number}",
            mend,
            size="small",
        )


def _more(editor: Editor, axis: Axis, earns: bool) -> None:
    def edit(rubric: Rubric, lines: str) -> Rubric:
        return edits.set_examples(rubric, axis, others=lines.split("\n"))

    st.text_area(
        "Examples",
        height="content",
        placeholder="Other sentences that state the idea, one on each line",
        **editor.bind(f"{axis.id}.examples", "\n".join(axis.examples[1:]), edit),
    )
    st.text_input(
        "Hint",
        placeholder=f"A question for a student who {'missed the idea' if earns else 'believes this'}",
        **editor.axis_setting(axis, "hint"),
    )
    if axis in editor.rubric.axes[1:]:
        move = partial(edits.raise_axis, axis=axis)
        editor.button("Move this axis up", f"{axis.id}.raise", move, icon=":material/arrow_upward:")
