"""An experiment's tables under plain names, its curves, and its report."""

import pandas as pd

from rubricspace.reports.studies import parts
from rubricspace.reports.studies.parts import Part, Plot, intervals
from rubricspace.studies.experiments import Experiment
from rubricspace.studies.results import ALPHA, number, p_value

_HOLM = "Corrected p allows for all the tests in this table (Holm)."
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
    caption = "r with the raters' mean: overall, among answers of equal length, and within thirds by grade."
    return Part("Each method's reliability", caption, table)


def _chi_squares(rows: pd.DataFrame, names: "pd.Series[str]", gap: str) -> pd.DataFrame:
    numbers = {gap: rows["difference"].map(number), "χ²": rows["value"].map(number)}
    return pd.DataFrame(
        {"Test": names, **numbers, "df": rows["df"].map(lambda df: number(df, 0)), **_significance(rows)}
    )


def tests(run: Experiment) -> Part:
    rows = run.section("tests")
    names = rows["label"] + (" against " + rows["against"]).where(
        rows["against"] != "", " against each other"
    )
    table = _chi_squares(rows, names, "Difference in r")
    if len(rows[["space", "dimensions"]].drop_duplicates()) > 1:
        table.insert(0, "Space", rows["space"] + rows["dimensions"].map(", {:.0f} dimensions".format))
    return Part("Contrasts", f"Each side is the mean of its cells. {_HOLM}", table)


def between(rows: pd.DataFrame) -> Part:
    names = rows["label"] + (" against " + rows["against"]).where(rows["against"] != "", "")
    caption = (
        f"A small p says that the reliability, or the contrast, differs between the assignments. {_HOLM}"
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
        "Against": rows["against"].where(first, rows["label"]),
        "Difference in r": (rows["difference"] * sign).map(number),
        "t": (rows["value"] * sign).map(number),
        "df": rows["df"].map(lambda df: number(df, 0)),
    }
    caption = "Williams's test. Corrected p allows for every pair of methods in the run (Holm)."
    return Part(f"{label} against each other method", caption, pd.DataFrame(columns | _significance(rows)))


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
    """r by each factor that is a number, the other at its highest. There is a curve for each weighting."""
    cells = run.cells[run.cells["method"] == "inbuilt"]
    held = [
        name
        for name in ("space", "subsets", "orthogonalisation", "normalisation")
        if cells[name].nunique() > 1
    ]
    cells = cells[(cells[held] == cells[held].iloc[0]).all(axis=1)]
    plots = []
    for (x, title), other in zip(_CURVES.items(), reversed(_CURVES), strict=True):
        rows = cells[cells[other] == cells[other].max()]
        levels = [f"{name} {rows[name].iloc[0]}" for name in held] + [f"{rows[other].max():.0f} {other}"]
        if rows[x].nunique() > 1:
            points = _points(rows, x, "Weighting: " + rows["weighting"])
            plots.append(Plot(title, "r with the grade", points, f"Inbuilt Rubric, {', '.join(levels)}."))
    return plots


def learning_curves(run: Experiment) -> list[Plot]:
    rows = run.section("learning")
    names = {"r": "r", "qwk": "QWK"} if len(rows) else {}
    chosen = ((name, rows[rows["statistic"] == statistic]) for statistic, name in names.items())
    return [
        Plot("Grades given", f"{name} on held-out answers", _points(r, "graded", r["label"]))
        for name, r in chosen
    ]


def in_short(run: Experiment, other: pd.DataFrame | None) -> list[str]:
    sentences = [*run.findings, run.caveat, "" if other is None else between_in_short(other)]
    return [sentence for sentence in sentences if sentence]


def report(run: Experiment, other: pd.DataFrame | None = None) -> str:
    """`other` is the result of `run.between`."""
    tables = [methods(run), tests(run), *([] if other is None else [between(other)])]
    tables += [pairs(run, label) for label in run.cells.nlargest(1, "value")["label"]]
    settings = pd.DataFrame([(name, _levels(v)) for name, v in run.plan], columns=["Setting", "Value"])
    tables += [ablation(run), learning(run), parts.left_out(run.left_out)]
    tables.append(Part("Settings", "The same settings and answers give the same numbers.", settings))
    title = f"Experiment: {run.rubric.title or 'methods compared'}"
    return parts.report(title, in_short(run, other), run.notes, curves(run) + learning_curves(run), tables)


def _levels(value: object) -> str:
    levels = value if isinstance(value, tuple) else (value,)
    return ", ".join("all" if level is None else str(level) for level in levels)
