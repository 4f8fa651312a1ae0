"""Filling in the teacher's own gradebook, with every change shown first."""

from collections.abc import Callable
from datetime import datetime
from pathlib import PurePath
from typing import NamedTuple

import pandas as pd
import streamlit as st

from rubricspace.errors import InputError
from rubricspace.files.lms.gradebook import Gradebook, read_gradebook
from rubricspace.grading.exports import Exports
from rubricspace.grading.totals import Totals
from rubricspace.reports.writeback import Choices, Marked, Plan, plan
from rubricspace.ui import show
from rubricspace.ui.upload import choose_encoding, may_name, short_table
from rubricspace.workspace import Assignment
from rubricspace.workspace.names import Names
from rubricspace.workspace.uploads.students import rival_classes, take_names
from rubricspace.workspace.uploads.worksheets import SavedWorksheet, saved_worksheets

_GIVEN, _TURN = "export.given", "export.turn"
_REPLACE = {
    "marks": "Replace marks that are already there",
    "excused": "Give marks to excused students",
    "feedback": "Replace feedback that is already there",
}


_Points = (
    tuple[dict[str, Marked], tuple[float, float] | None] | None
)  # the students and `Choices.quiz`, once chosen


class _Given(NamedTuple):
    id: str
    name: str
    content: bytes
    time: datetime


def gradebook(exports: Exports) -> None:
    def points(maximum: float, key: str) -> _Points:
        quiz = _choose_quiz(exports, maximum, key)
        if quiz is None and maximum != (scale := exports.assignment.scale).high:
            worst, best = scale.ends
            show.caption(f"Marks are converted: {best:g} earns {maximum:g} points, and {worst:g} earns none.")
        return exports.marked(quiz[0] if quiz else maximum, in_sum=bool(quiz)), quiz

    _fill_in(exports.assignment, Names(exports.assignment), points)


def exam_gradebook(totals: Totals) -> None:
    def points(maximum: float, key: str) -> _Points:
        out_of = _choose_conversion(totals.out_of, maximum, key)
        if out_of and (over := sum((each.points or 0) > out_of for each in totals.ready)):
            show.warning(f"{show.count(over, 'total')} will be cut to {maximum:g}, the column's maximum.")
        return (totals.marked(out_of), None) if out_of else None

    _fill_in(totals.exam.record, totals.exam.names, points)


def _choose_conversion(exam: float, column: float, key: str) -> float | None:
    """The total that earns the whole column. Where the two differ, only the teacher knows why."""
    if exam in (0, column):
        return column
    ways = {column: "Write the totals as they are", exam: f"Convert them: {exam:g} earns {column:g}"}
    label = f"The exam is out of {exam:g}, and this column out of {column:g}"
    return st.radio(
        label,
        ways,
        None,
        format_func=ways.__getitem__,
        horizontal=True,
        key=f"{key}.way",
        persist_state="session",
    )


def _fill_in(assignment: Assignment, names: Names, points: Callable[[float, str], _Points]) -> None:
    """`points` gets the column's maximum and a prefix for its widgets' keys."""
    if not (found := _choose_gradebook(assignment)):
        return
    name, key, book = found
    others = _choose_class(assignment, key)
    if others is None or not (column := _choose_column(assignment, book, key)):
        return
    target, maximum = column
    if not (chosen := points(maximum, f"{key}.{target}")):
        return
    marks = {own: each for own, each in chosen[0].items() if own not in others}
    replaced = (st.session_state.get(f"{key}.{target}.{kind}", False) for kind in _REPLACE)
    result = plan(book, marks, Choices(target, maximum, chosen[1], *replaced))
    _check_and_download(result, name, key, has_marks=any(each.share is not None for each in marks.values()))
    _lists(result, named=may_name(names, key))


def _choose_class(assignment: Assignment, key: str) -> set[str] | None:
    """The answers of other classes that have the same ids. None until the gradebook's class is chosen."""
    if not (classes := rival_classes(assignment)):
        return set()
    label = "Several classes here have the same ids. This gradebook is for the students of"
    chosen = st.selectbox(
        label, classes, None, placeholder="Choose one", key=f"{key}.class", persist_state="session"
    )
    return None if chosen is None else classes[chosen]


def _choose_gradebook(assignment: Assignment) -> tuple[str, str, Gradebook] | None:
    """An uploaded gradebook, or else the worksheet that the answers came in."""
    saved = _worksheets(assignment, assignment.id, tuple(each.number for each in assignment.uploads.list()))
    if _GIVEN in st.session_state:
        return _given_gradebook(assignment, st.session_state[_GIVEN])
    label = "Graded anything in Moodle since you downloaded the answers? Use a fresh worksheet"
    with st.expander(label, type="compact") if saved else st.container():
        key = f"export.file.{st.session_state.get(_TURN, 0)}"
        st.file_uploader(
            "Your Moodle grading worksheet, or Canvas or Blackboard gradebook, freshly downloaded",
            key=key,
            help="Moodle: the assignment's submissions, Download grading worksheet. Canvas: Grades, Export.",
            on_change=_keep,
            args=(key,),
        )
        st.caption("For any other system, download the table in the next tab.")
    return _choose_worksheet(saved) if saved else None


def _keep(key: str) -> None:
    """An uploader forgets its file as soon as another tab or page is opened."""
    if file := st.session_state[key]:
        st.session_state[_GIVEN] = _Given(
            file.file_id, file.name, file.getvalue(), datetime.now().astimezone()
        )
        st.session_state[_TURN] = st.session_state.get(_TURN, 0) + 1


def _given_gradebook(assignment: Assignment, file: _Given) -> tuple[str, str, Gradebook]:
    key = f"export.{file.id}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(f"Filling in {file.name}, uploaded on {file.time.day} {file.time:%B at %H:%M}.")
        st.button("Use another file", on_click=st.session_state.pop, args=(_GIVEN, None))
        with st.popover("Encoding", type="tertiary"):
            encoding = choose_encoding(key)
    book = _read(file.name, file.content, encoding)
    if st.session_state.get("export.names_taken") != file.id:  # once for each file that is given
        st.session_state["export.names_taken"] = file.id
        if taken := take_names(assignment, book):
            show.flash(f"Took {show.count(taken, 'name')} from the gradebook.")
            st.rerun()
    return file.name, key, book


def _check_and_download(result: Plan, name: str, key: str, *, has_marks: bool) -> None:
    with st.container(horizontal=True):
        for kind in (kind for kind in _REPLACE if kind in result.conflicts):
            st.checkbox(_REPLACE[kind], key=f"{key}.{result.choices.target}.{kind}", persist_state="session")
    if result.warning:
        show.warning(result.warning)
    if result.changes:
        with st.container(horizontal=True, vertical_alignment="center"):
            filename = f"{PurePath(name).stem} (marked).csv"
            show.download("Download the filled-in file", result.content, filename, type="primary")
            show.caption(result.book.how_to_import)
    elif not has_marks:
        show.info("There are no marks to fill in yet.")
    else:
        show.info("No cell would change, so there is nothing to download.")


def _lists(result: Plan, *, named: bool) -> None:
    _list("Cells that will change", result.changes, named=named, expanded=True)
    _list("Students not matched", result.unmatched, named=named, expanded=True)
    _list("Cells that stay as they are", result.kept, named=named, expanded=bool(result.conflicts))


def _list(title: str, rows: list[dict[str, str]], *, named: bool, expanded: bool) -> None:
    if rows and named:
        with st.expander(f"{title} ({len(rows):,})", expanded):
            short_table(pd.DataFrame(rows))
    elif rows:
        st.markdown(f"{title}: {len(rows):,}")


def _choose_worksheet(worksheets: list[SavedWorksheet]) -> tuple[str, str, Gradebook]:
    """Its name, a prefix for widget keys, and itself."""
    place = 0
    if len(worksheets) > 1:
        labels = [
            f"{each.filenames[0]} ({show.count(len(each.book.students), 'student')})" for each in worksheets
        ]
        place = st.selectbox(
            "Worksheet", range(len(labels)), format_func=labels.__getitem__, key="export.saved"
        )
    (first, *later), book = worksheets[place]
    newer = f", with the newer rows of {', '.join(later[-3:])}" if later else ""
    st.text(f"Filling in {first}{newer}: {show.count(len(book.students), 'student')}.")
    return first, f"export.saved.{place}", book


@st.cache_resource(max_entries=2, show_spinner="Reading…")
def _read(name: str, content: bytes, encoding: str | None) -> Gradebook:
    return read_gradebook((name, content), encoding=encoding)


@st.cache_resource(max_entries=4, show_spinner=False)
def _worksheets(
    _assignment: Assignment, assignment_id: str, uploads: tuple[int, ...]
) -> list[SavedWorksheet]:
    return saved_worksheets(_assignment.uploads)


def _choose_column(assignment: Assignment, book: Gradebook, key: str) -> tuple[str, float] | None:
    left, right, _ = st.columns([2, 1, 1])
    own = book.own_target([assignment.title, assignment.rubric.title])
    place = list(book.targets).index(own) if own else None
    target = left.selectbox(
        "Column to fill",
        list(book.targets),
        place,
        placeholder="Choose one",
        key=f"{key}.target",
        persist_state="session",
    )
    if target is None:
        return None
    book.check(target)
    key, stated = f"{key}.{target}", book.targets[target]
    maximum = right.number_input(
        "Out of",
        0.0,
        value=stated,
        format="%g",
        disabled=stated is not None,
        key=f"{key}.maximum",
        persist_state="session",
    )
    if not maximum:
        show.info("The file does not give this column's maximum. Enter it under “Out of”.")
        return None
    return target, maximum


def _choose_quiz(exports: Exports, maximum: float, key: str) -> tuple[float, float] | None:
    """On by default when the column is worth as much as the quiz that the answers came from."""
    if exports.quiz is None:
        return None
    worth, possible = exports.quiz
    label = "This column is the whole quiz: add the points earned in its other questions"
    if not st.checkbox(label, possible in (None, maximum), key=f"{key}.quiz", persist_state="session"):
        return None
    left, right, _ = st.columns([1, 1, 2])
    worth = left.number_input(
        "This question is worth", 0.0, value=worth, format="%g", key=f"{key}.worth", persist_state="session"
    )
    possible = right.number_input(
        "The quiz is worth",
        0.0,
        value=possible or maximum,
        format="%g",
        key=f"{key}.possible",
        persist_state="session",
    )
    if worth is None:
        raise InputError("The file does not say what this question is worth. Enter its points above.")
    return worth, possible
