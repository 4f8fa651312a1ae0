"""An assignment with its scores, its proposals on the teacher's scale, and the ways to mark it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version as package_version
from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files import Source, hidden_texts, texts_to_score, with_hidden_flag
from rubricspace.files.answers import original_of
from rubricspace.places import spaces_folder
from rubricspace.rubric import IDEA_METHODS, Rubric
from rubricspace.scoring import Correction, Explanation, NearCopy, Scorer
from rubricspace.scoring.explanation import hidden_text_flag
from rubricspace.workspace import accounts, commands, scorers
from rubricspace.workspace.account import Account
from rubricspace.workspace.commands import (
    Accept,
    Clear,
    Command,
    CountAttempts,
    Edit,
    Give,
    Seen,
    SetScale,
    Undo,
)
from rubricspace.workspace.pending_upload import PendingUpload, Reading, roles_of
from rubricspace.workspace.reading import RUBRIC, ClassReading, reading_of
from rubricspace.workspace.scale import Scale
from rubricspace.workspace.storage.marks import Origin
from rubricspace.workspace.storage.snapshot import Snapshot
from rubricspace.workspace.storage.uploads import Added, Roles

_RELEASE = package_version("rubricspace")
AGAINST = "Your marks run against the rubric. If {:g} is the best mark, say so under Scale."


@dataclass(frozen=True)
class Assignment(Snapshot):
    """Anything that needs a score raises `InputError` while the rubric cannot give one.

    It waits for the model to read what it needs, but for the `unread` texts, which have no score.
    """

    unread: frozenset[str] = frozenset()  # see `background.follow`

    @property
    def reading(self) -> ClassReading | None:
        """None if the rubric needs no model, or is not finished."""
        return reading_of(self.records, self.rubric) if self.rubric.method == "meaning" else None

    @property
    def is_ready(self) -> bool:
        """Whether the rubric and the graded answers are read, so that `scorer` is what it will be."""
        return RUBRIC not in self.unread

    @cached_property
    def is_unread(self) -> "pd.Series[bool]":
        """By key."""
        return pd.Series([text in self.unread for text in self.texts], self.answers.index, bool)

    @property
    def problems(self) -> "pd.Series[str]":
        """By key, why an answer has no score."""
        return self.answers["problem"].mask(self.is_unread, "Not read yet, so it has no score or flags.")

    @cached_property
    def texts_read(self) -> scorers.Texts:
        """`texts`, with None for the unread too."""
        return self._read(self.texts)

    def _read(self, texts: Iterable[str | None]) -> scorers.Texts:
        wanted = tuple(None if text in self.unread else text for text in texts)
        if self.is_ready and (reading := self.reading):
            reading.now([RUBRIC, *(text for text in wanted if text is not None)])
        return wanted

    @property
    def spaces(self) -> Path:
        """The folder of the saved spaces that its rubric can name."""
        return spaces_folder(self.records.database.path)

    def _scorer_of(self, rubric: Rubric) -> Scorer:
        return scorers.scorer_for(rubric, self.spaces)

    @property
    def problem(self) -> str:
        """Why the rubric cannot score, or nothing if it can. Marking by hand works either way."""
        try:
            self._scorer_of(self.rubric)
        except InputError as error:
            return str(error)
        return ""

    @cached_property
    def base_scorer(self) -> Scorer:
        """The scorer of the rubric alone. `holistic` has none, so `coverage` stands in for it."""
        return self.uncorrected_scorer if self.rubric.method == "holistic" else self._scorer_of(self.rubric)

    @cached_property
    def uncorrected_scorer(self) -> Scorer:
        rubric = self.rubric
        return self._scorer_of(rubric if rubric.method in IDEA_METHODS else rubric.replace(method="coverage"))

    @cached_property
    def idea_scorer(self) -> Scorer:
        """It finds ideas and cheats, and follows `corrections`. For a published method it is `coverage`."""
        if not (self.corrections and self.is_ready):
            return self.uncorrected_scorer
        self._read(correction.text for correction in self.corrections)
        return scorers.corrected(self.uncorrected_scorer, self.corrections)

    @cached_property
    def corrections(self) -> tuple[Correction, ...]:
        """The verdicts that a person has given, and what they have said of single sentences."""
        judged, found = self.marks.judged, []
        readable = self.attempts["text"][self.attempts["problem"] == ""]
        for key, text in readable[readable.index.isin(list(judged))].items():
            basis = judged[str(key)]
            if text.strip():
                # A verdict that a sentence accounts for says nothing of answers that lack such a sentence.
                explained = {(each.criterion, float(each.states)) for each in basis.sentences}
                shares = {id_: min(max(basis.shares[id_], 0), 1) for id_ in basis.own}
                found += [
                    Correction(id_, text, to) for id_, to in shares.items() if (id_, to) not in explained
                ]
                found += [
                    Correction(each.criterion, text, float(each.states), text[each.start : each.end])
                    for each in basis.sentences
                ]
        return tuple(found)

    @cached_property
    def _calibrated(self) -> tuple[Scorer, str]:
        method = self.rubric.method
        scorer = self.idea_scorer if method in IDEA_METHODS else self._scorer_of(self.rubric)
        unfitted = self.idea_scorer if method == "holistic" else scorer
        if self.rubric.by_hand:
            return unfitted, "They include criteria that only you mark."
        if not self.is_ready:
            return scorer, "They are not read yet."
        self._read(text for text, _ in self.graded)
        try:
            fitted = scorers.calibrated(scorer, tuple(self.graded), self.scale)
        except InputError as error:
            return unfitted, str(error)
        # Only the teacher turns the scale round: a fit that prefers a blank to an answer is not used.
        if (
            scorer.method != "holistic"
            and self.scale.share_of(scorers.scores_of(fitted, ("",))["score"][0]) > 0.5
        ):
            return unfitted, AGAINST.format(self.scale.ends[0])
        return fitted, ""

    @property
    def scorer(self) -> Scorer:
        """Calibrated on `graded` where that can be done, and otherwise as the rubric's method has it."""
        return self._calibrated[0]

    @property
    def calibration_note(self) -> str:
        """Why the scorer is not calibrated, or nothing if it is."""
        return self._calibrated[1]

    @cached_property
    def scores(self) -> pd.DataFrame:
        return self._scores_by(self.scorer)

    @cached_property
    def base_scores(self) -> pd.DataFrame:
        return self._scores_by(self.base_scorer)

    @cached_property
    def idea_scores(self) -> pd.DataFrame:
        return self._scores_by(self.idea_scorer)

    def _scores_by(self, scorer: Scorer) -> pd.DataFrame:
        scores = scorers.scores_of(scorer, self.texts_read).set_axis(self.answers.index)
        return with_hidden_flag(scores, self.columns)

    @property
    def near_copies(self) -> list[NearCopy]:
        """Pairs of classmates, as positions in `answers`."""
        return scorers.copies_among(tuple(self.texts), self.rubric.source, self.rubric.question)

    def explain(self, key: str) -> Explanation:
        """An unread answer has no evidence yet. Asking for it puts it first in line."""
        text, found = self.attempts["text"][key], Explanation(math.nan, [], [], [])
        if self._read([text]) == (text,):
            found = scorers.explanation_of(self.scorer, text)
        elif self.reading:
            self.reading.hurry([text])
        if hidden := hidden_texts(self._rows.columns)[key]:
            return replace(found, flags=[hidden_text_flag(hidden), *found.flags])
        return found

    @cached_property
    def proposals(self) -> pd.DataFrame:
        """By key, on the teacher's scale: the proposal and, once calibrated, its interval (low, high)."""
        return self._proposals_of(self.scores)

    def _proposals_of(self, scores: pd.DataFrame) -> pd.DataFrame:
        """No whole mark is proposed while a part of it is a person's to give."""
        found = scorers.proposals(self.scorer, scores, self.scale)
        return found * math.nan if self.rubric.by_hand else found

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
        marks = self._proposals_of(scorers.scores_of(self.scorer, texts))["proposal"]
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
        texts = self._read(texts_to_score(self.attempts.loc[[key]]))
        return self._found_in(texts, pd.Index([key])).account(key)

    def account(self, key: str, fit: "Assignment | None" = None) -> Account:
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

    def seen(self, key: str, fit: "Assignment | None" = None, *, alone: bool = False) -> Seen:
        """An attempt as a command names it. If it is shown `alone`, so are its student's other attempts."""
        attempts = tuple(self.attempts_with(key)) if alone else ()
        return Seen(
            key, self.marks.revisions.get(key, ""), self.account(key, fit), (fit or self)._origin, attempts
        )

    def apply(self, command: Command) -> list[str]:
        """Carry out a command, and give the keys of the marks that it wrote."""
        return commands.apply(self.records, command)

    def confirm(
        self,
        keys: str | Iterable[str],
        grade: float | None = None,
        axes: Mapping[str, float] | None = None,
        comment: str | None = None,
        reason: str = "",
    ) -> None:
        """Save a person's mark for one answer or a group, as one step to undo.

        `axes` holds points by criterion id. Without a `grade`, the mark follows them. What is left out stays.
        """
        shares, alone = self._shares_of(axes or {}), isinstance(keys, str)
        edits = (
            Edit(self.seen(key, alone=alone), grade, shares, comment=comment) for key in self._known(keys)
        )
        self.apply(Give(tuple(edits), reason))

    def clear(self, keys: str | Iterable[str]) -> None:
        self.apply(Clear({key: self.marks.revisions.get(key, "") for key in self._known(keys)}))

    def undo(self) -> list[str]:
        """Take back the latest change that stands, and give the keys of its answers."""
        last = self.marks.last
        self.apply(Undo(last.id if last else ""))
        return last.keys if last else []

    def choose_attempt(self, *keys: str) -> None:
        """Make these the attempts that count for their students, having seen the others."""
        self.apply(CountAttempts({key: tuple(self.attempts_with(key)) for key in keys}))

    def set_scale(self, scale: Scale) -> None:
        """Marks already given keep their place in proportion: 7 of 10 becomes 70 of 100."""
        self.apply(SetScale(self.scale, scale))

    @cached_property
    def waiting(self) -> pd.Index:
        """The keys of the answers that have a proposal and no mark."""
        unmarked = self.answers.index[~self.answers.index.isin(self.marks.table.index)]
        if self.problem or unmarked.empty:
            return unmarked[:0]
        return self.proposals["proposal"][unmarked].dropna().index

    def accept_all(self) -> int:
        """Take the proposal as the mark of every answer that has no mark, and say how many."""
        return len(self.apply(Accept(tuple(map(self.seen, self.waiting)))))

    def adoptable(self) -> pd.DataFrame:
        """The grades in the uploads for answers that no person has graded here.

        An accepted proposal that went out to the gradebook and came back in a later upload is no such grade.
        """
        answers, marks = self.answers, self.marks.table.reindex(self.answers.index)
        grades = self._rows.grades.loc[answers.index]
        uploaded = answers["upload"].map({each.number: each.time for each in self.uploads.list()}).astype(str)
        returned = (marks["time"] <= uploaded) & np.isclose(marks["grade"], grades["grade"], atol=0.005)
        return grades[grades["grade"].notna() & ~returned & (marks["status"] != "confirmed")]

    def adopt_file_grades(self, *, zeros: bool = True, among: pd.Index | None = None) -> int:
        """Confirm the `adoptable` grades, and say how many. Leave out `zeros` where 0 means "not graded".

        `among` holds the keys of those that a person was shown.
        """
        edits, grades, known = [], self.adoptable(), {v.id for v in self.blank_account.verdicts}
        grades = grades if among is None else grades[grades.index.isin(among)]
        for key, row in grades[(grades["grade"] != 0) | zeros].to_dict("index").items():
            # They were given without a proposal in sight.
            seen = Seen(
                str(key), self.marks.revisions.get(str(key), ""), self.blank_account, Origin(self.version)
            )
            shares = self._shares_of({str(axis): points for axis, points in row.items() if axis in known})
            edits.append(Edit(seen, row["grade"], shares, is_whole=True))
        return len(self.apply(Give(tuple(edits), "Taken from the uploaded file")))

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
