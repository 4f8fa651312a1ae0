"""What the default space knows of any word without a corpus: its meaning, spelling and rarity.

WordLlama's table was trained from the token embeddings of language models that include Llama 2 70B and Phi-3
medium, and uses Llama 2's vocabulary. Only the table is read: no language model runs.
"""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from rubricspace.arrays import Floats, unit_rows
from rubricspace.bundled import package_file
from rubricspace.text import fold, get_language

_SPELLING = 128
DIMENSIONS = 256 + _SPELLING
# How much of a word's squared length each part of a general space holds.
SHARES = {"tables": 0.1, "meaning": 0.75, "spelling": 0.15}


@cache
def _pieces() -> tuple[Any, Floats]:
    # Importing wordllama would change root logging, so only its files are read.
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    config = package_file("wordllama", "tokenizers/l2_supercat_tokenizer_config.json")
    weights = load_file(package_file("wordllama", "weights/l2_supercat_256.safetensors"))
    return Tokenizer.from_file(str(config)).compile(), weights["embedding.weight"].astype(np.float32)


def meaning(words: Sequence[str]) -> Floats:
    """Unit vectors: the sum of WordLlama's vectors for each word's pieces."""
    tokenizer, table = _pieces()
    pieces = [e.ids for e in tokenizer.encode_batch(list(words), add_special_tokens=False)]
    ids = np.fromiter(chain.from_iterable(pieces), np.int32)
    bounds = np.cumsum([0, *map(len, pieces)])
    bags = sparse.csr_array((np.ones(len(ids), np.float32), ids, bounds), (len(words), len(table)))
    return unit_rows(bags @ table)


def spelling(words: Sequence[str]) -> Floats:
    """Unit vectors: each word's letter pairs, triples and quadruples under a fixed signed hash."""
    padded = [f"<{fold(word)}>" for word in words]
    codes = np.frombuffer("".join(padded).encode("utf-32-le"), np.uint32).astype(np.uint64)
    owners = np.repeat(np.arange(len(words)), np.fromiter(map(len, padded), int, len(words)))
    hashes, cells, signs = codes, [], []
    for size in (2, 3, 4):
        hashes = (hashes[:-1] * np.uint64(0x100000001B3) + codes[size - 1 :]) * np.uint64(0x9E3779B97F4A7C15)
        inside = owners[: len(hashes)] == owners[size - 1 :]
        top = (hashes[inside] >> np.uint64(40)).astype(np.int64)
        cells.append(owners[: len(hashes)][inside] * _SPELLING + (top >> 1) % _SPELLING)
        signs.append(1 - 2 * (top & 1))
    sums = np.bincount(np.concatenate(cells), np.concatenate(signs), len(words) * _SPELLING)
    return unit_rows(sums.astype(np.float32).reshape(-1, _SPELLING))


def rarity(words: Sequence[str], code: str) -> Floats:
    """Weights from 0 for a stop word up to 1 for a rare word."""
    language = get_language(code)
    stop = np.array([word in language.stop_words for word in words], bool)
    weights: Floats = np.clip((7.5 - language.zipf(words)) / 4, 0.1, 1) * ~stop
    return weights


def embed(words: Sequence[str], code: str, tables: Sequence[Floats]) -> tuple[Floats, Floats]:
    """Unit vectors that join the words' vectors in `tables` with meaning and spelling, and their weights."""
    parts = [unit_rows(part) * (SHARES["tables"] / len(tables)) ** 0.5 for part in tables]
    parts.append(meaning(words) * SHARES["meaning"] ** 0.5)
    parts.append(spelling(words) * SHARES["spelling"] ** 0.5)
    return unit_rows(np.hstack(parts)), rarity(words, code)
