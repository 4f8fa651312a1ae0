"""Find the stretches of an answer that must earn nothing: repeats, copies, lists, shuffles, remarks.

Each kind gives every word a piece of evidence, roughly a log-likelihood ratio against honest prose.
A stretch is marked when its evidence outweighs the cost of cutting it out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rubricspace.arrays import Bools, Floats
from rubricspace.models import Reader
from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring import constants as k
from rubricspace.scoring.lexicon import Lexicon
from rubricspace.scoring.ngrams import positions, spread
from rubricspace.scoring.screening.copying import Copying, first_mentions, repetition
from rubricspace.scoring.screening.relevance import least_relevance, relevance
from rubricspace.scoring.screening.remarks import Remarks
from rubricspace.scoring.screening.segmentation import segment
from rubricspace.scoring.screening.word_order import WordOrder
from rubricspace.scoring.sentences import Sentences
from rubricspace.scoring.text_batch import TextBatch
from rubricspace.text import Gap, tokenize


@dataclass(frozen=True, eq=False)
class Screened:
    # By token
    repeated: Bools
    scrambled: Bools
    listed: Bools
    prose: Bools  # none of those three
    copied: Bools
    asked: Bools  # copied from the question
    overquoted: Bools
    printed: Bools  # in a sentence that is all the question's, as on a worksheet, or a hint's
    # By sentence
    remarks: Bools
    doubted: Bools  # remarks by their sound alone
    relevance: Floats
    strays: Bools  # by its words it is off the subject

    @cached_property
    def counted(self) -> Bools:
        return self.prose & ~self.overquoted

    def readable(self, sentences: Sentences, kept: Bools) -> Bools:
        return _readable(sentences, kept, self.repeated, self.asked)


def _readable(sentences: Sentences, kept: Bools, repeated: Bools, asked: Bools) -> Bools:
    """The sentences that are mostly `kept`, and more than the question. A model reads those whole."""
    return (2 * sentences.total(kept) >= sentences.total(~repeated)) & (sentences.total(kept & ~asked) > 0)


class Screen:
    def __init__(self, rubric: Rubric, axes: Sequence[Axis], lexicon: Lexicon) -> None:
        # A terse list can answer a short question, and without a source little is known of which words go
        # together. So there a list takes twice the evidence.
        listing = np.multiply(k.CUTS["listed"], 1 if rubric.is_summary and rubric.source else 2)
        self.costs = {**k.CUTS, "glued": listing, "dense": listing}
        self.targets, self.least_relevance = lexicon.targets, least_relevance(len(lexicon))
        descriptors = [text for axis in axes for text in axis.descriptors] if rubric.axes else []
        models = [*rubric.golden, *(text for axis in axes for text in axis.examples)]
        self.models = lexicon.read(tokenize([*models, *descriptors])).ngrams(3)
        # A short question may be answered with a list: two items for each axis, and for two more.
        items = [_item_words(axis, rubric) for axis in axes]
        self.fair_list = 0 if rubric.is_summary else 2 * (sum(items) + 2)
        self.copying = Copying(rubric, lexicon)
        self.word_order = WordOrder([rubric.source, rubric.question, *models], descriptors, lexicon)
        self.remarks = Remarks(rubric, [*models, *descriptors], lexicon.language)

    def read(self, sentences: Sentences, topics: Bools, nearest: Floats, reader: Reader | None) -> Screened:
        """By distinct word: whether it is an idea's own or close kin, and its best cosine with a key term."""
        whole = sentences.whole
        repeated = self._segments(whole, {"repeated": repetition(whole)})["repeated"]
        repeated &= ~first_mentions(whole, repeated, self.targets)
        batch = whole.keep(~repeated)
        evidence = {"copied": self.copying.evidence(batch)} | self.word_order.evidence(batch)
        modelled = spread(positions(batch.ngrams(3), self.models) >= 0, 3)
        for values in evidence.values():  # wording that the instructor gave as right proves nothing
            values[modelled & (values > 0)] = 0
        found = self._segments(batch, evidence)
        listed = found["glued"] | found["dense"]
        items = batch.total(listed & (batch.words.content & ~batch.words.numeric)[batch.ids])
        listed &= (items > self.fair_list)[batch.owners]
        prose = ~(listed | found["scrambled"])
        copies = self.copying.judge(batch, found["copied"], modelled)
        marks = np.zeros((6, len(repeated)), bool)
        marks[:, batch.places] = (found["scrambled"] & ~listed, listed, prose, *copies)
        scrambled, listed, prose, copied, asked, pasted = marks
        printed = (sentences.total(~asked & ~repeated) == 0)[sentences.numbers] & asked
        hinted = self.copying.hinted(sentences, self.models)
        printed |= hinted[sentences.numbers] & ~repeated
        # The source's own sentences are claims, so a pasted source is not looked through for remarks.
        candidates = _readable(sentences, prose & ~pasted, repeated, asked)
        plain, doubted = self.remarks.find(sentences, candidates, topics[whole.ids], copied & ~asked, reader)
        remarks = plain | doubted | hinted
        own = self._on_subject(sentences, prose & ~copied & ~remarks[sentences.numbers], nearest)
        overquoted = np.zeros_like(pasted)
        overquoted[batch.places] = self.copying.overquoted(batch, copies, own[batch.places])
        relevant = relevance(sentences, nearest)
        return Screened(
            *(repeated, scrambled, listed, prose, copied, asked, overquoted, printed),
            *(remarks, doubted & ~hinted, relevant, relevant < self.least_relevance),
        )

    def _on_subject(self, sentences: Sentences, own: Bools, nearest: Floats) -> Bools:
        """Those of the `own` tokens that, taken by sentence, are relevant and have a key term."""
        telling = (nearest >= k.ALIKE) * sentences.whole.words.rarity  # not the "own" of "your own words"
        has_key_term = sentences.total(own * telling[sentences.whole.ids]) >= k.USUAL_RARITY
        is_relevant = relevance(sentences, nearest, own) >= self.least_relevance
        return own & (has_key_term & is_relevant)[sentences.numbers]

    def _segments(self, batch: TextBatch, evidence: dict[str, Floats]) -> dict[str, Bools]:
        prices = np.array([self.costs[kind] for kind in evidence], np.float32).T
        costs = prices.take((batch.gaps != Gap.SENTENCE).view(np.int8), axis=0)
        found = segment(np.column_stack(list(evidence.values())), costs, batch.owners)
        return dict(zip(evidence, np.ascontiguousarray(found.T), strict=True))


def _item_words(axis: Axis, rubric: Rubric) -> int:
    """How many words it may take to name an idea in a list."""
    if not rubric.axes:  # then the descriptors are a golden sentence's words
        return len(axis.descriptors)
    return int(tokenize(axis.descriptors or axis.examples).lengths.max())
