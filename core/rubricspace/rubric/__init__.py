"""What an instructor asks for: the rubric, its file, and the tables and lists that it is read from."""

from rubricspace.rubric.model import (
    FORMAT,
    GROUPS,
    IDEA_METHODS,
    MAX_AXES,
    METHODS,
    WEIGHTINGS,
    Axis,
    Group,
    Level,
    Rubric,
)

__all__ = [
    "FORMAT",
    "GROUPS",
    "IDEA_METHODS",
    "MAX_AXES",
    "METHODS",
    "WEIGHTINGS",
    "Axis",
    "Group",
    "Level",
    "Rubric",
]
