"""A language's small words and endings, and the tagged words of a sentence."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from rubricspace.grammar.sentences import plain
from rubricspace.text import Language, get_language

Form = Literal["", "finite", "infinitive", "participle", "gerund"]


class Tagged:
    """Anything with a Universal Dependencies part of speech."""

    __slots__ = ()
    pos: str

    @property
    def is_noun(self) -> bool:
        return self.pos in ("NOUN", "PROPN")

    @property
    def is_verb(self) -> bool:
        return self.pos in ("VERB", "AUX")


@dataclass(frozen=True, slots=True)
class Token(Tagged):
    text: str
    pos: str = "X"  # a Universal Dependencies part of speech; relative pronouns are SCONJ
    form: Form = ""
    plural: bool = False
    spaced: bool = True  # whether a space comes before it
    nested: bool = False  # inside brackets or a number, where nothing is cut
    spelling: str = field(init=False, repr=False, compare=False)  # the text, made `plain`
    word: str = field(init=False, repr=False, compare=False)  # the spelling in lower case

    def __post_init__(self) -> None:
        object.__setattr__(self, "spelling", plain(self.text))
        object.__setattr__(self, "word", self.spelling.lower())

    @property
    def is_finite(self) -> bool:
        return self.form == "finite" and not self.nested

    @property
    def is_content(self) -> bool:
        return self.pos in ("NOUN", "PROPN", "VERB", "ADJ", "NUM")

    def is_mark(self, marks: str) -> bool:
        return len(self.text) == 1 and self.text in marks and not self.nested


Words = list[Token]
shared_token = lru_cache(100_000)(Token)  # most words recur, and finding a token is quicker than making it
NOTHING = Token("", "PUNCT")  # before the first word and after the last


@dataclass(frozen=True, eq=False)
class Grammar:
    """An entry of words.toml."""

    language: Language
    pronouns: dict[str, str]  # with what each agrees: m, f, n (singular by gender) and p (plural)
    objects: dict[str, str]  # the pronouns that are never subjects
    possessives: dict[str, str]
    demonstratives: dict[str, str]  # and the article that can replace each
    genders: dict[str, str]  # the determiners that show each, the definite article first
    singular: dict[str, str]  # a plural verb or its ending, in the singular
    resumption: str  # stands for a "this" that takes up the whole sentence before
    include: str  # "the causes include", if the verb needs no other case than "are"
    such_as: str
    relational: tuple[str, ...]  # endings of the adjectives that make a term: "judicial review"
    determiners: frozenset[str]
    openers: frozenset[str]  # tie a sentence to the one before
    asides: frozenset[str]  # do so from within it
    contrasts: frozenset[str]  # set a second claim beside the first
    causes: frozenset[str]
    results: frozenset[str]  # open a clause that can stand alone, but belongs with the one before
    leads: frozenset[str]  # come before a list of reasons
    naming: frozenset[str]  # come before a term
    lists: frozenset[str]  # what a list is of
    numbers: dict[str, int]
    asking: frozenset[str]
    at_least: frozenset[str]
    questions: frozenset[str]
    copulas: frozenset[str]
    times: frozenset[str]  # nouns that say when
    empty: frozenset[str]  # words and set phrases that tell no idea from another
    impersonal: frozenset[str] = frozenset()  # verbs whose subject stands for nothing
    # Verb endings and the pronouns that lean on a verb, for a language that has no tagger.
    infinitives: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()
    participles: tuple[str, ...] = ()
    gerunds: tuple[str, ...] = ()
    clitics: frozenset[str] = frozenset()

    @property
    def code(self) -> str:
        return self.language.code

    @property
    def is_romance(self) -> bool:
        return bool(self.infinitives)

    @property
    def verb_second(self) -> bool:
        """Whether the verb comes second in a main clause and last in any other."""
        return self.code in ("de", "nl")

    @property
    def drops_subjects(self) -> bool:
        return self.code in ("es", "pt", "it")


@cache
def grammar_of(code: str) -> Grammar:
    entry = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))[code]
    words = entry.pop("words")
    numbers = {w: n for n, forms in enumerate(words.pop("numbers").split(), 1) for w in forms.split("/")}
    for name in ("relational", "infinitives", "endings", "participles", "gerunds"):
        entry[name] = tuple(entry.get(name, "").split())
    entry |= {group: frozenset(listed.split()) for group, listed in words.items()}
    return Grammar(get_language(code), numbers=numbers, **entry)


def phrase_at(words: Sequence[Token], at: int, phrases: frozenset[str]) -> int:
    """The length of the longest of `phrases` that starts at `at`, or 0."""
    ahead = [token.word for token in words[at : at + 4]]
    return next((n for n in range(len(ahead), 0, -1) if "_".join(ahead[:n]) in phrases), 0)


def size(words: Iterable[Token]) -> int:
    return sum(token.spaced and token.pos != "PUNCT" for token in words)


def content(words: Iterable[Token]) -> int:
    return sum(token.is_content for token in words)


def trimmed(words: Words) -> Words:
    """Without the punctuation that only parted it from its neighbours."""
    kept = [i for i, token in enumerate(words) if token.text.strip(",;:.!-–—•*…\\")]
    if not kept:
        return []
    first = kept[0] - (kept[0] > 0 and words[kept[0] - 1].text == "-" and words[kept[0]].text[0].isdigit())
    if len(kept) > 1 and words[kept[-1]].text in "«¡¿" and kept[-2] + 1 < kept[-1]:
        kept.pop()  # after the full stop, it opens the next sentence
    return [replace(words[first], spaced=True), *words[first + 1 : kept[-1] + 1]]


def written(words: Iterable[Token]) -> str:
    text = ""
    for token in words:
        elided = text.endswith(("'", "’")) and not text.endswith(("s'", "s’"))
        text += " " * (token.spaced and not elided) + token.text
    return text.strip()


def capitalised(text: str) -> str:
    """A word such as "mRNA" keeps its spelling."""
    return text[:1].upper() + text[1:] if not text[1:2].isupper() else text
