"""Find descriptors that do little or no work."""

from dataclasses import dataclass

import numpy as np

from rubricspace.rubric import Axis, Rubric
from rubricspace.spaces import Space
from rubricspace.studies.design.passages import Material, material_of
from rubricspace.studies.design.terms import EVERYDAY
from rubricspace.text import get_language, tokenize
from rubricspace.text.languages import is_number
from rubricspace.text.spelling import Speller


@dataclass(frozen=True)
class WeakDescriptor:
    axis: Axis
    descriptor: str
    reason: str
    respelled: str = ""  # the word of the source that was probably meant


def weak_descriptors(rubric: Rubric, space: Space) -> list[WeakDescriptor]:
    """The descriptors that `space` does not know, and those too common to tell one idea from another."""
    material, stop = material_of(rubric), get_language(rubric.language).stop_words
    listed = [(axis, word) for axis in rubric.axes + rubric.misconceptions for word in axis.descriptors]
    tokens = tokenize(descriptor for _, descriptor in listed)
    known = dict(zip(tokens.words, space.knows(tokens.words), strict=True))
    weak = []
    for i, (axis, descriptor) in enumerate(listed):
        words = [word for word in tokens.of(i) if word not in stop]
        unknown = [w for w in words if not known[w] and not (space.general and is_number(w))]
        if len(words) == 1 and (meant := _meant(words[0], material)):
            weak.append(WeakDescriptor(axis, descriptor, f"may be a slip for “{meant}”", meant))
        elif reason := _unknown(words, unknown, space) or _common(words, material):
            weak.append(WeakDescriptor(axis, descriptor, reason))
    return weak


def _meant(word: str, material: Material) -> str:
    """The word of the material that a rare word, absent from it, nearly spells."""
    terms, language = material.terms, get_language(material.terms.language)
    if is_number(word) or language.stems([word])[0] in terms.stems:
        return ""
    spellings = {part.lower(): part for wording in terms.wordings for part in wording.split()}
    meant = Speller(list(spellings), language).mend(word, language.zipf([word])[0])
    return spellings[meant] if meant != word else ""


def _unknown(words: list[str], unknown: list[str], space: Space) -> str:
    if not unknown:
        return ""
    if space.general:
        return "is not in the dictionary or in your texts: check its spelling"
    return (
        "is unknown to this space and earns nothing"
        if unknown == words
        else "is partly unknown to this space"
    )


def _common(words: list[str], material: Material) -> str:
    terms, language = material.terms, get_language(material.terms.language)
    if not words:
        return "is too common and earns nothing"
    if len(words) > 1:
        return ""
    if language.zipf(words)[0] >= EVERYDAY and not is_number(words[0]):
        return "is so common that almost any answer may use it"
    everywhere = material.everywhere[np.isin(terms.stems, language.stems(words))].any()
    return "runs through the whole text, so it points to no one idea" if everywhere else ""
