"""The sentence that stands for each idea, and the parts of it that can be stated on their own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Literal

import numpy as np

from rubricspace.arrays import Bools, Floats
from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring.constants import MINOR_WORD, SYNONYM, UNRELATED
from rubricspace.scoring.lexicon import Lexicon
from rubricspace.scoring.sentences import plain
from rubricspace.text import sentences, tokenize
from rubricspace.text.clauses import clauses, unlinked

# Where a statement comes from: the axis's examples, a golden summary, the source, or nowhere.
Origin = Literal["example", "golden", "source", "descriptors"]
# How far a statement is the idea. These are the columns of `constants.WEIGHTS`.
OWN = 0  # the teacher wrote it for this idea
BORROWED = 1  # it stands in for descriptors, and may say more than the idea
GOLDEN = 2  # it is a sentence of the golden summary, in a rubric with no axes


@dataclass(frozen=True, eq=False)
class Wording:
    """One way to put an idea, as the model is asked about it."""

    text: str
    parts: tuple[str, ...]  # its clauses, or none if it makes one claim
    weights: Floats  # (parts or 1, its words) how much each word tells, adding up to 1


@dataclass(frozen=True, eq=False)
class Statement:
    text: str
    origin: Origin
    wordings: tuple[Wording, ...]  # of the statement, then of the other examples
    kind: int = OWN


class Statements:
    def __init__(self, rubric: Rubric, lexicon: Lexicon) -> None:
        self.rubric, self.lexicon = rubric, lexicon
        self.asked = lexicon.read(tokenize([rubric.question])).terms

    def of(self, axes: Sequence[Axis]) -> list[Statement]:
        """Those of the ideas, then of the rubric's misconceptions."""
        ideas = [self._of(axis) for axis in axes]
        held = self.lexicon.holds([each.wordings[0].text if each.wordings else "" for each in ideas])
        ideas = [
            replace(each, wordings=tuple(self._set_apart(wording, held) for wording in each.wordings))
            for each in ideas
        ]
        return ideas + [self._of(axis) for axis in self.rubric.misconceptions]

    def _set_apart(self, wording: Wording, held: Bools) -> Wording:
        """A word that several ideas have tells less of each. `held` is (ideas, the rubric's words)."""
        sharers = (self.lexicon.holds(wording.text.split()) @ held.T).sum(axis=1).clip(1)
        return replace(wording, weights=wording.weights / sharers / (wording.weights / sharers).sum())

    def _of(self, axis: Axis) -> Statement:
        language = self.lexicon.language
        if axis in self.rubric.misconceptions:  # it is wrong whoever is said to hold it
            claims = (self._reported(text, language.reporting) or text for text in axis.examples)
            wordings = tuple(self._wording(text, ()) for text in claims)
            return Statement("".join(axis.examples[:1]), "example" if wordings else "descriptors", wordings)
        if axis.examples:
            # "The trial showed that X" is also stated by X.
            facts = filter(None, (self._reported(text, language.proving) for text in axis.examples))
            said = axis.examples[0], *(self.own_part(axis.id, text) for text in axis.examples[1:]), *facts
            wordings = tuple(self._wording(text, clauses(_sentence(text), language)) for text in said)
            if self.rubric.axes:
                return Statement(axis.examples[0], "example", wordings)
            return Statement(axis.examples[0], "golden", wordings, GOLDEN)
        places: list[tuple[Origin, Sequence[str]]] = [
            ("golden", self.rubric.golden),
            ("source", [self.rubric.source]),
        ]
        for origin, texts in places:
            if borrowed := self._borrow(
                axis, [span.of(text) for text in texts for span in sentences(text)], origin
            ):
                return borrowed
        return Statement("", "descriptors", ())

    def own_part(self, axis_id: str, text: str) -> str:
        """A sentence that states one idea, without the parts that have more words of another."""
        axes, language = self.rubric.axes, self.lexicon.language
        if axis_id not in (ids := [axis.id for axis in axes]):
            return text
        pieces = re.split(rf"(?<=[,;.])\s+|\s+(?={language.conjunction}\s)", text)
        ideas = self.lexicon.holds([" ".join([*axis.descriptors, *axis.examples[:1]]) for axis in axes])
        held = self.lexicon.holds(pieces) @ (ideas / ideas.sum(axis=0).clip(1)).T
        own = held[:, ids.index(axis_id)] >= held.max(axis=1)
        return unlinked(" ".join(compress(pieces, own)), language) if 0 < own.mean() < 1 else text

    def _borrow(self, axis: Axis, candidates: Sequence[str], origin: Origin) -> Statement | None:
        """The sentence that holds most of the descriptors. Only its clauses that hold some are read."""
        held = self._held(axis, candidates)
        if held.max(initial=0) < min(1.5, len(axis.descriptors)) * SYNONYM:
            return None
        text = candidates[int(held.argmax())]
        pieces = clauses(text, self.lexicon.language)
        held = self._held(axis, pieces)
        wanted = np.flatnonzero(held >= held.max() / 2)
        read = unlinked(" ".join(pieces[wanted[0] : wanted[-1] + 1]), self.lexicon.language)
        return Statement(text, origin, (self._wording(read, ()),), BORROWED)

    def _held(self, axis: Axis, texts: Sequence[str]) -> Floats:
        """How many of the axis's descriptors each text has."""
        batch, wanted = self.lexicon.read(tokenize(texts)), self.lexicon.holds(axis.descriptors)
        cosines = batch.words.vectors @ self.lexicon.vectors[: self.lexicon.targets].T
        matches = ((cosines - UNRELATED) / (SYNONYM - UNRELATED)).clip(0, 1) ** 2
        matches[batch.words.terms[:, None] == np.arange(self.lexicon.targets)] = 1
        found = np.zeros((len(texts), self.lexicon.targets))
        np.maximum.at(found, batch.owners, matches[batch.ids])
        return np.asarray(found @ (wanted / np.maximum(wanted.sum(axis=1, keepdims=True), 1)).sum(axis=0))

    def _reported(self, text: str, verbs: frozenset[str]) -> str | None:
        """The X of "Darwin said that X", where "said" is one of the `verbs`."""
        tokens = tokenize([text])
        words, language = tokens.of(0), self.lexicon.language
        at = next((at for at, word in enumerate(words[:8]) if word in language.that), 0)
        reports = at >= 2 and words[at - 1] in verbs and len(words) > at + 2
        says_no_more = (language.negators | language.coordinators).isdisjoint(words[:at])
        return text[tokens.starts[at + 1] :] if reports and says_no_more else None

    def _wording(self, text: str, pieces: Sequence[str]) -> Wording:
        text = _sentence(text)
        weights = self._worth(text.split()) + 0.01
        # A clause that the question gives away is no part of the answer.
        kept = np.flatnonzero(self._worth(pieces, given_away=0)).tolist() if len(pieces) > 1 else []
        if kept:
            ends = np.cumsum([len(piece.split()) for piece in pieces])
            weights = weights * (np.searchsorted(ends, np.arange(len(weights)), "right") == np.c_[kept])
        parts = tuple(_sentence(unlinked(pieces[i], self.lexicon.language)) for i in kept)
        return Wording(text, parts, np.atleast_2d(weights / weights.sum()))

    def _worth(self, texts: Sequence[str], given_away: float = MINOR_WORD) -> Floats:
        """How much each text tells: rare words most, and the question's words little."""
        batch = self.lexicon.read(tokenize(texts))
        worth = batch.words.rarity * np.where(np.isin(batch.words.terms, self.asked), given_away, 1)
        return np.bincount(batch.owners, worth[batch.ids], len(texts)).astype(float)


def _sentence(text: str) -> str:
    text = plain(text).lstrip("-•*– ").rstrip(",;:. -•*–")
    return (text[:1].upper() + text[1:] if text[:2].islower() else text) + "." * (text[-1:] not in "?!")
