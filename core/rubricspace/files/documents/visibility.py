"""Whether a reader can see a piece of text, by one rule for every format.

Text is hidden if it has nearly the colour of its ground, is tiny, transparent, marked as hidden, placed off
the page or, in a PDF, covered up. Over a picture, a gradient or a dark table style, the ground is not known
outside a PDF, so text of any colour counts.
"""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rubricspace.arrays import Floats

Colour = tuple[float, ...]  # red, green and blue, from 0 to 255
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)

TINY = 4  # points: type of this size or less is a smudge
FAINT = 32  # of `contrast`: #e0e0e0 on white is lost, and #d0d0d0 or yellow is not
_EYE = (0.3, 0.59, 0.11)  # how much red, green and blue each add to brightness
_POINTS = {"pt": 1, "px": 0.75, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "rem": 12}
_RELATIVE = {"em": 1, "%": 0.01, "ex": 0.5, "ch": 0.5}


class Look(NamedTuple):
    """How text is drawn, once every style that bears on it has been applied."""

    colour: Colour | None = None  # None is a word processor's "automatic", which suits any ground
    ground: Colour | None = WHITE  # None is a picture or a gradient, on which any colour may show
    size: float = 12  # in points
    opacity: float = 1
    removed: bool = False  # marked as hidden, or placed off the page

    @property
    def takes_room(self) -> bool:
        return not self.removed and self.size > TINY

    @property
    def is_seen(self) -> bool:
        return self.takes_room and _shows(self.colour, self.ground, self.opacity)


def contrast(colour: ArrayLike, ground: ArrayLike) -> Floats:
    """How far apart two colours look, from 0 to 255. Either may be an array of pixels."""
    return np.asarray(np.sqrt(np.subtract(colour, ground, dtype=np.float32) ** 2 @ _EYE))


@lru_cache(maxsize=1024)
def _shows(colour: Colour | None, ground: Colour | None, opacity: float) -> bool:
    return bool(opacity * (contrast(colour, ground) if colour and ground else 255) > FAINT)


def is_dark(colour: Colour | None) -> bool:
    """True for a ground that someone may have chosen for white text."""
    return colour is None or bool(contrast(colour, WHITE) > 2 * FAINT)


def hex_colour(code: str | None) -> Colour | None:
    found = re.match(r"#?([0-9A-Fa-f]{6})\b", code or "")
    return tuple(bytes.fromhex(found[1])) if found else None


def points(length: str | None, whole: float = 12, unit: str = "px") -> float | None:
    """A length such as "2cm" in points. `whole` is what "100%" and "1em" stand for."""
    found = re.fullmatch(r"\s*([-+]?(?:\d{1,12}(?:\.\d*)?|\.\d+))([a-z]*|%)\s*", length or "")
    if not found:
        return None
    unit = found[2] or unit
    factor = whole * _RELATIVE[unit] if unit in _RELATIVE else _POINTS.get(unit)
    return None if factor is None else float(found[1]) * factor


def narrowed(size: float, share: float) -> float:
    """The size that type seems to have when it is squeezed to a share of its width."""
    return size * min(1, 2 * share)
