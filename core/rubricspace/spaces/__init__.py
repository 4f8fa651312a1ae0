"""Spaces give each word a vector and a weight."""

from rubricspace.spaces.catalogue import space_choices
from rubricspace.spaces.lsa import build_space
from rubricspace.spaces.recipe import Recipe
from rubricspace.spaces.resolve import default_space, lsa_space, resolve_space
from rubricspace.spaces.saved import load_space, save_space
from rubricspace.spaces.space import Space, Table
from rubricspace.spaces.vectors import import_vectors

__all__ = [
    "Recipe",
    "Space",
    "Table",
    "build_space",
    "default_space",
    "import_vectors",
    "load_space",
    "lsa_space",
    "resolve_space",
    "save_space",
    "space_choices",
]
