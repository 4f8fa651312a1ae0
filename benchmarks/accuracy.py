"""Reproduce the agreement tables of docs/accuracy.md: `python benchmarks/accuracy.py DATA`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from tasks import POOLED, Task, everyday_tasks, print_table, tasks_in

from rubricspace import stats
from rubricspace.errors import InputError
from rubricspace.scoring import Scorer

SUMMARIES, BY_IDEA = ("commonlit", "asap_aes"), ("hard", "everyday", "pyrxsum", "realsumm")
CALIBRATED, CLASS = ("commonlit", "asap_sas"), 250
SPLITS = {10: 20, 30: 10, 100: 5}  # graded answers: random splits
Row = dict[str, Any]


def predictions(task: Task) -> pd.DataFrame:
    """Each method's score, as a share of the points where it has points."""
    rows = task.sample()
    rows["Word count"] = np.log1p([len(text.split()) for text in rows["text"]])
    rubrics = {
        name: task.rubric.replace(method=name.lower())
        for name in ("Golden", "Inbuilt", "Coverage", "Meaning")
    }
    if task.group in SUMMARIES:
        rubrics["With Detail"] = rubrics["Meaning"].replace(detail=Scorer(task.rubric).points)
    for name, rubric in rubrics.items():
        try:
            scorer = Scorer(rubric)
            rows[name] = scorer.score(rows["text"])["score"] / scorer.points
        except InputError:  # such as axes that span fewer dimensions than their number
            rows[name] = np.nan
    return rows


def agreement(tasks: list[Task]) -> pd.DataFrame:
    """Pearson r: the mean over a set's tasks, or where classes are small, over all their answers together."""
    methods, table = ["Word count", "Golden", "Inbuilt", "Coverage", "Meaning", "With Detail"], {}
    for group in dict.fromkeys(task.group for task in tasks if task.group not in BY_IDEA):
        found = [predictions(task) for task in tasks if task.group == group]
        classes = [pd.concat(found, ignore_index=True)] if group in POOLED else found
        table[group] = pd.DataFrame(
            rows.reindex(columns=methods).corrwith(rows["grade"])
            for rows in classes
            if rows["grade"].nunique() > 1
        ).mean()
    return pd.DataFrame(table).T


def by_idea(tasks: list[Task], method: str) -> Row:
    """How well shares tell stated ideas from missing ones, and the error on each kind of answer."""
    pairs, answers = [], []
    for task in tasks:
        rows, scorer = task.sample(), Scorer(task.rubric, method)
        scores = scorer.score(rows["text"])
        for axis in scorer.axes:
            column = f"axis:{axis.name}"
            labels = rows[column if column in rows else axis.name]
            pairs.append(pd.DataFrame({"label": labels, "share": scores[column] / axis.points}))
        shares = {"grade": rows["grade"] / scorer.points, "score": scores["score"] / scorer.points}
        answers.append(rows.assign(**shares, flags=scores["flags"]))
    ideas, cases = pd.concat(pairs).query("label != 0.5"), pd.concat(answers, ignore_index=True)
    figures: Row = {"AUC": roc_auc_score(ideas["label"], ideas["share"])}
    if "kind" not in cases:
        return figures
    errors = cases["score"] - cases["grade"]
    return figures | {
        "r": cases["score"].corr(cases["grade"]),
        "mean error": errors.abs().mean(),
        "flagged": (cases["flags"] != "").mean(),
        "error if unflagged": errors[cases["flags"] == ""].abs().mean(),
        **{str(kind): own.mean() for kind, own in errors.groupby(cases["kind"])},
    }


def held_out(scorer: Scorer, graded: pd.DataFrame, rest: pd.DataFrame) -> Row:
    try:
        tuned = scorer.calibrate(graded["text"], graded["grade"])
    except InputError:  # every grade drawn was the same
        return {}
    table, grades = tuned.score(rest["text"]), rest["grade"].to_numpy(float)
    step, error = stats.step_of(grades), table["score"] - grades
    return {
        "agreement": (
            stats.qwk((table["score"] / step).round() * step, grades)
            if step
            else stats.pearson(table["score"], grades)
        ).value,
        "inside": ((table["low"] <= grades) & (grades <= table["high"])).mean(),
        "shown / real error": tuned.calibration.error / error.abs().mean() if tuned.calibration else np.nan,
        "rmse": np.sqrt((error**2).mean()) / grades.std(),
    }


def calibrated(task: Task) -> Iterator[Row]:
    scorer, everyone = Scorer(task.rubric), task.sample(CLASS)
    for count, splits in SPLITS.items():
        for seed in range(splits):
            rows = everyone.sample(frac=1, random_state=seed, ignore_index=True)
            yield {"set": task.group, "graded": count} | held_out(
                scorer, rows[:count], rows[-150:].reset_index()
            )


def picking(task: Task) -> Iterator[Row]:
    """In classes of 120, grade the ten picked answers or ten at random, and judge on the others."""
    scorer, everyone = Scorer(task.rubric), task.sample(CLASS)
    for seed in range(10):
        rows = everyone.sample(120, random_state=seed, ignore_index=True)
        picks = scorer.pick(rows["text"], 10)
        rest = rows.drop(index=[*picks, *range(10)]).reset_index()
        for way, graded in (("picked", rows.iloc[picks]), ("random", rows[:10])):
            yield {"set": task.group, "way": way} | held_out(scorer, graded, rest)


def main(folder: Path) -> None:
    tasks = [*tasks_in(folder), *everyday_tasks()]
    print_table(agreement(tasks))
    found = {
        f"{group}, {method}": by_idea([task for task in tasks if task.group == group], method)
        for group in BY_IDEA
        for method in ("coverage", "meaning")
    }
    print_table(pd.DataFrame(found))
    large = [task for task in tasks if task.group in CALIBRATED]
    rows = pd.DataFrame(row for task in large for row in calibrated(task))
    for measure in ("agreement", "inside", "shown / real error"):
        print_table(rows.pivot_table(measure, "set", "graded").rename_axis(measure))
    rows = pd.DataFrame(row for task in large for row in picking(task))
    print_table(rows.pivot_table("rmse", "set", "way").rename_axis("error in SD"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
