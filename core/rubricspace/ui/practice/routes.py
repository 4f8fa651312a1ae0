"""What the practice server answers: a plain page, and six calls that it makes. It has no teacher's pages.

The page is not Streamlit's, which would hold a connection and run a script for each student of a hall, and
forget their input with the connection.
"""

import asyncio
import gzip
import hashlib
import json
import sys
import traceback
from collections.abc import Awaitable, Callable
from functools import cache, lru_cache
from typing import Any

from pydantic import BaseModel, Field, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from rubricspace import cohesion
from rubricspace.errors import InputError
from rubricspace.practice.feedback import Task
from rubricspace.practice.queue import FeedbackQueue, Result, Standing
from rubricspace.practice.submissions import MAX_CHARACTERS, PAUSE, DraftInbox, spaced
from rubricspace.ui import access
from rubricspace.ui.practice import wording
from rubricspace.ui.writing import maps
from rubricspace.workspace import Assignment, Workspace
from rubricspace.workspace.storage.database import Deleted, Records
from rubricspace.workspace.storage.drafts import Refused
from rubricspace.workspace.storage.writers import Visit

HEARTBEAT = 6.0  # seconds between an idle page's calls
# Codes are tried one at a time, and a wrong one holds the turn this long. Nobody is locked out, and an hour
# of guessing at 300 codes, from any number of addresses, finds one with a chance of 1 in 30,000.
WRONG_CODE_SECONDS = 0.05
_MAX_BYTES = 2**18
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
Reply = dict[str, Any]


class Call(BaseModel):
    assignment: str = ""  # that the page was opened for. Another may be served at its address by now.
    token: str = Field("", pattern="^([0-9a-f]{32})?$")
    name: str = ""
    code: str = ""
    own_device: bool = False
    is_namesake: bool = False
    command: str = Field("", max_length=64)
    text: str = ""
    task: str = ""  # the stamps of what the page shows, which need not be sent again
    feedback: str = ""
    opening: bool = False  # its box is not filled yet


class Practice:
    """One assignment, as it is at each moment, for the students who call."""

    def __init__(self, workspace: Workspace, assignment: str) -> None:
        self._workspace, self._id, self.is_closed = workspace, assignment, False
        self._inbox = DraftInbox(Records(workspace.database, assignment))
        self.queue, self._turn = FeedbackQueue(self.latest), asyncio.Lock()

    def latest(self) -> Assignment:
        return self._workspace.open(self._id)

    def app(self, host: str) -> Starlette:
        in_thread = {"state": self._state, "begin": self._begin, "draft": self._draft}
        in_thread |= {"keep": self._keep, "leave": self._leave}
        calls = {name: _threaded(action) for name, action in in_thread.items()} | {"enter": self._enter}
        routes = [
            Route(f"/api/{name}", self._route(name, each), methods=["POST"]) for name, each in calls.items()
        ]
        guard = Middleware(access.OwnSiteOnly, served=host)
        return Starlette(routes=[*routes, Route("/{name:path}", _file)], middleware=[guard])

    def _route(self, name: str, action: Callable[[Call], Awaitable[Reply]]) -> Callable[..., Any]:
        async def respond(request: Request) -> Response:
            try:
                call = Call.model_validate_json(await _body(request))
                if call.assignment not in ("", self._id) or (
                    self.is_closed and name not in ("keep", "leave")
                ):
                    raise Refused("closed")
                if not call.token and name != "state":
                    raise Refused("signed_out")
                reply = await action(call)
            except (ValidationError, ClientDisconnect):
                return JSONResponse({"refused": "failed"}, 400)
            except Exception as error:
                reply = {"refused": _refusal(error)}
            return JSONResponse(reply, headers={"Cache-Control": "no-store"})

        return respond

    def _begin(self, call: Call) -> Reply:
        visit = self._inbox.begin(
            call.token, call.name, own_device=call.own_device, is_namesake=call.is_namesake
        )
        return {"writer": visit.writer, "code": spaced(visit.code)}

    async def _enter(self, call: Call) -> Reply:
        writer = await run_in_threadpool(self._inbox.writer_of, call.code)
        async with self._turn:  # a right code waits too, or a guesser would not wait for the wrong ones
            if writer is None:
                await asyncio.sleep(WRONG_CODE_SECONDS)
                raise Refused("wrong_code")
        await run_in_threadpool(self._inbox.sign_in, call.token, writer, own_device=call.own_device)
        return {"writer": writer}

    def _draft(self, call: Call) -> Reply:
        """It is queued only once it is saved."""
        assignment = self.latest()
        self._inbox.submit(call.token, call.command, call.text, assignment.version)
        visit = self._inbox.visit(call.token)
        self.queue.standing(visit.person, visit.drafts, assignment.revision)
        return {}

    def _keep(self, call: Call) -> Reply:
        self._inbox.keep(call.token, call.text)
        return {}

    def _leave(self, call: Call) -> Reply:
        self._inbox.sign_out(call.token)
        return {}

    def _state(self, call: Call) -> Reply:
        assignment = self.latest()
        task = _task(self._id, Task.of(assignment))
        reply: Reply = {"wait": HEARTBEAT} | ({"task": task} if call.task != task["stamp"] else {})
        if call.token and (visit := self._inbox.find(call.token)):
            standing = self.queue.standing(visit.person, visit.drafts, assignment.revision)
            reply["student"] = _student(call, visit, standing, task["say"])
            if standing.place is not None or standing.is_outdated:
                ahead = len(self.queue) + 5 if standing.place is None else standing.place
                reply["wait"] = min(0.4 + 0.1 * ahead, HEARTBEAT)
        return reply


def _student(call: Call, visit: Visit, standing: Standing, say: dict[str, str]) -> Reply:
    status = [say["saved"].format(number=len(visit.drafts))] if visit.drafts else []
    if standing.place is not None:
        status.append(say["place"].format(place=standing.place) if standing.place else say["reading"])
    elif standing.is_outdated or standing.has_failed:
        status.append(say["no_feedback" if standing.has_failed else "updating"])
    found: Reply = {"name": visit.name, "drafts": len(visit.drafts), "status": " ".join(status)}
    found["is_waiting"] = standing.place is not None
    if call.opening:
        found["text"] = "".join(visit.drafts[-1:]) if visit.unsent is None else visit.unsent
    stamp = f"{standing.result.id} {len(visit.drafts)}" if standing.result else ""
    if stamp != call.feedback:
        found["feedback"] = {"stamp": stamp} | (_feedback(standing.result, visit) if standing.result else {})
    return found


def _feedback(result: Result, visit: Visit) -> Reply:
    feedback, speak = result.feedback, result.feedback.task.language
    drafts = visit.drafts[: len(visit.drafts) - visit.drafts[::-1].index(feedback.text)]
    parts = [
        {
            "name": name,
            "advice": wording.map_advice(shown, speak),
            "data": maps.map_data(shown, speak) if shown.concepts else None,
        }
        for name, shown in maps.parts_of(feedback.concept_map, cohesion.phrases(speak)).items()
    ]
    return {"html": wording.feedback_html(feedback, drafts, result.estimates), "maps": parts}


@lru_cache(maxsize=8)
def _task(assignment: str, task: Task) -> Reply:
    say = wording.task_phrases(task)
    pause, stamp = PAUSE.total_seconds() * 1000, hashlib.sha256(json.dumps(say).encode()).hexdigest()
    return {"assignment": assignment, "say": say, "pause": pause, "limit": MAX_CHARACTERS, "stamp": stamp}


def _threaded(action: Callable[[Call], Reply]) -> Callable[[Call], Awaitable[Reply]]:
    return lambda call: run_in_threadpool(action, call)


async def _body(request: Request) -> bytes:
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > _MAX_BYTES:
            raise Refused("too_long")
    return body


def _refusal(error: Exception) -> str:
    """The key of a phrase. A fault's cause may name a file, so it goes to the terminal alone."""
    if isinstance(error, Refused | Deleted):
        return str(error) if isinstance(error, Refused) else "closed"
    if isinstance(error, InputError):
        print(error, file=sys.stderr, flush=True)
    else:
        traceback.print_exception(error, file=sys.stderr)
    return "failed"


@cache
def _files() -> dict[str, tuple[bytes, str]]:
    """By name, each compressed and with its tag."""
    texts = {
        path.name: path.read_text("utf-8") for path in wording.PAGE.iterdir() if path.suffix[1:] in _TYPES
    }
    texts |= {f"map.{kind}": text for kind, text in maps.assets().items()}
    packed = {name: gzip.compress(text.encode(), mtime=0) for name, text in texts.items()}
    return {name: (content, f'"{hashlib.sha256(content).hexdigest()}"') for name, content in packed.items()}


async def _file(request: Request) -> Response:
    name = request.path_params["name"] or "index.html"
    if name not in _files():
        wants_page = "text/html" in request.headers.get("accept", "")
        return RedirectResponse("/", 303) if wants_page else PlainTextResponse("Not found", 404)
    content, tag = _files()[name]
    headers = {"ETag": tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if request.headers.get("if-none-match") == tag:
        return Response(None, 304, headers)
    if "gzip" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"] = "gzip"
    else:
        content = gzip.decompress(content)
    return Response(content, headers=headers, media_type=_TYPES[name.rpartition(".")[2]])
