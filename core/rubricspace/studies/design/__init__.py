"""Help with writing a rubric: drafts, suggestions, checks and edits."""

from rubricspace.studies.design.checks import Effect, effect_of, golden_coverage
from rubricspace.studies.design.class_sentences import ClassSentences, Theme
from rubricspace.studies.design.descriptors import WeakDescriptor, weak_descriptors
from rubricspace.studies.design.draft import draft_rubric, suggest_axes, suggest_descriptors, uncovered_ideas
from rubricspace.studies.design.overlap import MIN_FIDELITY, Advice, Overlap, overlap
from rubricspace.studies.design.statements import StatementFault, statement_faults

__all__ = [
    "MIN_FIDELITY",
    "Advice",
    "ClassSentences",
    "Effect",
    "Overlap",
    "StatementFault",
    "Theme",
    "WeakDescriptor",
    "draft_rubric",
    "effect_of",
    "golden_coverage",
    "overlap",
    "statement_faults",
    "suggest_axes",
    "suggest_descriptors",
    "uncovered_ideas",
    "weak_descriptors",
]
