"""Starting the instructor's app, and the listening and the addresses that practice shares with it."""

import re
import socket
import sys
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from typing import Any

import psutil
import streamlit as st

from rubricspace.bundled import ROOT
from rubricspace.errors import InputError
from rubricspace.process_settings import tune_process
from rubricspace.ui import preload
from rubricspace.ui.access import is_loopback

# Seconds for which a busy thread keeps the interpreter. A click waits that long after each query or message.
_SWITCH_INTERVAL = 0.0005
_EVERYWHERE = ("0.0.0.0", "::")
_VIRTUAL = re.compile(r"^(docker|br-|bridge|veth|virbr|vbox|vm|u?tun|tap|wg|tailscale)|virtual|vpn", re.I)


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """Print the address, for which Streamlit's own message asks an outside server, and start to preload."""
    host, port = st.get_option("server.address"), st.get_option("server.port")
    print_addresses(host, port, browser=bool(app.state.get("browser")))
    tune_process()  # `streamlit run` does not pass through our command
    sys.setswitchinterval(_SWITCH_INTERVAL)
    preload.start()
    yield


def print_addresses(host: str, port: int, *, browser: bool) -> None:
    here = _url("localhost" if host in _EVERYWHERE else host, port)
    print(f"Rubricspace is at {here}  (Ctrl+C stops it)", flush=True)
    if not is_loopback(host):
        print(f"Other computers reach it at {' or '.join(addresses(host, port))}", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=(here,), daemon=True).start()


def addresses(host: str, port: int) -> list[str]:
    return [_url(name, port) for name in (_own_names() if host in _EVERYWHERE else [host])]


def launch(app: st.App, *, host: str, port: int | None, browser: bool) -> None:
    """Serve until stopped, with the bundled settings. The default port is the first free from 8501."""
    listen(host, port).close()
    bundled = dict(_flatten(tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8"))))
    app.state["browser"] = browser
    app.run(config={**bundled, "server.address": host, **({"server.port": port} if port else {})})


def listen(host: str, port: int | None) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port or 0), family=family)
    except (OSError, OverflowError, TypeError) as error:
        raise InputError(
            f"Cannot serve at {_url(host, port or 8501)}: {error}. Choose another --port or --host."
        ) from None


def _own_names() -> list[str]:
    """This computer's IPv4 addresses, those that a phone is likeliest to reach first, and then its name.

    The standard library can only look the name up, which on many computers gives a loopback address.
    """
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (bool(_VIRTUAL.search(name)), each.address.startswith("169.254."), each.address)
        for name, interface in psutil.net_if_addrs().items()
        for each in interface
        if name in up and each.family == socket.AF_INET and not is_loopback(each.address)
    ]
    return [*(address for *_, address in sorted(found, key=lambda each: each[:2])), socket.gethostname()]


def _url(host: str, port: int) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        yield from (
            _flatten(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]
        )
