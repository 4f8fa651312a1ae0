"""Check each axis's statement: one idea, which the golden summaries state and the question does not."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from rubricspace.arrays import unit_rows
from rubricspace.models import RUBRIC, Pair, Reader, Readings
from rubricspace.rubric import Axis, Rubric
from rubricspace.spaces.word_features import meaning, rarity
from rubricspace.studies.design.claims import claims_of
from rubricspace.studies.design.draft import axes_of_text
from rubricspace.studies.design.passages import SOURCE, material_of
from rubricspace.text import get_language, sentences, tokenize

Kind = Literal["several ideas", "not stated", "given away"]
_SURE = 2.0  # log-odds
_SYNONYM = 0.5  # the least cosine between words that stand for each other
# Shares of a statement's words that a text holds.
_FEW, _MOST, _NEARLY_ALL = 0.35, 0.7, 0.9
_GOLDENS, _CLAIMS = 2, 3  # read beside a statement: the nearest claims of the nearest golden summaries


@dataclass(frozen=True)
class StatementFault:
    axis: Axis
    kind: Kind
    parts: tuple[Axis, ...] = ()  # for several ideas: an axis for each, sharing its points

    def split(self, rubric: Rubric) -> Rubric:
        """The rubric with `parts` in the axis's place. The first keeps its hint."""
        first, *rest = (part.model_copy(update={"id": secrets.token_hex(4)}) for part in self.parts)
        first = first.model_copy(update={"hint": self.axis.hint})
        places = ([first, *rest] if axis.id == self.axis.id else [axis] for axis in rubric.axes)
        return rubric.replace(axes=[axis for some in places for axis in some])


class _Beside(NamedTuple):
    """A text that may state a statement."""

    pair: Pair
    share: float  # of the statement's words that it holds


def statement_faults(rubric: Rubric, *, model: bool | None = None) -> list[StatementFault]:
    """The reading model is asked if the method is `meaning`, or as `model` says. Without it, words decide."""
    reader = Reader(rubric.language) if (rubric.method == "meaning" if model is None else model) else None
    faults = []
    for axis in (axis for axis in rubric.axes if axis.examples):
        if parts := _parts(axis, rubric):
            faults.append(StatementFault(axis, "several ideas", parts))
        faults += [StatementFault(axis, kind) for kind in _misplaced(axis.examples[0], rubric, reader)]
    return faults


def statement_readings(rubric: Rubric) -> Readings:
    """Let the model read now what `statement_faults` asks of it."""
    reader = Reader(rubric.language)
    for axis in (axis for axis in rubric.axes if axis.examples):
        _misplaced(axis.examples[0], rubric, reader)
    return reader.readings[RUBRIC]


def _parts(axis: Axis, rubric: Rubric) -> tuple[Axis, ...]:
    if len(claims_of(axis.examples[0], rubric.language)) < 2:
        return ()
    parts = axes_of_text(
        axis.examples[0], rubric, [other for other in rubric.criteria if other.id != axis.id]
    )
    return tuple(part.model_copy(update={"points": axis.points / len(parts)}) for part in parts) * (
        len(parts) > 1
    )


def _misplaced(statement: str, rubric: Rubric, reader: Reader | None) -> list[Kind]:
    found: list[Kind] = []
    if rubric.golden and not any(_states(each, reader) for each in _in_goldens(statement, rubric)):
        found.append("not stated")
    if rubric.question and _gives_away(_in_question(statement, rubric), reader):
        found.append("given away")
    return found


def _states(golden: _Beside, reader: Reader | None) -> bool:
    """The model is strict about wording, so its doubt counts only where the words differ too."""
    if golden.pair.hypothesis in golden.pair.premise:
        return True
    if reader is None:
        return golden.share >= _FEW
    judged = reader.judge([golden.pair])
    return judged.contradicts[0] < _SURE and (judged.states[0] > -_SURE or golden.share >= _MOST)


def _gives_away(question: _Beside, reader: Reader | None) -> bool:
    if reader is None or question.share < _FEW:
        return question.share >= _NEARLY_ALL
    judged = reader.judge([question.pair])
    return bool(judged.states[0] > (_SURE if question.share < _NEARLY_ALL else -_SURE))


def _in_goldens(statement: str, rubric: Rubric) -> list[_Beside]:
    material = material_of(rubric)
    cosines = material.vectors @ unit_rows(material.space.project([statement]))[0]
    found = []
    for golden in np.unique(material.origins[material.origins != SOURCE]).tolist():
        rows = np.flatnonzero(material.origins == golden)
        nearest = np.sort(rows[np.argsort(-cosines[rows], kind="stable")[:_CLAIMS]])
        found.append(_beside([material.passages[row].text for row in nearest], statement, rubric.language))
    return sorted(found, key=lambda each: -each.share)[:_GOLDENS]


def _in_question(statement: str, rubric: Rubric) -> _Beside:
    asked = [span.of(rubric.question) for span in sentences(rubric.question)]
    ranked = sorted(range(len(asked)), key=lambda i: -_share(asked[i], statement, rubric.language))
    return _beside([asked[i] for i in sorted(ranked[:2])], statement, rubric.language)


def _beside(texts: Sequence[str], statement: str, language: str) -> _Beside:
    text = " ".join(" ".join(texts).split())
    return _Beside(Pair(text, " ".join(statement.split())), _share(text, statement, language))


def _share(text: str, statement: str, code: str) -> float:
    """How much of the statement's wording a text holds, perhaps as synonyms. Rare words count most."""
    language = get_language(code)
    held, wanted = (
        [w for w in tokenize([each]).words if w not in language.stop_words] for each in (text, statement)
    )
    if not held or not wanted:
        return 0.0
    found = np.isin(language.stems(wanted), language.stems(held))
    found |= (meaning(wanted) @ meaning(held).T).max(axis=1) > _SYNONYM
    return float(np.average(found, weights=rarity(wanted, code)))
