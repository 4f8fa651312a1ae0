"""What corrections gain, on data with labels for single ideas: `python benchmarks/corrections.py DATA`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tasks import Task, print_table, tasks_in

from rubricspace.scoring import Correction, Scorer

SPLITS, LEAST_LEFT = 4, 5
MOST_TASKS = {"realsumm": 5, "scientsbank": 20, "hard": 18}


def labels(task: Task, scorer: Scorer) -> pd.DataFrame | None:
    """By axis id. Where a SciEntsBank question has one idea, its grade is that idea's label."""
    if task.group == "scientsbank":
        return pd.DataFrame({scorer.axes[0].id: task.answers["grade"] / 2}) if len(scorer.axes) == 1 else None
    prefix = "axis:" * (task.group == "hard")
    return pd.DataFrame({axis.id: task.answers[prefix + axis.name] for axis in scorer.axes})


def trials(task: Task, scorer: Scorer, truth: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """The teacher gives every verdict of some answers. The error is that of the others' shares."""
    texts = task.answers["text"]
    for count in (10, 30):
        for seed in range(SPLITS if len(texts) >= count + LEAST_LEFT else 0):
            known, rest = np.split(np.random.default_rng(seed).permutation(len(texts)), [count])
            said = [Correction(axis, texts[row], truth[axis][row]) for axis in truth.columns for row in known]
            before, after = (
                each.verdicts(texts[rest]).shares[truth.columns].to_numpy() - truth.to_numpy()[rest]
                for each in (scorer, scorer.corrected(said))
            )
            yield {
                "set": f"{task.group}, {count} corrected",
                "Error before": np.abs(before).mean(),
                "Error after": np.abs(after).mean(),
                "Off by over half, before": (np.abs(before) > 0.5).mean(),
                "Off by over half, after": (np.abs(after) > 0.5).mean(),
            }


def main(folder: Path) -> None:
    rows: list[dict[str, Any]] = []
    left = dict(MOST_TASKS)
    for task in tasks_in(folder):
        if left.get(task.group):
            # REALSumm's people judged what a summary holds, and most are copied from the source.
            scorer = Scorer(task.rubric.replace(source="") if task.group == "realsumm" else task.rubric)
            if (truth := labels(task, scorer)) is not None:
                left[task.group] -= 1
                rows += trials(task, scorer, truth)
    print_table(pd.DataFrame(rows).groupby("set").mean(), 3)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
