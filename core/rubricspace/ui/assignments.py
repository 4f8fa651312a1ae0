"""The parts of the Assignments page."""

from datetime import datetime

import streamlit as st

from rubricspace.rubric import Rubric
from rubricspace.rubric.importing import SUFFIXES
from rubricspace.scoring import MIN_GRADES
from rubricspace.ui import errors, show, state
from rubricspace.ui.explanation import evidence
from rubricspace.ui.export import whole_assignment
from rubricspace.ui.grading import questions, status
from rubricspace.ui.highlight import highlight
from rubricspace.ui.rubric.importing import preview
from rubricspace.ui.upload import FOR_AN_EXAM, Handover
from rubricspace.workspace import (
    EXAMPLES,
    Assignment,
    Entry,
    import_assignment,
    open_example,
)
from rubricspace.workspace.sharing import SUFFIX
from rubricspace.workspace.storage.database import new_token
from rubricspace.workspace.store import MAX_TITLE

_NEXT = "shell.next_assignment"  # the id that a new one gets, so that a double click starts only one


def start_form() -> None:
    with st.form("assignments.new", border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        title = row.text_input(
            "Name of a new assignment", max_chars=MAX_TITLE, placeholder="Photosynthesis, 9B"
        )
        started = row.form_submit_button("Start", type="primary", icon=":material/add:")
        as_exam = row.form_submit_button(
            "New exam", "For a quiz or form with several questions", icon=":material/grid_view:"
        )
    if as_exam:
        st.session_state[FOR_AN_EXAM] = Handover(title=title.strip())
        state.go("exam", new="1")
    if not started or _NEXT not in st.session_state:
        st.session_state[_NEXT] = new_token()
    if started:
        with errors.refusals():
            _start(title.strip() or "Untitled")


def _start(title: str, rubric: Rubric | None = None) -> None:
    state.select(state.workspace().create(title, rubric, id=st.session_state[_NEXT]).id)
    state.go("rubric")


def example_menu() -> None:
    name = st.menu_button(
        "Open an example", EXAMPLES, format_func=EXAMPLES.__getitem__, icon=":material/school:"
    )
    if name:
        with errors.refusals():
            _open(open_example(state.workspace(), name))


@st.dialog("Import", width="large")
def import_dialog() -> None:
    label = f"An exported assignment or exam (.{SUFFIX}), or a rubric: a table, a list or a rubric file"
    file = st.file_uploader(label, type=[SUFFIX, *SUFFIXES])
    if file is None:
        return
    with errors.refusals(), st.spinner("Checking the file…"):
        if not file.name.lower().endswith(SUFFIX):
            rubric = preview(file.name, file.getvalue(), "assignments.import").rubric
            if st.button("Start an assignment with it", type="primary"):
                _start(rubric.title or file.name.rpartition(".")[0].strip() or "Untitled", rubric)
            return
        imported = import_assignment(state.workspace(), file.getvalue())
        show.flash(imported.note or "Imported.", failed=bool(imported.note))
        _open(imported.assignment)


def card(entry: Entry, *, current: bool) -> None:
    """An assignment's name and progress, with what can be done to it."""
    row = st.container(horizontal=True, vertical_alignment="center")
    with row.container(gap="xxsmall"):
        st.markdown(f"{'####' if current else '######'} {show.plain(entry.whole[1])}", anchors=False)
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
    if state.workspace().exam_of(assignment.id):
        show.next_step("Go to the exam", "exam")
    elif assignment.rubric.is_empty:
        show.next_step("Write the rubric", "rubric")
    elif assignment.answers.empty:
        show.next_step("Upload answers", "grade")
    elif assignment.marks.table.empty:
        show.next_step("See the scores", "grade")
    else:
        show.next_step(*status.next_step(assignment))


def carried_note(current: Assignment) -> None:
    """The grades kept from an earlier class. An exam's are stopped and erased for all its questions."""
    exam = state.exam()
    holders = [each for each in (exam.assignments if exam else [current]) if each.earlier_grades]
    if not holders:
        return
    grades = f"{show.count(sum(len(each.earlier_grades) for each in holders), 'grade')} from an earlier class"
    in_use = any(each.carried for each in holders)
    if not in_use:
        note = "Not in use."
    elif exam:
        note = f"A question's proposals can follow them once it has {MIN_GRADES} grades in all."
    else:
        note = _use_of_carried(current)

    def switch() -> None:
        for each in holders:
            each.use_carried(not in_use)

    row = st.container(horizontal=True, vertical_alignment="center")
    row.caption(show.plain(f"Kept: {grades}. {note}"))
    row.button(
        "Stop using them" if in_use else "Use them again", on_click=errors.guarded(switch), type="tertiary"
    )
    if not in_use and row.button("Erase them…", type="tertiary"):
        _erase_carried(holders, grades)


def _use_of_carried(assignment: Assignment) -> str:
    """Grades are said to help only while the scorer follows them."""
    if assignment.problem or len(assignment.graded) < MIN_GRADES:
        return f"Proposals follow your grades once there are {MIN_GRADES} in all."
    if assignment.scorer.calibration:
        return "They help to score this one."
    return f"Proposals do not follow them now. {assignment.calibration_note}"


@st.dialog("Erase the earlier class's grades?")
def _erase_carried(holders: list[Assignment], grades: str) -> None:
    def erase() -> None:
        for each in holders:
            each.drop_carried()

    st.markdown(f"The copy of {grades}, with their answers, will be erased for good.")
    questions.buttons("Erase them", erase, "assignments.erase_carried")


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
    workspace = state.workspace()
    (students, marked), *questions = map(workspace.progress, workspace.members(entry.whole[0]))
    done = f"{marked:,} marked"
    if questions:
        done = (
            f"{sum(own for _, own in questions):,} of {sum(asked for asked, _ in questions):,} answers marked"
        )
    work = f"{show.count(students, 'student')}, {done}" if students else "No answers yet"
    kind = (
        f"Exam, {show.count(len(questions), 'question')} to mark · "
        if questions
        else "Example · " * bool(entry.example)
    )
    day = datetime.fromisoformat(entry.changed).astimezone()
    return f"{kind}{work} · changed {day.day} {day:%B %Y}"


def _open(assignment: Assignment) -> None:
    state.select(assignment.id)
    st.rerun()


def _duplicate(entry: Entry) -> None:
    _open(state.workspace().duplicate(entry.whole[0]))


def _reuse(entry: Entry) -> None:
    _open(state.workspace().reuse(entry.whole[0]))


@st.dialog("Rename")
def _rename(entry: Entry) -> None:
    with st.form("assignments.rename", border=False):
        title = st.text_input("Name", entry.whole[1], max_chars=MAX_TITLE)
        if st.form_submit_button("Save", type="primary"):
            with errors.refusals():
                state.workspace().rename(entry.whole[0], title)
                st.rerun()


@st.dialog("Export to a file")
def _export(entry: Entry) -> None:
    with errors.refusals():
        whole_assignment(*entry.whole, "exam" if entry.exam else "assignment")


@st.dialog("Delete it for good?")
def _delete(entry: Entry) -> None:
    held = "all its questions, rubrics" if entry.exam else "its rubric"
    st.markdown(f"**{show.plain(entry.whole[1])}** will be erased with {held}, answers and marks.")
    row = st.container(horizontal=True)
    if row.button("Keep it"):
        st.rerun()
    if row.button("Delete", type="primary", icon=":material/delete:"):
        with errors.refusals():
            state.workspace().delete(entry.whole[0])
            if state.current_id() == entry.id:
                state.select(None)
            st.rerun()
