"""The order in which answers are put before a grader."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtr

from rubricspace.arrays import Floats
from rubricspace.stats import to_step

FIRST_GRADES = 10  # answers that are picked to teach the scorer the grader's scale
DOUBTED = "contradicts|unsure"  # the flags with which the reader asks for a person's judgement
_Z90 = 1.645
_UNCALIBRATED_SPREAD = 0.15  # of the scale: the error assumed where there is no interval


def doubt(scores: pd.DataFrame, low: float, high: float, step: float) -> Floats:
    """For each row, the chance that a person's grade is not the mark nearest to the score.

    `scores` has score and, if calibrated, low and high, all on the scale from `low` to `high`. Errors are
    taken as normal. An interval may be cut off by the scale's end, so its longer arm gives the spread.
    """
    score = scores["score"].to_numpy(float)
    ends = scores.reindex(columns=["low", "high"]).to_numpy(float)
    spread = np.abs(ends - score[:, None]).max(axis=1) / _Z90
    spread = np.nan_to_num(spread, nan=_UNCALIBRATED_SPREAD * (high - low)).clip(1e-9)
    mark = low + to_step(score - low, step)
    under = np.where(mark > low, ndtr((mark - step / 2 - score) / spread), 0)
    over = np.where(mark < high, ndtr((score - mark - step / 2) / spread), 0)
    return np.asarray(under + over)


def order_queue(
    flags: "pd.Series[str]",
    unreadable: Sequence[bool],
    doubts: Floats,
    picks: Sequence[str] = (),
    unread: Sequence[bool] | bool = False,
) -> "pd.Series[str]":
    """Why each answer stands where it does, by key, in the order of grading.

    Answers flagged `contradicts` or `unsure` lead. The `picks` follow, because grades of cheats and blanks
    alone would teach the scorer nothing of the scale. Then come "unreadable" and other "flagged" answers, the
    rest ("") from the least certain to the most, and last those that are still "unread".
    """
    picked = pd.Index(picks).get_indexer(flags.index)
    cases = {
        6: np.broadcast_to(unread, len(flags)),
        3: unreadable,
        0: flags.str.contains("contradicts"),
        1: flags.str.contains(DOUBTED),
        2: picked >= 0,
        4: flags != "",
    }
    tiers = np.select([np.asarray(case, bool) for case in cases.values()], list(cases), 5)
    order = np.lexsort((np.where(tiers == 2, picked, -np.nan_to_num(doubts)), tiers))
    reasons = np.array(["flagged", "flagged", "picked", "unreadable", "flagged", "", "unread"])
    return pd.Series(reasons[tiers], flags.index, str).iloc[order]
