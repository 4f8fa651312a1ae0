"""Sentences of words, each with its place in the text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rubricspace.text import Gap, Span, tokenize
from rubricspace.text.tokens import sentence_spans
from rubricspace.text.words import is_invisible

_LONGEST_SENTENCE = 150  # words; a longer run is cut, since taggers and parsers lose their way in it
_LETTERS = r"[\w\u0300-\u036f\u00ad\u200b-\u200d\u2060\ufeff]"
_WORD = rf"{_LETTERS}+(?:-{_LETTERS}+)*"
_CLITICS = {
    "en": rf"{_LETTERS}+(?=n['’]t\b)|n['’]t\b|(?<=\w)['’](?:s|re|ve|ll|d|m)\b|",
    "fr": r"(?:qu|[cdjlmnst])['’]|",
    "it": r"(?:[cdlmnstv]|un|(?:a|da|de|ne|su|que)ll|quest|cos)['’]|",
    "de": r"\w+-(?=,| ?und\b| ?oder\b| ?bzw\b)|",  # Tier- und Pflanzenarten
}
_SHORT_FORMS = "bzgl|bzw|bspw|bsp|evtl|ggf|sog|inkl|ca|vgl|abb|nr|fig|approx|vs|mrs?|ms|dr|prof|st|sra?|mme"
_SHORT_FORM = rf"(?:[^\W\d]\. ?)+[^\W\d]\.|(?:{_SHORT_FORMS})\."
_ORDINAL = r"(?:\b(?:d(?:er|ie|as|em|en|es)|[ia]m|zu[mr]|vom|beim) |^\W*)\d\d?\."
_UNFINISHED = re.compile(rf"(?:\b(?i:{_SHORT_FORM})|(?i:{_ORDINAL})|\d\.\))$")
_INITIALS = re.compile(r"(?<![\w'’])[^\W\d]\. ?[^\W\d]\.")
_SHORT_WORD = re.compile(r"(?:\b\w{1,4}|\d\w*)\.\W*$")


class Word(NamedTuple):
    start: int
    end: int
    text: str


Sentence = list[Word]


def split(text: str, language: str) -> list[Sentence]:
    """The words and punctuation of each sentence."""
    return next(split_each([text], language))


def split_each(texts: Sequence[str], language: str) -> Iterator[list[Sentence]]:
    """`split` for many texts, whose sentences are found faster together."""
    pattern = re.compile(rf"(?i){_SHORT_FORM}|{_CLITICS.get(language, '')}{_WORD}|[^\w\s]{{4,}}|\S")
    tokens = tokenize(texts)
    for text, (first, stop) in zip(texts, pairwise(tokens.bounds), strict=True):
        starts, found = tokens.starts[first:stop][tokens.gaps[first:stop] == Gap.SENTENCE], []
        for span in _whole_sentences(text, sentence_spans(text, starts.tolist())):
            matches = pattern.finditer(text, span.start, span.end)
            words = [Word(*match.span(), spelling) for match in matches if (spelling := plain(match[0]))]
            found += [words[i : i + _LONGEST_SENTENCE] for i in range(0, len(words), _LONGEST_SENTENCE)]
        yield found


def _whole_sentences(text: str, pieces: list[Span]) -> list[Span]:
    """Sentences, rejoined where a full stop only shortens a word or a line was merely wrapped."""
    uses_capitals = 2 * sum(text[piece.start].isupper() for piece in pieces) > len(pieces)
    whole = pieces[:1]
    for before, after in pairwise(pieces):
        tail = text[max(whole[-1].start, before.end - 20) : before.end]
        breaks = text.count("\n", before.end, after.start)
        runs_on = text[after.start].islower() and (
            tail[-1] not in ".!?:" if breaks else uses_capitals and _SHORT_WORD.search(tail)
        )
        if breaks < 2 and (runs_on or _UNFINISHED.search(tail) or _INITIALS.match(text, before.end - 2)):
            whole[-1] = Span(whole[-1].start, after.end)
        else:
            whole.append(after)
    return whole


def plain(word: str) -> str:
    """Without invisible characters, and with one kind of apostrophe."""
    if word.isascii():
        return word
    visible = "".join(c for c in word if not is_invisible(c))
    return unicodedata.normalize("NFKC", visible.encode(errors="replace").decode()).replace("’", "'").strip()
