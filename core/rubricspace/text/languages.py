"""The supported languages: their small words, stems and word frequencies."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import Stemmer

from rubricspace.arrays import Floats
from rubricspace.errors import InputError
from rubricspace.text.tokens import Tokens, tokenize
from rubricspace.text.words import fold

LANGUAGES = {"en": "English", "es": "Spanish", "de": "German", "pt": "Portuguese", "fr": "French"}


@dataclass(frozen=True)
class Language:
    code: str
    articles: frozenset[str]
    prepositions: frozenset[str]
    coordinators: frozenset[str]
    subordinators: frozenset[str]
    pronouns: frozenset[str]
    auxiliaries: frozenset[str]
    negators: frozenset[str]
    fillers: frozenset[str]
    that: frozenset[str]  # carries a denial into the next clause: "it is not true that"
    only: frozenset[str]  # undoes a denial: "not only"
    either: frozenset[str]
    without: frozenset[str]  # ends a denial: "cannot live without"
    refuters: frozenset[str]  # show that a belief is only reported: "it is a myth"

    @property
    def name(self) -> str:
        return LANGUAGES[self.code]

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """Words that carry no idea of their own. Negators are among them: scoring reads those apart."""
        groups = (self.articles, self.prepositions, self.coordinators, self.subordinators, self.pronouns)
        return self.auxiliaries.union(self.negators, self.fillers, *groups)

    def stems(self, words: Sequence[str]) -> list[str]:
        """Accent-folded Snowball stems of lower-case words."""
        stems = Stemmer.Stemmer(self.name.lower(), 0).stemWords(words)
        return [stem if stem.isascii() else fold(stem) for stem in stems]

    def zipf(self, words: Sequence[str]) -> Floats:
        """How common each word is: log10 of its uses in a billion words, 0 if it is unknown."""
        table = _frequencies(self.code)
        return np.array([table.get(w.casefold(), 0.0) for w in words], np.float32)


@cache
def _frequencies(code: str) -> dict[str, float]:
    from wordfreq import get_frequency_list

    # The list holds the words of each centibel of frequency, from the commonest down.
    return {word: 9 - rank / 100 for rank, words in enumerate(get_frequency_list(code)) for word in words}


@cache
def get_language(code: str) -> Language:
    if code not in LANGUAGES:
        raise InputError(f"The language {code!r} is not supported. Use one of: {', '.join(LANGUAGES)}.")
    lists = tomllib.loads(Path(__file__).with_name("small_words.toml").read_text("utf-8"))[code]
    return Language(code, **{group: frozenset(words.split()) for group, words in lists.items()})


def language_of(texts: Iterable[str], expected: str) -> str:
    """The code of the language that some texts open in. A few words are too little to overrule `expected`."""
    tokens = tokenize(text[:2000] for text in texts)
    return likeliest_language(tokens).code if len(tokens.ids) >= 8 else expected


def likeliest_language(tokens: Tokens) -> Language:
    """The supported language whose small words a batch uses most; English if none."""
    uses = np.bincount(tokens.ids, minlength=len(tokens.words))
    return max(
        map(get_language, LANGUAGES), key=lambda language: uses[tokens.among(language.stop_words)].sum()
    )


def content_stems(text: str, code: str) -> frozenset[str]:
    """The stems of the words that are no stop words."""
    language = get_language(code)
    return frozenset(language.stems([w for w in tokenize([text]).words if w not in language.stop_words]))


def is_number(word: str) -> bool:
    """For one of `Tokens.words`: "12", "3.5" and "-3", but not "co2"."""
    return word.removeprefix("-").replace(".", "").isdigit()
