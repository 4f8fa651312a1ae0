"""What an instructor asks for: the rubric and its file."""

from rubricspace.rubric.model import FORMAT, IDEA_METHODS, MAX_AXES, METHODS, WEIGHTINGS, Axis, Rubric

__all__ = ["FORMAT", "IDEA_METHODS", "MAX_AXES", "METHODS", "WEIGHTINGS", "Axis", "Rubric"]
