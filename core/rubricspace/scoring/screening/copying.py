"""Text that stands twice: in an answer itself, or in the source or question."""

from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.rubric import Rubric
from rubricspace.scoring.lexicon import Lexicon
from rubricspace.scoring.ngrams import positions, spread
from rubricspace.scoring.text_batch import Stream
from rubricspace.text import tokenize

# The evidence of a word that was met before in no pair, in a pair, and in a triple.
_REPEATED = np.array([-1.5, 0.3, 1], np.float32)
_COPIED = np.array([-1.5, -0.5, 1], np.float32)
_OUTLINE = 5  # content words in a row
_QUOTED_PER_OWN_WORD = 30  # for each telling one
_QUOTED_FREE = 40  # on a short-answer question the right answer may be a line of the source
_LONGEST_QUOTATION, _LONGEST_RESTATEMENT = 100, 35  # words of the source in one run, and of a short question


class Copies(NamedTuple):
    """Marks on tokens."""

    copied: Bools
    asked: Bools  # copied from the question
    overquoted: Bools  # copied, and past what the answer's own words allow


def repetition(stream: Stream) -> Floats:
    """Evidence from the pairs and triples of words that a text has already had."""
    in_pair, in_triple = (spread(_seen_before(stream.grams(size), stream), size) for size in (2, 3))
    return _REPEATED.take(in_pair.view(np.int8) + in_triple)


def first_mentions(stream: Stream, repeated: Bools, targets: int) -> Bools:
    """The rubric's words that are new in a repeated stretch, as at the ends of parallel sentences."""
    at = np.flatnonzero(
        (stream.terms >= 0) & (stream.terms < targets) & (stream.total(repeated) > 0)[stream.owners]
    )
    new = np.zeros_like(repeated)
    new[
        at[np.unique(stream.owners[at].astype(np.int64) * targets + stream.terms[at], return_index=True)[1]]
    ] = True
    return new


def _seen_before(grams: Ints, stream: Stream) -> Bools:
    """By one sort of keys that hold the text (15 bits), the gram (32) and its place in the text (17)."""
    starts = np.repeat(np.cumsum(stream.lengths) - stream.lengths, stream.lengths)
    keys = stream.owners.astype(np.int64) << 49 | (grams >> np.uint64(32)).view(np.int64) << 17
    keys = np.sort((keys | np.arange(len(grams)) - starts).view(np.uint64)).view(np.int64)
    again = np.flatnonzero(keys[1:] >> 17 == keys[:-1] >> 17) + 1
    seen = np.zeros(len(grams), bool)
    seen[starts[again] + (keys[again] & (1 << 17) - 1)] = True
    return np.asarray(seen & (grams != 0))


def _content(stream: Stream) -> Stream:
    return stream.keep(stream.words.content[stream.ids])


class Copying:
    def __init__(self, rubric: Rubric, lexicon: Lexicon) -> None:
        self.is_short = not rubric.is_summary
        given = lexicon.read(tokenize([rubric.source, rubric.question]))
        self.pairs, self.triples = given.grams(2), given.grams(3)
        self.outline, self.length = _content(given).grams(_OUTLINE), given.lengths[0]
        source, self.question = np.split(self.triples, given.lengths[:1])
        _, kinds, counts = np.unique(source, return_inverse=True, return_counts=True)
        self.source = source * (counts[kinds] == 1)  # a triple that stands twice gives no position

    def evidence(self, stream: Stream) -> Floats:
        in_pair = spread(positions(stream.grams(2), self.pairs) >= 0, 2)
        in_triple = spread(positions(stream.grams(3), self.triples) >= 0, 3)
        evidence = _COPIED.take(in_pair.view(np.int8) + in_triple)
        content = _content(stream)  # dropping or changing the small words hides nothing
        in_outline = spread(positions(content.grams(_OUTLINE), self.outline) >= 0, _OUTLINE)
        evidence[np.flatnonzero(stream.words.content[stream.ids])[in_outline]] = _COPIED[-1]
        return evidence

    def judge(self, stream: Stream, marked: Bools, prose: Bools, modelled: Bools) -> Copies:
        """Tell quotation from pasting among the stretches `marked` as copied."""
        pasted = self._in_step(stream, modelled)
        copied = marked | pasted
        asked = self._asked(stream, copied)
        restated = stream.total(asked)
        pasted |= asked & (self.is_short & (restated >= _LONGEST_RESTATEMENT))[stream.owners]
        pasted |= copied & (stream.total(copied & ~asked) >= max(0.6 * self.length, 50))[stream.owners]
        if pasted.any():  # and with it, all the copied text that it touches
            stretch = np.cumsum(~copied | stream.firsts)
            pasted = copied & np.isin(stretch, stretch[pasted])
        words = stream.words
        telling = np.maximum(np.clip(5.8 - words.zipf, 0, 1), words.terms >= 0) * words.content
        allowed = _QUOTED_PER_OWN_WORD * np.bincount(
            stream.owners, (prose & ~copied) * telling[stream.ids], stream.size
        )
        allowed += _QUOTED_FREE * (self.is_short & (restated < stream.total(copied) / 2))
        quoted = np.flatnonzero(copied & ~pasted)
        owners = stream.owners[quoted]
        pasted[quoted] = np.arange(len(quoted)) - np.searchsorted(owners, owners) >= allowed[owners]
        return Copies(copied, asked, pasted)

    def _asked(self, stream: Stream, copied: Bools) -> Bools:
        starts = np.zeros_like(copied)
        starts[copied] = positions(stream.grams(3)[copied], self.question) >= 0
        return copied & spread(starts, 3)

    def _in_step(self, stream: Stream, modelled: Bools) -> Bools:
        """Passages too long for a quotation that follow the source in step, whatever was edited between."""
        places = positions(stream.grams(3), self.source)
        hits = np.flatnonzero((places >= 0) & ~modelled)
        steps, same_text = np.diff(stream.places[hits]), np.diff(stream.owners[hits]) == 0
        linked = same_text & (steps <= 60) & (np.abs(np.diff(places[hits]) - steps) <= 8)
        edges = hits[np.flatnonzero(np.diff(linked, prepend=False, append=False))].reshape(-1, 2)
        edges[:, 1] += 3
        pasted = np.zeros(len(places), bool)
        for start, stop in edges[edges[:, 1] - edges[:, 0] >= _LONGEST_QUOTATION].tolist():
            pasted[start:stop] = True
        return pasted
