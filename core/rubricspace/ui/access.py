"""Who may reach a server, and from which browser.

Both guards wrap every address, so no page, file or socket gets round them.
"""

import os
import re
import secrets
import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import parse_qs, urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

PASSWORD_VARIABLE = "RUBRICSPACE_PASSWORD"
_BROWSER_COOKIE = "rubricspace-browser"
_BROWSER_SECONDS = 400 * 24 * 3600  # the longest that browsers keep a cookie
_TRIES_A_MINUTE = 10
_MAX_FORM_BYTES = 2048
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
        "style-src 'self' 'unsafe-inline'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}
_SIGN_IN = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Rubricspace</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<form method="post" style="font:1rem system-ui;max-width:20rem;margin:20vh auto;display:grid;gap:.7rem">
<h1 style="margin:0">Rubricspace</h1><label for="password">Password</label>
<input id="password" name="password" type="password" autofocus style="font:inherit;padding:.4rem">
<button style="font:inherit;padding:.4rem">Sign in</button><small role="status">{note}</small></form>"""


def is_loopback(host: str | None) -> bool:
    address = _address(host or "")
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    return address.is_loopback if address else host == "localhost"


def is_shared() -> bool:
    """Whether the server is meant to be reached from other computers."""
    return bool(os.environ.get(PASSWORD_VARIABLE)) or not is_loopback(st.get_option("server.address"))


def browser() -> str:
    """What `TellBrowsersApart` calls this session's browser."""
    return _browser_id(st.context.cookies) or ""


class TellBrowsersApart:
    """Gives each browser a lasting id, under which its grader's name is kept. The id admits nobody.

    Pages are not to be stored. One that a browser keeps for its Back button stays connected, and so would
    pass for another tab and hold on to its answers.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_id(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    known = _browser_id(HTTPConnection(scope).cookies) or secrets.token_hex(8)
                    terms = f"Max-Age={_BROWSER_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
                    headers.append("set-cookie", f"{_BROWSER_COOKIE}={known}; {terms}")
                    headers["cache-control"] = "no-store"
            await send(message)

        await self.app(scope, receive, send_with_id)


def _browser_id(cookies: Mapping[str, str]) -> str | None:
    given = str(cookies.get(_BROWSER_COOKIE))
    return given if re.fullmatch("[0-9a-f]{16}", given) else None


class OwnSiteOnly:
    """Refuses requests for another host or from another site, and lets pages load nothing from outside."""

    def __init__(self, app: ASGIApp, served: str | None = None) -> None:
        """`served` is the address that the server listens on, if that is not Streamlit's."""
        self.app, self.served = app, served

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        served = self.served or st.get_option("server.address") or ""
        if scope["type"] == "lifespan" or _is_own(HTTPConnection(scope), served):
            await self.app(scope, receive, send_with_policy)
        else:
            refusal = PlainTextResponse(
                "Open Rubricspace at the address that it printed when it started.", 400
            )
            await (refusal if scope["type"] == "http" else WebSocketClose(1008))(scope, receive, send)


class PasswordGate:
    """Demands a password if one is set, or if the server or the visitor is beyond loopback."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        chosen = os.environ.get(PASSWORD_VARIABLE)
        self.always = is_shared()
        self.password = chosen or secrets.token_urlsafe(12)
        self.ticket = secrets.token_urlsafe(32)  # signs everyone out when the server stops
        self.cookie = f"rubricspace-{secrets.token_hex(4)}"  # servers on one host share their cookies
        self.failures: list[tuple[float, str]] = []
        if self.always and not chosen:
            print(f"Password: {self.password}  (set {PASSWORD_VARIABLE} to choose your own)", flush=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self._admits(HTTPConnection(scope)):
            await self.app(scope, receive, send)
        elif scope["type"] == "http":
            await (await self._sign_in(Request(scope, receive)))(scope, receive, send)
        else:
            await WebSocketClose(1008)(scope, receive, send)

    def _admits(self, connection: HTTPConnection) -> bool:
        if not self.always and is_loopback(_visitor(connection)):
            return True
        return _same(connection.cookies.get(self.cookie, ""), self.ticket)

    async def _sign_in(self, request: Request) -> Response:
        length = request.headers.get("content-length", "")
        if request.method != "POST" or not length.isdecimal() or int(length) > _MAX_FORM_BYTES:
            return _form("It is shown in the terminal where Rubricspace was started, unless you chose it.")
        typed = parse_qs((await request.body()).decode("latin-1")).get("password", [""])[0]
        self.failures = [failure for failure in self.failures if failure[0] > time.monotonic() - 60]
        if sum(visitor == _visitor(request) for _, visitor in self.failures) >= _TRIES_A_MINUTE:
            return _form("Too many wrong passwords. Wait a minute.", 429)
        if not _same(typed.strip(), self.password.strip()):
            self.failures.append((time.monotonic(), _visitor(request)))
            return _form("That is not the password.")
        response = RedirectResponse(request.url, 303)
        response.set_cookie(self.cookie, self.ticket, secure=request.url.is_secure, httponly=True)
        return response


def _is_own(connection: HTTPConnection, served: str) -> bool:
    """A foreign host name may be a site that points its name at this computer. An IP address cannot be."""
    named, origin = connection.headers.get("host", ""), connection.headers.get("origin")
    if origin is not None and origin.partition("://")[2] != named:
        return False
    try:
        host = urlsplit(f"//{named}").hostname or ""
    except ValueError:
        return False
    if is_loopback(served):
        return is_loopback(host) and is_loopback(_visitor(connection))
    machine = socket.gethostname().lower()
    return bool(_address(host)) or host in ("localhost", served.lower(), machine, f"{machine}.local")


def _address(host: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ip_address(host)
    return None


def _visitor(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _form(note: str, status: int = 401) -> Response:
    return HTMLResponse(_SIGN_IN.format(note=note), status, {"Cache-Control": "no-store"})
