"""A batch's sentences: the pieces that are read, judged and shown as evidence."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints, sums_by
from rubricspace.scoring.constants import ITEM_WORDS, SENTENCE_WORDS
from rubricspace.scoring.text_batch import TextBatch
from rubricspace.text import Gap, Span, Tokens
from rubricspace.text.tokens import sentence_spans
from rubricspace.text.words import is_invisible

_CLOSING = re.compile(r"[)\]\"”»%°+#]*")
_QUESTION_MARK = re.compile(r"\W{0,3}?[?？]")
_COMMA_REACH = 10  # how many words before an even cut a comma is taken instead


@dataclass(frozen=True, eq=False)
class Sentences:
    tokens: Tokens
    whole: TextBatch
    numbers: Ints  # each token's sentence
    firsts: Ints  # each sentence's first token

    @classmethod
    def of(cls, tokens: Tokens, whole: TextBatch) -> Self:
        """A very long sentence is cut into even pieces, at a comma if one is near."""
        opens = whole.gaps == Gap.SENTENCE
        firsts = np.flatnonzero(opens)
        lengths = np.diff(firsts, append=len(opens))
        for first, length in zip(
            *(a[lengths > SENTENCE_WORDS].tolist() for a in (firsts, lengths)), strict=True
        ):
            pieces = -(-length // SENTENCE_WORDS)
            for cut in (first + length * piece // pieces for piece in range(1, pieces)):
                opens[cut - np.argmax(whole.gaps[cut : cut - _COMMA_REACH : -1] == Gap.COMMA)] = True
        return cls(tokens, whole, np.cumsum(opens, dtype=np.int32) - 1, np.flatnonzero(opens))

    def __len__(self) -> int:
        return len(self.firsts)

    @cached_property
    def owners(self) -> Ints:
        return self.whole.owners[self.firsts]

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.firsts, append=len(self.numbers))

    def total(self, values: Floats | Bools) -> Floats:
        """The sum over each sentence's tokens."""
        return sums_by(self.numbers, values, len(self))

    def best(self, values: Floats) -> Floats:
        """(texts, ...): the highest of each text's sentences' values, or 0."""
        best = np.zeros((self.whole.size, *values.shape[1:]), values.dtype)
        firsts = np.flatnonzero(np.diff(self.owners, prepend=-1))
        best[self.owners[firsts]] = np.maximum.reduceat(values, firsts)
        return best

    def spans(self) -> list[Span]:
        """For a batch of one text."""
        return sentence_spans(self.tokens.texts[0], self.tokens.starts[self.firsts].tolist())

    def bare(self) -> Bools:
        """Whether each is a run of terms, with no small word or comma to say how they go together."""
        glue = ~self.whole.words.content[self.whole.ids] | (self.whole.gaps == Gap.COMMA)
        return np.asarray((self.total(glue) == 0) & (self.lengths > ITEM_WORDS))

    def questions(self) -> Bools:
        """Whether each ends in a question mark."""
        texts, asks = self.tokens.texts, np.zeros(len(self), bool)
        for row in np.flatnonzero(np.array(["?" in text for text in texts], bool)[self.owners]).tolist():
            end = self.tokens.ends[self.firsts[row] + self.lengths[row] - 1]
            asks[row] = bool(_QUESTION_MARK.match(texts[self.owners[row]], end))
        return asks

    def wording(self, row: int, kept: Bools | None = None, masked: Bools | None = None) -> str:
        """A sentence as a model gets it: with its spelling mended, and up to its last `kept` token.

        Each run of `masked` tokens becomes an X.
        """
        first = int(self.firsts[row])
        stop = first + int(self.lengths[row])
        if kept is not None:
            stop -= int(np.argmax(kept[first:stop][::-1]))
        tokens, text = self.tokens, self.tokens.texts[self.owners[row]]
        starts, ends, ids = (each[first:stop].tolist() for each in (tokens.starts, tokens.ends, tokens.ids))
        hidden = [False] * len(ids) if masked is None else masked[first:stop].tolist()
        pieces, done, was_hidden, spellings = [], starts[0], False, self.whole.words.spelling
        for start, end, word, is_hidden in zip(starts, ends, ids, hidden, strict=True):
            gap, typed = text[done:start], text[start:end]
            if not is_hidden:
                pieces += [gap, typed if typed.lower() == spellings[word] else spellings[word]]
            elif not was_hidden or gap.strip():
                pieces += [gap, "X"]
            done, was_hidden = end, is_hidden
        closing = _CLOSING.match(text, done)
        return plain("".join(pieces) + (closing[0] if closing else "")) + "."


def plain(text: str) -> str:
    """On one line, with no invisible or half character."""
    if not text.isascii():
        text = "".join(c for c in text if not is_invisible(c) and unicodedata.category(c) != "Cs")
    return " ".join(text.split())
