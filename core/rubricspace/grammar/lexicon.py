"""What is known of a word apart from its sentence: its singular, and the classes that it can belong to.

No tagged dictionary is at hand, so classes are told from a word's relatives: "busca" is likely a verb
because "buscan" is commoner than "buscas", and "profundo" an adjective because there is "profundamente".
"""

import tomllib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from rubricspace.text import get_language

RARE = 2.0  # the Zipf frequency below which a word may be a slip of someone's pen
_RARER_SINGULAR = 1.5  # by how much, in Zipf; "lune" is too rare to be the singular of "lunes"


@dataclass(frozen=True, eq=False)
class Lexicon:
    """An entry of lexicon.toml."""

    men: frozenset[str]  # with common first names
    women: frozenset[str]
    people: frozenset[str]
    animals: frozenset[str]
    meeting: frozenset[str]  # show that the name after them is a person's, and no place's
    not_concepts: frozenset[str] = frozenset()  # nouns of amount and the like
    idioms: frozenset[str] = frozenset()  # set phrases whose nouns name no idea
    plurals: dict[str, str] = field(default_factory=dict)  # an ending, and those that its singular may have
    genders: dict[str, str] = field(default_factory=dict)  # what the singular after a determiner can be
    person_endings: tuple[str, ...] = ()
    agent_endings: tuple[str, ...] = ()  # of a person or a thing: "miller", "printer"
    feminine_endings: tuple[str, ...] = ()
    masculine_endings: tuple[str, ...] = ()
    # For a language that has no trained tagger.
    adjective_endings: tuple[str, ...] = ()
    other_persons: tuple[str, ...] = ()  # endings of a verb whose subject is "I", "we" or "you"
    adverbs: frozenset[str] = frozenset()
    degrees: frozenset[str] = frozenset()  # adverbs that come before an adjective
    leading: frozenset[str] = frozenset()  # adjectives that can come before their noun
    adjectives: frozenset[str] = frozenset()  # those that nothing else gives away
    verbs: frozenset[str] = frozenset()  # forms with a tense that the dictionary takes for something else
    determiners: frozenset[str] = frozenset()
    numbers: frozenset[str] = frozenset()
    linking: frozenset[str] = frozenset()  # verbs that take an adjective
    presenting: frozenset[str] = frozenset()  # verbs that come before their subject: "llegó el invierno"
    weather: frozenset[str] = frozenset()  # verbs that have none


@cache
def lexicon_of(code: str) -> Lexicon:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    entry = entries[code]
    entry |= {name: tuple(value.split()) for name, value in entry.items() if isinstance(value, str)}
    for group, words in entry.pop("words").items():
        entry[group] = frozenset([*words.split(), *entries["names"].get(group, "").split()])
    return Lexicon(**entry)


@lru_cache(200_000)
def zipf(word: str, code: str) -> float:
    return float(get_language(code).zipf([word])[0])


@lru_cache(100_000)
def listed(word: str, code: str) -> str:
    """The dictionary's one lemma for a word, whatever its class, or else the word."""
    from simplemma import lemmatize

    return lemmatize(word, code) if word else word


@lru_cache(100_000)
def is_known(word: str, code: str) -> bool:
    import simplemma

    return bool(word) and simplemma.is_known(word, code)


@lru_cache(100_000)
def singular(noun: str, code: str) -> str:
    """Of a lower-case noun. The dictionary alone would make "ratones" a verb, and "maestra" a man."""
    lemma = listed(noun, code).lower()
    forms = [
        noun.removesuffix(many) + one
        for many, ones in lexicon_of(code).plurals.items()
        for one in ones.split(" ")
        if noun.endswith(many)
    ]
    if lemma in forms:
        return lemma
    is_invariable = code in ("it", "fr") or len(noun) < 5 or noun.endswith(("is", "us"))
    if lemma == noun and is_invariable:
        return noun
    least = max(zipf(noun, code) - _RARER_SINGULAR, 0.1)
    forms = [form for form in forms if len(form) > 2 and zipf(form, code) >= least]
    if code == "it":  # "parte" is no plural of "parta"
        forms = [form for form in forms if noun.endswith("i") or zipf(form, code) > zipf(noun, code)]
    return max(forms, key=lambda form: zipf(form, code), default=noun)
