"""The study of Martínez-Huertas et al. (2018) on one's own answers, and a wider grid around it."""

from rubricspace.studies.experiments.experiment import Design, Experiment, compare
from rubricspace.studies.experiments.plan import ExperimentPlan

__all__ = ["Design", "Experiment", "ExperimentPlan", "compare"]
