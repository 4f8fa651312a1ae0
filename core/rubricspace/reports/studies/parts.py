"""The pieces of a study's report, and its plots as coordinates for the template."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rubricspace.arrays import Floats
from rubricspace.reports.html import render
from rubricspace.stats import round_step
from rubricspace.studies.provenance import Provenance
from rubricspace.studies.results import interval

WIDTH, HEIGHT = 420, 260
_MOST_POINTS = 3000


@dataclass(frozen=True, eq=False)
class Part:
    """A table, with a sentence on how to read it."""

    title: str
    caption: str
    table: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Plot:
    """`points` has `x` and `y`. With `series`, `low` and `high` too, it is drawn as curves with intervals."""

    x_title: str
    y_title: str
    points: pd.DataFrame
    note: str = ""

    def placed(self) -> dict[str, Any]:
        """Ticks and points in the picture's coordinates."""
        points = self.points.dropna(subset=["x", "y"])
        points = points.iloc[:: 1 + len(points) // _MOST_POINTS]
        heights = [name for name in ("y", "low", "high") if name in points]
        across, up = _ticks(points["x"].to_numpy(float)), _ticks(points[heights].to_numpy(float))
        placed = points.assign(
            x=_place(points["x"], across, 0, WIDTH),
            **{name: _place(points[name].fillna(points["y"]), up, HEIGHT, 0) for name in heights},
        )
        curves = list(placed.groupby("series", sort=False)) if "series" in placed else []
        return {
            "x_ticks": zip(_place(across, across, 0, WIDTH), across, strict=True),
            "y_ticks": zip(_place(up, up, HEIGHT, 0), up, strict=True),
            "curves": [(name, curve.to_dict("records")) for name, curve in curves],
            "dots": [] if "series" in placed else placed[["x", "y"]].to_dict("records"),
        }


def _ticks(values: Floats) -> Floats:
    """Round numbers that enclose the values."""
    known = values[np.isfinite(values)]
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    if low == high:
        low, high = low - 1, high + 1
    step = round_step((high - low) / 8)
    return np.asarray(np.arange(np.floor(low / step), np.ceil(high / step) + 1) * step + 0.0)


def _place(values: Any, ticks: Floats, start: float, end: float) -> Floats:
    return np.asarray(np.interp(values, ticks[[0, -1]], [start, end])).round(1)


def intervals(rows: pd.DataFrame) -> "pd.Series[str]":
    """Each row's estimate as "0.78 (0.65 to 0.86)"."""
    return pd.Series(map(interval, rows["value"], rows["low"], rows["high"]), rows.index, dtype=str)


def left_out(rows: pd.DataFrame) -> Part:
    return Part("Left out", "These take no part in any figure.", rows.set_axis(["Id", "Reason"], axis=1))


def report(
    title: str,
    provenance: Provenance,
    lead: Sequence[str],
    notes: Sequence[str],
    plots: Sequence[Plot],
    parts: Sequence[Part],
) -> str:
    parts = [part for part in parts if len(part.table)]
    return render(
        "study.html",
        title=title,
        provenance=provenance.lines,
        lead=lead,
        notes=notes,
        plots=plots,
        parts=parts,
        width=WIDTH,
        height=HEIGHT,
    )
