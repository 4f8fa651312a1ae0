"""Scores, evidence and flags for answers."""

from rubricspace.scoring.calibration.intervals import MIN_GRADES, Calibration
from rubricspace.scoring.criteria import Criterion, Verdicts
from rubricspace.scoring.explanation import AxisEvidence, Explanation, Flag, Neighbour
from rubricspace.scoring.ideas.corrections import Correction
from rubricspace.scoring.near_copies import NearCopy, near_copies
from rubricspace.scoring.scorer import Scorer

__all__ = [
    "MIN_GRADES",
    "AxisEvidence",
    "Calibration",
    "Correction",
    "Criterion",
    "Explanation",
    "Flag",
    "NearCopy",
    "Neighbour",
    "Scorer",
    "Verdicts",
    "near_copies",
]
