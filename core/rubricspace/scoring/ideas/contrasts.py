"""Where a grader knows better than the vectors: opposites, other numbers, the wrong one of two choices."""

import re

import numpy as np

from rubricspace.arrays import Floats, Ints
from rubricspace.rubric import Rubric
from rubricspace.scoring.constants import SYNONYM
from rubricspace.scoring.lexicon import Lexicon
from rubricspace.scoring.ngrams import positions, word_hashes
from rubricspace.scoring.text_batch import DistinctWords
from rubricspace.text import tokenize
from rubricspace.text.opposites import fellows, opposites

_LABELS = (re.compile(r"-?\d.*"), re.compile(r"\D|[ivx]{2,4}"))  # 9.8; vitamin C, World War II


class Contrasts:
    def __init__(self, rubric: Rubric, lexicon: Lexicon) -> None:
        stems = list(lexicon.index)[: lexicon.targets]
        targets = lexicon.words[: lexicon.targets]
        self.labels = [_among(pattern, targets) for pattern in _LABELS]
        rejected = _rejected_choices(rubric, lexicon)
        # These tell the answer even though the question has them: its right choice, the A of "vitamin A".
        self.telling = [term for _, term in rejected]
        self.telling += [term for term, word in enumerate(targets) if word in lexicon.language.stop_words]
        opposed = [(other, i) for i, stem in enumerate(stems) for other in opposites(stem, rubric.language)]
        self.opposites = _Pairs(opposed + rejected)
        self.fellows = _Pairs(
            [(other, i) for i, stem in enumerate(stems) for other in fellows(stem, rubric.language)]
        )
        self.targets = len(stems)

    def correct(self, matches: Floats, words: DistinctWords) -> Floats:
        """Mend `matches` (words, targets) in place. The result, of that shape, marks words that disagree."""
        against = np.zeros_like(matches)
        against[self.opposites.find(words)] = 1
        for pattern, labels in zip(_LABELS, self.labels, strict=True):
            if len(labels):
                against[np.ix_(_among(pattern, words.spelling), labels)] = 1
                matches[:, labels] = 0
        matches[self.fellows.find(words)] = SYNONYM
        matches *= 1 - against
        against[~words.content | ((words.terms >= 0) & (words.terms < self.targets))] = 0
        return against


def _among(pattern: re.Pattern[str], words: list[str]) -> Ints:
    return np.array([i for i, word in enumerate(words) if pattern.fullmatch(word)], int)


class _Pairs:
    """Stems, each paired with a target."""

    def __init__(self, pairs: list[tuple[str, int]]) -> None:
        self.stems, self.terms = (
            word_hashes([stem for stem, _ in pairs]),
            np.array([t for _, t in pairs], int),
        )

    def find(self, words: DistinctWords) -> tuple[Ints, Ints]:
        held = np.flatnonzero(positions(words.stems, self.stems) >= 0)
        rows, pairs = np.nonzero(words.stems[held, None] == self.stems)
        return held[rows], self.terms[pairs]


def _rejected_choices(rubric: Rubric, lexicon: Lexicon) -> list[tuple[str, int]]:
    """Where the question asks "X or Y" and only X is a target: the stem of Y, and the term of X."""
    batch, stems = lexicon.read(tokenize([rubric.question])), list(lexicon.index)
    at = np.flatnonzero(batch.terms >= 0)
    nexts = np.searchsorted(at, np.flatnonzero(batch.words.among(lexicon.language.either)[batch.ids]))
    choices = [sorted(batch.terms[at[i - 1 : i + 1]].tolist()) for i in nexts.tolist() if 0 < i < len(at)]
    return [(stems[wrong], right) for right, wrong in choices if right < lexicon.targets <= wrong]
