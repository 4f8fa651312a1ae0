"""Long sequences of a grader's actions, against a plain record of the marks that the person gave."""

import csv
import io
import tempfile
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from rubricspace.errors import InputError
from rubricspace.files import guess_columns, read_table
from rubricspace.files.lms.gradebook import Gradebook
from rubricspace.grading.exports import Exports
from rubricspace.reports.writeback import Choices, plan
from rubricspace.rubric import Rubric
from rubricspace.workspace import Scale, StaleEdit, Workspace, export_assignment, import_assignment
from rubricspace.workspace.pending_upload import PendingUpload

NAMES = ["Ana Ruiz", "Ana Vega", "Bo Li", "Zoë Ruiz"]
TEXTS = ["Sunlight reaches the green chlorophyll.", "The glucose stores that energy.", "I do not know this."]
AXES = [{"name": "Light", "descriptors": ["sunlight"]}, {"name": "Sugar", "descriptors": ["glucose"]}]
SCALES = [Scale(0, 10, 0.5), Scale(0, 100, 1), Scale(1, 6, 1, lowest_is_best=True)]
FORMS = {  # each names the same students in another way
    "Id,Name": lambda student, _: f"70{student}1,{NAMES[student]}",
    "Identifier,Full name": lambda student, _: f"Participant 70{student}1,{NAMES[student]}",
    "No,Name": lambda student, row: f"{row},{NAMES[student]}",
    "Name": lambda student, _: NAMES[student],
}
GRADEBOOKS = {
    "Grade": [
        "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed",
        *(f"Participant 70{n}1,{NAMES[n]},Submitted,,20.00,Yes" for n in (3, 1, 0, 2)),
    ],
    "Essay (12)": [
        "Student,ID,Section,Essay (12)",
        "Points Possible,,,20",
        *(f"{name},70{n}1,A," for n, name in enumerate(NAMES)),
    ],
}
picks = st.integers(0, 99)


class Grader(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.workspace = Workspace(self.folder.name)
        self.id = self.workspace.create("Plants", Rubric.from_dict({"axes": AXES})).id
        self.tab = None
        self.given = [{}]  # after each change that stands: key -> (name, text, share of the scale)

    def teardown(self):
        self.folder.cleanup()

    @property
    def now(self):
        return self.workspace.open(self.id)

    @rule(
        titles=st.sampled_from(list(FORMS)),
        work=st.dictionaries(st.integers(0, 3), st.sampled_from([*TEXTS, ""]), min_size=1),
    )
    def upload(self, titles, work):
        rows = [f"{FORMS[titles](student, n)},{text}" for n, (student, text) in enumerate(work.items(), 1)]
        table = read_table(("a.csv", "\n".join([f"{titles},Answer", *rows]).encode()))
        pending = PendingUpload(self.now, table, guess_columns(table))
        truth = {
            doubt.first.position: next(
                (c.student for c in doubt.candidates if c.name == doubt.first.name), None
            )
            for doubt in pending.arrival.doubts
        }
        replace(pending, decided=truth).save("a.csv", b"")
        here = set(self.now.attempts[["name", "text"]].itertuples(index=False, name=None))
        assert {(NAMES[student], text) for student, text in work.items()} <= here

    @precondition(lambda self: len(self.now.answers))
    @rule(pick=picks, share=st.sampled_from([0, 0.2, 0.6, 1]), in_old_tab=st.booleans())
    def mark(self, pick, share, in_old_tab):
        tab = self.tab if in_old_tab and self.tab and len(self.tab.answers) else self.now
        key, (worst, best) = tab.answers.index[pick % len(tab.answers)], tab.scale.ends
        with suppress(StaleEdit):
            tab.confirm(key, round(worst + share * (best - worst), 6))
            self.given.append(self.given[-1] | {key: (*tab.answers.loc[key, ["name", "text"]], share)})

    @rule()
    def open_a_tab(self):
        self.tab = self.now
        _ = self.tab.answers

    @rule()
    def accept_all(self):
        if self.now.accept_all():
            self.given.append(self.given[-1])

    @precondition(lambda self: len(self.given) > 1)
    @rule()
    def undo(self):
        self.now.marks.undo()
        self.given.pop()

    @rule(scale=st.sampled_from(SCALES))
    def change_the_scale(self, scale):
        self.now.set_scale(scale)

    @rule(kept=st.integers(1, 2), points=st.integers(1, 5), suffix=st.sampled_from(["", " idea"]))
    def edit_the_rubric(self, kept, points, suffix):
        axes = [axis | {"name": axis["name"] + suffix, "points": points} for axis in AXES[:kept]]
        self.now.save_rubric(Rubric.from_dict({"axes": axes}))

    @precondition(lambda self: self.now.uploads.list())
    @rule(pick=picks)
    def remove_a_file(self, pick):
        uploads = self.now.uploads.list()
        with suppress(InputError):
            self.now.uploads.withdraw(uploads[pick % len(uploads)].number)

    @rule(by_file=st.booleans())
    def go_on_in_a_copy(self, by_file):
        if by_file:
            copy = import_assignment(self.workspace, export_assignment(self.workspace, self.id).content)[0]
        else:
            copy = self.workspace.duplicate(self.id)
        self.id, self.tab = copy.id, None

    @precondition(lambda self: self.given[-1])
    @rule(column=st.sampled_from(list(GRADEBOOKS)))
    def write_back(self, column):
        book = Gradebook.read(("book.csv", "\n".join(GRADEBOOKS[column]).encode()))
        result = plan(book, Exports(self.now).marked(20), Choices(column, 20))
        rows = csv.DictReader(io.StringIO(result.content().decode("utf-8-sig")))
        written = {row.get("Student") or row["Full name"]: row[column] for row in rows}
        listed = {row["Student"] for row in result.unmatched}
        for name in NAMES:
            shares = [share for own, _, share in self.given[-1].values() if own == name]
            if shares and name not in listed:
                assert written[name] in [f"{20 * share:.2f}" for share in shares]

    @invariant()
    def each_mark_is_with_its_student_and_text(self):
        now, (worst, best) = self.now, self.now.scale.ends
        assert set(now.marks.confirmed.index) == set(self.given[-1])
        for key, (name, text, share) in self.given[-1].items():
            assert now.attempts.loc[key, ["name", "text"]].tolist() == [name, text]
            assert now.marks.confirmed[key] == pytest.approx(worst + share * (best - worst))
        assert (now.attempts.groupby("id")["name"].nunique() == 1).all()
        assert {name for name, *_ in self.given[-1].values()} <= set(now.answers["name"])


TestGrader = Grader.TestCase
TestGrader.settings = settings(max_examples=8, stateful_step_count=25, deadline=None, derandomize=True)
