"""The verdict and the tables of the Validate page."""

from functools import partial

import streamlit as st

from rubricspace.reports.studies import validation as tables
from rubricspace.studies.results import interval
from rubricspace.studies.validation import Validation
from rubricspace.studies.validation.verdict import on_groups
from rubricspace.ui import errors, show, state
from rubricspace.ui.studies import controls, grade_sets
from rubricspace.workspace import Assignment
from rubricspace.workspace.names import Names
from rubricspace.workspace.studies.grade_edits import Adoption
from rubricspace.workspace.studies.grades import grades_of
from rubricspace.workspace.studies.validation import (
    AS_IN_REVIEW,
    UNCALIBRATED,
    calibrate_on,
    calibration_of,
    read_with_meaning,
)

_BANNERS = {"good": show.success, "unsure": show.info, "poor": show.warning}
_BADGES = {
    "met": ":green-badge[:material/check: Yes]",
    "probably met": ":blue-badge[:material/check: Probably]",
    "probably missed": ":gray-badge[:material/close: Probably not]",
    "missed": ":orange-badge[:material/close: No]",
    "too few": ":gray-badge[Too few to say]",
}
_GROUP, _CALIBRATION = "validate.group", "validate.calibration"


def verdict(study: Validation) -> None:
    found = study.verdict
    _BANNERS[found.level](found.headline)
    for column, check in zip(st.columns(len(found.checks) or 1, border=True), found.checks, strict=False):
        needs = show.plain(f"Needs {check.criterion}. The brackets hold the 95% interval.")
        with column.container(gap="xxsmall"):
            st.markdown(f"{_BADGES[check.status]}  \n{check.question}")
            st.caption(f"{tables.NAMES[check.statistic]} {interval(*check.estimate[:3])}", help=needs)
    st.markdown(show.plain(" ".join(found.remarks)))


def level(assignment: Assignment, key: str, study: Validation) -> None:
    """Where the scores' level is off or cannot be judged: how they were put on the grades' scale."""
    if not (study.verdict.off_level or study.paired.equated):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if study.verdict.off_level and not study.scorer.calibration:
            calibrate = errors.guarded(calibrate_on)
            st.button("Calibrate on these grades", on_click=calibrate, args=(assignment, key))
        is_guess = study.scorer.scale is not None and not study.sample.ratings.range
        show.caption(study.paired.note + " You can state the grades' range under Edit grades." * is_guess)


def calibration(assignment: Assignment, key: str) -> None:
    """Which grades calibrate the scores here, and the way to let them move the proposals too."""
    grades = grades_of(assignment)
    names = {
        AS_IN_REVIEW: "Your marks, as in Review",
        UNCALIBRATED: "Nothing: the rubric alone",
    }
    names |= {
        each: grades.name(each)
        for each in grades.sets
        if grades.sets[each].files or not grades.is_marked(each)
    }
    chosen = calibration_of(assignment)
    st.session_state[_CALIBRATION] = chosen if chosen in names else AS_IN_REVIEW
    with st.popover("Calibration", icon=":material/tune:"):
        st.radio(
            "On this page, calibrate the scores on",
            list(names),
            format_func=lambda each: show.plain(names[each]),
            key=_CALIBRATION,
            on_change=errors.guarded(lambda: calibrate_on(assignment, st.session_state[_CALIBRATION])),
        )
        st.caption("An answer that calibrates is judged by what the other grades predict for it.")
        _offer_as_marks(Adoption(assignment, key))


def _offer_as_marks(adoption: Adoption) -> None:
    if adoption.marks.empty:
        return
    (low, high), scale = adoption.range, adoption.assignment.scale
    show.caption(
        f"To have the proposals in Review follow the chosen grades, make them the marks of the "
        f"{show.count(len(adoption.marks), 'answer')} without one. Grades of {low:g} to {high:g} become "
        f"marks of {scale.low:g} to {scale.high:g}, in steps of {scale.step:g}."
    )
    st.button("Use them as marks", on_click=errors.guarded(_adopt), args=(adoption,))


def _adopt(adoption: Adoption) -> None:
    saved = adoption.carry_out(by=state.grader().author)
    show.flash(f"Saved {show.count(saved, 'mark')}. Undo, on the Review page, takes them back.")


def downloads(assignment: Assignment, study: Validation) -> None:
    report = partial(tables.report, study, named=not Names(assignment).hidden)
    with st.popover("Download", icon=":material/download:"):
        controls.downloads(f"{assignment.title} validation", report, lambda: study.table)


def methods(assignment: Assignment, key: str, study: Validation) -> None:
    controls.draw(tables.methods(study), titled=False)
    if study.reads:
        return
    row = st.container(horizontal=True, vertical_alignment="center")
    asked = row.button("Add Meaning")
    row.caption("The model reads these answers once, which can take minutes. Your marks and proposals stay.")
    if asked:
        with controls.progress("Getting ready to read") as report:
            read_with_meaning(assignment, key, report)
        st.rerun()


def axes(assignment: Assignment, study: Validation) -> None:
    if study.axes.empty:
        show.empty("No axis has grades of its own. Add a file with a column named after each axis.")
        grade_sets.add_button("Add grades by axis")
        return
    if len(study.ideas):
        controls.draw(tables.ideas(study))
        _misses(assignment, study)
    controls.draw(tables.axes(study))


def _misses(assignment: Assignment, study: Validation) -> None:
    """One answer on which score and grade disagree about an idea, with the scorer's evidence."""
    if study.misses.empty:
        return
    names = Names(assignment)
    with st.container(border=True):
        row = st.container(horizontal=True)
        axis = row.selectbox("Open the misses of", study.misses["axis"].unique().tolist(), width=300)
        misses = study.misses[study.misses["axis"] == axis].sort_values(
            "present", ascending=False, kind="stable"
        )
        labels = names.labels[misses.index] + misses["present"].map(
            {True: ": missed", False: ": found wrongly"}
        )
        key = row.selectbox(
            "Answer", labels.index.tolist(), format_func=labels.to_dict().__getitem__, width=380
        )
        grade, score = (show.number(misses[column][key]) for column in ("grade", "score"))
        show.caption(f"For this idea the grade is {grade} and the score is {score}.")
        found = (study.plain or study.scorer).explain(str(assignment.answers["text"][key]))
        controls.answer(names.text(key), found, "16rem")
        show.link("review", "Mark this answer", answer=key)


def raters(study: Validation) -> None:
    if study.raters.empty:
        show.empty(
            "There is one rater. A second one, even for some answers, shows how well people agree with each "
            "other: the fairest standard for the scores."
        )
        grade_sets.add_button("Add a rater's file")
        return
    controls.draw(tables.among_raters(study))
    controls.draw(tables.raters(study))


def groups(study: Validation) -> None:
    if not study.group_choices:
        show.empty(
            "To check fairness, give the answers or the grades a column such as class or first language."
        )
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
