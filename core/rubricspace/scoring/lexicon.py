"""What a rubric makes of each distinct word of a batch: its spelling mended, its stem, its kin."""

import re
from collections.abc import Sequence

import numpy as np

from rubricspace.arrays import Bools, Ints, unit_rows
from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring.ngrams import word_hashes
from rubricspace.scoring.text_batch import DistinctWords, TextBatch
from rubricspace.spaces import Space
from rubricspace.text import Tokens, get_language, tokenize
from rubricspace.text.spelling import Speller


class Lexicon:
    """The terms of a rubric: the stems of its texts, each stood for by one word that has it.

    The first `targets` come from the axes and golden summaries; up to `keys`, from the question; the rest
    from the source.
    """

    def __init__(self, rubric: Rubric, axes: Sequence[Axis], space: Space) -> None:
        self.space, self.language = space, get_language(rubric.language)
        # A golden summary as short as "no" leaves nothing but stop words to match.
        self._stop = self.language.stop_words.difference(
            () if rubric.axes else axes[0].descriptors, _labels(rubric)
        )
        ideas = (*axes, *rubric.misconceptions)
        descriptors = [text for axis in ideas for text in axis.descriptors]
        models = [*rubric.golden, *(text for axis in ideas for text in axis.examples)]
        self.index: dict[str, int] = {}
        self.words: list[str] = []
        words = self._add(descriptors) + self._add(models)
        self.targets = len(self)
        words += self._add([rubric.question])
        self.keys = len(self)
        words += self._add([rubric.source])
        self.vectors = unit_rows(space.embed(self.words[: self.keys])[0])
        self._known = frozenset(words) | self.language.stop_words
        self._speller = Speller(words, self.language)

    def _add(self, texts: Sequence[str]) -> list[str]:
        words = sorted(tokenize(texts).words)  # so that the order of the axes plays no part
        for word, stem in zip(words, self.language.stems(words), strict=True):
            if word not in self._stop and stem not in self.index:
                self.index[stem] = len(self.words)
                self.words.append(word)
        return words

    def __len__(self) -> int:
        return len(self.words)

    def read(self, tokens: Tokens) -> TextBatch:
        places = np.arange(len(tokens.ids), dtype=np.int32)
        return TextBatch(
            self._words(tokens.words), len(tokens), places, tokens.ids, tokens.owners, tokens.gaps
        )

    def holds(self, texts: Sequence[str]) -> Bools:
        """(texts, targets): which targets each of the rubric's own texts has."""
        tokens = tokenize(texts)
        table = np.zeros((len(texts), len(self) + 1), bool)
        table[tokens.owners, self._terms(tokens.words, self.language.stems(tokens.words))[tokens.ids]] = True
        return table[:, : self.targets]

    def _words(self, words: Sequence[str]) -> DistinctWords:
        zipf = self.language.zipf(words)
        pairs = zip(words, zipf.tolist(), strict=True)
        mended = [word if word in self._known else self._speller.mend(word, usage) for word, usage in pairs]
        stems = self.language.stems(mended)
        content = np.array([word not in self._stop for word in mended], bool)
        terms = self._terms(mended, stems)
        vectors, weights = self.space.embed(mended)
        vectors = unit_rows(vectors)
        vectors[~content] = 0
        changed = [i for i, word in enumerate(mended) if word is not words[i]]
        zipf[changed] = self.language.zipf([mended[i] for i in changed])
        return DistinctWords(mended, zipf, content, word_hashes(stems), terms, vectors, weights)

    def _terms(self, words: Sequence[str], stems: Sequence[str]) -> Ints:
        pairs = zip(words, stems, strict=True)
        return np.array(
            [-1 if word in self._stop else self.index.get(stem, -1) for word, stem in pairs], np.int32
        )


def _labels(rubric: Rubric) -> list[str]:
    """Capitals that end a descriptor or golden summary, as in "vitamin A", are no stop words."""
    texts = [*rubric.golden, *(text for axis in rubric.axes for text in axis.descriptors)]
    return [found[1].lower() for text in texts if (found := re.search(r"\b([A-Z])\W*$", text[-5:]))]
