"""Time the move to the next answer while several graders mark at once, each in a browser of their own.

    python benchmarks/team.py TASK [--graders 4] [--students 300] [--method coverage]

TASK is a folder with rubric.toml and texts.csv (text, grade). The graders first share one question, and then
have one each. A move lasts from the press of Enter to the frame that shows the next student.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Browser, Page
from tasks import print_table
from timing.browser import new_page, open_chromium, serve, time_moves
from timing.classes import Class

from rubricspace.rubric import Rubric
from rubricspace.workspace import Scale, Workspace

_WARM_UP = 3  # rounds for each question, in which the first calibration loads its libraries


def join(chromium: Browser, url: str, name: str) -> Page:
    page = new_page(chromium)
    page.goto(url)
    page.get_by_text("Team", exact=True).or_(page.get_by_placeholder("Your name")).first.wait_for()
    if is_first := not page.get_by_placeholder("Your name").count():
        page.get_by_text("Team", exact=True).click()
    page.get_by_placeholder("Your name").fill(name)
    page.keyboard.press("Enter")
    page.get_by_test_id("stPopoverButton").filter(has_text=name).wait_for()
    if is_first:
        page.get_by_text("One by one", exact=True).click()
    time_moves(page)
    return page


def mark(pages: list[Page], rounds: int, pause: float) -> None:
    """In a round every grader saves, with a comment, at the same moment: the hardest case for the server."""
    chance = np.random.default_rng(rounds)
    for _ in range(rounds):
        for page in pages:
            page.keyboard.type(f"{chance.integers(10)}mSee {chance.integers(30)}")
        for page in pages:
            page.keyboard.press("Control+Enter")
        time.sleep(pause)
        for page in pages:
            page.locator(".said", has_text="Saved").or_(page.locator(".refusals .problem")).first.wait_for()


def measure(options: argparse.Namespace, questions: int) -> dict[str, float]:
    with TemporaryDirectory() as scratch, open_chromium() as chromium:
        workspace = Workspace(Path(scratch) / "workspace")
        answers = Class(options.task, options.students * questions, "short", Path(scratch)).answers
        rubric, ids = Rubric.load(options.task / "rubric.toml").replace(method=options.method), []
        for number in range(questions):
            made = workspace.create(f"Q{number}", rubric.replace(title=f"Q{number}"))
            made.set_scale(Scale(0, 10, 1))
            made.add_answers(answers[number::questions][["id", "text"]].assign(problem=""))
            _ = workspace.open(made.id).scores  # any reading is done before the graders start
            ids.append(made.id)
        with serve(workspace.path) as (url, pid):
            addresses = [f"{url}/review?assignment={ids[n % questions]}" for n in range(options.graders)]
            pages = [join(chromium, address, f"Grader {n}") for n, address in enumerate(addresses)]
            warm_up = _WARM_UP * questions
            mark(pages, warm_up, options.pause)
            before = sum(psutil.Process(pid).cpu_times()[:2])
            mark(pages, options.rounds, options.pause)
            spent = sum(psutil.Process(pid).cpu_times()[:2]) - before
            moves = np.concatenate([page.evaluate("window.moves")[warm_up:] for page in pages])
        saved = sum(len(workspace.open(id_).marks.table) for id_ in ids)
    return {
        "moves": len(moves),
        "median seconds": float(np.median(moves)),
        "slowest": moves.max(),
        "server CPU seconds a move": spent / len(moves),
        "saves refused": len(pages) * (warm_up + options.rounds) - saved,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", type=Path)
    parser.add_argument("--graders", type=int, default=4)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--method", default="coverage")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--pause", type=float, default=2, help="seconds for reading an answer")
    options = parser.parse_args()
    found = {"one question": measure(options, 1), "a question each": measure(options, options.graders)}
    print_table(pd.DataFrame(found).map("{:.3g}".format).rename_axis("graders on"))


if __name__ == "__main__":
    main()
