"""How much of each axis, and of the golden summaries, a text's words state."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Bools, Floats
from rubricspace.errors import InputError
from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring.ideas import negation
from rubricspace.scoring.ideas.contrasts import Contrasts
from rubricspace.scoring.lexicon import Lexicon
from rubricspace.scoring.published import basis
from rubricspace.scoring.text_batch import DistinctWords, TextBatch
from rubricspace.text import tokenize

SYNONYM = 0.9  # the cosine at which a word is a full match
QUESTION_WORD = 0.2  # the worth of a word that the question gave away
EXAMPLE_WORD = 0.3  # and of one that only an example has
RANK = 0.35  # descriptor i is worth 1 / (1 + RANK * i)
PHRASE = 0.7  # each word of a descriptor of n words is worth n ** -PHRASE
TOGETHER = 0.55  # how far only the words of the best sentence count
MATCHED, PROJECTION = 0.8, 0.22  # the weights of the two kinds of evidence
PROJECTION_FLOOR = 0.35
STRAY = 0.12  # this share of the evidence needed turns up by chance
DENIAL = 0.5  # what a word loses in a clause that says the opposite of the rubric


class MatchSettings(NamedTuple):
    """Full points need evidence of `scale * total ** growth`, where `total` is all an axis's weights."""

    scale: float
    growth: float
    at_most: float  # of the total
    of_example: float  # and at least this share of the shortest example
    curve: float  # above 1, the first words earn more than the last
    unrelated: float  # the cosine below which a word is no match at all
    rival: float  # a word that the rubric names means itself first, and its kin only this far
    equals: int  # this many descriptors after the first are as good as it
    opposed: float  # what an axis loses when the answer has the opposite of one of its words instead


SUMMARY = MatchSettings(1.35, 0.45, 0.7, 0.8, 2.7, 0.11, 0.6, 0, 0)
SHORT = MatchSettings(0.92, 0.3, 0.8, 0.5, 1.15, 0.16, 0.75, 1, 0.6)


@dataclass(frozen=True, eq=False)
class WordSimilarity:
    """How each distinct word of a batch stands to the rubric."""

    nearest: Floats  # (words,) its highest cosine with a key term
    matches: Floats  # (words, targets) from 0, to 1 for the same stem
    against: Floats  # (words, targets) 1 for its opposite, or another number
    coordinates: Floats  # (words, axes) on the orthogonalised axes, above the floor


class StatedShares(NamedTuple):
    """The share that each text states of..."""

    axes: Floats  # (texts, axes)
    recall: Floats  # (texts,) the nearest golden summary
    targets: Floats  # (texts, targets)
    denied: Floats  # (texts,) and the share of all that which says the opposite of the rubric


class Matcher:
    def __init__(self, rubric: Rubric, axes: Sequence[Axis], lexicon: Lexicon) -> None:
        self.lexicon, self.settings = lexicon, SUMMARY if rubric.is_summary else SHORT
        self.contrasts = Contrasts(rubric, lexicon)
        worth = np.where(lexicon.holds([rubric.question])[0], QUESTION_WORD, 1)
        worth[self.contrasts.telling] = 1
        weights = np.column_stack([self._weights(axis, ranked=bool(rubric.axes)) for axis in axes])
        sharers = np.maximum((weights > 0).sum(axis=1), 1)  # a word that axes share tells less
        weights *= (worth / np.sqrt(sharers))[:, None]
        tops = [self._top(axis, own) for axis, own in zip(axes, weights.T, strict=True)]
        self.weights = (weights / tops).astype(np.float32)
        self.needed = np.array([self._needed(*pair) for pair in zip(axes, self.weights.T, strict=True)])
        self.axes = basis.symmetric(self.weights.T @ lexicon.vectors[: lexicon.targets]).astype(np.float32)
        golden = lexicon.holds(rubric.golden) * worth
        self.golden = (golden / np.maximum(golden.sum(axis=1, keepdims=True), 1e-9)).T
        self.affirmed, self.denied = self._polarities(rubric, axes)

    def _weights(self, axis: Axis, ranked: bool) -> Floats:
        ranks = 1 / (1 + RANK * ranked * (np.arange(len(axis.descriptors)) - self.settings.equals).clip(0))
        parts = np.append(ranks, [EXAMPLE_WORD] * len(axis.examples))
        held = self.lexicon.holds(axis.descriptors + axis.examples)
        if not held.any():
            raise InputError(
                f'The axis "{axis.name}" has no usable word: its descriptors are too common to tell an idea. '
                "Add a telling word from the source."
            )
        parts[: len(ranks)] /= np.maximum(held[: len(ranks)].sum(axis=1), 1) ** PHRASE
        return np.asarray((held * parts[:, None]).max(axis=0))

    def _top(self, axis: Axis, weights: Floats) -> float:
        """The weight of an axis's most telling descriptor, which becomes 1."""
        held = self.lexicon.holds(axis.descriptors)
        return float(
            (held @ weights / np.maximum(held.sum(axis=1), 1) ** (1 - PHRASE)).max(initial=weights.max())
        )

    def _needed(self, axis: Axis, weights: Floats) -> float:
        settings, total = self.settings, float(weights.sum())
        example = min(self.lexicon.holds(axis.examples) @ weights, default=0)
        return float(
            max(
                min(settings.scale * total**settings.growth, settings.at_most * total),
                settings.of_example * example,
            )
        )

    def _polarities(self, rubric: Rubric, axes: Sequence[Axis]) -> tuple[Bools, Bools]:
        """Which targets may stand in an affirming clause, and which in a denying one.

        The instructor's own sentences decide; for a word that they lack, the source does.
        """
        phrases = [text for axis in axes for text in axis.descriptors if " " in text]
        texts = [rubric.source, *rubric.golden, *phrases, *(text for axis in axes for text in axis.examples)]
        batch = self.lexicon.read(tokenize(texts))
        seen = np.zeros((2, 2, len(self.lexicon) + 1), bool)
        seen[(batch.owners > 0) * 1, negation.denied(batch, self.lexicon.language) * 1, batch.terms] = True
        source, (affirmed, denied) = seen[:, :, : self.lexicon.targets]
        return affirmed | ~denied, denied | (source[1] & ~affirmed)

    def similarity(self, words: DistinctWords) -> WordSimilarity:
        size, unrelated = self.lexicon.targets, self.settings.unrelated
        cosines = words.vectors @ self.lexicon.vectors.T
        matches = np.clip((cosines[:, :size] - unrelated) / (SYNONYM - unrelated), 0, 1)
        against = self.contrasts.correct(matches, words)
        named = np.flatnonzero((words.terms >= 0) & (words.terms < size))
        matches[named] *= self.settings.rival
        matches[named, words.terms[named]] = 1
        coordinates = np.maximum(words.vectors @ self.axes.T - PROJECTION_FLOOR, 0)
        return WordSimilarity(
            cosines.max(axis=1), matches, against, coordinates * ~against.any(axis=1, keepdims=True)
        )

    def match(self, batch: TextBatch, similarity: WordSimilarity) -> StatedShares:
        content, squares = batch.words.content[batch.ids], similarity.matches**2
        denied = negation.denied(batch, self.lexicon.language)
        sides = [batch.holds(batch.owners, batch.size, content & side) for side in (~denied, denied)]
        affirms, denies = (_pooled(side @ squares) for side in sides)
        found = np.maximum(affirms, denies)
        contrary = DENIAL * (found - np.maximum(affirms * self.affirmed, denies * self.denied))
        anywhere = found @ self.weights

        sentences, owners = batch.sentences
        local = _pooled(batch.holds(sentences, len(owners), content) @ squares) @ self.weights
        together, firsts = np.zeros_like(anywhere), np.flatnonzero(np.diff(owners, prepend=-1))
        together[owners[firsts]] = np.maximum.reduceat(local, firsts)
        projection = np.sqrt(sides[0].maximum(sides[1]) @ similarity.coordinates)

        evidence = MATCHED * (TOGETHER * together + (1 - TOGETHER) * anywhere) + PROJECTION * projection
        reached = np.clip((evidence / self.needed - STRAY) / (1 - STRAY), 0, 1)
        shares = 1 - (1 - reached) ** self.settings.curve
        shares *= 1 - contrary @ self.weights / np.maximum(anywhere, 1e-9)
        denials = (contrary @ self.weights).sum(axis=1) / np.maximum(DENIAL * anywhere.sum(axis=1), 1e-9)
        if self.settings.opposed:
            instead = (sides[0] @ similarity.against > 0) & (found < SYNONYM)
            opposed = np.minimum(instead @ self.weights / EXAMPLE_WORD, 1)
            shares *= 1 - self.settings.opposed * opposed
            denials = np.maximum(denials, opposed.mean(axis=1))
        found -= contrary
        return StatedShares(
            shares.astype(float), (found @ self.golden).max(axis=1, initial=0), found, denials
        )

    def parts(self, similarity: WordSimilarity) -> Floats:
        """(words, axes): each word's part in the evidence, or 0 where it is too slight to show."""
        parts = similarity.matches**2 @ self.weights + PROJECTION * similarity.coordinates
        return np.asarray(parts * (parts >= 0.1))


def _pooled(squares: Floats) -> Floats:
    """Several near words add up to a match, as the sides of a right triangle do, and never pass 1."""
    return np.sqrt(np.minimum(squares, 1, out=squares), out=squares)
