"""What a draft takes from notes of points: where each stands, and what a question is worth."""

import re

from rubricspace.rubric.point_notes import Note, replace_notes

MARK = "\ue000"  # stands in a text for a note, as a character that no one types
_TOTAL = re.compile(r"\[([1-9]\d?)\]\W*$")  # as exam papers end a question


def marked(text: str) -> tuple[str, list[Note]]:
    """The text with a `MARK` in the place of each note, always before the full stop, and the notes."""
    text, notes = replace_notes(text.replace(MARK, ""), MARK)
    return re.sub(rf"([.!?])({MARK}+)", r"\2\1", text), notes


def without_total(question: str) -> tuple[str, float]:
    """The question without its notes, and what they say that it is worth, or 0."""
    text, notes = replace_notes(_TOTAL.sub(r"(\1 p)", question), "")
    return text, sum(note.points for note in notes) * all(not note.each for note in notes)
