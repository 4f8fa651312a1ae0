"""An assignment, and the ways to add answers to it and to mark them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version as package_version
from typing import Unpack

import numpy as np
import pandas as pd

from rubricspace.files import Source
from rubricspace.files.answers import original_of
from rubricspace.workspace import commands
from rubricspace.workspace.accounted import Accounted
from rubricspace.workspace.commands import (
    Accept,
    Clear,
    Command,
    CountAttempts,
    Edit,
    Give,
    GiveSecond,
    Seen,
    SetScale,
    Undo,
)
from rubricspace.workspace.pending_upload import PendingUpload, Reading, roles_of
from rubricspace.workspace.scale import Scale
from rubricspace.workspace.storage.marks import Origin
from rubricspace.workspace.storage.uploads import Added, Roles

_RELEASE = package_version("rubricspace")


@dataclass(frozen=True)
class Assignment(Accounted):
    """What is saved (`Snapshot`), with its scores (`Scored`) and its accounts (`Accounted`)."""

    def add_answers(
        self,
        source: Source | pd.DataFrame,
        roles: Roles | None = None,
        filename: str = "",
        content: bytes = b"",
        *,
        same_students: bool | None = None,
        **reading: Unpack[Reading],
    ) -> Added:
        """Add anything that `read_answers` takes, or a table that it gave, which `roles` may describe.

        `InputError` if it cannot be told who is here already. `same_students` settles that: True for the same
        class again, False for another.
        """
        if isinstance(source, pd.DataFrame):
            roles = self.with_axis_columns(roles or roles_of(source), source)
            return self.uploads.save(self.uploads.arrival(source, roles, same_students), filename, content)
        return PendingUpload.read(self, source, same_students, **reading).save(*original_of(source))

    def seen(self, key: str, fit: "Assignment | None" = None, *, alone: bool = False) -> Seen:
        """An attempt as a command names it. If it is shown `alone`, so are its student's other attempts."""
        attempts = tuple(self.attempts_with(key)) if alone else ()
        return Seen(
            key, self.marks.revisions.get(key, ""), self.account(key, fit), (fit or self)._origin, attempts
        )

    def seen_blind(self, key: str) -> Seen:
        """The same with neither its mark nor a proposal in sight."""
        return Seen(key, "", self.blank_account, Origin(self.version))

    def apply(self, command: Command) -> list[str]:
        """Carry out a command, and give the keys of the marks that it wrote."""
        return commands.apply(self, command)

    def confirm(
        self,
        keys: str | Iterable[str],
        grade: float | None = None,
        axes: Mapping[str, float] | None = None,
        comment: str | None = None,
        reason: str = "",
        *,
        by: str = "",
    ) -> None:
        """Save a person's mark for one answer or a group, as one step to undo.

        `axes` holds points by criterion id. Without a `grade`, the mark follows them. What is left out stays.
        Here and below, `by` is the grader's name.
        """
        shares, alone = self._shares_of(axes or {}), isinstance(keys, str)
        edits = (
            Edit(self.seen(key, alone=alone), grade, shares, comment=comment) for key in self._known(keys)
        )
        self.apply(Give(tuple(edits), reason, author=by))

    def clear(self, keys: str | Iterable[str], *, by: str = "") -> None:
        self.apply(Clear({key: self.marks.revisions.get(key, "") for key in self._known(keys)}, author=by))

    def second_mark(self, key: str, grade: float, *, by: str) -> None:
        """Save another grader's mark beside an answer's own, which stays as it is."""
        self.apply(GiveSecond(Edit(self.seen_blind(key), grade), author=by))

    def undo(self, *, by: str = "") -> list[str]:
        """Take back the grader's latest change that stands, and give the keys of its answers."""
        last = self.marks.last_of(by)
        self.apply(Undo(last.id if last else "", author=by))
        return last.keys if last else []

    def choose_attempt(self, *keys: str, by: str = "") -> None:
        """Make these the attempts that count for their students, having seen the others."""
        self.apply(CountAttempts({key: tuple(self.attempts_with(key)) for key in keys}, author=by))

    def set_scale(self, scale: Scale, *, by: str = "") -> None:
        """Marks already given keep their place in proportion: 7 of 10 becomes 70 of 100."""
        self.apply(SetScale(self.scale, scale, author=by))

    @cached_property
    def waiting(self) -> pd.Index:
        """The keys of the answers that have a proposal and no mark."""
        unmarked = self.answers.index[~self.answers.index.isin(self.marks.table.index)]
        if self.problem or unmarked.empty:
            return unmarked[:0]
        return self.proposals["proposal"][unmarked].dropna().index

    def accept_all(self, *, by: str = "") -> int:
        """Take the proposal as the mark of every answer that has no mark, and say how many."""
        return len(self.apply(Accept(tuple(map(self.seen, self.waiting)), author=by)))

    def adoptable(self) -> pd.DataFrame:
        """The grades in the uploads for answers that no person has graded here.

        An accepted proposal that went out to the gradebook and came back in a later upload is no such grade.
        """
        answers, marks = self.answers, self.marks.table.reindex(self.answers.index)
        grades = self._rows.grades.loc[answers.index]
        uploaded = answers["upload"].map({each.number: each.time for each in self.uploads.list()}).astype(str)
        returned = (marks["time"] <= uploaded) & np.isclose(marks["grade"], grades["grade"], atol=0.005)
        return grades[grades["grade"].notna() & ~returned & (marks["status"] != "confirmed")]

    def adopt_file_grades(self, *, zeros: bool = True, among: pd.Index | None = None, by: str = "") -> int:
        """Confirm the `adoptable` grades, and say how many. Leave out `zeros` where 0 means "not graded".

        `among` holds the keys of those that a person was shown.
        """
        edits, grades, known = [], self.adoptable(), {v.id for v in self.blank_account.verdicts}
        grades = grades if among is None else grades[grades.index.isin(among)]
        for key, row in grades[(grades["grade"] != 0) | zeros].to_dict("index").items():
            seen = replace(self.seen_blind(str(key)), revision=self.marks.revisions.get(str(key), ""))
            shares = self._shares_of({str(axis): points for axis, points in row.items() if axis in known})
            edits.append(Edit(seen, row["grade"], shares, is_whole=True))
        return len(self.apply(Give(tuple(edits), "Taken from the uploaded file", author=by)))

    def _known(self, keys: str | Iterable[str]) -> list[str]:
        keys = [keys] if isinstance(keys, str) else list(dict.fromkeys(keys))
        for key in keys:
            self.attempts_with(key)
        return keys

    def _shares_of(self, points: Mapping[str, float]) -> dict[str, float]:
        worth = {verdict.id: verdict.worth for verdict in self.blank_account.verdicts}
        return {id_: float(value) / worth.get(id_, 1) for id_, value in points.items() if np.isfinite(value)}

    @cached_property
    def _origin(self) -> Origin:
        if self.problem:
            return Origin(self.version)
        scoring = f"Rubricspace {_RELEASE}, {self.scorer.space.name} space"
        calibrated = f", calibrated on {len(self.graded)} grades" if self.scorer.calibration else ""
        return Origin(self.version, self.scorer.method, scoring + calibrated)
