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
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, partial
from importlib import import_module
from typing import Any, TypeVar

from pydantic import BaseModel, Field, ValidationError
from starlette.applications import Starlette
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
_A_PLACE = 0.1  # more seconds between calls, for each student ahead in the queue
_MAX_BYTES = 2**18
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
Reply = dict[str, Any]
_Given = TypeVar("_Given")
_Found = TypeVar("_Found")


class Call(BaseModel):
    assignment: str = ""  # that the page was opened for. Another may be served at its address by now.
    token: str = Field(default="", pattern="^([0-9a-f]{32})?$")
    name: str = ""
    code: str = ""
    own_device: bool = False
    is_namesake: bool = False
    command: str = Field(default="", max_length=64)
    text: str = ""
    task: str = ""  # the stamps of what the page shows, which need not be sent again
    feedback: str = ""
    opening: bool = False  # its box is not filled yet


class Practice:
    """One assignment, as it is at each moment, for the students who call.

    One thread answers them all in turn. Many would lock each other out of the workspace, and leave the queue
    no time to give feedback.
    """

    def __init__(self, workspace: Workspace, assignment: str) -> None:
        self._workspace, self._id, self.is_closed = workspace, assignment, False
        self._inbox, self.queue = (
            DraftInbox(Records(workspace.database, assignment)),
            FeedbackQueue(self.latest),
        )
        self._thread, self._code_check = ThreadPoolExecutor(1, "practice calls"), asyncio.Lock()
        self._task = _task(assignment, Task.of(self.latest()))
        self._queued: dict[str, Visit] = {}  # by token, so that asking for one's place reads no file

    def latest(self) -> Assignment:
        return self._workspace.open(self._id)

    def start(self) -> None:
        self.queue.start()
        self._thread.submit(import_module, "pyvis.network")  # slow, and needed for the first map

    def app(self, host: str) -> Starlette:
        routes = [Route("/api/{action}", self._respond, methods=["POST"]), Route("/{name:path}", _file)]
        return Starlette(routes=routes, middleware=[Middleware(access.OwnSiteOnly, served=host)])

    async def _respond(self, request: Request) -> Response:
        call, action = Call(), request.path_params["action"]
        try:
            call = Call.model_validate_json(await _body(request))
            reply = await self._answer(action, call)
        except (ValidationError, ClientDisconnect):
            return JSONResponse({"refused": "failed"}, 400)
        except Exception as error:
            reply = {"refused": _refusal(error)}
        if action == "state" and call.assignment in ("", self._id) and call.task != self._task["stamp"]:
            reply["task"] = self._task  # with a refusal too, which a new page needs the words for
        return JSONResponse(reply, headers={"Cache-Control": "no-store"})

    async def _answer(self, action: str, call: Call) -> Reply:
        if call.assignment not in ("", self._id) or (self.is_closed and action not in ("keep", "leave")):
            raise Refused("closed")
        if action == "state":
            return self._place(call) or await self._in_turn(self._state, call)
        if not call.token:
            raise Refused("signed_out")
        if action == "enter":
            return await self._enter(call)
        self._queued.pop(call.token, None)
        if action == "draft":
            with self.queue.saving():
                return await self._in_turn(self._draft, call)
        actions = {"begin": self._begin, "keep": self._keep, "leave": self._leave}
        return await self._in_turn(actions[action], call) if action in actions else {"refused": "failed"}

    def _in_turn(self, action: Callable[[_Given], _Found], given: _Given) -> Awaitable[_Found]:
        return asyncio.wrap_future(self._thread.submit(action, given))

    def _begin(self, call: Call) -> Reply:
        visit = self._inbox.begin(
            call.token, call.name, own_device=call.own_device, is_namesake=call.is_namesake
        )
        return {"writer": visit.writer, "code": spaced(visit.code)}

    async def _enter(self, call: Call) -> Reply:
        writer = await self._in_turn(self._inbox.writer_of, call.code)
        async with self._code_check:  # a right code waits too, or a guesser would not wait for the wrong ones
            if writer is None:
                await asyncio.sleep(WRONG_CODE_SECONDS)
                raise Refused("wrong_code")
        await self._in_turn(partial(self._inbox.sign_in, call.token, own_device=call.own_device), writer)
        return {"writer": writer}

    def _draft(self, call: Call) -> Reply:
        """It is queued only once it is saved."""
        assignment = self.latest()
        self._inbox.submit(call.token, call.command, call.text, assignment.version)
        self._standing(call.token, self._inbox.visit(call.token), assignment)
        return {}

    def _keep(self, call: Call) -> Reply:
        self._inbox.keep(call.token, call.text)
        return {}

    def _leave(self, call: Call) -> Reply:
        self._inbox.sign_out(call.token)
        return {}

    def _place(self, call: Call) -> Reply | None:
        """The state of a student who is still in the queue."""
        visit = None if call.opening else self._queued.get(call.token)
        if visit and (place := self.queue.place_of(visit.person)) is not None:
            return self._status(visit, Standing(place=place))
        return None

    def _state(self, call: Call) -> Reply:
        assignment = self.latest()
        self._task = _task(self._id, Task.of(assignment))
        self._queued.pop(call.token, None)
        if not (visit := call.token and self._inbox.find(call.token)):
            return {"wait": HEARTBEAT}
        standing = self._standing(call.token, visit, assignment)
        reply, result = self._status(visit, standing), standing.result
        if call.opening:
            reply["student"]["text"] = "".join(visit.drafts[-1:]) if visit.unsent is None else visit.unsent
        if call.feedback != (stamp := f"{result.id} {len(visit.drafts)}" if result else ""):
            reply["student"]["feedback"] = {"stamp": stamp} | (_feedback(result, visit) if result else {})
        return reply

    def _standing(self, token: str, visit: Visit, assignment: Assignment) -> Standing:
        standing = self.queue.standing(visit.person, visit.drafts, assignment.revision)
        if standing.place is not None:
            self._queued[token] = visit
        return standing

    def _status(self, visit: Visit, standing: Standing) -> Reply:
        """What to tell the student, and the seconds until their page should ask again."""
        say, place, wait = self._task["say"], standing.place, HEARTBEAT
        status = [say["saved"].format(number=len(visit.drafts))] if visit.drafts else []
        if place is not None:
            status.append(say["place"].format(place=place) if place else say["reading"])
            wait = 0.5 + _A_PLACE * place
        elif standing.is_outdated:
            status.append(say["updating"])
            wait = 1 + _A_PLACE * len(self.queue)
        elif standing.has_failed:
            status.append(say["no_feedback"])
        student = {"name": visit.name, "drafts": len(visit.drafts), "status": " ".join(status)}
        return {"wait": min(wait, HEARTBEAT), "student": student | {"is_waiting": place is not None}}


def _feedback(result: Result, visit: Visit) -> Reply:
    feedback, speak = result.feedback, result.feedback.task.language
    drafts = visit.drafts[: len(visit.drafts) - visit.drafts[::-1].index(feedback.text)]
    parts = [
        {
            "name": name,
            "advice": maps.advice_on(feedback.concept_map, shown, speak, feedback.astray),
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
