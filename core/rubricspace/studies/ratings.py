"""People's grades from a table: wide (a column a rater or axis) or long (id, rater, axis, grade)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rubricspace import files
from rubricspace.arrays import best_sum
from rubricspace.errors import InputError
from rubricspace.files.attempts import counted_rows
from rubricspace.files.tables.columns import quoted
from rubricspace.rubric import Rubric
from rubricspace.studies.rating_columns import TOTAL, RatingColumns
from rubricspace.studies.sample import Ratings, Sample

MAX_RATERS = 100


def read_sample(
    rubric: Rubric,
    answers: pd.DataFrame,
    grades: pd.DataFrame | str | Path | None = None,
    columns: Sequence[str] | files.Columns = (),
) -> Sample:
    """The answers with their grades, which are their own columns or else in `grades`, joined by id.

    `columns` names the columns of overall grades, if they are not to be guessed.
    """
    answers = _whole(answers)
    table = files.read_table(grades) if isinstance(grades, str | Path) else grades
    if not isinstance(table, pd.DataFrame | None):
        raise InputError("Give grades as a file or a table with ids, or as in answers.assign(grade=grades).")
    layout = RatingColumns.of(answers if table is None else table, rubric.axes, columns)
    if grades is not None:
        targets = _joined(layout.ids, answers)
    elif layout.is_long:
        targets = answers.groupby(["id", "text"], sort=False, dropna=False).ngroup().to_numpy()
        answers = answers.drop_duplicates(["id", "text"])
    else:
        targets = np.arange(len(answers))
    cells = layout.cells()
    ids = np.where(targets >= 0, answers["id"].to_numpy(object)[targets], np.array(layout.ids, object))
    cells = cells.assign(id=ids[cells["row"]], answer=targets[cells["row"]])
    return Sample.of(answers, _ratings(cells, answers.index, rubric))


def _whole(answers: pd.DataFrame) -> pd.DataFrame:
    """A table of one's own making, with the columns that `read_answers` gives."""
    if "text" not in answers or answers.empty:
        raise InputError('The answers need some rows and a column "text". Read them with read_answers.')
    answers = answers if answers.index.is_unique else answers.reset_index(drop=True)
    missing: dict[str, Any] = {"id": np.arange(1, len(answers) + 1), "problem": ""}
    answers = answers.assign(**{name: cells for name, cells in missing.items() if name not in answers})
    return answers.assign(
        **{name: answers[name].astype(str).fillna("") for name in ("id", "text", "problem")}
    )


def _joined(ids: list[str], answers: pd.DataFrame) -> np.ndarray:
    targets = counted_rows(ids, answers)
    if not (targets >= 0).any():
        known = answers["id"][:3].tolist()
        raise InputError(
            f"No id of the grades ({quoted(ids[:3])}) is the id of an answer ({quoted(known)}). "
            'Give both the same ids, in a column titled "id".'
        )
    return targets


def _ratings(cells: pd.DataFrame, index: pd.Index, rubric: Rubric) -> Ratings:
    names = [axis.name for axis in rubric.axes]
    if cells["rater"].nunique() > MAX_RATERS:
        raise InputError(
            f"There are {cells['rater'].nunique():,} raters and the limit is {MAX_RATERS}. Check the titles."
        )
    reasons = _reasons(cells, names)
    unused = tuple(dict.fromkeys(zip(cells["id"][reasons != ""], reasons[reasons != ""], strict=True)))
    used = cells[reasons == ""].drop_duplicates(["answer", "axis", "rater"])
    tables = {str(axis): _spread(part, index) for axis, part in used.groupby("axis")}
    total, notes = tables.pop(TOTAL, None), []
    if total is None:
        total = _summed(tables, names, rubric.best_of, cells)
        notes.append("The overall grade is the sum of the axes' grades.")
    if total.shape[1] > 1:
        notes.append(f"The grade is the mean of {total.shape[1]} raters: {quoted(total.columns.tolist())}.")
    return Ratings(total, tables, unused, tuple(notes))


def _reasons(cells: pd.DataFrame, names: list[str]) -> "pd.Series[str]":
    """Why each grade cannot be used, or ""."""
    same = cells.groupby(["answer", "axis", "rater"])["grade"]
    return (
        pd.Series("", cells.index)
        .mask(same.transform("min") < same.transform("max"), "Two different grades from one rater")
        .mask(~cells["axis"].isin([TOTAL, *names]), 'A grade for "' + cells["axis"] + '", which is no axis')
        .mask(cells["answer"] < 0, "A grade without an answer")
    )


def _spread(cells: pd.DataFrame, index: pd.Index) -> pd.DataFrame:
    table = cells.pivot(index="answer", columns="rater", values="grade")
    return table.reindex(index=range(len(index)), columns=cells["rater"].unique()).set_axis(index)


def _summed(
    axes: dict[str, pd.DataFrame], names: list[str], best_of: int | None, cells: pd.DataFrame
) -> pd.DataFrame:
    """Each rater's total, where that rater graded every axis."""
    if cells.empty or not names:
        raise InputError("No answer has an overall grade. Add some, or name their column (--grade-column).")
    if missing := [name for name in names if name not in axes]:
        raise InputError(
            f"There is no overall grade, and no grades for {quoted(missing)} to add up to one. The grades "
            f"name {quoted(cells['axis'].unique().tolist())}. Use the rubric's names, or add a total."
        )
    raters = pd.concat(axes.values()).columns
    grades = np.stack([table.reindex(columns=raters) for table in axes.values()], axis=-1)
    return pd.DataFrame(best_sum(grades, best_of), axes[names[0]].index, raters)
