"""The one kind of space that every method works in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.errors import InputError
from rubricspace.spaces import word_features
from rubricspace.spaces.recipe import Form
from rubricspace.text import Tokens, get_language, tokenize


def to_terms(words: Sequence[str], language: str, form: Form) -> Sequence[str]:
    """The form in which a table lists each word."""
    if form == "lemma":
        from simplemma import lemmatize

        # German nouns are listed with their capital, and other words are found either way.
        return [lemmatize(w.capitalize() if language == "de" else w, language).lower() for w in words]
    return get_language(language).stems(words) if form == "stem" else words


def even_out(vectors: Floats) -> Floats:
    """Bring each row's length to its square root, so that common words drown out rare ones less."""
    roots = np.einsum("ij,ij->i", vectors, vectors)[:, None] ** 0.25
    return np.asarray(vectors / np.where(roots > 0, roots, 1))


@dataclass(frozen=True, eq=False)
class Table:
    """A vocabulary with a vector (terms, dimensions) and a weight (terms,) for each term."""

    terms: Sequence[str]
    vectors: Floats
    weights: Floats
    form: Form = "stem"
    singular_values: Floats = field(default_factory=lambda: np.zeros(0))  # of an LSA table
    words: Sequence[str] = ()  # a word to show for each term, where terms are not words
    even: bool = False  # whether the vectors went through `even_out`

    @property
    def dimensions(self) -> int:
        return int(self.vectors.shape[1])

    @cached_property
    def _index(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}

    def rows(self, words: Sequence[str], language: str) -> Ints:
        """Each word's row, or -1 for a stop word or an unknown one."""
        index, stop = self._index, get_language(language).stop_words
        pairs = zip(words, to_terms(words, language, self.form), strict=True)
        return np.array([-1 if word in stop else index.get(term, -1) for word, term in pairs], np.int32)

    def first(self, dimensions: int) -> "Table":
        """The table that the same decomposition gives with fewer dimensions."""
        vectors = self.vectors[:, :dimensions].copy()
        if self.even:
            vectors = even_out(vectors * np.linalg.norm(self.vectors, axis=1, keepdims=True))
        return replace(self, vectors=vectors, singular_values=self.singular_values[:dimensions])


@dataclass(frozen=True, eq=False)
class Space:
    """One table alone, or, if `general`, tables joined with general word vectors and spelling."""

    name: str
    language: str
    tables: tuple[Table, ...]
    general: bool = False
    notes: tuple[str, ...] = ()  # what its maker wants the user to know
    origin: dict[str, Any] = field(default_factory=dict)  # the settings and sources that it was made from

    @property
    def dimensions(self) -> int:
        return sum(t.dimensions for t in self.tables) + self.general * word_features.DIMENSIONS

    def embed(self, words: Sequence[str]) -> tuple[Floats, Floats]:
        """Vectors (words, dimensions) and weights (words,) of lower-case words. Weight 0 is no use."""
        rows = [table.rows(words, self.language) for table in self.tables]
        parts = [t.vectors[r] * (r >= 0)[:, None] for t, r in zip(self.tables, rows, strict=True)]
        if not self.general:
            return parts[0], self.tables[0].weights[rows[0]] * (rows[0] >= 0)
        return word_features.embed(words, self.language, parts)

    def knows(self, words: Sequence[str]) -> Bools:
        """Whether each word is in a table or, in a general space, in the language's dictionary."""
        found = [table.rows(words, self.language) >= 0 for table in self.tables]
        if self.general:
            found.append(get_language(self.language).zipf(words) > 0)
        return np.asarray(np.any(found, axis=0))

    def bags(self, tokens: Tokens) -> tuple[Any, Floats]:
        """A sparse (texts, terms) matrix of log counts times weights, and the terms' vectors."""
        if self.general:
            counts, (vectors, weights) = tokens.counts(), self.embed(tokens.words)
        else:
            table = self.tables[0]
            rows = table.rows(tokens.words, self.language)
            used, columns = np.unique(np.append(rows, [-1]), return_inverse=True)
            counts = tokens.counts(columns[:-1] - 1, len(used) - 1)
            vectors, weights = table.vectors[used[1:]], table.weights[used[1:]]
        counts.data = np.log1p(counts.data) * weights[counts.indices]
        return counts, vectors

    def project(self, texts: Iterable[str] | Tokens) -> Floats:
        """Each text's vector (texts, dimensions): the weighted sum of its words' vectors."""
        bags, vectors = self.bags(texts if isinstance(texts, Tokens) else tokenize(texts))
        return np.asarray(bags @ vectors)

    def first(self, dimensions: int) -> "Space":
        """This space with at most `dimensions` of each LSA table, and its other parts whole."""
        if dimensions < 1:
            raise InputError(f"A space cannot have {dimensions} dimensions. Ask for 1 or more.")
        tables = (table.first(dimensions) if len(table.singular_values) else table for table in self.tables)
        return replace(self, tables=tuple(tables))

    def join(self, other: "Space") -> "Space":
        """A general space that holds the tables of both, which share a language."""
        name, tables = f"{self.name}+{other.name}", self.tables + other.tables
        return Space(name, self.language, tables, general=True, notes=self.notes + other.notes)
