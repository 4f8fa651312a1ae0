"""Experiments: which way of scoring comes closest to people's grades."""

from rubricspace.ui import show, state
from rubricspace.ui.studies import controls, experiments, sweep

bar = show.header("Experiments", "Find out which way of scoring comes closest to people's grades.")
assignment = state.with_answers()
source = controls.choose_source(assignment, bar)
views = {"Scoring methods": experiments.draw, "Coherence windows": sweep.draw}
show.tabs(views, "experiments.tab", assignment, source)
