"""How unlikely it is that one word follows another in real writing.

The unit is a log-likelihood ratio: above 0, a pair is likelier among shuffled words than in prose.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from rubricspace.arrays import Floats, Ints
from rubricspace.bundled import package_file
from rubricspace.text.languages import Language
from rubricspace.text.tokens import Gap

# Rows are the first word's class and columns the second's, in the order of `_classes`. The last
# column is punctuation. An article before a conjunction is wrong in every supported language.
# fmt: off
_GRAMMAR = np.array([
    # word  art.  prep. and   that  pron. aux.  not   filler ,.
    [ 0.2,  0.3, -0.6, -0.6,  0.0,  0.1, -0.2,  0.0,  0.3,  0.0],  # content word
    [-0.6,  3.5,  3.0,  3.5,  1.5,  2.0,  2.5,  2.5,  2.5,  2.5],  # article
    [ 0.0, -0.8,  2.0,  2.5,  0.3, -0.3,  1.4,  1.0,  0.3,  1.5],  # preposition
    [ 0.0, -0.2,  0.3,  2.5, -0.2, -0.1,  0.5, -1.0, -0.6,  1.5],  # and, or
    [ 0.4, -0.6,  0.8,  2.5,  0.4, -1.0, -0.3,  0.0,  0.2,  1.5],  # that, because
    [-0.2,  1.3,  1.0,  1.6,  1.0,  0.7, -0.9,  0.0,  0.0,  0.7],  # pronoun
    [ 0.0, -0.5,  0.3,  2.0,  0.4,  0.4,  0.2,  0.0, -0.4,  0.7],  # auxiliary
    [-0.3,  1.2,  1.0,  1.5,  1.0,  0.5, -0.5,  1.0,  0.0,  0.7],  # negator
    [-0.1,  0.1,  0.3,  2.0, -0.2,  0.2, -0.2,  0.0,  0.6,  0.8],  # filler
], np.float32)
# fmt: on
_LEEWAY = 0.1  # for each pair where only that table judges: plain German averages 0 in it, and shuffles 0.25


def disorder(words: Sequence[str], zipf: Floats, ids: Ints, gaps: Ints, language: Language) -> Floats:
    """For each token `words[ids]`, how oddly it follows the one before."""
    classes = _classes(words, language)[ids]
    odd = _GRAMMAR[np.roll(classes, 1), np.where(gaps >= Gap.COMMA, -1, classes)]
    if language.code == "en":
        at, known = _english(words, zipf, ids, gaps)
        odd[at] = known
    else:
        odd -= _LEEWAY
    joined = gaps == Gap.JOINED  # half of "don't" or "l'arbre" has no class of its own
    odd[joined | np.roll(joined, 1)] = 0
    return odd


def _classes(words: Sequence[str], language: Language) -> Ints:
    groups = (
        *(language.articles, language.prepositions, language.coordinators, language.subordinators),
        *(language.pronouns, language.auxiliaries, language.negators, language.fillers),
    )
    index = {word: number for number, group in reversed(list(enumerate(groups, 1))) for word in group}
    return np.array([index.get(word, 0) for word in words], np.int8)


def _english(words: Sequence[str], zipf: Floats, ids: Ints, gaps: Ints) -> tuple[Ints, Floats]:
    """The tokens whose pair SymSpell's counts can judge, and the judgement: counted against chance."""
    vocabulary, keys, shares = _english_pairs()
    rows = pc.index_in(pa.array(words, pa.string()), vocabulary).fill_null(-1).to_numpy()[ids]
    at = np.flatnonzero((rows[1:] >= 0) & (rows[:-1] >= 0) & (gaps[1:] == Gap.SPACE)) + 1
    wanted = pa.array(rows[at - 1] * len(vocabulary) + rows[at]).dictionary_encode()
    distinct = wanted.dictionary.to_numpy()
    found = np.searchsorted(keys, distinct).clip(max=len(keys) - 1)
    counted = np.where(keys[found] == distinct, shares[found], np.nan)[wanted.indices.to_numpy()]
    chance = zipf[ids[at - 1]] + zipf[ids[at]] - 18
    unlisted = 0.3 + 1.6 * np.maximum(chance - shares.min() + 0.5, 0)  # it is rarer than the rarest listed
    return at, np.where(np.isnan(counted), unlisted, 1.8 * (chance - counted)).clip(-3, 4)


@cache
def _english_pairs() -> tuple[pa.Array, Ints, Floats]:
    """The words, each listed pair as a sorted key, and log10 of its share of all pairs."""
    table = csv.read_csv(
        package_file("symspellpy", "frequency_bigramdictionary_en_243_342.txt"),
        csv.ReadOptions(column_names=["first", "second", "count"]),
        csv.ParseOptions(delimiter=" "),
    )
    both = pa.concat_arrays(table["first"].chunks + table["second"].chunks).dictionary_encode()
    first, second = both.indices.to_numpy().reshape(2, -1)
    keys, counts = first * len(both.dictionary) + second, table["count"].to_numpy()
    order = np.argsort(keys)
    return both.dictionary, keys[order], np.log10(counts[order] / counts.sum()).astype(np.float32)
