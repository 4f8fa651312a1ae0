"""Reproduce the tables of docs/replication.md: `python benchmarks/replication.py DATA [CORPUS]`.

DATA holds SET/TASK/rubric.toml and SET/TASK/texts.csv (id, text, and grade or rater1, rater2). A task needs
axes, a golden summary and 80 answers. CORPUS is a folder of English .txt files, paragraphs parted by blank
lines: the English tasks then run again in its LSA space, as the paper's did in Wikipedia's.

The last tables add `meaning`, on the samples of benchmarks/accuracy.py, because the model reads slowly.
"""

import sys
import time
from functools import partial
from itertools import combinations
from pathlib import Path

import pandas as pd
from tasks import Task, tasks_in

from rubricspace.errors import InputError
from rubricspace.spaces import Space, build_space
from rubricspace.studies.experiments import Experiment, compare
from rubricspace.studies.results import ALPHA, number

METHODS = {
    "Inbuilt Rubric, 3 descriptors, unweighted": "Few",
    "Inbuilt Rubric, all descriptors, unweighted": "Many",
    "Inbuilt Rubric, 3 descriptors, weighted (divide)": "Few ÷",
    "Inbuilt Rubric, all descriptors, weighted (divide)": "Many ÷",
    "Inbuilt Rubric, 3 descriptors, weighted (multiply)": "Few ×",
    "Inbuilt Rubric, all descriptors, weighted (multiply)": "Many ×",
    "Golden Summary": "Golden",
    "Word count": "Words",
}
WITH_MEANING = {
    "Meaning, all descriptors, unweighted": "Meaning",
    "Meaning, all descriptors, weighted (divide)": "Meaning ÷",
    "Coverage": "Coverage",
    **{label: name for label, name in METHODS.items() if name in ("Many", "Many ÷", "Golden", "Words")},
}
FEWEST_ANSWERS = 80  # as in the paper's samples
TIMED_ANSWERS = 2000


Runs = list[tuple[Task, Experiment]]


def run_all(tasks: list[Task], space: Space | str, weighting: str) -> Runs:
    """The tasks that every method can score in this space."""
    runs = []
    for task in tasks:
        try:
            run = compare(task.rubric, task.answers, space=space, weighting=weighting)
        except InputError as error:
            print(f"Skipped {task.group}/{task.name}: {error}", file=sys.stderr)
        else:
            runs += [(task, run)] * bool(run.cells["value"].notna().all())
    return runs


def by_set(
    runs: Runs, statistic: str = "r", subset: str = "all", methods: dict[str, str] = METHODS
) -> pd.DataFrame:
    """Each method's mean over a set's tasks."""
    rows = []
    for task, run in runs:
        cells = run.section("cells").set_index("label")
        values = cells["value"][(cells["statistic"] == statistic) & (cells["subset"] == subset)]
        # Where no axis has more than three descriptors, few are all.
        found = {
            name: values.get(label, values.get(label.replace("3 descriptors", "all descriptors")))
            for label, name in methods.items()
        }
        rows.append({"Set": task.group, **found})
    sets = pd.DataFrame(rows).groupby("Set")
    return pd.concat([sets.size().rename("Tasks"), sets.mean()], axis=1)


def contrasts(runs: Runs) -> "pd.Series[str]":
    """In how many tasks the first side is clearly better, not clearly different, and clearly worse."""
    tests = pd.concat([run.section("tests") for _, run in runs], ignore_index=True)
    tests = tests[(tests["against"] != "") & (tests["label"] != "Coverage")]
    clear, gap = tests["p_holm"] < ALPHA, tests["difference"]
    outcomes = pd.DataFrame({"better": clear & (gap > 0), "unclear": ~clear, "worse": clear & (gap < 0)})
    counts = outcomes.groupby(tests["label"] + " against " + tests["against"], sort=False).sum()
    written = [" / ".join(map(str, row)) for row in counts.to_numpy()]
    return pd.Series(written, counts.index.rename("Contrast"))


def details(runs: Runs) -> pd.DataFrame:
    """For the summaries alone, since a short answer's few grades hardly vary within a third."""
    summaries = [(task, run) for task, run in runs if task.rubric.is_summary] or runs
    parts = {f"{name} third": by_set(summaries, subset=name) for name in ("low", "middle", "high")}
    parts["beyond length"] = by_set(summaries, "r_beyond_length")
    table = pd.concat(parts, names=["r"]).drop(columns="Tasks").swaplevel()
    return table.sort_index(level=0, sort_remaining=False)


def differing_pairs(runs: Runs) -> str:
    pairs = [(a, b) for (one, a), (other, b) in combinations(runs, 2) if one.group == other.group]
    differ = sum(a.between(b)["p_holm"].iloc[0] < ALPHA for a, b in pairs)
    return f"The paper's five reliabilities differ in {differ} of {len(pairs)} pairs of tasks from one set."


def show_meaning(tasks: list[Task]) -> None:
    """In the default space, with all descriptors. Contrasts are of each method's unweighted version."""
    weighted, plain = [], []
    for task in tasks:
        run = partial(
            compare, task.rubric, task.sample(), space="default", method="meaning", descriptors="many"
        )
        if (both := run(weighting="none,divide")).cells["value"].notna().all():
            weighted.append((task, both))
            plain.append((task, run(weighting="none")))
    parts = {
        "r": by_set(weighted, methods=WITH_MEANING),
        "beyond length": by_set(weighted, "r_beyond_length", methods=WITH_MEANING),
    }
    show("With meaning", pd.concat(parts, names=["Statistic"]))
    show(
        "Better / unclear / worse",
        pd.concat([contrasts(plain), contrasts(weighted).filter(like=":")]).to_frame("Default"),
    )


def grid_seconds(task: Task, space: str) -> float:
    answers, start = task.answers.head(TIMED_ANSWERS), time.perf_counter()
    compare(task.rubric, answers, space=space, descriptors="1-8", weighting="none,divide,multiply")
    return time.perf_counter() - start


def show(title: str, table: pd.DataFrame) -> None:
    rows = table.reset_index().to_dict("split")
    cells = [[number(cell) if isinstance(cell, float) else str(cell) for cell in row] for row in rows["data"]]
    lines = [rows["columns"], ["---"] * len(rows["columns"]), *cells]
    print(f"\n{title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n")


def main(data: Path, corpus: Path | None = None) -> None:
    complete = (task for task in tasks_in(data) if task.rubric.axes and task.rubric.golden)
    tasks = [task for task in complete if len(task.answers) >= FEWEST_ANSWERS]
    plans: dict[str, tuple[list[Task], Space | str]] = {
        "Own LSA": (tasks, "lsa"),
        "Default": (tasks, "default"),
    }
    if corpus:
        texts = (path.read_text(encoding="utf-8") for path in sorted(corpus.glob("*.txt")))
        space = build_space([part for text in texts for part in text.split("\n\n")], "en", 300)
        plans = {"Corpus LSA": ([task for task in tasks if task.rubric.language == "en"], space), **plans}
    runs = {name: found for name, plan in plans.items() if (found := run_all(*plan, "none,divide,multiply"))}
    paper = {name: run_all([task for task, _ in runs[name]], plans[name][1], "none,divide") for name in runs}
    first = next(iter(runs), None) or sys.exit(f"No task under {data} could be run.")
    show("Pearson r", pd.concat({name: by_set(found) for name, found in runs.items()}, names=["Space"]))
    show("Better / unclear / worse", pd.concat({name: contrasts(paper[name]) for name in paper}, axis=1))
    show(f"Summaries in {first}", details(runs[first]))
    print(f"\n{first}: {differing_pairs(paper[first])}")
    show_meaning(tasks)
    for task in [task for task in tasks if len(task.answers) >= TIMED_ANSWERS and task.rubric.source][-1:]:
        times = ", ".join(f"{grid_seconds(task, space):.2f} s in {space}" for space in ("lsa", "default"))
        print(f"\n8 descriptor counts by 3 weightings on {TIMED_ANSWERS:,} answers of {task.name}: {times}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:] or sys.exit(__doc__)))
