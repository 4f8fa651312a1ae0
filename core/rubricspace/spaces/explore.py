"""Questions to ask of a space."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from rubricspace.arrays import Floats, unit_rows
from rubricspace.errors import InputError
from rubricspace.rubric import Rubric
from rubricspace.spaces.catalogue import JOINED
from rubricspace.spaces.space import Space
from rubricspace.text import get_language, tokenize
from rubricspace.text.languages import is_number

_COMMON_WORDS = 15_000  # a general space knows any word, so it is searched through these and its tables
_UNRELATED = 0.005  # a cosine under this shows as 0.00, and makes no neighbour


@dataclass(frozen=True)
class Vocabulary:
    """How much of some texts' words a space knows, stop words and numbers aside. NaN if there are none."""

    share_of_uses: float
    share_of_words: float
    unknown: pd.DataFrame  # word, uses; the most used first

    @property
    def summary(self) -> str:
        if np.isnan(self.share_of_uses):
            return "The answers hold no words to look up."
        # Rounded down, so that 100% means every word.
        uses, words = (int(100 * share) for share in (self.share_of_uses, self.share_of_words))
        return f"The space knows {uses}% of all words written, and {words}% of the distinct ones."


def nearest_words(space: Space, text: str, count: int = 15) -> pd.DataFrame:
    """The words (word, cosine, part) nearest to a word or phrase, one for each stem and none of its own.

    General vectors put a rare word beside those that are spelled like it. So where the space's own text
    has every telling word, the `part` that is searched is that "text", and otherwise the "whole" space.
    """
    own = _own_text(space, text)
    space, part = own or space, "text" if own else "whole"
    language, (words, vectors) = get_language(space.language), _candidates(space)
    cosines = vectors @ _direction(space, text)
    top = np.argsort(-cosines, kind="stable")[: 20 * count + 100]
    found = pd.DataFrame({"word": [words[i] for i in top], "cosine": cosines[top].astype(float)})
    stems = pd.Series(language.stems(list(found.word)))
    fresh = ~stems.duplicated() & ~stems.isin(language.stems(tokenize([text]).words))
    return found[fresh & (found["cosine"] >= _UNRELATED)].head(count).reset_index(drop=True).assign(part=part)


def similarity(space: Space, first: str, second: str) -> float:
    """The cosine of two texts."""
    return float(np.clip(_direction(space, first) @ _direction(space, second), -1, 1))


def singular_values(space: Space) -> pd.DataFrame:
    """The singular values (dimension, value) of the space's last LSA table. Imported vectors have none."""
    spectra = [table.singular_values for table in space.tables if len(table.singular_values)]
    values = spectra[-1] if spectra else np.zeros(0)
    return pd.DataFrame({"dimension": np.arange(1, len(values) + 1), "value": values})


def known_vocabulary(space: Space, texts: Iterable[str | None]) -> Vocabulary:
    tokens = tokenize(text or "" for text in texts)
    uses = np.bincount(tokens.ids, minlength=len(tokens.words))
    words = pd.DataFrame({"word": tokens.words, "uses": uses, "known": space.knows(tokens.words)})
    aside = [*get_language(space.language).stop_words, *filter(is_number, tokens.words)]
    words = words[~tokens.among(aside)]
    unknown = words[~words.known].sort_values(["uses", "word"], ascending=[False, True], ignore_index=True)
    share = float(np.average(words.known, weights=words.uses)) if len(words) else np.nan
    return Vocabulary(share, float(words.known.mean()), unknown[["word", "uses"]])


def rubric_vocabulary(rubric: Rubric, space: Space) -> Vocabulary:
    """How much a space knows of the words that say what the rubric's ideas are."""
    worded = [text for axis in rubric.axes for text in axis.descriptors or axis.examples]
    return known_vocabulary(space, worded or rubric.golden)


def reach_note(rubric: Rubric, space: Space) -> str:
    """What a result does not owe to the space that it names, or nothing."""
    if space.name == "default" or not space.tables:
        return ""
    name = space.name.removeprefix(JOINED)
    known = rubric_vocabulary(rubric, Space(name, space.language, space.tables[-1:])).share_of_words
    if not known < 1:
        return ""
    rest = (
        "For the others, scores rest on general word vectors and spelling."
        if space.general
        else "Meaning and Coverage find the others by their stems alone. The published methods ignore them."
    )
    return f'The space "{name}" has {int(100 * known)}% of the rubric\'s words. {rest}'


def _own_text(space: Space, text: str) -> Space | None:
    """The last of a general space's tables that knows all of a text's telling words, as a space alone."""
    stop_words = get_language(space.language).stop_words
    words = [word for word in tokenize([text]).words if word not in stop_words]
    parts = (Space(space.name, space.language, (table,)) for table in reversed(space.tables))
    return next((part for part in parts if part.knows(words).all()), None) if space.general else None


def _direction(space: Space, text: str) -> Floats:
    vector = space.project([text])[0]
    if not vector.any():
        raise InputError(f'The space knows no telling word in "{text.strip()[:60]}". Try other words.')
    return unit_rows(vector)


@lru_cache(maxsize=2)
def _candidates(space: Space) -> tuple[list[str], Floats]:
    words = [word for table in space.tables for word in table.words or table.terms]
    if space.general:
        from wordfreq import top_n_list

        listed = words[: 2 * _COMMON_WORDS] + top_n_list(space.language, _COMMON_WORDS)
        words = [word for word in dict.fromkeys(listed) if word.isalpha()]
    vectors, weights = space.embed(words)
    usable = np.flatnonzero(weights > 0)
    return [words[i] for i in usable.tolist()], unit_rows(vectors[usable])
