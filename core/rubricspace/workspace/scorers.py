"""Scorers and scores, kept while their inputs stay the same. None of this is saved."""

from functools import lru_cache
from pathlib import Path
from threading import Lock

import pandas as pd

from rubricspace.places import spaces_folder
from rubricspace.rubric import Rubric
from rubricspace.scoring import Correction, Explanation, NearCopy, Scorer, Verdicts, near_copies
from rubricspace.spaces import Space, resolve_space
from rubricspace.spaces.catalogue import BUILT_IN, JOINED, find_space
from rubricspace.workspace.scale import Scale

Texts = tuple[str | None, ...]
SIDE_BY_SIDE = 8  # assignments, as when each grader of an exam keeps to a question
_BUILDING = Lock()  # a page and the background reading want the same scorer at the same time


def scorer_for(rubric: Rubric, folder: Path | None = None) -> Scorer:
    """The uncalibrated scorer of any rubric: the same object for as long as the rubric and space last."""
    name, folder = rubric.space.removeprefix(JOINED), folder or spaces_folder()
    with _BUILDING:
        return _scorer(rubric, folder, None if name in BUILT_IN else find_space(name, folder))


@lru_cache(maxsize=SIDE_BY_SIDE)
def _scorer(rubric: Rubric, folder: Path, _saved: Space | None) -> Scorer:
    return Scorer(rubric.check(), space=resolve_space(rubric, folder=folder), keep=True)


@lru_cache(maxsize=SIDE_BY_SIDE)
def corrected(scorer: Scorer, corrections: tuple[Correction, ...]) -> Scorer:
    return scorer.corrected(corrections)


@lru_cache(maxsize=4)
def calibrated(scorer: Scorer, graded: tuple[tuple[str, float], ...], scale: Scale) -> Scorer:
    texts, grades = [text for text, _ in graded], [grade for _, grade in graded]
    return scorer.calibrate(texts, grades, scale=scale.ends)


@lru_cache(maxsize=3 * SIDE_BY_SIDE)
def scores_of(scorer: Scorer, texts: Texts) -> pd.DataFrame:
    return _for(scorer, texts).score(texts)


@lru_cache(maxsize=2 * SIDE_BY_SIDE)
def verdicts_of(scorer: Scorer, texts: Texts) -> Verdicts:
    return _for(scorer, texts).verdicts(texts)


def _for(scorer: Scorer, texts: Texts) -> Scorer:
    """Where no text is to be scored, only the table's empty columns are wanted, and they need no model."""
    if scorer.method == "meaning" and not scorer.calibration and all(text is None for text in texts):
        return _without_model(scorer)
    return scorer


@lru_cache(maxsize=1)
def _without_model(scorer: Scorer) -> Scorer:
    return Scorer(scorer.rubric, "coverage", space=scorer.space)


@lru_cache(maxsize=64)
def explanation_of(scorer: Scorer, text: str) -> Explanation:
    return scorer.explain(text)


@lru_cache(maxsize=SIDE_BY_SIDE)
def copies_among(texts: Texts, source: str, question: str) -> list[NearCopy]:
    """Nothing else in a rubric bears on them, so other edits keep the result."""
    return near_copies(texts, Rubric(source=source, question=question))


def proposals(scorer: Scorer, scores: pd.DataFrame, scale: Scale) -> pd.DataFrame:
    """On the teacher's scale: the proposal and, once calibrated, its interval (low, high)."""
    found = scores.reindex(columns=["score", "low", "high"]).rename(columns={"score": "proposal"})
    if scorer.scale is None:  # an uncalibrated cosine or coordinate is no mark
        return found * float("nan")
    if scorer.calibration is None:
        found = scale.convert(found, *scorer.scale)
    return found.assign(proposal=scale.snap(found["proposal"]))
