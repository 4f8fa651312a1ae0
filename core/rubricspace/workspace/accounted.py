"""The account of each of an assignment's marks and proposals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rubricspace.files import texts_to_score
from rubricspace.workspace import accounts, scorers
from rubricspace.workspace.account import Account
from rubricspace.workspace.scored import Scored


@dataclass(frozen=True)
class Accounted(Scored):
    @cached_property
    def blank_account(self) -> Account:
        """The rubric's criteria, with no verdict yet."""
        rubric = self.rubric
        if self.problem and (rubric.axes or rubric.golden):
            return Account(self.scale)
        scored = Account(self.scale) if self.problem else accounts.blank(self.idea_scorer, self.scale)
        return accounts.with_hand_criteria(scored, rubric)

    @cached_property
    def _found(self) -> accounts.Found:
        return self._found_in(self.texts_read, self.answers.index)

    def _found_in(self, texts: scorers.Texts, keys: pd.Index) -> accounts.Found:
        marks = scorers.proposals(self.scorer, scorers.scores_of(self.scorer, texts), self.scale)["proposal"]
        verdicts = scorers.verdicts_of(self.idea_scorer, texts)
        return accounts.Found(
            self.blank_account,
            keys,
            verdicts.shares,
            verdicts.lines,
            marks,
            self._is_fitted,
            accounts.levelled(self.rubric),
        )

    @property
    def _is_fitted(self) -> bool:
        return self.scorer.calibration is not None

    def proposed(self, key: str) -> Account:
        """The machine's account of any attempt. It has no mark where nothing can be proposed."""
        if self.problem:
            return self.blank_account
        if key in self._found.keys:
            return self._found.account(key)
        return self.proposed_for(texts_to_score(self.attempts.loc[[key]]))[0]

    def proposed_for(self, texts: Sequence[str | None]) -> list[Account]:
        """The machine's accounts of any texts, such as practice drafts, were they handed in."""
        keys = pd.RangeIndex(len(texts)).astype(str)
        return list(map(self._found_in(self._read(texts), keys).account, keys))

    def account(self, key: str, fit: "Accounted | None" = None) -> Account:
        """The account of an attempt's mark, or else of its proposal, which may be an earlier snapshot's."""
        mark, proposed = self.marks.get(key), (fit or self).proposed(key)
        return accounts.given(mark, self.marks.grades[key], proposed) if mark else proposed

    @cached_property
    def shares(self) -> pd.DataFrame:
        """By key, the share of each criterion, as `account` has it."""
        ids = [verdict.id for verdict in self.blank_account.verdicts]
        found = pd.DataFrame(math.nan, self.answers.index, ids) if self.problem else self._found.shares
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
