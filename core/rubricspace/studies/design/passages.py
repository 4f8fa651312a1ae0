"""An assignment's golden summaries and source, cut into passages that each state about one idea."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints, unit_rows
from rubricspace.cohesion.grammar.words import split
from rubricspace.rubric import Axis, Rubric
from rubricspace.spaces import Space, default_space
from rubricspace.studies.design.terms import Terms, find_terms
from rubricspace.text import Gap, get_language, tokenize
from rubricspace.text.languages import content_stems

SOURCE = -1  # the origin of a passage that is not from a golden summary
_FEW_SENTENCES = 4  # a golden summary with fewer is cut into clauses
_CLAUSE_WORDS = 3  # the least words of meaning in a clause
_SOURCE_WEIGHT = 0.25  # of a use of a word in the source, beside one in a golden summary


@dataclass(frozen=True, eq=False)
class Material:
    passages: list[str]
    origins: Ints  # the golden summary that each passage is from, or SOURCE
    opens: Bools  # whether it opens a paragraph
    terms: Terms
    asked: Bools  # for each term, whether the question uses it
    space: Space
    vectors: Floats  # (passages, dimensions), of length 1

    @cached_property
    def everywhere(self) -> Bools:
        """For each term, whether it is in too many passages to point to one idea."""
        return np.asarray(self.terms.counts.sign().sum(axis=0) > max(0.4 * len(self.passages), 5))

    def nearness(self, axes: Sequence[Axis]) -> Floats:
        """(passages, axes): cosines, once what all passages have in common is taken out."""
        texts = [". ".join([axis.name, *axis.descriptors, *axis.examples]) for axis in axes]
        vectors = unit_rows(self.space.project(texts))
        return self.distinctive(self.vectors) @ self.distinctive(vectors).T * vectors.any(axis=1)

    def distinctive(self, vectors: Floats) -> Floats:
        return unit_rows(vectors - self.vectors.sum(axis=0) / (len(self.vectors) + 1))

    def keyness(self, members: Bools) -> Floats:
        """For each term, its merit as a descriptor of the passages `members`.

        A good one is used often there and seldom elsewhere, is uncommon in the language, means something
        like the words around it, and is not given away by the question.
        """
        terms, weights = self.terms, np.where(self.origins == SOURCE, _SOURCE_WEIGHT, 1)
        uses = terms.counts.sign().T
        inside, total = uses @ (weights * members), uses @ weights
        mass = inside * terms.weights
        centre = mass @ terms.meanings
        similarity = (terms.meanings @ centre - mass).clip(0) / (np.linalg.norm(centre) or 1)
        telling = np.minimum(terms.weights, 0.8) * (1 + 0.4 * terms.nouns) * np.where(self.asked, 0.3, 1)
        telling[self.everywhere] = 0
        return np.asarray(inside**1.25 * (inside / total) ** 0.6 * np.sqrt(similarity + 0.1) * telling)


def material_of(rubric: Rubric) -> Material:
    return _material(Rubric(**rubric.model_dump(include={"language", "question", "source", "golden"})))


@lru_cache(maxsize=4)
def _material(rubric: Rubric) -> Material:
    passages, origins, opens = [], [], []
    for origin, text in [*enumerate(rubric.golden), (SOURCE, rubric.source)]:
        for passage, opening in _passages(text, rubric.language, clauses=origin != SOURCE):
            passages.append(passage)
            origins.append(origin)
            opens.append(opening)
    space = default_space(rubric)
    terms, vectors = find_terms(passages, rubric.language), unit_rows(space.project(passages))
    asked = np.isin(terms.stems, list(content_stems(rubric.question, rubric.language)))
    return Material(passages, np.array(origins, int), np.array(opens, bool), terms, asked, space, vectors)


def _passages(text: str, code: str, *, clauses: bool) -> Iterator[tuple[str, bool]]:
    """Each sentence on one line, and whether it opens a paragraph. With `clauses`, a short text's are cut."""
    sentences, end = split(text, code), 0
    paragraph = "\n\n" if "\n\n" in text else "\n"
    for words in sentences:
        sentence = " ".join(text[words[0].start : words[-1].end].split())
        parts = _clauses(sentence, code) if clauses and len(sentences) < _FEW_SENTENCES else [sentence]
        for place, part in enumerate(parts):
            yield part, not place and paragraph in text[end : words[0].start]
        end = words[-1].end


def _clauses(sentence: str, code: str) -> Iterator[str]:
    """Cut at commas and conjunctions, wherever both sides have enough to say."""
    language, tokens = get_language(code), tokenize([sentence])
    before = np.cumsum([0, *~tokens.among(language.stop_words)[tokens.ids]])
    joints = (tokens.gaps == Gap.COMMA) | tokens.among(language.coordinators)[tokens.ids]
    first = start = 0
    for joint in np.flatnonzero(joints).tolist():
        if min(before[joint] - before[first], before[-1] - before[joint]) >= _CLAUSE_WORDS:
            yield sentence[start : tokens.starts[joint]].rstrip(" ,;:(-–—")
            first, start = joint, tokens.starts[joint]
    yield sentence[start:]
