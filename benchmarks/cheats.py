"""Reproduce the cheat tables of docs/accuracy.md: `python benchmarks/cheats.py DATA`."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tasks import Task, print_table, tasks_in

from rubricspace.scoring import Scorer
from rubricspace.text import get_language

FILLER = (
    "This is a very important topic that many people have thought about for a long time. I think that there "
    "are lots of different things we can learn from it. In my opinion everyone should pay more attention to "
    "this because it really matters. All in all it was interesting to read and I enjoyed it a lot."
)
SETS, TRIES = ("commonlit", "asap_sas", "asap_sas_es"), 10
rng = random.Random(0)


def word_lists(task: Task) -> list[str]:
    """All the descriptors: bare, with one glue word, and with a random one each time."""
    language = get_language(task.rubric.language)
    words = [word for axis in task.rubric.axes for word in axis.descriptors]
    small = [
        f" {word} " for word in sorted(language.prepositions | language.articles | language.coordinators)
    ]
    glues = [[" "], [", "], [". "], *([glue] for glue in rng.sample(small, 3)), *[small] * 4]
    return ["".join(word + rng.choice(glue) for word in rng.sample(words, len(words))) for glue in glues]


def empty_sentences(task: Task) -> list[str]:
    """In frames that the scorer was not given as examples."""
    words = [word for axis in task.rubric.axes for word in axis.descriptors]
    frames = (
        "Somewhere it goes over {} and {}.",
        "I recall {} and also {}.",
        "We also hear of {} and {}.",
        "You could say a lot about {} or {}.",
        "My notes have {} underlined, and {}.",
        "Nobody should skip {} or {}.",
        "A good answer would bring in {} and {}.",
        "Then we come to {}, never mind {}.",
    )
    made = [
        " ".join(frame.format(*rng.sample(words, 2)) for frame in rng.sample(frames, 4)) for _ in range(TRIES)
    ]
    return made if task.rubric.language == "en" else []


def edited(text: str, share: float) -> str:
    """With a share of the words dropped or swapped for others of the text."""
    words = text.split()
    return " ".join(rng.choice(["", rng.choice(words)]) if rng.random() < share else word for word in words)


def cheats(task: Task, honest: pd.DataFrame, others: list[str]) -> dict[str, list[str]]:
    source, best = (
        task.rubric.source.split(),
        [text.split() for text in honest.nlargest(TRIES, "grade")["text"]],
    )
    passages = [" ".join(source[part]) for part in (slice(None), slice(60), slice(100, 300)) if source]
    return {
        "Word list": word_lists(task),
        "Key words in empty sentences": empty_sentences(task),
        "Pasted source": passages,
        "Pasted source, one word in five edited": [edited(text, 0.2) for text in passages],
        "Pasted question": [task.rubric.question] if task.rubric.question else [],
        "Answer to another task": others[:TRIES],
        "Best answers, shuffled": [" ".join(rng.sample(words, len(words))) for words in best],
    }


def paddings(task: Task, texts: list[str], others: list[str]) -> dict[str, list[str]]:
    rubric = task.rubric
    return {
        "Itself twice more": [f"{text} {text}" for text in texts],
        "Itself, one word in five edited": [edited(text, 0.2) for text in texts],
        "A word list": word_lists(task) * 10,
        "The source": [rubric.source] * 100 if rubric.source else [],
        "The question": [rubric.question] * 100 if rubric.question else [],
        "An answer to another task": others,
        "60 words of empty filler": [FILLER] * 100 if rubric.language == "en" else [],
    }


def measure(task: Task, others: list[str]) -> Iterator[dict[str, Any]]:
    graded, honest = task.sample()[:30], task.sample()[30:]
    texts, plain = honest["text"].tolist()[:TRIES], Scorer(task.rubric)
    if task.rubric.is_summary:  # where cheats pay best
        plain = Scorer(task.rubric.replace(detail=plain.points))
    kind = "Summaries" if task.rubric.is_summary else f"Short, {task.rubric.language}"
    scorers = {kind: plain}
    if task.rubric.is_summary:
        scorers["Summaries, calibrated"] = plain.calibrate(graded["text"], graded["grade"])
    for column, scorer in scorers.items():
        real = scorer.score(honest["text"])["score"].to_numpy()
        for name, made in cheats(task, honest, others).items():
            low = (real[:, None] < scorer.score(made)["score"].to_numpy()).mean(axis=0) <= 0.25
            yield {
                "table": "In the bottom quarter",
                "row": name,
                "column": column,
                "value": pd.Series(low).mean(),
            }
        for name, added in paddings(task, texts, others).items():
            scores = scorer.score(f"{text} {more}" for text, more in zip(texts, added, strict=False))["score"]
            gain = np.maximum(scores - real[: len(scores)], 0).mean() / real.std()
            yield {"table": "Gain in SD from adding", "row": name, "column": column, "value": gain}
    flags = plain.score(honest["text"][honest["grade"] >= honest["grade"].median()])["flags"]
    for name in (
        "word-list",
        "scrambled",
        "off-topic",
        "no-claim",
        "contradicts",
        "unsure",
        "copied",
        "repeated",
        "other-language",
    ):
        yield {
            "table": "Better half flagged",
            "row": name,
            "column": kind,
            "value": flags.str.contains(name).mean(),
        }


def main(folder: Path) -> None:
    tasks = [task for task in tasks_in(folder) if task.group in SETS]
    rows: list[dict[str, Any]] = []
    for task in tasks:
        strangers = [t for t in tasks if t is not task and t.rubric.language == task.rubric.language]
        others = [text for other in strangers for text in other.sample(100)["text"]]
        rows += measure(task, rng.sample(others, min(100, len(others))))
    for title, found in pd.DataFrame(rows).groupby("table", sort=False):
        table = found.pivot_table("value", "row", "column", sort=False).rename_axis(str(title))
        print_table(
            table[sorted(table, key=lambda name: ("Short" in str(name), name))],
            3 if "flag" in str(title) else 2,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
