"""A table of grades with its columns' roles: wide (a column a rater or axis) or long (a row a grade)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import PurePath
from typing import Self

import pandas as pd

from rubricspace import files
from rubricspace.errors import InputError
from rubricspace.files.labels import role_of
from rubricspace.files.tables.columns import profiles, quoted
from rubricspace.studies.grades.roles import (
    ANYONE,
    TOTAL,
    AxisNames,
    ColumnRoles,
    Kind,
    may_be_grades,
    plain_name,
)

UNKNOWN = "?"  # leads the name of an axis that the rubric does not have


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    if table.empty:
        raise InputError("The table of grades is empty. Give it an id and a grade in each row.")
    return table.astype(str).fillna("").rename(columns=str).reset_index(drop=True)


@dataclass(frozen=True, eq=False)
class GradeTable:
    name: str
    table: pd.DataFrame  # from `as_text`
    roles: ColumnRoles
    rows: Sequence[int] | None = None  # the position of each row's answer, unless it is joined by id
    zeros: bool = False  # whether a rater's overall grades count if they are all 0

    def title_of(self, kind: Kind) -> str | None:
        return next(iter(self.roles.titles(kind)), None)

    @property
    def is_long(self) -> bool:
        return bool(self.roles.titles("rater", "axis"))

    @property
    def has_grades(self) -> bool:
        return bool(self.roles.titles("grade", "agreed"))

    @property
    def ids(self) -> list[str]:
        return self.table[self.title_of("id") or self.table.columns[0]].str.strip().tolist()

    def check(self) -> Self:
        """Refuse roles that a person chose, if they do not go together."""
        if len(self.roles.titles("id")) != 1 and self.rows is None:
            raise InputError("Choose one column as the students' ids.")
        for kind, what in ("rater", "raters"), ("axis", "axes"):
            if len(titles := self.roles.titles(kind)) > 1:  # type: ignore[arg-type]
                raise InputError(f"{quoted(titles)} cannot both name the {what}. Choose one.")
        if not self.has_grades and self.rows is None:
            raise InputError("No column is taken as grades. Choose at least one.")
        seen: dict[tuple[str, str], str] = {}
        for title in self.roles.titles("grade"):
            role = self.roles.columns[title]
            if (other := seen.setdefault((role.rater, role.axis), title)) != title:
                raise InputError(
                    f'"{other}" and "{title}" are both the same grade by "{role.rater}". '
                    "Give one of them another rater or axis."
                )
        _ = self.cells
        return self

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Every grade given: its `row`, `rater`, `axis` (an id), `grade`, and whether it is `agreed`."""
        parts = [self._cells_of(title) for title in self.roles.titles("grade") + self.roles.titles("agreed")]
        none = pd.DataFrame({"rater": "", "axis": "", "grade": pd.Series([], dtype=float), "agreed": False})
        return pd.concat(parts or [none]).reset_index(names="row").astype({"rater": str, "axis": str})

    def _cells_of(self, title: str) -> pd.DataFrame:
        """An overall column of zeros is a gradebook's "not graded", but a whole class can miss an axis."""
        role = self.roles.columns[title]
        grades = pd.Series(
            files.to_grades(self.table[title], title, zeros=self.zeros or role.axis != TOTAL)
        ).dropna()
        cells = pd.DataFrame(
            {"rater": role.rater, "axis": role.axis, "grade": grades, "agreed": role.kind == "agreed"}
        )
        rows = self.table.loc[grades.index]
        if raters := self.title_of("rater"):
            cells["rater"] = rows[raters].map(self._spellings(raters))
        if (axes := self.title_of("axis")) and role.axis == TOTAL:
            cells["axis"] = [self.roles.axes.get(name, UNKNOWN + name.strip()) for name in rows[axes]]
        return cells

    def _spellings(self, title: str) -> dict[str, str]:
        """For each cell of a column of raters' names, the commonest way in which that name is written."""
        usual: dict[str, str] = {}
        names = self.table[title].value_counts().index.tolist()
        return {name: usual.setdefault(plain_name(name) or name, name.strip() or ANYONE) for name in names}

    @cached_property
    def passed_over(self) -> list[str]:
        """The columns of numbers that might be grades, and are not taken as such."""
        idle = set(self.roles.titles("unused", "group"))
        return [
            column.title for column in profiles(self.table) if column.title in idle and may_be_grades(column)
        ]

    def described(self, names: AxisNames) -> str:
        """Which columns were taken as what, in a sentence."""
        graded = self.roles.titles("grade")
        overall = [title for title in graded if self.roles.columns[title].axis == TOTAL]
        by_axis = [title for title in graded if self.roles.columns[title].axis in names.current]
        gone = [title for title in graded if title not in overall + by_axis]
        taken = {
            "grades" if self.title_of("axis") else "overall grades": overall,
            "grades by axis": by_axis,
            "the grade where no rater gave one": self.roles.titles("agreed"),
            "the raters' names": self.roles.titles("rater"),
            "the axes' names": self.roles.titles("axis"),
        }
        parts = "; ".join(f"{quoted(titles)} as {what}" for what, titles in taken.items() if titles)
        unused = f" Not taken as grades: {quoted(self.passed_over)}." * bool(self.passed_over)
        lost = f" The axis of {quoted(gone)} is no longer in the rubric." * bool(gone)
        return f"Taken from {self.name}: {parts or 'nothing'}.{unused}{lost}"

    def beside(self, earlier: Sequence["GradeTable"]) -> Self:
        """With raters' names under which it replaces none of the `earlier` tables' grades.

        A plain "grade" is the rater's whom the file is named after, unless it only adds axes to a lone rater.
        """
        known = {
            (rater, axis) for each in earlier for rater, axis in each.cells[["rater", "axis"]].to_numpy()
        }
        raters, stem = {rater for rater, _ in known}, PurePath(self.name).stem
        graded = {title: self.roles.columns[title] for title in self.roles.titles("grade")}
        adds_axes = len(raters) == 1 and {axis for _, axis in known}.isdisjoint(
            r.axis for r in graded.values()
        )
        renamed = {}
        for rater in {role.rater for role in graded.values()}:
            if rater == ANYONE or role_of(rater) in ("grade", "total"):
                renamed[rater] = min(raters) if adds_axes else _free(stem, raters)
            elif self._repeats(rater, earlier):
                renamed[rater] = _free(f"{rater} ({stem})", raters)
        columns = {
            t: r.model_copy(update={"rater": renamed.get(r.rater, r.rater)}) for t, r in graded.items()
        }
        if len({(role.rater, role.axis) for role in columns.values()}) < len(columns):  # "grade" and "total"
            return self
        return replace(self, roles=self.roles.model_copy(update={"columns": self.roles.columns | columns}))

    def _repeats(self, rater: str, earlier: Sequence["GradeTable"]) -> bool:
        def graded(table: GradeTable) -> set[tuple[str, str]]:
            cells, ids = table.cells[table.cells["rater"] == rater], table.ids
            return {
                (ids[row].casefold().lstrip("0"), axis) for row, axis in cells[["row", "axis"]].to_numpy()
            }

        own = graded(self)
        return any(own & graded(each) for each in earlier)


def _free(name: str, taken: set[str]) -> str:
    return next(each for n in count(1) if (each := name if n == 1 else f"{name} ({n})") not in taken)
