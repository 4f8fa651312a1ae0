"""What each column of a table of grades holds.

`guess_roles` takes only what a title plainly says. `suggest_roles` adds what a person should check.
"""

import difflib
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Literal

import pandas as pd
from pydantic import BaseModel, ConfigDict

from rubricspace import files
from rubricspace.files.labels import words_of
from rubricspace.files.tables.columns import ColumnProfile, profiles
from rubricspace.files.tables.grades import to_number
from rubricspace.rubric import Axis
from rubricspace.text import fold

TOTAL = ""  # in place of an axis
ANYONE = "grade"  # in place of a rater's name
MAX_GROUPS = 50
_AXIS_WORDS = set("axis criterion dimension eje criterio achse kriterium eixo axe critere".split())
_TOTAL_WORDS = {"", "total", "overall", "grade", "holistic", "global", "gesamt"}
_GROUP_WORDS = set(
    """gender sex age year cohort condition school language semester genero sexo edad idade curso geschlecht
    alter jahrgang genre sexe annee sesso eta geslacht leeftijd""".split()
)
# What a title may say of its scale, in which there is no rater's name: "(0-3)", "/2", "[max 4]", "2 pts".
_SCALE = re.compile(
    r"""(?ix) (?<![^\W_]) (?: \d+ \s* (?:[-\u2013]|to) \s* | (?:max\w*\.?|out\ of) \s* ) \d+ (?:[.,]\d+)?
    | / \s* \d+ (?:[.,]\d+)?
    | (?<![^\W_]) (?: \d+ (?:[.,]\d+)? \s* )?
      (?:pts?|points?|marks?|score|grade|puntos?|punkte?) (?![^\W_])"""
)
_HIGHEST = 100  # of the usual scales
_LIKE = 0.8  # difflib's ratio, from which a title is suggested for an axis

# "agreed" is a grade beside several raters' own, which counts only where none of them graded.
# "rater" and "axis" are the columns of a long table that say whose grade a row holds, and for what.
Kind = Literal["unused", "id", "grade", "agreed", "rater", "axis", "group"]


class Role(BaseModel):
    model_config = ConfigDict(frozen=True)

    kind: Kind = "unused"
    rater: str = ANYONE
    axis: str = TOTAL  # an axis's id, which survives renaming

    @property
    def is_grade(self) -> bool:
        return self.kind in ("grade", "agreed")


class ColumnRoles(BaseModel):
    model_config = ConfigDict(frozen=True)

    columns: dict[str, Role]
    axes: dict[str, str] = {}  # the axis's id, or TOTAL, for each name in a long table's column of axes

    def titles(self, *kinds: Kind) -> list[str]:
        return [title for title, role in self.columns.items() if role.kind in kinds]


@dataclass(frozen=True)
class AxisNames:
    """Finds the axis that a title or a cell means. `former` has the ids of the names that axes once had."""

    axes: Sequence[Axis]
    former: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def current(self) -> dict[str, str]:
        """Each axis's name, by id."""
        return {axis.id: axis.name for axis in self.axes}

    @cached_property
    def _ids(self) -> dict[str, str]:
        former = {plain_name(name): id_ for name, id_ in self.former.items() if id_ in self.current}
        return former | {plain_name(axis.name): axis.id for axis in reversed(self.axes)}

    def called(self, name: str) -> str | None:
        """The axis with this name or number, as in "axis 3", or else TOTAL if the name says so."""
        plain = plain_name(name)
        for axis in self.axes:
            if name.strip() == axis.name:
                return axis.id
        if plain and plain in self._ids:
            return self._ids[plain]
        for number, axis in enumerate(self.axes, 1):
            if plain in (f"axis {number}", str(number)):
                return axis.id
        return TOTAL if plain in _TOTAL_WORDS else None

    def in_title(self, title: str) -> Role | None:
        """Reads "axis:Lamarck", "Lamarck", "axis_2", "rater1:Lamarck", "Lamarck (Ana)", "Lamarck (0-2)"."""
        plain = plain_name(title)
        if plain in _TOTAL_WORDS or plain == "id":
            return None
        if whole := self.called(title.removeprefix("axis:")):
            return Role(kind="grade", axis=whole)
        spellings = plain_name(_SCALE.sub(" ", title)), plain  # an axis may be called "Boiling point"
        for name, spelling in product(sorted(self._ids, key=lambda name: (-len(name), name)), spellings):
            before, found, after = f" {spelling} ".partition(f" {name} ")
            if found and len(name) > 2:
                rater = " ".join(word for word in f"{before} {after}".split() if word != "axis")
                return Role(kind="grade", rater=rater or ANYONE, axis=self._ids[name])
        return None

    def like(self, title: str) -> Role | None:
        """The one axis whose name is spelled nearly so, or has all of these words. "Ana:" may lead."""
        rater, _, rest = title.removeprefix("axis:").rpartition(":")
        plain = plain_name(_SCALE.sub(" ", rest))
        names = [name for name in self._ids if re.findall(r"\d+", name) == re.findall(r"\d+", plain)]
        words = [word for word in plain.split() if len(word) > 2]
        holding = [name for name in names if words and all(_is_among(word, name.split()) for word in words)]
        found = {self._ids[name] for name in difflib.get_close_matches(plain, names, 1, _LIKE) or holding}
        return (
            Role(kind="grade", rater=rater.strip() or ANYONE, axis=found.pop()) if len(found) == 1 else None
        )


def guess_roles(
    table: pd.DataFrame, names: AxisNames, given: Sequence[str] | files.Columns = ()
) -> ColumnRoles:
    """`given` is the columns of overall grades, if they are known."""
    columns = [c for c in profiles(table) if c.role != "feedback" and c.title not in ("text", "problem")]
    guess = files.guess_columns(table)
    known = given if isinstance(given, files.Columns) else _named(table, given)
    grade, raters = (known or guess).grade, (known or guess).raters
    taken = {grade, guess.id, *(raters if known else ())}
    by_axis = {
        c.title: role
        for c in columns
        if c.is_numeric and c.title not in taken and (role := names.in_title(c.title))
    }
    free = [column for column in columns if column.title not in {*taken, *by_axis}]
    who = next((c.title for c in free if (grade or by_axis) and _names_raters(c)), None)
    what = next((c.title for c in free if grade and names_axes(c.title)), None)
    raters = tuple(title for title in raters if title != who and title not in by_axis)

    roles = {
        c.title: Role(kind="group" if _is_group(c, names) else "unused") for c in columns if not c.is_prose
    }
    roles[guess.id or str(table.columns[0])] = Role(kind="id")
    roles |= {title: Role(kind="grade", rater=title) for title in raters} | by_axis
    if grade:
        roles[grade] = _beside_raters(table, grade, raters)
    if who:
        roles[who] = Role(kind="rater")
    if what:
        roles[what] = Role(kind="axis")
    called = {name: names.called(name) for name in (table[what].unique() if what else ())}
    return ColumnRoles(columns=roles, axes={name: id_ for name, id_ in called.items() if id_ is not None})


def suggest_roles(table: pd.DataFrame, names: AxisNames) -> ColumnRoles:
    """For a file of nothing but grades, where other numbers are likely a rater's or an axis's too."""
    sure = guess_roles(table, names)
    roles, axes = dict(sure.columns), dict(sure.axes)
    idle, others = sure.titles("unused", "group"), []
    for title in (
        column.title for column in profiles(table) if column.title in idle and may_be_grades(column)
    ):
        if (like := names.like(title)) and like not in roles.values():
            roles[title] = like
        elif not title.startswith("axis:"):
            others.append(title)
    roles |= {title: Role(kind="grade", rater=title) for title in _on_overall_scale(table, roles, others)}
    for title in sure.titles("axis"):
        likes = {name: names.like(name) for name in table[title].unique() if name not in axes}
        axes |= {name: like.axis for name, like in likes.items() if like}
    return ColumnRoles(columns=roles, axes=axes)


def _on_overall_scale(table: pd.DataFrame, roles: Mapping[str, Role], titles: list[str]) -> list[str]:
    """Those of some columns of numbers that reach about as high as an overall grade does here."""
    graded = [title for title, role in roles.items() if role.is_grade]
    tops = table[graded + titles].map(to_number).max()
    overall = [title for title in graded if roles[title].axis == TOTAL]
    if graded and not overall:
        titles = [title for title in titles if 1.5 * tops[graded].max() < tops[title] <= _HIGHEST]
    usual = tops[overall or titles[:1]].max()
    return [title for title in titles if usual / 2 < tops[title] < usual * 2]


def may_be_grades(column: ColumnProfile) -> bool:
    """Mostly numbers, under a title that does not say that they are something else."""
    numbers = sum(not math.isnan(to_number(cell)) for cell in column.cells)
    is_other = column.role not in ("", "grade", "total", "rater") or _says_group(column)
    return numbers * 2 > len(column.cells) and (column.title.startswith("axis:") or not is_other)


def _says_group(column: ColumnProfile) -> bool:
    words = words_of(column.title)
    return column.role == "group" or (len(words) == 1 and words[0] in _GROUP_WORDS)


def _is_group(column: ColumnProfile, names: AxisNames) -> bool:
    """A few values that recur, and no kind of grade."""
    if column.role in ("grade", "total", "maximum", "time") or column.title.startswith("axis:"):
        return False
    if column.is_numeric and not _says_group(column) and (column.role == "rater" or names.like(column.title)):
        return False
    return 0 < len(set(column.cells)) <= min(MAX_GROUPS, column.rows // 2)


def _named(table: pd.DataFrame, titles: Sequence[str]) -> files.Columns | None:
    found = tuple(
        files.find_column(table, title) for title in ([titles] if isinstance(titles, str) else titles)
    )
    if len(found) > 1:
        return files.Columns(raters=found)
    return files.Columns(grade=found[0]) if found else None


def _beside_raters(table: pd.DataFrame, grade: str, raters: tuple[str, ...]) -> Role:
    """The role of the column of grades, which may only repeat a lone rater's."""
    if len(raters) == 1 and table[grade].map(to_number).equals(table[raters[0]].map(to_number)):
        return Role(kind="agreed", rater=grade)
    return Role(kind="agreed" if len(raters) > 1 else "grade", rater=grade)


def _names_raters(column: ColumnProfile) -> bool:
    """Columns such as "rater" and "rater id" say who graded; "rater 2" and "second marker" hold grades."""
    words = words_of(column.title)
    if column.role != "rater" or re.search(r"\d", column.title) or not column.cells or column.is_prose:
        return False
    return len(words) == 1 or "id" in words or not column.is_numeric


def names_axes(title: str) -> bool:
    return not re.search(r"[\d:]", title) and bool(_AXIS_WORDS.intersection(words_of(title)[:1]))


def _is_among(word: str, words: list[str]) -> bool:
    """Also if it is cut short, inflected or mistyped."""
    return any(other[:6] == word[:6] for other in words) or bool(
        difflib.get_close_matches(word, words, 1, 0.82)
    )


def plain_name(title: str) -> str:
    """Without case, accents or punctuation."""
    return " ".join(re.findall(r"[^\W_]+", fold(title.casefold())))
