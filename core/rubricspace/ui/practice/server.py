"""The practice server: one page for one assignment, in a process that never loads the instructor's app."""

import re
import secrets
import sys
from functools import partial

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rubricspace.practice.feedback import FeedbackProvider
from rubricspace.practice.submissions import DraftInbox
from rubricspace.ui import access, server, show
from rubricspace.ui.practice import student
from rubricspace.ui.sidebar import DARKER_CAPTIONS, ICON
from rubricspace.workspace import Assignment

COOKIE = "rubricspace-student"
_TOKEN = re.compile("[0-9a-f]{64}")
_NEEDED = re.compile(r"/|/static/.*|/favicon\.\w+|/_stcore/(health|host-config|stream|bidi-components/.*)")
_REMEMBERED = 90 * 24 * 3600  # seconds, on a student's own device
_SETTINGS = {"server.maxMessageSize": 4, "client.toolbarMode": "minimal"}  # megabytes; no English menu


def serve(assignment: Assignment, *, host: str, port: int | None, browser: bool) -> None:
    """Serve the rubric as it is now, until stopped."""
    provider, inbox = FeedbackProvider(assignment), DraftInbox(assignment.drafts, assignment.version)
    provider.feedback("Warm up. The first student should not wait for the tagger to load.")

    def main() -> None:
        st.set_page_config(page_title=provider.task.title, page_icon=ICON)
        st.html(DARKER_CAPTIONS)
        st.space("small")  # this page has no header bar to keep its title off the edge
        token = st.context.cookies.get(COOKIE, "")
        if _TOKEN.fullmatch(token):
            submit = partial(inbox.submit, token, st.context.ip_address or "")
            student.draw(provider, inbox.drafts(token), submit, served=True)
        else:
            show.error(student.phrases(provider.task.language)["no_cookie"])

    def report(error: Exception) -> bool:
        """The cause may name a file or quote the rubric, so it goes to the terminal alone."""
        print(error, file=sys.stderr, flush=True)
        show.error(student.phrases(provider.task.language)["failed"])
        return True

    guards = [Middleware(access.OwnSiteOnly), Middleware(StudentRoutesOnly)]
    app = st.App(main, middleware=guards, lifespan=server.announce, on_script_error=report)
    server.launch(app, host=host, port=port, browser=browser, **_SETTINGS)


class StudentRoutesOnly:
    """Lets through only what the one page needs, and gives each browser a token that scripts cannot read."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_token(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Set-Cookie", _cookie(secrets.token_hex(32)))
            await send(message)

        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        token, request = HTTPConnection(scope).cookies.get(COOKIE, ""), (scope["method"], scope["path"])
        known = _TOKEN.fullmatch(token)
        if request == ("POST", student.LEAVE):
            await RedirectResponse("/", 303)(scope, receive, send_with_token)
        elif request == ("GET", student.REMEMBER) and known:
            headers = {"Set-Cookie": f"{_cookie(token)}; Max-Age={_REMEMBERED}", "Cache-Control": "no-store"}
            await Response(None, 204, headers)(scope, receive, send)
        elif scope["method"] not in ("GET", "HEAD") or not _NEEDED.fullmatch(scope["path"]):
            await _turn_away(scope)(scope, receive, send)
        else:
            await self.app(scope, receive, send_with_token if scope["path"] == "/" and not known else send)


def _cookie(token: str) -> str:
    """It ends with the browser's session, so that the next student at a shared computer starts afresh."""
    return f"{COOKIE}={token}; Path=/; HttpOnly; SameSite=Lax"


def _turn_away(scope: Scope) -> Response:
    wants_page = "text/html" in HTTPConnection(scope).headers.get("accept", "")
    return RedirectResponse("/", 303) if wants_page else PlainTextResponse("Not found", 404)
