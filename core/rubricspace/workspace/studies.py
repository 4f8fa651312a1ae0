"""An assignment's validations, sweeps and saved experiments."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
import pandas as pd

from rubricspace import models, stats
from rubricspace.files.tables.columns import profiles
from rubricspace.files.tables.grades import to_number
from rubricspace.rubric import IDEA_METHODS
from rubricspace.scoring import Scorer
from rubricspace.spaces.catalogue import BUILT_IN, JOINED, saved_spaces
from rubricspace.studies.experiments import Design, Experiment, ExperimentPlan
from rubricspace.studies.experiments.grid import Progress
from rubricspace.studies.provenance import Provenance, grades_checksum, rubric_checksum
from rubricspace.studies.sample import Ratings, Sample
from rubricspace.studies.validation import Validation
from rubricspace.studies.validation.study import golden_summary
from rubricspace.studies.window_sweep import Sweep, sweep_windows
from rubricspace.workspace import scorers
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.grades import grades_of
from rubricspace.workspace.reading import RUBRIC, ClassReading, reading_of
from rubricspace.workspace.storage.readings import SavedReadings
from rubricspace.workspace.storage.runs import Run, Runs

AS_IN_REVIEW, UNCALIBRATED = "review", "none"  # beside the keys of the sets that can calibrate
_CALIBRATION = "validate_calibration"
_BASIS = "experiments"  # of the readings that only an experiment has asked for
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


def grade_columns(assignment: Assignment, key: str | None) -> pd.DataFrame:
    """For every answer: the set's grade, under its name, then each column of the uploads with numbers."""
    own, grades = assignment.columns, grades_of(assignment)
    numeric = [column.title for column in profiles(own) if column.is_numeric]
    columns = own[numeric].map(to_number).add_prefix("Column ")
    if key and not grades.problem(key):  # if they are too few, another column may still serve
        sample = grades.sample(key)
        columns.insert(
            0, grades.name(key), pd.Series(sample.grades, sample.answers.index), allow_duplicates=True
        )
    return columns.loc[:, ~columns.columns.duplicated()]


def run_sweep(
    assignment: Assignment,
    grades: "pd.Series[float]",
    in_space: bool,
    windows: Sequence[float],
    steps: Sequence[int],
    progress: Progress,
) -> tuple[Sweep, Provenance]:
    """`grades` is one of `grade_columns`."""
    space = assignment.base_scorer.space if in_space else None
    sweep = sweep_windows(
        assignment.texts,
        grades.to_numpy(float),
        assignment.rubric.language,
        windows=windows,
        steps=steps,
        space=space,
        progress=partial(progress, "Measuring the answers"),
    )
    used = np.setdiff1d(np.arange(len(grades)), list(sweep.left_out))
    sample = Sample(
        assignment.answers.iloc[used], Ratings(grades.iloc[used].to_frame(), name=str(grades.name))
    )
    spaces = [space or "TF-IDF of each answer"]
    return sweep, Provenance.of(sample, assignment.rubric, assignment.version, "Coherence windows", spaces)


def run_experiment(
    assignment: Assignment, key: str, plan: ExperimentPlan, name: str, progress: Progress, graded: str = ""
) -> int:
    """Run a design on a set of grades and save it. Gives the run's number.

    `graded` is the key of a set that calibrates one more method. The model starts from what it has read of
    this class, and whatever else it reads is saved too.
    """
    grades, saved = grades_of(assignment), SavedReadings(assignment.records)
    design = Design(assignment.rubric, grades.sample(key), plan, rubric_version=assignment.version)
    if graded:
        known = grades.sample(graded)
        table = pd.DataFrame({"text": known.texts, "grade": known.grades})
        design = replace(design, graded=table, graded_name=grades.name(graded))
    if design.reads:
        models.remember(saved.since(0)[0])
    run = design.run(progress, partial(saved.add, _BASIS), insist=False)
    return assignment.runs.save(name, run.settings, run.tables)


def experiment_of(assignment: Assignment, run: Run) -> Experiment:
    return _restored(assignment.runs, run.number, run.time)


@lru_cache(maxsize=4)
def _restored(runs: Runs, number: int, _time: str) -> Experiment:
    saved = runs.load(number)
    return Experiment.restore(next(run.settings for run in runs.list() if run.number == number), saved)


def changes_since(assignment: Assignment, key: str | None, run: Experiment) -> list[str]:
    """How a saved run's inputs differ from what the assignment and the set `key` hold now."""
    grades, then, changes = grades_of(assignment), run.provenance, []
    if key and not grades.problem(key) and grades_checksum(grades.sample(key)) != then.grades_checksum:
        changes.append(
            f"This run used other grades or answers than those chosen now. Its grades were: {then.grades}."
        )
    if rubric_checksum(assignment.rubric) != rubric_checksum(run.rubric):
        changes.append("The rubric has changed since this run.")
    here = {*BUILT_IN, *saved_spaces(assignment.spaces)}
    gone = [name for space in run.plan.space if (name := space.removeprefix(JOINED)) not in here]
    return changes + [f'The space "{name}" is not here, so this run cannot be rerun.' for name in gone]
