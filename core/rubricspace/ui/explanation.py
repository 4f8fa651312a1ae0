"""Why a text got its score: flags in sentences, highlighted evidence, and the sum of its points."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

import streamlit as st

from rubricspace.grading.points import Line, coarse_points
from rubricspace.reports.class_summary import MISSING
from rubricspace.scoring import Explanation
from rubricspace.text import Span
from rubricspace.ui import palette, show
from rubricspace.ui.highlight import tag, to_html

_MAIN = 0.6  # of the weight of an axis's best sentence
QUIET = "opacity:.75;font-size:.88em"
_NOTICE = f"border-inline-start:3px solid {palette.WARNING};padding:.1em .7em;margin-bottom:.5em"
_ROW = "display:flex;justify-content:space-between;gap:1em;overflow-wrap:anywhere"
_RULE = f"border-top:1px solid {palette.tint(palette.NEUTRAL, 0.4)};margin-top:.3em;padding-top:.3em"


def flag_names(flags: str) -> str:
    return flags.replace("-", " ").replace(";", ", ")


def evidence(explanation: Explanation) -> tuple[list[Span], list[Span]]:
    """The main sentences and the words of each idea that is not missing."""
    there = [each for each in explanation.axes if each.points >= MISSING * (each.maximum or 0)]
    sentences = [span for each in there for span in each.sentences if span.weight >= _MAIN]
    return sentences, [span for each in there for span in each.words]


def draw_text(text: str, explanation: Explanation, height: str = "none") -> None:
    """The flags, then the text with its evidence. Past the CSS `height`, the text scrolls."""
    flags = explanation.flags
    # A few words from the source are ordinary, and are not shown as copying unless they raise the flag.
    stretches = {**explanation.discounted, "copied": (), **{flag.name: flag.spans for flag in flags}}
    flagged = [replace(span, label=flag_names(name)) for name, spans in stretches.items() for span in spans]
    sentences, words = evidence(explanation)
    marked = to_html(text, sentences + flagged, [found.axis.name for found in explanation.axes], strong=words)
    notices = "".join(f'<div style="{_NOTICE}">⚑ {escape(flag.reason)}</div>' for flag in flags)
    wavy = ", ".join(dict.fromkeys(span.label for span in flagged))
    key = f'<div style="{QUIET};margin-top:.4em">Wavy line: {escape(wavy)}.</div>' if wavy else ""
    box = f"max-height:{height};overflow-y:auto;padding-bottom:2px"
    st.html(f'{notices}<div tabindex="0" style="{box}">{marked}</div>{key}')


def draw_points(explanation: Explanation, lines: Sequence[Line] = ()) -> None:
    """Each axis's points, beside the number that it has in the text, and then the `lines` of their sum."""
    axes = explanation.axes
    if all(found.maximum is None for found in axes):  # a published method's coordinates
        rows = [_row(axis_label(i, found.axis.name), f"{found.points:.2f}") for i, found in enumerate(axes)]
    else:
        points = coarse_points([found.points for found in axes], [found.axis for found in axes])
        rows = [
            _row(
                axis_label(index, found.axis.name, found.points / found.axis.points),
                f"{show.number(points[index])} of {show.number(found.axis.points)}",
            )
            for index, found in enumerate(axes)
        ]
    st.html(f'<div style="line-height:1.6">{"".join(rows)}{sum_html(lines)}</div>')


def axis_label(index: int, name: str, share: float = 1) -> str:
    """HTML for an axis's number and name. It says so if the idea, of which `share` is there, is missing."""
    missing = f'&ensp;<i style="{QUIET}">missing</i>' if share < MISSING else ""
    return f"{tag(index, name)} <bdi>{escape(name)}</bdi>{missing}"


def sum_html(lines: Sequence[Line]) -> str:
    rows = "".join(_row(escape(line.reason), _figure(line)) for line in lines)
    return rows and f'<div style="{_RULE}">{rows}</div>'


def _figure(line: Line) -> str:
    sign = "\N{MINUS SIGN}" if line.value < 0 else "" if line.is_total else "+"
    return sign + show.number(abs(line.value))


def _row(left: str, right: str) -> str:
    return f'<div style="{_ROW}"><span>{left}</span><span style="white-space:nowrap">{right}</span></div>'
