"""Who does what to whom, as far as the order of a sentence's content words shows it."""

from collections.abc import Iterable
from itertools import combinations, pairwise
from typing import NamedTuple

from rubricspace.text.languages import Language
from rubricspace.text.tokens import tokenize


class Word(NamedTuple):
    place: int  # among the sentence's words
    start: int
    end: int


class WordPlaces:
    """Compares statements with sentences, all of which are among the `texts`."""

    def __init__(self, texts: Iterable[str], language: Language) -> None:
        tokens = tokenize(dict.fromkeys(texts))
        stems, is_small = language.stems(tokens.words), [word in language.stop_words for word in tokens.words]
        # By text and stem, its first content word.
        self.words: dict[str, dict[str, Word]] = {text: {} for text in tokens.texts}
        columns = (each.tolist() for each in (tokens.owners, tokens.ids, tokens.starts, tokens.ends))
        for place, (owner, word, start, end) in enumerate(zip(*columns, strict=True)):
            if not is_small[word]:
                self.words[tokens.texts[owner]].setdefault(stems[word], Word(place, start, end))

    def _shared(self, statement: str, sentence: str) -> list[tuple[Word, int]]:
        """The statement's words that the sentence has, each with its place there."""
        said = self.words[sentence]
        return [(word, said[stem].place) for stem, word in self.words[statement].items() if stem in said]

    def reordering(self, statement: str, sentence: str) -> float:
        """From 0 to 1: how far the sentence has the statement's words in another order."""
        places = [place for _, place in self._shared(statement, sentence)]
        turned = [first > second for first, second in combinations(places, 2)]
        return sum(turned) / len(turned) * len(places) / len(self.words[statement]) if turned else 0

    def swapped(self, statement: str, sentence: str) -> str | None:
        """The statement with two phrases swapped, if `sentence` has them and one between in reverse order.

        For "Bees pollinate crops" and "Crops pollinate bees" or "Crops are pollinated by bees", that is
        "crops pollinate Bees".
        """
        phrases: list[_Phrase] = []
        for word, place in self._shared(statement, sentence):
            if phrases and phrases[-1].goes_on(word, place):
                phrases[-1] = phrases[-1]._replace(last=word)
            else:
                phrases.append(_Phrase(word, word, place))
        turned = [(a, c) for a, b, c in combinations(phrases[:12], 3) if a.place > b.place > c.place]
        if not turned:
            return None
        a, c = max(turned, key=lambda pair: (pair[0].length + pair[1].length, pair[0].place - pair[1].place))
        edges = [0, a.first.start, a.last.end, c.first.start, c.last.end, len(statement)]
        head, left, middle, right, tail = (statement[start:end] for start, end in pairwise(edges))
        return head + right + middle + left + tail


class _Phrase(NamedTuple):
    """Words that stand side by side in both a statement and a sentence."""

    first: Word  # in the statement
    last: Word
    place: int  # of the first in the sentence

    @property
    def length(self) -> int:
        return self.last.place - self.first.place + 1

    def goes_on(self, word: Word, place: int) -> bool:
        return word.place == self.last.place + 1 and place == self.place + self.length
