"""Spaces from ready-made word vectors: word2vec, GloVe and fastText files, read by gensim."""

import re
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from rubricspace.arrays import unit_rows
from rubricspace.errors import InputError
from rubricspace.spaces import word_features
from rubricspace.spaces.recipe import MAX_DIMENSIONS, Recipe
from rubricspace.spaces.space import Space, Table
from rubricspace.text import tokenize

_FASTTEXT = (793712314).to_bytes(4, "little")
_SIZES = re.compile(rb"\d+ (\d+)\s*\n")  # word2vec's first line: words, dimensions
_ROW = re.compile(rb"[^ \n]+( [-+.\deE]+)+ *\r?(\n|$)")


def import_vectors(path: str | Path, language: str = "en", *, max_terms: int = 100_000) -> Space:
    """A space of the file's first `max_terms` words, which in published files are the commonest.

    The file may be gzipped. A fastText .bin is loaded whole, so its .vec needs far less memory. Vectors get
    length 1, and words are weighted by their rarity. gensim's own .model and .kv files are refused, since
    they are pickles.
    """
    path, recipe = Path(path), Recipe.of({"language": language, "max_terms": max_terms})
    try:
        loaded = _load(path.absolute(), recipe.max_terms)
    except InputError:
        raise
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"Cannot open {path}: {error.strerror}. Check the path.") from None
    except MemoryError:
        raise InputError(f"{path.name} does not fit in memory. Use its text form, ending in .vec.") from None
    except (OSError, EOFError, ValueError, AssertionError, OverflowError, NotImplementedError,
            TypeError, struct.error, zlib.error):  # fmt: skip
        raise InputError(f"{path.name} is damaged or cut short. Download or export it again.") from None
    table = _table(loaded.index_to_key[: recipe.max_terms], loaded.vectors, language)
    if not len(table.terms):
        raise InputError(f"{path.name} holds no single word with a usable vector. Choose another file.")
    return Space(path.name.split(".")[0], language, (table,), origin={"vectors": path.name})


def _load(path: Path, limit: int) -> Any:
    from gensim import utils
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    with utils.open(path, "rb") as file:
        first, second = file.readline(100_000), file.readline(100_000)
    if first.startswith(_FASTTEXT):
        return load_facebook_vectors(str(path))
    sizes = _SIZES.fullmatch(first)
    if not sizes and not _ROW.fullmatch(first):
        raise InputError(f"{path.name} is not a word2vec, GloVe or fastText file. {_remedy(first)}")
    dimensions = int(sizes[1]) if sizes else len(first.split()) - 1
    if not 1 < dimensions <= MAX_DIMENSIONS:
        raise InputError(
            f"{path.name} has vectors of {dimensions} dimensions. Use ones of 2 to {MAX_DIMENSIONS}."
        )
    binary = bool(sizes) and not (_ROW.fullmatch(second) and len(second.split()) > 2)
    with np.errstate(over="ignore"):
        return KeyedVectors.load_word2vec_format(
            path, binary=binary, no_header=not sizes, limit=limit, unicode_errors="replace"
        )


def _remedy(start: bytes) -> str:
    if start.startswith(b"PK"):
        return "Unzip it, and choose one of the files inside."
    if start.startswith(b"\x80"):
        return "It is a pickle, which could run code. Export it with gensim's save_word2vec_format."
    return "Each line should hold a word and its numbers, with a space between them."


def _table(keys: list[str | None], vectors: Any, language: str) -> Table:
    """Keep the first vector of each word, whatever its case. Phrases and punctuation never match a word."""
    tokens = tokenize(key or "" for key in keys)
    plain = np.array([bool(key) and str(key).isalnum() for key in keys], bool)
    with np.errstate(over="ignore", invalid="ignore"):
        lengths = np.linalg.norm(vectors[: len(keys)], axis=1)
    rows = np.flatnonzero(plain & (tokens.lengths == 1) & np.isfinite(lengths) & (lengths > 0))
    ids = tokens.ids[tokens.bounds[rows]]
    firsts = np.sort(np.unique(ids, return_index=True)[1])
    words = [tokens.words[i] for i in ids[firsts].tolist()]
    weights = word_features.rarity(words, language).astype(np.float32)
    return Table(words, unit_rows(vectors[rows[firsts]]), weights, "word")
