"""The grader at this browser: their name, their section, and the answers that their tab holds."""

from collections.abc import Sequence

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from rubricspace.grading.holds import Holds, Tab, Turn, holds_in
from rubricspace.grading.recalibration import Recalibration, team_recalibration
from rubricspace.grading.review import Review
from rubricspace.ui import access, errors, show, state
from rubricspace.workspace import Assignment
from rubricspace.workspace.storage.graders import MAX_NAME, Grader, authors_of, name_of

CHOSEN = "review.chosen"  # the answer that the grader opened on purpose
_STARTED, _SECTION = "shell.marking_alone", "review.section"
_EVERYONE = "All sections"


def _holds() -> Holds:
    return holds_in(state.workspace().path)


def _tab_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def _tab(grader: Grader) -> Tab:
    id_, server = _tab_id(), runtime.get_instance()
    return Tab(id_, grader.browser, grader.name, lambda: server.is_active_session(id_))


def leave() -> None:
    """Give back what this tab holds."""
    _holds().release(_tab_id())
    st.session_state.pop(CHOSEN, None)


def turn(
    assignment: Assignment, grader: Grader, students: Sequence[str], wanted: str | None, *, second: bool
) -> Turn:
    """This tab's share of the students who are waiting, each known by the key of their first attempt."""
    chosen = st.session_state.get(CHOSEN)
    insist = not second and wanted is not None and chosen in assignment.attempts_with(wanted)
    return _holds().hand_out(
        _tab(grader), (assignment.id, second), lambda: _unchanged(assignment, students), wanted, insist=insist
    )


def free_groups(review: Review, groups: Sequence[Sequence[str]]) -> list[list[str]]:
    """The groups without what other tabs hold or lies outside the grader's section."""
    a, grader = review.assignment, state.grader()
    taken, own = _holds().taken(_tab(grader), (a.id, False)), review.in_section(grader.section)
    return [[key for key in keys if key in own and a.student_of(key) not in taken] for keys in groups]


def hold_group(assignment: Assignment, keys: Sequence[str]) -> list[str]:
    students = {assignment.student_of(key): key for key in keys}
    held = _holds().hand_out_group(
        _tab(state.grader()), (assignment.id, False), lambda: _unchanged(assignment, list(students))
    )
    return [students[student] for student in held]


def _unchanged(assignment: Assignment, students: Sequence[str]) -> Sequence[str]:
    """Without those whom someone has marked since this snapshot was taken."""
    keys = assignment.marks.changed_since()
    changed = {assignment.student_of(key) for key in keys if key in assignment.attempts.index}
    return [student for student in students if student not in changed] if changed else students


def who(tab: Tab, grader: Grader) -> str:
    return "another tab of yours" if tab.browser == grader.browser else tab.name or "another grader"


def recalibration(assignment: Assignment) -> Recalibration:
    if _holds().arrive(_tab(state.grader())):
        return team_recalibration(assignment.records)
    own: Recalibration = st.session_state.setdefault("review.recalibration", Recalibration())
    return own


def admit(assignment: Assignment) -> bool:
    """Ask for a name once there is a sign of someone else, and say whether the grader may mark.

    Whoever began alone may go on while they are asked, so that no key of theirs is lost. Anyone who joins
    gives a name first, so two people never mark under none.
    """
    place, grader = st.container(), state.grader()
    present = _holds().arrive(_tab(grader))
    if grader.name:
        return True
    # On a server that only its own computer can reach, an earlier browser was most likely the same person's.
    earlier = authors_of(assignment.records) - {grader.author}
    if not (present or any(map(name_of, earlier)) or (earlier and access.is_shared())):
        st.session_state[_STARTED] = True
        return True
    with place, st.container(border=True):
        ask_name("Someone else marks here too. Give your name once, so that each mark says who gave it.")
    return _STARTED in st.session_state


def ask_name(why: str, key: str = "review.name") -> None:
    grader = state.grader()
    save = errors.guarded(lambda: grader.give_name(st.session_state[key]))
    with st.form(f"{key}.form", border=False), st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(why, width="content")
        st.text_input(
            "Your name",
            grader.name,
            MAX_NAME,
            key,
            placeholder="Your name",
            label_visibility="collapsed",
            width=220,
        )
        st.form_submit_button("Use this name", type="primary", on_click=save)


def choose_section(review: Review) -> None:
    """The section to keep to, if the class has several."""
    grader = state.grader()
    if sections := sorted(set(review.sections.unique()) - {""}):
        st.session_state[_SECTION] = grader.section if grader.section in sections else ""
        st.selectbox(
            "Section",
            ["", *sections],
            format_func=lambda section: section or _EVERYONE,
            key=_SECTION,
            on_change=errors.guarded(_keep_to_section),
            label_visibility="collapsed",
            width=190,
        )


def rename() -> None:
    """The grader's name, if they gave one, and a way to change it."""
    grader = state.grader()
    if grader.name:
        with st.popover(show.plain(grader.name), icon=":material/person:", key=f"review.me.{grader.name}"):
            ask_name("Marks already given keep the name that they have.", "review.rename")


def _keep_to_section() -> None:
    state.grader().keep_to(st.session_state[_SECTION])
    st.query_params.pop("answer", None)
