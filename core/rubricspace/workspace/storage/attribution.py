"""Who gave each mark, and which marks have a second one, worked out from the log."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from rubricspace.workspace.scale import Scale
from rubricspace.workspace.storage.mark_rows import Mark, mark_from, on_scale


class Opinion(NamedTuple):
    """One grader's own mark for an answer."""

    grader: str
    grade: float  # on the present scale
    mark: Mark


class Pair(NamedTuple):
    """An answer's mark as it was when a second grader marked it blind, and theirs."""

    first: Opinion
    second: Opinion
    settled: bool = False  # a person has given the mark again since


def attribute(log: Iterable[Sequence[Any]], scale: Scale) -> tuple[dict[str, str], dict[str, Pair]]:
    """By key, the grader of each mark, and the pairs.

    `log` has the marks that stand, oldest first: the change's kind, its grader, the key, and the `COLUMNS`.
    """
    given: dict[str, tuple[str, list[Any]]] = {}
    pairs: dict[str, Pair] = {}
    for kind, name, key, *row in log:
        grader, before = given.get(key, (name, []))
        is_same = row[:3] == before[:3]  # in status, grade and account
        if kind == "second":
            if before[:1] == ["confirmed"] and grader != name:  # the first may have been undone since
                first, second = mark_from(key, before), mark_from(key, row)
                pairs[key] = Pair(_opinion(grader, first, scale), _opinion(name, second, scale))
        elif kind == "clear":
            given.pop(key, None)
        elif kind in ("recompute", "scale") or (kind == "mark" and is_same):
            given[key] = grader, row
        else:
            given[key] = grader if kind == "settle" and is_same else name, row
            if key in pairs:
                pairs[key] = pairs[key]._replace(settled=True)
    return {key: grader for key, (grader, _) in given.items()}, pairs


def _opinion(grader: str, mark: Mark, scale: Scale) -> Opinion:
    mark = mark.turned() if mark.keeps_number_on(scale) else mark
    return Opinion(grader, float(on_scale(scale, mark.grade, *mark.ends, mark.step or math.nan)), mark)
