"""Why an answer got its score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import shorten
from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Floats, runs, sums_by
from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring.flags import REASONS
from rubricspace.scoring.results import Reading
from rubricspace.text import LANGUAGES, Span, Tokens, sentences

_SENTENCES = 3  # shown for each axis
_SLIGHT = 0.15  # under this share of its points, an axis has only chance words to show


@dataclass(frozen=True)
class AxisEvidence:
    """An axis's points, and the words and sentences that earned them, labelled with the axis's name."""

    axis: Axis
    points: float
    maximum: float | None  # None where the method gives coordinates and not points
    words: Sequence[Span]
    sentences: Sequence[Span]


@dataclass(frozen=True)
class Flag:
    """Why a person should look at an answer, and where."""

    name: str
    reason: str
    spans: Sequence[Span] = ()


class Neighbour(NamedTuple):
    """A graded answer that the holistic method used."""

    position: int  # among the graded texts
    cosine: float
    grade: float


@dataclass(frozen=True)
class Explanation:
    """The axes' points and the adjustments (reason, points) add up to the score."""

    score: float
    axes: Sequence[AxisEvidence]
    adjustments: Sequence[tuple[str, float]]
    flags: Sequence[Flag]
    neighbours: Sequence[Neighbour] = ()
    interval: tuple[float, float] | None = None
    discounted: Mapping[str, Sequence[Span]] = field(default_factory=dict)  # by flag name, raised or not
    words: int = 0


def axis_evidence(
    text: str, tokens: Tokens, reading: Reading, axes: Sequence[Axis], capped: bool
) -> list[AxisEvidence]:
    """From the reading of a single text."""
    spans = sentences(text)
    return [
        AxisEvidence(
            axis,
            points,
            axis.points if capped else None,
            *_spans(tokens, spans, parts * (points > capped * _SLIGHT * axis.points), axis.name),
        )
        for axis, points, parts in zip(axes, reading.axes[0].tolist(), reading.parts().T, strict=False)
    ]


def _spans(tokens: Tokens, spans: Sequence[Span], parts: Floats, label: str) -> tuple[list[Span], list[Span]]:
    """The words with a part in an axis, and the sentences that hold most of it."""
    found = np.flatnonzero(parts > 0)
    if not len(found):
        return [], []
    weights = parts[found] / parts.max()
    words = [
        tokens.span(i, i + 1, label, weight)
        for i, weight in zip(found.tolist(), weights.tolist(), strict=True)
    ]
    totals = sums_by(tokens.sentence_ids[found], weights)
    totals /= totals.max()
    best = sorted(i for i in np.argsort(-totals, kind="stable")[:_SENTENCES].tolist() if totals[i] >= 1 / 3)
    return words, [Span(spans[i].start, spans[i].end, label, float(totals[i])) for i in best]


def marked_spans(tokens: Tokens, reading: Reading) -> dict[str, list[Span]]:
    """From the reading of a single text: the stretches of each kind, whether or not they raise its flag."""
    spans = {}
    for name, flag in reading.flags.items():
        if len(flag.places):
            marked = np.zeros(len(tokens.ids), bool)
            marked[flag.places] = True
            spans[name] = [tokens.span(*run, name) for run in runs(marked)]
    return spans


def flag_evidence(reading: Reading, spans: dict[str, list[Span]], rubric: Rubric, words: int) -> list[Flag]:
    facts = {"rubric": rubric, "language": LANGUAGES[rubric.language], "words": words}
    raised = [name for name, flag in reading.flags.items() if flag.raised[0]]
    return [Flag(name, REASONS[name].format(**facts), spans.get(name, ())) for name in raised]


def hidden_text_flag(hidden: str) -> Flag:
    """It is raised by the reader of the answer's file, which has left these words out."""
    return Flag(
        "hidden-text", REASONS["hidden-text"].format(hidden=shorten(hidden, 300, placeholder=" …")), ()
    )
