"""The two questions that scoring asks of the models."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Floats, unit_rows
from rubricspace.models.catalogue import Model, models_for
from rubricspace.models.runtime import Input, Readings, run
from rubricspace.models.session import Pair

RUBRIC, NOBODY = -1, -2  # the owners of what is read of the rubric itself, and of what is not to be saved
_DIMENSIONS = 384


class Judgements(NamedTuple):
    """For each pair, the log-odds that the premise..."""

    states: Floats
    contradicts: Floats
    matches: list[Floats]  # and for each word of the hypothesis, its highest cosine with the premise


class Reader:
    """Reads one batch. Each input has an owner, so that a text's readings can be saved and erased with it."""

    def __init__(self, language: str) -> None:
        self.models = models_for(language)
        self.readings: dict[int, Readings] = defaultdict(dict)

    def vectors(self, sentences: Sequence[str], owners: Iterable[int] = repeat(RUBRIC)) -> Floats:
        """(sentences, dimensions), of length 1."""
        outputs = self._run(self.models.encoder, sentences, owners)
        return unit_rows(np.array(outputs, float).reshape(-1, _DIMENSIONS))

    def judge(self, pairs: Sequence[Pair], owners: Iterable[int] = repeat(RUBRIC)) -> Judgements:
        outputs = self._run(self.models.entailment, pairs, owners)
        stated, neither, contradicted = np.array([output[:3] for output in outputs], float).reshape(-1, 3).T
        return Judgements(
            stated - np.logaddexp(neither, contradicted),
            contradicted - np.logaddexp(neither, stated),
            [output[3:].astype(float) - self.models.entailment.excess_cosine for output in outputs],
        )

    def _run(self, model: Model, inputs: Sequence[Input], owners: Iterable[int]) -> list[Floats]:
        keys, outputs = run(model, inputs)
        for owner, key, output in zip(owners, keys, outputs, strict=False):
            if owner != NOBODY:
                self.readings[int(owner)][key] = output
        return [np.frombuffer(output, "<f2") for output in outputs]
