"""Tidy results: one row for each estimate or test, and the usual ways to write their numbers."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from rubricspace.stats import Estimate, Outcome, holm

Row = dict[str, Any]
ALPHA = 0.05
WORD_COUNT = "Word count"
INBUILT, GOLDEN = "Inbuilt Rubric", "Golden Summary"
METHOD_NAMES = {
    "meaning": "Meaning",
    "coverage": "Coverage",
    "inbuilt": INBUILT,
    "golden": GOLDEN,
    "holistic": "Holistic",
}


def row(statistic: str, result: Estimate | Outcome | float, **labels: Any) -> Row:
    if isinstance(result, Estimate):
        numbers = result._asdict()
    elif isinstance(result, Outcome):
        numbers = {"value": result.statistic, "df": result.df, "p": result.p}
    else:
        numbers = {"value": result}
    return {"statistic": statistic, **numbers, **labels}


def tidy(section: str, rows: Iterable[Row], columns: dict[str, type]) -> pd.DataFrame:
    """One section of results. Its tests are one family for Holm's correction."""
    table = pd.DataFrame(list(rows), columns=list(columns)).assign(section=section)
    table["p_holm"] = holm(table["p"])
    return typed(table, columns)


def typed(table: pd.DataFrame, columns: dict[str, type]) -> pd.DataFrame:
    """Exactly these columns, with "" for a missing label and NaN for a missing number."""
    labels = {name: "" for name, kind in columns.items() if kind is str}
    return table.reindex(columns=list(columns)).astype(columns).fillna(labels)


def spoken(label: str) -> str:
    """A label of the data as people read it. The word count is log(1 + words), and says so."""
    return "Log word count" if label == WORD_COUNT else label


def number(value: float, digits: int = 2) -> str:
    return "–" if np.isnan(value) else f"{round(value, digits) + 0.0:.{digits}f}"


def interval(value: float, low: float, high: float) -> str:
    return number(value) if np.isnan(low) else f"{number(value)} ({number(low)} to {number(high)})"


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else number(p, 3)
