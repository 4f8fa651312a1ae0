"""A text's path through a space, and its sharpest turn."""

import altair as alt
import pandas as pd
import streamlit as st

from rubricspace.cohesion import TextPath, opening
from rubricspace.text import Span
from rubricspace.ui import charts, palette, show
from rubricspace.ui.highlight import highlight

_SIDES = ("Before the turn", "After the turn")
_AROUND = 300  # characters shown on either side of the turn


def draw_path(text: str, path: TextPath) -> None:
    st.markdown(f"**{show.plain(f'The text turns most sharply at “{opening(text[path.turn :])}”.')}**")
    chart, words = st.columns([3, 2], gap="medium")
    with chart:
        st.altair_chart(_chart(_points(text, path)), alt="The path of the text, from its start to its end")
        show.caption(
            "Each point is a stretch of the text, in order. Points close together say similar things."
        )
    with words:
        _draw_turn(text, path)


def _draw_turn(text: str, path: TextPath) -> None:
    """The words around the turn, in the colours of the path."""
    start = text.rfind(" ", 0, max(path.turn - _AROUND, 0)) + 1
    end = text.find(" ", path.turn + _AROUND) % (len(text) + 1)
    excerpt = "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
    turn = path.turn - start + (start > 0)
    before = Span(0, len(excerpt[:turn].rstrip()), _SIDES[0])
    highlight(excerpt, [before, Span(turn, len(excerpt), _SIDES[1])], _SIDES)


def _points(text: str, path: TextPath) -> pd.DataFrame:
    names = {0: "Start", len(path.windows) - 1: "End"}
    names[path.turning] = f"{names.get(path.turning, '')} Sharpest turn".strip()
    points = pd.DataFrame(path.places, columns=["x", "y"]).reset_index(names="order")
    return points.assign(
        name=[names.get(i, "") for i in points.order],
        side=[_SIDES[i >= path.turning] for i in points.order],
        words=[opening(text[window.start : window.start + 200]) for window in path.windows],
    )


def _chart(points: pd.DataFrame) -> alt.LayerChart:
    room = alt.Scale(zero=False, padding=45)
    base = alt.Chart(points).encode(alt.X("x:Q", axis=None, scale=room), alt.Y("y:Q", axis=None, scale=room))
    line = base.mark_line(color=palette.NEUTRAL).encode(order="order:Q")
    dots = base.mark_point(filled=True, opacity=1).encode(
        alt.Color("side:N", scale=charts.colours(_SIDES), legend=None),
        alt.Shape("side:N", legend=None).scale(domain=_SIDES),
        size=alt.when("datum.name").then(alt.value(220)).otherwise(alt.value(70)),
        tooltip="words:N",
    )
    labels = base.mark_text(dy=-16, fontSize=13, fontWeight=600, color=palette.NEUTRAL).encode(text="name:N")
    return alt.LayerChart(layer=[line, dots, labels], height=340)
