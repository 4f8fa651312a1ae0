"""Fit the rule that joins the signals (`scoring.constants.RULE`): `python benchmarks/fit_rule.py DATA`.

It prints the figures of tasks that were left out of the fit, five folds in turn, and then the constants
fitted on all tasks. The model reads each task once, which takes about 20 minutes on two cores.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit
from tasks import POOLED, Task, print_table, tasks_in

from rubricspace.arrays import Floats, Ints, best_sum, sums_by
from rubricspace.scoring import Scorer
from rubricspace.scoring.constants import RULE, Rule
from rubricspace.scoring.ideas.entailment import Signals
from rubricspace.scoring.ideas.rule import Ideas, join
from rubricspace.text import tokenize

FOLDS = 5
# No figure may be bought with another past these.
LIMITS = {
    "hard: bias on paraphrase answers": 0.2,
    "hard: bias on concise answers": 0.2,
    "hard: bias on denied answers": 0.07,
    "hard: bias on padded answers": 0.045,
    "pt_asag: 1 - r": 0.39,
    "pyrxsum: 1 - AUC": 0.075,
    "realsumm: 1 - AUC": 0.215,
    "saf_en: points that right answers miss": 0.265,
    "scientsbank: points that wrong answers get": 0.17,
    "scientsbank: 1 - AUC": 0.14,
}


class Read(NamedTuple):
    """A task, with a row for each answer and idea."""

    task: Task
    answers: pd.DataFrame
    ideas: Ideas
    signals: Signals
    full: float
    points: Floats  # as a share of the full points
    labels: Floats  # the share that people gave, where they did


def read(task: Task) -> Read:
    # REALSumm's people judged what a summary holds, and most are copied from the source.
    rubric = task.rubric.replace(source="") if task.group == "realsumm" else task.rubric
    scorer, answers = Scorer(rubric, "meaning"), task.sample()
    found = scorer._ideas.find(tokenize(answers["text"]))[1]
    assert found.signals
    shape = len(answers), len(scorer.axes)

    def rows(values: Any) -> Any:
        values = np.broadcast_to(values, found.shares.shape) if values.ndim < 2 else values
        return values[:, : shape[1]].reshape(-1, *values.shape[2:])

    names = [axis.name if axis.name in answers else f"axis:{axis.name}" for axis in scorer.axes]
    return Read(
        task,
        answers,
        Ideas(*map(rows, found.ideas)),
        Signals(*map(rows, found.signals)),
        scorer.points,
        np.tile([axis.points / scorer.points for axis in scorer.axes], len(answers)),
        answers.reindex(columns=names).to_numpy(float).ravel(),
    )


class Sample:
    """Some tasks in flat arrays, so that a rule is tried on all at once."""

    def __init__(self, tasks: Sequence[Read]) -> None:
        self.tasks = tasks
        self.ideas = Ideas(*map(np.concatenate, zip(*(each.ideas for each in tasks), strict=True)))
        self.signals = Signals(*map(np.concatenate, zip(*(each.signals for each in tasks), strict=True)))
        self.points, self.labels = (
            np.concatenate(both) for both in zip(*((e.points, e.labels) for e in tasks), strict=True)
        )
        frames = [each.answers.assign(set=each.task.group, task=number) for number, each in enumerate(tasks)]
        answers = pd.concat(frames, ignore_index=True).reindex(
            columns=["set", "task", "grade", "label", "kind"]
        )
        self.owners = np.repeat(
            answers.index, [len(e.points) // len(e.answers) for e in tasks for _ in e.answers.index]
        )
        self.grades, self.sets = answers["grade"].to_numpy(float), dict(answers.groupby("set").indices)
        self.classes = np.where(answers["set"].isin(POOLED), -1, answers["task"])
        self.right = answers["label"].isin(["correct", "Correct"]).to_numpy()
        self.contradictory = (answers["label"] == "contradictory").to_numpy()
        self.kinds = dict(answers.groupby("kind").indices)
        self.deserved = self.grades / np.array([each.full for each in tasks])[answers["task"]]
        self.labelled = {
            name: cells
            for name, rows in self.sets.items()
            if len(cells := np.flatnonzero(np.isin(self.owners, rows) & ~np.isnan(self.labels)))
        }

    def shares(self, rule: Rule) -> Floats:
        return join(self.ideas, self.signals, rule).shares

    def figures(self, shares: Floats) -> dict[str, float]:
        earned = shares * self.points
        scores, start = sums_by(self.owners, earned), 0
        for each in self.tasks:
            own = slice(start, start := start + len(each.points))
            if best_of := each.task.rubric.best_of:
                scores[np.unique(self.owners[own])] = best_sum(
                    earned[own].reshape(len(each.answers), -1), best_of
                )
        errors, figures = shares - self.labels, {}
        for name, cells in self.labelled.items():
            figures[f"{name}: error on an idea"] = float(
                np.mean(errors[cells] ** 2 + np.abs(errors[cells]) / 4)
            )
            figures[f"{name}: 1 - AUC"] = _disorder(
                *(shares[cells][self.labels[cells] == end] for end in (1, 0))
            )
        for name, rows in self.sets.items():
            given, right = scores[rows], self.right[rows]
            if name not in self.labelled:
                figures[f"{name}: 1 - r"] = 1 - _mean_r(given, self.grades[rows], self.classes[rows])
            if right.any():  # a correlation is blind to the level of the scores
                figures[f"{name}: points that right answers miss"] = 1 - float(given[right].mean())
            if self.contradictory[rows].any():
                figures[f"{name}: points that wrong answers get"] = float(
                    given[self.grades[rows] == 0].mean()
                )
                figures[f"{name}: 1 - AUC"] = _disorder(given[right], given[self.contradictory[rows]])
        for kind, rows in self.kinds.items():
            figures[f"hard: bias on {kind} answers"] = abs(float((scores - self.deserved)[rows].mean()))
        return figures

    def loss(self, rule: Rule) -> float:
        """The hard cases count most, since they alone have answers that defeat word matching."""
        total = 0.0
        for name, value in self.figures(self.shares(rule)).items():
            weight = (
                9
                if name == "hard: error on an idea"
                else 3
                if "idea" in name
                else 0.3
                if "points" in name
                else 1
            )
            total += 12 * value**2 if "bias" in name else weight * value
            total += 500 * max(value - LIMITS.get(name, np.inf), 0) ** 2
        return total


def _disorder(higher: Floats, lower: Floats) -> float:
    """The share of pairs in the wrong order, smoothed so that it has a slope, on some of the pairs."""
    rng = np.random.default_rng(0)
    return float(expit((rng.choice(lower, 20_000) - rng.choice(higher, 20_000)) / 0.02).mean())


def _mean_r(scores: Floats, grades: Floats, classes: Ints) -> float:
    """The mean over the classes of Pearson's r. It is 0 in a class whose scores are all the same."""
    classes = np.unique(classes, return_inverse=True)[1]
    x, y = (each - (sums_by(classes, each) / np.bincount(classes))[classes] for each in (scores, grades))
    spread = sums_by(classes, y * y)
    r = sums_by(classes, x * y) / np.sqrt(sums_by(classes, x * x) * spread + 1e-12)
    return float(r[spread > 0].mean())


def fit(sample: Sample) -> Rule:
    """The limits keep plain cases right: beside a teacher's statement, wording alone earns half at most."""
    limits = {
        "softness": (1, 2.2),
        "context": (0, 0.85),
        "trust": (0, 0.5),
        "leniency": (1, 2),
        "forward": (0.5, 0.7),
        "trust_borrowed": (0, 1),
        "breadth": (0, 0.7),
    }
    bounds = [limits.get(name, (None, None)) for name in Rule._fields]
    options = {"maxiter": 30, "eps": 1e-3}
    found = minimize(
        lambda values: sample.loss(Rule(*values)), RULE, method="L-BFGS-B", bounds=bounds, options=options
    )
    return Rule(*np.round(found.x, 2).tolist())


def main(folder: Path) -> None:
    report([read(task) for task in tasks_in(folder)])


def report(tasks: Sequence[Read]) -> None:
    whole = Sample(tasks)
    folds = np.repeat(np.arange(len(tasks)) % FOLDS, [len(each.points) for each in tasks])
    left_out = np.zeros(len(folds))
    for fold in range(FOLDS):
        rule = fit(Sample([each for number, each in enumerate(tasks) if number % FOLDS != fold]))
        left_out[folds == fold] = whole.shares(rule)[folds == fold]
    rule = fit(whole)
    columns = {"Left out": left_out, "Fitted on all": whole.shares(rule), "In use": whole.shares(RULE)}
    print_table(pd.DataFrame({name: whole.figures(shares) for name, shares in columns.items()}), 3)
    print(f"\n{rule}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
