"""Graded tasks in a folder, laid out as SET/TASK/rubric.toml and SET/TASK/texts.csv (id, text, grade ...)."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from rubricspace.rubric import Rubric

EVERYDAY = Path(__file__).with_name("everyday.toml")
POOLED = ("mohler", "scientsbank")  # their classes are too small for a correlation each
ROWS = {
    "commonlit": 150,
    "asap_aes": 100,
    "saf_de": 40,
    "pt_asag": 30,
    "scientsbank": 16,
    "mohler": 15,
    "saf_en": 12,
    "realsumm": 8,
}


@dataclass(frozen=True)
class Task:
    group: str
    name: str
    rubric: Rubric
    answers: pd.DataFrame

    def sample(self, most: int | None = None, seed: int = 0) -> pd.DataFrame:
        """By default, as many answers as the model reads in a few minutes for the whole set."""
        most = most or ROWS.get(self.group, 120)
        return self.answers.sample(min(most, len(self.answers)), random_state=seed).reset_index(drop=True)


def tasks_in(folder: Path) -> Iterator[Task]:
    for path in sorted(folder.glob("*/*/rubric.toml")):
        answers = pd.read_csv(path.with_name("texts.csv"), keep_default_na=False)
        yield Task(path.parts[-3], path.parts[-2], Rubric.load(path), answers)


def everyday_tasks(path: Path = EVERYDAY) -> Iterator[Task]:
    """The project's own set. Each idea is worth one point."""
    for name, fields in tomllib.loads(path.read_text("utf-8")).items():
        kinds, shares, texts = zip(*fields.pop("answers"), strict=True)
        rubric = Rubric.from_dict(fields)
        ideas = pd.DataFrame(shares, columns=[f"axis:{axis.name}" for axis in rubric.axes])
        yield Task("everyday", name, rubric, ideas.assign(text=texts, kind=kinds, grade=ideas.sum(axis=1)))


def print_table(table: pd.DataFrame, digits: int = 2) -> None:
    """As Markdown, ready for the docs."""
    print(f"\n| {' | '.join(map(str, [table.index.name or '', *table.columns]))} |")
    print("|---" * (table.shape[1] + 1) + "|")
    for name, row in table.iterrows():
        cells = [cell if isinstance(cell, str) else f"{cell:.{digits}f}".replace("nan", "–") for cell in row]
        print(f"| {' | '.join([str(name), *cells])} |")
