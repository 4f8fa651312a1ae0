"""HanTa's tags and lemmas for English, German and Dutch."""

from functools import cache, lru_cache
from typing import Any

from rubricspace.bundled import package_file
from rubricspace.grammar.lexicon import is_known, listed

_FILES = {"en": "morphmodel_en.pgz", "de": "morphmodel_ger.pgz", "nl": "morphmodel_dutch.pgz"}
_LONGEST_WORD = 40  # letters; HanTa's time grows with the square of a word's length


@cache
def load(language: str) -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    # The path is absolute because HanTa would first unpickle a file of that name in the working folder.
    tagger = HanoverTagger(str(package_file("HanTa", _FILES[language])))
    tagger.analyze_forward = lru_cache(50_000)(tagger.analyze_forward)
    return tagger


def tags(words: list[str], language: str) -> list[str]:
    """Of a sentence, in the tag set of the language's model: CLAWS5, STTS or CGN."""
    return list(load(language).tag_sent([_last_part(word) for word in words], taglevel=0))


@lru_cache(50_000)
def lemma(noun: str, tag: str, language: str) -> str:
    """The dictionary form of a noun that has this tag."""
    part = _last_part(noun)
    base: str = load(language).analyze(part, tag)[0] or part
    base = part[0] + base[1:] if part[0].lower() == base[0].lower() else base
    return noun[: -len(part)] + _checked(part, base, language)


def _last_part(word: str) -> str:
    """The part of a hyphenated word that decides its class and takes its ending."""
    return (word.rpartition("-")[2] or word)[-_LONGEST_WORD:]


def _checked(word: str, guess: str, language: str) -> str:
    """HanTa cuts too much ("specie", "giraff"), and the dictionary takes "meeting" for a verb."""
    if not is_known(word, language):
        return guess
    found = listed(word, language)
    if found.lower() == word.lower():
        return found if language == "de" else word
    if guess.lower() != word.lower() and is_known(guess, language):
        return guess
    return found if language != "en" or word.lower().endswith("s") else guess
