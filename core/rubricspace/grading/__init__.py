"""Marking a class: the queue, groups of like answers, consistency, and each mark's account."""

from rubricspace.grading.chart_data import distribution, heat_map
from rubricspace.grading.groups import group_answers, inconsistent, nearest, place
from rubricspace.grading.points import Line, coarse_points, fit_points, mark_after, round_points, tally
from rubricspace.grading.proposal_error import Closeness, closeness
from rubricspace.grading.queue import FIRST_GRADES, doubt, order_queue

__all__ = [
    "FIRST_GRADES",
    "Closeness",
    "Line",
    "closeness",
    "coarse_points",
    "distribution",
    "doubt",
    "fit_points",
    "group_answers",
    "heat_map",
    "inconsistent",
    "mark_after",
    "nearest",
    "order_queue",
    "place",
    "round_points",
    "tally",
]
