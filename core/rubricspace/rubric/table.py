"""A rubric as the table that teachers keep. `importing` reads it back."""

import pandas as pd

from rubricspace.rubric.model import GROUPS, Axis, Rubric
from rubricspace.rubric.wording import meaning_of

_KINDS = {"axes": "Idea", "by_hand": "Marked by hand", "misconceptions": "Misconception"}
_LAST = ("Descriptors", "Other examples", "Counter-examples", "Hint")


def to_table(rubric: Rubric) -> pd.DataFrame:
    """Criteria down the side and levels across, with the question and the golden summaries below."""
    names = {tuple(level.name for level in axis.levels) for axis in rubric.criteria if axis.levels}
    shared = next(iter(names)) if len(names) == 1 and all(map(_can_head, next(iter(names)))) else ()
    titles = shared or [f"Rating {letter}" for letter in "ABCDEFGHIJ"[: max(map(len, names), default=0)]]
    rows: list[dict[str, object]] = []
    for group in GROUPS:
        for axis in getattr(rubric, group):
            cells = [
                "\n".join(
                    filter(
                        None, ("" if shared else level.name, level.description, f"({level.points:.10g} pts)")
                    )
                )
                for level in axis.levels
            ]
            rows.append(_row(axis, _KINDS[group]) | dict(zip(titles, cells, strict=False)))
    if rubric.detail:
        rows.append({"Criterion": "Detail", "Points": rubric.detail, "Kind": "Detail"})
    if rubric.best_of:
        rows.append({"Criterion": f"Any {rubric.best_of} of the ideas earn full points."})
    for label, texts in {"Question": [rubric.question], "Golden summary": rubric.golden}.items():
        rows += [{"Criterion": label, "Description": text} for text in texts if text]
    table = pd.DataFrame(
        rows, columns=["Criterion", "Description", "Points", *titles, "Kind", *_LAST]
    ).astype(object)
    table = table.where(table.notna(), "")
    return table.drop(columns=[title for title in _LAST if not any(table[title])])


def _can_head(name: str) -> bool:
    """Whether a level's name would be read back from a column's title as it is."""
    return not any(map(str.isdigit, name)) and not meaning_of(name, "columns")


def _row(axis: Axis, kind: str) -> dict[str, object]:
    description = axis.description if kind == _KINDS["by_hand"] else "".join(axis.examples[:1])
    more = (
        ", ".join(axis.descriptors),
        "\n".join(axis.examples[1:]),
        "\n".join(axis.counter_examples),
        axis.hint,
    )
    return {"Criterion": axis.name, "Description": description, "Points": axis.points, "Kind": kind} | dict(
        zip(_LAST, more, strict=True)
    )
