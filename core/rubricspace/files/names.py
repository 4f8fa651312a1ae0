"""How alike two students' names are."""

import re
import unicodedata
from difflib import SequenceMatcher
from enum import IntEnum
from functools import lru_cache


class Likeness(IntEnum):
    UNRELATED = 0
    ONE_WORD = 1  # Maria Lopez and Maria Chen
    SURNAME = 2  # Robert Fox and Bob Fox
    TYPO = 3  # Sam Müller and Samuel Mueller
    SAME = 4  # Zoë Abernath, "ABERNATH, Zoe", Zoe M. Abernath and Canvas's "abernathzoë"


@lru_cache(maxsize=65536)
def name_words(name: str) -> tuple[str, ...]:
    """In lower case and without accents, the surname last."""
    plain = re.sub(r"[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", given_name_first(name)))
    return tuple(re.findall(r"[^\W_]+", plain.casefold()))


def given_name_first(name: str) -> str:
    surname, _, given = name.partition(",")
    return f"{given.strip()} {surname}".strip()


def name_key(name: str) -> str:
    """Equal for "Zoë Abernath" and "ABERNATH, Zoe"."""
    return " ".join(sorted(name_words(name)))


def is_full_name(name: str) -> bool:
    return sum(len(word) > 1 and word.isalpha() for word in name_words(name)) > 1


def spells_out(name: str, joined: str) -> bool:
    """Whether `joined` is this name as Canvas puts it in a file's name: "abernathzoë"."""
    words, letters = name_words(name), "".join(name_words(joined))
    is_one_word = len(name_words(joined)) == 1 and joined == joined.lower()
    return is_one_word and len(words) > 1 and _run_together(words, letters)


def likeness(one: str, other: str) -> Likeness | None:
    """None if either has no name."""
    first, second = sorted((name_words(one), name_words(other)), key=len)
    if not first:
        return None
    if _all_in(first, second) or (len(first) == 1 and _run_together(second, first[0])):
        return Likeness.SAME
    if all(any(_is_typo(word, each) for each in second) for word in first) and len(first[0]) > 1:
        return Likeness.TYPO
    if set(first).isdisjoint(second):
        return Likeness.UNRELATED
    return Likeness.SURNAME if first[-1] == second[-1] and first[-1].isalpha() else Likeness.ONE_WORD


def _all_in(fewer: tuple[str, ...], more: tuple[str, ...]) -> bool:
    """A middle name may be missing, and a name may be an initial."""
    known = {*more, *(word[0] for word in more if word.isalpha())}
    return known.issuperset(fewer) and not set(fewer).isdisjoint(more)


def _run_together(words: tuple[str, ...], letters: str) -> bool:
    for word in sorted(words, key=len, reverse=True):
        if word not in letters and len(word) > 1:
            return False
        letters = letters.replace(word, "", 1)
    return not letters or (len(words) > 1 and sum(map(len, words)) > 5)


def _is_typo(one: str, other: str) -> bool:
    if one[0] != other[0] or not (one.isalpha() and other.isalpha()):
        return one == other
    return one.startswith(other) or other.startswith(one) or SequenceMatcher(None, one, other).ratio() > 0.75
