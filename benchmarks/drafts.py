"""Score tasks with unedited drafts, beside their own axes: python benchmarks/drafts.py FOLDER [SET ...]

FOLDER holds SET/TASK/rubric.toml and texts.csv (text, grade). Each r is the mean over a set's tasks of the
Pearson correlation with the grade, or where classes are small, that of all their answers together.
A task with no axes of its own is scored by the sentences of its golden summary.
"""

import argparse
from pathlib import Path

import pandas as pd
from tasks import POOLED, Task, print_table, tasks_in

from rubricspace.rubric import IDEA_METHODS
from rubricspace.scoring import Scorer
from rubricspace.studies.design import draft_rubric

SCORES = ["Own axes, r", "Drafted, r"]


def measure(task: Task, method: str, most: int | None, *, from_source: bool) -> pd.DataFrame:
    """A row for each answer, with its scores as shares of the points."""
    own, rows = task.rubric.replace(method=method), task.sample(most)
    draft = draft_rubric(own.replace(golden=()) if from_source else own)
    for name, scorer in zip(SCORES, map(Scorer, (own, draft)), strict=True):
        rows[name] = scorer.score(rows["text"])["score"] / scorer.points
    return rows.assign(stated=sum(bool(axis.examples) for axis in draft.axes) / len(draft.axes))


def summary(found: list[pd.DataFrame], *, pooled: bool) -> "pd.Series[float]":
    classes = [pd.concat(found, ignore_index=True)] if pooled else found
    r = pd.DataFrame(rows[SCORES].corrwith(rows["grade"]) for rows in classes).dropna().mean()
    return pd.Series({**r.to_dict(), "Axes with a statement": pd.concat(found)["stated"].mean()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--method", choices=IDEA_METHODS, default="meaning")
    parser.add_argument("--answers", type=int, help="how many to sample from each task")
    parser.add_argument("--every", type=int, default=1, help="take only every so-manyth task")
    parser.add_argument("--from-source", action="store_true", help="draft and score with no golden summary")
    parser.add_argument("--by-task", action="store_true")
    options = parser.parse_args()
    tasks = [
        task
        for task in tasks_in(options.folder)
        if task.group in (options.sets or [task.group])
        and (task.rubric.source if options.from_source else task.rubric.golden)
    ]
    found: dict[str, list[pd.DataFrame]] = {}
    for task in tasks[:: options.every]:
        rows = measure(task, options.method, options.answers, from_source=options.from_source)
        found.setdefault(f"{task.group}/{task.name}" if options.by_task else task.group, []).append(rows)
    table = {label: summary(rows, pooled=label in POOLED) for label, rows in found.items()}
    print_table(pd.DataFrame(table).T.rename_axis("Set"))
