"""The three parts of the instructor's Practice page."""

import math
import os
import shlex

import pandas as pd
import streamlit as st

from rubricspace.places import WORKSPACE_VARIABLE, workspace_file
from rubricspace.practice.drafts import bring_in, draft_table, namesakes, progress
from rubricspace.practice.feedback import provider_for
from rubricspace.practice.submissions import checked
from rubricspace.ui import show
from rubricspace.ui.highlight import highlight
from rubricspace.ui.practice import student
from rubricspace.workspace import Assignment, Draft
from rubricspace.workspace.names import Names

_PREVIEWS = "practice.previews"
_MERGES = {
    True: "Their latest attempt. The earlier one is kept, and so is any mark on it.",
    False: "A separate answer, as if from another student.",
}


def start(assignment: Assignment) -> None:
    command = f"rubricspace practice {assignment.id} --host 0.0.0.0"
    if os.environ.get(WORKSPACE_VARIABLE):
        path = str(workspace_file())
        command += " --workspace " + (f'"{path}"' if os.name == "nt" else shlex.quote(path))
    st.markdown("**1.** Run this in a new terminal window, and leave it open while students write.")
    st.code(command, language=None, wrap_lines=True)
    st.markdown("**2.** Give students the address that it prints. They must be on the same network.")
    st.markdown("**3.** Come back here, to *Drafts*, to follow them and to bring their work in for grading.")
    st.caption(
        "Students see the question, the source, your hints and their own drafts. They never see descriptors, "
        "golden summaries, others' work or these pages. Anyone on the network can open the address; without "
        "`--host 0.0.0.0`, only this computer can. After you change the rubric, stop it (Ctrl+C) and run "
        "it again."
    )
    if unhinted := [axis.name for axis in assignment.rubric.axes if not axis.hint]:
        show.info(f"A student who misses these ideas gets no hint yet: {', '.join(unhinted)}.")
        show.link("rubric", "Add hints")


def preview(assignment: Assignment) -> None:
    if not assignment.is_ready:
        show.empty("The preview appears once the rubric and your graded answers are read.")
        return
    drafts = st.session_state.setdefault(_PREVIEWS, [])

    def submit(name: str, text: str) -> None:
        name, text = checked(drafts[0].label if drafts else name, text)
        drafts.append(Draft("", name, assignment.version, text, ""))

    st.caption(
        "This is what students see. Nothing that you write here is saved. An idea goes by its number while "
        "its name would give the answer away."
    )
    st.session_state.setdefault("practice.name", "Preview")
    with st.container(border=True, width=760):
        student.draw(provider_for(assignment), drafts, submit)


def drafts(assignment: Assignment) -> None:
    table = draft_table(assignment)
    st.button("Check for new drafts", icon=":material/refresh:")
    if table.empty:
        show.empty("No drafts yet. They appear here as soon as students submit them.")
        return
    with st.spinner("Scoring the drafts…"):
        table["estimate"] = _estimates(assignment, table["text"].tolist())
    students = progress(table)
    left, right = st.columns([5, 4], gap="medium")
    with left:
        _students(students)
        _bring_in(assignment, table, students["who"].to_dict())
    with right:
        who = students["who"].to_dict()
        chosen = st.selectbox("Read the drafts of", who, format_func=who.__getitem__, key="practice.student")
        _history(table[table["student"] == chosen], Names(assignment))


def _estimates(assignment: Assignment, texts: list[str]) -> list[float]:
    """Drafts that the practice server has not read under this rubric are read in the background."""
    ready = list(dict.fromkeys(texts))
    if reading := assignment.reading:
        was_busy = reading.busy
        reading.ask("drafts", ready[::-1])
        if reading.busy and not was_busy:
            st.rerun()  # so that the progress bar appears
        ready = [text for text in ready if assignment.is_ready and text in reading.ready]
    found = dict(zip(ready, provider_for(assignment).estimates(ready), strict=True)) if ready else {}
    return [found.get(text, math.nan) for text in texts]


def _students(students: pd.DataFrame) -> None:
    titles = {"who": "Student", "drafts": "Drafts", "first": "First estimate", "last": "Last estimate"}
    when = st.column_config.DatetimeColumn("Last draft", format="distance")
    show.table(students.rename(columns=titles), column_config={"time": when})
    st.caption(
        "Students type their own names, so check them. “(2)” marks the same name from another browser."
    )


def _bring_in(assignment: Assignment, table: pd.DataFrame, who: dict[object, str]) -> None:
    skipped = st.multiselect("Leave out", who, format_func=who.__getitem__, placeholder="Nobody")
    wanted, known = table[~table["student"].isin(skipped)], namesakes(assignment, table)
    matched, merge = wanted["who"][wanted["student"].isin(known)].unique(), None
    if len(matched):
        show.caption(f"Already in the class by name or id: {', '.join(matched)}.")
        merge = st.radio("For those students, a last draft is", _MERGES, None, _MERGES.__getitem__)
    undecided = len(matched) > 0 and merge is None
    if st.button("Bring the last drafts in", type="primary", disabled=wanted.empty or undecided):
        added = bring_in(assignment, wanted, known if merge else {})
        show.success(
            f"Drafts brought in: {added.new}." + f" Already here: {added.known}." * bool(added.known)
        )
        show.link("grade", "Grade them")


def _history(own: pd.DataFrame, names: Names) -> None:
    for draft in own.iloc[::-1].to_dict("records"):
        estimate = "not read yet" if math.isnan(draft["estimate"]) else f"estimate {draft['estimate']:g}"
        label = f"Draft {draft['draft']} · {estimate}"
        with st.expander(label, expanded=draft["draft"] == len(own)):
            highlight(names.without(draft["text"], own["label"]) if names.hidden else draft["text"])
            when = draft["time"].to_pydatetime().astimezone()
            st.caption(f"{when:%d %b, %H:%M} · rubric version {draft['version']}")
