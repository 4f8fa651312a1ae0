"""The parts of the Assignments page."""

from datetime import datetime

import streamlit as st

from rubricspace.rubric import Rubric
from rubricspace.ui import errors, show, state
from rubricspace.ui.explanation import evidence
from rubricspace.ui.export import whole_assignment
from rubricspace.ui.grading import status
from rubricspace.ui.highlight import highlight
from rubricspace.workspace import (
    EXAMPLES,
    Assignment,
    Entry,
    import_assignment,
    open_example,
)
from rubricspace.workspace.sharing import SUFFIX
from rubricspace.workspace.store import MAX_TITLE


def start_form() -> None:
    with st.form("assignments.new", border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        title = row.text_input(
            "Name of a new assignment", max_chars=MAX_TITLE, placeholder="Photosynthesis, 9B"
        )
        started = row.form_submit_button("Start", type="primary", icon=":material/add:")
    if started:
        with errors.refusals():
            state.select(state.workspace().create(title.strip() or "Untitled").id)
            state.go("rubric")


def example_menu() -> None:
    name = st.menu_button(
        "Open an example", EXAMPLES, format_func=EXAMPLES.__getitem__, icon=":material/school:"
    )
    if name:
        with errors.refusals():
            _open(open_example(state.workspace(), name))


@st.dialog("Import")
def import_dialog() -> None:
    file = st.file_uploader(f"An exported assignment (.{SUFFIX}) or a rubric (.toml)", type=[SUFFIX, "toml"])
    if file is None:
        return
    with errors.refusals(), st.spinner("Checking the file…"):
        if file.name.lower().endswith(".toml"):
            rubric = Rubric.parse(file.getvalue())
            _open(state.workspace().create(rubric.title or file.name[: -len(".toml")] or "Untitled", rubric))
        imported = import_assignment(state.workspace(), file.getvalue())
        show.flash(imported.note or "Imported.", failed=bool(imported.note))
        _open(imported.assignment)


def card(entry: Entry, *, current: bool) -> None:
    """An assignment's name and progress, with what can be done to it."""
    row = st.container(horizontal=True, vertical_alignment="center")
    with row.container(gap="xxsmall"):
        st.markdown(f"{'####' if current else '######'} {show.plain(entry.title)}", anchors=False)
        show.caption(_progress(entry))
    if not current:
        row.button("Open", key=f"assignments.open.{entry.id}", on_click=state.select, args=(entry.id,))
    actions = {
        "Rename": _rename,
        "Reuse for a new class": _reuse,
        "Duplicate": _duplicate,
        "Export to a file": _export,
        "Delete": _delete,
    }
    if action := row.menu_button("More", actions, key=f"assignments.more.{entry.id}"):
        with errors.refusals():
            actions[action](entry)


def next_step(assignment: Assignment) -> None:
    """A button to the first page whose work is not done."""
    if not (assignment.rubric.axes or assignment.rubric.golden):
        state.next_button("Write the rubric", "rubric")
    elif assignment.answers.empty:
        state.next_button("Upload answers", "grade")
    elif assignment.marks.table.empty:
        state.next_button("See the scores", "grade")
    else:
        state.next_button(*status.next_step(assignment))


def carried_note(assignment: Assignment) -> None:
    row = st.container(horizontal=True, vertical_alignment="center")
    row.caption(
        f"{show.count(len(assignment.carried), 'grade')} from an earlier class help to score this one."
    )
    row.button("Stop using them", on_click=errors.guarded(assignment.drop_carried), type="tertiary")


def sample(assignment: Assignment) -> None:
    """One of an example's answers with its evidence, to show what the product does."""
    with st.spinner("Scoring an answer…"):
        if assignment.problem or assignment.answers.empty:
            return
        explanation = assignment.explain(key := assignment.answers.index[0])
    if assignment.is_unread[key]:
        st.caption(
            "A student's answer appears here as soon as it is read, with the ideas that were found in it."
        )
        return
    st.markdown("**A student's answer, with the ideas that were found in it**")
    sentences, telling = evidence(explanation)
    names = [found.axis.name for found in explanation.axes]
    highlight(assignment.answers["text"][key], sentences, names, strong=telling)
    st.caption(
        "The example's texts and grades are model-written and model-labelled. They say nothing of accuracy."
    )


def _progress(entry: Entry) -> str:
    students, marked = state.workspace().progress(entry.id)
    work = f"{show.count(students, 'student')}, {marked:,} marked" if students else "No answers yet"
    day = datetime.fromisoformat(entry.changed).astimezone()
    return f"{'Example · ' * bool(entry.example)}{work} · changed {day.day} {day:%B %Y}"


def _open(assignment: Assignment) -> None:
    state.select(assignment.id)
    st.rerun()


def _duplicate(entry: Entry) -> None:
    _open(state.workspace().duplicate(entry.id))


def _reuse(entry: Entry) -> None:
    _open(state.workspace().reuse(entry.id))


@st.dialog("Rename")
def _rename(entry: Entry) -> None:
    with st.form("assignments.rename", border=False):
        title = st.text_input("Name", entry.title, max_chars=MAX_TITLE)
        if st.form_submit_button("Save", type="primary"):
            with errors.refusals():
                state.workspace().rename(entry.id, title)
                st.rerun()


@st.dialog("Export to a file")
def _export(entry: Entry) -> None:
    with errors.refusals():
        whole_assignment(entry.id, entry.title)


@st.dialog("Delete this assignment?")
def _delete(entry: Entry) -> None:
    st.markdown(f"**{show.plain(entry.title)}** will be erased with its rubric, answers and marks, for good.")
    row = st.container(horizontal=True)
    if row.button("Keep it"):
        st.rerun()
    if row.button("Delete", type="primary", icon=":material/delete:"):
        with errors.refusals():
            state.workspace().delete(entry.id)
            if state.current_id() == entry.id:
                state.select(None)
            st.rerun()
