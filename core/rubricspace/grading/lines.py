"""The lines of an account as a student reads them, on a feedback sheet or in Practice."""

import re

from rubricspace.reports.advice import phrases
from rubricspace.workspace.account import FLOOR, NAMES, Line

_OF_KIND = {"learned": "line_learned", "own": "line_own", "earlier": "line_own"}
_OF_OPENING = {
    "Only the best": "line_best_of",
    "Too much is copied": "line_copied",
    "Fewer than": "line_short",
    "More than": "line_long",
    "Off-topic": "line_off-topic",
    FLOOR: "line_floor",
    NAMES["worked out"]: "line_rounding",
}


def reason_of(line: Line, language: str) -> str:
    """A limit is taken from the line's name, since the rubric's may have changed since the mark was given."""
    openings = (key for opening, key in _OF_OPENING.items() if line.name.startswith(opening))
    key = _OF_KIND.get(line.kind) or next(openings, None)
    return phrases(language)[key].format(count=re.sub(r"\D", "", line.name)) if key else line.name
