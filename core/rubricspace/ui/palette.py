"""Colours that can be told apart on light and dark grounds."""

import streamlit as st

# For colour-blind readers too: Okabe and Ito's set without its yellow and black, then two from Paul Tol's.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999933", "#8E6BD0")
# Ideas are shown as pale tints, in which those two blues look alike. So theirs go round the colour wheel,
# and their numbers tell them apart for a colour-blind reader.
IDEAS = ("#0072B2", "#E69F00", "#009E73", "#E0457B", "#8A4FFF", "#7CC400", "#9C6644", "#00C2E0")
PRIMARY = COLOURS[0]
WARNING = COLOURS[5]
NEUTRAL = "#8A8F98"


def colour(index: int) -> str:
    """The colour of the axis, group or series at this position."""
    return COLOURS[index % len(COLOURS)]


def idea_colour(index: int) -> str:
    """The colour of the number and the sentences of the idea at this position."""
    return IDEAS[index % len(IDEAS)]


def ink() -> str:
    """The colour for text inside a chart."""
    return "#E6EAEE" if st.context.theme.type == "dark" else "#1F2933"


def tint(colour: str, strength: float) -> str:
    """A see-through colour, on which the theme's text stays readable."""
    return f"{colour}{round(255 * min(max(strength, 0), 1)):02X}"
