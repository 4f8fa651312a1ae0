"""The verdict and the tables of the Validate page."""

from dataclasses import replace

import streamlit as st

from rubricspace.reports.studies import validation as tables
from rubricspace.studies.results import interval
from rubricspace.studies.validation import Validation
from rubricspace.studies.validation.verdict import on_groups
from rubricspace.ui import errors, show
from rubricspace.ui.grading.settings import offer_file_grades
from rubricspace.ui.studies import controls
from rubricspace.workspace import Assignment, studies
from rubricspace.workspace.names import Names

_BANNERS = {"good": show.success, "unsure": show.info, "poor": show.warning}
_BADGES = {
    "met": ":green-badge[:material/check: Yes]",
    "probably met": ":blue-badge[:material/check: Probably]",
    "probably missed": ":gray-badge[:material/close: Probably not]",
    "missed": ":orange-badge[:material/close: No]",
}
_GROUP = "validate.group"


def verdict(study: Validation) -> None:
    found = study.verdict
    _BANNERS[found.level](found.headline)
    for column, check in zip(st.columns(len(found.checks) or 1, border=True), found.checks, strict=False):
        needs = show.plain(f"Needs {check.criterion}. The brackets hold the 95% interval.")
        with column.container(gap="xxsmall"):
            st.markdown(f"{_BADGES[check.status]}  \n{check.question}")
            st.caption(f"{tables.NAMES[check.statistic]} {interval(*check.estimate[:3])}", help=needs)
    st.markdown(show.plain(" ".join(found.remarks)))


def offer_calibration(assignment: Assignment, study: Validation) -> None:
    """The way to mend scores that are too harsh or too lenient."""
    if not study.verdict.off_level or study.scorer.calibration:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if assignment.adoptable().empty:
            show.link("review", "Calibrate by marking some answers")
        else:
            offer_file_grades(assignment)
        show.caption(f"{study.paired.note} You can change that under Range.")


def downloads(assignment: Assignment, study: Validation) -> None:
    """The files hold the groups that are chosen on the page."""
    column = st.session_state.get(_GROUP)
    whole = replace(study, group_columns=(column,)) if column in study.group_choices else study
    with st.popover("Download", icon=":material/download:"):
        controls.downloads(
            f"{assignment.title} validation",
            lambda: tables.report(whole, named=not Names(assignment).hidden),
            lambda: whole.table,
        )


def grade_range(assignment: Assignment, source: str) -> None:
    """Uncalibrated scores are in the rubric's points, so the grades' range decides how they convert."""
    if source == studies.MARKS or assignment.scorer.calibration or assignment.scorer.scale is None:
        return
    low, high = studies.grade_range(assignment, source) or (None, None)
    with st.popover("Range", icon=":material/straighten:"), st.form("validate.range", border=False):
        st.caption("What grades were possible? Leave both empty to go by the grades that were given.")
        low = st.number_input("Lowest", value=low, step=1.0, format="%g")
        high = st.number_input("Highest", value=high, step=1.0, format="%g")
        if st.form_submit_button("Apply"):
            with errors.refusals():
                studies.set_grade_range(assignment, source, None if high is None else (low or 0.0, high))
                st.rerun()


def axes(study: Validation) -> None:
    if study.axes.empty:
        show.empty(
            "No axis has grades of its own. Under Grades, add a file with a column named after each axis."
        )
    else:
        controls.draw(tables.axes(study), titled=False)


def raters(study: Validation) -> None:
    if study.raters.empty:
        show.empty(
            "There is one rater. A second one, even for some answers, shows how well people agree with each "
            "other: the fairest standard for the scores. Add their grades under Grades."
        )
        return
    controls.draw(tables.among_raters(study))
    controls.draw(tables.raters(study))


def groups(study: Validation) -> None:
    if not study.group_choices:
        show.empty("To check fairness, upload the answers with a column such as class or first language.")
        return
    column = st.selectbox(
        "Compare groups by", study.group_choices, key=_GROUP, width=320, persist_state="page"
    )
    rows = study.by_group(column)
    st.markdown(show.plain(" ".join(on_groups(rows))))
    controls.draw(tables.groups(rows, column), titled=False)


def statistics(study: Validation) -> None:
    controls.draw(tables.overall(study))
    controls.draw(tables.thirds(study))
    controls.draw(tables.criteria(study))
