"""What a class has and has not understood."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import pandas as pd

from rubricspace.arrays import best_sum
from rubricspace.rubric import Axis
from rubricspace.rubric.levels import LITTLE, MOST
from rubricspace.scoring import Scorer
from rubricspace.scoring.criteria import DETAIL

_RETEACH = 0.5  # an idea needs teaching again when the class earned less than this share of its points
_NO_EVIDENCE = "blank|word-list|scrambled|off-topic|other-language"  # says nothing of what was understood


@dataclass(frozen=True)
class ClassSummary:
    """`ideas` has a row for each axis name, the weakest first.

    Its columns: `share` (of the points, earned on average), the number of answers in which the idea is
    `covered`, `partly` there or `missing`, and `reteach`.
    """

    ideas: pd.DataFrame
    counted: int
    left_out: int  # unreadable, blank, or no attempt at the task
    flags: dict[str, int]  # how many answers carry each flag, the commonest first
    detail: float | None = None  # the share of its points earned on average, if the rubric has it
    choice: str = ""  # under "any N of these", how the class did on the ideas that count

    @property
    def reteach(self) -> list[str]:
        return list(self.ideas.index[self.ideas["reteach"]])


def axis_shares(axes: Sequence[Axis], scores: pd.DataFrame) -> pd.DataFrame:
    """The share of each axis's points that each answer earned, in a column named for the axis."""
    return pd.DataFrame({axis.name: scores[f"axis:{axis.name}"] / axis.points for axis in axes}).clip(0, 1)


def summarise_class(
    scorer: Scorer, scores: pd.DataFrame, shares: pd.DataFrame, judged: Collection[str] = ()
) -> ClassSummary:
    """Sum up the `shares`, by criterion id, of the answers that `scorer` gave these `scores`.

    An answer that is no attempt at the task counts only if a person has `judged` its ideas.
    """
    attempted = scores["score"].notna() & ~scores["flags"].str.contains(_NO_EVIDENCE)
    shares = shares[attempted | scores.index.isin(list(judged))].clip(0, 1)
    detail = float(shares[DETAIL].mean()) if DETAIL in shares and shares[DETAIL].notna().any() else None
    shares = pd.DataFrame({axis.name: shares[axis.id] for axis in scorer.axes}).dropna(how="all")
    ideas = pd.DataFrame(
        {
            "share": shares.mean(),
            "covered": (shares >= MOST).sum(),
            "partly": ((shares >= LITTLE) & (shares < MOST)).sum(),
            "missing": (shares < LITTLE).sum(),
        }
    )
    ideas["reteach"] = ideas["share"] < _RETEACH
    choice, needed = "", scorer.rubric.best_of or len(ideas)
    if needed < len(ideas) and len(shares):
        earned = best_sum(shares.fillna(0).to_numpy(), needed).mean() / needed
        # A class that does well on the ideas it chose is not known to be weak on those it skipped.
        ideas["reteach"] &= earned < _RETEACH
        choice = (
            f"Full points need any {needed} of the {len(ideas)} ideas, so an idea that is left out may still "
            f"be known. On each answer's best {needed}, the class got {earned:.0%} of their points."
        )
    flags = Counter(name for names in scores["flags"] for name in names.split(";") if name)
    left_out = len(scores) - len(shares)
    ideas = ideas.sort_values("share", kind="stable")
    return ClassSummary(ideas, len(shares), left_out, dict(flags.most_common()), detail, choice)
