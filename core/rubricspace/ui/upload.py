"""Taking in answers: choose files or paste, check the guessed columns and the preview, save."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rubricspace.files import TABLE_SUFFIXES, Columns, Pasted, Source, guess_columns, read_table
from rubricspace.files.attempts import Keep
from rubricspace.ui import errors, show, state
from rubricspace.workspace import Assignment
from rubricspace.workspace.names import Names
from rubricspace.workspace.pending_upload import PendingUpload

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


def upload_answers(assignment: Assignment) -> None:
    """Draw the whole of it. Saving reruns the page."""
    key = f"upload.{st.session_state.setdefault('upload.round', 0)}"
    source, identity = _choose_source(key)
    if source is not None:
        with errors.refusals():
            _check_and_save(assignment, source, f"{key}.{identity}")


def choose_encoding(key: str) -> str | None:
    return st.selectbox(
        "Encoding", _ENCODINGS, format_func=_ENCODINGS.__getitem__, key=f"{key}.encoding",
        placeholder="Automatic", help="Change this if accents or quotation marks look wrong.",
    )  # fmt: skip


def may_name(assignment: Assignment, key: str) -> bool:
    """While names are hidden, a check of who is who is shown only on request."""
    return not Names(assignment).hidden or st.checkbox("Show the names, to check them", key=f"{key}.names")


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


def _read(source: Source, key: str) -> tuple[pd.DataFrame, Columns]:
    """The table and its guessed columns, read once for each source and encoding."""
    encoding = st.session_state.get(f"{key}.encoding")
    if st.session_state.get("upload.read", [None])[0] != (key, encoding):
        with st.spinner("Reading…", show_time=True):
            table = read_table(source, encoding=encoding)
        st.session_state["upload.read"] = ((key, encoding), table, guess_columns(table))
    _, table, guess = st.session_state["upload.read"]
    return table, guess


def _check_and_save(assignment: Assignment, source: list[tuple[str, bytes]] | Pasted, key: str) -> None:
    notice, choices = st.container(), st.container()
    first_row = choices.columns(3)
    second_row = choices.columns(3)
    if not isinstance(source, Pasted):
        with second_row[2]:
            choose_encoding(key)
    table, guess = _read(source, key)
    columns = _choose_columns(table, guess, [*first_row, *second_row], f"{key}.{hash(tuple(table))}")
    if columns.text is None and guess.candidates:
        with notice:
            show.info("Several columns hold written text. Choose the one with the answers to grade.")
        return
    pending = PendingUpload(assignment, table, columns)
    if pending.students < len(pending.answers):
        options: list[Keep] = ["latest", "first"]
        keep = st.radio(
            "Of several attempts, count",
            options,
            format_func="the {}".format,
            horizontal=True,
            key=f"{key}.keep",
        )
        pending = PendingUpload(assignment, table, columns, keep)
    preview, notes = pending.preview(), pending.notes()  # may refuse, so before the button
    _offer(pending, source, key)
    _preview(preview, notes, named=may_name(assignment, key))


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


def _offer(pending: PendingUpload, source: list[tuple[str, bytes]] | Pasted, key: str) -> None:
    """The button, with what saving will do beside it."""
    label = f"Add {show.count(pending.students, 'answer')}"
    with st.container(horizontal=True, vertical_alignment="center"):
        save = errors.guarded(_save)
        st.button(label, type="primary", key=f"{key}.save", on_click=save, args=(pending, source))
        if scale := pending.new_scale:
            show.caption(f"The file gives a maximum of {scale.high:g}, so marks will run from {scale}.")
        if not pending.assignment.answers.empty:
            show.caption("Answers that are already here keep their marks and comments.")


def _preview(preview: pd.DataFrame, notes: pd.DataFrame, *, named: bool) -> None:
    if len(notes):
        counts = (f"{count:,} {str(what).lower()}" for what, count in notes["What"].value_counts().items())
        st.markdown(f"**To note:** {', '.join(counts)}")
        if named:
            short_table(notes)
    if named:
        st.markdown("**Preview**")
        short_table(preview[:_PREVIEW_ROWS])


def _save(pending: PendingUpload, source: list[tuple[str, bytes]] | Pasted) -> None:
    """A lone table is kept whole, since it may be the worksheet to fill in later."""
    files: list[tuple[str, bytes]] = [("Pasted text", b"")] if isinstance(source, Pasted) else source
    name, content = files[0] if len(files) == 1 else (f"{len(files):,} files", b"")
    added = pending.save(name, content if name.lower().endswith(TABLE_SUFFIXES) else b"")
    if pending.keep == "first":
        pending.choose_attempts(state.workspace().open(pending.assignment.id))
    known = f" Passed over {added.known:,} that you had added before." if added.known else ""
    show.flash(f"Added {show.count(added.new, 'answer')}.{known}")
    st.session_state["upload.round"] += 1
    del st.session_state["upload.read"]
