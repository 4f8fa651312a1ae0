"""Try a rubric on texts of known worth: its own golden summaries, and a class before and after an edit."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring import Scorer
from rubricspace.stats import Estimate, pearson

_MOVED = 0.05  # the least change of score that shows at one decimal


@lru_cache(maxsize=2)
def golden_coverage(rubric: Rubric) -> pd.DataFrame:
    """The share of each axis (columns) that each golden summary (rows) earns when it is left out.

    It is by `coverage` whatever the rubric's method, since it checks the descriptors and must be instant.
    """
    rows = [_left_out(rubric, text) for text in rubric.golden]
    return pd.DataFrame(rows, range(1, len(rows) + 1), [axis.name for axis in rubric.axes], float)


def _left_out(rubric: Rubric, text: str) -> list[float]:
    """One golden summary's share of each axis.

    Left out, the text that the descriptors were taken from can read as a list of them. Then it is put back.
    """
    axes = [_unseen(axis, text) for axis in rubric.axes]
    for golden in ([other for other in rubric.golden if other != text], rubric.golden):
        found = Scorer(rubric.replace(golden=golden, axes=axes), "coverage", "none").explain(text)
        if "word-list" not in found.discounted:
            break
    return [each.points / each.axis.points for each in found.axes]


def _unseen(axis: Axis, text: str) -> Axis:
    """The axis without the examples that were taken from `text`, unless it has nothing else."""
    examples = tuple(example for example in axis.examples if example not in " ".join(text.split()))
    return axis.model_copy(update={"examples": examples}) if examples or axis.descriptors else axis


@dataclass(frozen=True)
class Effect:
    """What an edit did to a class's scores, and to their correlation with people's grades."""

    moves: pd.DataFrame  # before, after and change of the answers that moved, the largest change first
    means: tuple[float, float]
    agreements: tuple[Estimate, Estimate]

    @property
    def rose(self) -> int:
        return int((self.moves["change"] > 0).sum())

    @property
    def fell(self) -> int:
        return len(self.moves) - self.rose


def effect_of(before: pd.Series, after: pd.Series, grades: pd.Series) -> Effect:
    """Compare two sets of scores for the same answers. A missing grade is NaN."""
    table = pd.DataFrame({"before": before, "after": after, "change": after - before})
    moves = table[table["change"].abs() >= _MOVED].sort_values("change", key=np.abs, ascending=False)
    was, now = (pearson(scores.to_numpy(float), grades.to_numpy(float)) for scores in (before, after))
    return Effect(moves, (before.mean(), after.mean()), (was, now))
