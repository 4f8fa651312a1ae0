"""What a method makes of a batch of texts. Shapes: n texts, p axes, t tokens."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.scoring.ideas.word_matching import StatedShares
from rubricspace.scoring.text_batch import TextBatch
from rubricspace.text import Tokens


class BatchFlag(NamedTuple):
    """One flag over a batch."""

    raised: Bools  # (n,)
    places: Ints = np.zeros(0, int)  # the tokens that it points at


class Credited(NamedTuple):
    """The text that earned points, and its measures. A calibration learns from nothing else."""

    batch: TextBatch
    stated: StatedShares
    size: Floats  # (n,)


@dataclass
class Reading:
    axes: Floats  # (n, p)
    parts: Callable[[], Floats]  # (t, p): each token's part in each axis, worked out only for evidence
    adjustments: dict[str, Floats] = field(default_factory=dict)  # reason: (n,)
    flags: dict[str, BatchFlag] = field(default_factory=dict)
    credited: Credited | None = None
    score: Floats = field(init=False)  # the axes and the adjustments, added up
    doubt: Floats = field(init=False)  # about a calibrated score, in units that only compare

    def __post_init__(self) -> None:
        self.score, self.doubt = self.axes.sum(axis=1), np.ones(len(self.axes))

    def settle(self, reason: str, score: Floats) -> None:
        """Move to a new score, recording why."""
        self.adjustments[reason] = score - self.score
        self.score = score

    def deduct(self, reason: str, points: Floats) -> None:
        self.settle(reason, np.maximum(self.score - points, 0))


class Method(Protocol):
    def read(self, tokens: Tokens) -> Reading: ...
