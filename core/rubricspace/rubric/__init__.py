"""What an instructor asks for: the rubric, its file, and the tables and lists that it is read from."""

from rubricspace.rubric.model import (
    GROUPS,
    IDEA_METHODS,
    MAX_AXES,
    WEIGHTINGS,
    Axis,
    Group,
    Level,
    Rubric,
)

__all__ = [
    "GROUPS",
    "IDEA_METHODS",
    "MAX_AXES",
    "WEIGHTINGS",
    "Axis",
    "Group",
    "Level",
    "Rubric",
]
