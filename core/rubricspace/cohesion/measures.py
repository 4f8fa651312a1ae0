"""The measures of one text's cohesion, syntax and vocabulary. An undefined measure is NaN."""

from collections import defaultdict
from functools import reduce
from itertools import accumulate, pairwise
from operator import or_

import numpy as np

from rubricspace.arrays import Floats, unit_rows
from rubricspace.cohesion.analysers import ROOT, Sentence
from rubricspace.cohesion.maps import ConceptMap
from rubricspace.cohesion.relations import Statement


def structure(whole: ConceptMap) -> dict[str, float]:
    return {
        "fragments": len(whole.fragments),
        "concepts": len(whole.concepts),
        "relations": len(whole.relations),
    }


def argument_overlap(statements: list[Statement]) -> dict[str, float]:
    """The share of neighbouring pairs of sentences, and of all pairs, with a concept in common."""
    concepts, n = [statement.concepts for statement in statements], len(statements)
    if n < 2:
        return {}
    homes: dict[str, int] = defaultdict(int)  # a bit for each sentence that has the concept
    for i, keys in enumerate(concepts):
        for key in keys:
            homes[key] |= 1 << i
    partners = sum(reduce(or_, map(homes.__getitem__, keys)).bit_count() - 1 for keys in concepts if keys)
    return {
        "adjacent_argument_overlap": sum(bool(a & b) for a, b in pairwise(concepts)) / (n - 1),
        "text_argument_overlap": partners / (n * (n - 1)),
    }


def semantic_overlap(vectors: Floats) -> dict[str, float]:
    """The mean cosine of neighbouring pairs, and of all pairs, of (sentences, dimensions) vectors."""
    units = unit_rows(vectors[vectors.any(axis=1)].astype(float))
    n, total = len(units), units.sum(axis=0)
    if n < 2:
        return {}
    return {
        "adjacent_semantic_overlap": float((units[1:] * units[:-1]).sum() / (n - 1)),
        "text_semantic_overlap": float((total @ total - n) / (n * (n - 1))),
    }


def diversity(words: list[str]) -> dict[str, float]:
    """Guiraud's index: distinct words over the root of all words."""
    return {"root_ttr": len(set(words)) / len(words) ** 0.5} if words else {}


def syntax(sentences: list[Sentence]) -> dict[str, float]:
    """The mean of each sentence's longest dependency, and complex nominals per clause."""
    if not sentences:
        return {}
    clauses = sum(max(1, sum(word.finite for word in sentence)) for sentence in sentences)
    return {
        "longest_dependency": float(np.mean([_longest_dependency(sentence) for sentence in sentences])),
        "complex_nominals": sum(map(_complex_nominals, sentences)) / clauses,
    }


def _longest_dependency(sentence: Sentence) -> int:
    """In words, counting both ends and no punctuation."""
    places = list(accumulate(int(word.pos != "PUNCT") for word in sentence))
    arcs = ((i, word.head) for i, word in enumerate(sentence) if word.head != ROOT and word.pos != "PUNCT")
    return 1 + max((abs(places[i] - places[head]) for i, head in arcs), default=0)


def _complex_nominals(sentence: Sentence) -> int:
    """Nouns with an adjective, possessor, phrase or clause of their own, and verbs that are subjects."""
    described = {word.head for word in sentence if word.role == "modifier" and word.head != ROOT}
    verbal = sum(word.is_verb and word.role == "subject" for word in sentence)
    return verbal + sum(sentence[i].is_noun for i in described)
