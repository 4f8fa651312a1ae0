"""The Start and Codes parts of the teacher's Practice page."""

import io
from functools import partial
from html import escape

import pandas as pd
import segno
import streamlit as st

from rubricspace.errors import InputError
from rubricspace.practice.drafts import list_class, list_names, names_of, without_code
from rubricspace.practice.feedback import Task, provider_for
from rubricspace.practice.submissions import spaced
from rubricspace.ui import errors, show, state
from rubricspace.ui.practice import server, wording
from rubricspace.workspace import Assignment
from rubricspace.workspace.names import Names
from rubricspace.workspace.storage.writers import Writers

_REACH = {
    server.THIS_COMPUTER: ("Only this computer", "To try it yourself, or for students who take turns here."),
    server.NETWORK: (
        "Everyone on this network",
        "Anyone on it can read the question and the source, and submit. The connection is not encrypted.",
    ),
}
_ADDRESS = "font-size:clamp(1.3rem,3.4vw,3.2rem);font-weight:650;line-height:1.2;overflow-wrap:anywhere"
_NAMES, _CHOSEN = "practice.names", "practice.address"


def start(assignment: Assignment) -> None:
    running = server.running()
    if serving := running.pop(assignment.records, None):
        _serving(serving)
    else:
        _offer(assignment)
    _others(list(running.values()))
    if assignment.problem:
        show.warning(f"Drafts are saved, but get no feedback. {assignment.problem}")
    else:
        _hints(assignment)


def _offer(assignment: Assignment) -> None:
    captions = [caption for _, caption in _REACH.values()]
    host = st.radio("Who can open it", _REACH, format_func=lambda each: _REACH[each][0], captions=captions)
    st.button(
        "Start practice",
        f"practice.start.{host}",
        type="primary",
        icon=":material/play_arrow:",
        on_click=errors.guarded(server.start),
        args=(state.workspace(), assignment, host),
    )
    st.caption(
        "Students see the question, the source, your hints and their own drafts, and never these pages. "
        "Their estimates follow your rubric and your marks as you change them."
    )


def _serving(serving: server.PracticeServer) -> None:
    addresses = serving.addresses
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Stop practice", icon=":material/stop:", on_click=serving.close)
        reach = "on this computer only" if serving.is_local else "to everyone on this network"
        st.caption(f"Practice is open {reach}, for as long as Rubricspace runs.")
    if problem := serving.practice.queue.problem:
        show.warning(f"Students' drafts are saved, but the last one got no feedback. {problem}")
    place, address = st.container(border=True, horizontal_alignment="center"), _address(serving)
    if len(addresses) > 1:
        label = "If students cannot reach it, try another address"
        st.selectbox(label, addresses, key=_CHOSEN, width=360, persist_state="session")
    link = f'<a href="{escape(address)}" target="_blank" style="color:inherit">{escape(address)}</a>'
    place.html(f'<div style="{_ADDRESS};text-align:center">{link}</div>')
    if not serving.is_local:
        picture = io.BytesIO()
        segno.make_qr(address).save(picture, kind="png", scale=24)
        place.image(picture.getvalue(), width=400, output_format="PNG")


def _address(serving: server.PracticeServer) -> str:
    """The one that the teacher has chosen, or else the likeliest."""
    addresses, chosen = serving.addresses, str(st.session_state.get(_CHOSEN))
    return chosen if chosen in addresses else addresses[0]


def _others(running: list[server.PracticeServer]) -> None:
    for other in running:
        try:
            title = other.practice.latest().title
        except InputError:  # deleted
            other.close()
            continue
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Stop", f"practice.stop.{other.port}", on_click=other.close)
            show.caption(f"“{title}” is open too, at {other.addresses[0]}")


def _hints(assignment: Assignment) -> None:
    rubric, disclosure = assignment.rubric, provider_for(assignment).disclosure
    unhinted = [axis.name for axis in rubric.axes + rubric.misconceptions if not axis.hint]
    telling = [axis.name for axis in rubric.axes if axis.hint and not disclosure.hint(axis)]
    if unhinted:
        show.info(f"A student gets no hint yet for: {', '.join(unhinted)}.")
    if telling:
        show.info(f"These hints say the statement itself, so students do not see them: {', '.join(telling)}.")
    if unhinted or telling:
        show.link("rubric", "Write hints")


def codes(assignment: Assignment) -> None:
    st.caption(
        "A personal code opens a student's drafts on any device. Print the codes and hand them out, or let "
        "students type their name and get one at their first visit."
    )
    left, right = st.columns([5, 4], gap="large")
    with right:
        _add_students(assignment)
        if not Names(assignment).hidden:
            _change_one(assignment)
    with left:
        known = Writers(assignment.records).codes()
        rows = [(name, known[person]) for person, name in names_of(assignment).items() if person in known]
        if not rows:
            show.empty("Nobody has a code yet.")
            return
        task, serving = Task.of(assignment), server.running().get(assignment.records)
        address = _address(serving) if serving and not serving.is_local else ""
        slips = partial(wording.code_slips, task, rows, address)
        show.download("Codes to print", slips, f"{task.title} codes.html")
        if not address:
            st.caption("While practice is open to the network, the slips also show its address.")
        if Names(assignment).hidden:
            st.caption("Names are hidden, so they are only in that file.")
        else:  # without the codes, since this page may be on the projector
            show.table(pd.DataFrame({"Student": [name for name, _ in rows]}))


def _add_students(assignment: Assignment) -> None:
    def add_typed() -> None:
        names = [line for line in st.session_state[_NAMES].splitlines() if line.strip()]
        if added := list_names(assignment, names):
            show.flash(f"Added {show.count(added, 'student')}.")
        elif names:
            show.flash("Everyone on that list has a code.")
        st.session_state[_NAMES] = ""

    if lacking := len(without_code(assignment)):
        label = f"Give codes to the {show.count(lacking, 'student')} of this class"
        st.button(label, on_click=errors.guarded(list_class), args=(assignment,), type="primary")
    with st.form("practice.list", border=False):
        st.text_area("Paste a class list, one name a line", key=_NAMES, height=160)
        st.form_submit_button("Give them codes", on_click=errors.guarded(add_typed))


def _change_one(assignment: Assignment) -> None:
    def renew(person: str) -> None:
        writers.renew_code(person)
        show.flash(f"{names[person]} has a new code, and the old one opens nothing.")

    writers, names = Writers(assignment.records), names_of(assignment)
    person = st.selectbox("Look up a code", names, None, names.__getitem__, placeholder="Choose a name")
    if not person:
        return
    st.code(spaced(writers.codes().get(person, "")), language=None)
    has_drafts = any(draft.student == person for draft in assignment.drafts.all())
    with st.container(horizontal=True):
        st.button(
            "Give a new code", f"practice.renew.{person}", on_click=errors.guarded(renew), args=(person,)
        )
        if not has_drafts:
            remove = errors.guarded(partial(writers.erase, person, 0, with_name=True))
            st.button("Take off the list", f"practice.remove.{person}", on_click=remove)
