"""Asking a space about words, texts and the class's vocabulary."""

import streamlit as st

from rubricspace.rubric import Rubric
from rubricspace.spaces import Space, explore, resolve_space, space_choices
from rubricspace.spaces.catalogue import BUILT_IN, JOINED, find_space, saved_spaces
from rubricspace.spaces.saved import Header
from rubricspace.text import LANGUAGES
from rubricspace.ui import errors, palette, show, state
from rubricspace.workspace import Assignment


def draw() -> None:
    current = state.current()
    with errors.refusals():
        space = _pick(current.rubric if current else Rubric())
        left, right = st.columns(2, gap="large")
        with left:
            _nearest(space)
        with right:
            _similarity(space)
            _vocabulary(space, current)
        show.expander("Singular values", "spaces.spectrum", lambda: _spectrum(space))


def _pick(rubric: Rubric) -> Space:
    folder = state.workspace().spaces
    own = space_choices(rubric.language, folder)
    foreign = {
        name: f"{name} ({LANGUAGES[header.language]})"
        for name, header in saved_spaces(folder).items()
        if isinstance(header, Header) and name not in own
    }
    choices = own | foreign
    first = list(own).index(rubric.space) if rubric.space in own else 0
    choice = st.selectbox("Space", choices, first, choices.__getitem__, "spaces.explored", width=480)
    with st.spinner("Opening the space…"):
        is_made_here = choice in BUILT_IN or choice.startswith(JOINED)
        return resolve_space(rubric, choice, folder) if is_made_here else find_space(choice, folder)


@st.fragment
def _nearest(space: Space) -> None:
    st.subheader("Nearest words", anchor=False)
    text = st.text_input(
        "A word or phrase", key="spaces.word", placeholder="Type one and press Enter", persist_state="page"
    )
    if text.strip():
        with errors.refusals(), st.spinner("Searching…"):
            bar = st.column_config.ProgressColumn(
                "Similarity", format="%.2f", min_value=0, max_value=1, color=palette.PRIMARY
            )
            words = explore.nearest_words(space, text, 10)
            if words.empty:
                show.caption("No other word is near this one in this space.")
                return
            show.table(words, column_config={"word": "Word", "cosine": bar, "part": None}, height="content")
            if (words["part"] == "text").any():
                show.caption("These are its neighbours in the text that the space was made from.")
            elif space.general:
                show.caption("The space's own text lacks this, so general meaning and spelling decide.")


@st.fragment
def _similarity(space: Space) -> None:
    st.subheader("Similarity of two texts", anchor=False)
    with st.form("spaces.pair", border=False):
        first = st.text_area("First text", height=68, key="spaces.first", persist_state="page")
        second = st.text_area("Second text", height=68, key="spaces.second", persist_state="page")
        asked = st.form_submit_button("Compare")
    if first.strip() and second.strip():
        with errors.refusals():
            st.metric("Similarity", f"{explore.similarity(space, first, second):.2f}")
            st.caption("The cosine: 1 for the same words, about 0 for unrelated ones.")
    elif asked:
        show.info("Fill in both boxes.")


def _vocabulary(space: Space, current: Assignment | None) -> None:
    st.subheader("The class's words", anchor=False)
    if not current or current.answers.empty:
        show.empty(
            "With answers uploaded, this shows which of their words the space lacks.", "grade", "Upload"
        )
        return
    with st.spinner("Looking up the words…"):
        known = explore.known_vocabulary(space, current.texts)
    st.markdown(known.summary)
    if len(known.unknown):
        show.caption(
            "Unknown words are mostly misspellings, and are still matched by their letters."
            if space.general
            else "An unknown word has no meaning here. It earns points only if the rubric has the same word, "
            "and never under the published methods."
        )
        show.table(
            known.unknown,
            column_config={"word": "Unknown word", "uses": "Uses"},
            height=215 if len(known.unknown) > 5 else "content",
        )


def _spectrum(space: Space) -> None:
    import altair as alt

    values = explore.singular_values(space)
    if values.empty:
        show.caption("This space holds no LSA, so it has no singular values.")
        return
    show.caption(
        "How much of the text each LSA dimension carries. Where the curve is flat, each adds little."
    )
    line = alt.Chart(values, height=260).mark_line(
        point=len(values) <= 50, tooltip=True, color=palette.PRIMARY
    )
    x, y = (
        alt.X("dimension:Q", title="Dimension").axis(tickMinStep=1),
        alt.Y("value:Q", title="Singular value"),
    )
    st.altair_chart(line.encode(x, y), alt="The singular values, largest first")
