"""Sentences that state one of the rubric's misconceptions. Points are at stake, so the test is strict."""

import numpy as np

from rubricspace.arrays import Bools
from rubricspace.errors import InputError
from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring.ideas import negation
from rubricspace.scoring.lexicon import Lexicon
from rubricspace.scoring.ngrams import positions
from rubricspace.scoring.sentences import Sentences
from rubricspace.text import tokenize


class MisconceptionWords:
    """It takes a telling descriptor and, where there is a statement, half of that one's words."""

    def __init__(self, axis: Axis, rubric: Rubric, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        right = [*rubric.golden, *(text for other in rubric.axes for text in other.examples)]
        fresh = ~lexicon.holds([rubric.question, *right]).any(axis=0)
        phrases, examples = lexicon.holds(axis.descriptors), lexicon.holds(axis.examples)
        if not axis.descriptors:  # each example's rarest word stands in for them
            zipf = lexicon.language.zipf(lexicon.words[: lexicon.targets]) + 10 * ~fresh
            phrases = examples & (zipf == np.where(examples, zipf, np.inf).min(axis=1, keepdims=True))
        phrases = phrases[phrases.any(axis=1)]
        if not len(phrases):
            raise InputError(f'The misconception "{axis.name}" has no usable word. Add a telling one.')
        telling = (phrases & fresh).any(axis=1)
        # If all its words are right ones, as in "O(n log n)" beside "O(log n)", only their order tells.
        pairs = [lexicon.read(tokenize(texts)).ngrams(2) for texts in (axis.descriptors, right)]
        self.pairs = np.setdiff1d(pairs[0], pairs[1]) * np.uint64(not telling.any())
        self.terms = np.flatnonzero(phrases.any(axis=0) | examples.any(axis=0))
        self.phrases = (phrases[telling] if telling.any() else phrases)[:, self.terms]
        self.needed = min(len(self.terms), max(2, -(-min(examples.sum(axis=1)) // 2))) if axis.examples else 1
        stated = lexicon.read(tokenize(axis.examples or axis.descriptors))
        key = np.isin(stated.terms, self.terms[self.phrases.any(axis=0)])
        self.denies = bool(negation.denied(stated, lexicon.language)[key].all())
        correct = Sentences.of(tokens := tokenize(right), lexicon.read(tokens))
        while self.find(correct).any():  # what the instructor gave as right is never the misconception
            self.needed += 1

    def find(self, sentences: Sentences) -> Bools:
        """The sentences that have its words, and neither deny it nor call it a myth."""
        batch, language = sentences.whole, self.lexicon.language
        own = np.isin(batch.terms, self.terms)
        refuting = batch.words.among(language.refuters)[batch.ids] & ~own
        if self.denies:
            own &= negation.denied(batch, language)
        else:
            refuting |= negation.negators(batch, language)
        held = np.zeros((len(sentences), len(self.terms)), bool)
        held[sentences.numbers[own], np.searchsorted(self.terms, batch.terms[own])] = True
        told = (held.astype(int) @ self.phrases.T == self.phrases.sum(axis=1)).any(axis=1)
        if self.pairs.any():
            told &= sentences.total(positions(batch.ngrams(2), self.pairs) >= 0) > 0
        return np.asarray(told & (held.sum(axis=1) >= self.needed) & (sentences.total(refuting) == 0))
