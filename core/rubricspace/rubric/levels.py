"""The levels at which a criterion is marked. The panel, the sheets and the summaries all take them here."""

from typing import NamedTuple

MISSING = 1 / 3  # an idea with less than this share of its points is missing
COVERED = 2 / 3


class Level(NamedTuple):
    id: str  # the key of its wording for students, in reports/phrases.toml
    name: str
    share: float  # of the criterion's points, when a person gives this level
    least: float  # the lowest share that goes by this name


def _three(*names: str) -> tuple[Level, ...]:
    return tuple(map(Level, ("missing", "partly", "covered"), names, (0.0, 0.5, 1.0), (0, MISSING, COVERED)))


_LEVELS = {
    "idea": _three("Missing", "Partly", "Stated"),
    "detail": _three("Little", "Some", "Full"),
    "misconception": _three("Absent", "Partly", "Present"),
}


def levels_of(kind: str) -> tuple[Level, ...]:
    """The levels of a kind of criterion, by rising share."""
    return _LEVELS[kind]


def level_of(share: float, kind: str = "idea") -> Level:
    lowest, *others = levels_of(kind)
    return next((level for level in reversed(others) if share >= level.least), lowest)
