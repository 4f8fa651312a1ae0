"""How far each sentence is about the rubric's subject."""

import numpy as np

from rubricspace.arrays import Bools, Floats
from rubricspace.scoring.constants import OFF_TOPIC, SYNONYM, UNRELATED, WELL_KNOWN
from rubricspace.scoring.sentences import Sentences


def relevance(sentences: Sentences, nearest: Floats, among: Bools | bool = True) -> Floats:
    """The share of its telling words that the rubric has, or has kin of. `nearest` is by word.

    `among` says which tokens count.
    """
    words, ids = sentences.whole.words, sentences.whole.ids
    known = np.where(words.terms >= 0, 1, ((nearest - UNRELATED) / (SYNONYM - UNRELATED)).clip(0, 1) ** 2)
    rarity = words.rarity[ids] * among
    return sentences.total(known[ids] * rarity) / np.maximum(sentences.total(rarity), 1)


def least_relevance(terms: int) -> float:
    """Below it a sentence is off topic. A rubric of few `terms` knows its subject too little to say so."""
    return OFF_TOPIC * min(max(2 * terms / WELL_KNOWN - 1, 0), 1)
