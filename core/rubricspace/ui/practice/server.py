"""Starting and stopping practice. Its server has a port of its own, and runs in a thread of its starter.

So it shares the loaded model with the teacher's app, and ends with it.
"""

import socket
import sys
import threading
from contextlib import suppress

import streamlit as st
import uvicorn

from rubricspace.errors import InputError
from rubricspace.ui import server
from rubricspace.ui.access import is_loopback
from rubricspace.ui.practice.routes import HEARTBEAT, Practice
from rubricspace.workspace import Assignment, Workspace
from rubricspace.workspace.storage.database import Records

THIS_COMPUTER, NETWORK = "127.0.0.1", "0.0.0.0"
_PORT = "practice_port"  # an option. A browser keeps unsent text for one address, so the port is used again.
_PORTS = range(8501, 8601)
_CLOSING = 2.5 * HEARTBEAT  # seconds in which every open page hears that the assignment has closed
_OPEN_FILES = 4096  # a hall has more connections than the 256 that macOS allows at first
_SERVERS: dict[Records, "PracticeServer"] = {}
_STARTING = threading.Lock()


class PracticeServer:
    def __init__(self, workspace: Workspace, assignment: str, host: str, listener: socket.socket) -> None:
        self.host, self.port = host, listener.getsockname()[1]
        self.practice = Practice(workspace, assignment)
        config = uvicorn.Config(
            self.practice.app(host),
            log_config=None,
            log_level="warning",
            ws="none",
            lifespan="off",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
            ssl_certfile=st.get_option("server.sslCertFile"),
            ssl_keyfile=st.get_option("server.sslKeyFile"),
        )
        config.load()
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        self.practice.start()

    @property
    def is_local(self) -> bool:
        return is_loopback(self.host)

    @property
    def addresses(self) -> list[str]:
        """Those that students can try, the likeliest first."""
        return server.addresses(self.host, self.port)

    def close(self) -> None:
        """Take no more drafts, and stop once the open pages have been told."""
        self.practice.is_closed = True
        timer = threading.Timer(_CLOSING, self.stop)
        timer.daemon = True
        timer.start()

    def stop(self) -> None:
        self.practice.is_closed = self._server.should_exit = True
        self.practice.queue.stop()
        self.wait()

    def wait(self) -> None:
        while self._thread.is_alive():
            self._thread.join(0.2)  # on Windows, Ctrl+C ends no wait that has no limit


def start(workspace: Workspace, assignment: Assignment, host: str, port: int | None = None) -> PracticeServer:
    """Serve an assignment. A repeat gives the server that is running."""
    with _STARTING:
        if found := _SERVERS.get(assignment.records):
            if not found.practice.is_closed and found.host == host:
                return found
            found.stop()
        last = assignment.option(_PORT)
        listener = server.listen(host, port) if port else _listen_anywhere(host, last)
        _allow_connections()
        _SERVERS[assignment.records] = started = PracticeServer(workspace, assignment.id, host, listener)
        if started.port != last:
            with suppress(InputError):  # students are told if the workspace cannot be written
                assignment.set_option(_PORT, started.port)
        return started


def running() -> dict[Records, PracticeServer]:
    return {records: each for records, each in list(_SERVERS.items()) if not each.practice.is_closed}


def _listen_anywhere(host: str, last: object) -> socket.socket:
    for port in (*(each for each in [last] if isinstance(each, int) and each > 1023), *_PORTS):
        with suppress(InputError):
            server.listen(THIS_COMPUTER, port).close()  # macOS would let us listen beside the teacher's app
            return server.listen(host, port)
    return server.listen(host, 0)


def _allow_connections() -> None:
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= allowed < _OPEN_FILES:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES, most))
