"""Where a text falls apart, and which two concepts to connect, in the writer's language."""

import tomllib
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from rubricspace.cohesion.maps import Concept, ConceptMap
from rubricspace.spaces import word_features
from rubricspace.text import Span

_ADVISED = 3  # gaps
_QUOTED = 8  # words of a sentence


@dataclass(frozen=True)
class MissingLink:
    """A fragment that stands apart: a concept of it, in its sentence, and one of the main fragment."""

    sentence: Span
    concept: Concept
    partner: Concept


def missing_links(concept_map: ConceptMap, astray: Sequence[Span] = ()) -> list[MissingLink]:
    """A gap for each of the largest fragments after the main one, among the words that are not `astray`."""
    main, *others = _fragments(concept_map, astray) or [[]]
    starts = [sentence.start for sentence in concept_map.sentences]
    found = []
    for fragment in others[:_ADVISED]:
        concept, partner = _closest(fragment, main, concept_map.language)
        sentence = concept_map.sentences[bisect_right(starts, concept.spans[0].start) - 1]
        found.append(MissingLink(sentence, concept, partner))
    return found


def _fragments(concept_map: ConceptMap, astray: Sequence[Span]) -> list[list[Concept]]:
    if not astray:
        return concept_map.fragments

    def kept(concept: Concept) -> Concept:
        return replace(concept, spans=tuple(span for span in concept.spans if not span.overlaps(astray)))

    groups = ([each for each in map(kept, fragment) if each.spans] for fragment in concept_map.fragments)
    return list(filter(None, groups))


def _closest(fragment: list[Concept], main: list[Concept], language: str) -> tuple[Concept, Concept]:
    """The pair nearest in meaning, favouring telling words that the text dwells on."""
    words = [concept.label.lower() for concept in fragment + main]
    vectors, n = word_features.meaning(words), len(fragment)
    weights = word_features.rarity(words, language) * np.log1p([len(c.spans) for c in fragment + main]) ** 0.5
    fit = (vectors[:n] @ vectors[n:].T + 0.3) * np.outer(weights[:n], weights[n:])
    i, j = np.unravel_index(fit.argmax(), fit.shape)
    return fragment[i], main[j]


@cache
def phrases(language: str) -> dict[str, str]:
    """Everything that a map says to a writer."""
    return dict(tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))[language])


def advice(concept_map: ConceptMap, speak: str = "en", astray: Sequence[Span] = ()) -> list[str]:
    """A verdict, then a sentence for each of the largest gaps. They quote the writer: show them as text.

    Stretches that are `astray`, such as asides and lists of words, are neither tied in nor praised.
    Nor is a single sentence, which always hangs together.
    """
    say, count = phrases(speak), len(concept_map.fragments)
    is_trivial = count == 1 and len(concept_map.sentences) < 2 and not concept_map.paragraph
    if is_trivial or sum(map(len, _fragments(concept_map, astray))) < 2:
        return [say["empty"]]
    verdict = "paragraph_" * bool(concept_map.paragraph) + ("whole" if count == 1 else "apart")
    return [
        say[verdict].format(count=count, number=concept_map.paragraph),
        *(
            say["gap"].format(
                quote=opening(link.sentence.of(concept_map.text)),
                concept=link.concept.label[:40],
                partner=link.partner.label[:40],
            )
            for link in missing_links(concept_map, astray)
        ),
    ]


def opening(sentence: str) -> str:
    """The first few words."""
    words = sentence.split()
    quote = " ".join(words[:_QUOTED])[:80]
    return quote.rstrip(".") if quote == " ".join(words) else quote.rstrip(",;:") + "…"
