"""What passes between the panel and the server.

The panel sends a request: every command that has had no answer yet, and where the grader is. It is answered
with the outcome of each command, and with the cards of the next few students, so that it never has to wait.
"""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

import streamlit as st
from pydantic import TypeAdapter, ValidationError

from rubricspace.errors import InputError
from rubricspace.grading import second_marking
from rubricspace.grading.batch import Batch
from rubricspace.grading.holds import AHEAD_FOR, Turn
from rubricspace.grading.review import Review, review_of
from rubricspace.ui import show, state
from rubricspace.ui.grading import navigation, status, team
from rubricspace.ui.grading.panel import cards
from rubricspace.workspace import Assignment
from rubricspace.workspace.commands import Clear, Command, CountAttempts, Give, GiveSecond, Undo
from rubricspace.workspace.names import Names
from rubricspace.workspace.storage.graders import Grader

_KEY = "review.panel.{}"  # each assignment has its own, so that none is handed another's last request
_SESSION = "review.exchange"
_AHEAD_FOR = 1000 * (AHEAD_FOR - 60)  # milliseconds: the panel stops using cards well before their hold ends
_OUTCOMES = 100  # of the latest commands, repeated in each answer
_SCRIPTS = ("account", "store", "dom", "form", "sentences", "answer", "group", "keys", "panel")
_COMMANDS: dict[str, TypeAdapter[Any]] = {
    kind.__name__: TypeAdapter(kind) for kind in (Give, GiveSecond, Clear, CountAttempts, Undo)
}
# The panel works while the page reruns.
_UNFADED = '<style>[class*="st-key-review-panel"] { opacity: 1 !important }</style>'


@dataclass(frozen=True)
class _Request:
    token: str = ""
    commands: list[dict[str, Any]] = field(default_factory=list)
    at: str | None = None  # the student in view, or None for the next in the queue
    back: str | None = None
    skipped: list[str] = field(default_factory=list)
    then: Literal["", "gather", "return"] = ""
    second: bool = False  # whether it comes from second marking


@dataclass
class _Session:
    request: _Request = field(default_factory=_Request)
    outcomes: dict[str, str] = field(default_factory=dict)  # by command: why it was refused, or nothing


_REQUEST = TypeAdapter(_Request)


def _session() -> _Session:
    session: _Session = st.session_state.setdefault(_SESSION, _Session())
    return session


def receive(assignment: Assignment) -> None:
    """Carry out the panel's request, if there is a new one. Call it before anything is drawn."""
    session, sent = _session(), (st.session_state.get(_KEY.format(assignment.id)) or {}).get("request")
    if not sent or sent["token"] == session.request.token:
        return
    request, outcomes, refused = _REQUEST.validate_python(sent), session.outcomes, False
    session.request, at, author = request, request.at, state.grader().author
    for command in request.commands:
        last = state.assignment().marks.last_of(author) if command["type"] == "Undo" else None
        if command["id"] not in outcomes:
            outcomes[command["id"]] = _outcome(assignment, command | {"author": author})
        if (
            last
            and len(last.keys) == 1
            and (last.kind == "second") == request.second
            and not outcomes[command["id"]]
        ):
            at = last.keys[0]
        refused |= bool(outcomes[command["id"]])
    if request.second:
        session.request = replace(request, at=at)
        return
    navigation.choose(at)
    if request.then == "gather" and at:
        current = state.assignment()
        review = review_of(current, current)
        key, *alike = review.alike(current.counted(at))
        navigation.open_group([key, *team.free_groups(review, [alike])[0]], "The most similar answers")
    elif request.then == "return" and not refused:
        navigation.close_group()


def _outcome(assignment: Assignment, command: dict[str, Any]) -> str:
    try:
        assignment.apply(_with_names(_COMMANDS[command["type"]].validate_python(command)))
    except InputError as refusal:
        return str(refusal)
    except ValidationError:
        return "The page was out of date. Look at the mark, and save it again."
    return ""


def _with_names(command: Command) -> Command:
    """A comment that was edited while names were hidden reaches its student with the name, and no dots."""
    if not isinstance(command, Give):
        return command
    current, edits = state.assignment(), []
    names = Names(current)
    for edit in command.edits:
        key, comment = edit.seen.key, edit.comment
        if comment and key in current.attempts.index and (mark := current.marks.get(key)):
            comment = names.unmasked(key, comment, mark.comment)
        edits.append(replace(edit, comment=comment))
    return replace(command, edits=tuple(edits))


def draw_one(review: Review, on_paper: str | None = None) -> bool:
    """The student in the address, or else the first in the queue who is free. Says whether there is one.

    Saving the answer `on_paper` leads back to its student's paper, and not on through the queue.
    """
    a, grader, request = review.assignment, state.grader(), _request(second=False)
    own, wanted = review.in_section(grader.section), _student(a, navigation.opened())
    queue = review.queue.index[review.queue.index.isin(own)].tolist()
    turn = team.turn(a, grader, _in_turn(a, queue, request), wanted, second=False)
    navigation.point_at(turn.at)
    if wanted and turn.at != wanted:
        st.toast(show.plain(f"{review.names.label(wanted)} is with {team.who(turn.taken[wanted], grader)}."))
    keys = filter(None, {turn.at, *turn.ahead, _student(a, request.back)})
    whose = f" in {grader.section}" * (len(own) < len(a.answers))
    finished = f"✓ Every answer{whose} is marked: {show.count(len(own), 'mark')} saved."
    students = {key: cards.student(review, key) for key in keys}
    _draw_turn(review, grader, turn, queue, finished, students=students, on_paper=_student(a, on_paper))
    return turn.at is not None


def draw_second(review: Review) -> bool:
    """The same for second marking. The address never names its answers: a reload would show their marks."""
    a, grader, request = review.assignment, state.grader(), _request(second=True)
    sample, wanted = second_marking.still_to_mark(a), _student(a, request.at)
    queue = second_marking.queue_for(sample, grader.name, review.in_section(grader.section))
    if wanted and not second_marking.can_mark(a, a.counted(wanted), grader.name):
        wanted = None
    turn = team.turn(a, grader, _in_turn(a, queue, request), wanted, second=True)
    _session().request = replace(request, at=turn.at)
    own = f" Another grader has yet to check {len(sample):,} of yours."
    finished = f"✓ No answer waits for a second mark from you.{own * bool(sample)}"
    students = {key: cards.blind_student(review, key) for key in filter(None, [turn.at, *turn.ahead])}
    _draw_turn(
        review,
        grader,
        turn,
        queue,
        finished,
        students=students,
        second=True,
        blind={*queue, *map(a.counted, students)},
    )
    return turn.at is not None


def _request(*, second: bool) -> _Request:
    """The last request, without its place in the queue if that is the other queue."""
    request = _session().request
    return request if request.second == second else _Request(request.token, second=second)


def _student(assignment: Assignment, key: str | None) -> str | None:
    return assignment.student_of(key) if key is not None and key in assignment.attempts.index else None


def _in_turn(assignment: Assignment, queue: list[str], request: _Request) -> list[str]:
    """The queue's students, with those who were skipped last."""
    skipped = {_student(assignment, key): place for place, key in enumerate(request.skipped)}
    return sorted(map(assignment.student_of, queue), key=lambda student: skipped.get(student, -1))


def _draw_turn(
    review: Review, grader: Grader, turn: Turn, queue: list[str], finished: str, **more: Any
) -> None:
    holders = {key: team.who(tab, grader) for key, tab in turn.taken.items()}
    elsewhere = ""
    if queue and turn.at is None:
        names = sorted({holders.get(review.assignment.student_of(key), "another grader") for key in queue})
        elsewhere = f"What is left is with {' and '.join(names)}. An answer that they leave will appear here."
    held = {key: holders[key] for key in more["students"] if key in holders}
    _draw(
        review,
        grader,
        at=turn.at,
        ahead=turn.ahead,
        finished=finished,
        elsewhere=elsewhere,
        held=held,
        **more,
    )


def draw_group(batch: Batch) -> None:
    _draw(batch.review, state.grader(), at=navigation.opened(), group=cards.group(batch))


def _draw(review: Review, grader: Grader, blind: Container[str] = (), **content: Any) -> None:
    """Nothing that is sent tells of the marks of the `blind` answers."""
    a, session = review.assignment, _session()
    last = a.marks.last_of(grader.author)
    data = {
        "assignment": a.id,
        "hidden": review.names.hidden,
        "uploads": [upload.number for upload in a.uploads.list()],
        "answered": session.request.token,
        "outcomes": dict(list(session.outcomes.items())[-_OUTCOMES - len(session.request.commands) :]),
        "undo": last and {"id": last.id, "what": status.undone(review, last)},
        "criteria": cards.criteria(review),
        "scale": cards.scale(review),
        "comments": review.comments(but=blind),
        "ahead_for": _AHEAD_FOR,
        **content,
    }
    st.components.v2.component("marking_panel", **_assets())(
        key=_KEY.format(a.id), data=data, on_request_change=lambda: None
    )
    st.html(_UNFADED)


@cache
def _assets() -> dict[str, Any]:
    here = Path(__file__).parent
    script = "\n".join((here / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    return {"js": script, "css": (here / "panel.css").read_text("utf-8")}
