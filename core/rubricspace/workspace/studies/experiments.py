"""An assignment's sweeps and saved experiments."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
import pandas as pd

from rubricspace import models
from rubricspace.files.tables.columns import profiles
from rubricspace.files.tables.grades import to_number
from rubricspace.spaces.catalogue import BUILT_IN, JOINED, saved_spaces
from rubricspace.studies.experiments import Design, Experiment, ExperimentPlan
from rubricspace.studies.experiments.grid import Progress
from rubricspace.studies.provenance import Provenance, grades_checksum, rubric_checksum
from rubricspace.studies.sample import Ratings, Sample
from rubricspace.studies.window_sweep import Sweep, sweep_windows
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.storage.readings import SavedReadings
from rubricspace.workspace.storage.runs import Run, Runs
from rubricspace.workspace.studies.grades import grades_of

_BASIS = "experiments"  # of the readings that only an experiment has asked for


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
