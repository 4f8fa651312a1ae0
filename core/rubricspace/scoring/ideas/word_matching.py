"""How much of each axis a text's words hold: its descriptors, their kin in the space, and its dimension."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.errors import InputError
from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring import constants as k
from rubricspace.scoring.ideas import negation
from rubricspace.scoring.ideas.contrasts import Contrasts
from rubricspace.scoring.lexicon import Lexicon
from rubricspace.scoring.published import basis
from rubricspace.scoring.sentences import Sentences
from rubricspace.scoring.text_batch import DistinctWords, TextBatch
from rubricspace.text import Gap, tokenize


@dataclass(frozen=True, eq=False)
class WordSimilarity:
    """How each distinct word of a batch stands to the rubric."""

    nearest: Floats  # (words,) its highest cosine with a key term
    matches: Floats  # (words, targets) from 0, to 1 for the same stem
    against: Floats  # (words, targets) 1 for its opposite, or another number
    coordinates: Floats  # (words, axes) on the orthogonalised axes, above the floor

    @property
    def topics(self) -> Bools:
        """(words,) it is one of the ideas' words, or close kin."""
        return np.asarray(self.matches.max(axis=1) >= k.ALIKE)


class WordMatch(NamedTuple):
    """Shares from 0 to 1."""

    axes: Floats  # (texts, axes)
    named: Floats  # (texts, axes) by a bare item such as "drought", where that answers the question
    sentences: Floats  # (sentences, axes)
    targets: Floats  # (texts, targets)


class Matcher:
    def __init__(self, rubric: Rubric, axes: Sequence[Axis], lexicon: Lexicon) -> None:
        self.lexicon, self.is_short = lexicon, not rubric.is_summary
        self.contrasts = Contrasts(rubric, lexicon)
        asked = lexicon.read(tokenize([rubric.question]))
        self.asked = asked.terms[asked.terms >= 0]
        explains = asked.words.among(lexicon.language.explaining).any() and not rubric.best_of
        self.takes_names = self.is_short and bool(rubric.axes) and not explains
        self.spare_words = np.array([bool(rubric.best_of and axis.examples) for axis in axes], int)
        worth = np.where(lexicon.holds([rubric.question])[0], k.MINOR_WORD, 1)
        worth[self.contrasts.telling] = 1
        weights = np.column_stack([self._weights(axis, ranked=bool(rubric.axes)) for axis in axes])
        sharers = np.maximum((weights > 0).sum(axis=1), 1)  # a word that axes share tells less
        weights *= (worth / np.sqrt(sharers))[:, None]
        tops = [self._top(axis, own) for axis, own in zip(axes, weights.T, strict=True)]
        self.weights = (weights / tops).astype(np.float32)
        self.described = np.column_stack([lexicon.holds(axis.descriptors).any(axis=0) for axis in axes])
        self.needed = np.array(
            [self._needed(*pair, worth == 1) for pair in zip(axes, self.weights.T, strict=True)]
        )
        self.axes = basis.symmetric(self.weights.T @ lexicon.vectors[: lexicon.targets]).astype(np.float32)
        self.affirmed, self.denied = self._polarities(rubric, axes)

    def _weights(self, axis: Axis, ranked: bool) -> Floats:
        """On a short question the first two descriptors are equal."""
        ranks = 1 / (1 + k.RANK * ranked * (np.arange(len(axis.descriptors)) - self.is_short).clip(0))
        parts = np.append(ranks, [k.MINOR_WORD] * len(axis.examples))
        held = self.lexicon.holds(axis.descriptors + axis.examples)
        if not held.any():
            raise InputError(
                f'The axis "{axis.name}" has no usable word: its descriptors are too common to tell an idea. '
                "Add a telling word from the source."
            )
        parts[: len(ranks)] /= np.sqrt(np.maximum(held[: len(ranks)].sum(axis=1), 1))
        return np.asarray((held * parts[:, None]).max(axis=0))

    def _top(self, axis: Axis, weights: Floats) -> float:
        """The weight of an axis's most telling descriptor, which becomes 1."""
        held = self.lexicon.holds(axis.descriptors)
        phrases = held @ weights / np.sqrt(np.maximum(held.sum(axis=1), 1))
        return float(phrases.max(initial=weights.max()))

    def _needed(self, axis: Axis, weights: Floats, fresh: Bools) -> float:
        """Never more than all the words that the question does not give away."""
        total, example = float(weights.sum()), min(self.lexicon.holds(axis.examples) @ weights, default=0)
        enough = max(k.ENOUGH * np.cbrt(total), k.ENOUGH_OF_EXAMPLE * example)
        return float(min(enough, weights[fresh].sum() or total))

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
        size = self.lexicon.targets
        cosines = words.vectors @ self.lexicon.vectors.T
        matches = np.clip((cosines[:, :size] - k.UNRELATED) / (k.SYNONYM - k.UNRELATED), 0, 1)
        against = self.contrasts.correct(matches, words)
        named = np.flatnonzero((words.terms >= 0) & (words.terms < size))
        matches[named] *= k.ALIKE
        matches[named, words.terms[named]] = 1
        coordinates = np.maximum(words.vectors @ self.axes.T - k.PROJECTION_FLOOR, 0)
        coordinates *= ~against.any(axis=1, keepdims=True)
        return WordSimilarity(cosines.max(axis=1), matches, against, coordinates)

    def match(self, sentences: Sentences, kept: Bools, similarity: WordSimilarity) -> WordMatch:
        """What the `kept` tokens hold."""
        batch = sentences.whole.keep(kept)
        content, squares = batch.words.content[batch.ids], similarity.matches**2
        denied = negation.denied(batch, self.lexicon.language)
        sides = [batch.holds(batch.owners, batch.size, content & side) for side in (~denied, denied)]
        affirms, denies = (_pooled(side @ squares) for side in sides)
        found = np.maximum(affirms, denies)
        contrary = k.OPPOSED * (found - np.maximum(affirms * self.affirmed, denies * self.denied))
        anywhere = found @ self.weights
        local = batch.holds(sentences.numbers[batch.places], len(sentences), content) @ squares
        local = _pooled(local) @ self.weights
        projection = np.sqrt(sides[0].maximum(sides[1]) @ similarity.coordinates)

        evidence = (sentences.best(local) + anywhere) / 2 + k.PROJECTION * projection
        shares = np.minimum(evidence / self.needed, 1)
        shares *= 1 - contrary @ self.weights / np.maximum(anywhere, 1e-9)
        if self.is_short:  # a summary has room for both "rose" and "fell"
            instead = (sides[0] @ similarity.against > 0) & (found < k.SYNONYM)
            shares *= 1 - k.OPPOSED * np.minimum(instead @ self.weights / k.MINOR_WORD, 1)
        named = np.zeros_like(shares)
        if self.takes_names:
            named = self._named(batch, sentences.numbers[batch.places], content & ~denied, squares)
        return WordMatch(
            np.maximum(shares, named).astype(float),
            named,
            np.minimum(local / self.needed, 1),
            found - contrary,
        )

    def _named(self, batch: TextBatch, sentences: Ints, affirmed: Bools, squares: Floats) -> Floats:
        """In a bare list, an item that is one axis's descriptors, and at most one more of its words.

        `sentences` is by token. The question's words may stand anywhere. Where any two or three ideas will
        do and a statement can check it, that word may be the student's own, as in "to find work".
        """
        opens = (batch.gaps >= Gap.COMMA) | batch.words.among(self.lexicon.language.coordinators)[batch.ids]
        items = batch.holds(np.cumsum(opens) - 1, int(opens.sum()), affirmed)
        fresh = ~np.isin(batch.words.terms, self.asked)[:, None]
        strange, undescribed = (
            items @ (fresh & (squares @ held < k.SYNONYM**2)) for held in (self.weights > 0, self.described)
        )
        worth = np.minimum(_pooled(items @ squares) @ (self.weights * self.described), 1)
        worth *= (strange <= self.spare_words) & (undescribed <= 1)
        is_prose = (strange.min(axis=1) > 0) & (np.bincount(np.cumsum(opens) - 1) > k.ITEM_WORDS)
        worth[np.isin(sentences[opens], sentences[opens][is_prose])] = 0
        named = np.zeros((batch.size, len(self.needed)))
        np.maximum.at(named, batch.owners[opens], worth)
        return np.asarray(named * (named >= k.SYNONYM))

    def parts(self, similarity: WordSimilarity) -> Floats:
        """(words, axes): each word's part in the evidence, or 0 where it is too slight to show."""
        parts = similarity.matches**2 @ self.weights + k.PROJECTION * similarity.coordinates
        return np.asarray(parts * (parts >= k.CRUMB))


def _pooled(squares: Floats) -> Floats:
    """Several near words add up to a match, as the sides of a right triangle do, and never pass 1."""
    return np.sqrt(np.minimum(squares, 1, out=squares), out=squares)
