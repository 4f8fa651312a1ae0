"""A rubric's fields as the text in a box: what the box shows, and what typing in it does."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any

from rubricspace.errors import InputError
from rubricspace.files.tables.grades import NUMBER, to_number
from rubricspace.rubric import Axis, Rubric
from rubricspace.studies.design import edits

_COUNTS = ("best_of", "min_words", "max_words")
_TEXTS = ("source", "question", "background", "language", "kind", "method", "weighting", "space")


@dataclass(frozen=True)
class Field:
    """A setting, "golden.0" for the first golden summary, or a field of the criterion with this id.

    A criterion's `statement` is its first example, and `examples` are the others.
    """

    name: str
    criterion: str = ""

    def text(self, rubric: Rubric) -> str:
        if self.criterion:
            return _criterion_text(edits.find(rubric, self.criterion), self.name)
        if self.name.startswith("golden."):
            return "".join(rubric.golden[self._place : self._place + 1])
        if self.name == "kind":
            return "summary" if rubric.is_summary else "short"
        value = getattr(rubric, self.name)
        return value if isinstance(value, str) else _figure(value) if value else ""

    def typed(self, rubric: Rubric, text: str) -> Rubric:
        """The rubric with this text in the field. Raises InputError with the reason if it cannot stand."""
        if self.criterion:
            return _criterion_typed(rubric, edits.find(rubric, self.criterion), self.name, text)
        if self.name.startswith("golden."):
            golden = (*rubric.golden[: self._place], text, *rubric.golden[self._place + 1 :])
            return edits.with_texts(rubric, golden=golden)
        if self.name == "source":
            return edits.with_texts(rubric, source=text)
        if self.name in _TEXTS:
            return rubric.replace(**{self.name: text})
        if self.name == "detail":
            return rubric.replace(detail=_points(text or "0", least=0))
        if self.name not in _COUNTS or not re.fullmatch(r"\s*\d{0,6}\s*", text):
            raise InputError("Type a whole number, or leave the box empty for no limit.")
        changed = rubric.replace(**{self.name: int(text.strip() or 0) or None})
        Rubric(min_words=changed.min_words, max_words=changed.max_words).check_criteria()
        return changed

    @property
    def _place(self) -> int:
        return int(self.name.removeprefix("golden."))


def _criterion_text(axis: Axis, name: str) -> str:
    match name:
        case "statement":
            return "".join(axis.examples[:1])
        case "examples":
            return "\n".join(axis.examples[1:])
        case "counter_examples":
            return "\n".join(axis.counter_examples)
        case "descriptors":
            return ", ".join(axis.descriptors)
        case "points":
            return _figure(axis.points)
        case "levels":
            return json.dumps([[each.name, _figure(each.points), each.description] for each in axis.levels])
    return str(getattr(axis, name))


def _criterion_typed(rubric: Rubric, axis: Axis, name: str, text: str) -> Rubric:
    changes: dict[str, Any] = {name: text}
    match name:
        case "statement":
            return edits.set_examples(rubric, axis, statement=" ".join(text.split()))
        case "examples":
            return edits.set_examples(rubric, axis, others=text.split("\n"))
        case "counter_examples":
            changes = {name: text.split("\n")}
        case "points":
            changes = {name: _points(text)}
        case "levels":
            changes = _levels(json.loads(text))
        case "name":
            changes = {name: _free_name(rubric, axis, " ".join(text.split()))}
    return edits.change_axis(rubric, axis, **changes)


def _free_name(rubric: Rubric, axis: Axis, name: str) -> str:
    if not name:
        raise InputError("It needs a name, for the feedback sheets. Type one.")
    if any(other.id != axis.id and other.name.casefold() == name.casefold() for other in rubric.criteria):
        raise InputError(f"Another criterion is named “{name}”. Choose another name.")
    return name


def _levels(rows: list[list[str]]) -> dict[str, Any]:
    """The best level gives the criterion its points."""
    levels = []
    for name, points, description in (row for row in rows if "".join(row).strip()):
        if not (name.strip() and points.strip()):
            raise InputError("Each level needs a name and its points.")
        levels.append({"name": name, "points": _points(points, least=0), "description": description})
    best = max((to_number(level["points"]) for level in levels), default=0)
    return {"levels": levels} | ({"points": best} if best else {})


def _points(text: str, least: float = 0.01) -> float:
    if re.fullmatch(r"\s*[1-9]\d{0,2},000\s*", text):  # a thousand to some, and 1 to others
        raise InputError("Type the points without a comma for thousands.")
    points = to_number(text) if re.fullmatch(rf"\s*(?:{NUMBER}|\d* ?[¼½¾])\s*", text) else math.nan
    if not least <= points <= 1000:
        raise InputError(f"Type a number from {least:g} to 1000, such as 2 or 1.5.")
    return points


def _figure(value: float) -> str:
    return f"{round(value, 3):.10g}"
