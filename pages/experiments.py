"""Experiments: which way of scoring comes closest to people's grades."""

from rubricspace.ui import show, state
from rubricspace.ui.studies import experiments, grade_sets, sweep

show.header("Experiments", "Find out which way of scoring comes closest to people's grades.")
assignment = state.with_answers()
key = grade_sets.choose(assignment)
views = {"Scoring methods": experiments.draw, "Coherence windows": sweep.draw}
show.tabs(views, "experiments.tab", assignment, key, in_address=True)
