"""Coherence: a text as a path of overlapping windows (Srivastava, Dhanda and Shrivastava 2022)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rubricspace.arrays import Floats, Ints, unit_rows
from rubricspace.errors import InputError
from rubricspace.spaces import Space
from rubricspace.text import Gap, Span, get_language, tokenize
from rubricspace.text.spelling import correct

WINDOW, STEP = 0.25, 10
DISTANCES = ("average_distance", "minimum_distance", "maximum_distance", "nearest_neighbour_distance")
_SMALLEST = 4  # words in a window
_MOST = 2000  # windows in a text


@dataclass(frozen=True)
class Windows:
    """Each window holds `share` of a text's cleaned words and starts `step` of them after the last."""

    share: float = WINDOW
    step: int = STEP

    def __post_init__(self) -> None:
        if not 0 < self.share < 1:
            raise InputError(f"The window is {self.share}. Give a share of the text, such as 0.25 for 25%.")
        if not (self.step >= 1 and self.step % 1 == 0):
            raise InputError(f"The step is {self.step}. Give a whole number of words, such as 10.")

    def over(self, words: int) -> tuple[Ints, int]:
        """The windows' starts and their size. So that they overlap, the step is at most half the size."""
        size = round(self.share * words)
        starts = np.arange(0, words - size + 1, max(min(int(self.step), size // 2), 1))
        if size < _SMALLEST or len(starts) < 2:
            raise InputError("The text is too short to measure its coherence with this window and step.")
        if len(starts) > _MOST:
            raise InputError(f"The text has over {_MOST:,} windows. Choose a longer step.")
        return starts, size


@dataclass(frozen=True, eq=False)
class Cleaned:
    """A text in lower case, corrected, stemmed and without stop words."""

    terms: Ints  # for each word, the number of its stem
    places: Ints  # (words, 2): where each word starts and ends
    sentences: Ints  # for each word, where its sentence starts
    vectors: Floats | None  # (stems, dimensions), weighted; None for TF-IDF

    def points(self, starts: Ints, size: int) -> Floats:
        """Unit vectors (windows, dimensions). In TF-IDF, the windows are the documents."""
        width = int(self.terms.max()) + 1
        cells = self.terms[starts[:, None] + np.arange(size)] + width * np.arange(len(starts))[:, None]
        counts = np.bincount(cells.ravel(), minlength=width * len(starts)).reshape(-1, width)
        if self.vectors is not None:
            return unit_rows(np.log1p(counts) @ self.vectors)
        return unit_rows(counts * (1 + np.log((1 + len(starts)) / (1 + (counts > 0).sum(axis=0)))))


def clean(texts: Sequence[str], code: str, space: Space | None) -> Iterator[Cleaned]:
    """With a space, the words that it does not know are dropped too."""
    language, tokens = get_language(code), tokenize(texts)
    words = [word if word in language.stop_words else correct(word, code) for word in tokens.words]
    stems = np.unique(language.stems(words), return_inverse=True)[1]
    useful = np.array([word not in language.stop_words for word in words], bool)
    if space:
        vectors, weights = space.embed(words)
        useful &= weights > 0
    places = np.column_stack([tokens.starts, tokens.ends])
    sentences = tokens.starts[tokens.gaps == Gap.SENTENCE][tokens.sentence_ids]
    for start, stop in zip(tokens.bounds[:-1], tokens.bounds[1:], strict=True):
        kept = start + np.flatnonzero(useful[tokens.ids[start:stop]])
        _, first, terms = np.unique(stems[tokens.ids[kept]], return_index=True, return_inverse=True)
        forms = tokens.ids[kept[first]]  # a stem has the vector of its first form in this text
        weighted = vectors[forms] * weights[forms, None] if space else None
        yield Cleaned(terms, places[kept], sentences[kept], weighted)


def distances(points: Floats) -> dict[str, float]:
    """Euclidean distances between neighbouring unit vectors, and from each to the nearest other."""
    apart = np.sqrt(np.clip(2 - 2 * points @ points.T, 0, None))
    steps = apart.diagonal(1).copy()
    np.fill_diagonal(apart, np.inf)
    values = (steps.mean(), steps.min(), steps.max(), apart.min(axis=1).mean())
    return dict(zip(DISTANCES, map(float, values), strict=True))


@dataclass(frozen=True, eq=False)
class TextPath:
    places: Floats  # (windows, 2): the windows on their first two principal components
    windows: list[Span]
    distances: dict[str, float]
    turn: int  # where in the text it turns most sharply
    turning: int  # the window whose middle is nearest to that


def trace(text: Cleaned, windows: Windows) -> TextPath:
    starts, size = windows.over(len(text.terms))
    points, cut = text.points(starts, size), _sharpest_turn(text, size)
    spans = [Span(int(text.places[i, 0]), int(text.places[i + size - 1, 1])) for i in starts]
    turn = text.sentences[cut] if text.sentences[cut] > text.sentences[cut - 1] else text.places[cut, 0]
    turning = np.abs(starts + size / 2 - cut).argmin()
    return TextPath(_flatten(points), spans, distances(points), int(turn), int(turning))


def _flatten(points: Floats) -> Floats:
    centred = points - points.mean(axis=0)
    squares, axes = np.linalg.eigh(centred @ centred.T)
    places = axes[:, :-3:-1] * np.sqrt(np.clip(squares[:-3:-1], 0, None))
    return np.asarray(places * np.where(places[0] > 0, -1, 1))  # every path starts at the lower left


def _sharpest_turn(text: Cleaned, size: int) -> int:
    """The word, at the start of a sentence if possible, where the windows on either side differ most."""
    size = min(size, len(text.terms) // 3) or 1
    cuts = np.arange(size, len(text.terms) - size + 1)
    openings = cuts[text.sentences[cuts] > text.sentences[cuts - 1]]
    cuts = openings if len(openings) else cuts
    cuts = cuts[:: 1 + 2 * len(cuts) // _MOST]
    before, after = np.split(text.points(np.concatenate([cuts - size, cuts]), size), 2)
    return int(cuts[(before * after).sum(axis=1).argmin()])
