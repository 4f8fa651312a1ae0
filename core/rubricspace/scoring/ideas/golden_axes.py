"""A golden summary's ideas as axes, for a rubric that has none."""

import re
from collections.abc import Sequence

import numpy as np

from rubricspace.errors import InputError
from rubricspace.rubric import MAX_AXES, Axis
from rubricspace.rubric.point_notes import replace_notes
from rubricspace.text import get_language, sentences, tokenize


def ideas_of(texts: Sequence[str], language: str) -> list[Axis]:
    """One axis for each sentence of the first text, sharing ten points. Other texts add examples."""
    stop = get_language(language).stop_words
    own, *others = map(_claims, texts)
    size = -(-len(own) // MAX_AXES) or 1
    ideas: dict[tuple[str, ...], list[str]] = {}
    for start in range(0, len(own), size):
        sentence = " ".join(own[start : start + size])
        words = tokenize([sentence]).words
        telling = tuple(word for word in words if word not in stop)
        if telling or len(own) == 1:
            ideas.setdefault(telling or tuple(words), [sentence])
    if not ideas:
        raise InputError("The golden summary has no usable word. Write it out in full, or add an axis.")
    stems = [set(get_language(language).stems(words)) for words in ideas]
    for sentence in (s for other in others for s in other):
        said = set(get_language(language).stems(tokenize([sentence]).words))
        list(ideas.values())[int(np.argmax([len(said & idea) / len(idea) for idea in stems]))].append(
            sentence
        )
    return [
        Axis(name=f"Idea {number}", points=10 / len(ideas), descriptors=words, examples=tuple(examples))
        for number, (words, examples) in enumerate(ideas.items(), 1)
    ]


def _claims(text: str) -> list[str]:
    """A text's sentences, without notes such as "(2 points)", list numbers and headings."""
    text, _ = replace_notes(text, "")
    pieces = [span.of(text).strip("-•*– \n") for span in sentences(text)]
    return [
        piece for piece in pieces if piece[-1:] != ":" and not re.fullmatch(r"\W*\d{1,2}[.)]", piece)
    ] or pieces
