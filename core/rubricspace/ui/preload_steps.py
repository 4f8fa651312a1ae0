"""What `preload` loads. Importing this loads the first page, and each `yield` ends a step."""

import pkgutil
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module

from rubricspace import ui
from rubricspace.errors import InputError
from rubricspace.studies.design import weak_descriptors
from rubricspace.ui import assignments, shell, state  # noqa: F401
from rubricspace.workspace import Assignment

# What pages import only when they use it. A library's parts come before it, to keep the steps short.
_LIBRARIES = (
    "scipy.cluster.hierarchy",
    "scipy.optimize",
    "scipy.stats",
    "networkx",
    "pyvis.network",
    "thinc.api",
    "spacy",
    "sklearn.neighbors",
)


def scoring() -> Iterator[object]:
    """The word vectors and the scorer of the assignment that the app opens with.

    Its answers are not scored: a click waits for the step under way, so none may grow with the class.
    """
    with suppress(InputError):  # a page says what is refused
        if assignment := _current():
            yield assignment.base_scorer


def other_pages() -> Iterator[object]:
    """Their modules and libraries, and the dictionaries and the parser of the assignment's language."""
    for module in pkgutil.walk_packages(ui.__path__, f"{ui.__name__}."):
        yield import_module(module.name)
    for name in _LIBRARIES:
        with suppress(ModuleNotFoundError):  # spaCy is optional
            yield import_module(name)
    with suppress(InputError):
        if assignment := _current():
            rubric = assignment.rubric
            yield weak_descriptors(rubric, assignment.base_scorer.space)
            yield import_module("rubricspace.cohesion").concept_map(rubric.title, rubric.language)


def _current() -> Assignment | None:
    workspace = state.workspace()
    latest = state.changed_last(workspace.assignments())
    return workspace.open(latest) if latest else None
