"""Filling in the teacher's own gradebook, with every change shown first."""

from pathlib import PurePath

import pandas as pd
import streamlit as st

from rubricspace.errors import InputError
from rubricspace.files.lms.gradebook import Gradebook
from rubricspace.grading.exports import Exports
from rubricspace.reports.writeback import Choices, Plan, plan
from rubricspace.ui import show
from rubricspace.ui.upload import choose_encoding, may_name, short_table
from rubricspace.workspace import Assignment

_REPLACE = {
    "marks": "Replace marks that are already there",
    "excused": "Give marks to excused students",
    "feedback": "Replace feedback that is already there",
}
_NEXT = {
    "Moodle": "In Moodle, open the assignment's submissions and choose Upload grading worksheet.",
    "Canvas": "In Canvas, open Grades and choose Import.",
}


def gradebook(exports: Exports) -> None:
    found = _choose_gradebook(exports.assignment)
    if found:
        name, key, book = found
        if choices := _choose_column(exports, book, key):
            result = plan(book, exports.marked(choices.maximum), choices)
            _check_and_download(exports, result, name, key)


def _choose_gradebook(assignment: Assignment) -> tuple[str, str, Gradebook] | None:
    """An uploaded gradebook, or else the worksheet that the answers came in."""
    saved = _saved_worksheet(assignment)
    label = "Graded anything in Moodle since you downloaded the answers? Use a fresh worksheet"
    with st.expander(label, type="compact") if saved else st.container():
        file = st.file_uploader(
            "Your Moodle grading worksheet or Canvas gradebook export, freshly downloaded",
            key="export.file",
            help="Moodle: the assignment's submissions, Download grading worksheet. Canvas: Grades, Export.",
        )
        if not file:
            st.caption("For any other system, download the Table of marks.")
            return saved
        encoding = choose_encoding(key := f"export.{file.file_id}")
    return file.name, key, _read(file.name, file.getvalue(), encoding)


def _check_and_download(exports: Exports, result: Plan, name: str, key: str) -> None:
    with st.container(horizontal=True):
        for kind in (kind for kind in _REPLACE if kind in result.conflicts):
            st.checkbox(_REPLACE[kind], key=f"{key}.{result.choices.target}.{kind}")
    if result.changes:
        with st.container(horizontal=True, vertical_alignment="center"):
            filename = f"{PurePath(name).stem} (marked).csv"
            show.download("Download the filled-in file", result.content, filename, type="primary")
            show.caption(_NEXT.get(result.book.kind, ""))
    elif exports.assignment.marks.table.empty:
        show.info("There are no marks to fill in yet.")
    else:
        show.info("No cell would change, so there is nothing to download.")
    named = may_name(exports.assignment, key)
    _list("Cells that will change", result.changes, named=named, expanded=True)
    _list("Students not matched", result.unmatched, named=named, expanded=True)
    _list("Cells that stay as they are", result.kept, named=named, expanded=bool(result.conflicts))


def _list(title: str, rows: list[dict[str, str]], *, named: bool, expanded: bool) -> None:
    if rows and named:
        with st.expander(f"{title} ({len(rows):,})", expanded):
            short_table(pd.DataFrame(rows))
    elif rows:
        st.markdown(f"{title}: {len(rows):,}")


def _saved_worksheet(assignment: Assignment) -> tuple[str, str, Gradebook] | None:
    """The latest worksheet that held answers: its name, a prefix for widget keys, and itself."""
    for upload in reversed(assignment.uploads.list()):
        if upload.size and (book := _worksheet(assignment, assignment.id, upload.number, upload.filename)):
            return upload.filename, f"export.{upload.number}", book
    return None


@st.cache_resource(max_entries=2, show_spinner="Reading…")
def _read(name: str, content: bytes, encoding: str | None) -> Gradebook:
    return Gradebook.read((name, content), encoding=encoding)


@st.cache_resource(max_entries=8, show_spinner=False)
def _worksheet(_assignment: Assignment, assignment_id: str, number: int, name: str) -> Gradebook | None:
    try:
        book = Gradebook.read((name, _assignment.uploads.original(number)))
    except InputError:
        return None
    return book if book.kind == "Moodle" else None


def _choose_column(exports: Exports, book: Gradebook, key: str) -> Choices | None:
    left, right, _ = st.columns([2, 1, 1])
    only = 0 if len(book.targets) == 1 else None
    target = left.selectbox(
        "Column to fill", list(book.targets), only, placeholder="Choose one", key=f"{key}.target"
    )
    if target is None:
        return None
    key, stated = f"{key}.{target}", book.targets[target]
    maximum = right.number_input(
        "Out of", 0.0, value=stated, format="%g", disabled=stated is not None, key=f"{key}.maximum"
    )
    if not maximum:
        show.info("The file does not give this column's maximum. Enter it under “Out of”.")
        return None
    quiz = _choose_quiz(exports, maximum, key)
    if quiz is None and maximum != (scale := exports.assignment.scale).high:
        worst = " and the worst none" * scale.lowest_is_best
        show.caption(f"Marks are converted: the best, {scale.ends[1]:g}, earns {maximum:g} points{worst}.")
    marks, excused, feedback = (st.session_state.get(f"{key}.{kind}", False) for kind in _REPLACE)
    return Choices(target, maximum, quiz, marks, excused, feedback)


def _choose_quiz(exports: Exports, maximum: float, key: str) -> tuple[float, float] | None:
    """On by default when the column is worth as much as the quiz that the answers came from."""
    if exports.quiz is None:
        return None
    worth, possible = exports.quiz
    label = "This column is the whole quiz: add the points earned in its other questions"
    if not st.checkbox(label, possible in (None, maximum), key=f"{key}.quiz"):
        return None
    left, right, _ = st.columns([1, 1, 2])
    worth = left.number_input("This question is worth", 0.0, value=worth, format="%g", key=f"{key}.worth")
    possible = right.number_input(
        "The quiz is worth", 0.0, value=possible or maximum, format="%g", key=f"{key}.possible"
    )
    if worth is None:
        raise InputError("The file does not say what this question is worth. Enter its points above.")
    return worth, possible
