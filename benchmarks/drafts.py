"""Score tasks with drafted rubrics, beside their own: python benchmarks/drafts.py FOLDER

FOLDER holds SET/TASK/rubric.toml and texts.csv (text, grade). Each cell is the mean Pearson r with the grade.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from tasks import Task, tasks_in

from rubricspace.scoring import Scorer
from rubricspace.stats import pearson
from rubricspace.studies.design import suggest_axes
from rubricspace.studies.design.edits import with_axes
from rubricspace.text import tokenize


def measure(task: Task) -> dict[str, float]:
    rubric, graded = task.rubric, task.answers
    rubrics = {"own axes": rubric}
    for label, material in (("drafted", rubric), ("drafted, no golden summary", rubric.replace(golden=()))):
        if material.golden or material.source:
            rubrics[label] = with_axes(material, suggest_axes(material))
    scores = {
        label: Scorer(r, "coverage").score(graded["text"])["score"].to_numpy() for label, r in rubrics.items()
    }
    scores["log word count"] = np.log1p(tokenize(graded["text"]).lengths)
    return {label: pearson(score, graded["grade"].to_numpy(float)).value for label, score in scores.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    tasks = list(tasks_in(parser.parse_args().folder))
    table = pd.DataFrame([measure(task) for task in tasks], [task.group for task in tasks])
    print(table.groupby(level=0).mean().round(2).to_string(na_rep=""))
