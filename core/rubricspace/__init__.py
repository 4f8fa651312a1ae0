"""Score student summaries idea by idea against a rubric.

Names load on first use, so that importing the package costs nothing.
"""

from rubricspace.lazy_names import lazy_getattr

_HOMES = {
    "Axis": "rubric",
    "InputError": "errors",
    "Level": "rubric",
    "Rubric": "rubric",
    "Scorer": "scoring",
    "Space": "spaces",
    "build_space": "spaces",
    "coherence": "cohesion",
    "cohesion": "cohesion",  # the package itself, which is callable
    "compare": "studies.experiments",
    "import_vectors": "spaces",
    "load_space": "spaces",
    "map_class": "classroom",
    "near_copies": "scoring",
    "read_answers": "files",
    "save_space": "spaces",
    "validate": "studies.validation",
}
__all__ = sorted(_HOMES)
__getattr__ = lazy_getattr(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
