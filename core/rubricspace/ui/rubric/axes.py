"""A card for each criterion."""

from collections.abc import Callable
from functools import cache, partial

import streamlit as st

from rubricspace.rubric import Axis, Group
from rubricspace.rubric.levels import levels_of
from rubricspace.studies.design import WeakDescriptor, edits, suggest_descriptors
from rubricspace.ui import errors, explanation, show
from rubricspace.ui.rubric import texts
from rubricspace.ui.rubric.editor import Editor
from rubricspace.ui.rubric.form import Box

_NAMES: dict[Group, str] = {"axes": "Axis", "by_hand": "Criterion", "misconceptions": "Misconception"}
_Suggestions = Callable[[], dict[str, list[str]]]
# A name is shown before its card's buttons, but follows them for the keyboard. Were they between the name
# and the next box, a space typed after Tab or Shift+Tab would move or delete the card.
_STYLE = '<style>div:has(> [class*="st-key-card-name-"]) { order: -1 }</style>'


def draw(editor: Editor) -> None:
    st.html(_STYLE)
    rubric = editor.rubric
    suggestions = cache(lambda: suggest_descriptors(rubric))
    if not rubric.axes:
        _empty(editor)
    _cards(editor, "axes", suggestions)
    with st.container(horizontal=True, vertical_alignment="center"):
        _adder(editor, "axes", "Add an axis")
        if rubric.axes and (rubric.source or rubric.golden):
            texts.suggest_button(editor)
    st.subheader("Marked by hand", anchor=False)
    st.caption("Such as style. You choose the level for each answer, and a mark is not complete without it.")
    _cards(editor, "by_hand", suggestions)
    _adder(editor, "by_hand", "Add a criterion")
    st.subheader("Misconceptions", anchor=False)
    st.caption("Wrong ideas that cost points when an answer states them.")
    _cards(editor, "misconceptions", suggestions)
    _adder(editor, "misconceptions", "Add a misconception")


def _empty(editor: Editor) -> None:
    with st.container(border=True):
        st.markdown(
            "An **axis** is one idea that a good answer states. Add your own, "
            "or bring your rubric in under **Import and export**."
        )
        if editor.rubric.golden:
            st.markdown("Until you add axes, the ideas of your golden summary stand in for them.")
        if editor.rubric.golden or editor.rubric.source:
            texts.suggest_button(editor)
        else:
            st.markdown("To have axes suggested, paste the source or a model answer under **Texts**.")


def _new_name(group: Group) -> str:
    return f"New {_NAMES[group].lower()}"


def _adder(editor: Editor, group: Group, label: str) -> None:
    new = Axis(name=_new_name(group))
    editor.button(
        label, f"add.{group}", partial(edits.add_axis, axis=new, group=group), icon=":material/add:"
    )


def _cards(editor: Editor, group: Group, suggestions: _Suggestions) -> None:
    for number, axis in enumerate(getattr(editor.rubric, group), 1):
        with st.container(border=True, gap="xsmall", key=f"axis-{axis.id}"):
            _head(editor, axis, group, number)
            if group != "by_hand":
                editor.boxes(*_wording(axis, group), criterion=axis.id)
                editor.later(partial(_advice, editor, axis, suggestions), gap="xsmall")
            editor.boxes(*_boxes(axis, group), criterion=axis.id)


def _head(editor: Editor, axis: Axis, group: Group, number: int) -> None:
    count = len(getattr(editor.rubric, group))
    adding = bool(st.session_state.get(editor.key(f"add.{group}")))
    is_new = adding and number == count and axis.name.startswith(_new_name(group))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        with st.container(horizontal=True, wrap=False, gap="xsmall", width="content"):
            _buttons(editor, axis, group, number)
        with st.container(width="stretch", key=f"card-name-{axis.id}"):
            name = Box("name", f"{_NAMES[group]} {number}", "title", takes_focus=is_new)
            editor.boxes(name, criterion=axis.id)


def _buttons(editor: Editor, axis: Axis, group: Group, number: int) -> None:
    count = len(getattr(editor.rubric, group))
    for label, icon, by in (("Up", "upward", -1), ("Down", "downward", 1)) * (count > 1):
        move = partial(edits.move_axis, axis=axis, by=by)
        at_end = not 1 <= number + by <= count
        editor.button(
            label,
            f"{axis.id}.{icon}",
            move,
            icon=f":material/arrow_{icon}:",
            type="tertiary",
            disabled=at_end,
        )
    if group != "misconceptions":
        other: Group = "axes" if group == "by_hand" else "by_hand"
        label, about = (
            ("Automatic", "Let the program propose this one.")
            if other == "axes"
            else ("By hand", "Mark this one yourself, with no proposal.")
        )
        editor.button(
            label,
            f"{axis.id}.regroup",
            partial(edits.regroup, axis=axis, group=other),
            icon=f":material/{'bolt' if other == 'axes' else 'stylus'}:",
            type="tertiary",
            help=about,
        )
    editor.button(
        "Delete",
        f"{axis.id}.remove",
        partial(edits.remove_axis, axis=axis),
        icon=":material/delete:",
        type="tertiary",
    )


def _wording(axis: Axis, group: Group) -> list[Box]:
    asked = f"The {'idea' if group == 'axes' else 'wrong idea'} as one sentence, as a student might write it"
    own_words = f"Your rubric says: {axis.description}" if axis.description and not axis.examples else ""
    return [
        Box("statement", "Statement", placeholder=asked, note=own_words),
        Box("descriptors", "Descriptors", placeholder="Its telling words, with commas between"),
    ]


def _boxes(axis: Axis, group: Group) -> list[Box]:
    standard = levels_of("hand" if group == "by_hand" else "idea")[::-1]
    levels = Box(
        "levels",
        "Levels",
        "levels",
        options=[(each.name, f"{each.share * axis.points:g}", "") for each in standard],
    )
    if group == "by_hand":
        described = Box("description", "What you look for", placeholder="Shown to you while you mark")
        hint = Box("hint", "Hint", placeholder="Advice for a student who falls short")
        return [described, Box("points", "Points", "number"), levels, hint]
    earns, more = group == "axes", len(axis.examples[1:]) + len(axis.counter_examples)
    folded = "Examples and counter-examples" + f" ({more})" * bool(more)
    return [
        Box("points", "Points" if earns else "Points lost", "number"),
        *[levels] * earns,
        Box(
            "hint",
            "Hint",
            placeholder=f"A question for a student who {'missed the idea' if earns else 'believes this'}",
        ),
        Box(
            "examples",
            "Examples",
            placeholder="Other sentences that state it, one on each line",
            folded=folded,
        ),
        Box(
            "counter_examples",
            "Counter-examples",
            placeholder="Sentences that come close and do not state it",
            folded=folded,
        ),
    ]


def _advice(editor: Editor, axis: Axis, suggestions: _Suggestions) -> None:
    _borrowed_statement(editor, axis)
    for number, fault in enumerate(fault for fault in editor.weak if fault.axis.id == axis.id):
        _fault(editor, fault, number)
    if (axis.descriptors or axis.examples) and (words := suggestions().get(axis.id)):
        _suggestions(editor, axis, words)


def _suggestions(editor: Editor, axis: Axis, words: list[str]) -> None:
    key = editor.key(f"{axis.id}.suggestions")

    def add() -> None:
        word, st.session_state[key] = st.session_state[key], None
        if word:
            editor.save(partial(edits.add_descriptor, axis=axis, descriptor=word))

    st.pills(
        "Suggested descriptors",
        words,
        format_func=lambda word: f":material/add: {show.plain(word)}",
        label_visibility="collapsed",
        key=key,
        on_change=errors.guarded(add),
    )


def _borrowed_statement(editor: Editor, axis: Axis) -> None:
    """Without a statement of its own, `meaning` says what it reads answers against."""
    if editor.rubric.method == "meaning" and not axis.examples and not editor.assignment.problem:
        found = editor.assignment.idea_scorer.statements[axis.id]
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.caption(show.plain(explanation.statement_note(found.text, found.origin)), width="stretch")
            if found.text:
                adopt = partial(edits.adopt_statement, axis=axis, statement=" ".join(found.text.split()))
                editor.button("Use it", f"{axis.id}.adopt", adopt, size="small")


def _fault(editor: Editor, fault: WeakDescriptor, number: int) -> None:
    mend = partial(edits.swap_descriptor, axis=fault.axis, old=fault.descriptor, new=fault.respelled)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text = show.plain(f"“{fault.descriptor}” {fault.reason}.")
        st.markdown(f":small[:orange[:material/warning:] {text}]")
        editor.button(
            "Correct it" if fault.respelled else "Remove it",
            f"{fault.axis.id}.mend.{hash(fault.descriptor)}.{number}",
            mend,
            size="small",
        )
