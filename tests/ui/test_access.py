"""The guards around the server, alone and then on real servers."""

import re
import socket
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
import streamlit as st
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from rubricspace.bundled import ROOT
from rubricspace.cli import main
from rubricspace.ui import access
from rubricspace.ui.server import print_addresses

NEIGHBOUR = "192.0.2.7"  # an address for documentation; the test client opens no socket


@pytest.fixture
def client(monkeypatch):
    async def talk(line):
        await line.accept()
        await line.send_text("marks")
        await line.close()

    def connect(served="127.0.0.1", visitor="127.0.0.1"):
        monkeypatch.setattr(st, "get_option", {"server.address": served}.get)
        app = Starlette(
            routes=[Route("/{path:path}", lambda _: PlainTextResponse("marks")), WebSocketRoute("/ws", talk)],
            middleware=[Middleware(access.OwnSiteOnly), Middleware(access.PasswordGate)],
        )
        return TestClient(app, "http://localhost:8501", client=(visitor, 1))

    monkeypatch.delenv(access.PASSWORD_VARIABLE, raising=False)
    return connect


def hears(client, **headers):
    try:
        with client.websocket_connect("ws://localhost:8501/ws", headers=headers) as line:
            return line.receive_text() == "marks"
    except WebSocketDisconnect:
        return False


@pytest.mark.parametrize("host", ["localhost:8501", "127.0.0.1:9000", "[::1]:8501"])
def test_this_computer_needs_no_password(client, host):
    response = client().get("/grade", headers={"host": host})
    assert response.text == "marks" and hears(client(), host=host, origin=f"http://{host}")
    assert response.headers["content-security-policy"].startswith("default-src 'self'")


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "site.invalid"},
        {"host": "localhost.site.invalid"},
        {"host": "["},
        {"host": NEIGHBOUR},
        {"origin": "http://site.invalid"},
        {"origin": "http://localhost:9999"},
        {"origin": "null"},
    ],
)
def test_other_sites_are_refused(client, headers):
    assert client().get("/", headers=headers).status_code == 400
    assert not hears(client(), **headers)


def test_a_visitor_from_the_network_is_refused_unless_a_host_was_asked_for(client):
    assert client(visitor=NEIGHBOUR).get("/").status_code == 400


@pytest.mark.parametrize("served", ["0.0.0.0", "::", NEIGHBOUR, "", None])
def test_beyond_loopback_every_address_demands_the_printed_password(client, capsys, served):
    visitor = client(served)
    for path in ("/", "/grade", "/media/scores.csv", "/_stcore/health", "/static/../grade"):
        assert visitor.get(path).status_code == visitor.put(path).status_code == 401
    assert not hears(visitor)
    assert visitor.get("/", headers={"host": "site.invalid"}).status_code == 400
    password = re.search(r"Password: (\S+)", capsys.readouterr().out)[1]
    assert visitor.post("/grade", data={"password": f"{password}é"}).status_code == 401
    signed_in = visitor.post("/grade?assignment=1", data={"password": password})
    assert (signed_in.text, signed_in.url.query) == ("marks", b"assignment=1") and hears(visitor)
    assert "HttpOnly" in signed_in.history[0].headers["set-cookie"]


def test_a_chosen_password_holds_on_loopback_too_and_guessing_is_slowed(client, monkeypatch, capsys):
    monkeypatch.setenv(access.PASSWORD_VARIABLE, "contraseña & más")
    assert client().post("/", data={"password": "contraseña & más"}).text == "marks"
    guesser = client()
    assert [guesser.post("/", data={"password": n}).status_code for n in range(11)] == [401] * 10 + [429]
    assert guesser.post("/", data={"password": "contraseña & más"}).status_code == 429
    assert "contraseña" not in capsys.readouterr().out


def test_a_server_for_the_network_prints_the_addresses_to_use(monkeypatch, capsys):
    def interface(address):
        return [SimpleNamespace(family=socket.AF_INET, address=address)]

    monkeypatch.setattr(
        psutil, "net_if_addrs", lambda: {"lo": interface("127.0.0.1"), "wifi": interface(NEIGHBOUR)}
    )
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: dict.fromkeys(("lo", "wifi"), SimpleNamespace(isup=True))
    )
    print_addresses("0.0.0.0", 8501, browser=False)
    assert f"reach it at http://{NEIGHBOUR}:8501 or http://{socket.gethostname()}" in capsys.readouterr().out


def test_the_command_refuses_a_workspace_that_it_cannot_use(tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("Not a workspace. " * 20)
    with pytest.raises(SystemExit, match="2"):
        main(["--workspace", str(tmp_path / "notes.txt"), "--no-browser"])
    assert "not a workspace" in capsys.readouterr().err


@pytest.mark.browser
@pytest.mark.parametrize(
    "command", [None, [sys.executable, "-m", "streamlit", "run", ROOT / "app.py", "--server.port"]]
)
def test_however_it_is_started_it_stays_on_this_computer(darwin, serve, tab, settled, command):
    server = serve(command=command)  # in a folder other than the checkout
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    complaints = []
    tab.on("console", lambda message: "Content Security" in message.text and complaints.append(message.text))
    tab.goto(server.url)
    settled(tab)
    assert not complaints  # nothing, usage statistics included, even tried to leave
    assert tab.get_by_role("button", name="Deploy").count() == 0
    assert tab.request.get(server.url, headers={"Host": "site.invalid"}).status == 400
    second = subprocess.run(server.command, capture_output=True, text=True, timeout=120)
    assert second.returncode and "port" in second.stderr.lower() and "Traceback" not in second.stderr


@pytest.mark.browser
def test_direct_links_on_a_freshly_started_app_beyond_loopback(darwin, serve, new_tab):
    from playwright.sync_api import expect

    server, tab = serve("--host", "0.0.0.0"), new_tab()
    for page in sorted((ROOT / "pages").glob("*.py")):
        assert tab.goto(f"{server.url}/{page.stem}?assignment={darwin.id}").status == 401
        assert "Darwin" not in tab.content()
    tab.goto(f"{server.url}/grade?assignment={darwin.id}")
    tab.get_by_label("Password").fill(re.search(r"Password: (\S+)", server.output)[1])
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("heading", name="Grade", exact=True)).to_be_visible()
    assert new_tab().goto(tab.url).status == 401
