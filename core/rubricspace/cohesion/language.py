"""Which language a text is read in."""

from collections.abc import Sequence

from rubricspace.spaces import Space
from rubricspace.text import LANGUAGES, get_language, language_of, tokenize
from rubricspace.text.languages import frequencies

_SHORT = 400  # characters; small words alone cannot tell the language of less
_LEAD = 0.7  # in Zipf frequency, by which another language must beat the expected one on the average word
_FEWEST = 3  # words that can overrule an expected language


def chosen_language(texts: Sequence[str | None], named: str | None, space: Space | None = None) -> str:
    """The language that is named, else the space's, else the one that the texts seem to be in."""
    if named or space:
        return get_language(named or (space.language if space else "")).code
    given = [text for text in texts if isinstance(text, str)]
    return own_language(" ".join(given)) if sum(map(len, given)) < _SHORT else language_of(given)


def own_language(text: str, expected: str | None = None) -> str:
    """The language of one text, which is `expected` unless it is clearly in another."""
    if len(text) >= _SHORT:
        return language_of([text], expected)
    if expected:  # a name says nothing against it
        text = " ".join(word for word in text.split() if not word.istitle())
    words = [word for word in tokenize([text]).words if word.isalpha()]
    if len(words) < (_FEWEST if expected else 1):
        return expected or "en"
    lists = {code: frequencies(code, "small") for code in LANGUAGES}  # all load faster than one large list
    fits = {code: sum(zipf.get(word, 0) for word in words) / len(words) for code, zipf in lists.items()}
    fits[expected or "en"] += _LEAD if expected else 0.1
    return max(fits, key=fits.__getitem__)
