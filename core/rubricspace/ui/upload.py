"""Taking in answers: choose files or paste, check the guessed columns and the preview, save."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rubricspace.errors import InputError
from rubricspace.files import Columns, Pasted, Source, guess_columns, read_table
from rubricspace.files.answers import original_of
from rubricspace.files.attempts import Keep
from rubricspace.files.lms.gradebook import Gradebook, read_gradebook
from rubricspace.files.lms.questions import drawn_questions, own_column, rubric_questions
from rubricspace.rubric import Rubric
from rubricspace.ui import errors, show, state, who_is_who
from rubricspace.workspace import Assignment
from rubricspace.workspace.names import Names
from rubricspace.workspace.storage.arrival import Status
from rubricspace.workspace.uploads.pending import PendingUpload
from rubricspace.workspace.uploads.students import take_names

_ENCODINGS = {
    None: "Automatic",
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "windows-1252": "Western European, Windows",
    "mac-roman": "Western European, Mac",
    "cp850": "Western European, DOS",
    "windows-1250": "Central European, Windows",
    "windows-1251": "Cyrillic, Windows",
}
_PREVIEW_ROWS = 500
FOR_AN_EXAM = "upload.for_an_exam"


class Handover(NamedTuple):
    """A name, and perhaps files that were given for one assignment, on their way to the Exam page."""

    files: list[tuple[str, bytes]] | None = None
    title: str = ""
    replaces: Assignment | None = None


def upload_answers(assignment: Assignment) -> None:
    """Draw the whole of it. Saving reruns the page."""
    key = f"upload.{st.session_state.setdefault('upload.round', 0)}"
    source, identity = _choose_source(key)
    if source is not None:
        with errors.refusals():
            _check_and_save(assignment, source, f"{key}.{identity}")


def correct_students(assignment: Assignment) -> None:
    def draw() -> None:
        who_is_who.correct(assignment, named=may_name(Names(assignment), "who"))

    show.expander("Merge or split students", "who.open", draw)


def choose_encoding(key: str) -> str | None:
    return st.selectbox(
        "Encoding", _ENCODINGS, format_func=_ENCODINGS.__getitem__, key=f"{key}.encoding",
        placeholder="Automatic", help="Change this if accents or quotation marks look wrong.",
        persist_state="session",
    )  # fmt: skip


def may_name(names: Names, key: str) -> bool:
    """While names are hidden, a check of who is who is shown only on request."""
    return not names.hidden or st.checkbox("Show the names, to check them", key=f"{key}.names")


def is_another_class(counts: Counter[Status], key: str) -> bool:
    label = "This is another class, whose ids or names only look the same"
    return bool(counts[Status.NEW_ATTEMPT] + counts[Status.OLDER_ATTEMPT]) and st.checkbox(
        label, key=f"{key}.other"
    )


def choose_attempt(key: str) -> Keep:
    options: list[Keep] = ["latest", "first"]
    label = "Of several attempts, count"
    return st.radio(label, options, format_func="the {}".format, horizontal=True, key=f"{key}.keep")


def _offer_exam(assignment: Assignment, source: list[tuple[str, bytes]]) -> None:
    """An assignment that has nothing but a name yet gives that to the exam."""
    if st.button("Mark them all, as an exam", "upload.exam", icon=":material/grid_view:"):
        is_bare = assignment.version == 1 and assignment.rubric == Rubric(title=assignment.rubric.title)
        st.session_state[FOR_AN_EXAM] = Handover(source, assignment.title, assignment if is_bare else None)
        state.go("exam", new="1")


def _choose_source(key: str) -> tuple[list[tuple[str, bytes]] | Pasted | None, int]:
    """What was given, and a number that changes with it."""
    way = st.radio(
        "Answers come as",
        ["Files", "Pasted text"],
        horizontal=True,
        label_visibility="collapsed",
        key=f"{key}.way",
    )
    if way == "Pasted text":
        text = st.text_area(
            "Paste cells from a spreadsheet, or answers with an empty line between them",
            height=180,
            key=f"{key}.text",
        )
        st.button("Read the text", key=f"{key}.read")  # a click outside the box is what sends it
        return (Pasted(text) if text.strip() else None), hash(text)
    files = st.file_uploader(
        "A download from Moodle, Canvas, Blackboard or a form; a spreadsheet; or a zip or several documents",
        accept_multiple_files=True,
        key=f"{key}.files",
    )
    return [(file.name, file.getvalue()) for file in files] or None, hash(tuple(f.file_id for f in files))


def _read(source: Source, rubric: Rubric, key: str) -> tuple[pd.DataFrame, Columns]:
    """The table and its guessed columns, read once for each source and encoding."""
    encoding = st.session_state.get(f"{key}.encoding")
    if st.session_state.get("upload.read", [None])[0] != (key, encoding):
        with st.spinner("Reading…", show_time=True):
            table = read_table(source, encoding=encoding)
        guess = guess_columns(table, text_column=own_column(table, rubric))
        st.session_state["upload.read"] = ((key, encoding), table, guess)
    _, table, guess = st.session_state["upload.read"]
    return table, guess


def _check_and_save(assignment: Assignment, source: list[tuple[str, bytes]] | Pasted, key: str) -> None:
    notice, choices = st.container(), st.container()
    first_row = choices.columns(3)
    second_row = choices.columns(3)
    if not isinstance(source, Pasted):
        with second_row[2]:
            choose_encoding(key)
    table, guess = _read(source, assignment.rubric, key)
    columns = _choose_columns(table, guess, [*first_row, *second_row], f"{key}.{hash(tuple(table))}")
    if columns.text is None and guess.candidates:
        with notice:
            show.info("Several columns hold written text. Choose the one with the answers to grade.")
            if assignment.answers.empty and not isinstance(source, Pasted):
                _offer_exam(assignment, source)
        return
    if columns.text is None and _offer_names(assignment, source, key):
        return
    key = f"{key}.{hash(columns)}"
    questions = _choose_questions(assignment, table, columns, key)
    if questions is None:
        return
    pending = PendingUpload(assignment, table, columns, questions=questions)
    doubts = pending.arrival.doubts  # may refuse, so before the button
    named = may_name(Names(assignment), key)
    if doubts:
        key = f"{key}.{hash(pending.arrival.roster)}"
        pending = replace(pending, decided=who_is_who.ask(doubts, key, named=named))
    elif is_another_class(pending.counts, key):
        pending = replace(pending, same_students=False)
    if pending.has_attempts and choose_attempt(key) == "first":
        pending = replace(pending, keep="first")
    with_wording = _offer_wording(pending, key)
    preview, notes = pending.preview(), pending.notes()
    _offer(pending, source, key, with_wording)
    _preview(preview, notes, named=named)


def _choose_questions(
    assignment: Assignment, table: pd.DataFrame, columns: Columns, key: str
) -> tuple[str, ...] | None:
    """Where students drew different questions, those that the rubric is for. None until one is chosen."""
    if not columns.text or not (drawn := drawn_questions(table, columns.text)):
        return ()
    st.markdown("Students were given different questions. Score the answers to:")
    guessed = rubric_questions(table, columns.text, assignment.rubric)
    chosen = tuple(
        question
        for place, question in enumerate(drawn)
        if st.checkbox(show.plain(question[:200]), question in guessed, f"{key}.question.{place}")
    )
    return chosen or None


def _offer_wording(pending: PendingUpload, key: str) -> bool:
    if not pending.wording:
        return False
    label = "The answers share this wording. Add it to the rubric's question, so that it earns nothing"
    wanted = st.checkbox(label, True, f"{key}.wording")
    st.code(pending.wording, None, wrap_lines=True)
    return wanted


def _offer_names(assignment: Assignment, source: Source, key: str) -> bool:
    """A gradebook holds no answers, but it may spell out the names of those that are here."""
    try:
        book = read_gradebook(source)
    except InputError:
        return False
    if names := book.full_names(assignment.people.values()):
        show.info(f"This gradebook holds no answers, but it has {show.count(len(names), 'name')} in full.")
        st.button(
            "Use its names", f"{key}.take", on_click=errors.guarded(_take_names), args=(assignment, book)
        )
    return bool(names)


def _choose_columns(table: pd.DataFrame, guess: Columns, places: list[DeltaGenerator], key: str) -> Columns:
    titles = [str(title) for title in table if title != "problem"]

    def one(place: int, label: str, among: list[str], guessed: str | None, otherwise: str) -> str | None:
        options = [None, *among]
        return places[place].selectbox(
            label,
            options,
            options.index(guessed if guessed in among else None),
            format_func=lambda title: title or otherwise,
            placeholder=otherwise,
            key=f"{key}.{label}.{guessed}",
        )

    def several(place: int, label: str, among: list[str], guessed: tuple[str, ...]) -> tuple[str, ...]:
        default = [title for title in guessed if title in among]
        return tuple(
            places[place].multiselect(label, among, default, placeholder="None", key=f"{key}.{label}")
        )

    text = one(
        0, "Answer column", list(dict.fromkeys([*guess.candidates, *titles])), guess.text, "Choose a column"
    )
    if text != guess.text:
        guess = guess_columns(table, text_column=text)
    rest = [title for title in titles if title != text]
    student = one(1, "Student id", rest, guess.id, "None")
    name = several(2, "Name", rest, guess.name)
    rest = [title for title in rest if title != student]
    grade = one(3, "Grade already given", rest, guess.grade, "None")
    return Columns(
        student, text, name, grade, several(4, "Raters' grades", rest, guess.raters), guess.candidates
    )


def short_table(table: pd.DataFrame) -> None:
    """A table that scrolls once it has more than a few rows."""
    wide = {title: st.column_config.TextColumn(width="large") for title in ("Answer", "Why")}
    show.table(table, height="auto" if len(table) <= 7 else 250, column_config=wide)


def _offer(pending: PendingUpload, source: Source, key: str, with_wording: bool) -> None:
    """The button, with what saving will do beside it."""
    counts = pending.counts
    new = counts.total() - counts[Status.KNOWN]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            f"Add {show.count(new, 'answer')}" if new else "Keep the file", f"{key}.save", type="primary",
            on_click=errors.guarded(_save), args=(pending, source, with_wording),
            disabled=Status.UNSURE in counts,
        )  # fmt: skip
        if Status.UNSURE in counts:
            show.caption("Say who is who first.")
        elif pending.arrival.roster.uploads and counts:
            show.caption(f"{census(counts)} Every mark and comment is kept.")
        if scale := pending.new_scale:
            show.caption(f"The file gives a maximum of {scale.high:g}, so marks will run from {scale}.")


def census(counts: Counter[Status]) -> str:
    parts = [
        f"{counts[status]:,} already here"
        if status is Status.KNOWN
        else show.count(counts[status], status.lower())
        for status in (Status.NEW, Status.NEW_ATTEMPT, Status.OLDER_ATTEMPT, Status.KNOWN)
        if counts[status]
    ]
    return f"{', '.join(parts)}."


def _preview(preview: pd.DataFrame, notes: pd.DataFrame, *, named: bool) -> None:
    if len(notes):
        counts = (f"{count:,} {str(what).lower()}" for what, count in notes["What"].value_counts().items())
        st.markdown(f"**To note:** {', '.join(counts)}")
        if named:
            short_table(notes)
    if named:
        st.markdown("**Preview**")
        short_table(preview[:_PREVIEW_ROWS])


def _save(pending: PendingUpload, source: Source, with_wording: bool) -> None:
    counts, author = pending.counts, state.grader().author
    pending.save(*original_of(source), with_wording=with_wording, by=author)
    if pending.keep == "first":
        pending.choose_attempts(state.workspace().open(pending.assignment.id), by=author)
    known = counts[Status.KNOWN]
    passed = f" Passed over {known:,} that you had added before." if known else ""
    _finish(f"Added {show.count(counts.total() - known, 'answer')}.{passed}")


def _take_names(assignment: Assignment, book: Gradebook) -> None:
    _finish(f"Took {show.count(take_names(assignment, book), 'name')} from the gradebook.")


def _finish(message: str) -> None:
    show.flash(message)
    st.session_state["upload.round"] += 1
    del st.session_state["upload.read"]
