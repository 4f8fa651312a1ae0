"""The sentences behind a mark that has been given."""

from dataclasses import replace

from rubricspace.scoring import Explanation
from rubricspace.text import Span
from rubricspace.workspace import scorers
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.storage.mark_rows import Basis


def as_marked(fit: Assignment, key: str, found: Explanation, basis: Basis) -> Explanation:
    """A mark's evidence keeps to its verdicts, whatever the proposals have learned since it was given."""
    if not found.axes:
        return found
    text, axes = fit.attempts["text"][key], []
    plain = scorers.explanation_of(fit.uncorrected_scorer, text) if fit.corrections else found
    for pair in zip(found.axes, plain.axes, strict=True):
        best = max(pair, key=lambda each: each.points)
        given = basis.shares.get(best.axis.id, 1) * best.axis.points
        axes.append(replace(best, points=min(best.points, given)))
    return replace(found, axes=axes)


def evidence_of(assignment: Assignment, key: str, basis: Basis) -> Explanation:
    """The ideas' evidence alone, without flags. The rubric must be able to score."""
    found = assignment.explain(key, assignment.idea_scorer)
    return as_marked(assignment, key, replace(found, flags=[], discounted={}), basis)


def earning_sentences(assignment: Assignment, key: str, basis: Basis) -> dict[str, list[Span]]:
    """By idea, the sentences that earned its points. A person's word on a sentence overrules the scorer's."""
    earning = {each.axis.id: each.earning for each in evidence_of(assignment, key, basis).axes}
    for said in basis.sentences:
        sentence = Span(said.start, said.end)
        others = [span for span in earning.get(said.criterion, ()) if not span.overlaps([sentence])]
        earning[said.criterion] = others + [sentence] * said.states
    return earning
