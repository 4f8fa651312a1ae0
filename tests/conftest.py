import threading

import pandas as pd
import pytest
from hypothesis import settings

from rubricspace.bundled import ROOT
from rubricspace.models import runtime
from rubricspace.places import WORKSPACE_VARIABLE
from rubricspace.rubric import Rubric
from rubricspace.workspace import Workspace, open_example, reading

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_workspace(tmp_path, monkeypatch):
    """No test, and no process that it starts, reaches the user's own saved work."""
    monkeypatch.setenv(WORKSPACE_VARIABLE, str(tmp_path / "workspace"))


@pytest.fixture
def workspace(_own_workspace):
    return Workspace()


@pytest.fixture
def by_coverage(workspace):
    """Opens an example under `coverage`, which is instant: `by_coverage("darwin")`."""

    def open_(name):
        rubric = Rubric.load(ROOT / "sample_data" / name / "rubric.toml").replace(method="coverage")
        workspace.create(rubric.title, rubric, example=name)
        return open_example(workspace, name)

    return open_


@pytest.fixture
def darwin(by_coverage):
    return by_coverage("darwin")


class Gate:
    """Holds the background reading back, and lets it take a step at a time."""

    def __init__(self):
        self.steps, self.is_open = threading.Semaphore(0), False
        self.asked = []  # every input that the model was given
        self.stepping = None

    def step(self):
        """Let the reading take one step, and wait for it."""
        self.stepping = threading.Event()
        self.steps.release()
        assert self.stepping.wait(600)

    def finish(self, assignment):
        while assignment.reading.busy:
            self.step()


@pytest.fixture
def gate(monkeypatch):
    """The model as after a restart: it remembers nothing, and reads in the background only when let."""
    gate, step, read = Gate(), reading.ClassReading.step, runtime._read

    def held(self):
        if gate.is_open:
            reading.stop_reading(self.records)
        elif gate.steps.acquire(timeout=0.05):
            step(self)
            gate.stepping.set()

    def counted(model, inputs):
        gate.asked += inputs.values()
        return read(model, inputs)

    monkeypatch.setattr(reading.ClassReading, "step", held)
    monkeypatch.setattr(runtime, "_read", counted)
    monkeypatch.setattr(runtime, "_REMEMBERED", {})
    yield gate
    gate.is_open = True


@pytest.fixture(autouse=True)
def _no_reading_left_over():
    yield
    for records, _ in list(reading._READINGS):
        reading.stop_reading(records)


@pytest.fixture
def bees(workspace):
    """A small class under `meaning`. Opens it afresh: `bees()`."""
    axes = [
        {"name": "Nectar", "descriptors": "nectar, flowers", "examples": "Bees gather nectar from flowers."},
        {"name": "Drying", "descriptors": "water, evaporate", "examples": "The water in it evaporates."},
    ]
    answers = {
        "both": "Bees collect nectar from flowers. Then its water evaporates.",
        "one": "Bees get nectar out of flowers.",
        "none": "My cat sleeps on the sofa.",
        "denial": "Bees never gather nectar from flowers.",
        "blank": "",
        "other": "The water dries off.",
        "last": "They take nectar from blossoms and let the water evaporate.",
    }
    made = workspace.create("Bees", Rubric.from_dict({"question": "How is honey made?", "axes": axes}))
    made.add_answers(pd.DataFrame({"id": list(answers), "text": list(answers.values()), "problem": ""}))
    return lambda: workspace.open(made.id)


@pytest.fixture
def canvas_quiz():
    """Canvas's Student Analysis: `canvas_quiz({"Why?": 5}, [(7, 1, [("Because.", 0)])])`.

    A row is a student's number, the attempt, and for each question its answer and points, or None if the
    student did not draw it.
    """

    def write(questions, rows, first_id=501):
        header = ["name", "id", "sis_id", "section", "submitted", "attempt"]
        for number, (wording, worth) in enumerate(questions.items(), first_id):
            header += [f"{number}: {wording}", f"{worth:.1f}"]
        lines = [[*header, "n correct", "n incorrect", "score"]]
        for student, attempt, answers in rows:
            name = "".join("bcdfghjklm"[int(digit)] + "a" for digit in f"{student:03}").title()
            when = f"2026-03-{8 + attempt:02} 15:{student % 60:02}:07 UTC"
            cells = [cell for answer in answers for cell in answer or ("", "")]
            who = [
                f"{name} {name[::-1].title()}",
                7000 + student,
                f"00{4000 + student}",
                "BIO " + "AB"[student % 2],
            ]
            lines.append([*who, when, attempt, *cells, 0, 0, sum(each[1] for each in answers if each)])
        return "quiz.csv", pd.DataFrame(lines, dtype=object).to_csv(header=False, index=False).encode()

    return write
