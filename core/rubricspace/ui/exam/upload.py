"""Taking in an exam's export: say what each question is for, check who is who, save."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rubricspace.errors import InputError
from rubricspace.files.answers import original_of
from rubricspace.files.exams import read_quiz, title_from
from rubricspace.files.lms.quiz import Quiz
from rubricspace.ui import errors, show, state, upload, who_is_who
from rubricspace.workspace import Exam
from rubricspace.workspace.exams.plan import Choice, Planned, Use
from rubricspace.workspace.exams.upload import ExamUpload
from rubricspace.workspace.storage.arrival import Status
from rubricspace.workspace.storage.database import new_token
from rubricspace.workspace.store import MAX_TITLE

Files = list[tuple[str, bytes]]
_WIDTHS = (5, 2.2, 1.1)
_READ, _ROUND, _TITLE = "exam.read", "exam.round", "exam.title"


def start() -> None:
    """A new exam, perhaps from the file that somebody began to upload for a single assignment."""
    files, title, _ = st.session_state.get(upload.FOR_AN_EXAM, upload.Handover())
    st.text_input("Name of the exam", title, MAX_TITLE, _TITLE, placeholder="As in the file's name")
    _take(None, files)


def add_late(exam: Exam) -> None:
    _take(exam, None)


def _take(exam: Exam | None, files: Files | None) -> None:
    key = f"exam.upload.{st.session_state.setdefault(_ROUND, new_token())}"
    if files is None:
        chosen = st.file_uploader(
            "The export of a quiz or form: Canvas's Student Analysis, Moodle's Responses with its Grades "
            "report, Blackboard's results, or a spreadsheet with a column for each question",
            accept_multiple_files=True,
            key=f"{key}.files",
        )
        files, key = (
            [(f.name, f.getvalue()) for f in chosen],
            f"{key}.{hash(tuple(f.file_id for f in chosen))}",
        )
    if files:
        with errors.refusals():
            body, options = st.container(), st.expander("Student columns and encoding", type="compact")
            with options:
                quiz = _read(files, key)
            with body:
                pending = ExamUpload(state.workspace(), quiz, exam, new=st.session_state[_ROUND])
                _check_and_save(pending, files, f"{key}.{hash(quiz.columns)}")


def _read(files: Files, key: str) -> Quiz:
    """The file is read once for each encoding."""
    places = st.columns(3)
    with places[2]:
        encoding = upload.choose_encoding(key)
    if st.session_state.get(_READ, [None])[0] != (key, encoding):
        with st.spinner("Reading…", show_time=True):
            st.session_state[_READ] = (key, encoding), read_quiz(files, encoding=encoding)
    quiz: Quiz = st.session_state[_READ][1]
    titles, guess = list(quiz.table.columns), quiz.columns
    student = places[0].selectbox(
        "Student id",
        titles,
        titles.index(guess.id) if guess.id else None,
        placeholder="None",
        key=f"{key}.id",
    )
    name = places[1].multiselect("Name", titles, guess.name, placeholder="None", key=f"{key}.name")
    columns = replace(guess, id=student, name=tuple(name))
    return quiz if columns == guess else replace(quiz, columns=columns)


def _check_and_save(pending: ExamUpload, files: Files, key: str) -> None:
    if not any(each.found.cells is not None for each in pending.plan.rows):
        raise InputError(
            "No column of this file holds answers. If it is a gradebook, download the responses instead."
        )
    pending = replace(pending, choices=_choose_uses(pending, key))
    if pending.plan.absent:
        show.info(f"Not in this file: {', '.join(each.label.lower() for each in pending.plan.absent)}.")
    pending.plan.check()
    if doubts := pending.arrival.doubts:
        named = pending.exam is None or upload.may_name(pending.exam.names, key)
        pending = replace(pending, decided=who_is_who.ask(doubts, key, named=named))
    elif upload.is_another_class(pending.counts, key):
        pending = replace(pending, same_students=False)
    if pending.has_attempts and not pending.arrival.roster.uploads:
        pending = replace(pending, keep=upload.choose_attempt(key))
    counts = pending.counts
    new = counts.total() - counts[Status.KNOWN]
    label = f"Add {show.count(new, 'paper')}" if new else "Keep the file"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            label if pending.exam else "Make the exam", "exam.save", type="primary",
            on_click=errors.guarded(_save), args=(pending, files, key), disabled=Status.UNSURE in counts,
        )  # fmt: skip
        if Status.UNSURE in counts:
            show.caption("Say who is who first.")
        elif pending.arrival.roster.uploads:
            show.caption(f"{upload.census(counts)} Every mark and comment is kept.")
        else:
            marked = show.count(sum(each.use is Use.MARK for each in pending.plan.rows), "question")
            show.caption(f"{show.count(new, 'student')}, and {marked} to mark.")


def _choose_uses(pending: ExamUpload, key: str) -> dict[int, Choice]:
    """A late file needs a look only at what the exam does not know yet."""
    places = list(enumerate(pending.plan.rows))
    known = [(place, each) for place, each in places if not each.is_new and pending.arrival.roster.uploads]
    choices = _rows(pending, [pair for pair in places if pair[0] not in dict(known)], key)
    if known:
        with st.expander(
            f"{show.count(len(known), 'question')} of the exam found in this file", type="compact"
        ):
            choices |= _rows(pending, known, key)
    return choices


def _rows(pending: ExamUpload, rows: list[tuple[int, Planned]], key: str) -> dict[int, Choice]:
    if not rows:
        return {}
    with st.container(border=True, height=480 if len(rows) > 8 else "content", gap="xsmall"):
        for column, title in zip(
            st.columns(_WIDTHS), ("Question", "What to do with it", "Points"), strict=True
        ):
            column.caption(title)
        return {
            place: _row(pending, each, st.columns(_WIDTHS, vertical_alignment="center"), f"{key}.{place}")
            for place, each in rows
        }


def _row(pending: ExamUpload, planned: Planned, columns: Sequence[DeltaGenerator], key: str) -> Choice:
    question, text = planned.question, str(planned.found)
    with columns[0].container(gap=None):
        st.markdown(show.plain(text[:160] + "…" * (len(text) > 160)))
        show.caption(_about(planned))
    is_fixed = question.assignment and not planned.is_new  # its marks stay
    uses = [
        use
        for use in Use
        if use is not (Use.CARRY if is_fixed else Use.MARK if planned.found.cells is None else None)
    ]
    others = {f"It is {each.label.lower()}": each.number for each in pending.plan.absent if planned.is_new}
    options = [*map(str, uses), *others]
    use = columns[1].selectbox(
        f"What to do with {question.label.lower()}", options, options.index(planned.use),
        label_visibility="collapsed", key=f"{key}.use",
    )  # fmt: skip
    if use in others:
        return Choice(same_as=others[use])
    worth = columns[2].number_input(
        f"Points of {question.label.lower()}", 0.0, value=question.worth, step=1.0, format="%g",
        placeholder="Rubric's" if use == Use.MARK else "", disabled=use == Use.LEAVE,
        label_visibility="collapsed", key=f"{key}.worth",
    )  # fmt: skip
    return Choice(Use(use), worth)


def _about(planned: Planned) -> str:
    found = planned.found
    answers, waiting = int(found.is_written.sum()), int(found.given.isna().sum())
    if found.cells is None:
        return "A column of points. Keep them only if they leave out the questions that you mark here."
    if found.points is None:
        is_awaited = planned.use is Use.CARRY
        points = "no points in this file" + ". In Moodle, add the Grades report above" * is_awaited
    else:
        points = (
            "not graded yet"
            if waiting >= max(answers, 1)
            else f"{waiting:,} not graded yet"
            if waiting
            else "graded already"
        )
    drawn = f", drawn by {show.count(int(found.asked.sum()), 'student')}" * (not found.asked.all())
    return f"{show.count(answers, 'answer')}{drawn}, {points}."


def _as_typed(pending: ExamUpload, files: Files, key: str) -> ExamUpload:
    """What was typed last arrives together with the click, after the button was given its arguments."""
    choices = {
        place: choice._replace(worth=st.session_state.get(f"{key}.{place}.worth")) if choice.use else choice
        for place, choice in pending.choices.items()
    }
    title = st.session_state.get(_TITLE, "").strip() or title_from(files[0][0])
    return replace(pending, title=title, choices=choices)


def _save(pending: ExamUpload, files: Files, key: str) -> None:
    pending = _as_typed(pending, files, key)
    counts = pending.counts
    exam = pending.save(*original_of(files), by=state.grader().author)
    show.flash(f"Added {show.count(counts.total() - counts[Status.KNOWN], 'paper')}.")
    del st.session_state[_READ], st.session_state[_ROUND]
    if pending.exam is None:
        _, _, bare = st.session_state.pop(upload.FOR_AN_EXAM, upload.Handover())
        workspace = state.workspace()
        if (
            bare
            and bare.id in [each.id for each in workspace.assignments()]
            and workspace.open(bare.id).revision == bare.revision
        ):
            workspace.delete(bare.id)
            workspace.rename(exam.id, pending.title)
        st.query_params.clear()
        state.select(exam.assignments[0].id)
