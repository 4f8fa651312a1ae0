"""One answer, with the reasons for its score."""

import math
from collections.abc import Sequence
from dataclasses import replace
from html import escape

import streamlit as st

from rubricspace.grading.review import Review
from rubricspace.scoring import Explanation, Flag, NearCopy
from rubricspace.text import Span
from rubricspace.ui import explanation, palette, show
from rubricspace.ui.explanation import QUIET
from rubricspace.ui.grading import status
from rubricspace.ui.highlight import to_html

_COPIES = 3  # near-copies shown with an answer
_UNREADABLE = "This submission could not be read, so it has no score. {} Open the original to mark it."
_UNREAD = "This answer is not read yet, so it has no proposal. You can mark it by hand meanwhile."
_EDGE = palette.tint(palette.NEUTRAL, 0.35)
_BOX = f"border:1px solid {_EDGE};border-radius:.4rem;padding:.7em 1em;margin-top:.4em"


def heading(review: Review, key: str, note: str = "") -> None:
    st.html(_heading(review.names.labels[key], note))


def _heading(name: str, note: str) -> str:
    return f'<b><bdi>{escape(name)}</bdi></b>&ensp;<span style="{QUIET}">{escape(note)}</span>'


def findings(review: Review, key: str) -> Explanation:
    """The evidence and flags of any attempt. Why one could not be read is a flag too."""
    if problem := review.names.problem(key):
        reason = _UNREADABLE.format(problem)
        return Explanation(0, [], [], [Flag("unreadable", reason)])
    found = review.evidence(key) if review.scored else Explanation(0, [], [], [])
    flags = [replace(flag, reason=review.names.masked(key, flag.reason)) for flag in found.flags]
    unread = review.fit.attempts["text"][key] in review.fit.unread
    return replace(found, flags=[Flag("not-read-yet", _UNREAD)] * unread + flags)


def text_html(review: Review, key: str) -> str:
    """The flags in sentences, then the text with its evidence."""
    return explanation.text_html(review.names.text(key), findings(review, key), "80vh")


def text(review: Review, key: str) -> None:
    st.html(text_html(review, key))


def proposal(review: Review, key: str) -> None:
    """The mark or the proposal, and how sure that is."""
    (likely,), marks = status.likely(review, [key]), review.assignment.marks.table
    note = likely and f'<span title="{status.LIKELY}">likely {likely}</span>'
    if key in marks.index:
        then = marks["proposal"][key]
        note = (
            "" if math.isnan(then) or then == marks["grade"][key] else f"the proposal was {show.number(then)}"
        )
    standing = status.standing(review, key).capitalize()
    st.html(f'<b style="font-size:1.2em">{standing}</b>&ensp;<span style="{QUIET}">{note}</span>')


def context(review: Review, key: str) -> str:
    """HTML for the other answers that bear on this one: near-copies, and the holistic method's neighbours."""
    if not review.scored or review.names.problem(key):
        return ""
    copies, parts = review.copies_of(key), []
    for copy in copies[:_COPIES]:
        other = next(other for other in review.pair(copy) if other != key)
        label = f"Near-copy: shares {copy.share:.0%} of its wording with {review.names.labels[other]}"
        parts.append(_folded(label, side_by_side(review, copy)))
    if len(copies) > _COPIES:
        more = show.count(len(copies) - _COPIES, "more near-copy pair")
        parts.append(f'<div style="{QUIET}">{more}: see Near-copies on the Grade page.</div>')
    if review.fit.scorer.method == "holistic" and review.evidence(key).neighbours:
        parts.append(_folded("The graded answers that this score comes from", _neighbours(review, key)))
    return "".join(parts)


def _folded(label: str, content: str) -> str:
    summary = f'<summary style="cursor:pointer;font-size:.93em"><bdi>{escape(label)}</bdi></summary>'
    return f'<details style="margin-top:.4em">{summary}{content}</details>'


def side_by_side(review: Review, copy: NearCopy) -> str:
    boxes = [
        _box(review.names.labels[key], status.standing(review, key), _shared(review.names.text(key), shared))
        for key, shared in zip(review.pair(copy), (copy.first_spans, copy.second_spans), strict=True)
    ]
    return f'<div style="display:grid;grid-template-columns:1fr 1fr;gap:1em">{"".join(boxes)}</div>'


def _box(name: str, note: str, content: str) -> str:
    return f'<div style="{_BOX}">{_heading(name, note)}{content}</div>'


def _shared(text: str, spans: Sequence[Span]) -> str:
    shared = [replace(span, label="") for span in spans]
    return to_html(text, shared, [""], strong=shared)


def _neighbours(review: Review, key: str) -> str:
    boxes = []
    for position, cosine, grade in review.evidence(key).neighbours:
        graded = review.fit.graded[position][0]
        if author := review.author_of(graded):
            name, graded = review.names.labels[author], review.names.text(author)
        else:
            name, graded = "An earlier answer", "" if review.names.hidden else graded
        boxes.append(_box(name, f"marked {show.number(grade)}, likeness {cosine:.2f}", to_html(graded)))
    return "".join(boxes)
