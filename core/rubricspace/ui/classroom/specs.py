"""The Class page's charts, as Vega-Lite. Users' words are only ever values."""

from typing import Any

import numpy as np
import pandas as pd

from rubricspace.ui import palette
from rubricspace.ui.classroom.view_state import PICK, Scene, title

Spec = dict[str, Any]
_INK = "#7C838E"  # readable on both themes
_NAMED_LEAVES = 70
_CHOSEN = [{"filter": "datum.chosen"}]
_LABEL_GAP = 0.05  # of the chart's height


def biplot(scene: Scene, people: pd.DataFrame) -> Spec:
    plot = scene.found.biplot
    hulls = plot.hulls(scene.people["quarter"]).reset_index(names="corner")
    across, up = (f"{share:.0%} of the differences" for share in plot.explained)
    x = _number("x", title=f"Across: {across}", axis={"grid": False}, scale={"nice": False, "padding": 20})
    y = _number("y", title=f"Up and down: {up}", axis={"grid": False}, scale={"nice": False, "padding": 20})
    outline = {"type": "line", "interpolate": "linear-closed", "strokeWidth": 1, "color": palette.NEUTRAL}
    label = {"type": "text", "dx": 4, "fontSize": 12, "limit": 130, "color": _INK, "align": "left"}
    layers = [
        _layer("hulls", {**outline, "fill": palette.NEUTRAL, "fillOpacity": 0.08, "strokeOpacity": 0.5},
               detail={"field": "group"}, order=_number("corner")),
        _layer("arrows", {"type": "rule", "color": _INK}, x2={"datum": 0}, y2={"datum": 0}),
        _layer("arrows", {"type": "rule", "color": _INK, "strokeDash": [1, 2]},
               x2={"field": "label_x"}, y2={"field": "label_y"}),
        _layer("arrows", label, x=_number("label_x"), y=_number("label_y"), text={"field": "name"}),
        *_points(scene, "people", size=90 if len(people) <= 200 else 30),
    ]  # fmt: skip
    data = {
        "people": people.join(plot.answers),
        "hulls": hulls,
        "arrows": _arrows(plot.measures, plot.answers),
    }
    return {"height": 440, "datasets": data, "encoding": {"x": x, "y": y}, "layer": layers}


def parallel(scene: Scene, people: pd.DataFrame) -> Spec:
    """A line for each answer. A wide, unseen copy of it takes the clicks."""
    scores = scene.found.model.scores.rename(columns=title)
    long = scores.loc[people.index].melt(var_name="measure", value_name="y", ignore_index=False).join(people)
    x: Spec = {"field": "measure", "type": "ordinal", "title": None, "sort": list(scores)}
    x |= {
        "axis": {"grid": True, "labelAngle": -30, "labelLimit": 140, "labelOverlap": False},
        "scale": {"padding": 0.2},
    }
    y = _number("y", title="Standard deviations from the class's mean", axis={"grid": False})
    line, colour = {"type": "line", "strokeWidth": 1.2, "opacity": 0.35}, scene.encoding["color"]
    detail = {"field": "key"}
    layers = [
        _layer("long", line, color=colour, detail=detail),
        _layer("long", {"type": "point", "filled": True, "size": 25}, **scene.encoding),
        _layer("long", {**line, "strokeWidth": 5, "opacity": 1}, color=colour) | {"transform": _CHOSEN},
        _layer("long", {**line, "strokeWidth": 7, "opacity": 0.001, "cursor": "pointer"},
               detail=detail, tooltip=scene.encoding["tooltip"]) | {"params": PICK},
    ]  # fmt: skip
    return {"height": 400, "datasets": {"long": long}, "encoding": {"x": x, "y": y}, "layer": layers}


def dendrogram(scene: Scene, count: int, people: pd.DataFrame) -> Spec:
    """The tree over `people`. In a larger class, the lowest branches are drawn as one twig."""
    tree = scene.found.tree
    places, branches = tree.layout
    floor = tree.height(len(people)) if len(people) < len(scene.people) else 0
    branches = branches[branches["y2"] >= floor].assign(y=lambda b: b["y"].where(b["y"] >= floor, 0))
    nearest = pd.Series(places.to_numpy()[tree.nearest], tree.scores.index)
    leaves = people.assign(x=places.combine_first(nearest), y=0.0)
    x = _number("x", axis=None, scale={"domain": [-1, len(places)], "nice": False})
    y = _number("y", title="Difference", axis={"grid": False})
    cut = {"type": "rule", "color": palette.WARNING, "strokeDash": [6, 4], "strokeWidth": 2}
    layers = [
        _layer(
            "branches", {"type": "rule", "color": palette.NEUTRAL}, x2={"field": "x2"}, y2={"field": "y2"}
        ),
        _layer("cut", cut, x2={"field": "x2"}),
        *_points(scene, "leaves", size=60),
    ]
    if len(leaves) <= _NAMED_LEAVES:
        names = {"type": "text", "angle": 270, "align": "right", "dx": -9, "fontSize": 9, "limit": 70}
        layers.append(_layer("leaves", {**names, "color": _INK}, text={"field": "who"}))
    line = pd.DataFrame({"x": [-1], "x2": len(places), "y": tree.height(count)})
    data = {"leaves": leaves, "branches": branches, "cut": line}
    return {"height": 360, "datasets": data, "encoding": {"x": x, "y": y}, "layer": layers}


def profiles(means: pd.DataFrame) -> Spec:
    """A row for each cluster, a cell for each measure."""
    means = means.rename(columns=title)
    cells = means.melt(var_name="measure", value_name="mean", ignore_index=False).reset_index(names="cluster")
    x: Spec = {"field": "measure", "type": "ordinal", "title": None, "sort": list(means)}
    x["axis"] = {"orient": "top", "labelAngle": -30, "labelLimit": 140, "labelOverlap": False}
    y = {"field": "cluster", "type": "ordinal", "title": None, "sort": list(means.index)}
    shades: Spec = {
        "domain": [-2, 0, 2],
        "range": ["#F0B07E", "#F1F2F4", "#84BCE0"],
        "clamp": True,
    }
    shades["interpolate"] = "rgb"
    layers = [
        _layer("cells", {"type": "rect"}, color=_number("mean", scale=shades, legend=None)),
        _layer(
            "cells", {"type": "text", "fontSize": 12, "color": "black"}, text=_number("mean", format="+.1f")
        ),
    ]
    height = 110 + 30 * len(means)
    return {"height": height, "datasets": {"cells": cells}, "encoding": {"x": x, "y": y}, "layer": layers}


def path_diagram(paths: pd.DataFrame, r_squared: pd.Series) -> Spec:
    """Topics on the left, diversity above, structure below and competence on the right."""
    fixed = {"diversity": (0.62, 1.0), "structure": (0.62, 0.0), "competence": (1.0, 0.5)}
    topics = [block for block in r_squared.index if block not in fixed]
    spots = fixed | {topic: (0.0, 1 - (i + 0.5) / len(topics)) for i, topic in enumerate(topics)}
    nodes = pd.DataFrame([spots[block] for block in r_squared.index], r_squared.index, ["x", "y"])
    nodes["name"] = [title(b) + ("" if np.isnan(r) else f" (R² {r:.2f})") for b, r in r_squared.items()]
    edges = (
        paths.reset_index()
        .join(nodes[["x", "y"]], on="from")
        .join(nodes[["x", "y"]].add_suffix("2"), on="to")
    )
    along = np.where(edges["to"] == "competence", 0.72, 0.5)
    edges = edges.assign(
        mid_x=edges["x"] + along * (edges["x2"] - edges["x"]),
        mid_y=edges["y"] + along * (edges["y2"] - edges["y"]),
        sure=(edges["low"] > 0) | (edges["high"] < 0),
        strength=edges["path"].abs(),
    )
    text = {"type": "text", "fontSize": 12, "limit": 170}
    dashes = {"condition": {"test": "datum.sure", "value": [1, 0]}, "value": [4, 4]}
    width = _number("strength", scale={"domain": [0, 1], "range": [0.5, 5], "clamp": True}, legend=None)
    name = {"field": "name"}
    layers = [
        _layer("edges", {"type": "rule", "color": palette.NEUTRAL, "opacity": 0.7},
               x2={"field": "x2"}, y2={"field": "y2"}, strokeDash=dashes, strokeWidth=width),
        _layer("edges", {**text, "dy": -8}, x=_number("mid_x"), y=_number("mid_y"),
               text=_number("path", format=".2f")),
        _layer("nodes", {"type": "circle", "size": 260, "opacity": 1, "color": palette.PRIMARY}),
        _layer("nodes", {**text, "fontWeight": 600,
                         "align": {"expr": "datum.x == 0 ? 'right' : 'left'"},
                         "dx": {"expr": "datum.x == 0 ? -14 : 14"}}, text=name),
    ]  # fmt: skip
    axes = {axis: _number(axis, axis=None, scale={"domain": [-0.03, 1.03], "nice": False}) for axis in "xy"}
    data = {"edges": edges, "nodes": nodes.reset_index(drop=True)}
    return {"height": max(340, 70 * len(topics)), "datasets": data, "encoding": axes, "layer": layers}


def _arrows(measures: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """The measures at one scale that fits among the answers, with their labels moved clear of each other."""
    scale = float((answers.abs().max() / measures.abs().max()).min())
    arrows = (measures * scale * 0.9).sort_values("y")
    rising = np.arange(len(arrows)) * _LABEL_GAP * np.ptp(answers["y"].to_numpy())
    label_y = np.maximum.accumulate(arrows["y"].to_numpy() - rising) + rising
    label_x = np.where(arrows["x"] > 0, answers["x"].max() * 1.08, arrows["x"])
    return arrows.assign(name=arrows.index.map(title), label_x=label_x, label_y=label_y).reset_index(
        drop=True
    )


def _points(scene: Scene, data: str, size: int) -> list[Spec]:
    """Clickable answers, and a ring around the open one."""
    point = {"type": "point", "filled": True, "size": size, "opacity": 0.9, "cursor": "pointer"}
    ring = {"type": "point", "size": 330, "strokeWidth": 2, "color": _INK, "opacity": 1}
    return [
        _layer(data, ring) | {"transform": _CHOSEN},
        _layer(data, point, **scene.encoding) | {"params": PICK},
    ]


def _layer(data: str, mark: Spec, **encoding: Any) -> Spec:
    return {"data": {"name": data}, "mark": mark, "encoding": encoding}


def _number(field: str, **options: Any) -> Spec:
    return {"field": field, "type": "quantitative", **options}
