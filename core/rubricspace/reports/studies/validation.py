"""A validation's tables under plain names, and its report."""

from collections.abc import Sequence

import pandas as pd

from rubricspace.reports.studies import parts
from rubricspace.reports.studies.parts import Part, Plot, intervals
from rubricspace.studies.results import GOLDEN, WORD_COUNT, interval, number, p_value, spoken
from rubricspace.studies.validation import Validation
from rubricspace.studies.validation.measures import SCORE
from rubricspace.studies.validation.study import RATERS
from rubricspace.studies.validation.verdict import on_groups

NAMES = {
    "r": "Pearson r",
    "spearman": "Spearman",
    "r_beyond_length": "r beyond length",
    "qwk": "QWK",
    "exact": "Same grade",
    "adjacent": "Within one step",
    "rmse": "RMSE",
    "smd": "SMD",
    "prmse": "PRMSE",
    "qwk_loss": "QWK lost",
    "icc_single": "ICC(2,1)",
    "icc_mean": "ICC(2,k)",
    "precision": "Precision",
    "recall": "Recall",
    "mean_grade": "Mean grade",
    "mean_score": "Mean score",
    "dsm": "Difference in SD",
}
_MOST_MISSES = 200
_SHARES = ("exact", "adjacent")
_BESIDE = [(SCORE, "r"), (WORD_COUNT, "r"), (SCORE, "r_beyond_length")]
_LEVEL = [(SCORE, name) for name in ("spearman", "qwk", "exact", "adjacent", "rmse", "smd", "prmse")]


def _written(rows: pd.DataFrame, brief: "pd.Series[bool] | bool" = False) -> "pd.Series[str]":
    values = rows["value"]
    written = intervals(rows).mask(pd.Series(brief, rows.index), values.map(number).astype(str))
    return written.mask(rows["statistic"].isin(_SHARES), values.map("{:.0%}".format).astype(str))


def _by(
    rows: pd.DataFrame, key: str, title: str, shown: Sequence[tuple[str, str]], lead: str = "r"
) -> pd.DataFrame:
    """A row for each `key`, and a column for each method and statistic. Only `lead` keeps its interval."""
    rows = rows[rows[key] != ""]
    written = _written(rows, (rows["statistic"] != lead) | (rows["method"] != SCORE))
    cells = dict(zip(zip(rows[key], rows["method"], rows["statistic"], strict=True), written, strict=True))
    sizes = rows.groupby(key, sort=False)["n"].first()
    table = pd.DataFrame({title: sizes.index, "Answers": sizes.to_numpy(int)})
    for method, statistic in shown:
        other = f"{spoken(method)} {NAMES[statistic].removeprefix('Pearson ')}"
        name = NAMES[statistic] if method == SCORE else other
        if any(column := [cells.get((each, method, statistic), "") for each in sizes.index]):
            table[name] = column
    return table


def criteria(study: Validation) -> Part:
    rows = [
        (check.question, check.status.capitalize(), interval(*check.estimate[:3]), check.criterion)
        for check in study.verdict.checks
    ]
    caption = (
        'The standard is that of Williamson, Xi and Breyer (2012). "Probably" means that the 95% interval, '
        "in brackets, reaches across the limit."
    )
    return Part("The standard", caption, pd.DataFrame(rows, columns=["Check", "Result", "Measured", "Needs"]))


def overall(study: Validation) -> Part:
    rows = pd.concat([study.overall, study.golden, study.raters], ignore_index=True)
    rows = rows[rows["rater"] == ""]
    wide = rows.assign(text=_written(rows)).pivot(index="statistic", columns="method", values="text")
    wide = wide.reindex(index=[name for name in NAMES if name in wide.index], columns=rows["method"].unique())
    table = wide.rename(
        index=NAMES, columns={RATERS: "Raters with each other", WORD_COUNT: spoken(WORD_COUNT)}
    ).fillna("")
    caption = "Against the grade. r beyond length is what is left of r among answers of equal length. "
    caption += "QWK lost is how far the scores' agreement with a rater falls below the raters' own."
    return Part("All answers", caption, table.rename_axis(index="Statistic", columns=None).reset_index())


def methods(study: Validation) -> Part:
    rows = study.methods
    wide = rows.assign(text=_written(rows, rows["statistic"] != "r"))
    wide = wide.pivot(index="method", columns="statistic", values="text").loc[rows["method"].unique()]
    table = wide[["r", "spearman", "r_beyond_length"]].rename(columns=NAMES)
    tests = rows[rows["statistic"] == "williams_t"].set_index("method")
    table["p against the highest"] = tests["p_holm"].map(p_value).astype(str)
    caption = (
        f'Each method by the rubric alone, uncalibrated, in the space "{study.scorer.space.name}". A p under '
        "0.05 says that a method is clearly below the highest (Williams's test, with Holm's correction)."
    )
    table = table.fillna("").rename(index=spoken).rename_axis(index="Method", columns=None).reset_index()
    return Part("The methods side by side", caption, table)


def ideas(study: Validation) -> Part:
    rows, misses = study.axes[study.axes["statistic"].isin(["precision", "recall"])], study.misses
    names = rows["axis"].unique()
    table = pd.DataFrame({"Idea": names})
    for statistic in ("precision", "recall"):
        table[NAMES[statistic]] = intervals(rows[rows["statistic"] == statistic]).to_numpy()
    for title, present in ("Missed", True), ("Found wrongly", False):
        table[title] = (
            misses["axis"][misses["present"] == present]
            .value_counts()
            .reindex(names, fill_value=0)
            .to_numpy()
        )
    caption = (
        "Precision is the share of the answers credited with an idea that have it by the grades. Recall is "
        "the share of those that have it that were credited. An idea counts from a third of its points."
    )
    return Part("Each idea, found and missed", caption, table)


def misses(study: Validation) -> Part:
    rows = study.misses
    kinds = rows["present"].map({True: "Missed", False: "Found wrongly"})
    columns = {
        "Idea": rows["axis"],
        "Id": rows["id"],
        "What": kinds,
        "Grade": rows["grade"],
        "Score": rows["score"],
    }
    table = pd.DataFrame({title: cells.to_numpy() for title, cells in columns.items()})
    return Part(
        "Where score and grade disagree on an idea",
        f"The first {_MOST_MISSES} at most.",
        table.head(_MOST_MISSES),
    )


def among_raters(study: Validation) -> Part:
    rows = study.raters[study.raters["method"] == RATERS]
    table = pd.DataFrame([_written(rows).tolist()], columns=rows["statistic"].map(NAMES).tolist())
    caption = "ICC(2,1) is the reliability of one rater, and ICC(2,k) that of their mean."
    return Part("The raters with each other", caption, table if len(rows) else pd.DataFrame())


def raters(study: Validation) -> Part:
    table = _by(study.raters, "rater", "Rater", _BESIDE + _LEVEL)
    return Part("Rater by rater", "The scores against each rater alone.", table)


def axes(study: Validation) -> Part:
    among = [(RATERS, name) for name in ("icc_single", "icc_mean", "qwk")]
    caption = "Each axis's points against the grades for that axis. Reword an axis whose r is low."
    return Part("Axis by axis", caption, _by(study.axes, "axis", "Axis", _BESIDE + _LEVEL + among))


def thirds(study: Validation) -> Part:
    table = _by(study.thirds, "subset", "Third by grade", [*_BESIDE, (GOLDEN, "r")])
    caption = (
        "Whether scores tell apart answers of like quality. Expect a lower r than overall, "
        "and none (–) where a third holds only one grade."
    )
    return Part("Weak, middling and strong answers", caption, table)


def groups(rows: pd.DataFrame, column: str) -> Part:
    shown = [(SCORE, "mean_grade"), (SCORE, "mean_score"), (SCORE, "dsm"), *_BESIDE]
    caption = (
        "The difference is positive where scores place a group higher among all answers than the grades do. "
        "The usual limit is 0.10. Any imperfect score pulls a strong group down a little, and a weak one up."
    )
    table = _by(rows[rows["column"] == column], "subset", "Group", shown, lead="dsm")
    return Part(f"Groups by {column}", caption, table)


def confusion(study: Validation) -> Part:
    counts = pd.crosstab(study.answers["score_band"], study.answers["grade_band"]).iloc[::-1]
    table = counts.rename(index="{:g}".format, columns="Grade {:g}".format).rename_axis("Score").reset_index()
    return Part("Scores by grades", "How many answers have each rounded score and grade.", table)


def against_golden(study: Validation) -> str:
    """A sentence on how the scores and Golden Summary relate, or "" without a golden summary."""
    r = study.golden[study.golden["statistic"] == "r"]
    if r.empty:
        return ""
    with_grades, with_scores = intervals(r)
    return f"Golden Summary has r = {with_scores} with the scores, and r = {with_grades} with the grades."


def in_short(study: Validation) -> list[str]:
    sentences = [
        study.verdict.headline,
        *study.verdict.remarks,
        against_golden(study),
        *on_groups(study.groups),
    ]
    return [sentence for sentence in sentences if sentence]


def report(study: Validation, *, named: bool = True) -> str:
    """Unless `named`, it lists neither who was left out nor the misses."""
    answers = study.answers
    views = [("Grade", "grade", "Score", "score"), ("Grade", "grade", "Score minus grade", "difference")]
    views.append(("Words", "words", "Grade", "grade"))
    if not study.golden.empty:
        views.append((GOLDEN, "golden", "Score", "score"))
    plots = [Plot(a, b, pd.DataFrame({"x": answers[x], "y": answers[y]})) for a, x, b, y in views]
    tables = [criteria(study), overall(study), methods(study), confusion(study), raters(study)]
    tables += [ideas(study), axes(study), thirds(study)]
    tables += [groups(study.groups, column) for column in study.group_columns]
    title = f"Validation: {study.scorer.rubric.title or 'scores against grades'}"
    tables += [misses(study), parts.left_out(study.left_out)] * named
    return parts.report(title, study.provenance, in_short(study), study.notes, plots, tables)
