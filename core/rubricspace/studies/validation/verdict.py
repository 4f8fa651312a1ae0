"""A plain verdict by the criteria of Williamson, Xi and Breyer (2012), allowing for the sample's size."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from rubricspace.stats import Estimate
from rubricspace.studies.results import ALPHA, WORD_COUNT, interval, number
from rubricspace.studies.validation.measures import SCORE

MIN_FOR_VERDICT = 15
GROUP_LIMIT = 0.10
Status = Literal["met", "probably met", "probably missed", "missed", "too few"]
# For each statistic: the question that it answers, the criterion in words, and the range that passes.
_CRITERIA = {
    "r": ("Ranks answers like the grades", "r at least 0.70", 0.70, np.inf),
    "qwk": ("Lands near the grade", "QWK at least 0.70", 0.70, np.inf),
    "smd": ("Neither harsh nor lenient", "SMD within ±0.15", -0.15, 0.15),
    "qwk_loss": ("Rivals a second rater", "QWK at most 0.10 below the raters'", -np.inf, 0.10),
}


@dataclass(frozen=True)
class Check:
    """A criterion is met or missed only if the whole 95% interval says so, and otherwise probably."""

    statistic: str
    question: str
    criterion: str
    estimate: Estimate
    status: Status


@dataclass(frozen=True)
class Verdict:
    level: Literal["good", "unsure", "poor"]
    headline: str
    remarks: tuple[str, ...]
    checks: tuple[Check, ...]
    off_level: bool = False  # scores are harsh or lenient


def judge(overall: pd.DataFrame) -> Verdict:
    found = {
        (r["method"], r["statistic"]): Estimate(r["value"], r["low"], r["high"], int(r["n"]))
        for r in overall.to_dict("records")
    }
    checks = tuple(_check(name, found[SCORE, name]) for name in _CRITERIA if (SCORE, name) in found)
    checks = tuple(check for check in checks if np.isfinite(check.estimate.value))
    r = found[SCORE, "r"]
    if np.isnan(r.value):
        return Verdict("poor", "Every answer has the same score. Check the rubric and its language.", (), ())
    if r.n < MIN_FOR_VERDICT:
        headline = (
            f"{r.n} graded answers are too few for a verdict. It takes {MIN_FOR_VERDICT}, and 50 is better."
        )
        return Verdict("unsure", headline, (), checks)
    if r.high < 0:
        headline = (
            "The scores run opposite to the grades. If a low grade is a good one, calibrate the scores first."
        )
        return Verdict("poor", headline, (), checks, off_level=True)
    length = _on_length(r, found[WORD_COUNT, "r"], found[SCORE, "r_beyond_length"])
    level = _on_level(checks)
    return Verdict(*_headline(checks, r.n), (*level, length), checks, bool(level))


def _check(statistic: str, estimate: Estimate) -> Check:
    question, criterion, least, most = _CRITERIA[statistic]
    status: Status
    if estimate.n < MIN_FOR_VERDICT:
        status = "too few"
    elif least <= estimate.value <= most:
        status = "met" if least <= estimate.low and estimate.high <= most else "probably met"
    else:
        status = "missed" if estimate.high < least or estimate.low > most else "probably missed"
    return Check(statistic, question, criterion, estimate, status)


def _headline(checks: tuple[Check, ...], n: int) -> tuple[Literal["good", "unsure", "poor"], str]:
    statuses = {check.statistic: check.status for check in checks}
    agree = "agree with the grades" if "smd" in statuses else "rank answers like the grades"
    unsure = f"With {n:,} graded answers, that is not certain."
    if "missed" in statuses.values():
        if statuses["r"].endswith("met") and statuses.get("smd") == "missed":
            return (
                "poor",
                "The scores rank answers well, but their level is off. Do not use them as marks yet.",
            )
        if statuses["r"].endswith("met") and statuses.get("qwk", "").endswith("met"):
            return (
                "poor",
                "The scores follow the grades, but less closely than a second rater. Check each answer.",
            )
        return "poor", f"The scores do not {agree} well enough to stand alone. Check each answer."
    if "probably missed" in statuses.values():
        return "unsure", f"The scores probably fall short of the usual standard. {unsure}"
    if "probably met" in statuses.values():
        return "unsure", f"The scores probably {agree} well enough. {unsure}"
    return "good", f"The scores {agree} well enough by the usual standard."


def _on_level(checks: tuple[Check, ...]) -> list[str]:
    """Calibration moves the level. It is no cure for scores that rank the answers badly."""
    ranks_badly = any(check.statistic == "r" and check.status == "missed" for check in checks)
    rest = ", though their ranking may stay poor" * ranks_badly
    return [
        f"Scores run {'higher' if check.estimate.value > 0 else 'lower'} than the grades. "
        f"Calibrating them on some of these grades should correct that{rest}."
        for check in checks
        if check.statistic == "smd" and check.status.endswith("missed")
    ]


def _on_length(r: Estimate, words: Estimate, beyond: Estimate) -> str:
    if np.isnan(words.value):
        return "All answers are equally long, so length explains none of this."
    side = (
        f"Counting words alone (the logarithm of the count) gives r = {number(words.value)}, "
        f"against the scores' {number(r.value)}."
    )
    shown = (
        "The scores see more than length" if beyond.low > 0 else "It is not clear that the scores see more"
    )
    return f"{side} {shown}: among answers of equal length, r = {interval(*beyond[:3])}."


def on_groups(groups: pd.DataFrame) -> list[str]:
    """A sentence for each group that the scores clearly misplace, or one that says that none is."""
    gaps = groups[groups["statistic"] == "dsm"]
    clear = gaps[(gaps["value"].abs() > GROUP_LIMIT) & (gaps["p_holm"] < ALPHA)].to_dict("records")
    sentences = [
        f'Scores place "{gap["subset"]}" ({gap["column"]}) {number(abs(gap["value"]))} standard deviations '
        f"{'higher' if gap['value'] > 0 else 'lower'} than the grades do. Read some of those answers."
        for gap in clear
    ]
    if sentences or gaps.empty:
        return sentences
    if ((gaps["low"] >= -GROUP_LIMIT) & (gaps["high"] <= GROUP_LIMIT)).all():
        return ["Scores place every group where the grades do."]
    return ["No group is clearly favoured or held back, but these answers cannot rule out a difference."]
