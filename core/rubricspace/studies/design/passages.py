"""An assignment's golden summaries and source, as passages: claims of the first, sentences of the second."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints, unit_rows
from rubricspace.grammar.sentences import split
from rubricspace.grammar.tagging import tag, tagged
from rubricspace.grammar.tokens import Words, grammar_of
from rubricspace.models import Reader
from rubricspace.rubric import Axis, Rubric
from rubricspace.spaces import Space, default_space
from rubricspace.studies.design.claims import LISTS, PAIRS, PLAIN, Claim, claims_of
from rubricspace.studies.design.claims.notes import without_total
from rubricspace.studies.design.claims.text import unwrapped
from rubricspace.studies.design.question import Request, request_of
from rubricspace.studies.design.terms import Terms, find_terms
from rubricspace.text.languages import content_stems

SOURCE = -1  # the origin of a passage that is not from a golden summary
_TAGGED = 3000  # words; tagging is slow, so a long source's later words are only told from its small words
_RESTATES = 0.75  # a claim with this share of its words from the question is no idea of its own
_HEADING = re.compile(r"(?m)^(?![-–•*\d])[^\n]{0,70}[^\W\d][ \t]*\r?$")  # a short line with no full stop
_SOURCE_WEIGHT = 0.25  # of a use of a word in the source, beside one in a golden summary


@dataclass(frozen=True, eq=False)
class Material:
    passages: list[Claim]  # of the source, its sentences as they stand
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

    @cached_property
    def useful(self) -> Bools:
        """The passages that neither echo the question nor only announce a list, if a text has any such."""
        terms = self.terms
        announces = np.array([passage.announces for passage in self.passages], bool)
        fresh = (terms.counts @ self.asked < _RESTATES * terms.counts.sum(axis=1)) & ~announces
        noted = np.array([passage.points > 0 for passage in self.passages], bool)
        useful = np.asarray(terms.counts.sum(axis=1) > 0)
        for origin in np.unique(self.origins).tolist():
            own = self.origins == origin
            wanted = noted if (noted & own).sum() > 1 else fresh  # what earns no points is only a remark
            useful &= ~own | wanted | ~(wanted & own).any()
        return useful

    def tagged(self, row: int) -> Words:
        """A passage's words with their classes, even if it lies late in a long source."""
        passage = self.passages[row]
        if any(token.form for token in passage.words):
            return passage.words
        return [token for words in tagged(passage.text, passage.grammar) for token in words]

    def holds(self, text: str) -> Bools:
        """For each term, whether the text uses it."""
        return np.isin(self.terms.stems, list(content_stems(text, self.terms.language)))

    def nearness(self, axes: Sequence[Axis]) -> Floats:
        """(passages, axes): cosines, once what all passages have in common is taken out."""
        texts = [". ".join([axis.name, *axis.descriptors, *axis.examples]) for axis in axes]
        vectors = unit_rows(self.space.project(texts))
        return self.distinctive(self.vectors) @ self.distinctive(vectors).T * vectors.any(axis=1)

    def distinctive(self, vectors: Floats) -> Floats:
        return distinctive(vectors, self.vectors)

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


def distinctive(vectors: Floats, among: Floats | None = None) -> Floats:
    """Without what they, or those `among` which they stand, have in common."""
    among = vectors if among is None else among
    return unit_rows(vectors - among.sum(axis=0) / (len(among) + 1))


def encoded_sentences(texts: Sequence[str], rubric: Rubric) -> Floats | None:
    """The sentence encoder's vectors, if the rubric's method uses it. Nothing is fetched for a draft."""
    reader = Reader(rubric.language)
    return (
        reader.vectors(texts) if rubric.method == "meaning" and reader.models.encoder.is_installed else None
    )


def material_of(rubric: Rubric, least: int = 0) -> Material:
    """A golden summary is cut more finely if it would have fewer than `least` ideas."""
    texts = rubric.model_dump(include={"language", "question", "source", "golden"})
    return _material(Rubric(**texts), least)


@lru_cache(maxsize=16)
def _material(rubric: Rubric, least: int) -> Material:
    rubric = rubric.replace(question=without_total(rubric.question)[0])
    request = request_of(rubric.question, rubric.language)
    rows = [
        (claim, origin, False)
        for origin, text in enumerate(rubric.golden)
        for claim in _ideas(text, rubric, request, least)
    ]
    rows += [
        (sentence, SOURCE, opens) for sentence, opens in _sentences(_prose(rubric.source), rubric.language)
    ]
    passages, space = [row[0] for row in rows], default_space(rubric)
    terms = find_terms([passage.words for passage in passages], grammar_of(rubric.language))
    return Material(
        passages,
        np.array([row[1] for row in rows], int),
        np.array([row[2] for row in rows], bool),
        terms,
        np.isin(terms.stems, list(content_stems(request.text, rubric.language))),
        space,
        unit_rows(space.project([passage.text for passage in passages])),
    )


def _ideas(golden: str, rubric: Rubric, request: Request, least: int) -> list[Claim]:
    for zeal in range(LISTS if request.lists and not rubric.is_summary else PLAIN, PAIRS + 1):
        claims = claims_of(golden, rubric.language, rubric.question, zeal, differences=bool(request.count))
        if len(claims) >= max(least, request.count or 0, 2 * request.lists):
            break
    return claims


def _prose(source: str) -> str:
    """Without its title, byline and headings, unless it is all such lines, as notes and poems are."""
    text = unwrapped(source)
    prose = _HEADING.sub("", text)
    return (
        re.sub(r"\n\s*\n", "\n\n" if "\n\n" in text else "\n", prose)
        if len(prose) > 0.7 * len(text)
        else text
    )


def _sentences(text: str, code: str) -> Iterator[tuple[Claim, bool]]:
    """Each sentence, and whether it opens a paragraph."""
    grammar, paragraph, end, read = grammar_of(code), "\n\n" if "\n\n" in text else "\n", 0, 0
    for words in split(text, code):
        yield (
            Claim(tag(text, words, grammar, quickly=read > _TAGGED), grammar),
            paragraph in text[end : words[0].start],
        )
        end, read = words[-1].end, read + len(words)
