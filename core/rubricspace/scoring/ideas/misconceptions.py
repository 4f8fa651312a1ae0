"""Clauses that state one of the rubric's misconceptions. Points are at stake, so the test is strict."""

import math

import numpy as np

from rubricspace.arrays import Bools
from rubricspace.errors import InputError
from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring.ideas import negation
from rubricspace.scoring.lexicon import Lexicon
from rubricspace.scoring.text_batch import TextBatch
from rubricspace.text import tokenize


class Misconception:
    """A clause states it with a telling word and enough others, if its sentence does not refute it."""

    def __init__(self, axis: Axis, rubric: Rubric, lexicon: Lexicon) -> None:
        self.axis, self.lexicon = axis, lexicon
        right = [*rubric.golden, *(text for other in rubric.axes for text in other.examples)]
        named = lexicon.holds(axis.descriptors or axis.examples).any(axis=0)
        if not named.any():
            raise InputError(f'The misconception "{axis.name}" has no usable word. Add a telling one.')
        fresh = ~lexicon.holds([rubric.question, *right]).any(axis=0)
        own = np.asarray(named & fresh if (named & fresh).any() else named)
        examples = lexicon.holds(axis.examples) & ~lexicon.holds([rubric.question])
        self.telling = np.flatnonzero(own)
        if not axis.descriptors:  # each example's rarest word stands in for them
            zipf = lexicon.language.zipf(lexicon.words[: lexicon.targets])
            self.telling = np.where(lexicon.holds(axis.examples) & own, zipf, np.inf).argmin(axis=1)
            self.telling = self.telling[own[self.telling]]
        self.terms = np.flatnonzero(named | examples.any(axis=0))
        self.needed = min(len(self.terms), max(2, math.ceil(min(examples.sum(axis=1), default=0) / 2)))
        stated = lexicon.read(tokenize(axis.examples or axis.descriptors))
        self.denies = bool(
            negation.denied(stated, lexicon.language)[np.isin(stated.terms, self.telling)].all()
        )
        correct = lexicon.read(tokenize(right))
        while self.find(correct).any():  # what the instructor gave as right is never the misconception
            self.needed += 1

    def find(self, batch: TextBatch) -> Bools:
        """The tokens of the clauses that state it."""
        language, (sentences, owners) = self.lexicon.language, batch.sentences
        negating = negation.negators(batch, language)
        numbers = negation.clauses(batch, language, negating)
        refuted = batch.words.among(language.refuters)[batch.ids] & ~np.isin(batch.terms, self.terms)
        if self.denies:
            stating = negation.denied(batch, language)
        else:
            stating, refuted = np.ones_like(refuted), refuted | negating
        doubted = np.bincount(sentences[refuted], minlength=len(owners)) > 0
        at = np.flatnonzero(np.isin(batch.terms, self.terms) & stating & ~doubted[sentences])
        holders, terms = np.unique(np.stack([numbers[at], batch.terms[at]]), axis=1)
        enough = np.bincount(holders, minlength=len(numbers)) >= self.needed
        told = np.bincount(holders, np.isin(terms, self.telling), len(numbers)) > 0
        return np.asarray((enough & told)[numbers])
