"""Each command as a whole process, from its start to its exit."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from uuid import uuid4

import psutil

from timing.classes import METHODS, Class, Timing, seconds

PROGRAM = Path(sys.executable).with_name("rubricspace")
_COVERAGE = "--method=coverage"  # the model would hide the time of everything else


def features(group: Class) -> Iterator[Timing]:
    given = [group.rubric, group.file]
    commands: dict[str, list[str | Path]] = {
        "--help": ["--help"],
        **{f"score --method {method}": ["score", *given, "--method", method] for method in METHODS},
        "score --graded": ["score", *given, "--graded", group.graded_file, _COVERAGE],
        "score --graded --method holistic": [
            "score",
            *given,
            "--graded",
            group.graded_file,
            "--method=holistic",
        ],
        "score --near-copies -o x.xlsx": [
            "score",
            *given,
            "--near-copies",
            "-o",
            group.folder / "x.xlsx",
            _COVERAGE,
        ],
        "validate": ["validate", *given, _COVERAGE],
        "compare": ["compare", *given],
        "classroom": ["classroom", group.file, "--rubric", group.rubric],
    }
    for feature, arguments in commands.items():
        yield f"`{feature}`", seconds(partial(_run, *arguments))
    yield "`space build`", seconds(lambda: _run("space", "build", group.folder / uuid4().hex, group.file))
    if group.is_parsed:
        yield "`cohesion`", seconds(lambda: _run("cohesion", group.file))
        yield "`cohesion --no-parse`", seconds(lambda: _run("cohesion", group.file, "--no-parse"))


def _run(*arguments: str | Path) -> None:
    if (done := subprocess.run([PROGRAM, *arguments], capture_output=True, check=False)).returncode:
        sys.exit(done.stderr.decode())


def million(group: Class) -> Iterator[Timing]:
    yield from _score(group, _COVERAGE)
    yield "The CSV, GB", group.file.stat().st_size / 1e9


def meaning(group: Class) -> Iterator[Timing]:
    yield from _score(group, "--method=meaning")


def _score(group: Class, method: str) -> Iterator[Timing]:
    command = [PROGRAM, "score", group.rubric, group.file, "-o", group.folder / "scores.csv", method]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        sys.exit(process.returncode)
    yield "`score`, seconds", time.perf_counter() - start
    yield "Peak memory, GB", peak / 1e9
