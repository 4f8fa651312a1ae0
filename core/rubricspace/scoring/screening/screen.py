"""Find the stretches of an answer that must earn nothing: repeats, copies, lists, shuffles, padding.

Each kind gives every word a piece of evidence, roughly a log-likelihood ratio against honest prose.
A stretch is marked when its evidence outweighs the cost of cutting it out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rubricspace.arrays import Bools, Floats
from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring.lexicon import Lexicon
from rubricspace.scoring.ngrams import positions, spread
from rubricspace.scoring.screening.copying import Copying, first_mentions, repetition
from rubricspace.scoring.screening.off_topic import off_topic_evidence
from rubricspace.scoring.screening.segmentation import segment
from rubricspace.scoring.screening.word_order import WordOrder
from rubricspace.scoring.text_batch import TextBatch
from rubricspace.text import Gap, tokenize

# What a cut costs between sentences, and inside one.
_COSTS = {
    "repeated": (2.4, 5),
    "copied": (1.8, 2.7),
    "scrambled": (4, 7),
    "glued": (3, 6),
    "dense": (3.3, 7.5),
    "off-topic": (4.5, 8),
}
# A terse list can answer a short question, and without a source little is known of which words go together.
_LENIENT_COSTS = _COSTS | {"glued": (6, 12), "dense": (6.6, 15)}
_WELL_KNOWN = 150  # terms


@dataclass(frozen=True, eq=False)
class Screened:
    """An answer less its repeats, and marks on those tokens."""

    batch: TextBatch
    scrambled: Bools
    listed: Bools
    off_topic: Bools
    prose: Bools  # none of those three
    copied: Bools
    asked: Bools
    overquoted: Bools


class Screen:
    def __init__(self, rubric: Rubric, axes: Sequence[Axis], lexicon: Lexicon) -> None:
        self.costs = _COSTS if rubric.is_summary and rubric.source else _LENIENT_COSTS
        self.keys, self.targets = lexicon.keys, lexicon.targets
        descriptors = [text for axis in axes for text in axis.descriptors] if rubric.axes else []
        models = [*rubric.golden, *(text for axis in axes for text in axis.examples)]
        self.models = lexicon.read(tokenize([*models, *descriptors])).ngrams(3)
        # The fewer words a rubric has, the less it says about an answer that it lacks one.
        self.knowledge = min(len(lexicon) / _WELL_KNOWN, 1)
        longest = [
            tokenize(axis.descriptors or axis.examples).lengths.max()
            if rubric.axes
            else len(axis.descriptors)
            for axis in axes
        ]
        self.fair_list = (
            0 if rubric.is_summary else 2 * sum(longest) + 4
        )  # two items for each axis, and a few
        self.copying = Copying(rubric, lexicon)
        self.word_order = WordOrder([rubric.source, rubric.question, *models], descriptors, lexicon)

    def read(self, whole: TextBatch, similarity: Floats) -> Screened:
        """`similarity` is each distinct word's highest cosine with a key term of the rubric."""
        repeated = self._segments(whole, {"repeated": repetition(whole)})["repeated"]
        batch = whole.keep(~repeated | first_mentions(whole, repeated, self.targets))
        evidence = {
            "copied": self.copying.evidence(batch),
            "off-topic": off_topic_evidence(batch, similarity, self.keys, self.knowledge),
        }
        evidence |= self.word_order.evidence(batch)
        modelled = spread(positions(batch.ngrams(3), self.models) >= 0, 3)
        for values in evidence.values():  # wording that the instructor gave as right proves nothing
            values[modelled & (values > 0)] = 0
        found = self._segments(batch, evidence)
        listed = found["glued"] | found["dense"]
        items = batch.total(listed & (batch.words.content & ~batch.words.numeric)[batch.ids])
        listed &= (items > self.fair_list)[batch.owners]
        prose = ~(listed | found["scrambled"] | found["off-topic"])
        copies = self.copying.judge(batch, found["copied"], prose, modelled)
        return Screened(batch, found["scrambled"] & ~listed, listed, found["off-topic"], prose, *copies)

    def _segments(self, batch: TextBatch, evidence: dict[str, Floats]) -> dict[str, Bools]:
        prices = np.array([self.costs[kind] for kind in evidence], np.float32).T
        costs = prices.take((batch.gaps != Gap.SENTENCE).view(np.int8), axis=0)
        found = segment(np.column_stack(list(evidence.values())), costs, batch.owners)
        return dict(zip(evidence, np.ascontiguousarray(found.T), strict=True))
