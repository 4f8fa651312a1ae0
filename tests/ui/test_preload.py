"""What is loaded before the server listens, and what between pages."""

import subprocess
import sys
import threading

from rubricspace.bundled import ROOT
from rubricspace.ui import preload, preload_steps
from rubricspace.workspace import open_workspace
from rubricspace.workspace.background import follow
from rubricspace.workspace.reading import is_reading
from rubricspace.workspace.storage.database import Database


def test_the_server_is_launched_without_the_core():
    program = """
import sys
from rubricspace.cli import main
from rubricspace.ui import server

server.launch = lambda *_, **__: print(*sys.modules)
main([])
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split())
    assert "streamlit" in loaded and not {"numpy", "pandas", "scipy", "jinja2"} & loaded


def test_a_workspace_that_was_only_checked_still_gets_its_example(tmp_path, monkeypatch):
    monkeypatch.setenv("RUBRICSPACE_WORKSPACE", str(tmp_path / "new.sqlite"))
    Database(tmp_path / "new.sqlite").prepare(leave_empty=True)
    assert [entry.example for entry in open_workspace().assignments()] == ["darwin"]


def test_no_step_runs_beside_a_page():
    events, begun, may_end = [], threading.Event(), threading.Event()

    def steps():
        begun.set()
        may_end.wait()
        yield events.append("first step")
        yield events.append("second step")

    def page():
        with preload.paused():
            events.append("next page")

    loader = threading.Thread(target=preload.between_pages, args=(steps(), 0), daemon=True)
    with preload.paused():
        loader.start()
        assert not begun.wait(0.2)
    begun.wait()
    (click := threading.Thread(target=page, daemon=True)).start()
    click.join(0.2)
    assert not events
    may_end.set()
    click.join(), loader.join()
    assert events[0] == "first step" and sorted(events[1:]) == ["next page", "second step"]


def test_steps_wait_until_the_class_is_read(gate, bees):
    assignment, steps = follow(bees()), iter(["step"])
    loader = threading.Thread(target=preload.between_pages, args=(steps, 0, is_reading), daemon=True)
    with preload.paused():
        loader.start()
    loader.join(0.2)
    assert loader.is_alive()
    gate.finish(assignment)
    loader.join()
    assert not list(steps)


def test_the_steps_load_the_slow_libraries_and_not_the_model(bees):
    program = """
import sys
from rubricspace.ui import preload_steps

list(preload_steps.short_steps()), list(preload_steps.long_steps())
print(*sys.modules)
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert {"altair", "scipy.stats", "pyvis", "HanTa"} <= loaded and "onnxruntime" not in loaded


def test_the_steps_take_an_empty_workspace_and_an_unfinished_rubric(workspace):
    assert list(preload_steps.short_steps()) and list(preload_steps.long_steps())
    workspace.create("New")
    assert list(preload_steps.short_steps()) and list(preload_steps.long_steps())
