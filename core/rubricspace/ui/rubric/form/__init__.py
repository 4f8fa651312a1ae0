"""Boxes that keep what is typed until it is saved, and send it as a command on one field.

A request holds every command that has had no answer.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from pydantic import TypeAdapter

from rubricspace.errors import InputError
from rubricspace.rubric import Rubric
from rubricspace.studies.design.edits import Gone
from rubricspace.ui import show
from rubricspace.workspace.rubric_commands import Conflict, Type
from rubricspace.workspace.rubric_fields import Field

_KEY, _OUTCOMES = "rubric.form.", "rubric.outcomes"
_REPEATED = 30  # of the latest outcomes
_TYPE = TypeAdapter(Type)
# A form works while the page reruns, and the button that made it rerun pulses.
_STYLE = """<style>
[class*="st-key-rubric-form-"] { opacity: 1 !important }
.stButton button[aria-busy] { cursor: progress; opacity: 0.4; animation: rubric-busy 0.6s infinite alternate }
@keyframes rubric-busy { to { opacity: 0.8 } }
@media (prefers-reduced-motion) { .stButton button[aria-busy] { animation: none } }
</style>"""


@dataclass(frozen=True)
class Box:
    name: str  # of its `Field`
    label: str
    kind: str = "text"  # or "line", "title", "number", "levels", "radio" or "select"
    placeholder: str = ""
    note: str = ""
    options: Sequence[tuple[str, ...]] = ()  # value, label and caption; for levels, those to start from
    rows: int = 1
    folded: str = ""  # the title under which it is out of sight until asked for
    takes_focus: bool = False  # when it first appears, with its text selected


def style() -> None:
    st.html(_STYLE)


def receive(apply: Callable[[Type], None]) -> None:
    """Carry out the commands that have come and are not yet answered."""
    outcomes = st.session_state.setdefault(_OUTCOMES, {})
    requests = [_request(str(key)) for key in list(st.session_state) if str(key).startswith(_KEY)]
    for request in sorted(filter(None, requests), key=lambda request: request["time"]):
        for command in map(_TYPE.validate_python, request["commands"]):
            if command.id not in outcomes:
                outcomes[command.id] = command.field, _outcome(apply, command)


def _request(key: str) -> dict[str, Any]:
    return (st.session_state.get(key) or {}).get("request") or {}


def _outcome(apply: Callable[[Type], None], command: Type) -> dict[str, Any]:
    try:
        apply(command)
    except Gone as refusal:  # its box is about to go too
        show.flash(f"{refusal} You wrote: {command.text}", failed=True)
    except InputError as refusal:
        return {"why": str(refusal), "conflict": isinstance(refusal, Conflict)}
    return {}


def draw(
    assignment: str, rubric: Rubric, boxes: Sequence[Box], criterion: str, on_request: Callable[[], None]
) -> None:
    key = _KEY + f"{assignment}.{criterion}.{boxes[0].name}".encode().hex()
    fields = [Field(box.name, criterion) for box in boxes]
    asked = {command["id"] for command in _request(key).get("commands", ())}
    outcomes = st.session_state.get(_OUTCOMES, {})
    # Only the forms that a command concerns get new data, so the browser leaves the others alone.
    own = [id for id, (field, _) in outcomes.items() if field in fields][-_REPEATED:]
    data = {
        "assignment": assignment,
        "criterion": criterion,
        "boxes": [
            vars(box) | {"value": field.text(rubric)} for box, field in zip(boxes, fields, strict=True)
        ],
        "outcomes": {id: outcomes[id][1] for id in sorted({*own, *asked} & outcomes.keys())},
        "asked": _request(key).get("time"),
    }
    st.components.v2.component("rubric_form", **_assets())(key=key, data=data, on_request_change=on_request)


@cache
def _assets() -> dict[str, Any]:
    here = Path(__file__).parent
    scripts = [
        here.parents[1] / "grading" / "panel" / "dom.js",
        *(here / f"{name}.js" for name in ("store", "type_ahead", "boxes", "form")),
    ]
    return {
        "js": "\n".join(path.read_text("utf-8") for path in scripts),
        "css": (here / "form.css").read_text("utf-8"),
    }
