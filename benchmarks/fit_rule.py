"""Fit the rule that joins the signals (`scoring.constants.WEIGHTS`): `python benchmarks/fit_rule.py DATA`.

It prints the figures of tasks that were left out of the fit, five folds in turn, and then the weights
fitted on all tasks. The model reads each task once, which takes about 20 minutes on two cores.
"""

import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit
from tasks import POOLED, Task, everyday_tasks, print_table, tasks_in

from rubricspace.arrays import Floats, Ints, best_sum, sums_by
from rubricspace.scoring import Scorer
from rubricspace.scoring.constants import AMPLE, CRUMB, SLIGHT, WEIGHTS
from rubricspace.scoring.ideas.entailment import Signals
from rubricspace.scoring.ideas.rule import Ideas, Weights, chances, inputs, join
from rubricspace.scoring.ideas.statements import BORROWED, GOLDEN, OWN
from rubricspace.studies.design import draft_rubric
from rubricspace.text import tokenize

FOLDS = 5
# These real students' tasks have no statements, so some of their answers are also read under drafted axes.
DRAFTED = {
    "asap_sas": 60,
    "asap_sas_es": 60,
    "asap_sas_de": 60,
    "pt_asag": 15,
    "saf_de": 15,
    "scientsbank": 16,
}
# Past these, a figure costs more and more, so that it is not bought with another.
LIMITS = {
    "hard: bias on paraphrase answers": 0.2,
    "hard: bias on concise answers": 0.2,
    "hard: bias on denied answers": 0.065,
    "hard: bias on padded answers": 0.04,
    "asap_sas: 1 - r": 0.315,
    "asap_sas_es: 1 - r": 0.245,
    "asap_aes: 1 - r": 0.335,
    "commonlit: 1 - r": 0.345,
    "pt_asag: 1 - r": 0.38,
    "saf_en: 1 - r": 0.38,
    "pyrxsum: 1 - AUC": 0.01,
    "realsumm: 1 - AUC": 0.17,
    "saf_en: points that right answers miss": 0.28,
    "scientsbank: points that wrong answers get": 0.165,
    "scientsbank: 1 - AUC": 0.135,
}
ANY = (OWN, BORROWED, GOLDEN)


class Plain(NamedTuple):
    """A case that no figure may be bought with: its signals, and the range of its share."""

    kinds: tuple[int, ...]
    states: float
    contradicts: float
    refuted: float
    context: float
    words: float
    least: float = -np.inf
    most: float = np.inf
    rivalry: float = 0
    reordered: float = 0
    supported: float = -8


PLAIN = {
    "the statement itself": Plain(ANY, 4, -4.5, -8, 0.85, 1, least=1),
    "its passive": Plain((OWN,), 5, -7, -8, 0.68, 1, least=1, reordered=1),
    "a sure paraphrase": Plain((OWN,), 4, -6, -8, 0.45, 0, least=0.95),
    "one of a longer sentence": Plain((BORROWED, GOLDEN), 4, -6, -8, 0.5, 0.1, least=0.7),
    "the words without the idea": Plain((OWN,), -6, -4, -5, 0.66, 1, most=0.4),
    "something else": Plain(ANY, -6, -4, -8, 0.34, 0, most=0),
    "another idea": Plain((OWN,), -3, -4, -8, 0.52, 0, most=0, rivalry=0.35),
    "a word of another idea": Plain((OWN,), -7, -2, -2, 0.51, 0.35, most=0.1, rivalry=0.15, supported=-5),
    "a sure denial": Plain((OWN,), -6, 4, 4, 0.48, 0.6, most=0.1),
    "a denial in other words": Plain(ANY, -6, 3, 4, 0.52, 0.8, most=0.1),
    "a denial": Plain(ANY, -7, 5, 4, 0.7, 1, most=0),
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
        self.classes = np.where(answers["set"].str.startswith(POOLED), -1, answers["task"])
        self.right = answers["label"].isin(["correct", "Correct"]).to_numpy()
        self.contradictory = (answers["label"] == "contradictory").to_numpy()
        self.kinds = dict(answers.groupby(answers["set"] + ": bias on " + answers["kind"]).indices)
        self.deserved = self.grades / np.array([each.full for each in tasks])[answers["task"]]
        self.inputs = inputs(self.ideas, self.signals)
        self.labelled = {
            name: cells
            for name, rows in self.sets.items()
            if len(cells := np.flatnonzero(np.isin(self.owners, rows) & ~np.isnan(self.labels)))
        }

    def shares(self, weights: Weights) -> Floats:
        return join(self.ideas, self.signals, weights).shares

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
            figures[f"{kind} answers"] = abs(float((scores - self.deserved)[rows].mean()))
        return figures

    def loss(self, weights: Weights) -> float:
        """The hard and everyday cases count most, since they alone have answers that defeat word matching."""
        shares = _stretched(*chances(self.ideas, self.signals, self.inputs, weights))
        total = 0.0
        for name, value in self.figures(_smoothly_rounded(shares)).items():
            weight = 3 if "idea" in name else 0.3 if "points" in name else 1
            weight *= 3 if name.startswith(("hard: error", "everyday: error")) else 1
            total += 12 * value**2 if "bias" in name else weight * value
            total += 500 * max(value - LIMITS.get(name, np.inf), 0) ** 2
        ideas, signals, least, most = _plain_cases()
        plain = _stretched(*chances(ideas, signals, inputs(ideas, signals), weights))
        return total + 20 * float(((plain - plain.clip(least, most)) ** 2).sum())


@cache
def _plain_cases() -> tuple[Ideas, Signals, Floats, Floats]:
    rows = [(kind, *values) for kinds, *values in PLAIN.values() for kind in kinds]
    cases = dict(zip(Plain._fields, np.array(rows).T[..., None], strict=True))
    kinds, context, words, least, most = map(cases.pop, ("kinds", "context", "words", "least", "most"))
    signals = Signals.unread(len(rows), 1)._replace(**cases)
    signals.part_weights[..., 0], signals.part_context[..., 0] = 1, context
    never = np.zeros_like(words, bool)
    return Ideas(words, words, 0 * words, kinds.astype(int), never, never, np.array(2)), signals, least, most


def _stretched(stated: Floats, against: Floats) -> Floats:
    return (stated * (1 - against) - SLIGHT) / (AMPLE - SLIGHT)


def _smoothly_rounded(stretched: Floats) -> Floats:
    """As `rule.rounded`, but with a slope everywhere."""
    clipped = (np.logaddexp(0, 50 * stretched) - np.logaddexp(0, 50 * (stretched - 1))) / 50
    return np.asarray(clipped * expit(50 * (stretched - CRUMB)))


def _disorder(higher: Floats, lower: Floats) -> float:
    """The share of pairs in the wrong order, smoothed so that it has a slope, on some of the pairs."""
    return float(expit((lower[_drawn(len(lower), 0)] - higher[_drawn(len(higher), 1)]) / 0.02).mean())


@cache
def _drawn(size: int, seed: int) -> Ints:
    return np.random.default_rng(seed).permutation(np.arange(20_000) % size)


def _mean_r(scores: Floats, grades: Floats, classes: Ints) -> float:
    """The mean over the classes of Pearson's r. It is 0 in a class whose scores are all the same."""
    classes = np.unique(classes, return_inverse=True)[1]
    x, y = (each - (sums_by(classes, each) / np.bincount(classes))[classes] for each in (scores, grades))
    spread = sums_by(classes, y * y)
    r = sums_by(classes, x * y) / np.sqrt(sums_by(classes, x * x) * spread + 1e-12)
    return float(r[spread > 0].mean())


def fit(sample: Sample, rounds: int = 100) -> Weights:
    """A weight of 0 stays 0, and no signal changes its sign.

    The search is in standard units about each signal's mean, where the weights hardly depend on each other.
    """
    names, start = list(WEIGHTS), np.array(list(WEIGHTS.values()))
    read = sample.signals.nearest >= 0
    values = np.array([sample.inputs[name][read, 0] for name in names])
    is_bias = np.array([":" not in name for name in names])
    spread = np.where(is_bias, 1, values.std(axis=1))[:, None]
    # (biases, signals): what a unit of each signal's weight adds to its sum on average
    means = np.array([[other.startswith(f"{name}:") for other in names] for name in names]) * values.mean(
        axis=1
    )
    free = start != 0

    def weights(steps: Floats) -> Weights:
        change = np.zeros_like(start)
        change[free] = steps
        change /= spread
        table = start + change - means @ change
        return {name: (row[0], row[1], row[2]) for name, row in zip(names, table.tolist(), strict=True)}

    edge = np.where(is_bias[:, None], np.nan, -start * spread)[free]
    bounds = [(None, None) if np.isnan(at) else (at, None) if at < 0 else (None, at) for at in edge]
    options = {"maxiter": rounds, "eps": 1e-4}
    found = minimize(
        lambda steps: sample.loss(weights(steps)),
        np.zeros(free.sum()),
        method="L-BFGS-B",
        bounds=bounds,
        options=options,
    )
    return {name: (round(a, 2), round(b, 2), round(c, 2)) for name, (a, b, c) in weights(found.x).items()}


def main(folder: Path) -> None:
    tasks = list(tasks_in(folder))
    drafted = [
        Task(f"{task.group}, drafted", task.name, draft_rubric(task.rubric), task.sample(DRAFTED[task.group]))
        for task in tasks
        if task.group in DRAFTED
    ]
    report([read(task) for task in (*tasks, *drafted, *everyday_tasks())])


def report(tasks: Sequence[Read]) -> None:
    whole = Sample(tasks)
    fold_of = pd.factorize(np.array([each.task.name for each in tasks]))[0] % FOLDS  # with its translations
    folds = np.repeat(fold_of, [len(each.points) for each in tasks])
    left_out = np.zeros(len(folds))
    for fold in range(FOLDS):
        rule = fit(Sample([each for each, own in zip(tasks, fold_of, strict=True) if own != fold]))
        left_out[folds == fold] = whole.shares(rule)[folds == fold]
    rule = fit(whole)
    columns = {"Left out": left_out, "Fitted on all": whole.shares(rule), "In use": whole.shares(WEIGHTS)}
    print_table(pd.DataFrame({name: whole.figures(shares) for name, shares in columns.items()}), 3)
    print("", *(f'"{name}": {row},' for name, row in rule.items()), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
