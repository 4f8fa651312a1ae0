"""Fixtures for the pages, in AppTest and in Chromium. Every test has a workspace of its own."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import streamlit as st
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

from rubricspace.bundled import ROOT


def pytest_collection_modifyitems(items):
    """On a busy machine a click can land while Streamlit redraws. A second try is listed in the summary."""
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture(autouse=True)
def _empty_workspace(workspace):
    """Made before the app opens it, which would otherwise put the examples in."""


@pytest.fixture
def open_page(monkeypatch):
    """Run a page inside the app, and give its AppTest: `open_page("grade", darwin, answer=key)`."""
    # Unlike the server, AppTest would run a script in pages/ without app.py around it.
    monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)
    st.set_option("client.showErrorDetails", "full")

    def run(name, assignment=None, **query):
        app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
        app.query_params.update({"assignment": assignment.id} if assignment else {}, **query)
        app.switch_page(f"pages/{name}.py").run()
        assert not app.exception, app.exception
        return app

    return run


class Server:
    """A command that takes a port as its last argument, running on a free one."""

    def __init__(self, command, log):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url, self.log = f"http://127.0.0.1:{self.port}", log / f"server-{self.port}.log"
        self.command = [*command, str(self.port)]
        self.start()

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, cwd=self.log.parent)
        deadline = time.monotonic() + 120
        while "Rubricspace is at" not in self.output:
            assert self.process.poll() is None and time.monotonic() < deadline, self.output
            time.sleep(0.1)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.kill()
        self.start()

    @property
    def output(self):
        return self.log.read_text()


@pytest.fixture
def serve(tmp_path):
    """Start a server: `serve()` for the app, or with arguments, such as `serve("practice", "Darwin")`."""
    servers = []

    def start(*arguments, command=None):
        program = Path(sys.executable).with_name("rubricspace")
        servers.append(Server(command or [program, *arguments, "--no-browser", "--port"], tmp_path))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()
    for server in servers:
        assert "Traceback" not in server.output, server.output


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which("chromium") or playwright.chromium.executable_path
        if not Path(path).exists() and not os.environ.get("CI"):
            pytest.skip("Chromium is not installed")
        # As a person's browser does, it may keep a page alive for the Back button.
        browser = playwright.chromium.launch(
            executable_path=path, ignore_default_args=["--disable-back-forward-cache"]
        )
        yield browser
        browser.close()


@pytest.fixture
def new_tab(chromium):
    """Open a page with its own cookies. A request to another computer is blocked, and fails the test."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    contexts, outside = [], []

    def block(route):
        outside.append(route.request.url)
        route.abort()

    def open_tab(**options):
        contexts.append(chromium.new_context(**{"viewport": {"width": 1366, "height": 900}, **options}))
        contexts[-1].set_default_timeout(60_000)
        contexts[-1].route(lambda url: not url.startswith("http://127.0.0.1:"), block)
        return contexts[-1].new_page()

    yield open_tab
    for context in contexts:
        context.close()
    assert not outside


@pytest.fixture
def tab(new_tab):
    return new_tab()


@pytest.fixture
def settled():
    """Wait until a page has finished drawing: `settled(tab)`."""

    def wait(page):
        page.wait_for_timeout(300)
        page.locator('[data-testid="stApp"][data-test-script-state="notRunning"] h1').first.wait_for()

    return wait
