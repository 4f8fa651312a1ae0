"""The Preview and Drafts parts of the teacher's Practice page."""

import math
from functools import partial

import pandas as pd
import streamlit as st

from rubricspace.files.students import Person
from rubricspace.practice import drafts as work
from rubricspace.practice.feedback import provider_for
from rubricspace.practice.submissions import checked_text
from rubricspace.text import fold
from rubricspace.ui import errors, show, state, watch
from rubricspace.ui.grading.questions import buttons
from rubricspace.ui.highlight import highlight
from rubricspace.ui.practice import wording
from rubricspace.ui.writing import draw_map
from rubricspace.workspace import Assignment
from rubricspace.workspace.names import Names
from rubricspace.workspace.storage.drafts import Refused
from rubricspace.workspace.storage.writers import Writers

_PREVIEWS, _IDENTIFY, _DELETE = "practice.previews", "practice.ask_who", "practice.ask_delete"
_LOOK = 4.0  # seconds between looks for new drafts
_MERGES = {
    True: "Their latest attempt. The earlier one is kept, and so is any mark on it.",
    False: "A separate answer, as if from another student.",
}


def preview(assignment: Assignment) -> None:
    if assignment.problem or not assignment.is_ready:
        show.empty(
            assignment.problem or "The preview appears once the rubric and your graded answers are read."
        )
        return
    provider, texts = provider_for(assignment), st.session_state.setdefault(_PREVIEWS, [])
    say = wording.task_phrases(provider.task)
    st.caption(
        "This is the feedback that students get. Nothing that you write here is saved. An idea goes by its "
        "number while its name would give the answer away."
    )
    with st.container(border=True, width=760):
        highlight(say["question"])
        with st.form("practice.form", border=False):
            text = st.text_area(say["answer"], key="practice.text", height=200, persist_state="page")
            submitted = st.form_submit_button(say["submit"], type="primary")
        try:
            if submitted and [checked_text(text)] != texts[-1:]:
                texts.append(checked_text(text))
        except Refused as refusal:
            show.warning(say[str(refusal)])
        if texts:
            with st.spinner(say["reading"]):
                feedback, estimates = provider.feedback(texts[-1]), provider.estimates(texts)
            st.html(wording.PAGE / "feedback.css")
            st.html(wording.feedback_html(feedback, texts, dict(zip(texts, estimates, strict=True))))
            draw_map(
                feedback.concept_map,
                key="practice.map",
                speak=say["language"],
                astray=feedback.astray,
            )


def drafts(assignment: Assignment) -> None:
    """New drafts come in by themselves, except under a dialog, which a redraw would close."""
    seen, table = assignment.drafts.all(), work.draft_table(assignment)
    if table.empty:
        show.empty("No drafts yet. They appear here as soon as students submit them.")
    else:
        _drafts(assignment, table)
    if not any(map(st.session_state.get, (_IDENTIFY, _DELETE))):
        watch.rerun_when(lambda: assignment.drafts.all() != seen, _LOOK)


def _drafts(assignment: Assignment, table: pd.DataFrame) -> None:
    with st.spinner("Scoring the drafts…"):
        table["estimate"] = _estimates(assignment, table["text"].tolist())
    students = work.progress(table)
    who = {str(student): name for student, name in students["who"].items()}
    left, right = st.columns([5, 4], gap="medium")
    with left:
        _students(assignment, students)
        _bring_in(assignment, table, who)
    with right:
        chosen = st.selectbox("Read the drafts of", who, format_func=who.__getitem__, key="practice.student")
        own = table[table["student"] == chosen]
        with st.container(horizontal=True):
            hidden = Names(assignment).hidden
            if st.button(
                "Say who this is…",
                _IDENTIFY,
                disabled=hidden,
                help="Show the names first." if hidden else None,
            ):
                _identify(assignment, chosen)
            if st.button("Delete their drafts…", _DELETE):
                _delete(assignment, chosen, who[chosen], own)
        _history(own, Names(assignment))


def _estimates(assignment: Assignment, texts: list[str]) -> list[float]:
    """Drafts that the practice server has not read under this rubric are read in the background."""
    ready = [] if assignment.problem else list(dict.fromkeys(texts))
    if reading := assignment.reading:
        was_busy = reading.busy
        reading.ask("drafts", ready[::-1])
        if reading.busy and not was_busy:
            st.rerun()  # so that the progress bar appears
        ready = [text for text in ready if assignment.is_ready and text in reading.ready]
    found = dict(zip(ready, provider_for(assignment).estimates(ready), strict=True)) if ready else {}
    return [found.get(text, math.nan) for text in texts]


def _students(assignment: Assignment, students: pd.DataFrame) -> None:
    writers = work.students_of(assignment)
    titles = {"who": "Student", "drafts": "Drafts", "first": "First estimate", "last": "Last estimate"}
    table = students.rename(columns=titles)
    sources = ["You" if writers[str(each)].listed else "The student" for each in table.index]
    if any_typed := "The student" in sources:
        table.insert(1, "Name from", sources)
    show.table(
        table, column_config={"time": st.column_config.DatetimeColumn("Last draft", format="distance")}
    )
    if any_typed:
        st.caption("Check the names that students typed. “(2)” is the same name with another code.")
    st.caption("Estimates follow your rubric and marks as they are now, so students may have seen others.")
    if assignment.rubric.by_hand:
        st.caption("Estimates are points, without the criteria that you mark by hand.")


def _bring_in(assignment: Assignment, table: pd.DataFrame, who: dict[str, str]) -> None:
    skipped = st.multiselect(
        "Leave out", who, format_func=who.__getitem__, key="practice.left_out", placeholder="Nobody"
    )
    wanted, known = table[~table["student"].isin(skipped)], work.namesakes(assignment, table)
    matched, merge = wanted["who"][wanted["student"].isin(known)].unique(), None
    if len(matched):
        show.caption(f"These typed the name or id of a student in the class: {', '.join(matched)}.")
        merge = st.radio("For those students, a last draft is", _MERGES, None, _MERGES.__getitem__)
    undecided = len(matched) > 0 and merge is None
    if st.button("Bring the last drafts in", type="primary", disabled=wanted.empty or undecided):
        added = work.bring_in(assignment, wanted, known if merge else {}, by=state.grader().author)
        show.success(
            f"Drafts brought in: {added.new}." + f" Already here: {added.known}." * bool(added.known)
        )
        show.link("grade", "Grade them")


def _history(own: pd.DataFrame, names: Names) -> None:
    for draft in own.iloc[::-1].to_dict("records"):
        estimate = "not read yet" if math.isnan(draft["estimate"]) else f"estimate {draft['estimate']:g}"
        label = f"Draft {draft['draft']} · {estimate}"
        with st.expander(label, expanded=draft["draft"] == len(own)):
            called = {*own["label"], draft["name"]}
            highlight(names.without(draft["text"], called) if names.hidden else draft["text"])
            when = draft["time"].to_pydatetime().astimezone()
            st.caption(f"{when:%d %b, %H:%M} · rubric version {draft['version']}")


@st.dialog("Who is this?", on_dismiss="rerun")
def _identify(assignment: Assignment, person: str) -> None:
    writers, names = Writers(assignment.records), work.names_of(assignment)
    others: dict[str | Person, str] = {other: name for other, name in names.items() if other != person}
    others |= {row: " · ".join(filter(None, (row.name, *row.ids))) for row in work.without_code(assignment)}
    choices = sorted(others, key=lambda each: fold(others[each].casefold()))
    label = show.plain(f"{names.get(person, '')} is")
    chosen = st.selectbox(label, choices, None, others.__getitem__, placeholder="Choose a student")
    save = "practice.identify"  # one key for both, or the dialog would stay open once its choices change
    if chosen is None:
        key, typed = f"practice.name.{person}", work.students_of(assignment).get(person)
        st.text_input("Or correct the name", typed.name if typed else "", key=key)
        buttons("Save", lambda: work.rename(assignment, person, st.session_state[key]), save)
    else:
        st.caption(
            "They become one student, and either code opens all their drafts. You can part them again."
        )
        buttons("Save", partial(work.identify, assignment, person, chosen), save)
    for writer in writers.all():
        if writer.person == person != writer.id:
            label = show.plain(f"“{writer.name}” is someone else after all")
            part = errors.guarded(partial(writers.separate, writer.id))
            if st.button(label, f"practice.separate.{writer.id}", on_click=part, type="tertiary"):
                st.rerun()


@st.dialog("Delete these drafts?", on_dismiss="rerun")
def _delete(assignment: Assignment, person: str, who: str, own: pd.DataFrame) -> None:
    st.markdown(show.plain(f"This erases {show.count(len(own), 'draft')} of {who} for good."))
    with_name = st.checkbox("Erase their name and code too")
    st.caption("An answer that you have brought in for grading stays.")
    erase = partial(Writers(assignment.records).erase, person, int(own["number"].max()), with_name=with_name)
    buttons("Delete the drafts", erase, "practice.delete")
