"""Saved spaces: a folder of JSON and arrays, written whole or not at all.

For table i, `i.vectors` (terms, dimensions) and `i.weights` are float32. `i.singular_values` is float64, and
empty for imported vectors. `origin` holds the settings and the sources' names, and `checksums` the CRC-32 of
the other two files. A damaged space, or one of a newer format, is refused.
"""

import json
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import numpy as np
import safetensors.numpy
from pydantic import BaseModel, Field, TypeAdapter
from safetensors import SafetensorError

from rubricspace.errors import InputError
from rubricspace.spaces.recipe import Form
from rubricspace.spaces.space import Space, Table
from rubricspace.text import LANGUAGES, LanguageCode

FORMAT = 1
HEADER, _TERMS, _ARRAYS = "space.json", "terms.json", "arrays.safetensors"


class TableHeader(BaseModel):
    form: Form
    even: bool
    terms: int = Field(ge=1)
    dimensions: int = Field(ge=1)


class Header(BaseModel):
    """What space.json holds: enough to list a space without loading it."""

    format: Literal[1]
    language: LanguageCode
    general: bool
    tables: list[TableHeader]
    notes: list[str]
    origin: dict[str, Any]
    checksums: dict[str, int]

    @property
    def summary(self) -> str:
        """One line for people."""
        kind = "imported word vectors" if "vectors" in self.origin else "LSA"
        if isinstance(documents := self.origin.get("documents"), int):
            kind += f" of {documents:,} passage{'s' * (documents != 1)}"
        terms, dimensions = sum(t.terms for t in self.tables), sum(t.dimensions for t in self.tables)
        parts = [LANGUAGES[self.language], kind, f"{terms:,} words", f"{dimensions} dimensions"]
        return " · ".join(parts + ["with general word vectors"] * self.general)


class _Vocabulary(BaseModel):
    terms: list[str]
    words: list[str]


def save_space(space: Space, folder: str | Path) -> None:
    """Write `space` as the new `folder`, whose name becomes the space's."""
    folder = Path(folder)
    with writing(folder):
        refuse_existing(folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".saving-", dir=folder.parent) as scratch:
            (draft := Path(scratch, "space")).mkdir()
            for name, content in _contents(space).items():
                with (draft / name).open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
            draft.rename(folder)


def refuse_existing(folder: Path) -> None:
    """Scores rest on a space, so none is ever overwritten."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f'"{folder.name}" exists already. Choose another name, or delete that one first.')


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Word a failure to write the space in `folder`."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f'Cannot write the space "{folder.name}": {error.strerror or error}. '
            "Check that the disk has room and the folder can be written to."
        ) from None


def _contents(space: Space) -> dict[str, bytes]:
    arrays = {
        f"{place}.{part}": np.ascontiguousarray(getattr(table, part), kind)
        for place, table in enumerate(space.tables)
        for part, kind in (("vectors", "<f4"), ("weights", "<f4"), ("singular_values", "<f8"))
    }
    terms = [{"terms": list(table.terms), "words": list(table.words)} for table in space.tables]
    files = {_TERMS: json.dumps(terms).encode(), _ARRAYS: safetensors.numpy.save(arrays)}
    tables = [
        {"form": table.form, "even": table.even, "terms": len(table.terms), "dimensions": table.dimensions}
        for table in space.tables
    ]
    header = {"format": FORMAT, "language": space.language, "general": space.general, "tables": tables}
    header |= {"notes": space.notes, "origin": space.origin}
    header |= {"checksums": {name: zlib.crc32(content) for name, content in files.items()}}
    return {**files, HEADER: json.dumps(header, indent=2).encode() + b"\n"}


def read_header(folder: Path) -> Header:
    with _reading(folder):
        data = json.loads((folder / HEADER).read_bytes())
        if isinstance(data["format"], int) and data["format"] > FORMAT:
            raise InputError(
                f'The space "{folder.name}" has format {data["format"]}, and this Rubricspace reads up to '
                f"format {FORMAT}. Update Rubricspace."
            )
        return Header.model_validate(data)


def load_space(folder: str | Path) -> Space:
    """Read the space that `save_space` wrote to `folder`. Nothing in it is ever run."""
    folder = Path(folder)
    header = read_header(folder)
    with _reading(folder):
        files = {name: (folder / name).read_bytes() for name in (_TERMS, _ARRAYS)}
        if {name: zlib.crc32(content) for name, content in files.items()} != header.checksums:
            raise ValueError("checksums")
        arrays = safetensors.numpy.load(files[_ARRAYS])
        vocabularies = TypeAdapter(list[_Vocabulary]).validate_json(files[_TERMS])
        pairs = enumerate(zip(header.tables, vocabularies, strict=True))
        tables = tuple(_table(stated, vocabulary, arrays, place) for place, (stated, vocabulary) in pairs)
        if not header.general and len(tables) != 1:
            raise ValueError("tables")
    name = folder.absolute().name
    return Space(name, header.language, tables, header.general, tuple(header.notes), header.origin)


def _table(stated: TableHeader, vocabulary: _Vocabulary, arrays: dict[str, Any], place: int) -> Table:
    parts = [arrays[f"{place}.{part}"] for part in ("vectors", "weights", "singular_values")]
    vectors, weights, values = parts
    sound = (
        vectors.shape == (stated.terms, stated.dimensions)
        and weights.shape == (stated.terms,) == (len(vocabulary.terms),)
        and values.shape in ((0,), (stated.dimensions,))
        and len(vocabulary.words) in (0, stated.terms)
        and vectors.dtype == weights.dtype == np.float32
        and all(np.isfinite(part).all() for part in parts)
    )
    if not sound:
        raise ValueError("arrays")
    return Table(vocabulary.terms, vectors, weights, stated.form, values, vocabulary.words, stated.even)


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot read a space in {folder}: {error.strerror}. "
            f"A space is a folder that holds {HEADER}, {_TERMS} and {_ARRAYS}."
        ) from None
    except (ValueError, LookupError, TypeError, RecursionError, SafetensorError):
        raise InputError(f'The space "{folder.name}" is damaged. Build or copy it again.') from None
