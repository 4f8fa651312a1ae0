"""Marking a class: the queue, groups of like answers, consistency, and each mark's account."""

from rubricspace.grading.chart_data import distribution, heat_map
from rubricspace.grading.groups import group_answers, inconsistent, nearest, place
from rubricspace.grading.points import Line, coarse_points, fit_points, mark_after, round_points, tally
from rubricspace.grading.proposal_error import ProposalError, measure_error
from rubricspace.grading.queue import FIRST_GRADES, doubt, order_queue

__all__ = [
    "FIRST_GRADES",
    "Line",
    "ProposalError",
    "coarse_points",
    "distribution",
    "doubt",
    "fit_points",
    "group_answers",
    "heat_map",
    "inconsistent",
    "mark_after",
    "measure_error",
    "nearest",
    "order_queue",
    "place",
    "round_points",
    "tally",
]
