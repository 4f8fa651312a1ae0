"""Clauses, and the words that a negator denies."""

import numpy as np

from rubricspace.arrays import Bools, Ints
from rubricspace.scoring.text_batch import TextBatch
from rubricspace.text import Gap, Language

_AFTER, _BEFORE = 8, 4  # how many words a negator reaches within its clause


def clauses(batch: TextBatch, language: Language, negating: Bools) -> Ints:
    """Each token's clause. One runs on through "that", through "not because", and through "A, B or C"."""
    words, ids, gaps = batch.words, batch.ids, batch.gaps
    after_negator = np.roll(negating, 1)
    in_list = _around(np.flatnonzero(words.among(language.either)[ids]), range(-3, 1), batch.sentences[0])
    links = (language.coordinators | language.subordinators | language.without) - language.either
    opens = ((gaps == Gap.COMMA) & ~in_list) | (words.among(links)[ids] & ~after_negator)
    return np.cumsum((opens & ~words.among(language.that)[ids]) | (gaps == Gap.SENTENCE), dtype=np.int32) - 1


def negators(batch: TextBatch, language: Language) -> Bools:
    words, ids, gaps = batch.words, batch.ids, batch.gaps
    not_only = np.roll(words.among(language.only)[ids] & (gaps != Gap.SENTENCE), -1)
    found = words.among(language.negators)[ids] & ~not_only
    if language.code == "en":  # the "t" of "can't", and not that of "T cells"
        found &= ~words.among({"t"})[ids] | (gaps == Gap.JOINED)
    return np.asarray(found)


def denied(batch: TextBatch, language: Language) -> Bools:
    """The words after a negator, and those just before it, but for the X of an English "X not Y"."""
    negating = negators(batch, language)
    numbers, at = clauses(batch, language, negating), np.flatnonzero(negating)
    contrasts = batch.words.among({"not"})[batch.ids[at]] & batch.words.content[batch.ids[at - 1]]
    return _around(at, range(_AFTER + 1), numbers) | _around(at[~contrasts], range(-_BEFORE, 0), numbers)


def _around(at: Ints, offsets: range, groups: Ints) -> Bools:
    """The tokens at those offsets from any of `at`, within its group."""
    near = (at[:, None] + np.array(offsets)).clip(0, len(groups) - 1)
    marks = np.zeros(len(groups), bool)
    marks[near[groups[near] == groups[at, None]]] = True
    return marks
