"""Starting a server, the same way for the instructor's app and for practice."""

import gc
import socket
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
from rubricspace.ui.access import is_loopback

# New objects between two garbage collections. At Python's own few, full ones stall a click now and then.
_YOUNG_OBJECTS = 50_000


@asynccontextmanager
async def announce(app: st.App) -> AsyncIterator[None]:
    """A lifespan that prints the address. Streamlit's own message asks an outside server for it."""
    host, port = st.get_option("server.address"), st.get_option("server.port")
    everywhere = host in ("0.0.0.0", "::")
    here = _url("localhost" if everywhere else host, port)
    print(f"Rubricspace is at {here}  (Ctrl+C stops it)", flush=True)
    if not is_loopback(host):
        urls = " or ".join(_url(name, port) for name in (_own_names() if everywhere else [host]))
        print(f"Other computers reach it at {urls}", flush=True)
    if app.state.get("browser"):
        threading.Thread(target=webbrowser.open, args=(here,), daemon=True).start()
    yield


def launch(app: st.App, *, host: str, port: int | None, browser: bool, **settings: Any) -> None:
    """Serve until stopped, with the bundled settings. The default port is the first free from 8501."""
    _check_address(host, port)
    bundled = dict(_flatten(tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8"))))
    app.state["browser"] = browser
    gc.set_threshold(_YOUNG_OBJECTS)
    app.run(config={**bundled, "server.address": host, **({"server.port": port} if port else {}), **settings})


def _check_address(host: str, port: int | None) -> None:
    try:
        socket.create_server(
            (host, port or 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        ).close()
    except (OSError, OverflowError, TypeError) as error:
        raise InputError(
            f"Cannot serve at {_url(host, port or 8501)}: {error}. Choose another --port or --host."
        ) from None


def _own_names() -> list[str]:
    """This computer's IPv4 addresses, which a phone can always use, and then its name.

    The standard library can only look the name up, which on many computers gives a loopback address.
    """
    found = (each for interface in psutil.net_if_addrs().values() for each in interface)
    addresses = [each.address for each in found if each.family == socket.AF_INET]
    return [*(address for address in addresses if not is_loopback(address)), socket.gethostname()]


def _url(host: str, port: int) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        yield from (
            _flatten(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]
        )
