"""Score student summaries idea by idea against a rubric.

Names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Axis": "rubric",
    "InputError": "errors",
    "Level": "rubric",
    "Rubric": "rubric",
    "Scorer": "scoring",
    "Space": "spaces",
    "build_space": "spaces",
    "coherence": "cohesion",
    "cohesion": "cohesion",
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


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = import_module(f"{__name__}.{_HOMES[name]}")
    return home if name == _HOMES[name] else getattr(home, name)  # the cohesion package is callable


def __dir__() -> list[str]:
    return __all__
