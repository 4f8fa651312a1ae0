"""Feedback on a practice draft. `Feedback` holds only what the student may see."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from rubricspace.cohesion import ConceptMap, concept_map
from rubricspace.reports.advice import passages, standing
from rubricspace.rubric import Axis
from rubricspace.scoring import AxisEvidence
from rubricspace.text import Span, tokenize
from rubricspace.text.languages import content_stems
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.reading import RUBRIC
from rubricspace.workspace.scale import Scale
from rubricspace.workspace.scorers import proposals

_QUOTATION = 4  # words in a row
_ONE_AT_A_TIME = threading.Lock()  # the tagger and the scorer's caches are shared by every student


@dataclass(frozen=True)
class Task:
    title: str
    language: str
    question: str
    source: str
    min_words: int | None
    max_words: int | None
    best_of: int | None
    scale: Scale


@dataclass(frozen=True)
class Idea:
    name: str  # empty if it would give something away
    standing: str
    hint: str
    reread: str
    sentences: Sequence[Span]  # the student's own, without labels


@dataclass(frozen=True)
class Feedback:
    estimate: float
    words: int
    ideas: Sequence[Idea]
    flags: Sequence[str]
    stretches: dict[str, Sequence[Span]]  # by a flag's name, even where they are too few to raise it
    concept_map: ConceptMap
    detail: str  # how it stands on Detail, or nothing if the rubric has none


class FeedbackProvider:
    """Gives feedback by the rubric, scale and calibration that an assignment has now."""

    def __init__(self, assignment: Assignment) -> None:
        self._rubric = rubric = assignment.rubric
        self._ideas, self._reading = assignment.idea_scorer, assignment.reading
        self._scorer = assignment.scorer if assignment.scorer.scale else self._ideas
        self.feedback = lru_cache(maxsize=256)(self._feedback)
        shown = {name: getattr(rubric, name) for name in Task.__annotations__.keys() - {"title", "scale"}}
        self.task = Task(title=assignment.title, scale=assignment.scale, **shown)

    def estimates(self, texts: Sequence[str]) -> list[float]:
        """The mark that each text would be proposed. It waits for those that are not read."""
        if self._reading:
            self._reading.now([RUBRIC, *texts])
        with _ONE_AT_A_TIME:
            scores = self._scorer.score(texts)
        return list(proposals(self._scorer, scores, self.task.scale)["proposal"])

    def _feedback(self, text: str) -> Feedback:
        estimate = self.estimates([text])[0]
        with _ONE_AT_A_TIME:
            explanation = self._ideas.explain(text)
            stretches = {**{flag.name: flag.spans for flag in explanation.flags}, **explanation.discounted}
            return Feedback(
                estimate=estimate,
                words=explanation.words,
                ideas=[self._idea(evidence, text) for evidence in explanation.axes],
                flags=[flag.name for flag in explanation.flags],
                stretches={name: _unlabelled(spans) for name, spans in stretches.items()},
                concept_map=concept_map(text, self._rubric.language),
                detail=standing(detail.points / detail.axis.points) if (detail := explanation.detail) else "",
            )

    def _idea(self, evidence: AxisEvidence, text: str) -> Idea:
        axis = evidence.axis
        reached = standing(evidence.points / axis.points)
        name = "" if self._gives_away(axis, text) else axis.name
        if reached == "covered":
            return Idea(name, reached, "", "", _unlabelled(evidence.sentences))
        sentences = _unlabelled(evidence.sentences) if reached == "partly" else []
        return Idea(name, reached, axis.hint, passages(self._ideas).get(axis.id, ""), sentences)

    def _gives_away(self, axis: Axis, text: str) -> bool:
        """Whether an axis's name quotes a golden summary, or holds a telling word new to the student."""
        rubric = self._rubric
        name, golden = (" ".join(tokenize([it]).of(0)) for it in (axis.name, " ".join(rubric.golden)))
        if not rubric.axes or (len(name.split()) >= _QUOTATION and name in golden):
            return True
        telling = [golden, *(entry for other in rubric.axes for entry in other.descriptors + other.examples)]
        seen = _stems(f"{rubric.question} {rubric.source} {axis.hint}", rubric.language)
        secret = _stems(" ".join(telling), rubric.language) - seen - _stems(text, rubric.language)
        return bool(_stems(name, rubric.language) & secret)


@lru_cache(maxsize=2)
def provider_for(assignment: Assignment) -> FeedbackProvider:
    return FeedbackProvider(assignment)


_stems = lru_cache(maxsize=256)(content_stems)


def _unlabelled(spans: Sequence[Span]) -> list[Span]:
    return [replace(span, label="") for span in spans]
