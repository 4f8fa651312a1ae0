"""Let each criterion's shares follow what the teacher has said of other answers and sentences."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Floats, unit_rows
from rubricspace.scoring.constants import ALIKE, CRUMB, NEAR, SYNONYM
from rubricspace.scoring.ideas.finder import Answers, Found
from rubricspace.scoring.sentences import Sentences

# The variance of the machine's error that is expected to be: the teacher's general leniency, their doubt of
# the machine's shares, particular to like sentences, and chance.
_LENIENCY, _DOUBT, _LIKENESS, _NOISE = 0.03, 0.1, 0.2, 0.1
_SAME = 0.95  # the cosine of a sentence with itself, slightly reworded


class Correction(NamedTuple):
    """The share of a criterion that a teacher gave a text.

    With `sentence`, they said that this sentence of it does (1) or does not (0) state the idea.
    """

    criterion_id: str
    text: str
    share: float
    sentence: str | None = None


class _Points(NamedTuple):
    """One criterion in some texts."""

    shares: Floats
    vectors: Floats  # of the sentence that is nearest to it, or zero if none is
    nearness: Floats  # from 0 for a text that has neither points nor words of it, to 1

    @classmethod
    def of(cls, found: Found, sentences: Sentences, vectors: Floats, column: int) -> "_Points":
        nearest = np.zeros((len(found.shares), vectors.shape[1]))
        rows = np.flatnonzero(found.evidence[:, column] >= 1)[::-1]
        nearest[sentences.owners[rows]] = vectors[rows]
        shares = found.shares[:, column]
        return cls(
            shares, nearest, np.minimum(2 * np.maximum(shares, found.ideas.words[:, column] - NEAR), 1)
        )

    def covariance(self, other: "_Points") -> Floats:
        """A text that has nothing of the idea follows only a text with a like sentence."""
        likeness = (self.vectors @ other.vectors.T).clip(0) ** 6
        general = _LENIENCY + _DOUBT * np.outer(self.shares - 0.5, other.shares - 0.5)
        return np.asarray(general * np.outer(self.nearness, other.nearness) + _LIKENESS * likeness)


class _Errors(NamedTuple):
    """What the verdicts on one criterion teach."""

    judged: _Points
    dual: Floats
    left_out: dict[str, float]  # by judged text, the share that the other verdicts give it


class Corrections:
    """Verdicts teach a Gaussian process the machine's error. A judged sentence settles those like it."""

    def __init__(
        self, said: Sequence[Correction], columns: dict[str, int], statements: Sequence[str]
    ) -> None:
        """`columns` gives each criterion's place among the `statements`."""
        self.statements = statements
        self.said = [each for each in said if each.criterion_id in columns]
        self.columns = {each.criterion_id: columns[each.criterion_id] for each in self.said}
        self.leaves_out = False  # then a text's own corrections do not reach it
        self._errors: dict[str, _Errors] | None = None

    def apply(
        self,
        answers: Answers,
        found: Found,
        find: Callable[[Sequence[str]], tuple[Answers, Found]],
        embed: Callable[[Sequence[str]], Floats],
        own_part: Callable[[str, str], str],
    ) -> Found:
        """`find` reads other texts as `answers` were read, and `embed` gives their sentences' vectors.

        `own_part` cuts a sentence down to what it says of one criterion.
        """
        if self._errors is None:
            self._errors = self._learn(find)
        sentences, vectors = answers.sentences, _vectors(answers, found)
        shares, evidence, contradicted = found.shares.copy(), found.evidence.copy(), found.contradicted.copy()
        for criterion, column in self.columns.items():
            points = _Points.of(found, sentences, vectors, column)
            judged, dual, left_out = self._errors[criterion]
            share = (points.shares + points.covariance(judged) @ dual).clip(0, 1)
            share *= share >= CRUMB

            pointed = [each for each in self.said if each.criterion_id == criterion and each.sentence]
            accepted, rejected = (
                [each.sentence or "" for each in pointed if (each.share >= 0.5) == side]
                for side in (True, False)
            )
            yes, no = embed([own_part(criterion, text) for text in accepted]), embed(rejected)
            share *= 1 - _likeness(points.vectors, no, np.vstack([yes, embed([self.statements[column]])]))
            # Opposite sentences are alike too, so only the very sentence overrules a contradiction.
            allowed = ~contradicted[sentences.owners, column] & ~answers.seen.remarks
            is_accepted = _cosine(vectors, embed(accepted)) > np.maximum(_cosine(vectors, no), _SAME)
            stating = np.maximum(_likeness(vectors, yes, no) * allowed, is_accepted)
            best = sentences.best(stating)
            evidence[:, column] = np.where(
                (best > share)[sentences.owners], stating == best[sentences.owners], evidence[:, column]
            )
            shares[:, column] = np.maximum(share, best)
            if self.leaves_out:
                unhelped = {each.text for each in pointed}
                for row, text in enumerate(sentences.tokens.texts):
                    shares[row, column] = left_out.get(
                        text, (found.shares if text in unhelped else shares)[row, column]
                    )
            contradicted[:, column] &= shares[:, column] <= 0.5
        return replace(found, shares=shares, evidence=evidence, contradicted=contradicted)

    def _learn(self, find: Callable[[Sequence[str]], tuple[Answers, Found]]) -> dict[str, _Errors]:
        verdicts = [each for each in self.said if not each.sentence]
        rows = {text: row for row, text in enumerate(dict.fromkeys(each.text for each in verdicts))}
        answers, found = find(list(rows))
        vectors, errors = _vectors(answers, found), {}
        for criterion, column in self.columns.items():
            given = {each.text: each.share for each in verdicts if each.criterion_id == criterion}
            points, shares = (
                _Points.of(found, answers.sentences, vectors, column),
                np.array([*given.values()]),
            )
            judged = _Points(*(values[[rows[text] for text in given]] for values in points))
            inverse = np.linalg.inv(judged.covariance(judged) + _NOISE * np.eye(len(given)))
            dual = inverse @ (shares - judged.shares)
            left_out = (shares - dual / np.diag(inverse)).clip(0, 1)
            errors[criterion] = _Errors(judged, dual, dict(zip(given, left_out.tolist(), strict=True)))
        return errors


def space_vectors(sentences: Sentences) -> Floats:
    """What stands for a sentence where there is no model."""
    whole = sentences.whole
    bags = whole.holds(sentences.numbers, len(sentences), whole.words.content[whole.ids])
    return unit_rows(bags @ (whole.words.vectors * whole.words.rarity[:, None])).astype(float)


def _vectors(answers: Answers, found: Found) -> Floats:
    """A sentence that was set aside has none."""
    sentences, seen = answers.sentences, answers.seen
    if not found.passages:
        return space_vectors(sentences) * seen.readable(sentences, seen.counted)[:, None]
    vectors = np.zeros((len(sentences), found.passages.vectors.shape[1]))
    vectors[found.passages.rows] = found.passages.vectors
    return vectors


def _cosine(vectors: Floats, known: Floats) -> Floats:
    return np.asarray((vectors @ known.T).max(axis=1, initial=0))


def _likeness(vectors: Floats, known: Floats, opposed: Floats) -> Floats:
    """From 0 to 1, how far each sentence says what a `known` one does, and not what an `opposed` one does."""
    cosines, least = _cosine(vectors, known), np.maximum(_cosine(vectors, opposed), ALIKE)
    return np.asarray(((cosines - least) / np.maximum(SYNONYM - least, 1 - _SAME)).clip(0, 1))
