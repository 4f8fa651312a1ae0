"""What is behind the Class page's expanders: agreement with grades, words, and the path model."""

import pandas as pd
import streamlit as st

from rubricspace.classroom import ClassMap
from rubricspace.ui import errors, show
from rubricspace.ui.classroom import choices, specs
from rubricspace.ui.classroom.view_state import ViewState, title
from rubricspace.workspace import Assignment

_TITLES = {
    "block": "Measure",
    "r_squared": "R²",
    "rho": "Dillon-Goldstein's rho",
    "low": "99% from",
    "high": "99% to",
    "r": "Correlation",
    "ks_d": "Kolmogorov-Smirnov D",
    "ks_p": "p",
}
_FREQUENT = 100


def agreement(view: ViewState, grades: dict[str, pd.Series]) -> None:
    source = st.selectbox("Grades", grades, width=300) if len(grades) > 1 else next(iter(grades))
    with errors.refusals():
        _table(view.found.against(grades[source]).rename(index=str.capitalize).rename_axis("block"))
    st.caption(
        "A correlation near 1 means the same order as the grades; word count shows what length alone gives. "
        "A small p means that the standardised values are spread differently, as they are when there are "
        "only a few possible grades."
    )


def words(view: ViewState) -> None:
    frequent, sizes = st.columns([2, 3])
    with frequent:
        st.caption("The most frequent words")
        show.table(view.found.frequent_words.head(_FREQUENT).rename(columns=str.capitalize))
    with sizes:
        st.caption("The size of each answer")
        names = {"types": "Different words (types)", "words": "Words (tokens)", "sentences": "Sentences"}
        table = (
            view.students[["who"]].join(view.found.table[list(names)]).sort_values("types", ascending=False)
        )
        show.table(table.rename(columns={"who": "Student", **names}))


def model(found: ClassMap, assignment: Assignment) -> None:
    choices.scheme(assignment)
    with st.spinner("Drawing 500 bootstrap samples…"):
        paths, outer = found.intervals
    st.caption(
        "Paths run from left to right: a thicker line is a stronger path, and a dashed one may be nothing "
        "(its 99% interval holds 0)."
    )
    summary = found.model.summary
    st.altair_chart(specs.path_diagram(paths, summary["r_squared"]), alt="The path diagram")
    st.caption(
        f"Goodness of fit: {found.model.gof:.2f}. Competence is built from the other measures, so its R² is "
        "always near 1 and is no sign of validity."
    )
    _table(summary.rename(index=title))
    st.caption("Paths, with intervals from 500 bootstrap samples")
    _table(paths.rename(index=title))
    st.caption("Indicators, with the intervals of their loadings")
    outer = outer.rename(index=title, level=0).rename(index=lambda name: name.removeprefix("topic:"), level=1)
    _table(outer[["weight", "loading", "low", "high", "communality", "redundancy"]])


def _table(table: pd.DataFrame) -> None:
    show.table(table.reset_index().rename(columns=lambda name: _TITLES.get(name, str(name).capitalize())))
