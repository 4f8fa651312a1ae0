"""Each feature of the app, in the order of a teacher's work, on a server that has just started."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import median

from rubricspace.files import read_answers
from rubricspace.rubric import Rubric
from rubricspace.workspace import Assignment, Roles, Scale, Workspace
from timing.browser import Tab, open_app, time_moves
from timing.classes import Class, Timing

_GRADES = (2, 8, 5, 9, 3, 6, 1, 7, 4, 8) * 2  # enough that most moves recalibrate


def features(group: Class) -> Iterator[Timing]:
    _assignment(group)
    _ = group.file
    with open_app(group.folder) as tab:
        yield "First page, from the command", tab.starting + tab.settle()[0]
        tab.rest()
        for part in (_grade, _classroom, _research, _rubric, _review, _export, _space):
            yield from part(tab, group)


def impatient(group: Class) -> Iterator[Timing]:
    """Each page as the first click on a server that has had no time to preload."""
    _assignment(group).add_answers(read_answers(group.file), Roles(grade="grade"))
    for title in ("Rubric", "Review", "Class", "Writing", "Validate"):
        with open_app(group.folder) as tab:
            tab.settle()
            yield f"{title}: open at once", tab.go(title)


def edits(group: Class) -> Iterator[Timing]:
    _assignment(group).add_answers(read_answers(group.file), Roles(grade="grade"))
    with open_app(group.folder) as tab:
        tab.settle()
        tab.rest()
        tab.go("Rubric")
        yield "Rubric: add a descriptor", _edit(tab, "drama", "hero", "plays", "poet", "spectator")


def reading(group: Class) -> Iterator[Timing]:
    """`meaning` on the task's last real answers, with a grader at work while they are read."""
    assignment = _assignment(group, "meaning")
    # An unreadable answer, such as a spreadsheet's #NAME?, would lead the queue and never get a proposal.
    real = read_answers(group.task / "texts.csv").query("problem == ''")
    real[["id", "text"]][-group.size :].to_csv(group.file, index=False)
    with open_app(group.folder) as tab:
        tab.settle()
        tab.go("Grade")
        tab.time(partial(_upload, tab, group))
        start = time.perf_counter()
        tab.button(f"Add {group.size:,} answers").click()
        while not Workspace(group.folder).open(assignment.id).texts:
            time.sleep(0.05)
        tab.page.get_by_test_id("stSidebar").get_by_role("link", name="Review").click()
        tab.page.locator('[role="group"] button[aria-pressed="true"]').first.wait_for()
        yield "The first answer is ready to mark", time.perf_counter() - start
        yield from _marking(tab, _GRADES[:7])
        for title in ("Grade", "Rubric", "Export", "Review"):
            yield f"{title}: open while reading", tab.go(title)
        tab.page.locator(".st-key-reading-bar").wait_for(state="detached", timeout=3_600_000)
        yield "All are read", time.perf_counter() - start
        for title in ("Grade", "Rubric", "Export", "Class", "Review"):
            tab.rest()
            yield f"{title}: open once all are read", tab.go(title)
        yield "The server's memory then, GB", tab.server.memory_info().rss / 1e9
    with open_app(group.folder) as tab:
        tab.settle()
        yield "Review: open after a restart", tab.go("Review")


def _assignment(group: Class, method: str = "coverage") -> Assignment:
    assignment = Workspace(group.folder).create("Timing", Rubric.load(group.rubric).replace(method=method))
    assignment.set_scale(Scale(0, 10, 1))
    return assignment


def _grade(tab: Tab, group: Class) -> Iterator[Timing]:
    tab.go("Grade")
    yield "Grade: upload and preview", tab.time(partial(_upload, tab, group))
    yield "Grade: save, score, find near-copies", tab.press(f"Add {group.size:,} answers")
    yield "Grade: first chart", tab.turn("Charts")
    yield "Grade: another tab", tab.turn("Near-copies", "Class summary", "Scores")


def _upload(tab: Tab, group: Class) -> None:
    tab.page.locator("input[type=file]").set_input_files(group.file)


def _export(tab: Tab, _: Class) -> Iterator[Timing]:
    yield "Export: open", tab.go("Export")
    tab.turn("Table of marks")
    yield "Export: marks as xlsx", tab.download("Download for Excel")
    tab.turn("Feedback and report")
    yield "Export: feedback sheets", tab.download("Download to print")
    yield "Export: class report", tab.download("Download class report")
    yield "Export: pack the assignment", tab.turn("Whole assignment")


def _classroom(tab: Tab, group: Class) -> Iterator[Timing]:
    yield "Class: open and map", tab.go("Class")
    yield "Class: another view", tab.turn("Profiles", "Clusters", "Order", "Map")
    yield "Writing: open", tab.go("Writing")
    yield "Writing: another tab", tab.turn("Coherence", "Measures", "Concept map")


def _research(tab: Tab, _: Class) -> Iterator[Timing]:
    yield "Validate: open and compute", tab.go("Validate")
    tab.go("Experiments")
    yield "Experiments: run the paper's design", tab.press("Run the paper's design")


def _rubric(tab: Tab, _: Class) -> Iterator[Timing]:
    yield "Rubric: open and check", tab.go("Rubric")
    yield "Rubric: add a descriptor", _edit(tab, "drama")


def _edit(tab: Tab, *words: str) -> str:
    box = tab.page.get_by_label("Descriptors", exact=True).first

    def add(word: str) -> None:
        box.fill(f"{box.input_value()}, {word}")
        box.press("Control+Enter")

    return tab.time(*(partial(add, word) for word in words))


def _review(tab: Tab, _: Class) -> Iterator[Timing]:
    yield "Review: open", tab.go("Review")
    yield from _marking(tab, _GRADES)
    yield "Grade: open, calibrated on those marks", tab.go("Grade")


def _marking(tab: Tab, grades: Sequence[int]) -> Iterator[Timing]:
    time_moves(tab.page)
    tab.time(*(partial(tab.page.keyboard.type, f"{grade}\n") for grade in grades))
    yield "Save and next: the next answer shows", median(tab.page.evaluate("window.moves"))
    yield "Save and next: the mark is saved", median(tab.page.evaluate("window.saves"))


def _space(tab: Tab, group: Class) -> Iterator[Timing]:
    tab.go("Spaces")
    tab.turn("Build from text")
    _upload(tab, group)
    tab.page.locator('[data-testid="stFormSubmitButton"] button:enabled').click(trial=True)
    start = time.perf_counter()
    tab.page.get_by_test_id("stFormSubmitButton").locator("button").click()
    tab.page.get_by_text("is ready.").wait_for()
    yield "Spaces: build", time.perf_counter() - start
