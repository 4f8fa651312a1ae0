"""Runs of words as 64-bit hashes, for finding text that stands twice."""

import zlib
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rubricspace.arrays import Bools, Ints

MIX = np.uint64(0x9E3779B97F4A7C15)


def word_hashes(words: Sequence[str]) -> Ints:
    """A hash for each word that is the same in every batch and process."""
    return np.array([zlib.crc32(word.encode()) + 1 for word in words], np.uint64) * MIX


def ngram_hashes(hashes: Ints, owners: Ints, size: int) -> Ints:
    """For each position, a hash of the `size` items from there on, or 0 where its text ends first."""
    ngrams = hashes.copy()
    for shift in range(1, size):
        ngrams ^= ngrams >> np.uint64(29)
        ngrams *= MIX
        ngrams[:-shift] += hashes[shift:]
    ngrams[: 1 - size] *= owners[: 1 - size] == owners[size - 1 :]
    ngrams[1 - size :] = 0
    return ngrams


def positions(ngrams: Ints, known: Ints) -> Ints:
    """Where each hash first stands in `known`, or -1."""
    found: Ints = pc.index_in(pa.array(ngrams), pa.array(known)).fill_null(-1).to_numpy()
    return np.where(ngrams != 0, found, -1)


def spread(starts: Bools, size: int) -> Bools:
    """Mark the `size` positions from each marked one on."""
    covered = starts.copy()
    for shift in range(1, size):
        covered[shift:] |= starts[:-shift]
    return covered
