"""An assignment with its scores, its proposals on the teacher's scale, and the ways to mark it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version as package_version
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files import Source, hidden_texts, with_hidden_flag
from rubricspace.files.answers import original_of
from rubricspace.places import spaces_folder
from rubricspace.rubric import Rubric
from rubricspace.scoring import Explanation, NearCopy, Scorer
from rubricspace.scoring.explanation import hidden_text_flag
from rubricspace.workspace import scorers
from rubricspace.workspace.pending_upload import PendingUpload, Reading, roles_of
from rubricspace.workspace.storage.marks import Mark, Origin
from rubricspace.workspace.storage.snapshot import Snapshot
from rubricspace.workspace.storage.uploads import Added, Roles

_RELEASE = package_version("rubricspace")


class Assignment(Snapshot):
    """Anything that needs a score raises `InputError` while the rubric cannot give one."""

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
        """The scorer without grades. `holistic` has none, so `coverage` stands in for it."""
        return self.idea_scorer if self.rubric.method == "holistic" else self._scorer_of(self.rubric)

    @cached_property
    def idea_scorer(self) -> Scorer:
        """The uncalibrated coverage scorer. It finds ideas and cheats, whichever method gives the score."""
        return self._scorer_of(self.rubric.replace(method="coverage"))

    @cached_property
    def _calibrated(self) -> tuple[Scorer, str]:
        scorer = self._scorer_of(self.rubric)
        try:
            return scorers.calibrated(scorer, tuple(self.graded), self.scale), ""
        except InputError as error:
            return self.base_scorer, str(error)

    @property
    def scorer(self) -> Scorer:
        """Calibrated on `graded` where that can be done, and otherwise `base_scorer`."""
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
        scores = scorers.scores_of(scorer, tuple(self.texts)).set_axis(self.answers.index)
        return with_hidden_flag(scores, self.columns)

    @property
    def near_copies(self) -> list[NearCopy]:
        """Pairs of classmates, as positions in `answers`."""
        return scorers.copies_among(tuple(self.texts), self.rubric.source, self.rubric.question)

    def explain(self, key: str) -> Explanation:
        found = scorers.explanation_of(self.scorer, self.attempts["text"][key])
        if hidden := hidden_texts(self._rows.columns)[key]:
            return replace(found, flags=[hidden_text_flag(hidden), *found.flags])
        return found

    @cached_property
    def proposals(self) -> pd.DataFrame:
        """By key, on the teacher's scale: the proposal and, once calibrated, its interval (low, high)."""
        return scorers.proposals(self.scorer, self.scores, self.scale)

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

    def confirm(
        self,
        keys: str | Iterable[str],
        grade: float,
        axes: Mapping[str, float] | None = None,
        comment: str = "",
        seen: "Assignment | None" = None,
    ) -> None:
        """Save a person's grade for one answer or a group, as one step to undo. `axes` is by axis id.

        `seen` is the snapshot whose proposals the person was shown, if that was an earlier one.
        """
        self.scale.check(grade)
        seen, keys, axes = seen or self, self._known(keys), _finite(axes or {})
        proposed = seen._proposed(keys)
        marks = [Mark(key, "confirmed", float(grade), proposed.get(key), comment, axes) for key in keys]
        self.marks.save(marks, seen._origin)

    def clear(self, keys: str | Iterable[str]) -> None:
        marked = [key for key in self._known(keys) if key in self.marks.table.index]
        self.marks.save([Mark(key, "cleared") for key in marked], Origin(self.version))

    def accept_all(self) -> int:
        """Take the proposal as the mark of every answer that no person has graded, and say how many."""
        proposals = self.proposals["proposal"].drop(self.marks.confirmed.index, errors="ignore").dropna()
        marks = [Mark(str(key), "accepted", value, value) for key, value in proposals.items()]
        self.marks.save(marks, self._origin)
        return len(marks)

    def adoptable(self) -> pd.DataFrame:
        """The grades in the uploads for answers that no person has graded here.

        An accepted proposal that went out to the gradebook and came back in a later upload is no such grade.
        """
        answers, marks = self.answers, self.marks.table.reindex(self.answers.index)
        grades = self._rows.grades.loc[answers.index]
        uploaded = answers["upload"].map({each.number: each.time for each in self.uploads.list()}).astype(str)
        returned = (marks["time"] <= uploaded) & np.isclose(marks["grade"], grades["grade"], atol=0.005)
        return grades[grades["grade"].notna() & ~returned & (marks["status"] != "confirmed")]

    def adopt_file_grades(self, *, zeros: bool = True) -> int:
        """Confirm the `adoptable` grades, and say how many. Leave out `zeros` where 0 means "not graded"."""
        marks, grades = [], self.adoptable()
        for key, row in grades[(grades["grade"] != 0) | zeros].to_dict("index").items():
            self.scale.check(grade := row.pop("grade"))
            marks.append(Mark(str(key), "confirmed", grade, axes=_finite(row)))
        self.marks.save(marks, Origin(self.version))  # they were given without a proposal in sight
        return len(marks)

    def _known(self, keys: str | Iterable[str]) -> list[str]:
        keys = [keys] if isinstance(keys, str) else list(dict.fromkeys(keys))
        if (self.attempts.index.get_indexer(pd.Index(keys)) < 0).any():
            raise InputError("That answer is no longer in this assignment. Choose another.")
        return keys

    def _proposed(self, keys: list[str]) -> dict[Any, float]:
        return {} if self.problem else self.proposals["proposal"].reindex(keys).dropna().to_dict()

    @property
    def _origin(self) -> Origin:
        if self.problem:
            return Origin(self.version)
        scoring = f"Rubricspace {_RELEASE}, {self.scorer.space.name} space"
        calibrated = f", calibrated on {len(self.graded)} grades" if self.scorer.calibration else ""
        return Origin(self.version, self.scorer.method, scoring + calibrated)


def _finite(points: Mapping[Any, float]) -> dict[str, float]:
    return {axis: float(value) for axis, value in points.items() if np.isfinite(value)}
