"""What the columns of a table of grades mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from rubricspace import files
from rubricspace.errors import InputError
from rubricspace.files.labels import words_of
from rubricspace.files.tables.columns import Column, profiles, quoted
from rubricspace.files.tables.grades import to_number
from rubricspace.rubric import Axis
from rubricspace.text import fold

TOTAL = ""  # in place of an axis's name
ANYONE = "grade"  # in place of a rater's name
_AXIS_WORDS = set("axis criterion dimension eje criterio achse kriterium eixo axe critere".split())
_TOTAL_WORDS = {"", "total", "overall", "grade", "holistic", "global", "gesamt"}


@dataclass(frozen=True, eq=False)
class RatingColumns:
    """`grades` gives each column of grades its rater and axis. In a long table, columns name them instead."""

    table: pd.DataFrame
    axes: Sequence[Axis]
    ids: list[str]
    grades: dict[str, tuple[str, str]]
    rater_column: str | None
    axis_column: str | None
    resolved: str | None  # a grade beside several raters' own, which counts only where none of them graded

    @classmethod
    def of(cls, table: pd.DataFrame, axes: Sequence[Axis], given: Sequence[str] | files.Columns) -> Self:
        """`given` is the columns of overall grades, if they are known."""
        if table.empty:
            raise InputError("The table of grades is empty. Give it an id and a grade in each row.")
        table = table.astype(str).fillna("").rename(columns=str).reset_index(drop=True)
        columns = [c for c in profiles(table) if c.role != "feedback" and c.title not in ("text", "problem")]
        numeric = [column.title for column in columns if column.is_numeric]
        guess = files.guess_columns(table)
        known = given if isinstance(given, files.Columns) else _named(table, given)
        grade, raters = (known or guess).grade, (known or guess).raters
        taken = {grade, guess.id, *(raters if known else ())}
        by_axis = {t: found for t in numeric if t not in taken and (found := _rater_and_axis(t, axes))}
        free = [column for column in columns if column.title not in {*taken, *by_axis}]
        who = next((c.title for c in free if (grade or by_axis) and _names_raters(c)), None)
        what = next((c.title for c in free if grade and _names_axes(c.title)), None)
        raters = tuple(title for title in raters if title != who and title not in by_axis)
        grades = {title: (title, TOTAL) for title in _overall(table, grade, raters)} | by_axis
        if not grades:
            raise InputError(
                f"No column holds grades. The columns are {quoted(table.columns.tolist())}. "
                'Title one "grade", or name it (--grade-column), or give a file of grades (--grades).'
            )
        ids = table[guess.id or table.columns[0]].str.strip().tolist()
        return cls(table, axes, ids, grades, who, what, grade if len(raters) > 1 else None)

    @property
    def is_long(self) -> bool:
        return bool(self.rater_column or self.axis_column)

    def cells(self) -> pd.DataFrame:
        """Every grade given: its `row` of the table, `rater`, `axis` and `grade`."""
        numbers = pd.DataFrame({title: self._numbers(title) for title in self.grades})
        if self.resolved:
            raters = [t for t, (_, axis) in self.grades.items() if axis == TOTAL and t != self.resolved]
            numbers[self.resolved] = numbers[self.resolved].where(numbers[raters].isna().all(axis=1))
        parts = [self._labelled(title, numbers[title].dropna()) for title in self.grades]
        return pd.concat(parts).reset_index(names="row").astype({"rater": str, "axis": str})

    def _numbers(self, title: str) -> np.ndarray:
        """An overall column of zeros is a gradebook's "not graded", but a whole class can miss an axis."""
        grades = files.to_grades(self.table[title], title)
        return grades if self.grades[title][1] == TOTAL else self.table[title].map(to_number).to_numpy(float)

    def _labelled(self, title: str, grades: "pd.Series[float]") -> pd.DataFrame:
        rater, axis = self.grades[title]
        cells = pd.DataFrame({"rater": rater, "axis": axis, "grade": grades})
        rows = self.table.loc[grades.index]
        if self.rater_column:
            cells["rater"] = rows[self.rater_column].str.strip().replace("", ANYONE)
        if self.axis_column and axis == TOTAL:
            named = rows[self.axis_column]
            cells["axis"] = named.map({name: _axis_called(name, self.axes) for name in named.unique()})
        return cells


def _named(table: pd.DataFrame, titles: Sequence[str]) -> files.Columns | None:
    found = tuple(
        files.find_column(table, title) for title in ([titles] if isinstance(titles, str) else titles)
    )
    if len(found) > 1:
        return files.Columns(raters=found)
    return files.Columns(grade=found[0]) if found else None


def _overall(table: pd.DataFrame, grade: str | None, raters: tuple[str, ...]) -> tuple[str, ...]:
    """The raters' columns and the grade's, unless it only repeats a lone rater."""
    if grade and len(raters) == 1 and table[grade].map(to_number).equals(table[raters[0]].map(to_number)):
        return raters
    return (*raters, grade) if grade else raters


def _names_raters(column: Column) -> bool:
    """Columns such as "rater" and "rater id" say who graded; "rater 2" and "second marker" hold grades."""
    words = words_of(column.title)
    if column.role != "rater" or re.search(r"\d", column.title) or not column.cells or column.is_prose:
        return False
    return len(words) == 1 or "id" in words or not column.is_numeric


def _names_axes(title: str) -> bool:
    return not re.search(r"[\d:]", title) and bool(_AXIS_WORDS.intersection(words_of(title)[:1]))


def _plain(title: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(title.casefold())))


def _axis_called(name: str, axes: Sequence[Axis]) -> str:
    """The axis that a cell or title names, by its name or as "axis 3". Any other name is left as it is."""
    plain = _plain(name)
    for axis in axes:
        if name.strip() == axis.name:
            return axis.name
    for number, axis in enumerate(axes, 1):
        if plain and plain in (_plain(axis.name), f"axis {number}", str(number)):
            return axis.name
    return TOTAL if plain in _TOTAL_WORDS else name.strip()


def _rater_and_axis(title: str, axes: Sequence[Axis]) -> tuple[str, str] | None:
    """Reads "axis:Lamarck", "Lamarck", "axis_2", "rater1:Lamarck" and "Lamarck (Ana)"."""
    plain, names = _plain(title), {axis.name for axis in axes}
    if plain in _TOTAL_WORDS or plain == "id":
        return None
    if (whole := _axis_called(title.removeprefix("axis:"), axes)) in names:
        return ANYONE, whole
    for name in sorted(names, key=lambda name: (-len(name), name)):
        before, found, after = f" {plain} ".partition(f" {_plain(name)} ")
        if found and len(_plain(name)) > 2:
            return " ".join(w for w in f"{before} {after}".split() if w != "axis") or ANYONE, name
    return (ANYONE, whole) if title.startswith("axis:") else None
