"""Answers that share long passages with each other. This changes no score."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy import sparse

from rubricspace.arrays import Bools, Ints, runs
from rubricspace.rubric import Rubric
from rubricspace.scoring.ngrams import ngram_hashes, positions, spread, word_hashes
from rubricspace.text import Span, Tokens, batches, fold, tokenize
from rubricspace.text.inputs import listed

_GRAM = 3
_MIN_GRAMS = 14  # shorter answers agree by chance
_MIN_SHARE = 0.5
_REACH = 3  # an answer is paired with this many earlier holders of a passage, so the work stays linear
_STOCK = 20  # holders


@dataclass(frozen=True)
class NearCopy:
    """Two answers by position, and the share of the shorter one's own wording that the other has too."""

    first: int
    second: int
    share: float
    first_spans: Sequence[Span]
    second_spans: Sequence[Span]


def near_copies(texts: Iterable[str | None], rubric: Rubric | None = None) -> list[NearCopy]:
    """Pairs of near-copies, the closest first. Wording from the source or question is ignored."""
    answers = [text or "" for text in listed(texts)]
    given, _ = _ngrams(tokenize([rubric.source, rubric.question] if rubric else []), np.zeros(0, np.uint64))
    holds = _holds(answers, given)
    sizes = np.diff(holds.indptr)
    first, second = _candidates(holds.tocsc(), sizes)
    shared = _shared(holds, first, second, sizes)
    shares = shared / np.minimum(sizes[first], sizes[second])
    close = np.flatnonzero((shared >= _MIN_GRAMS) & (shares >= _MIN_SHARE))
    close = close[np.argsort(-shares[close], kind="stable")]
    pairs = zip(first[close].tolist(), second[close].tolist(), shares[close].tolist(), strict=True)
    found = []
    for batch in batches(pairs, size=lambda pair: len(answers[pair[0]]) + len(answers[pair[1]])):
        spans = _shared_spans({text: answers[text] for a, b, _ in batch for text in (a, b)}, given)
        found += [NearCopy(a, b, share, spans(a, b), spans(b, a)) for a, b, share in batch]
    return found


def _holds(texts: Sequence[str], given: Ints) -> sparse.csr_array:
    """(texts, distinct passages). Texts are read in batches, which keeps the arrays small and quick."""
    found, counts = [], [np.zeros(1, int)]
    for tokens in map(tokenize, batches(texts)):
        ngrams, places = _ngrams(tokens, given)
        found.append(ngrams)
        counts.append(np.diff(np.searchsorted(places, tokens.bounds)))
    numbered = pa.chunked_array(found, pa.uint64()).combine_chunks().dictionary_encode()
    cells = np.ones(len(numbered), bool), np.array(numbered.indices), np.concatenate(counts).cumsum()
    holds = sparse.csr_array(cells, (len(texts), len(numbered.dictionary)))
    holds.sum_duplicates()
    return holds


def _shared_spans(texts: dict[int, str], given: Ints) -> Callable[[int, int], list[Span]]:
    """For any two of these texts, where the first has the wording of the second."""
    tokens, rows = tokenize(texts.values()), {text: row for row, text in enumerate(texts)}
    ngrams, places = _ngrams(tokens, given)
    edges = np.searchsorted(places, tokens.bounds)

    def spans(text: int, other: int) -> list[Span]:
        mine, theirs = (slice(edges[rows[each]], edges[rows[each] + 1]) for each in (text, other))
        starts: Bools = np.zeros(tokens.lengths[rows[text]], bool)
        offset = int(tokens.bounds[rows[text]])
        starts[places[mine][np.isin(ngrams[mine], ngrams[theirs])] - offset] = True
        return [tokens.span(offset + a, offset + b, "near-copy") for a, b in runs(spread(starts, _GRAM))]

    return spans


def _ngrams(tokens: Tokens, given: Ints) -> tuple[Ints, Ints]:
    """The hashes of the passages that are not among the `given`, and the tokens at which they start."""
    hashes = ngram_hashes(
        word_hashes([fold(word) for word in tokens.words])[tokens.ids], tokens.owners, _GRAM
    )
    places = np.flatnonzero((hashes != 0) & (positions(hashes, given) < 0))
    return hashes[places], places


def _candidates(holders: sparse.csc_array, sizes: Ints) -> tuple[Ints, Ints]:
    """Pairs of texts that follow one another closely among the holders of a fair share of their passages."""
    count, held = holders.shape[0], np.diff(holders.indptr)
    texts, kinds = holders.indices.astype(np.int64), np.repeat(np.arange(len(held), dtype=np.int32), held)
    keys = []
    for step in range(1, _REACH + 1):
        keys.append((texts[:-step] * count + texts[step:])[kinds[:-step] == kinds[step:]])
        if step == 1:  # a stock phrase only chains its holders
            rare = held[kinds] <= _STOCK
            texts, kinds = texts[rare], kinds[rare]
    pairs, votes = np.unique(np.concatenate(keys), return_counts=True)
    first, second = np.divmod(pairs, max(count, 1))
    likely = votes >= np.maximum(_MIN_GRAMS // 2, 0.05 * np.minimum(sizes[first], sizes[second]))
    return first[likely], second[likely]


def _shared(holds: sparse.csr_array, first: Ints, second: Ints, sizes: Ints) -> Ints:
    """How many passages each pair has in common, worked out in blocks so that memory stays flat."""
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes[first] + sizes[second]) // 1_000_000)) + 1
    blocks = zip(np.split(first, cuts), np.split(second, cuts), strict=True)
    return np.concatenate([np.diff(holds[a].multiply(holds[b]).indptr) for a, b in blocks])
