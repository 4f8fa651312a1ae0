"""Mend misspellings of one letter: towards some given words, or towards any common word."""

from collections.abc import Sequence
from functools import lru_cache
from string import ascii_lowercase

from rubricspace.text.languages import Language, get_language
from rubricspace.text.words import fold

_RARE = 2.7  # Zipf frequency; the lists hold common misspellings up to about here
_COMMONER = 2.3  # how much commoner, in powers of ten, the correction must be
MISSPELT = 2.5  # a word rarer than this may be meant for one of a `Speller`'s
_LONGEST_MENDED = 30


class Speller:
    """Mends towards some lower-case words, such as a rubric's. Of several that fit, the first wins."""

    def __init__(self, words: Sequence[str], language: Language) -> None:
        self._language = language
        self._unaccented = {fold(word): word for word in reversed(words)}
        self._near = {
            key: word for word in reversed(words) if len(word) > 3 for key in _deletions(fold(word))
        }

    def mend(self, word: str, zipf: float) -> str:
        """The word that was meant, or else `word` itself, whose frequency is `zipf`."""
        plain = fold(word)
        if plain in self._unaccented:
            return self._unaccented[plain]
        if zipf < MISSPELT and len(plain) > 2:
            meant = next((self._near[key] for key in _deletions(plain) if key in self._near), word)
            # A misspelling is far rarer than the word that was meant; "alkane" is as common as "alkene".
            if meant is word or not zipf or self._language.zipf([meant])[0] > zipf + 0.7:
                return meant
        return word


def _deletions(word: str) -> list[str]:
    """A word, and the word less each letter. Two words that share one of these are about one edit apart."""
    if not word.isalpha() or len(word) > _LONGEST_MENDED:
        return []
    return [word, *(word[:i] + word[i + 1 :] for i in range(len(word)))]


@lru_cache(100_000)
def correct(word: str, code: str) -> str:
    """The far commoner word that a rare lower-case word is one edit away from, or else the word itself."""
    language = get_language(code)
    if not (4 <= len(word) <= 25 and word.isalpha()) or (own := language.zipf([word])[0]) >= _RARE:
        return word
    edits = _edits(word, ascii_lowercase + language.accented)
    common = language.zipf(edits)
    return edits[common.argmax()] if common.max() >= max(own + _COMMONER, _RARE) else word


def _edits(word: str, letters: str) -> list[str]:
    """Every word with a letter dropped, swapped with the next, added or replaced."""
    cuts = [(word[:i], word[i:]) for i in range(len(word) + 1)]
    return [
        *(head + tail[1:] for head, tail in cuts),
        *(head + tail[1::-1] + tail[2:] for head, tail in cuts),
        *(head + letter + tail[skip:] for head, tail in cuts for letter in letters for skip in (0, 1)),
    ]
