"""The Class page's charts. Users' words are only ever values."""

import altair as alt
import numpy as np
import pandas as pd

from rubricspace.ui import charts, palette
from rubricspace.ui.classroom.view_state import ViewState, title

_INK = "#7C838E"  # readable on both themes
_BELOW_TO_ABOVE = ["#F0B07E", "#F1F2F4", "#84BCE0"]
_NAMED_LEAVES, _LINE = 100, 16  # the most leaves that get names, and the pixels for each
_LABEL_GAP = 0.06  # of the chart's height


def biplot(view: ViewState, people: pd.DataFrame) -> alt.LayerChart:
    plot = view.found.biplot
    hulls = alt.Chart(plot.hulls(view.people["quarter"]).reset_index(names="corner"))
    outlines = hulls.mark_line(
        interpolate="linear-closed", color=palette.NEUTRAL, strokeWidth=1, strokeOpacity=0.5,
        fill=palette.NEUTRAL, fillOpacity=0.08,
    )  # fmt: skip
    arrows = alt.Chart(_arrows(plot.measures, plot.answers))
    labels = arrows.mark_text(dx=4, fontSize=12, limit=150, color=palette.ink(), align="left")
    across, up = (f"{share:.0%} of the differences" for share in plot.explained)
    return alt.LayerChart(
        layer=[
            outlines.encode(detail="group:N", order="corner:Q"),
            arrows.mark_rule(color=_INK).encode(x2=alt.datum(0), y2=alt.datum(0)),
            arrows.mark_rule(color=_INK, strokeDash=[1, 2]).encode(x2="label_x", y2="label_y"),
            labels.encode(x="label_x:Q", y="label_y:Q", text="name:N"),
            *_points(view, people.join(plot.answers), size=90 if len(people) <= 200 else 30),
        ],
        height=440,
    ).encode(
        alt.X("x:Q", title=f"Across: {across}").axis(grid=False).scale(nice=False, padding=20),
        alt.Y("y:Q", title=f"Up and down: {up}").axis(grid=False).scale(nice=False, padding=20),
    )


def parallel(view: ViewState, people: pd.DataFrame) -> alt.LayerChart:
    """A line for each answer. A wide, unseen copy of it takes the clicks."""
    scores = view.found.model.scores.rename(columns=title)
    long = scores.loc[people.index].melt(var_name="measure", value_name="y", ignore_index=False).join(people)
    x = alt.X("measure:O", title=None, sort=scores.columns.tolist()).scale(padding=0.2)
    base, group = alt.Chart(long), view.encoding
    lines = base.encode(color=group["color"], detail="key:N")
    unseen = base.mark_line(strokeWidth=7, opacity=0.001, cursor="pointer")
    return alt.LayerChart(
        layer=[
            lines.mark_line(strokeWidth=1.2, opacity=0.35),
            base.mark_point(filled=True, size=25).encode(**group),
            lines.mark_line(strokeWidth=5, opacity=1).transform_filter("datum.chosen"),
            unseen.encode(detail="key:N", tooltip=group["tooltip"]).add_params(charts.pick("key")),
        ],
        height=400,
    ).encode(
        x.axis(grid=True, labelAngle=-30, labelLimit=140, labelOverlap=False),
        alt.Y("y:Q", title="Standard deviations from the class's mean").axis(grid=False),
    )


def dendrogram(view: ViewState, count: int, people: pd.DataFrame) -> alt.LayerChart:
    """The tree over `people`. In a larger class, the lowest branches are drawn as one twig."""
    tree = view.found.tree
    places, branches = tree.layout
    floor = tree.height(len(people)) if len(people) < len(view.people) else 0
    branches = branches[branches["y2"] >= floor].assign(y=lambda b: b["y"].where(b["y"] >= floor, 0))
    nearest = pd.Series(places.to_numpy()[tree.nearest], tree.scores.index)
    leaves = people.assign(x=places.combine_first(nearest), y=0.0)
    cut = alt.Chart(pd.DataFrame({"x": [-1], "x2": len(places), "y": tree.height(count)}))
    layers = [
        alt.Chart(branches).mark_rule(color=palette.NEUTRAL).encode(x2="y2", y2="x2"),
        cut.mark_rule(color=palette.WARNING, strokeDash=[6, 4], strokeWidth=2).encode(y2="x2"),
        *_points(view, leaves, size=60),
    ]
    is_named = len(leaves) <= _NAMED_LEAVES
    if is_named:
        names = alt.Chart(leaves).mark_text(
            align="right", dx=-12, fontSize=12, limit=180, color=palette.ink()
        )
        layers.append(names.encode(text="who:N"))
    # The tree lies on its side, so that each name has a line of its own at any width.
    return alt.LayerChart(layer=layers, height=70 + _LINE * len(leaves) if is_named else 520).encode(
        alt.X("y:Q", title="Difference").axis(grid=False, orient="top"),
        alt.Y("x:Q", axis=None).scale(domain=[len(places), -1], nice=False),
    )


def profiles(means: pd.DataFrame) -> alt.LayerChart:
    """A row for each cluster, a cell for each measure."""
    means = means.rename(columns=title)
    cells = means.melt(var_name="measure", value_name="mean", ignore_index=False).reset_index(names="cluster")
    x = alt.X("measure:O", title=None, sort=means.columns.tolist())
    base = alt.Chart(cells).encode(
        x.axis(orient="top", labelAngle=-30, labelLimit=140, labelOverlap=False),
        alt.Y("cluster:O", title=None, sort=list(means.index)),
    )
    scale = alt.Scale(domain=[-2, 0, 2], range=_BELOW_TO_ABOVE, clamp=True, interpolate="rgb")
    shades = base.mark_rect().encode(alt.Color("mean:Q", scale=scale, legend=None))
    figures = base.mark_text(fontSize=12, color="black").encode(alt.Text("mean:Q", format="+.1f"))
    return alt.LayerChart(layer=[shades, figures], height=110 + 30 * len(means))


def path_diagram(paths: pd.DataFrame, r_squared: pd.Series) -> alt.LayerChart:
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
    lines, blocks = alt.Chart(edges), alt.Chart(nodes.reset_index(drop=True))
    dashes = alt.when("datum.sure").then(alt.value([1, 0])).otherwise(alt.value([4, 4]))
    width = alt.StrokeWidth("strength:Q", legend=None).scale(domain=[0, 1], range=[0.5, 5], clamp=True)
    rules = lines.mark_rule(color=palette.NEUTRAL, opacity=0.7)
    figures = lines.mark_text(fontSize=12, dy=-8, color=palette.ink())
    side, gap = alt.ExprRef("datum.x == 0 ? 'right' : 'left'"), alt.ExprRef("datum.x == 0 ? -14 : 14")
    names = blocks.mark_text(fontSize=12, limit=170, fontWeight=600, align=side, dx=gap, color=palette.ink())
    room = alt.Scale(domain=[-0.03, 1.03], nice=False)
    return alt.LayerChart(
        layer=[
            rules.encode(width, x2="x2", y2="y2", strokeDash=dashes),
            figures.encode(alt.Text("path:Q", format=".2f"), x="mid_x:Q", y="mid_y:Q"),
            blocks.mark_circle(size=260, opacity=1, color=palette.PRIMARY),
            names.encode(text="name:N"),
        ],
        height=max(340, 70 * len(topics)),
    ).encode(alt.X("x:Q", axis=None, scale=room), alt.Y("y:Q", axis=None, scale=room))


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


def _points(view: ViewState, people: pd.DataFrame, size: int) -> list[alt.Chart]:
    """Clickable answers, and a ring around the open one."""
    ring = alt.Chart(people).mark_point(size=330, strokeWidth=2, color=_INK, opacity=1)
    points = alt.Chart(people).mark_point(filled=True, size=size, opacity=0.9, cursor="pointer")
    return [
        ring.transform_filter("datum.chosen"),
        points.encode(**view.encoding).add_params(charts.pick("key")),
    ]
