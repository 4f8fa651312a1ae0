"""A text with stretches marked: evidence, flags and map fragments alike."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import pairwise

import streamlit as st

from rubricspace.text import Span
from rubricspace.ui import palette

TEXT = "white-space:pre-wrap;overflow-wrap:anywhere;line-height:1.75;unicode-bidi:plaintext;text-align:start"
_TAG = "font-size:.72em;font-weight:600;padding:0 .35em;margin:0 .15em;border-radius:.6em;user-select:none"
_WAVY = f"text-decoration:underline wavy {palette.WARNING} 1px;text-underline-offset:.3em"
_DOTTED = f"text-decoration:underline dotted {palette.NEUTRAL} 2px;text-underline-offset:.3em"
DOUBT = "unsure"  # the flag that finds no fault with the text


def highlight(
    text: str, spans: Iterable[Span] = (), labels: Sequence[str] = (), *, strong: Iterable[Span] = ()
) -> None:
    """Draw a user's text under a key to its marks. See `to_html`."""
    spans, strong = list(spans), list(strong)
    st.html(
        legend(labels, {span.label for span in spans + strong}) + to_html(text, spans, labels, strong=strong)
    )


def to_html(
    text: str, spans: Iterable[Span] = (), labels: Sequence[str] = (), *, strong: Iterable[Span] = ()
) -> str:
    """Escaped text, with `spans` tinted and numbered and `strong` spans underlined.

    A span takes the colour and number of its label's place in `labels`. One with any other label is a
    flag, and gets a wavy underline, or a dotted one for mere doubt. Spans may overlap: the shortest gives
    the colour. An empty label has no number.
    """
    return f'<div style="{TEXT}">{marked_html(text, spans, labels, strong=strong)}</div>'


def marked_html(text: str, spans: Iterable[Span], labels: Sequence[str], *, strong: Iterable[Span]) -> str:
    marks = [(span, False) for span in spans] + [(span, True) for span in strong]
    pieces = []
    for start, end, active in _segments(len(text), marks):
        ending = {span.label for span, line in active if not line and min(span.end, len(text)) == end}
        pieces.append(_piece(text[start:end], active, labels))
        pieces.extend(tag(number, label) for number, label in enumerate(labels) if label and label in ending)
    return "".join(pieces)


def legend(labels: Sequence[str], used: Iterable[str]) -> str:
    """The key to the numbers and underlines of the labels in use."""
    used = set(used) - {""}
    items = [f"{tag(i, label)} <bdi>{escape(label)}</bdi>" for i, label in enumerate(labels) if label in used]
    items += [
        f'<bdi style="{_underline({label})}">{escape(label)}</bdi>' for label in sorted(used - set(labels))
    ]
    style = (
        "display:flex;flex-wrap:wrap;gap:.1em 1em;font-size:.85em;margin-bottom:.5em;overflow-wrap:anywhere"
    )
    return f'<div style="{style}">{"".join(f"<span>{item}</span>" for item in items)}</div>' if items else ""


def _segments(
    length: int, marks: list[tuple[Span, bool]]
) -> Iterator[tuple[int, int, list[tuple[Span, bool]]]]:
    """The stretches between one span's edge and the next, each with the marks over it, shortest first."""
    opening = defaultdict(list)
    for mark in marks:
        opening[max(mark[0].start, 0)].append(mark)
    edges = {0, length, *opening, *(span.end for span, _ in marks)}
    active: list[tuple[Span, bool]] = []
    for start, end in pairwise(sorted(edge for edge in edges if 0 <= edge <= length)):
        active = [mark for mark in active + opening[start] if mark[0].end > start]
        yield start, end, sorted(active, key=lambda mark: (mark[0].end - mark[0].start, -mark[0].weight))


def _piece(text: str, active: list[tuple[Span, bool]], labels: Sequence[str]) -> str:
    if not active:
        return escape(text)
    known = [
        (palette.idea_colour(labels.index(span.label)), line) for span, line in active if span.label in labels
    ]
    tints = [palette.tint(colour, 0.2) for colour, line in known if not line]
    styles = [f"background:{tints[0] if tints else 'none'}", "color:inherit"]
    if underlines := [colour for colour, line in known if line]:
        styles.append(f"border-bottom:2px solid {underlines[0]}")
    if flags := {span.label for span, _ in active} - set(labels):
        styles.append(_underline(flags))
    title = ", ".join(dict.fromkeys(span.label for span, _ in active if span.label))
    return f'<mark style="{";".join(styles)};padding:.1em 0" title="{escape(title)}">{escape(text)}</mark>'


def _underline(flags: set[str]) -> str:
    return _DOTTED if flags == {DOUBT} else _WAVY


def tag(index: int, label: str) -> str:
    """The number that stands for a label, in its colour."""
    colour = palette.idea_colour(index)
    style = f"{_TAG};background:{palette.tint(colour, 0.3)};border:1px solid {colour}"
    return f'<span style="{style}" title="{escape(label)}">{index + 1}</span>'
