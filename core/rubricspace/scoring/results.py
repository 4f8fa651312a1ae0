"""What a method makes of a batch of texts. Shapes: n texts, p axes, t tokens."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.models import Readings
from rubricspace.scoring.sentences import Sentences
from rubricspace.scoring.text_batch import TextBatch
from rubricspace.text import Tokens


class BatchFlag(NamedTuple):
    """One flag over a batch."""

    raised: Bools  # (n,)
    places: Ints = np.zeros(0, int)  # the tokens that it points at
    criteria: Bools | None = None  # (n, ideas and misconceptions): those that it is about


class Credited(NamedTuple):
    """The text that earned points, and its measures. A calibration learns from nothing else."""

    batch: TextBatch
    shares: Floats  # (n, p)
    targets: Floats  # (n, the rubric's words)
    size: Floats  # (n,) 1 where it has enough for all of Detail


class Findings(NamedTuple):
    """What stands behind the criteria's points. Columns are the ideas, then the misconceptions."""

    sentences: Sentences
    evidence: Floats  # (sentences, columns) how much each shows it, where the best sentence has 1
    contradicted: Bools  # (n, columns)
    unsure: Bools
    misconceptions: Floats  # (n, misconceptions) 1 where it is stated
    detail_words: Floats  # (sentences,) that count for Detail
    detail: Floats  # (n,) the share of Detail, whether or not it has points


@dataclass
class BatchResult:
    axes: Floats  # (n, p)
    parts: Callable[[], Floats]  # (t, p): each token's part in each axis, worked out only for evidence
    adjustments: dict[str, Floats] = field(default_factory=dict)  # reason: (n,)
    flags: dict[str, BatchFlag] = field(default_factory=dict)
    credited: Credited | None = None
    findings: Findings | None = None
    readings: Mapping[int, Readings] = field(default_factory=dict)  # the model's outputs, by text
    detail: Floats = field(init=False)  # (n,) points
    score: Floats = field(init=False)  # the axes, Detail and the adjustments, added up
    doubt: Floats = field(init=False)  # about a calibrated score, in units that only compare

    def __post_init__(self) -> None:
        self.score, self.doubt = self.axes.sum(axis=1), np.ones(len(self.axes))
        self.detail = np.zeros(len(self.axes))

    def settle(self, reason: str, score: Floats) -> None:
        """Move to a new score, recording why."""
        self.adjustments[reason] = score - self.score
        self.score = score

    def deduct(self, reason: str, points: Floats) -> None:
        self.settle(reason, np.maximum(self.score - points, 0))


class Method(Protocol):
    def read(self, tokens: Tokens) -> BatchResult: ...
