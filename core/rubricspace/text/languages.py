"""The supported languages: their small words, stems and word frequencies."""

import gzip
import tomllib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgpack
import numpy as np
import Stemmer

from rubricspace.arrays import Floats
from rubricspace.bundled import package_file
from rubricspace.errors import InputError
from rubricspace.text.tokens import batches, tokenize
from rubricspace.text.words import fold

_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
LANGUAGES: dict[str, str] = {code: entry["name"] for code, entry in _ENTRIES.items()}
if TYPE_CHECKING:
    LanguageCode = str
else:
    LanguageCode = Literal[tuple(LANGUAGES)]

_OPENING = 20_000  # characters of a text that show its language
_SMALL_WORDS = 0.15  # the least share in prose; below it they may be chance, as "sea" is in Spanish
_OVERRULING_WORDS = 8


@dataclass(frozen=True, eq=False)
class Language:
    """An entry of languages.toml."""

    code: str
    name: str  # in English, as Snowball calls its stemmer
    accented: str  # its letters beyond a to z
    conjunction: str  # "and"
    opposite_prefixes: list[str]
    opposites: list[str]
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
    links: frozenset[str]  # open a clause that makes a claim of its own
    conditions: frozenset[str]  # open one that does not: "if"
    saying: frozenset[str]  # give what follows as someone's words: "says", "how"
    believing: frozenset[str]  # as an opinion, which may be false: "thought"
    proving: frozenset[str]  # as a fact: "showed"
    interrogatives: frozenset[str]  # open a question, direct or not: "how much"
    explaining: frozenset[str]  # in a question, ask for more than a name: "explain"
    writings: frozenset[str]  # name a text or its writer: "author"
    mentioning: frozenset[str]  # speak of topics, and not of what is true: "discusses"
    of: frozenset[str]  # joins two nouns into one term: "origin of species"
    resumptive: frozenset[str]  # at the start of a sentence, takes up the whole statement before
    idioms: frozenset[str]  # set phrases whose nouns name no idea
    vague: frozenset[str]  # words of quantity, place and time, for a language that has no tagger

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """Words that carry no idea of their own. Negators are among them: scoring reads those apart."""
        groups = (self.articles, self.prepositions, self.coordinators, self.subordinators, self.pronouns)
        return self.auxiliaries.union(self.negators, self.fillers, *groups)

    @cached_property
    def reporting(self) -> frozenset[str]:
        return self.saying | self.believing | self.proving

    def stems(self, words: Sequence[str]) -> list[str]:
        """Accent-folded Snowball stems of lower-case words."""
        stems = Stemmer.Stemmer(self.name.lower(), 0).stemWords(words)
        return [stem if stem.isascii() else fold(stem) for stem in stems]

    def zipf(self, words: Sequence[str]) -> Floats:
        """How common each word is: log10 of its uses in a billion words, 0 if it is unknown."""
        table = frequencies(self.code)
        return np.array([table.get(w.casefold(), 0.0) for w in words], np.float32)


@cache
def frequencies(code: str, size: str = "large") -> dict[str, float]:
    """Zipf frequencies from wordfreq's large or small list. Importing it takes longer than reading that."""
    packed = package_file("wordfreq", f"data/{size}_{code}.msgpack.gz").read_bytes()
    _header, *centibels = msgpack.unpackb(gzip.decompress(packed))  # from the commonest words down
    return {word: 9 - rank / 100 for rank, words in enumerate(centibels) for word in words}


@cache
def get_language(code: str) -> Language:
    if code not in LANGUAGES:
        raise InputError(f"The language {code!r} is not supported. Use one of: {', '.join(LANGUAGES)}.")
    entry = dict(_ENTRIES[code])
    entry |= {group: frozenset(words.split()) for group, words in entry.pop("words").items()}
    return Language(code, **entry)


def language_of(texts: Iterable[str | None], expected: str | None = None) -> str:
    """The code of the language whose small words the texts use most. If unclear, `expected` or English."""
    tokens = tokenize(next(batches(text[:_OPENING] for text in texts if isinstance(text, str))))
    counts = np.bincount(tokens.ids, minlength=len(tokens.words))

    def uses(words: frozenset[str]) -> int:
        return int(counts[tokens.among(words)].sum())

    likeliest = max(map(get_language, LANGUAGES), key=lambda language: uses(language.stop_words))
    is_clear = uses(likeliest.stop_words) >= _SMALL_WORDS * len(tokens.ids)
    if expected:
        is_clear &= len(tokens.ids) >= _OVERRULING_WORDS and overrules(
            likeliest, get_language(expected), uses
        )
    return likeliest.code if is_clear else expected or "en"


def overrules(found: Language, expected: Language, uses: Callable[[frozenset[str]], Any]) -> Any:
    """Whether a text is in `found`, given its `uses` of some words. For many texts, `uses` gives an array.

    Only the small words that the two languages do not share can tell them apart.
    """
    own, other = expected.stop_words, found.stop_words
    return uses(other - own) > 2 * uses(own - other) + 1


def content_stems(text: str, code: str) -> frozenset[str]:
    """The stems of the words that are no stop words."""
    language = get_language(code)
    return frozenset(language.stems([w for w in tokenize([text]).words if w not in language.stop_words]))


def is_number(word: str) -> bool:
    """For one of `Tokens.words`: "12", "3.5" and "-3", but not "co2"."""
    return word.removeprefix("-").replace(".", "").isdigit()
