"""An assignment's grades as studies need them, and its saved experiments."""

from contextlib import suppress
from functools import lru_cache

import pandas as pd

from rubricspace import files, stats
from rubricspace.errors import InputError
from rubricspace.files.tables.columns import profiles
from rubricspace.files.tables.grades import to_number
from rubricspace.studies.experiments import Experiment, ExperimentPlan
from rubricspace.studies.experiments.grid import Progress
from rubricspace.studies.ratings import read_sample
from rubricspace.studies.sample import Ratings, Sample
from rubricspace.studies.validation import Validation
from rubricspace.studies.validation.scale import check_range
from rubricspace.studies.validation.study import golden_summary
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.storage.runs import Run, Runs

SEPARATE, UPLOAD, MARKS = "separate", "upload", "marks"
_RATINGS, _RATINGS_NAME, _RANGE = "ratings", "ratings_name", "grade_range"
_ANCHORED = "Marks that were given with the proposal in view tend to agree with it."


def sources(assignment: Assignment) -> dict[str, str]:
    """Where this assignment has people's grades, with a label for each."""
    name = assignment.option(_RATINGS_NAME)
    present = {
        SEPARATE: name and f"Grades in {name}",
        UPLOAD: assignment.file_grades.notna().any(axis=None) and "Grades uploaded with the answers",
        MARKS: len(assignment.marks.confirmed) and "Marks that you confirmed",
    }
    return {source: label for source, label in present.items() if label}


def add_ratings(assignment: Assignment, name: str, content: bytes) -> None:
    """Keep a file of grades in place of any earlier one, if its grades can be used."""
    table = files.read_table((name, content))
    read_sample(assignment.rubric, _answers(assignment), table)
    assignment.set_option(_RATINGS, table.to_dict("list"))
    assignment.set_option(_RATINGS_NAME, name)


def remove_ratings(assignment: Assignment) -> None:
    assignment.set_option(_RATINGS_NAME, None)
    assignment.set_option(_RATINGS, None)


def _answers(assignment: Assignment) -> pd.DataFrame:
    """With the uploads' other columns. Axes may have been renamed since, so their grades go by role."""
    own = pd.concat([assignment.answers[["id", "text", "problem"]], assignment.file_grades], axis=1)
    others = [
        title for title in assignment.columns.columns if title not in own and not title.startswith("axis:")
    ]
    return pd.concat([own, assignment.columns[others]], axis=1)


@lru_cache(maxsize=4)
def sample_of(assignment: Assignment, source: str) -> Sample:
    answers, rubric = _answers(assignment), assignment.rubric
    if source == SEPARATE:
        return read_sample(rubric, answers, pd.DataFrame(assignment.option(_RATINGS)))
    if source == UPLOAD:
        return read_sample(
            rubric, answers, columns=files.Columns(grade="grade", raters=(*assignment.raters,))
        )
    marks = assignment.marks.confirmed.reindex(answers.index).to_frame("grade")
    return Sample.of(answers, Ratings(marks, notes=(_ANCHORED,)))


def grade_range(assignment: Assignment, source: str) -> tuple[float, float] | None:
    """The lowest and highest grade possible, if they are known."""
    if source == MARKS:
        return assignment.scale.low, assignment.scale.high
    stated = assignment.option(f"{_RANGE}.{source}")
    return (stated[0], stated[1]) if stated else None


def set_grade_range(assignment: Assignment, source: str, stated: tuple[float, float] | None) -> None:
    if stated:
        check_range(stated, sample_of(assignment, source).ratings.total.to_numpy(float))
    assignment.set_option(f"{_RANGE}.{source}", stated)


def grade_columns(assignment: Assignment, source: str | None) -> pd.DataFrame:
    """For every answer: the source's grade, then each column of the uploads that holds numbers."""
    own = assignment.columns
    numeric = [column.title for column in profiles(own) if column.is_numeric and column.title != "grade"]
    grades = own[numeric].map(to_number)
    if source:
        with suppress(InputError):  # too few to use, and another column may still serve
            sample = sample_of(assignment, source)
            grades.insert(0, "grade", pd.Series(sample.grades, sample.answers.index))
    return grades


@lru_cache(maxsize=2)
def beside_golden(assignment: Assignment) -> tuple[pd.DataFrame, stats.Estimate]:
    """Each answer's `score` and `golden`, and their correlation. It needs no grades."""
    both = assignment.scores[["score"]].assign(golden=golden_summary(assignment.scorer, assignment.texts))
    return both.dropna(), stats.pearson(both["score"], both["golden"])


@lru_cache(maxsize=4)
def validation_of(assignment: Assignment, source: str) -> Validation:
    sample = sample_of(assignment, source)
    scores = assignment.scores.loc[sample.answers.index]
    return Validation(assignment.scorer, sample, scores, (), grade_range(assignment, source))


def run_experiment(
    assignment: Assignment, source: str, plan: ExperimentPlan, name: str, progress: Progress
) -> int:
    """Run a design and save it. Gives the run's number."""
    run = Experiment.run(assignment.rubric, sample_of(assignment, source), plan, progress=progress)
    return assignment.runs.save(name, run.settings, run.tables)


def experiment_of(assignment: Assignment, run: Run) -> Experiment:
    return _restored(assignment.runs, run.number, run.time)


@lru_cache(maxsize=4)
def _restored(runs: Runs, number: int, _time: str) -> Experiment:
    saved = runs.load(number)
    return Experiment.restore(next(run.settings for run in runs.list() if run.number == number), saved)
