"""Evidence that words were listed or shuffled, from each word and the content word before it."""

from collections.abc import Sequence

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.scoring.lexicon import Lexicon
from rubricspace.scoring.ngrams import positions
from rubricspace.scoring.text_batch import TextBatch
from rubricspace.text import tokenize
from rubricspace.text.word_order import disorder

# Evidence of a list from two of the rubric's words in a row, by how near its own texts put them:
# never, side by side, one between, two between. The second row is for two descriptors.
_DENSE = np.array([[0.6, -2.5, -0.5, -0.5], [1.5, 0, 0.8, 0.8]])
_NEAR = np.array([0, -2.5, -1, -1])


class WordOrder:
    def __init__(self, texts: Sequence[str], descriptors: Sequence[str], lexicon: Lexicon) -> None:
        self.language = lexicon.language
        self.is_descriptor = np.zeros(len(lexicon) + 1, bool)
        self.is_descriptor[: lexicon.targets] = lexicon.holds(descriptors).any(axis=0)
        material = lexicon.read(tokenize([*texts, *descriptors]))
        terms, owners = material.terms[material.terms >= 0], material.owners[material.terms >= 0]
        near = [_pairs(terms[:-d], terms[d:])[owners[:-d] == owners[d:]] for d in (1, 2, 3)]
        self.near, self.distances = np.concatenate(near), np.repeat([1, 2, 3, 0], [*map(len, near), 1])

    def evidence(self, batch: TextBatch) -> dict[str, Floats]:
        words = batch.words
        at = np.flatnonzero(words.content[batch.ids])
        terms, follows = batch.terms[at], np.diff(batch.owners[at], prepend=-1) == 0
        known = (terms >= 0) & (np.roll(terms, 1) >= 0) & follows
        apart = self.distances[positions(_pairs(terms, np.roll(terms, 1)), self.near)] * known

        scrambled = disorder(words.spelling, words.zipf, batch.ids, batch.gaps, self.language)
        scrambled[batch.firsts | (np.diff(batch.places, prepend=-2) > 1)] = 0
        scrambled[at] += np.where(apart == 1, -1.5, 0.5 * known)

        descriptors = self.is_descriptor[terms]
        descriptors &= np.roll(descriptors, 1) | ~follows
        dense, glued = np.zeros_like(scrambled), np.zeros_like(scrambled)
        dense[at] = np.where(known | descriptors, _DENSE[descriptors * 1, apart], -2.5 * (terms < 0))
        glued[at] = _same_glue(batch, at, follows) + _NEAR[apart]
        sentences = batch.sentences[0]  # plain short sentences have no glue between them, and that is no list
        whole = np.bincount(sentences) >= 3
        after = np.flatnonzero(np.diff(sentences[at], prepend=-1) > 0)
        after = at[after[whole[sentences[at[after]]] & follows[after]]]
        dense[after], glued[after] = np.minimum(dense[after], 0), np.minimum(glued[after], -1)
        return {"scrambled": scrambled, "dense": dense, "glued": glued}


def _pairs(first: Ints, second: Ints) -> Ints:
    """A key for two terms in either order."""
    return np.asarray(((np.minimum(first, second).astype(np.int64) + 2) << 32) + np.maximum(first, second))


def _same_glue(batch: TextBatch, content: Ints, follows: Bools) -> Floats:
    """For a content word with the same small words before it, or none, as the last one or two had."""
    words = batch.words
    sums = np.cumsum((words.stems * ~words.content)[batch.ids])[content]
    glue = np.where(follows, sums - np.roll(sums, 1), 1)
    bare, steady = glue == 0, follows & np.roll(follows, 1)
    echo = steady & ((glue == np.roll(glue, 1)) | (~bare & (glue == np.roll(glue, 2))))
    return np.where(bare, echo, np.where(echo, 2, -1.8))
