"""What passes between the panel and the server.

The panel sends a request: every command that has had no answer yet, and where the grader is. It is answered
with the outcome of each command, and with the cards of the next few students, so that it never has to wait.
"""

from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

import streamlit as st
from pydantic import TypeAdapter, ValidationError

from rubricspace.errors import InputError
from rubricspace.grading.batch import Batch
from rubricspace.grading.review import Review, review_of
from rubricspace.ui import state
from rubricspace.ui.grading import navigation, status
from rubricspace.ui.grading.panel import cards
from rubricspace.workspace import Assignment
from rubricspace.workspace.commands import Clear, Command, CountAttempts, Give, Undo
from rubricspace.workspace.names import Names

KEY, _SESSION = "review.panel", "review.exchange"
_AHEAD = 3  # students
_OUTCOMES = 100  # of the latest commands, repeated in each answer
_SCRIPTS = ("account", "store", "dom", "form", "sentences", "answer", "group", "keys", "panel")
_COMMANDS: dict[str, TypeAdapter[Any]] = {
    kind.__name__: TypeAdapter(kind) for kind in (Give, Clear, CountAttempts, Undo)
}
_UNFADED = "<style>.st-key-review-panel { opacity: 1 !important }</style>"  # it works while the page reruns


@dataclass(frozen=True)
class _Request:
    token: str = ""
    commands: list[dict[str, Any]] = field(default_factory=list)
    at: str | None = None  # the student in view, or None for the next in the queue
    back: str | None = None
    skipped: list[str] = field(default_factory=list)
    then: Literal["", "gather", "return"] = ""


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
    session, sent = _session(), (st.session_state.get(KEY) or {}).get("request")
    if not sent or sent["token"] == session.request.token:
        return
    request, outcomes, refused = _REQUEST.validate_python(sent), session.outcomes, False
    session.request, at = request, request.at
    for command in request.commands:
        last = state.assignment().marks.last if command["type"] == "Undo" else None
        if command["id"] not in outcomes:
            outcomes[command["id"]] = _outcome(assignment, command)
        if last and len(last.keys) == 1 and not outcomes[command["id"]]:
            at = last.keys[0]
        refused |= bool(outcomes[command["id"]])
    navigation.point_at(at)
    if request.then == "gather" and at:
        current = state.assignment()
        key = next(key for key in current.attempts_with(at) if key in current.answers.index)
        navigation.open_group(review_of(current, current).alike(key), "The most similar answers")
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


def draw_one(review: Review) -> bool:
    """The student in the address, or else the first in the queue. Says whether there is one."""
    a, request = review.assignment, _session().request

    def student(key: str | None) -> list[str]:
        return a.attempts_with(key)[:1] if key is not None and key in a.attempts.index else []

    skipped = [key for each in request.skipped for key in student(each)]
    waiting = [a.attempts_with(key)[0] for key in review.queue.index[: len(skipped) + _AHEAD + 1]]
    unmarked = [key for key in skipped if any(other in review.queue.index for other in a.attempts_with(key))]
    order = [*(key for key in waiting if key not in skipped), *unmarked][: _AHEAD + 1]
    at = next(iter([*student(navigation.opened()), *order]), None)
    navigation.point_at(at)
    students = {key: cards.student(review, key) for key in {*student(at), *order, *student(request.back)}}
    _draw(review, at=at, order=order, students=students)
    return at is not None


def draw_group(batch: Batch) -> None:
    _draw(batch.review, at=navigation.opened(), group=cards.group(batch))


def _draw(review: Review, **content: Any) -> None:
    a, session = review.assignment, _session()
    data = content | {
        "assignment": a.id,
        "hidden": review.names.hidden,
        "uploads": [upload.number for upload in a.uploads.list()],
        "answered": session.request.token,
        "outcomes": dict(list(session.outcomes.items())[-_OUTCOMES - len(session.request.commands) :]),
        "undo": a.marks.last and {"id": a.marks.last.id, "what": status.undone(review)},
        "criteria": cards.criteria(review),
        "scale": cards.scale(review),
        "comments": review.comments,
        "students_in_all": len(a.answers),
    }
    st.components.v2.component("marking_panel", **_assets())(
        key=KEY, data=data, on_request_change=lambda: None
    )
    st.html(_UNFADED)


@cache
def _assets() -> dict[str, Any]:
    here = Path(__file__).parent
    script = "\n".join((here / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    return {"js": script, "css": (here / "panel.css").read_text("utf-8")}
