"""Text that stands twice: in an answer itself, or in the source or question."""

from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.rubric import Rubric
from rubricspace.scoring import constants as k
from rubricspace.scoring.lexicon import Lexicon
from rubricspace.scoring.ngrams import positions, spread
from rubricspace.scoring.sentences import Sentences
from rubricspace.scoring.text_batch import TextBatch
from rubricspace.text import tokenize

# The evidence of a word that was met before in no pair, in a pair, and in a triple.
_REPEATED = np.array([-1.5, 0.3, 1], np.float32)
_COPIED = np.array([-1.5, -0.5, 1], np.float32)
_OUTLINE = 5  # content words in a row
_GAP, _DRIFT = 60, 8  # the most words between two pieces of one pasted passage, and added or dropped there


class Copies(NamedTuple):
    """Marks on tokens."""

    copied: Bools
    asked: Bools  # copied from the question
    pasted: Bools  # too much at once for a quotation


def repetition(batch: TextBatch) -> Floats:
    """Evidence from the pairs and triples of words that a text has already had."""
    in_pair, in_triple = (spread(seen_before(batch.ngrams(size), batch), size) for size in (2, 3))
    return _REPEATED.take(in_pair.view(np.int8) + in_triple)


def first_mentions(batch: TextBatch, repeated: Bools, targets: int) -> Bools:
    """The rubric's words that are new in a repeated stretch, as at the ends of parallel sentences."""
    at = np.flatnonzero(
        (batch.terms >= 0) & (batch.terms < targets) & (batch.total(repeated) > 0)[batch.owners]
    )
    new = np.zeros_like(repeated)
    new[
        at[np.unique(batch.owners[at].astype(np.int64) * targets + batch.terms[at], return_index=True)[1]]
    ] = True
    return new


def seen_before(ngrams: Ints, batch: TextBatch) -> Bools:
    """Whether its text has had each hash before.

    By one sort of keys that hold the text (15 bits), the gram (32) and its place in the text (17).
    """
    starts = np.repeat(np.cumsum(batch.lengths) - batch.lengths, batch.lengths)
    keys = batch.owners.astype(np.int64) << 49 | (ngrams >> np.uint64(32)).view(np.int64) << 17
    keys = np.sort((keys | np.arange(len(ngrams)) - starts).view(np.uint64)).view(np.int64)
    again = np.flatnonzero(keys[1:] >> 17 == keys[:-1] >> 17) + 1
    seen = np.zeros(len(ngrams), bool)
    seen[starts[again] + (keys[again] & (1 << 17) - 1)] = True
    return np.asarray(seen & (ngrams != 0))


def _content(batch: TextBatch) -> TextBatch:
    return batch.keep(batch.words.content[batch.ids])


class Copying:
    def __init__(self, rubric: Rubric, lexicon: Lexicon) -> None:
        self.is_short = not rubric.is_summary
        given = lexicon.read(tokenize([rubric.source, rubric.question]))
        self.pairs, self.triples = given.ngrams(2), given.ngrams(3)
        self.outline, self.length = _content(given).ngrams(_OUTLINE), given.lengths[0]
        source, self.question = np.split(self.triples, given.lengths[:1])
        _, kinds, counts = np.unique(source, return_inverse=True, return_counts=True)
        self.source = source * (counts[kinds] == 1)  # a triple that stands twice gives no position
        hints = [axis.hint for axis in rubric.axes + rubric.misconceptions]
        self.hints = lexicon.read(tokenize(hints)).ngrams(3)

    def hinted(self, sentences: Sentences, models: Ints) -> Bools:
        """The sentences that are nearly all a hint's wording, unless the instructor gave that as right."""
        triples = sentences.whole.ngrams(3)
        hinted = spread(positions(triples, np.setdiff1d(self.hints, models)) >= 0, 3)
        return sentences.total(hinted) > k.AMPLE * sentences.lengths

    def evidence(self, batch: TextBatch) -> Floats:
        in_pair = spread(positions(batch.ngrams(2), self.pairs) >= 0, 2)
        in_triple = spread(positions(batch.ngrams(3), self.triples) >= 0, 3)
        evidence = _COPIED.take(in_pair.view(np.int8) + in_triple)
        content = _content(batch)  # dropping or changing the small words hides nothing
        in_outline = spread(positions(content.ngrams(_OUTLINE), self.outline) >= 0, _OUTLINE)
        evidence[np.flatnonzero(batch.words.content[batch.ids])[in_outline]] = _COPIED[-1]
        return evidence

    def judge(self, batch: TextBatch, marked: Bools, modelled: Bools) -> Copies:
        """Tell quotation from pasting among the stretches `marked` as copied."""
        pasted = self._in_step(batch, modelled)
        copied = marked | pasted
        asked = self._asked(batch, copied)
        restated = batch.total(asked)
        pasted |= asked & (self.is_short & (restated >= k.QUOTED_FREE))[batch.owners]
        most = max(k.MOST_OF_SOURCE * self.length, k.QUOTED_FREE)
        pasted |= copied & (batch.total(copied & ~asked) >= most)[batch.owners]
        if pasted.any():  # and with it, all the copied text that it touches
            stretch = np.cumsum(~copied | batch.firsts)
            pasted = copied & np.isin(stretch, stretch[pasted])
        return Copies(copied, asked, pasted)

    def overquoted(self, batch: TextBatch, copies: Copies, own: Bools) -> Bools:
        """What is pasted, or quoted past what the student's `own` words about the subject make room for."""
        words, (copied, asked, pasted) = batch.words, copies
        telling = np.where(words.terms >= 0, words.content, words.rarity)
        allowed = k.QUOTED_PER_OWN_WORD * np.bincount(batch.owners, own * telling[batch.ids], batch.size)
        allowed += k.QUOTED_FREE * (self.is_short & (batch.total(asked) < batch.total(copied) / 2))
        quoted, over = np.flatnonzero(copied & ~pasted), pasted.copy()
        owners = batch.owners[quoted]
        over[quoted] = np.arange(len(quoted)) - np.searchsorted(owners, owners) >= allowed[owners]
        return over

    def _asked(self, batch: TextBatch, copied: Bools) -> Bools:
        starts = np.zeros_like(copied)
        starts[copied] = positions(batch.ngrams(3)[copied], self.question) >= 0
        return copied & spread(starts, 3)

    def _in_step(self, batch: TextBatch, modelled: Bools) -> Bools:
        """Passages too long for a quotation that follow the source in step, whatever was edited between."""
        places = positions(batch.ngrams(3), self.source)
        hits = np.flatnonzero((places >= 0) & ~modelled)
        steps, same_text = np.diff(batch.places[hits]), np.diff(batch.owners[hits]) == 0
        linked = same_text & (steps <= _GAP) & (np.abs(np.diff(places[hits]) - steps) <= _DRIFT)
        edges = hits[np.flatnonzero(np.diff(linked, prepend=False, append=False))].reshape(-1, 2)
        edges[:, 1] += 3
        pasted = np.zeros(len(places), bool)
        for start, stop in edges[edges[:, 1] - edges[:, 0] >= k.LONGEST_QUOTATION].tolist():
            pasted[start:stop] = True
        return pasted
