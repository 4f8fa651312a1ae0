"""The tabs of the Writing page."""

import pandas as pd
import streamlit as st

from rubricspace.cohesion import STEP, WINDOW, ConceptMap, concept_map, measure, text_path
from rubricspace.errors import InputError
from rubricspace.rubric import Rubric
from rubricspace.spaces import resolve_space
from rubricspace.text import LANGUAGES
from rubricspace.ui import show
from rubricspace.ui.writing.maps import draw_map

_MEANINGS = {
    "fragments": ("Fragments", "Groups of ideas with no link between them. One is best."),
    "concepts": ("Concepts", "Different nouns."),
    "relations": ("Relations", "Links between concepts."),
    "adjacent_argument_overlap": ("Argument overlap, adjacent sentences", "Share with a concept in common."),
    "text_argument_overlap": ("Argument overlap, whole text", "The same, for every pair of sentences."),
    "adjacent_semantic_overlap": ("Semantic overlap, adjacent sentences", "Likeness in meaning, up to 1."),
    "text_semantic_overlap": ("Semantic overlap, whole text", "The same, for every pair of sentences."),
    "root_ttr": ("Root type-token ratio", "Variety of words."),
    "longest_dependency": ("Longest dependency", "Words that a sentence's longest link spans, on average."),
    "complex_nominals": ("Complex nominals", "Nouns with a description attached, per clause."),
    "average_distance": ("Average distance", "How far the text moves from one stretch to the next."),
    "minimum_distance": ("Minimum distance", "Its smallest move."),
    "maximum_distance": ("Maximum distance", "Its largest move."),
    "nearest_neighbour_distance": ("Nearest-neighbour distance", "From a stretch to the one most like it."),
}
_LISTED = 12  # concepts that only the golden summary has


@st.cache_resource(max_entries=32, show_spinner="Reading the text…", hash_funcs={Rubric: hash})
def _map(text: str, rubric: Rubric) -> ConceptMap:
    return concept_map(text, rubric.language, axes=rubric.axes)


def map_tab(text: str, rubric: Rubric) -> None:
    own = _map(text, rubric)
    draw_map(own, key="writing.own")
    show.caption(
        f"{'Whole text · ' if own.overview else ''}{_counts(own)} · read as {LANGUAGES[own.language]}"
    )


def _counts(drawn: ConceptMap) -> str:
    counts = len(drawn.fragments), len(drawn.concepts), len(drawn.relations)
    return "Fragments: {} · concepts: {} · relations: {}".format(*counts)


def golden_tab(text: str, rubric: Rubric) -> None:
    number = 0
    if len(rubric.golden) > 1:
        numbers = range(len(rubric.golden))
        number = st.selectbox("Golden summary", numbers, format_func=lambda i: str(i + 1), width=160)
    maps = {"This text": _map(text, rubric), "Golden summary": _map(rubric.golden[number], rubric)}
    if lacking := maps["This text"].lacks(maps["Golden summary"])[:_LISTED]:
        st.markdown(f"**Only in the golden summary:** {show.plain(', '.join(c.label for c in lacking))}")
    for side, (column, (title, drawn)) in enumerate(
        zip(st.columns(2, gap="medium"), maps.items(), strict=True)
    ):
        with column:
            st.markdown(f"**{title}**  \n:small[{_counts(drawn)}]")
            draw_map(drawn, key=f"writing.side{side}", with_advice=False)


def coherence_tab(text: str, rubric: Rubric) -> None:
    result = st.container()
    with st.expander("Window, step and distances"):
        left, middle, right = st.columns(3, gap="medium")
        window = left.slider(
            "Window",
            5,
            50,
            round(100 * WINDOW),
            5,
            "%d%% of the text",
            key="writing.window",
            persist_state="session",
        )
        step = middle.slider(
            "Step",
            1,
            50,
            STEP,
            format="%d words",
            key="writing.step",
            persist_state="session",
            help="At most half a window.",
        )
        in_space = right.radio(
            "Compare by",
            ["Meaning (the assignment's space)", "Shared words (TF-IDF)"],
            key="writing.by",
            persist_state="session",
        )
        try:
            with result, st.spinner("Tracing the text…"):
                space = resolve_space(rubric) if in_space.startswith("Meaning") else None
                path = text_path(text, rubric.language, window=window / 100, step=step, space=space)
        except InputError as error:
            with result:
                show.info(error)
            return
        _table(pd.DataFrame([path.distances], index=["This text"]))
    with result:
        from rubricspace.ui.writing.path import draw_path  # imports Altair

        draw_path(text, path)


def measures_tab(text: str, rubric: Rubric) -> None:
    texts = [text, *rubric.golden[:1]]
    with st.spinner("Measuring…"):
        table = measure(texts, rubric.language, space=resolve_space(rubric))
    table = table.set_axis(["This text", "Golden summary"][: len(texts)])
    _table(table)
    if note := table["note"].iloc[0]:
        show.caption(note)
    show.caption(f"Read with {table['analyser'].iloc[0]}. Many of these mostly follow a text's length.")


def _table(values: pd.DataFrame) -> None:
    """Measures down and texts across, without the measures that no text has."""
    names = [name for name in _MEANINGS if name in values and values[name].notna().any()]
    titles = pd.DataFrame([_MEANINGS[name] for name in names], names, ["Measure", "What it says"])
    shown = titles.join(values[names].T)[["Measure", *values.index, "What it says"]]
    show.table(shown, height="content")
