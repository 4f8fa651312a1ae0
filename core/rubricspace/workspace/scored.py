"""An assignment's scorers, chosen from its rubric and its grades, and what they make of its answers."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files import hidden_texts, with_hidden_flag
from rubricspace.places import spaces_folder
from rubricspace.rubric import IDEA_METHODS, Rubric
from rubricspace.scoring import Correction, Explanation, NearCopy, Scorer
from rubricspace.scoring.explanation import hidden_text_flag
from rubricspace.workspace import scorers
from rubricspace.workspace.reading import RUBRIC, ClassReading, reading_of
from rubricspace.workspace.storage.snapshot import Snapshot

AGAINST = "Your marks run against the rubric. If {:g} is the best mark, say so under Scale."


@dataclass(frozen=True)
class Scored(Snapshot):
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

    def explain(self, key: str, scorer: Scorer | None = None) -> Explanation:
        """An unread answer has no evidence yet. Asking for it puts it first in line."""
        text, found = self.attempts["text"][key], Explanation(math.nan, [], [], [])
        if self._read([text]) == (text,):
            found = scorers.explanation_of(scorer or self.scorer, text)
        elif self.reading:
            self.reading.hurry([text])
        if hidden := hidden_texts(self._rows.columns)[key]:
            return replace(found, flags=[hidden_text_flag(hidden), *found.flags])
        return found

    @cached_property
    def proposals(self) -> pd.DataFrame:
        """By key, on the teacher's scale: the proposal and, once calibrated, its interval (low, high).

        No whole mark is proposed while a part of it is a person's to give.
        """
        found = scorers.proposals(self.scorer, self.scores, self.scale)
        return found * math.nan if self.rubric.by_hand else found
