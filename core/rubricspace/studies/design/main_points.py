"""Choose the ideas of a draft from the source alone: the main point of each stretch of it."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints, unit_rows
from rubricspace.grammar.tokens import Token, grammar_of, phrase_at, size
from rubricspace.studies.design.claims import Claim, claims_by_sentence
from rubricspace.studies.design.ideas import Idea
from rubricspace.studies.design.passages import SOURCE, Material
from rubricspace.studies.design.topics import cut

_MOST = 7
_TRIED = 10  # sentences of a stretch, as its statement
_BEFORE = 3  # sentences, in which to find what a pronoun stands for
_PRIOR = 3  # words; so that a short lead-in does not pass for a main point
_FULL = 7  # telling words; with fewer, a sentence may only announce a point: "The effects were serious."
_WEAK = 0.7  # a first stretch whose best claim is worth less than this share of the others' only leads in
_EXAMPLE = re.compile(r"for (example|instance)|\be\.g\.|ejemplo|exempl[eo]|esempio|beispiel|voorbeeld", re.I)
_SPEECH = re.compile(r'^["“„«»—–]|[?!]|[.,] ?["”“«»]')
# What a claim gains or loses, beside the 1 of having enough to tell. A stretch's first sentence often only
# leads in, and its last often only comments.
_CENTRAL, _RECURRING, _EXPLAINS = 0.25, 0.8, 0.3
_THIN = -0.4  # "The lion roared" is near everything in a story of a lion
_ILLUSTRATES, _PARTICULAR, _REPORTS, _FAULT, _FIRST, _LAST = -0.5, -0.15, -0.3, -0.25, -0.1, -0.35


def _stretches(material: Material, count: int | None) -> list[Bools]:
    """The source's topics. By default they are its paragraphs, unless those are very few or many."""
    usable = material.useful & (material.origins == SOURCE)
    told = usable & np.array([_is_told(passage) for passage in material.passages], bool)
    rows = np.flatnonzero(told if told.any() else usable)
    if not len(rows):
        return []
    paragraphs = np.unique(material.opens.cumsum()[rows], return_inverse=True)[1]
    if not count and 3 <= paragraphs.max() + 1 <= min(_MOST + 1, len(rows) / 2):
        return [
            np.isin(np.arange(len(material.passages)), rows[paragraphs == each])
            for each in np.unique(paragraphs)
        ]
    topics = cut(material, rows, count or _usual_count(material, rows))
    return [topics == topic for topic in range(topics.max() + 1)]


def _is_told(sentence: Claim) -> bool:
    """It is no question, outcry or line of dialogue, nor the "he shouted" after one."""
    return size(sentence.words) > 2 and not _SPEECH.search(sentence.text)


def _usual_count(material: Material, rows: Ints) -> int:
    return int(np.clip(round(material.terms.counts[rows].sum() ** 0.5 / 3), 1, _MOST))


@lru_cache(maxsize=4)  # the checks ask after every edit
def main_points(material: Material, question: str, count: int | None = None) -> Sequence[Idea]:
    """Unless a `count` is asked for, a first stretch that only leads in has none."""
    subject = unit_rows(material.vectors.sum(axis=0)) + unit_rows(material.space.project([question]))[0]
    stretches = _stretches(material, count)
    aims = [unit_rows(material.vectors[members].sum(axis=0)) + subject for members in stretches]
    tried = [
        np.flatnonzero(members)[np.argsort(-material.vectors[members] @ aim, kind="stable")[:_TRIED]].tolist()
        for members, aim in zip(stretches, aims, strict=True)
    ]
    claims = _claims_at(material, {row for rows in tried for row in rows})
    found = []
    for members, aim, rows in zip(stretches, aims, tried, strict=True):
        if own := [(claim, row) for row in rows for claim in claims[row]]:
            worth = _worth(material, members, aim, own)
            found.append((float(worth.max()), Idea(own[int(worth.argmax())][0], members)))
    leads_in = not count and len(found) > 2 and found[0][0] < _WEAK * np.median([worth for worth, _ in found])
    return [idea for _, idea in found[int(leads_in) :]]


def _worth(material: Material, members: Bools, aim: Floats, claims: Sequence[tuple[Claim, int]]) -> Floats:
    rows = np.flatnonzero(members).tolist()
    places = {rows[0]: _FIRST, rows[-1]: _LAST} if len(rows) > 2 else {}
    worth = _CENTRAL * unit_rows(material.space.project([claim.text for claim, _ in claims])) @ aim
    worth += [places.get(row, 0) + _substance(claim, material) for claim, row in claims]
    return np.asarray(worth)


def _substance(claim: Claim, material: Material) -> float:
    """A main point says much, gives reasons, and uses words that the source comes back to.

    An example uses words of its own, above all names and numbers.
    """
    words, grammar, terms = claim.words, claim.grammar, material.terms
    recurs = terms.counts.sign().sum(axis=0) > 1
    own = material.holds(claim.text) & (terms.weights > 0)
    links = grammar.causes - {"as"} | grammar.results
    explains = any(phrase_at(words, at, links) for at in range(len(words)))
    particulars = sum(
        token.pos in ("PROPN", "NUM")
        and token.pos != before.pos
        and not recurs[material.holds(token.text)].any()
        for before, token in zip([Token(""), *words], words, strict=False)
    )
    return float(
        min(own.sum() / _FULL, 1)
        + _FAULT * claim.faults
        + _THIN * (own.sum() <= _FULL / 2)
        + _RECURRING * recurs[own].sum() / (own.sum() + _PRIOR)
        + _REPORTS * any(token.word in grammar.language.reporting for token in words)
        + _EXPLAINS * explains
        + _ILLUSTRATES * bool(_EXAMPLE.search(claim.text))
        + _PARTICULAR * min(particulars, 2)
    )


def _claims_at(material: Material, rows: set[int]) -> dict[int, list[Claim]]:
    """The claims of some sentences, each read after the few before it that are no dialogue."""
    grammar, is_source = grammar_of(material.terms.language), material.origins == SOURCE
    before = {at for row in rows for at in range(max(row - _BEFORE, 0), row) if is_source[at]}
    read = sorted(rows | {at for at in before if _is_told(material.passages[at])})
    return dict(zip(read, claims_by_sentence(map(material.tagged, read), grammar), strict=True))
