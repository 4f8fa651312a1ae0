"""Score tasks with unedited drafts, beside their own axes: python benchmarks/drafts.py FOLDER [SET ...]

FOLDER holds SET/TASK/rubric.toml and texts.csv (text, grade). Each r is the mean over a set's tasks of the
Pearson correlation with the grade. Tasks with no axes of their own are left out.
"""

import argparse
import time
from pathlib import Path

import pandas as pd
from tasks import Task, print_table, tasks_in

from rubricspace.rubric import IDEA_METHODS, Rubric
from rubricspace.scoring import Scorer
from rubricspace.stats import pearson
from rubricspace.studies.design import draft_rubric


def measure(task: Task, method: str, most: int, *, from_source: bool) -> dict[str, float]:
    own, graded = task.rubric.replace(method=method), task.sample(most)

    def agreement(rubric: Rubric) -> float:
        scores = Scorer(rubric).score(graded["text"])["score"]
        return pearson(scores.to_numpy(), graded["grade"].to_numpy(float)).value

    start = time.process_time()
    draft = draft_rubric(own.replace(golden=()) if from_source else own)
    seconds = time.process_time() - start
    return {
        "Own axes, r": agreement(own),
        "Drafted, r": agreement(draft),
        "Axes with a statement": sum(bool(axis.examples) for axis in draft.axes) / len(draft.axes),
        "CPU seconds": seconds,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--method", choices=IDEA_METHODS, default="meaning")
    parser.add_argument("--answers", type=int, default=40, help="how many to sample from each task")
    parser.add_argument("--from-source", action="store_true", help="draft and score with no golden summary")
    parser.add_argument("--by-task", action="store_true")
    options = parser.parse_args()
    tasks = [
        task
        for task in tasks_in(options.folder)
        if task.rubric.axes
        and task.group in (options.sets or [task.group])
        and (task.rubric.source if options.from_source else task.rubric.golden)
    ]
    rows = [measure(task, options.method, options.answers, from_source=options.from_source) for task in tasks]
    labels = [f"{task.group}/{task.name}" if options.by_task else task.group for task in tasks]
    print_table(pd.DataFrame(rows, labels).groupby(level=0).mean().rename_axis("Set"))
