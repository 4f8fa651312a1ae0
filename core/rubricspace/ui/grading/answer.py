"""One answer, with the reasons for its score."""

import math
from collections.abc import Sequence
from dataclasses import replace
from html import escape

import pandas as pd
import streamlit as st

from rubricspace.grading.review import Review
from rubricspace.scoring import Explanation, NearCopy
from rubricspace.text import Span
from rubricspace.ui import explanation, show
from rubricspace.ui.explanation import QUIET
from rubricspace.ui.grading import status
from rubricspace.ui.highlight import to_html

_COPIES = 3  # near-copies shown with an answer


def heading(review: Review, key: str, note: str = "") -> None:
    name = escape(review.names.labels[key])
    st.html(f'<b><bdi>{name}</bdi></b>&ensp;<span style="{QUIET}">{escape(note)}</span>')


def text(review: Review, key: str, height: str = "80vh") -> None:
    """The flags in sentences, then the text with its evidence. Past the CSS `height`, the text scrolls."""
    if review.unreadable[key]:
        show.warning(
            f"This submission could not be read, so it has no score. {review.names.problem(key)} "
            "Open the original and mark it by hand."
        )
        return
    found = review.evidence(key) if review.scored else Explanation(0, [], [], [])
    flags = [replace(flag, reason=review.names.masked(key, flag.reason)) for flag in found.flags]
    explanation.draw_text(review.names.text(key), replace(found, flags=flags), height)


def proposal(review: Review, key: str) -> None:
    """The mark or the proposal, and how sure that is."""
    (likely,), marks = status.likely(review, [key]), review.assignment.marks.table
    note = likely and f'<span title="{status.LIKELY}">likely {likely}</span>'
    if key in marks.index:
        then = marks["proposal"][key]
        note = "" if math.isnan(then) else f"the proposal was {show.number(then)}"
    standing = status.standing(review, key).capitalize()
    st.html(f'<b style="font-size:1.2em">{standing}</b>&ensp;<span style="{QUIET}">{note}</span>')


def context(review: Review, key: str) -> None:
    """The other answers that bear on this one: near-copies, and the holistic method's neighbours."""
    if not review.scored or review.unreadable[key]:
        return
    copies = review.copies_of(key)
    for copy in copies[:_COPIES]:
        other = next(other for other in review.pair(copy) if other != key)
        label = f"Near-copy: shares {copy.share:.0%} of its wording with {review.names.labels[other]}"
        with st.expander(show.plain(label), icon=":material/difference:"):
            side_by_side(review, copy)
    if len(copies) > _COPIES:
        show.caption(f"{show.count(len(copies) - _COPIES, 'more near-copy pair')}: see the Grade page.")
    if review.evidence(key).neighbours:
        with st.expander("The graded answers that this score comes from"):
            show.table(_neighbours(review, key))


def side_by_side(review: Review, copy: NearCopy) -> None:
    spans = (copy.first_spans, copy.second_spans)
    for column, key, shared in zip(st.columns(2, border=True), review.pair(copy), spans, strict=True):
        with column:
            heading(review, key, status.standing(review, key))
            st.html(_shared(review.names.text(key), shared))


def _shared(text: str, spans: Sequence[Span]) -> str:
    shared = [replace(span, label="") for span in spans]
    return to_html(text, shared, [""], strong=shared)


def _neighbours(review: Review, key: str) -> pd.DataFrame:
    rows = []
    for position, cosine, grade in review.evidence(key).neighbours:
        graded = review.fit.graded[position][0]
        author = review.author_of(graded)
        if author:
            rows.append((review.names.labels[author], cosine, grade, review.names.text(author)))
        else:
            rows.append(("An earlier answer", cosine, grade, "" if review.names.hidden else graded))
    return pd.DataFrame(rows, columns=["Student", "Likeness", "Grade", "Answer"])
