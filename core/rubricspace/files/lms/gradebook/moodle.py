"""Moodle's grading worksheet."""

import html
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise, product
from statistics import mode

import pandas as pd

from rubricspace.files.labels import role_of
from rubricspace.files.lms.file_names import MOODLE, group_key
from rubricspace.files.lms.gradebook.base import Gradebook, Pairs
from rubricspace.files.students import Person
from rubricspace.files.tables.columns import ColumnProfile
from rubricspace.files.tables.grades import to_number
from rubricspace.files.tables.write import guarded


class MoodleWorksheet(Gradebook):
    """Its importer finds three columns by title, reads feedback as HTML, and skips a row that seems stale."""

    kind = MOODLE

    @property
    def how_to_import(self) -> str:
        """Moodle takes a date of grading that is not in English for 1970, and so the row for out of date."""
        upload = "In Moodle, open the assignment's submissions and choose Upload grading worksheet."
        box = "“Allow updating records that have been modified more recently in Moodle…”"
        dates = [self._table[title] for title in self._titles if title == "Last modified (grade)"]
        if dates and dates[0].str.fullmatch(r"-|[A-Z][a-z]+day, .*").all():
            return f"{upload} If it skips students, fill in a fresh worksheet and tick {box}."
        return (
            f"{upload} Tick {box}: Moodle cannot read this worksheet's dates, and would skip students who "
            "were graded before. That overwrites later changes in Moodle, so fill in a fresh worksheet."
        )

    def fits(self) -> bool:
        """Participants come first. Elsewhere, only their title and a maximum tell them from usernames."""
        has_maximum = any(look.role == "maximum" for look in self._looks)
        moved = (look for look in self._looks if look.role == "id" and has_maximum)
        return len(self.header) > 4 and any(look.is_participant for look in (self._looks[0], *moved))

    @cached_property
    def targets(self) -> dict[str, float | None]:
        return {grade.title: to_number(mode(top.cells)) for grade, top in self._grade_and_maximum}

    @cached_property
    def _grade_and_maximum(self) -> list[tuple[ColumnProfile, ColumnProfile]]:
        """By their titles, or else because the one stands before the other."""
        grades, tops = ([look for look in self._looks if look.role == role] for role in ("grade", "maximum"))
        return [pair for pair in (*product(grades, tops), *pairwise(self._looks)) if _is_out_of(*pair)][:1]

    def _is_maximum(self, look: ColumnProfile) -> bool:
        return any(look is top for _, top in self._grade_and_maximum)

    def own_target(self, titles: Iterable[str]) -> str | None:
        return next(iter(self.targets))

    @cached_property
    def feedback(self) -> str | None:
        """A student's own comments stand before the date of the grade."""
        dates = [place for place, title in enumerate(self._titles) if role_of(title) == "time"]
        later = self._titles[max(dates, default=0) :]
        titles = (title for title in self._titles if role_of(title) == "feedback")
        return next((title for title in titles if title in later or "feedback" in title.casefold()), None)

    def locked(self, target: str) -> set[int]:
        """ "Grade can be changed" is the column of yes and no, whatever its title and place."""
        switches = [look.title for look in self._looks if _is_switch(look)]
        refusals = self._table[switches].map(str.casefold).isin(("no", "nein", "non", "não", "nee"))
        return set(self._table.index[refusals.any(axis="columns")])

    def match(self, ours: Mapping[str, Person]) -> Pairs:
        """In a download of group submissions a folder's number is the group's, and no participant's.

        A member who is also here with an answer of their own gets that answer's mark.
        """
        folders = {
            key: group_key(each.name) for key, each in ours.items() if each.system == MOODLE and each.name
        }
        groups = self._groups(set(folders.values()))
        if groups is None:
            return super().match(ours)
        teams = pd.Series(folders).drop_duplicates(keep=False)
        keys = dict(zip(teams, teams.index, strict=True))
        members = super().match({key: each for key, each in ours.items() if each.system != MOODLE})
        return {row: (keys[group], "group") for row, group in groups.items() if group in keys} | members

    def _groups(self, folders: set[str]) -> dict[int, str] | None:
        """Each row's group, if the folders were named after groups."""
        is_blind = not any(person.name for person in self.people.values())
        for look in self._looks:
            may_be = look.role == "group" or (not look.role and len(set(look.cells)) <= 0.75 * look.rows)
            groups = dict(enumerate(map(group_key, self._table[look.title]))) if may_be and folders else {}
            if groups and (not folders.isdisjoint(groups.values()) or (is_blind and look.role)):
                return groups
        return None

    def comment(self, text: str) -> str:
        """Moodle would show the student an apostrophe, so what starts like a formula is wrapped."""
        markup = html.escape(text, quote=False).replace("\n", "<br>")
        return markup if guarded(markup) == markup else f"<p>{markup}</p>"


def _is_switch(look: ColumnProfile) -> bool:
    return look.role not in ("text", "feedback") and len({cell.casefold() for cell in look.cells}) <= 2


def _is_out_of(grade: ColumnProfile, maximum: ColumnProfile) -> bool:
    usual = mode(maximum.cells or [""])
    is_constant = maximum.cells.count(usual) * 2 > maximum.rows
    is_named = maximum.role == "maximum" or (not maximum.role and grade.role in ("", "grade"))
    return is_constant and to_number(usual) > 0 and (grade.is_numeric or not grade.cells) and is_named
