"""How far each sentence is about the rubric's subject."""

import numpy as np

from rubricspace.arrays import Floats
from rubricspace.scoring.constants import OFF_TOPIC, SYNONYM, UNRELATED, WELL_KNOWN
from rubricspace.scoring.sentences import Sentences


def relevance(sentences: Sentences, nearest: Floats, terms: int) -> Floats:
    """The share of its telling words that the rubric has, or has kin of, and more if it has few `terms`.

    `nearest` is each distinct word's highest cosine with one of them.
    """
    words, ids = sentences.whole.words, sentences.whole.ids
    known = np.where(words.terms >= 0, 1, ((nearest - UNRELATED) / (SYNONYM - UNRELATED)).clip(0, 1) ** 2)
    share = sentences.total((known * words.rarity)[ids]) / np.maximum(sentences.total(words.rarity[ids]), 1)
    return share + OFF_TOPIC * min(max(2 * (1 - terms / WELL_KNOWN), 0), 1)
