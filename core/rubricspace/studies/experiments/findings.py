"""An experiment's results in sentences."""

from typing import Any

import pandas as pd

from rubricspace.studies.results import ALPHA, METHOD_NAMES, interval, number, spoken

_MOST_UNCLEAR = 4


def findings(cells: pd.DataFrame, tests: pd.DataFrame) -> list[str]:
    """The best method, then each contrast in the first space. "Clear" means p < .05 after correction."""
    if cells["value"].isna().all():
        return ["No method tells these answers apart."]
    best = cells.loc[[cells["value"].idxmax()]].to_dict("records")[0]
    if best["high"] < 0:
        return ["Every method runs opposite to the grades. If a low grade is a good one, reverse the grades."]
    r = interval(best["value"], best["low"], best["high"])
    spaces = list(tests.groupby(["space", "dimensions"], sort=False))
    sentences = [f"Highest agreement with the grades: {spoken(best['label'])}, r = {r}."]
    for (name, size), part in spaces[:1]:
        sentences += _contrasts(part[part["against"] != ""])
        if len(spaces) > 1:
            sentences.append(f'Those contrasts are in the first space, "{name}" with {size:.0f} dimensions.')
    return sentences


def _contrasts(tests: pd.DataFrame) -> list[str]:
    """A long list of sentences that all say "no difference" would bury the others."""
    clear = tests[tests["p_holm"] < ALPHA]
    if (unclear := len(tests) - len(clear)) <= _MOST_UNCLEAR:
        return [_contrast(test) for test in tests.to_dict("records")]
    rest = f"None of the {'other ' * bool(len(clear))}{unclear} contrasts shows a clear difference."
    return [*map(_contrast, clear.to_dict("records")), rest]


def _contrast(test: dict[Any, Any]) -> str:
    first, second, gap = test["label"], spoken(test["against"]), test["difference"]
    method, colon, first = str(first).rpartition(": ")
    return method + colon + _compared(first, second, gap, test["p_holm"] < ALPHA)


def _compared(first: str, second: str, gap: float, is_clear: bool) -> str:
    if not is_clear:
        return f"{first} and {_inside(second)} do not clearly differ."
    better, worse = (first, second) if gap > 0 else (second, first)
    return f"{better} did better than {_inside(worse)}, by {number(abs(gap))} in r."


def _inside(name: str) -> str:
    """A name in mid-sentence: the methods keep their capitals."""
    return name if name in METHOD_NAMES.values() else name[0].lower() + name[1:]
