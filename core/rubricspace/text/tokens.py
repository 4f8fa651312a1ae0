"""Split a whole batch of texts into words at once, keeping each word's place in its text."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from rubricspace.arrays import Bools, Ints
from rubricspace.text.spans import Span
from rubricspace.text.words import CAPITAL_LOOK_ALIKES, canonical, is_invisible

MAX_WORDS = 20_000  # in one answer


_Item = TypeVar("_Item", bound=Sized)


class Gap(IntEnum):
    """What stands between a word and the one before it."""

    JOINED = 0  # an apostrophe or hyphen alone
    SPACE = 1
    COMMA = 2
    SENTENCE = 3  # also before a text's first word


# Every character becomes one 16-bit code: its small letter, or one of these classes.
_JOINER, _SPACE, _COMMA, _STOP, _INVISIBLE, _UNSEEN = range(6)
_CODES = np.full(0x110000, _UNSEEN, np.uint16)
_ABBREVIATIONS = frozenset("mr mrs ms dr prof st vs sr sra bzw ca vgl mme".split())
_OPENING = re.compile(r"""(?<!\S)([-•*–] +)?["“„«¿¡(\[']*\Z""")  # a bullet, quotes or brackets


def _code(char: str) -> int:
    if is_invisible(char):
        return _INVISIBLE
    plain = unicodedata.normalize("NFKC", char)
    if char in "'’‘`´ʼ-‐‑":
        return _JOINER
    if unicodedata.category(char)[0] in "LNM" or (plain.isalpha() and char not in "™℠№"):
        small = CAPITAL_LOOK_ALIKES.get(char) or (plain if len(plain) == 1 else char).lower()[0]
        return min(ord(small), 0xFFFD)
    if plain[0] in ".!?\n\u2029。؟।":
        return _STOP
    return _SPACE if char.isspace() or char in '"“”„«»' else _COMMA


def _encode(text: str) -> Ints:
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    codes = _CODES.take(points)
    unseen = codes == _UNSEEN
    if unseen.any():
        for point in np.unique(points[unseen]).tolist():
            _CODES[point] = _code(chr(point))
        codes = _CODES.take(points)
    # A line that goes on in a small letter was only wrapped.
    breaks = np.flatnonzero(points[:-1] == ord("\n"))
    goes_on = (codes[breaks + 1] == points[breaks + 1]) & (codes[breaks + 1] >= ord("a"))
    codes[breaks[goes_on]] = _SPACE
    _join_numbers(points, codes)
    return codes


def _join_numbers(points: Ints, codes: Ints) -> None:
    """Make a minus sign and a decimal point or comma part of their number."""
    signs = np.flatnonzero(codes - np.uint16(ord("0")) < 10) - 1
    sign, before = points[signs], codes[signs - 1]
    codes[signs[np.isin(sign, (ord("."), ord(","))) & (before - np.uint16(ord("0")) < 10)]] = ord(".")
    codes[signs[np.isin(sign, (ord("-"), ord("−"))) & (before >= _SPACE) & (before <= _STOP)]] = ord("-")


@dataclass(frozen=True, eq=False)
class Tokens:
    """A batch's words in reading order. Text `i` owns the tokens `bounds[i]:bounds[i + 1]`."""

    texts: list[str]
    words: list[str]  # the distinct words, lower-case
    ids: Ints  # for each token, its index in `words`
    bounds: Ints
    _codes: Ints  # the visible characters of all texts
    _places: Ints | None  # where each of them stood, if any invisible one was dropped
    _origins: Ints  # where each text starts
    _first: Ints
    _last: Ints

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def lengths(self) -> Ints:
        """The number of words in each text."""
        return np.diff(self.bounds)

    @cached_property
    def owners(self) -> Ints:
        """For each token, the index of its text."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    @cached_property
    def starts(self) -> Ints:
        """For each token, the offset of its first character in its own text."""
        return self._offsets(self._first)

    @cached_property
    def ends(self) -> Ints:
        return self._offsets(self._last - 1) + 1

    def _offsets(self, at: Ints) -> Ints:
        return (at if self._places is None else self._places[at]) - self._origins[self.owners]

    @cached_property
    def gaps(self) -> Ints:
        """For each token, the `Gap` before it."""
        codes, first = self._codes, self._first
        gaps = codes[first - 1].astype(np.uint8)
        for gap in (_SPACE, _COMMA, _STOP):
            marks = np.flatnonzero(codes == gap if gap > _SPACE else codes == _JOINER)
            if gap == _SPACE:  # a joiner beside a space joins nothing
                marks = marks[codes[marks - 1] < _INVISIBLE]
            after = np.searchsorted(first, marks)
            gaps[after[after < len(first)]] = gap
        self._mend_dots(gaps)
        gaps[self.bounds[:-1][self.lengths > 0]] = Gap.SENTENCE
        return gaps

    def _mend_dots(self, gaps: Ints) -> None:
        """The dots of "e.g." and "Dr." end no sentence."""
        letter = np.array([len(word) == 1 for word in self.words], bool)
        marked = np.flatnonzero(gaps[1:] == _STOP) + 1
        before, here = self.ids[marked - 1], self.ids[marked]
        gaps[marked[self.among(_ABBREVIATIONS)[before]]] = Gap.SPACE
        initials = marked[letter[before] & letter[here] & (self._first[marked] - self._last[marked - 1] == 1)]
        gaps[np.minimum(initials + 1, len(gaps) - 1)] = Gap.SPACE
        gaps[initials] = Gap.JOINED

    @cached_property
    def sentence_ids(self) -> Ints:
        """For each token, the number of its sentence, counted through the batch."""
        return np.cumsum(self.gaps == Gap.SENTENCE, dtype=np.int32) - 1

    def of(self, text: int) -> list[str]:
        """The words of one text, in order."""
        return [self.words[i] for i in self.ids[self.bounds[text] : self.bounds[text + 1]].tolist()]

    def among(self, words: Iterable[str]) -> Bools:
        """For each distinct word, whether it is one of `words`."""
        wanted = frozenset(words)
        return np.array([w in wanted for w in self.words], bool)

    def span(self, first: int, stop: int, label: str = "", weight: float = 1.0) -> Span:
        """The characters that the tokens `first:stop` of one text cover."""
        return Span(int(self.starts[first]), int(self.ends[stop - 1]), label, weight)

    def counts(self, columns: Ints | None = None, width: int | None = None) -> Any:
        """A sparse (texts, words) matrix of counts.

        `columns` sends each distinct word to one of `width` columns instead, or drops it with -1.
        """
        from scipy import sparse

        ids, bounds = self.ids, self.bounds
        if columns is not None:
            ids = columns.astype(np.int32)[ids]
            kept = np.flatnonzero(ids >= 0)
            ids, bounds = ids[kept], np.searchsorted(kept, bounds)
        shape = (len(self), len(self.words) if width is None else width)
        matrix = sparse.csr_array((np.ones(len(ids), np.float32), ids, bounds.astype(np.int32)), shape)
        matrix = matrix.tocsc()  # a linear-time sort
        matrix.sum_duplicates()
        return matrix.tocsr()


def tokenize(texts: Iterable[str]) -> Tokens:
    """Find the words of every text: runs of letters and digits. `don't` is two words, joined."""
    texts = list(texts)
    sizes = np.fromiter(map(len, texts), np.int64, len(texts)) + 1
    origins = np.concatenate([[1], 1 + np.cumsum(sizes)])
    codes, places, limits = _encode("\n".join(["", *texts, ""])), None, origins
    if (codes == _INVISIBLE).any():
        places = np.flatnonzero(codes != _INVISIBLE)
        codes, limits = codes[places], np.searchsorted(places, origins)
    letters = codes > _UNSEEN
    edges = np.flatnonzero(letters[1:] != letters[:-1]) + 1
    first, last = edges[::2], edges[1::2]
    # Words and the gaps between them are slices of one buffer; the gaps are marked null.
    count = max(len(edges) - 1, 0)
    buffers = [
        pa.py_buffer(b"\x55" * (count // 8 + 1)),
        pa.py_buffer(np.append(edges, 0) * 2),
        pa.py_buffer(codes),
    ]
    encoded = pa.Array.from_buffers(pa.large_binary(), count, buffers).dictionary_encode()
    ids = np.frombuffer(encoded.indices.buffers()[1] or b"", np.int32)[:count:2].copy()
    words = b" \0".join(encoded.dictionary.to_pylist()).decode("utf-16-le").split(" ") if count else []
    spelled = [w if w.isascii() else canonical(w) for w in words]
    if spelled != words:
        index: dict[str, int] = {}
        ids = np.array([index.setdefault(w, len(index)) for w in spelled], np.int32)[ids]
        words = list(index)
    return Tokens(texts, words, ids, np.searchsorted(first, limits), codes, places, origins, first, last)


def is_too_long(text: str) -> bool:
    """Past the limit for one answer, also if its words are run together."""
    if len(text) <= 2 * MAX_WORDS:
        return False
    return (
        len(text) > 20 * MAX_WORDS
        or len(text.split()) > MAX_WORDS
        or len(tokenize([text]).ids) > 5 * MAX_WORDS
    )


def batches(
    items: Iterable[_Item],
    characters: int = 1_500_000,
    size: Callable[[_Item], int] = len,
    most: int = 15_000,
) -> Iterator[list[_Item]]:
    """The items in order, in lists small enough for memory to stay flat. No items give one empty list."""
    batch: list[_Item] = []
    total = 0
    for item in items:
        if total >= characters or len(batch) == most:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size(item)
    yield batch


def sentences(text: str) -> list[Span]:
    """The sentences of a text, each with the punctuation that opens and closes it."""
    tokens = tokenize([text])
    return sentence_spans(text, tokens.starts[tokens.gaps == Gap.SENTENCE].tolist())


def sentence_spans(text: str, starts: list[int]) -> list[Span]:
    """From where each sentence's first word starts."""
    for i, start in enumerate(starts):
        opening = _OPENING.search(text, max(start - 8, 0), start)
        starts[i] = opening.start() if opening else start
    pieces = zip(starts, [*starts[1:], len(text)], strict=False)
    return [Span(a, a + len(text[a:b].rstrip())) for a, b in pieces]
