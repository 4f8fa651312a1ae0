"""A hall of students behind one address submits at the same moment, over HTTP, as their pages would.

    python benchmarks/practice.py RUBRIC ANSWERS [--students 30 300] [--method coverage]

Each student begins, sends one of the answers, and asks for feedback as often as the server says. Where there
are fewer answers than students, their sentences are mixed into new ones. The clock starts when the server has
loaded its model. CPU seconds are the server's alone.
"""

import argparse
import json
import random
import secrets
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import ProxyHandler, build_opener

import pandas as pd
import psutil
from tasks import print_table

import rubricspace as rs
from rubricspace.text import sentences
from rubricspace.workspace import Workspace

_PATIENCE = 900  # seconds
_OPENER = build_opener(ProxyHandler({}))


def call(port: int, action: str, **fields: Any) -> Any:
    with _OPENER.open(
        f"http://127.0.0.1:{port}/api/{action}", json.dumps(fields).encode(), _PATIENCE
    ) as reply:
        return json.load(reply)


def practise(port: int, together: threading.Barrier, number: int, text: str) -> dict[str, float]:
    """The seconds until the draft was saved and until its feedback came, and the place that was shown."""
    token, places = secrets.token_hex(16), 0
    call(port, "begin", token=token, name=f"Student {number}", is_namesake=True)
    task = call(port, "state")["task"]["stamp"]
    together.wait()
    start = time.monotonic()
    refused = call(port, "draft", token=token, command=token, text=text).get("refused")
    saved = time.monotonic() - start
    while not refused and time.monotonic() < start + _PATIENCE:
        state = call(port, "state", token=token, task=task)
        if "feedback" in state["student"]:
            return {"saved": saved, "feedback": time.monotonic() - start, "places": places}
        places += "queue" in state["student"]["status"]
        time.sleep(state["wait"])
    print(f"Student {number} got no feedback: {refused or 'it took too long'}", file=sys.stderr)
    return {"saved": saved, "feedback": float("nan"), "places": places}


def drafts(answers: list[str], count: int) -> list[str]:
    chance, found = random.Random(0), dict.fromkeys(answers[:count])
    parts = [[span.of(answer) for span in sentences(answer)] for answer in answers]
    for _ in range(100 * count):
        if len(found) < count:
            one, other = chance.sample(parts, 2)
            found[" ".join(one[: len(one) // 2 + 1] + other[len(other) // 2 + 1 :])] = None
    return list(found)


def hall(rubric: rs.Rubric, texts: list[str], folder: str) -> dict[str, float]:
    assignment = Workspace(folder).create("Hall", rubric)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    program = Path(sys.executable).with_name("rubricspace")
    command = [str(program), "practice", "Hall", "--workspace", folder, "--no-browser", "--port", str(port)]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        ThreadPoolExecutor(len(texts)) as pool,
    ):
        try:
            assert server.stdout and any("Rubricspace is at" in line for line in server.stdout)
            practise(port, threading.Barrier(1), -1, f"{texts[0][:200]} is only a start.")
            process, used = psutil.Process(server.pid), []
            together = threading.Barrier(
                len(texts), lambda: used.append(sum(process.cpu_times()[:2])), _PATIENCE
            )
            times = pd.DataFrame(pool.map(partial(practise, port, together), range(len(texts)), texts))
            cpu = sum(process.cpu_times()[:2]) - used[0]
        finally:
            server.kill()
    return {
        "Students": len(texts),
        "Words in a draft": sum(len(text.split()) for text in texts) / len(texts),
        "Drafts saved": len(
            {draft.text for draft in assignment.drafts.all()} & {each.strip() for each in texts}
        ),
        "With feedback": times["feedback"].count(),
        "Shown a place": (times["places"] > 0).sum(),
        "Last saved, s": times["saved"].max(),
        "Last feedback, s": times["feedback"].max(),
        "Server CPU, s": cpu,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rubric", type=Path)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--students", nargs="+", type=int, default=[30, 300])
    parser.add_argument("--method", choices=["meaning", "coverage"], default="meaning")
    options = parser.parse_args()
    rubric = rs.Rubric.load(options.rubric).replace(method=options.method)
    answers = [text for text in rs.read_answers(options.answers)["text"] if text.strip()]
    rows = []
    for count in options.students:
        with TemporaryDirectory() as folder:
            rows.append(hall(rubric, drafts(answers, count), folder))
    print_table(pd.DataFrame(rows).round(1).set_index("Students"))


if __name__ == "__main__":
    main()
