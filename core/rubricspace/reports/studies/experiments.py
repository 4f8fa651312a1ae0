"""An experiment's tables under plain names, its curves, and its report."""

import pandas as pd

from rubricspace.reports.studies import parts
from rubricspace.reports.studies.parts import Part, Plot, intervals
from rubricspace.studies.experiments import Experiment
from rubricspace.studies.provenance import Provenance
from rubricspace.studies.results import ALPHA, METHOD_NAMES, number, p_value, spoken

_HOLM = "Corrected p allows for all the tests in this table (Holm)."
_LEVELS = {
    "subsets": {"given": "first descriptors", "random": "random descriptors"},
    "weighting": {"none": "unweighted", "divide": "divide", "multiply": "multiply"},
    "orthogonalisation": {
        "gram-schmidt": "rubric's order",
        "random": "random order",
        "symmetric": "symmetric",
    },
    "normalisation": {"none": "own length", "unit": "unit length"},
}
_CURVES = {"descriptors": "Descriptors per axis", "dimensions": "Dimensions"}


def _significance(rows: pd.DataFrame) -> dict[str, "pd.Series[str]"]:
    return {"p": rows["p"].map(p_value), "Corrected p": rows["p_holm"].map(p_value)}


def methods(run: Experiment) -> Part:
    rows = run.section("cells")
    wide = rows.assign(text=intervals(rows), brief=rows["value"].map(number)).set_index("label")

    def column(statistic: str, subset: str = "all", form: str = "brief") -> "pd.Series[str]":
        return wide.loc[(wide["statistic"] == statistic) & (wide["subset"] == subset), form]

    columns = {
        "r": column("r", form="text"),
        "Spearman": column("spearman"),
        "r beyond length": column("r_beyond_length"),
    }
    columns |= {f"{name.capitalize()} third": column("r", name) for name in ("low", "middle", "high")}
    if len(worst := column("r_worst_draw")):
        columns["Range of draws"] = worst + " to " + column("r_best_draw")
    table = pd.DataFrame(columns, index=run.cells["label"]).fillna("").rename_axis("Method").reset_index()
    table = table.assign(Method=table["Method"].map(spoken))
    table.insert(1, "Space", run.cells["space"].to_numpy())
    caption = "r with the raters' mean: overall, among answers of equal length, and within thirds by grade."
    return Part("Each method's reliability", caption, table)


def _chi_squares(rows: pd.DataFrame, names: "pd.Series[str]", gap: str) -> pd.DataFrame:
    numbers = {gap: rows["difference"].map(number), "χ²": rows["value"].map(number)}
    return pd.DataFrame(
        {"Test": names, **numbers, "df": rows["df"].map(lambda df: number(df, 0)), **_significance(rows)}
    )


def tests(run: Experiment) -> Part:
    rows = run.section("tests")
    names = rows["label"] + (" against " + rows["against"].map(spoken).astype(str)).where(
        rows["against"] != "", " against each other"
    )
    table = _chi_squares(rows, names, "Difference in r")
    if len(rows[["space", "dimensions"]].drop_duplicates()) > 1:
        table.insert(0, "Space", rows["space"] + rows["dimensions"].map(", {:.0f} dimensions".format))
    return Part("Contrasts", f"Each side is the mean of its cells. {_HOLM}", table)


def between(rows: pd.DataFrame, there: Provenance) -> Part:
    names = rows["label"] + (" against " + rows["against"].map(spoken).astype(str)).where(
        rows["against"] != "", ""
    )
    caption = (
        f"A small p says that the reliability, or the contrast, differs between the assignments. {_HOLM} "
        f"The other run: {there}"
    )
    return Part("Between two assignments", caption, _chi_squares(rows, names, "Here minus there"))


def between_in_short(rows: pd.DataFrame) -> str:
    differ = "differ" if rows["p_holm"].iloc[0] < ALPHA else "do not clearly differ"
    return f"Taken together, the published methods' reliabilities {differ} between the two assignments."


def pairs(run: Experiment, label: str) -> Part:
    """One method against each of the others."""
    rows = run.section("pairs")
    rows = rows[(rows["label"] == label) | (rows["against"] == label)]
    first = rows["label"] == label
    sign = first * 2 - 1
    columns = {
        "Against": rows["against"].where(first, rows["label"]).map(spoken),
        "Difference in r": (rows["difference"] * sign).map(number),
        "t": (rows["value"] * sign).map(number),
        "df": rows["df"].map(lambda df: number(df, 0)),
    }
    caption = "Williams's test. Corrected p allows for every pair of methods in the run (Holm)."
    return Part(
        f"{spoken(label)} against each other method", caption, pd.DataFrame(columns | _significance(rows))
    )


def ablation(run: Experiment) -> Part:
    rows = run.section("ablation").sort_values("difference", ascending=False)
    columns = {"Axis": rows["axis"], "Descriptor": rows["descriptor"]}
    columns |= {
        "Adds to r": rows["difference"].map(lambda gap: number(gap, 3)),
        "r without it": intervals(rows),
    }
    caption = (
        "What r loses when one descriptor is left out. Below zero, the rubric does better without it;"
        f" – means that its axis cannot work without it. {_HOLM}"
    )
    return Part("What each descriptor adds", caption, pd.DataFrame(columns | _significance(rows)))


def learning(run: Experiment) -> Part:
    rows = run.section("learning")
    keys = rows[["label", "graded"]].drop_duplicates()
    table = pd.DataFrame({"Method": keys["label"].to_numpy(), "Grades": keys["graded"].to_numpy(int)})
    for statistic, name in ("r", "r"), ("qwk", "QWK"), ("rmse", "RMSE"):
        table[name] = intervals(rows[rows["statistic"] == statistic]).to_numpy()
    caption = f"Agreement on held-out answers after calibrating on others, over {run.plan.draws} draws."
    return Part("Learning curve", caption, table)


def _points(rows: pd.DataFrame, x: str, series: "pd.Series[str]") -> pd.DataFrame:
    points = rows[[x, "value", "low", "high"]].set_axis(["x", "y", "low", "high"], axis=1)
    return points.assign(series=series).dropna(subset="y").drop_duplicates(["series", "x"])


def curves(run: Experiment) -> list[Plot]:
    """For each method and space, r by each factor that is a number, with the other at its highest.

    Every combination of the remaining factors has a curve.
    """
    plots = []
    versions = run.cells[run.cells["descriptors"].notna()]
    for (method, space), cells in versions.groupby(["method", "space"], sort=False):
        varied = [name for name in _LEVELS if cells[name].nunique() > 1] or ["weighting"]
        cells = _with_random_ends(cells)
        for (x, title), other in zip(_CURVES.items(), reversed(_CURVES), strict=True):
            rows = cells[cells[other] == cells[other].max()]
            if rows[x].nunique() > 1:
                series = (
                    pd.concat([rows[n].map(_LEVELS[n]) for n in varied], axis=1)
                    .agg(", ".join, axis=1)
                    .str.capitalize()
                )
                note = f'{METHOD_NAMES[str(method)]} in the space "{space}", {rows[other].max():.0f} {other}.'
                plots.append(Plot(title, "r with the grade", _points(rows, x, series), note))
    return plots


def _with_random_ends(cells: pd.DataFrame) -> pd.DataFrame:
    """A random subset of all descriptors is all of them. That is one cell, in which both curves end."""
    whole, is_random = cells["descriptors"] == cells["descriptors"].max(), cells["subsets"] == "random"
    if not is_random.any() or (whole & is_random).any():
        return cells
    return pd.concat([cells, cells[whole].assign(subsets="random")], ignore_index=True)


def learning_curves(run: Experiment) -> list[Plot]:
    rows = run.section("learning")
    names = {"r": "r", "qwk": "QWK"} if len(rows) else {}
    chosen = ((name, rows[rows["statistic"] == statistic]) for statistic, name in names.items())
    return [
        Plot("Grades given", f"{name} on held-out answers", _points(r, "graded", r["label"]))
        for name, r in chosen
    ]


def in_short(run: Experiment, other: Experiment | None) -> list[str]:
    sentences = [*run.findings, run.caveat, between_in_short(run.between(other)) if other else ""]
    return [sentence for sentence in sentences if sentence]


def report(run: Experiment, other: Experiment | None = None) -> str:
    """`other` is a run in another assignment, to test this one against."""
    tables = [methods(run), tests(run), *([between(run.between(other), other.provenance)] if other else [])]
    tables += [pairs(run, label) for label in run.cells.nlargest(1, "value")["label"]]
    settings = pd.DataFrame([(name, _levels(v)) for name, v in run.plan], columns=["Setting", "Value"])
    tables += [ablation(run), learning(run), parts.left_out(run.left_out)]
    tables.append(Part("Settings", "The same settings and answers give the same numbers.", settings))
    title = f"Experiment: {run.rubric.title or 'methods compared'}"
    plots = curves(run) + learning_curves(run)
    return parts.report(title, run.provenance, in_short(run, other), run.notes, plots, tables)


def _levels(value: object) -> str:
    levels = value if isinstance(value, tuple) else (value,)
    return ", ".join("all" if level is None else str(level) for level in levels)
