"""The words of some passages that could serve as descriptors, as a teacher would type them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from rubricspace.arrays import Floats
from rubricspace.grammar.phrases import noun_phrases, with_complement
from rubricspace.grammar.tagging import telling
from rubricspace.grammar.tokens import Grammar, Token, Words, written
from rubricspace.spaces.word_features import meaning, rarity
from rubricspace.text import tokenize
from rubricspace.text.languages import content_stems, is_number

EVERYDAY = 5.7  # a Zipf frequency: one word in two thousand
_COMMON = 4.7  # from here on, a verb or an adjective tells little unless it has an opposite
_NUMBER = 0.5  # the weight of a year or a quantity
_MOST_USES = 0.6  # a word is worded as a phrase that holds more than this share of its uses


@dataclass(frozen=True, eq=False)
class Terms:
    """One term for each stem. A word that keeps to one phrase is worded as that phrase."""

    language: str
    stems: list[str]
    wordings: list[str]
    counts: Any  # sparse (passages, terms)
    weights: Floats  # 0 to 1: how rare the word is in the language; 0 for one that tells nothing
    nouns: Floats  # the share of its uses as a noun
    meanings: Floats  # (terms, dimensions): general word vectors

    def best(self, merit: Floats, limit: int, taken: Iterable[str] = ()) -> list[str]:
        """The wordings of the terms with most merit, but for those that `taken` or a better one holds."""
        used, chosen = content_stems(" ".join(taken), self.language), list[str]()
        for term in np.argsort(-merit, kind="stable").tolist():
            if len(chosen) == limit or merit[term] <= 0:
                break
            if self.stems[term] not in used:
                parts = self.wordings[term].split()
                chosen = [*(word for word in chosen if word not in parts), self.wordings[term]]
                used |= content_stems(self.wordings[term], self.language) | {self.stems[term]}
        return chosen


class _Use(NamedTuple):
    passage: int
    word: str
    token: Token
    tells: bool
    phrase: str  # that it stands in, if any
    is_term: bool  # whether one use is enough to take the phrase for a term


def find_terms(passages: Sequence[Words], grammar: Grammar) -> Terms:
    language, uses = grammar.language, defaultdict[str, list[_Use]](list)
    found = list(_uses(passages, grammar))
    for use, stem in zip(found, language.stems([use.word for use in found]), strict=True):
        uses[stem].append(use)
    groups = list(uses.values())
    words, wordings = [group[0].word for group in groups], [_wording(group) for group in groups]
    phrases = np.array([len(tokenize([wording]).ids) > 1 for wording in wordings], bool)
    numbers = np.array(list(map(is_number, words)), bool)
    tells = np.array([np.mean([use.tells for use in group]) >= 0.5 for group in groups], bool)
    nouns = np.array([np.mean([use.token.is_noun for use in group]) for group in groups])
    opposed = np.isin(list(uses), language.stems(" ".join(language.opposites).replace("/", " ").split()))
    is_rare = language.zipf(words) < np.where((nouns > 0) | opposed, EVERYDAY, _COMMON)
    tells &= phrases | np.where(numbers, np.array([len(word) == 4 for word in words], bool), is_rare)
    rows = [use.passage for group in groups for use in group]
    columns = np.repeat(np.arange(len(groups)), np.array([len(group) for group in groups], int))
    return Terms(
        grammar.code,
        list(uses),
        wordings,
        sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(passages), len(groups))),
        np.where(numbers, _NUMBER, rarity(words, grammar.code)) * (tells | ~tells.any()),
        np.maximum(nouns, phrases),
        meaning([wording.lower() for wording in wordings]),
    )


def _uses(passages: Sequence[Words], grammar: Grammar) -> Iterator[_Use]:
    """Each word that is no stop word, as the scorer splits them."""
    spellings = list({token.text for words in passages for token in words})
    tokens, stop = tokenize(spellings), grammar.language.stop_words
    parts = {
        text: [w for w in tokens.of(i) if len(w) > 1 and w not in stop] for i, text in enumerate(spellings)
    }
    for number, words in enumerate(passages):
        tells = telling(words, grammar)
        phrases = {
            i: (written(words[p.start : p.stop]), sure)
            for p, sure in _phrases(words, tells, grammar)
            for i in p
        }
        for i, token in enumerate(words):
            phrase, is_term = phrases.get(i, (token.text, True) if "-" in token.text else ("", False))
            for word in parts[token.text]:
                yield _Use(number, word, token, tells[i], phrase, is_term)


def _phrases(words: Words, tells: Sequence[bool], grammar: Grammar) -> Iterator[tuple[range, bool]]:
    """Words that may make one term, and whether their form alone says so. A later one overrides."""
    for phrase in noun_phrases(words, grammar):
        whole = with_complement(words, phrase, grammar)
        nouns = [
            i
            for i in phrase
            if tells[i] and (words[i].pos == "NOUN" or (grammar.is_romance and words[i].is_noun))
        ]
        if not nouns:
            continue
        start = stop = nouns[0] if grammar.is_romance else nouns[-1]
        while start - 1 in nouns and stop - start < 2:  # an English compound
            start -= 1
        other = stop + 1 if grammar.is_romance else start - 1
        describes = (
            other in phrase
            and (not grammar.is_romance or other + 1 == phrase.stop)
            and tells[other]
            and words[other].pos in ("ADJ", "PROPN")
        )
        if start < stop:
            yield range(start, stop + 1), True
        elif describes:
            is_term = (
                words[other].word.endswith(grammar.relational)
                or words[other].pos == "PROPN"
                or grammar.is_romance
            )
            yield range(min(start, other), max(start, other) + 1), is_term and "-" not in words[other].text
        elif whole.stop == stop + 3 and words[stop + 2].is_noun:
            yield range(stop, stop + 3), words[stop + 1].word in ("de", "di", "d'")
        if (
            start - 1 in phrase
            and words[start - 1].text.isdigit()
            and words[start - 1].spaced
            and len(words[start - 1].text) != 4
        ):
            yield range(start - 1, stop + 1), True
    names: list[range] = []
    for i, token in enumerate(words):
        if token.pos == "PROPN":
            gap = {word.word for word in words[names[-1].stop : i]} if names else {""}
            joins = len(gap) <= 1 and gap <= grammar.language.of | {"'"} and i - names[-1].stop < 2
            names.append(range(names.pop().start if joins else i, i + 1))
    yield from ((name, True) for name in names if 1 < len(name) <= 4)


def _wording(uses: Sequence[_Use]) -> str:
    """The commonest spelling, or the phrase that holds most uses."""
    for phrase, count in Counter(use.phrase for use in uses if use.phrase).most_common(1):
        if count > _MOST_USES * len(uses) and (count > 1 or any(use.is_term for use in uses if use.phrase)):
            return phrase
    return Counter(use.token.text for use in uses).most_common(1)[0][0]
