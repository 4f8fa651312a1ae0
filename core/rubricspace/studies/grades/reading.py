"""Joining tables of grades to the answers, as one set."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rubricspace import files
from rubricspace.arrays import Ints, best_sum
from rubricspace.errors import InputError
from rubricspace.files.attempts import counted_rows
from rubricspace.files.tables.columns import quoted
from rubricspace.rubric import Rubric
from rubricspace.studies.grades.roles import TOTAL, AxisNames, guess_roles
from rubricspace.studies.grades.table import UNKNOWN, GradeTable, as_text
from rubricspace.studies.sample import Ratings, Sample

MAX_RATERS = 100
Grades = pd.DataFrame | str | Path | Sequence[pd.DataFrame | str | Path] | None


def read_sample(
    rubric: Rubric,
    answers: pd.DataFrame,
    grades: Grades = None,
    columns: Sequence[str] = (),
    name: str = "the answers' table",
) -> Sample:
    """The answers with their grades, which are their own columns or else in `grades`, joined by id.

    `columns` names the columns of overall grades, if they are not to be guessed. `name` is the answers' file.
    """
    answers, names = _whole(answers), AxisNames(rubric.axes)
    table = as_text(answers)
    own = GradeTable(
        name, table, guess_roles(table, names, columns if grades is None else ()), range(len(table))
    )
    groups = answers[[title for title in own.roles.titles("group") if title in answers]]
    if grades is not None:
        tables = _tables(grades, names, [columns] if isinstance(columns, str) else columns)
    elif own.is_long:
        rows = answers.groupby(["id", "text"], sort=False, dropna=False).ngroup().tolist()
        answers, tables = answers.drop_duplicates(["id", "text"]), [replace(own, rows=rows)]
    else:
        tables = [own]
    for each in tables:
        if not each.has_grades:
            raise InputError(
                f"No column holds grades. The columns are {quoted(each.table.columns.tolist())}. "
                'Title one "grade", or name it (--grade-column), or give a file of grades (--grades).'
            )
    return sample_from(rubric, answers, tables, " and ".join(each.name for each in tables), groups)


def _tables(grades: Grades, names: AxisNames, columns: Sequence[str]) -> list[GradeTable]:
    """Each of several tables adds raters or axes. A named column need only be in one of them."""
    sources: list[Any] = list(grades) if isinstance(grades, list | tuple) else [grades]
    if not sources or not all(isinstance(each, pd.DataFrame | str | Path) for each in sources):
        raise InputError("Give grades as a file or a table with ids, or as in answers.assign(grade=grades).")
    read = [as_text(each if isinstance(each, pd.DataFrame) else files.read_table(each)) for each in sources]
    titles = pd.DataFrame(columns=list(dict.fromkeys(title for table in read for title in table)))
    wanted = [files.find_column(titles, title) for title in columns]
    tables: list[GradeTable] = []
    for number, (source, table) in enumerate(zip(sources, read, strict=True), 1):
        name = Path(source).name if isinstance(source, str | Path) else f"table {number} of grades"
        found = GradeTable(name, table, guess_roles(table, names, [t for t in wanted if t in table]))
        tables.append(found.beside(tables) if len(sources) > 1 else found)
    return tables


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


def sample_from(
    rubric: Rubric, answers: pd.DataFrame, tables: Sequence[GradeTable], name: str, groups: pd.DataFrame
) -> Sample:
    """`groups` has the answers' own columns that put students in groups. The tables may add to them."""
    names, groups = AxisNames(rubric.axes), groups.loc[answers.index]
    for table in (table for table in tables if table.rows is None):
        titles = [title for title in table.roles.titles("group") if title not in groups]
        members = table.table[titles].groupby(_rows(table, answers)).first()
        groups = groups.join(members.reindex(range(len(answers))).set_axis(answers.index))
    ratings = _ratings(joined_cells(answers, tables), answers.index, names, rubric.best_of)
    notes = (*(table.described(names) for table in tables), *ratings.notes)
    answers = answers.assign(**{str(title): groups[title] for title in groups if title not in answers})
    return Sample.of(answers, replace(ratings, name=name, notes=notes), tuple(groups.columns))


def joined_cells(answers: pd.DataFrame, tables: Sequence[GradeTable]) -> pd.DataFrame:
    """The tables' `cells`, each with its `id` and the positions of its `answer` (or -1) and `table`."""
    parts = []
    for place, table in enumerate(tables):
        rows, cells = _rows(table, answers), table.cells
        ids = np.where(rows >= 0, answers["id"].to_numpy(object)[rows], np.array(table.ids, object))
        parts.append(cells.assign(id=ids[cells["row"]], answer=rows[cells["row"]], table=place))
    cells = pd.concat(parts, ignore_index=True)
    rated = cells["answer"][(cells["axis"] == TOTAL) & ~cells["agreed"]]
    return cells[~(cells["agreed"] & cells["answer"].isin(rated))]


def _rows(table: GradeTable, answers: pd.DataFrame) -> Ints:
    if table.rows is not None:
        return np.asarray(table.rows)
    rows = counted_rows(table.ids, answers)
    if not (rows >= 0).any():
        raise InputError(
            f"No id of the grades in {table.name} ({quoted(table.ids[:3])}) is the id of an answer "
            f'({quoted(answers["id"][:3].tolist())}). Give both the same ids, in a column titled "id".'
        )
    return rows


def _ratings(cells: pd.DataFrame, index: pd.Index, names: AxisNames, best_of: int | None) -> Ratings:
    if cells["rater"].nunique() > MAX_RATERS:
        raise InputError(
            f"There are {cells['rater'].nunique():,} raters and the limit is {MAX_RATERS}. Check the titles."
        )
    reasons = _reasons(cells, names)
    unused = tuple(dict.fromkeys(zip(cells["id"][reasons != ""], reasons[reasons != ""], strict=True)))
    used = cells[reasons == ""].drop_duplicates(["answer", "axis", "rater"])
    tables = {names.current.get(str(id_), TOTAL): _spread(part, index) for id_, part in used.groupby("axis")}
    total, notes = tables.pop(TOTAL, None), []
    if total is None:
        total = _summed(tables, list(names.current.values()), best_of)
        notes.append("The overall grade is the sum of the axes' grades.")
    if total.shape[1] > 1:
        notes.append(f"The grade is the mean of {total.shape[1]} raters: {quoted(total.columns.tolist())}.")
    return Ratings(total, tables, unused, tuple(notes))


def _reasons(cells: pd.DataFrame, names: AxisNames) -> "pd.Series[str]":
    """Why each grade cannot be used, or ""."""
    same, axes = cells.groupby(["answer", "axis", "rater"])["grade"], cells["axis"]
    return (
        pd.Series("", cells.index)
        .mask(same.transform("min") < same.transform("max"), "Two different grades from one rater")
        .mask(~axes.isin([TOTAL, *names.current]), "A grade for an axis that is no longer in the rubric")
        .mask(axes.str.startswith(UNKNOWN), 'A grade for "' + axes.str[1:] + '", which is no axis')
        .mask(cells["answer"] < 0, "A grade without an answer")
    )


def _spread(cells: pd.DataFrame, index: pd.Index) -> pd.DataFrame:
    table = cells.pivot(index="answer", columns="rater", values="grade")
    return table.reindex(index=range(len(index)), columns=cells["rater"].unique()).set_axis(index)


def _summed(axes: dict[str, pd.DataFrame], names: list[str], best_of: int | None) -> pd.DataFrame:
    """Each rater's total, where that rater graded every axis."""
    if not axes:
        raise InputError("No answer has an overall grade. Add some, or choose the column that holds them.")
    if missing := [name for name in names if name not in axes]:
        raise InputError(
            f"There is no overall grade, and no grades for {quoted(missing)} to add up to one. "
            "Add those, under the rubric's names, or add a total."
        )
    raters = pd.concat(axes.values()).columns
    grades = np.stack([table.reindex(columns=raters) for table in axes.values()], axis=-1)
    return pd.DataFrame(best_sum(grades, best_of), axes[names[0]].index, raters)
