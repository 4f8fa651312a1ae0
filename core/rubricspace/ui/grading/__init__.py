"""The parts of the Grade and Review pages."""

from rubricspace.ui.grading.navigation import review_group

__all__ = ["review_group"]
