"""The saved spaces, and what can be done with each."""

import streamlit as st

from rubricspace.errors import InputError
from rubricspace.spaces import space_choices
from rubricspace.spaces.catalogue import JOINED, saved_spaces
from rubricspace.spaces.saved import Header
from rubricspace.ui import errors, show, state
from rubricspace.workspace import Assignment
from rubricspace.workspace.spaces import remove_space, runs_needing, runs_warning, use_space

_CHOICE = "spaces.choice"


def draw() -> None:
    current, saved = state.current(), saved_spaces(state.workspace().spaces)
    if current:
        _chooser(current)
    if not saved:
        show.empty(
            "You have no spaces of your own yet. To teach Rubricspace the terms of your course, "
            "build one from its textbook or notes under Build from text."
        )
    for name, header in saved.items():
        _card(name, header, current)


def _chooser(current: Assignment) -> None:
    choices, chosen = space_choices(current.rubric.language, current.spaces), current.rubric.space
    choices.setdefault(chosen, chosen)
    st.session_state[_CHOICE] = chosen
    st.selectbox(
        show.plain(f'The space that scores "{current.title}"'),
        choices,
        format_func=choices.__getitem__,
        key=_CHOICE,
        on_change=errors.guarded(lambda: _choose(current, st.session_state[_CHOICE])),
        help="Joined to the default, a space adds to it. Alone, it knows only its own words.",
        width=480,
    )


def _choose(current: Assignment, choice: str) -> None:
    use_space(current, choice)
    show.flash("Saved with the rubric. Scores now use this space; your marks stay as they are.")


def _card(name: str, header: Header | InputError, current: Assignment | None) -> None:
    in_use = bool(current and current.rubric.space.removeprefix(JOINED) == name)
    row = st.container(border=True, horizontal=True, vertical_alignment="center")
    with row.container(gap="xxsmall"):
        st.markdown(f"**{show.plain(name)}**" + " :gray-badge[In use]" * in_use)
        for line in [header] if isinstance(header, InputError) else [header.summary, *header.notes]:
            show.caption(line)
    if current and not in_use and isinstance(header, Header) and header.language == current.rubric.language:
        use = errors.guarded(lambda: _choose(current, JOINED + name))
        row.button("Score with it", f"spaces.use.{name}", "Joined to the default space.", on_click=use)
    if row.button("Delete", key=f"spaces.delete.{name}", icon=":material/delete:", type="tertiary"):
        _delete(name, runs_needing(state.workspace(), name))


@st.dialog("Delete this space?")
def _delete(name: str, runs: list[str]) -> None:
    st.markdown(
        show.plain(f'"{name}" will be gone for good. The files that it was made from are not touched.')
    )
    if runs:
        show.warning(runs_warning(runs))
    if st.button("Delete for good", type="primary"):
        with errors.refusals():
            remove_space(state.workspace(), name, runs)
            show.flash(f'Deleted "{name}".')
            st.rerun()
