"""Help with writing a rubric: drafts, suggestions, checks and edits."""

from rubricspace.studies.design.checks import Effect, effect_of, golden_coverage
from rubricspace.studies.design.descriptors import WeakDescriptor, weak_descriptors
from rubricspace.studies.design.draft import suggest_axes, suggest_descriptors, uncovered_ideas
from rubricspace.studies.design.overlap import MIN_FIDELITY, Advice, Overlap, overlap

__all__ = [
    "MIN_FIDELITY",
    "Advice",
    "Effect",
    "Overlap",
    "WeakDescriptor",
    "effect_of",
    "golden_coverage",
    "overlap",
    "suggest_axes",
    "suggest_descriptors",
    "uncovered_ideas",
    "weak_descriptors",
]
