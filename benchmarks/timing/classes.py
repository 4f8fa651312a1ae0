"""Classes of any size whose answers all differ, stitched from passages of a task's real answers."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

WORDS = {"short": 60, "long": 300}  # in the mean answer
METHODS = ("coverage", "inbuilt", "golden")  # those that need no grades
GRADED = 30  # answers to calibrate on
_PASSAGE = 10  # words
_MOST_PARSED = 600_000  # words, as in 2,000 long answers: parsing more would take minutes

Timing = tuple[str, float | str]


@dataclass(frozen=True)
class Class:
    task: Path
    size: int
    length: str
    folder: Path

    @property
    def rubric(self) -> Path:
        return self.task / "rubric.toml"

    @property
    def is_parsed(self) -> bool:
        """Whether the class is small enough to wait for the cohesion of every answer."""
        return self.size * WORDS[self.length] <= _MOST_PARSED

    @cached_property
    def answers(self) -> pd.DataFrame:
        """Each answer draws on real ones of about one grade, which it gets, scaled to 0 to 10."""
        real = pd.read_csv(self.task / "texts.csv", keep_default_na=False).sort_values("grade", kind="stable")
        passages = real.assign(text=real["text"].map(_passages)).explode("text").dropna(subset="text")
        pool, random = passages["text"].to_numpy(), np.random.default_rng(0)
        reach, mean = len(pool) // 8, WORDS[self.length] // _PASSAGE
        centres = random.integers(reach, len(pool) - reach, self.size)
        counts = random.integers(mean // 2, mean * 3 // 2 + 1, self.size)
        texts = [
            " ".join(pool[centre + random.integers(-reach, reach, count)])
            for centre, count in zip(centres, counts, strict=True)
        ]
        grades = (10 * (centres - reach) / (len(pool) - 2 * reach)).round()
        return pd.DataFrame({"id": [f"s{row}" for row in range(self.size)], "text": texts, "grade": grades})

    @cached_property
    def file(self) -> Path:
        return self._saved(self.answers, "answers.csv")

    @cached_property
    def graded_file(self) -> Path:
        return self._saved(self.answers[:GRADED], "graded.csv")

    def _saved(self, table: pd.DataFrame, name: str) -> Path:
        table.to_csv(self.folder / name, index=False)
        return self.folder / name


def _passages(text: str) -> list[str]:
    words = text.split()
    return [" ".join(words[end - _PASSAGE : end]) for end in range(len(words), _PASSAGE - 1, -_PASSAGE)]


def seconds(work: Callable[[], object], long: float = 1) -> float:
    """The median of three runs, or the one run that took over `long` seconds."""
    runs: list[float] = []
    while len(runs) < 3 and max(runs, default=0) < long:
        start = time.perf_counter()
        work()
        runs.append(time.perf_counter() - start)
    return median(runs)
