"""From axis points to a score: raters also reward detail, and in a summary they expect it."""

import numpy as np

from rubricspace.arrays import Floats, sums_by
from rubricspace.rubric import Rubric
from rubricspace.scoring.ideas.word_matching import StatedShares
from rubricspace.scoring.text_batch import TextBatch
from rubricspace.text import tokenize

COPIED = 0.8  # the worth of a quoted word
_LETTERS_A_WORD, _LONGEST_WORD = 5.7, 14
_USUAL_WORDS = 85  # a longer golden summary raises the bar no further
_SHORT_WORDS = 30  # and on a short question a shorter one lowers it no further
_SPAN = 5.5  # development runs from none to full as the size grows this many times
_SENTENCE, _RUN_ON = 100, 0.65  # letters past this many in one sentence count for less
_FULL_RECALL = 0.65  # of a golden summary's words: nobody repeats them all
_MARGIN = 1.08  # raters give full marks to less than perfect summaries


class Development:
    def __init__(self, rubric: Rubric) -> None:
        self.is_summary, self.has_golden = rubric.is_summary, bool(rubric.golden)
        words = float(np.median(tokenize(rubric.golden or [rubric.source]).lengths))
        usual = min((words if rubric.golden else words / 5) or _USUAL_WORDS, _USUAL_WORDS)
        room = min(max(usual / 42, 1.1), 1.75)  # a brief golden summary asks for brief answers
        full = room * usual if self.is_summary else max(usual, _SHORT_WORDS)
        self.full = _LETTERS_A_WORD * min(full, 0.8 * (rubric.max_words or np.inf))

    def size(self, batch: TextBatch, relevance: Floats, worth: Floats) -> Floats:
        """The letters that each text spends on the topic, as a share of a fully developed answer's.

        `relevance` (words,) is each word's best match, and `worth` (tokens,) how far each token counts.
        """
        letters = np.fromiter(map(len, batch.words.spelling), int).clip(max=_LONGEST_WORD) + 1
        lean = 0.2 if self.is_summary else 0.9  # toward relevant words
        sentences, owners = batch.sentences
        sums = sums_by(sentences, (letters * (1 - lean + 2 * lean * relevance))[batch.ids] * worth)
        if self.is_summary:
            sums = sums * _anchored(batch, relevance)
        sums = np.minimum(sums, _SENTENCE + _RUN_ON * (sums - _SENTENCE))
        return sums_by(owners, sums, batch.size) / self.full

    def share(self, covered: Floats, stated: StatedShares, size: Floats) -> Floats:
        """The share of full points, from the share of axis points that is `covered`."""
        detail = np.minimum(stated.recall / _FULL_RECALL, 1) if self.has_golden else covered
        developed = np.clip(1 + np.log(np.maximum(size, 1e-9)) / np.log(_SPAN), 0, 1)
        sincere = np.clip((1 - stated.denied) / 0.3, 0, 1)  # detail is no merit in an answer that denies it
        complete = np.clip((stated.recall - 0.7) / 0.3, 0, 1)
        if not self.is_summary:  # a terse right answer has full points; detail only makes up for missing ones
            beyond = np.maximum(detail - 0.8 * covered, 0)
            extra = 0.45 * beyond + 0.45 * developed * _rising(np.maximum(covered, detail) / 0.75)
            extra = np.maximum(extra, complete)
            return np.asarray(covered + (1 - covered) * extra * sincere * self.has_golden)
        content = 0.55 * covered + 0.45 * detail
        complete = np.maximum(complete, 0.7 * (content - 0.85) / 0.15)
        developed += (1 - developed) * complete  # an answer that says everything needs little length
        developed *= (1 + sincere) / 2
        share = 0.2 * content + developed * (0.3 * content + 0.5 * _rising(content / 0.4))
        return np.asarray(np.minimum(_MARGIN * share, 1))


def _anchored(batch: TextBatch, relevance: Floats) -> Floats:
    """How far each sentence, or the one before it, has a telling word of the topic. Filler has none."""
    words, (sentences, owners) = batch.words, batch.sentences
    telling = np.maximum(relevance**2, 0.5 * (words.terms >= 0)) * np.clip(5.5 - words.zipf, 0, 1)
    own = sums_by(sentences, telling[batch.ids])
    return np.asarray(np.maximum(own, np.roll(own, 1) * (np.diff(owners, prepend=-1) == 0)).clip(max=1))


def _rising(x: Floats) -> Floats:
    """From 0 to 1 as `x` goes from 0 to 1, fastest at the start."""
    return np.asarray(1 - (1 - np.minimum(x, 1)) ** 2)
