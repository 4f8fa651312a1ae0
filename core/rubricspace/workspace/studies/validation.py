"""An assignment's scores beside one of its sets of grades."""

from dataclasses import replace
from functools import lru_cache

import pandas as pd

from rubricspace import models, stats
from rubricspace.rubric import IDEA_METHODS
from rubricspace.scoring import Scorer
from rubricspace.studies.experiments.grid import Progress
from rubricspace.studies.validation import Validation
from rubricspace.studies.validation.study import golden_summary
from rubricspace.workspace import scorers
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.reading import RUBRIC, ClassReading, reading_of
from rubricspace.workspace.studies.grades import grades_of

AS_IN_REVIEW, UNCALIBRATED = "review", "none"  # beside the keys of the sets that can calibrate
_CALIBRATION = "validate_calibration"
_READ_AT_A_TIME = 8


def calibration_of(assignment: Assignment) -> str:
    """What calibrates the scores that Validate judges."""
    saved = assignment.option(_CALIBRATION)
    return str(saved) if saved in (UNCALIBRATED, *grades_of(assignment).sets) else AS_IN_REVIEW


def calibrate_on(assignment: Assignment, choice: str) -> None:
    """Refused if that set cannot calibrate."""
    if choice not in (AS_IN_REVIEW, UNCALIBRATED):
        _calibrated_on(assignment, choice)
    assignment.set_option(_CALIBRATION, choice)


@lru_cache(maxsize=2)
def _calibrated_on(assignment: Assignment, key: str) -> Scorer:
    sample, plain = grades_of(assignment).sample(key), assignment.base_scores["score"]
    ends = sample.ratings.range
    if ends and stats.pearson(plain[sample.answers.index], sample.grades).value < 0:
        ends = ends[::-1]  # a low grade is a good one
    scorer = scorers.scorer_for(assignment.rubric, assignment.spaces)
    return scorer.calibrate(sample.texts, sample.grades, scale=ends)


def validation_of(assignment: Assignment, key: str) -> Validation:
    """`meaning` stands beside the rubric's own method once the model has read these answers."""
    texts = [RUBRIC, *grades_of(assignment).sample(key).texts]
    is_read = assignment.rubric.method != "meaning" and _meaning(assignment).look().issuperset(texts)
    return _validation(assignment, key, calibration_of(assignment), is_read)


@lru_cache(maxsize=4)
def _validation(assignment: Assignment, key: str, calibration: str, with_meaning: bool) -> Validation:
    grades, plain = grades_of(assignment), None
    sample = grades.sample(key)
    if calibration == AS_IN_REVIEW:
        scorer, scores = assignment.scorer, assignment.scores
        is_corrected = scorer.method in IDEA_METHODS and bool(assignment.corrections)
        taught_by = "your marks" * bool(scorer.calibration or is_corrected)
        plain = assignment.uncorrected_scorer if is_corrected else None
    elif calibration == UNCALIBRATED:
        scorer, scores, taught_by = assignment.base_scorer, assignment.base_scores, ""
    else:
        scorer, taught_by = _calibrated_on(assignment, calibration), grades.name(calibration)
        scores = scorers.scores_of(scorer, assignment.texts_read).set_axis(assignment.answers.index)
    if with_meaning:
        _meaning(assignment).now([RUBRIC])  # which hands the models what is saved
    scores = scores.loc[sample.answers.index]
    study = Validation(scorer, sample, scores, (), assignment.version, taught_by, plain, with_meaning)
    return replace(study, group_columns=tuple(study.group_choices))


def _meaning(assignment: Assignment) -> ClassReading:
    reading = reading_of(assignment.records, assignment.rubric.replace(method="meaning").check())
    assert reading
    return reading


def read_with_meaning(assignment: Assignment, key: str, progress: Progress) -> None:
    """Have the model read a set's answers, so that `meaning` can stand beside a rubric's other method."""
    texts, reading = grades_of(assignment).sample(key).texts, _meaning(assignment)
    wanted = models.models_for(assignment.rubric.language)
    models.install(wanted, progress=lambda done, total: progress("Fetching the model", done / total))
    for done in range(0, len(texts), _READ_AT_A_TIME):
        progress("Reading", done / len(texts))
        reading.now([RUBRIC, *texts[done : done + _READ_AT_A_TIME]])


@lru_cache(maxsize=2)
def beside_golden(assignment: Assignment) -> tuple[pd.DataFrame, stats.Estimate]:
    """Each answer's `score` and `golden`, and their correlation. It needs no grades."""
    both = assignment.scores[["score"]].assign(golden=golden_summary(assignment.scorer, assignment.texts))
    return both.dropna(), stats.pearson(both["score"], both["golden"])
