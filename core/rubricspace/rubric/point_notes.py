"""Points as a question or a mark scheme notes them: "(2 marks)", "(1 mark each)" or a bare "(1)"."""

import re
from itertools import pairwise
from typing import NamedTuple

from rubricspace.rubric.wording import UNIT, pattern

_EACH, _NUMBER = pattern("text", "each").pattern, r"\d{1,3}(?:[.,]\d{1,3})?"
_NOTE = re.compile(
    rf"\s?[(\[](?P<before>{_EACH} )?(?P<points>{_NUMBER}) ?{UNIT}(?P<after> {_EACH})?[)\]]", re.I
)
_AFTER_NO_SYMBOL = r"(?<!\b\w)(?<!\b\w\w)(?<!\b(?:log|exp|sin|cos|tan))"  # as in "O(1)", "log(2)" and "a[1]"
_BARE_NOTE = re.compile(rf"(?<=\S)(?: |{_AFTER_NO_SYMBOL})[(\[]([1-5]|\d?[.,]\d\d?)[)\]]")


class Note(NamedTuple):
    points: float = 0
    each: bool = False  # for every item of its sentence


def replace_notes(text: str, replacement: str) -> tuple[str, list[Note]]:
    """The text with `replacement` in the place of each note, and the notes."""
    text = _with_units(text)
    notes = [
        Note(float(note["points"].replace(",", ".")), bool(note["before"] or note["after"]))
        for note in _NOTE.finditer(text)
    ]
    return _NOTE.sub(replacement, text), notes


def _with_units(text: str) -> str:
    """Numbers in brackets are points if there are several, and they do not count up as a list's do."""
    numbers = _BARE_NOTE.findall(text)
    steps = [int(b) - int(a) for a, b in pairwise(numbers) if a.isdigit() and b.isdigit()]
    if len(numbers) < 2 or 2 * steps.count(1) >= len(numbers):
        return text
    return _BARE_NOTE.sub(r" (0\1 p)", text)
