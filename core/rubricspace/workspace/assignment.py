"""An assignment: its marks and proposals, and the ways to add answers and to mark them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version as package_version
from typing import Unpack

import numpy as np
import pandas as pd

from rubricspace.files import Source, texts_to_score
from rubricspace.files.answers import original_of
from rubricspace.workspace import commands, scorers
from rubricspace.workspace.account import Account
from rubricspace.workspace.account_sources import (
    ProposedAccounts,
    account_of_mark,
    blank_account,
    levelled,
    with_hand_criteria,
)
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
from rubricspace.workspace.scale import Scale
from rubricspace.workspace.scored import Scored
from rubricspace.workspace.storage.mark_rows import Origin
from rubricspace.workspace.storage.uploads import Added, Roles
from rubricspace.workspace.uploads.pending import PendingUpload, ReadOptions, roles_of

_RELEASE = package_version("rubricspace")


@dataclass(frozen=True)
class Assignment(Scored):
    """What is saved (`Snapshot`) and its scores (`Scored`), with the account of each mark and proposal."""

    @cached_property
    def blank_account(self) -> Account:
        """The rubric's criteria, with no verdict yet."""
        rubric = self.rubric
        if self.problem and (rubric.axes or rubric.golden):
            return Account(self.scale)
        scored = Account(self.scale) if self.problem else blank_account(self.idea_scorer, self.scale)
        return with_hand_criteria(scored, rubric)

    @cached_property
    def _proposed(self) -> ProposedAccounts:
        return self._proposed_in(self.texts_read, self.answers.index)

    def _proposed_in(self, texts: scorers.Texts, keys: pd.Index) -> ProposedAccounts:
        marks = scorers.proposals(self.scorer, scorers.scores_of(self.scorer, texts), self.scale)["proposal"]
        verdicts = scorers.verdicts_of(self.idea_scorer, texts)
        return ProposedAccounts(
            self.blank_account,
            keys,
            verdicts.shares,
            verdicts.lines,
            marks,
            self._is_fitted,
            levelled(self.rubric),
        )

    @property
    def _is_fitted(self) -> bool:
        return self.scorer.calibration is not None

    def proposed(self, key: str) -> Account:
        """The machine's account of any attempt. It has no mark where nothing can be proposed."""
        if self.problem:
            return self.blank_account
        if key in self._proposed.keys:
            return self._proposed.account(key)
        return self.proposed_for(texts_to_score(self.attempts.loc[[key]]))[0]

    def proposed_for(self, texts: Sequence[str | None]) -> list[Account]:
        """The machine's accounts of any texts, such as practice drafts, were they handed in."""
        keys = pd.RangeIndex(len(texts)).astype(str)
        return list(map(self._proposed_in(self._read(texts), keys).account, keys))

    def account(self, key: str, fit: "Assignment | None" = None) -> Account:
        """The account of an attempt's mark, or else of its proposal, which may be an earlier snapshot's."""
        mark, proposed = self.marks.get(key), (fit or self).proposed(key)
        return account_of_mark(mark, self.marks.grades[key], proposed) if mark else proposed

    @cached_property
    def shares(self) -> pd.DataFrame:
        """By key, the share of each criterion, as `account` has it."""
        ids = [verdict.id for verdict in self.blank_account.verdicts]
        found = pd.DataFrame(math.nan, self.answers.index, ids) if self.problem else self._proposed.shares
        given = {key: basis.shares for key, basis in self.marks.bases.items()}
        return (
            pd.DataFrame(list(given.values()), list(given), found.columns, float)
            .reindex(found.index)
            .fillna(found)
        )

    @cached_property
    def incomplete(self) -> list[str]:
        """The keys of the marks that have no level for a criterion that only a person marks."""
        wanted = {axis.id for axis in self.rubric.by_hand}
        bases = self.marks.bases.items() if wanted else ()
        return [key for key, basis in bases if not wanted <= set(basis.own) and key in self.answers.index]

    @cached_property
    def sheet(self) -> pd.DataFrame:
        """A row a student: the score, the proposal, the mark if there is one, and where that came from."""
        marks = self.marks.table.reindex(self.answers.index)
        unmarked = np.where(self.proposals["proposal"].isna(), "unscored", "proposed")
        parts = [self.answers[["id", "name"]], self.scores[["score", "flags"]], self.proposals]
        return pd.concat(parts, axis=1).assign(
            mark=marks["grade"],
            status=marks["status"].mask(marks["status"].isna(), unmarked),
            comment=marks["comment"].fillna(""),
            rubric_version=marks["rubric_version"].fillna(self.version).astype(int),
            method=marks["method"].fillna(self.scorer.method),
        )

    def add_answers(
        self,
        source: Source | pd.DataFrame,
        roles: Roles | None = None,
        filename: str = "",
        content: bytes = b"",
        *,
        same_students: bool | None = None,
        **options: Unpack[ReadOptions],
    ) -> Added:
        """Add anything that `read_answers` takes, or a table that it gave, which `roles` may describe.

        `InputError` if it cannot be told who is here already. `same_students` settles that: True for the same
        class again, False for another.
        """
        if isinstance(source, pd.DataFrame):
            roles = self.with_axis_columns(roles or roles_of(source), source)
            return self.uploads.save(self.uploads.arrival(source, roles, same_students), filename, content)
        return PendingUpload.read(self, source, same_students, **options).save(*original_of(source))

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
        edits, grades = [], self.adoptable()
        # An axis's grades that go beyond its points were given on some other scale.
        graded = (verdict for verdict in self.blank_account.verdicts if verdict.id in grades)
        known = {each.id for each in graded if grades[each.id].dropna().between(0, each.worth).all()}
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
