"""Choosing a set of grades, adding files to one, and correcting its columns, name and range."""

import streamlit as st

from rubricspace import files
from rubricspace.studies.grades import GradeTable
from rubricspace.ui import errors, show
from rubricspace.ui.studies import column_picker
from rubricspace.workspace import Assignment
from rubricspace.workspace.studies import grade_edits
from rubricspace.workspace.studies.grade_edits import NEW, NewFile
from rubricspace.workspace.studies.grades import UPLOAD, Grades, grades_of, name_of

_EXAMPLE = "This example's answers and grades are model-written and model-labelled. They prove no accuracy."
_CHOSEN, _PANEL, _TURN, _FILE = "grades.chosen", "grades.panel", "grades.turn", "grades.file"
_ADD, _JOIN, _EDIT = "add", "join", "edit"  # what the panel is open for: _JOIN adds to the chosen set


def choose(assignment: Assignment) -> str | None:
    """The row with the choice of grades, and under it the open panel. Gives the chosen set's key."""
    grades = grades_of(assignment)
    key, row = grades.chosen, st.container(horizontal=True, vertical_alignment="bottom")
    if key:
        st.session_state[_CHOSEN] = key
        change = errors.guarded(lambda: grade_edits.choose(assignment, st.session_state[_CHOSEN]))
        row.selectbox(
            "Grades", list(grades.sets), format_func=grades.name, key=_CHOSEN, on_change=change, width=340
        )
        row.button("Edit grades", icon=":material/edit:", on_click=_open, args=(_EDIT,))
        row.button("Add a file", icon=":material/add:", on_click=_open, args=(_ADD,))
    panel = st.session_state.get(_PANEL)
    with st.container():
        if key and grades.choice_is_gone:
            show.warning(f"The grades that you chose are no longer here. These are: {grades.name(key)}.")
        if key and panel == _EDIT:
            _edit(grades, key)
        elif panel or not key:
            _add(grades, joins=panel == _JOIN)
        if assignment.example:
            st.caption(_EXAMPLE)
    return key


def usable(assignment: Assignment, key: str | None) -> str | None:
    """The key, if a study can use that set. Otherwise this says what to do."""
    needed = "This needs grades from a person. Mark some answers, or add a file of grades."
    if problem := grades_of(assignment).problem(key) if key else needed:
        show.empty(problem, "review", "Mark answers")
        return None
    return key


def add_button(label: str) -> None:
    """For a file that belongs with the chosen grades."""
    st.button(label, icon=":material/add:", on_click=_open, args=(_JOIN,))


def _open(panel: str | None) -> None:
    """A second click closes it. Its boxes start afresh each time."""
    st.session_state[_PANEL] = None if st.session_state.get(_PANEL) == panel else panel
    st.session_state[_TURN] = st.session_state.get(_TURN, 0) + 1
    st.session_state.pop(_FILE, None)


def _add(grades: Grades, joins: bool) -> None:
    with st.container(border=True), errors.refusals():
        key = f"grades.upload.{st.session_state.get(_TURN, 0)}"
        upload = st.file_uploader("Add a file of grades", sorted(files.TABLE_SUFFIXES), key=key)
        if upload is None:
            st.caption(
                "It needs the students' ids, and a column for each rater or axis, or else a row for each "
                "grade (**id**, **rater**, **axis**, **grade**). "
                "You check the columns before anything is saved."
            )
            return
        if st.session_state.get(_FILE, ("",))[0] != upload.file_id:
            st.session_state[_FILE] = upload.file_id, NewFile.read(upload.name, upload.getvalue())
        _check_file(grades, st.session_state[_FILE][1], joins)


def _check_file(grades: Grades, file: NewFile, joins: bool) -> None:
    names = {key: f"Together with “{grades.name(key)}”" for key in grades.sets} | {
        NEW: "As a set of their own"
    }
    target = NEW
    if len(names) > 1:
        start = list(names).index(file.likely_set(grades, joins))
        where = f"grades.target.{file.id}"
        target = st.radio(
            "Keep these grades",
            list(names),
            start,
            lambda key: show.plain(names[key]),
            where,
            horizontal=True,
        )
    other = target or grades.chosen
    if other and not file.is_on_scale(grades, other):
        say = show.warning if target else show.caption
        say(
            f"These grades seem to be on another scale than “{grades.name(other)}”. "
            "A set's raters share one scale."
        )
    table = file.suggested(grades, target)
    with st.form(f"grades.new.{file.id}", border=False):
        roles = column_picker.draw(table, grades, f"grades.{file.id}.{target}")
        if st.form_submit_button("Add these grades", type="primary"):
            file.add(grades.assignment, target, roles)
            show.flash(f"Added {file.name}.")
            _open(None)
            st.rerun()


def _edit(grades: Grades, key: str) -> None:
    grade_set, turn = grades.sets[key], f"grades.{key}.{st.session_state.get(_TURN, 0)}"
    with st.container(border=True):
        _name_and_range(grades, key, turn)
        tables = grades.tables(grade_set)
        if grade_set.base == UPLOAD:
            _columns(grades, key, "", tables[0], turn)
        for file, table in zip(grade_set.files, tables[bool(grade_set.base) :], strict=True):
            _columns(grades, key, file.id, table, turn)
        st.button("Close", on_click=_open, args=(None,), type="tertiary", icon=":material/close:")


def _name_and_range(grades: Grades, key: str, turn: str) -> None:
    assignment, grade_set, stated = grades.assignment, grades.sets[key], grades.range_of(key)
    with st.form(f"{turn}.about", border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        name = row.text_input("Name", grade_set.name, 100, placeholder=name_of(grade_set), width=340)
        low, high = (
            row.number_input(
                label, value=value, step=1.0, format="%g", disabled=grades.is_marked(key), width=170
            )
            for label, value in zip(
                ("Lowest grade possible", "Highest grade possible"), stated or (None, None), strict=True
            )
        )
        if row.form_submit_button("Save"):
            with errors.refusals():
                wanted = None if high is None else (low or 0.0, high)
                if not grades.is_marked(key) and (wanted or stated):
                    grade_edits.set_range(assignment, key, wanted)
                if name != grade_set.name:
                    grade_edits.rename(assignment, key, name)
                st.rerun()
        is_scale = grades.is_marked(key)
        st.caption(
            "Marks have the range of your scale." if is_scale else "Leave the range empty to have it guessed."
        )


def _columns(grades: Grades, key: str, file: str, table: GradeTable, turn: str) -> None:
    """`file` is the id of one of the set's files, or nothing for the answers' own columns."""
    assignment, is_alone = grades.assignment, len(grades.tables(grades.sets[key])) == 1
    with st.expander(show.plain(f"Columns of {table.name}"), expanded=is_alone), errors.refusals():
        with st.form(f"{turn}.{file}.columns", border=False):
            roles = column_picker.draw(table, grades, f"{turn}.{file}")
            saved = st.form_submit_button("Save the columns")
        if file:
            with st.popover("Remove this file", icon=":material/delete:", type="tertiary"):
                remove = errors.guarded(grade_edits.remove_file)
                st.button(
                    "Remove it for good",
                    f"{turn}.{file}.remove",
                    on_click=remove,
                    args=(assignment, key, file),
                )
        if saved:
            if file:
                grade_edits.set_roles(assignment, key, file, roles)
            else:
                grade_edits.set_upload_roles(assignment, roles)
            _open(None)
            st.rerun()
