"""A server of its own with a Chromium tab on it, and a stopwatch inside the tab."""

import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from timing.cli import PROGRAM

_PATIENCE = 2  # seconds that may pass without a sign of progress
_IDLE = 3  # per cent of a core
_READING = 300  # milliseconds between two clicks
_STOPWATCH = """panel => {
  const name = () => panel.querySelector(".head b")?.textContent;
  window.moves = [];
  let before = null;
  new MutationObserver(() => {
    if (!window.pressed || name() === before) return;
    const start = window.pressed;
    window.pressed = null;
    requestAnimationFrame(() => window.moves.push((performance.now() - start) / 1000));
  }).observe(panel, { childList: true, subtree: true });
  window.pressed = null; // an earlier Enter was no move
  window.saves = [];
  let sent = null;
  const keep = Storage.prototype.setItem;
  Storage.prototype.setItem = function (key, value) { // the panel keeps a mark here until it is saved
    keep.call(this, key, value);
    if (!value.includes('"outbox":[]')) sent ??= window.pressed;
    else if (sent) {
      window.saves.push((performance.now() - sent) / 1000);
      sent = null;
    }
  };
  addEventListener("keyup", ({ key }) => key !== "Enter" && (before = name()), true);
}"""
_PRESS = 'addEventListener("keydown", (e) => e.key === "Enter" && (window.pressed = e.timeStamp), true)'


@dataclass(frozen=True)
class Tab:
    page: Page
    server: psutil.Process
    starting: float  # seconds that the server took to listen

    def settle(self) -> list[float]:
        """Wait for the page, and give the two figures of watch.js."""
        found: list[float] = self.page.evaluate("window.watched")
        if errors := self.page.get_by_test_id("stAlertContentError").all_inner_texts():
            raise RuntimeError(errors)
        return found

    def rest(self) -> None:
        """Leave the page alone, as someone who reads it does, until the server has preloaded the others."""
        while self.server.cpu_percent(_PATIENCE) > _IDLE:
            pass

    def time(self, *actions: Callable[[], object]) -> str:
        """The median seconds of some actions, with a dagger if one was slow and showed no progress."""
        runs = []
        for act in actions:
            self.page.wait_for_timeout(_READING * (len(actions) > 1))
            self.page.evaluate("() => { window.watched = window.watch() }")
            act()
            runs.append(self.settle())
        silent = any(silence > _PATIENCE for _, silence in runs)
        return f"{median(taken for taken, _ in runs):.2f}{'†' * silent}"

    def button(self, name: str) -> Locator:
        return self.page.get_by_test_id("stMain").locator("button:visible", has_text=name).first

    def press(self, name: str) -> str:
        return self.time(self.button(name).click)

    def go(self, title: str) -> str:
        return self.time(self.page.get_by_test_id("stSidebar").get_by_role("link", name=title).click)

    def turn(self, *names: str) -> str:
        return self.time(*(self.page.get_by_role("tab", name=name, exact=True).click for name in names))

    def download(self, name: str) -> float:
        button, start = self.button(name), time.perf_counter()
        with self.page.expect_download() as started:
            button.dispatch_event("click")
        started.value.path()
        return time.perf_counter() - start


@contextmanager
def open_chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def serve(workspace: Path) -> Iterator[tuple[str, int]]:
    """The address and the process id of a server that is listening."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [str(PROGRAM), "--workspace", str(workspace), "--port", str(port), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            next(iter(server.stdout or ()))  # the server says where it is once it listens
            yield f"http://127.0.0.1:{port}", server.pid
        finally:
            server.kill()


def new_page(chromium: Browser) -> Page:
    page = chromium.new_page(viewport={"width": 1366, "height": 900})
    page.set_default_timeout(120_000)
    page.add_init_script(_PRESS)
    return page


def time_moves(page: Page) -> None:
    """Keep the seconds from each Enter to the next answer (`window.moves`) and the receipt (`saves`)."""
    page.locator(".panel .head b").wait_for()
    page.locator(".panel").evaluate(_STOPWATCH)


@contextmanager
def open_app(workspace: Path) -> Iterator[Tab]:
    with open_chromium() as chromium:
        page = new_page(chromium)
        page.add_init_script(path=Path(__file__).with_name("watch.js"))
        launched = time.perf_counter()
        with serve(workspace) as (url, process):
            page.goto(url, wait_until="commit")
            yield Tab(page, psutil.Process(process), time.perf_counter() - launched)
