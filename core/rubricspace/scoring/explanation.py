"""Why an answer got its score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from textwrap import shorten
from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Floats, runs, sums_by
from rubricspace.rubric import Axis, Rubric
from rubricspace.rubric.levels import level_of
from rubricspace.scoring.flags import REASONS
from rubricspace.scoring.ideas.statements import Origin, Statement
from rubricspace.scoring.results import BatchResult
from rubricspace.text import LANGUAGES, Span, Tokens, sentences

_SENTENCES = 3  # shown for each axis
_MAIN = 0.6  # of the weight of an axis's best sentence


@dataclass(frozen=True)
class AxisEvidence:
    """An axis's points, and the words and sentences that earned them, labelled with the axis's name."""

    axis: Axis
    points: float
    maximum: float | None  # None where the method gives coordinates and not points
    words: Sequence[Span]
    sentences: Sequence[Span]
    statement: str = ""  # what the answer was read against
    origin: Origin = "descriptors"  # of the statement
    contradicted: bool = False  # then `sentences` are those that contradict it
    unsure: bool = False

    @property
    def earns(self) -> bool:
        """However few its points. Those of a teacher's lowest level are for trying, and for no sentence."""
        if not self.maximum:
            return self.points > 0
        return level_of(self.points / self.maximum, "idea", self.axis.levels).id != "missing"

    @property
    def earning(self) -> list[Span]:
        """The sentences that earned the points, without passing mentions."""
        return [span for span in self.sentences if span.weight >= _MAIN] if self.earns else []


@dataclass(frozen=True)
class Flag:
    """Why a person should look at an answer, and where."""

    name: str
    reason: str
    spans: Sequence[Span] = ()
    criteria: Sequence[str] = ()  # the ids of those that it is about


class Neighbour(NamedTuple):
    """A graded answer that the holistic method used."""

    position: int  # among the graded texts
    cosine: float
    grade: float


@dataclass(frozen=True)
class Explanation:
    """The points of the axes and Detail, and the adjustments (reason, points) add up to the score."""

    score: float
    axes: Sequence[AxisEvidence]
    adjustments: Sequence[tuple[str, float]]
    flags: Sequence[Flag]
    neighbours: Sequence[Neighbour] = ()
    interval: tuple[float, float] | None = None
    discounted: Mapping[str, Sequence[Span]] = field(default_factory=dict)  # by flag name, raised or not
    words: int = 0
    detail: AxisEvidence | None = None  # if the rubric has it
    misconceptions: Sequence[AxisEvidence] = ()  # their points are costs, and among the adjustments


def coordinate_evidence(tokens: Tokens, result: BatchResult, axes: Sequence[Axis]) -> list[AxisEvidence]:
    """For a single text and a published method: the words near each axis, and their sentences."""
    spans, found = sentences(tokens.texts[0]), []
    for axis, points, parts in zip(axes, result.axes[0].tolist(), result.parts().T, strict=False):
        totals = sums_by(tokens.sentence_ids, parts.clip(0) * (points > 0))
        shown = _strongest(spans, totals / max(totals.max(initial=0), 1e-9), axis.name)
        found.append(AxisEvidence(axis, points, None, _words(tokens, parts * (points > 0), axis.name), shown))
    return found


def idea_evidence(
    result: BatchResult, axes: Sequence[Axis], statements: Sequence[Statement]
) -> list[AxisEvidence]:
    """For a single text. `axes` and `statements` are those of the ideas, then of the misconceptions."""
    assert result.findings
    findings, parts = result.findings, result.parts()
    tokens, spans, found = findings.sentences.tokens, findings.sentences.spans(), []
    wrong = zip(findings.misconceptions[0], axes[parts.shape[1] :], strict=True)
    points = [*result.axes[0].tolist(), *(float(stated * axis.points) for stated, axis in wrong)]
    for column, (axis, statement) in enumerate(zip(axes, statements, strict=True)):
        contradicted, unsure = bool(findings.contradicted[0, column]), bool(findings.unsure[0, column])
        evidence = findings.evidence[:, column] * (points[column] > 0 or contradicted or unsure)
        earns = points[column] > 0 and column < parts.shape[1] and not contradicted
        words = _words(tokens, parts[:, column], axis.name) if earns else []
        shown = _strongest(spans, evidence, axis.name)
        found.append(
            AxisEvidence(
                axis,
                points[column],
                axis.points,
                words,
                shown,
                statement.text,
                statement.origin,
                contradicted,
                unsure,
            )
        )
    return found


def detail_evidence(result: BatchResult, axis: Axis) -> AxisEvidence:
    """For a single text: the sentences that count."""
    assert result.findings
    counts = zip(result.findings.sentences.spans(), result.findings.detail_words, strict=True)
    shown = [replace(span, label=axis.name) for span, words in counts if words > 0]
    return AxisEvidence(axis, float(result.detail[0]), axis.points, [], shown)


def _words(tokens: Tokens, parts: Floats, label: str) -> list[Span]:
    return [
        tokens.span(i, i + 1, label, float(parts[i] / parts.max()))
        for i in np.flatnonzero(parts > 0).tolist()
    ]


def _strongest(spans: Sequence[Span], weights: Floats, label: str) -> list[Span]:
    best = sorted(i for i in np.argsort(-weights, kind="stable")[:_SENTENCES].tolist() if weights[i] >= 1 / 3)
    return [replace(spans[i], label=label, weight=float(weights[i])) for i in best]


def marked_spans(tokens: Tokens, result: BatchResult) -> dict[str, list[Span]]:
    """From the reading of a single text: the stretches of each kind, whether or not they raise its flag."""
    spans = {}
    for name, flag in result.flags.items():
        if len(flag.places):
            marked = np.zeros(len(tokens.ids), bool)
            marked[flag.places] = True
            spans[name] = [tokens.span(*run, name) for run in runs(marked)]
    return spans


def flag_evidence(
    result: BatchResult, spans: dict[str, list[Span]], rubric: Rubric, axes: Sequence[Axis], words: int
) -> list[Flag]:
    """For a single text. `axes` are the ideas, then the misconceptions."""
    facts = {"rubric": rubric, "language": LANGUAGES[rubric.language], "words": words}
    flags = []
    for name, flag in result.flags.items():
        if flag.raised[0]:
            about = [] if flag.criteria is None else list(compress(axes, flag.criteria[0]))
            reason = REASONS[name].format(**facts, criteria="; ".join(f"“{axis.name}”" for axis in about))
            flags.append(Flag(name, reason, spans.get(name, ()), tuple(axis.id for axis in about)))
    return flags


def hidden_text_flag(hidden: str) -> Flag:
    """It is raised by the reader of the answer's file, which has left these words out."""
    return Flag(
        "hidden-text", REASONS["hidden-text"].format(hidden=shorten(hidden, 300, placeholder=" …")), ()
    )
