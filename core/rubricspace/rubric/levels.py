"""The levels at which a criterion is marked. The panel, the sheets and the summaries all take them here."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Floats
from rubricspace.rubric.model import Axis, Level

LITTLE, MOST = 1 / 3, 2 / 3  # of an idea's points
_HAIR = 1e-6


class Band(NamedTuple):
    """A level, with the shares of the criterion's points that go by its name."""

    id: str  # missing, partly or covered
    name: str
    share: float  # when a person gives this level
    least: float  # the lowest share that goes by this name
    description: str = ""


def _three(*names: str) -> tuple[Band, ...]:
    """The first name is for no points and the last for all, so that a name never contradicts its points."""
    return tuple(map(Band, ("missing", "partly", "covered"), names, (0.0, 0.5, 1.0), (0, _HAIR, 1 - _HAIR)))


_STANDARD = {
    "idea": _three("Missing", "Partly", "Stated"),
    "detail": _three("None", "Some", "Full"),
    "hand": _three("Not met", "Partly", "Met"),
    "misconception": _three("Absent", "Partly", "Present"),
}


def levels_of(kind: str, own: Sequence[Level] = ()) -> tuple[Band, ...]:
    """By rising share: the teacher's `own` levels, or else the standard ones of this kind of criterion."""
    if not own:
        return _STANDARD[kind]
    rising = own[::-1]
    shares = [round(level.points / own[0].points, 9) for level in rising]
    least = [0.0, *((low + high) / 2 for low, high in pairwise(shares))]
    ids = ["missing", *["partly"] * (len(own) - 2), "covered"]
    return tuple(
        map(Band, ids, [each.name for each in rising], shares, least, [each.description for each in rising])
    )


def level_of(share: float, kind: str = "idea", own: Sequence[Level] = ()) -> Band:
    lowest, *others = levels_of(kind, own)
    return next((level for level in reversed(others) if share >= level.least), lowest)


def standing(share: float, kind: str = "idea", own: Sequence[Level] = ()) -> str:
    """What a student is told, as a key of reports/phrases.toml. It tells a small part from a large one."""
    level = level_of(share, kind, own).id
    if own or level != "partly":
        return level
    return "touched" if share < LITTLE else "partly" if share < MOST else "nearly"


def at_levels(shares: Floats, axes: Sequence[Axis]) -> Floats:
    """Shares, a row a text and a column an axis, each moved to the nearest of the teacher's own levels.

    A lowest level may have points, but a text that states nothing at all earns none.
    """
    moved, attempted = shares.copy(), shares.any(axis=1)
    for column, axis in enumerate(axes):
        if axis.levels:
            bands = levels_of("idea", axis.levels)
            at = np.searchsorted([band.least for band in bands], shares[:, column], side="right") - 1
            moved[:, column] = np.array([band.share for band in bands])[at] * attempted
    return moved
