"""Points as a question or a mark scheme notes them: "(2 marks)", "(1 mark each)" or a bare "(1)"."""

import re
from itertools import pairwise
from typing import NamedTuple

from rubricspace.rubric.importing.wording import UNIT, pattern

MARK = "\ue000"  # stands in a text for a note, as a character that no one types
_EACH, _NUMBER = pattern("text", "each").pattern, r"\d{1,3}(?:[.,]\d{1,3})?"
_NOTE = re.compile(
    rf"\s?[(\[](?P<before>{_EACH} )?(?P<points>{_NUMBER}) ?{UNIT}(?P<after> {_EACH})?[)\]]", re.I
)
_BARE_NOTE = re.compile(r"(?<=\S) ?[(\[]([1-5]|\d?[.,]\d\d?)[)\]]")
_TOTAL = re.compile(r"\[([1-9]\d?)\]\W*$")  # as exam papers end a question


class Note(NamedTuple):
    points: float = 0
    each: bool = False  # for every item of its sentence


def marked(text: str) -> tuple[str, list[Note]]:
    """The text with a `MARK` in the place of each note, always before the full stop, and the notes."""
    text = _with_units(text.replace(MARK, ""))
    notes = [
        Note(float(note["points"].replace(",", ".")), bool(note["before"] or note["after"]))
        for note in _NOTE.finditer(text)
    ]
    return re.sub(rf"([.!?])({MARK}+)", r"\2\1", _NOTE.sub(MARK, text)), notes


def without_total(question: str) -> tuple[str, float]:
    """The question without its notes, and what they say that it is worth, or 0."""
    text, notes = marked(_TOTAL.sub(r"(\1 p)", question))
    return text.replace(MARK, ""), sum(note.points for note in notes) * all(not note.each for note in notes)


def _with_units(text: str) -> str:
    """Numbers in brackets are points if there are several, and they do not count up as a list's do."""
    numbers = _BARE_NOTE.findall(text)
    steps = [int(b) - int(a) for a, b in pairwise(numbers) if a.isdigit() and b.isdigit()]
    if len(numbers) < 2 or 2 * steps.count(1) >= len(numbers):
        return text
    return _BARE_NOTE.sub(r" (0\1 p)", text)
