"""The Detail criterion: how much an answer says of the subject, in sentences that are true of it."""

import numpy as np

from rubricspace.arrays import Bools, Floats, sums_by
from rubricspace.models import Pair, Reader
from rubricspace.rubric import Rubric
from rubricspace.scoring import constants as k
from rubricspace.scoring.ideas.entailment import Passages
from rubricspace.scoring.sentences import Sentences, plain
from rubricspace.text import sentences as sentences_of
from rubricspace.text import tokenize

_LEAST_WORDS = 30


class Detail:
    def __init__(self, rubric: Rubric) -> None:
        texts = [*rubric.golden, *(text for axis in rubric.axes for text in axis.examples), rubric.source]
        self.facts = list(
            dict.fromkeys(plain(span.of(text)) for text in texts for span in sentences_of(text))
        )
        usual = np.median(tokenize(rubric.golden).lengths) if rubric.golden else np.inf
        most = min(k.DETAIL_WORDS, 0.8 * (rubric.max_words or np.inf))
        self.full = float(min(max(k.DETAIL_LENGTH * usual, _LEAST_WORDS), most))

    def nearest_facts(self, reader: Reader, passages: Passages) -> Floats:
        """(passages, facts): cosines with the sentences of the golden summaries, examples and source."""
        return passages.vectors @ reader.vectors(self.facts).T

    def untrue(self, reader: Reader, passages: Passages, cosines: Floats, asked: Bools) -> Bools:
        """Which of the `asked` passages both contradict the nearest fact and are contradicted by it."""
        untrue = asked & bool(self.facts)
        for turned in (False, True):
            rows = np.flatnonzero(untrue)
            pairs = [(self.facts[cosines[row].argmax()], passages.texts[row]) for row in rows]
            judged = reader.judge(
                [Pair(*(pair[::-1] if turned else pair)) for pair in pairs], passages.owners[rows]
            )
            untrue[rows] = judged.contradicts > k.SURE
        return untrue

    def words(self, sentences: Sentences, worth: Floats, relevance: Floats) -> Floats:
        """How many words of each sentence count. `worth` is by token, and `relevance` by sentence."""
        return np.asarray(sentences.total(worth) * (relevance / k.OFF_TOPIC - 1).clip(0, 1))

    def size(self, sentences: Sentences, words: Floats) -> Floats:
        """Each text's words that count, as a share of those that earn all of Detail."""
        return sums_by(sentences.owners, words, sentences.whole.size) / self.full

    def share(self, size: Floats) -> Floats:
        return np.asarray(np.minimum(size, 1))
