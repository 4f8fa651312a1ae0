"""The words of some passages that could serve as descriptors, as a teacher would type them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.cohesion import CONTENT_WORDS, load_analyser
from rubricspace.spaces.word_features import meaning, rarity
from rubricspace.text import Gap, Tokens, get_language, tokenize
from rubricspace.text.languages import content_stems, is_number

EVERYDAY = 5.7  # a Zipf frequency: one word in two thousand
_TAGGED = 4000  # words; tagging is slow, so the later words of a long text count as unknown
_UNKNOWN, _NOUN, _MODIFIER, _VERB, _OTHER = range(5)
_KINDS = {"NOUN": _NOUN, "PROPN": _NOUN, "ADJ": _MODIFIER, "NUM": _MODIFIER, "VERB": _VERB}


@dataclass(frozen=True, eq=False)
class Terms:
    """One term for each stem. A word that keeps to one phrase is worded as that phrase."""

    language: str
    stems: list[str]
    wordings: list[str]
    counts: Any  # sparse (passages, terms)
    weights: Floats  # 0 to 1: how rare the word is in the language; 0 for an everyday word
    nouns: Floats  # the share of its uses as a noun
    meanings: Floats  # (terms, dimensions): general word vectors

    def best(self, merit: Floats, limit: int, taken: Iterable[str] = ()) -> list[str]:
        """The wordings of the terms with most merit, sharing no word with each other or with `taken`."""
        used, chosen = content_stems(" ".join(taken), self.language), list[str]()
        for term in np.argsort(-merit, kind="stable").tolist():
            if len(chosen) == limit or merit[term] <= 0:
                break
            if self.stems[term] in used:
                continue
            own = content_stems(self.wordings[term], self.language)
            if not own & used:
                chosen.append(self.wordings[term])
                used |= own
        return chosen


def find_terms(passages: Sequence[str], code: str) -> Terms:
    language, tokens = get_language(code), tokenize(passages)
    weights = rarity(tokens.words, code) * np.array([len(w) > 1 and not is_number(w) for w in tokens.words])
    index: dict[str, int] = {}
    pairs = zip(language.stems(tokens.words), weights, strict=True)
    columns = np.array([index.setdefault(stem, len(index)) if w else -1 for stem, w in pairs], np.int32)
    terms = columns[tokens.ids]
    kept = terms >= 0

    def mean(values: Floats | Bools) -> Floats:
        return np.bincount(terms[kept], values[kept], len(index)) / np.bincount(terms[kept])

    kinds = _kinds(passages, tokens, code)
    everyday = (language.zipf(tokens.words) >= EVERYDAY)[tokens.ids]
    wordings = _wordings(tokens, terms, _typed(passages, tokens, code), kinds, everyday, language.of)
    phrases = np.array([" " in wording for wording in wordings], bool)
    telling = phrases | (mean(everyday | (kinds == _OTHER)) <= 0.5)
    return Terms(
        code,
        list(index),
        wordings,
        tokens.counts(columns, len(index)),
        mean(weights[tokens.ids]) * (telling | ~telling.any()),
        np.maximum(mean((kinds == _NOUN) + 0.5 * (kinds == _UNKNOWN)), phrases),
        meaning([wording.lower() for wording in wordings]),
    )


def _typed(passages: Sequence[str], tokens: Tokens, code: str) -> list[str]:
    """Each token as it was typed, but for a capital that may only open its sentence."""
    places = zip(tokens.owners.tolist(), tokens.starts.tolist(), tokens.ends.tolist(), strict=True)
    typed = [passages[owner][start:end] for owner, start, end in places]
    opening = tokens.gaps == Gap.SENTENCE
    inside = {word for word, opens in zip(typed, opening, strict=True) if not opens}
    rare = get_language(code).zipf(tokens.words)[tokens.ids] < 3
    for i in np.flatnonzero(opening).tolist():
        word = typed[i]
        name = word in inside or ((rare[i] or code == "de") and word.lower() not in inside)
        typed[i] = word if name or not word.istitle() else word.lower()
    return typed


def _kinds(passages: Sequence[str], tokens: Tokens, code: str) -> Ints:
    """Each token's word class."""
    analyser, kinds = load_analyser(code, parse=False), np.full(len(tokens.ids), _UNKNOWN)
    tagged = int(np.searchsorted(tokens.bounds, _TAGGED))
    for place, sentences in enumerate(analyser.read(passages[:tagged])):
        own = slice(*tokens.bounds[place : place + 2])
        for word in (word for sentence in sentences for word in sentence):
            first, stop = np.searchsorted(tokens.starts[own], [word.start, word.end])
            kinds[own][first:stop] = _KINDS.get(word.pos, _OTHER)
    if analyser.name == CONTENT_WORDS:  # it calls adjectives nouns too, but those seldom follow an article
        language = get_language(code)
        opener = tokens.among(language.articles | language.prepositions)[tokens.ids]
        kinds[(kinds == _NOUN) & ~np.roll(opener, 1)] = _MODIFIER
    return kinds


def _wordings(
    tokens: Tokens, terms: Ints, typed: Sequence[str], kinds: Ints, everyday: Bools, of: frozenset[str]
) -> list[str]:
    """For each term, its commonest spelling, or the phrase that holds most of its uses."""
    spellings: defaultdict[int, Counter[str]] = defaultdict(Counter)
    phrases: defaultdict[int, Counter[str]] = defaultdict(Counter)
    content = np.flatnonzero(terms >= 0).tolist()
    for i in content:
        spellings[terms[i]][typed[i]] += 1
    for i, j in pairwise(content):
        near = j == i + 1 or (j == i + 2 and typed[i + 1] in of)
        nominal = (
            _NOUN in kinds[[i, j]] and kinds[[i, j]].max() <= _MODIFIER and (kinds[j] == _NOUN or j == i + 1)
        )
        if near and nominal and not everyday[i] and (tokens.gaps[i + 1 : j + 1] <= Gap.SPACE).all():
            phrase = ("-" if tokens.gaps[j] == Gap.JOINED else " ").join(typed[i : j + 1])
            phrases[terms[i]][phrase] += 1
            phrases[terms[j]][phrase] += 1
    return [_wording(spellings[term], phrases[term]) for term in range(len(spellings))]


def _wording(spellings: Counter[str], phrases: Counter[str]) -> str:
    for phrase, uses in phrases.most_common(1):
        if (uses > 1 or "-" in phrase) and uses > 0.6 * spellings.total():
            return phrase
    return spellings.most_common(1)[0][0]
