"""The Detail criterion: how much an answer says of the subject, in sentences that are true of it."""

from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Bools, Floats, sums_by
from rubricspace.models import Pair, Reader
from rubricspace.rubric import Rubric
from rubricspace.scoring import constants as k
from rubricspace.scoring.ideas.finder import Answers, Found
from rubricspace.scoring.ideas.windows import Passages
from rubricspace.scoring.screening.copying import seen_before
from rubricspace.scoring.sentences import plain
from rubricspace.text import sentences as sentences_of
from rubricspace.text import tokenize


class Measured(NamedTuple):
    words: Floats  # (sentences,) that count, each weighed by how much it tells
    off_topic: Bools  # (sentences,)
    on_topic: Bools  # (sentences,) clearly so, as far as the rubric can tell
    size: Floats  # (texts,) 1 where there are enough words for all of Detail
    shares: Floats  # (texts,)


class Detail:
    def __init__(self, rubric: Rubric, ideas: int, least_relevance: float) -> None:
        texts = [*rubric.golden, *(text for axis in rubric.axes for text in axis.examples), rubric.source]
        self.facts = list(
            dict.fromkeys(plain(span.of(text)) for text in texts for span in sentences_of(text))
        )
        self.ideas, self.has_points, self.least_relevance = ideas, bool(rubric.detail), least_relevance
        usual = np.median(tokenize(rubric.golden).lengths) if rubric.golden else np.inf
        most = min(k.DETAIL_WORDS, (rubric.max_words or np.inf) * (1 - k.SLIGHT))
        self.full = k.USUAL_RARITY * float(min(max(k.DETAIL_LENGTH * usual, k.TERSE_WORDS), most))

    def measure(self, answers: Answers, found: Found) -> Measured:
        sentences, seen, relevance = answers.sentences, answers.seen, answers.seen.relevance.copy()
        false = found.contradicted.copy()
        false[:, self.ideas :] = found.shares[:, self.ideas :] > 0
        best = found.evidence >= 1
        untrue = (best & false[sentences.owners]).sum(axis=1) > 0
        stating = (best & (found.shares >= 0.5)[sentences.owners]).sum(axis=1) > 0
        if answers.reader and (passages := found.passages) and self.facts:
            rows, cosines = passages.rows, passages.vectors @ answers.reader.vectors(self.facts).T
            relevance[rows] = (relevance[rows] + cosines.max(axis=1)) / 2
            if self.has_points:
                own_words = sentences.total(seen.copied) < sentences.lengths / 2
                doubted = (relevance >= k.OFF_TOPIC) & own_words & ~(seen.remarks | untrue | stating)
                untrue[rows] |= self._untrue(answers.reader, passages, cosines, doubted[rows])
        relevance[stating] = 1
        whole = sentences.whole
        worth = (
            (seen.counted & ~seen.asked) * whole.words.rarity[whole.ids] * np.where(seen.copied, k.QUOTED, 1)
        )
        worth *= np.where(seen_before(whole.words.stems[whole.ids], whole), k.REUSED, 1)
        words = (
            sentences.total(worth)
            * np.interp(relevance, (k.OFF_TOPIC, k.ON_TOPIC), (0, 1))
            * ~(untrue | seen.remarks)
        )
        size = sums_by(sentences.owners, words, sentences.whole.size) / self.full
        return Measured(
            words,
            relevance < self.least_relevance,
            relevance >= self.least_relevance * (1 + k.ON_TOPIC / k.OFF_TOPIC) / 2,
            size,
            ((size - k.SLIGHT) / (1 - k.SLIGHT)).clip(0, 1),
        )

    def _untrue(self, reader: Reader, passages: Passages, cosines: Floats, doubted: Bools) -> Bools:
        """Which of the `doubted` passages are contradicted by the nearest fact, and contradict it."""
        untrue = doubted.copy()
        for order in (1, -1):
            rows = np.flatnonzero(untrue)
            pairs = [Pair(*(self.facts[cosines[row].argmax()], passages.texts[row])[::order]) for row in rows]
            untrue[rows] = reader.judge(pairs, passages.owners[rows]).contradicts > k.SURE
        return untrue
