"""How a text hangs together: concept maps and coherence. Both are feedback and enter no mark.

The package itself can be called, as `rs.cohesion(texts, language="de")`.
"""

import sys
from types import ModuleType

from rubricspace.cohesion.analysers import load_analyser
from rubricspace.cohesion.feedback import MissingLink, advice, missing_links, opening, phrases
from rubricspace.cohesion.language import chosen_language, own_language
from rubricspace.cohesion.maps import Concept, ConceptMap
from rubricspace.cohesion.tables import coherence, cohesion, concept_map, measure, text_path
from rubricspace.cohesion.windows import STEP, WINDOW, TextPath

__all__ = [
    "STEP",
    "WINDOW",
    "Concept",
    "ConceptMap",
    "MissingLink",
    "TextPath",
    "advice",
    "chosen_language",
    "coherence",
    "cohesion",
    "concept_map",
    "load_analyser",
    "measure",
    "missing_links",
    "opening",
    "own_language",
    "phrases",
    "text_path",
]


class _Callable(ModuleType):
    __call__ = staticmethod(cohesion)


sys.modules[__name__].__class__ = _Callable
