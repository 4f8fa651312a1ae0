"""What `preload` loads, the likeliest needed first.

Importing this loads the first page, and each `yield` ends a step. A click waits for the step under way, so
none may grow with the class.
"""

import pkgutil
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module

from rubricspace import ui
from rubricspace.bundled import ROOT
from rubricspace.errors import InputError
from rubricspace.files import read_answers
from rubricspace.grammar.lexicon import is_known
from rubricspace.scoring import Scorer
from rubricspace.studies import design
from rubricspace.ui import assignments, shell, state  # noqa: F401
from rubricspace.workspace import Assignment

# What pages import only when they use it. A library's parts come before it, to keep the steps short.
_SMALL_LIBRARIES = ("scipy.linalg", "scipy.spatial", "scipy.cluster.hierarchy", "networkx", "pyvis.network")
_LARGE_LIBRARIES = ("thinc.api", "spacy", "scipy.optimize", "scipy.stats", "sklearn.neighbors")


def short_steps() -> Iterator[object]:
    """What the daily work needs: the current rubric's scorer and checks, an upload, pages and charts."""
    with suppress(InputError):  # a page says what is refused
        if assignment := _current():
            rubric, space = assignment.rubric, assignment.base_scorer.space
            yield space
            yield Scorer(rubric, "coverage", space=space).score([rubric.title])
            yield is_known(rubric.title, rubric.language)  # loads the dictionary
            yield design.weak_descriptors(rubric, space)
            yield design.uncovered_ideas(rubric)
    yield read_answers(ROOT / "sample_data" / "darwin" / "answers.csv")
    for module in pkgutil.walk_packages(ui.__path__, f"{ui.__name__}."):
        yield import_module(module.name)
    yield import_module("altair").Chart().mark_point().encode(x="x:Q").to_dict()  # loads its schema
    yield from map(import_module, _SMALL_LIBRARIES)


def long_steps() -> Iterator[object]:
    """The parser of the assignment's language, and what research needs."""
    for name in _LARGE_LIBRARIES:
        with suppress(ModuleNotFoundError):  # spaCy is optional
            yield import_module(name)
    with suppress(InputError):
        if assignment := _current():
            rubric = assignment.rubric
            yield import_module("rubricspace.cohesion").concept_map(rubric.title, rubric.language)


def _current() -> Assignment | None:
    workspace = state.workspace()
    latest = state.changed_last(workspace.assignments())
    return workspace.open(latest) if latest else None
