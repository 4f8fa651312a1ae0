"""Feedback on a practice draft, from the account that the teacher would be proposed for the same text.

`Task` and `Feedback` hold only what the student may see.
"""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

from rubricspace.cohesion import ConceptMap, concept_map
from rubricspace.practice.disclosure import Disclosure
from rubricspace.rubric.levels import level_of, standing
from rubricspace.scoring import AxisEvidence, Explanation
from rubricspace.text import Span
from rubricspace.text.languages import content_stems
from rubricspace.workspace.account import Account, Line, Verdict
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.reading import RUBRIC
from rubricspace.workspace.scale import Scale
from rubricspace.workspace.scorers import proposals

_ONE_AT_A_TIME = threading.Lock()  # the tagger and the scorer's caches are shared by every student
_WORTHLESS = ("off-topic", "no-claim")  # never said of a sentence that has earned something
WRONG = ("backwards", "mistaken")  # standings
_EARNS_NOTHING = ("word-list", "scrambled", "no-claim")  # worth a note, however little there is of it
_ON_A_CRITERION = ("contradicts", "misconception", "unsure")  # these flags are told with their criterion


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

    @classmethod
    def of(cls, assignment: Assignment) -> Self:
        shown = cls.__annotations__.keys() - {"title", "scale"}
        rubric = {name: getattr(assignment.rubric, name) for name in shown}
        return cls(title=assignment.title, scale=assignment.scale, **rubric)


@dataclass(frozen=True)
class Criterion:
    """How a draft stands on an idea, on Detail, or on a misconception that it states."""

    kind: str
    name: str  # empty if it would give something away
    standing: str  # covered, nearly, partly, touched, missing, backwards or mistaken
    points: float
    worth: float
    sentences: Sequence[Span] = ()  # the student's own, without labels
    hint: str = ""
    reread: str = ""
    is_paragraph: bool = False  # `reread` is only how the paragraph begins
    level: str = ""  # the teacher's own name for it
    is_mixed: bool = False  # it has points, from sentences that get something else wrong


@dataclass(frozen=True)
class Feedback:
    """The points of the criteria and of the lines add up to `points`."""

    task: Task
    text: str
    estimate: float  # on the teacher's scale, or else `points` if some criteria are marked `by_hand`
    points: float
    full: float
    by_hand: Sequence[str]
    criteria: Sequence[Criterion]
    lines: Sequence[Line]
    words: int
    flags: Sequence[str]
    stretches: Mapping[str, Sequence[Span]]  # by a flag's name, even where they are too few to raise it
    concept_map: ConceptMap
    astray: Sequence[Span]  # what the advice on the map must neither praise nor tie in

    @property
    def ideas(self) -> list[Criterion]:
        return [each for each in self.criteria if each.kind == "idea"]


class FeedbackProvider:
    """Gives feedback by one snapshot's rubric, scale and calibration. It waits for what is not read."""

    def __init__(self, assignment: Assignment) -> None:
        self.task, self.revision, self._assignment = Task.of(assignment), assignment.revision, assignment

    @cached_property
    def disclosure(self) -> Disclosure:
        return Disclosure(self._assignment.uncorrected_scorer)

    def warm_up(self) -> None:
        """Load the model and the tagger, and fit the calibration, so that no student waits for them."""
        statements = [each.text for each in self._assignment.uncorrected_scorer.statements.values()]
        self.feedback(f"{statements[0]} {self.task.title}.")

    def estimates(self, texts: Sequence[str]) -> list[float]:
        return list(map(_estimate, self._accounts(texts)))

    def feedback(self, text: str) -> Feedback:
        return self.feedback_on([text])[0]

    def feedback_on(self, texts: Sequence[str]) -> list[Feedback]:
        accounts = self._accounts(texts)
        with _ONE_AT_A_TIME:
            return list(map(self._feedback, texts, accounts))

    def _accounts(self, texts: Sequence[str]) -> list[Account]:
        assignment = self._assignment
        if reading := assignment.reading:
            reading.now([RUBRIC, *texts])  # outside the lock, since the model has a core for each caller
        with _ONE_AT_A_TIME:
            ideas = assignment.idea_scorer  # it says why, if the rubric cannot score
            accounts = assignment.proposed_for(texts)
            if assignment.scorer.scale or assignment.rubric.by_hand:
                return accounts
            # A published method proposes no mark until it is calibrated, so the ideas' points stand in.
            marks = proposals(ideas, ideas.score(texts), assignment.scale)["proposal"]
        return [account.settled(mark, "worked out") for account, mark in zip(accounts, marks, strict=True)]

    def _feedback(self, text: str, account: Account) -> Feedback:
        found = self._assignment.idea_scorer.explain(text)
        evidence = {each.axis.id: each for each in (*found.axes, *found.misconceptions, found.detail) if each}
        criteria = [
            self._criterion(verdict, evidence[verdict.id], text)
            for verdict in account.verdicts
            if verdict.kind in ("idea", "detail") or (verdict.kind == "misconception" and verdict.share)
        ]
        criteria = _with_mixed(criteria)
        flags, stretches = _remarks(found)
        drawn = _concept_map(text, self.task.language)
        worthless = [span for name in ("off-topic", *_EARNS_NOTHING) for span in stretches.get(name, ())]
        astray = worthless + self._asides(drawn, [span for each in criteria for span in each.sentences])
        return Feedback(
            task=self.task,
            text=text,
            estimate=_estimate(account),
            points=account.total,
            full=account.full - sum(verdict.worth for verdict in account.awaited),
            by_hand=[verdict.name for verdict in account.awaited],
            criteria=criteria,
            lines=account.lines,
            words=found.words,
            flags=flags,
            stretches=stretches,
            concept_map=drawn,
            astray=astray if any(map(_is_substance, criteria)) else [Span(0, len(text))],
        )

    def _asides(self, drawn: ConceptMap, pertinent: Sequence[Span]) -> list[Span]:
        """The words of the fragments that bear on no criterion, and have no noun of the subject."""
        found = []
        for fragment in drawn.fragments:
            spans = [span for concept in fragment for span in concept.spans]
            nouns = content_stems(" ".join(concept.label for concept in fragment), drawn.language)
            if not (nouns & self._subject or any(span.overlaps(pertinent) for span in spans)):
                found += spans
        return found

    @cached_property
    def _subject(self) -> frozenset[str]:
        rubric = self._assignment.rubric
        ideas = (text for axis in rubric.axes for text in axis.descriptors + axis.examples)
        return content_stems(
            " ".join([rubric.question, rubric.source, *rubric.golden, *ideas]), rubric.language
        )

    def _criterion(self, verdict: Verdict, evidence: AxisEvidence, text: str) -> Criterion:
        axis, share, sentences = evidence.axis, verdict.share or 0, _unlabelled(evidence.sentences)
        told = standing(share, verdict.kind, axis.levels)
        criterion = Criterion(verdict.kind, "", told, verdict.points, verdict.worth)
        if verdict.kind == "detail":
            return criterion
        if verdict.kind == "misconception":
            return replace(criterion, standing="mistaken", sentences=sentences, hint=axis.hint)
        if evidence.contradicted and told not in ("covered", "nearly"):
            told = "backwards"
        criterion = replace(
            criterion,
            name=self.disclosure.name(axis, text),
            standing=told,
            sentences=[] if told == "missing" else sentences,
            level=level_of(share, verdict.kind, axis.levels).name if axis.levels else "",
        )
        if told == "covered":
            return criterion
        reread, is_paragraph = self.disclosure.passage(axis)
        return replace(criterion, hint=self.disclosure.hint(axis), reread=reread, is_paragraph=is_paragraph)


@lru_cache(maxsize=2)
def provider_for(assignment: Assignment) -> FeedbackProvider:
    return FeedbackProvider(assignment)


@lru_cache(maxsize=512)
def _concept_map(text: str, language: str) -> ConceptMap:
    """It outlasts a change of rubric or calibration. spaCy would double its cost, for the same fragments."""
    return concept_map(text, language, parse=False)


def _with_mixed(criteria: Sequence[Criterion]) -> list[Criterion]:
    """Otherwise one sentence would be praised under one idea and faulted under the next."""
    wrong = [span for each in criteria if each.standing in WRONG for span in each.sentences]
    return [
        replace(each, is_mixed=all(span.overlaps(wrong) for span in each.sentences))
        if each.sentences and each.standing not in WRONG
        else each
        for each in criteria
    ]


def _is_substance(criterion: Criterion) -> bool:
    """A draft without any is not praised for hanging together."""
    is_there = criterion.standing in ("covered", "nearly", "partly")
    return criterion.kind == "idea" and is_there and not criterion.is_mixed


def _estimate(account: Account) -> float:
    return round(account.total, 2) if account.mark is None else account.mark


def _remarks(found: Explanation) -> tuple[list[str], dict[str, Sequence[Span]]]:
    """The flags to tell, and the stretches to mark."""
    earning = [
        span for each in found.axes if each.points and not each.contradicted for span in each.sentences
    ]
    stretches: dict[str, Sequence[Span]] = {
        name: kept
        for name, spans in found.discounted.items()
        if name not in _ON_A_CRITERION
        and (
            kept := _unlabelled(
                [span for span in spans if not (name in _WORTHLESS and span.overlaps(earning))]
            )
        )
    }
    raised = [flag.name for flag in found.flags if flag.name in stretches or flag.name not in _WORTHLESS]
    told = dict.fromkeys([*raised, *(name for name in _EARNS_NOTHING if name in stretches)])
    return [name for name in told if name not in _ON_A_CRITERION], stretches


def _unlabelled(spans: Sequence[Span]) -> list[Span]:
    return [replace(span, label="") for span in spans]
