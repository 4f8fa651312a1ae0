"""The marking panel: one component that holds what a grader types, and sends it as commands."""

from rubricspace.ui.grading.panel.exchange import draw_group, draw_one, draw_second, receive

__all__ = ["draw_group", "draw_one", "draw_second", "receive"]
