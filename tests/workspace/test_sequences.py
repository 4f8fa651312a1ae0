"""Long sequences of a grader's actions, some repeated and some stale, against a plain record of marks."""

import csv
import io
import re
import tempfile
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from rubricspace.files import guess_columns, read_table
from rubricspace.files.lms.gradebook import read_gradebook
from rubricspace.grading.exports import Exports
from rubricspace.grading.previews import Outdated, scale_preview
from rubricspace.grading.review import Review
from rubricspace.reports.writeback import Choices, plan
from rubricspace.rubric import Rubric
from rubricspace.workspace import Scale, StaleEdit, Workspace, export_assignment, import_assignment
from rubricspace.workspace.commands import Accept, Clear, CountAttempts, Edit, Give, SetScale, Undo
from rubricspace.workspace.uploads.pending import PendingUpload
from rubricspace.workspace.uploads.removal import Removal

NAMES = ["Ana Ruiz", "Ana Vega", "Bo Li", "Zoë Ruiz"]
TEXTS = ["Sunlight reaches the green chlorophyll.", "The glucose stores that energy.", "I do not know this."]
AXES = [{"id": word, "name": word, "descriptors": [word]} for word in ("sunlight", "glucose", "energy")]
SCALES = [Scale(0, 10, 0.5), Scale(0, 100, 1), Scale(1, 6, 1), Scale(1, 6, 1, lowest_is_best=True)]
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


def marks_of(assignment):
    """By key: the mark's share of the scale, its status, its comment, and the verdicts saved with it."""
    rows = assignment.marks.table[["share", "status", "comment"]].round(6).itertuples()
    return {key: (*given, assignment.marks.bases[key].shares) for key, *given in rows}


class Grader(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.workspace = Workspace(self.folder.name)
        self.id = self.workspace.create("Plants", Rubric.from_dict({"method": "coverage", "axes": AXES})).id
        self.given = {}  # what `marks_of` must give
        self.before = {}  # the same before each command, by its id
        self.authors = {}  # the name and text that each mark was given to
        self.sent, self.unsent = [], []  # commands, and those that wait in a tab that is left open

    def teardown(self):
        self.folder.cleanup()

    @property
    def now(self):
        return self.workspace.open(self.id)

    def attempt(self, pick):
        return self.now.attempts.index[pick % len(self.now.attempts)]

    def send(self, command, outcome, late=False):
        """`outcome` holds, for each mark that the command names, the start of what it must become."""
        if late:
            return self.unsent.append((command, outcome, {key: self.given.get(key) for key in outcome}))
        with suppress(StaleEdit):
            written = self.now.apply(command)
            self.sent += [command] * bool(written)
            self.before[command.id], after = dict(self.given), marks_of(self.now)
            assert set(written) <= outcome.keys()
            for key in written:
                if outcome[key] is None:
                    del self.given[key]
                else:
                    assert after[key][: len(outcome[key])] == pytest.approx(outcome[key], abs=1e-5)
                    self.given[key] = after[key]
                    self.authors[key] = self.now.attempts.loc[key, ["name", "text"]].tolist()
            return written

    @initialize()
    def start(self):
        self.upload("Id,Name", dict(enumerate(TEXTS)))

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

    @rule(
        pick=picks,
        total=st.sampled_from([None, 0, 0.2, 0.6, 1]),
        level=st.sampled_from([None, 0, 0.5, 1]),
        comment=st.sampled_from([None, "Good", ""]),
        late=st.booleans(),
    )
    def mark(self, pick, total, level, comment, late):
        key, scale = self.attempt(pick), self.now.scale
        seen, shares = self.now.seen(key, alone=True), {} if level is None else {"sunlight": level}
        typed = None if total is None else float(scale.snap(scale.mark_at(total)))
        shown = seen.account.revised(shares, typed=typed)
        share, _, old, _ = self.given.get(key, (None, "", "", {}))
        share = share if share is not None and shown == seen.account else scale.share_of(shown.mark)
        outcome = {key: (share, "confirmed", old if comment is None else comment)}
        if self.send(Give((Edit(seen, typed, shares, comment=comment),)), outcome, late):
            assert self.now.account(key).mark == shown.mark and key in self.now.answers.index
            assert self.now.account(key).verdicts == shown.verdicts

    @rule(late=st.booleans())
    def accept_all(self, late):
        now = self.now
        proposals = now.scale.share_of(now.sheet["proposal"][now.sheet["mark"].isna()])
        outcome = {key: (share, "accepted", "") for key, share in proposals.items()}
        written = self.send(Accept(tuple(map(now.seen, now.waiting))), outcome, late)
        assert late or set(written) == set(outcome)

    @rule(pick=picks, late=st.booleans())
    def clear(self, pick, late):
        key = self.attempt(pick)
        self.send(Clear({key: self.now.marks.revisions.get(key, "")}), {key: None}, late)

    @rule(pick=picks)
    def count_an_attempt(self, pick):
        key = self.attempt(pick)
        self.send(CountAttempts({key: tuple(self.now.attempts_with(key))}), {})
        assert key in self.now.answers.index

    @precondition(lambda self: self.unsent)
    @rule(pick=picks)
    def send_from_an_old_tab(self, pick):
        command, outcome, seen = self.unsent.pop(pick % len(self.unsent))
        before = dict(self.given)
        assert all(before.get(key) == seen[key] for key in self.send(command, outcome) or ())

    @precondition(lambda self: self.sent)
    @rule(pick=picks)
    def repeat(self, pick):
        assert self.now.apply(self.sent[pick % len(self.sent)]) == []

    @precondition(lambda self: self.now.marks.last)
    @rule(pick=picks)
    def undo(self, pick):
        last = self.now.marks.last.id
        if (other := list(self.before)[pick % len(self.before)]) != last:
            with pytest.raises(StaleEdit):
                self.now.apply(Undo(other))
        self.sent.append(Undo(last))
        self.now.apply(self.sent[-1])
        self.given = {key: mark for key, mark in self.before[last].items() if key in self.authors}

    @rule(scale=st.sampled_from(SCALES))
    def change_the_scale(self, scale):
        now, preview = self.now, scale_preview(self.now, scale)
        command = SetScale(now.scale, scale)
        self.send(command, {mark.key: (1 - self.given[mark.key][0],) for mark in command.turned(now)})
        assert self.now.sheet["mark"][preview.index].tolist() == preview["Becomes"].tolist()

    @rule(kept=st.integers(1, 3), points=st.integers(1, 5), best_of=st.sampled_from([None, 1]))
    def edit_the_rubric(self, kept, points, best_of):
        axes = [AXES[0] | {"name": f"Light {points}", "points": points}, *AXES[1:kept]]
        self.now.save_rubric(self.now.rubric.replace(axes=axes, best_of=best_of))

    @rule()
    def recompute(self):
        outdated = Outdated(self.now, self.now)
        becomes = self.now.scale.share_of(outdated.preview()["Becomes"])
        self.send(outdated.command, {key: (share, *self.given[key][1:3]) for key, share in becomes.items()})
        assert not any(self.now.account(key).has("earlier") for key in self.now.answers.index)

    @precondition(lambda self: len(self.now.uploads.list()) > 1)
    @rule(pick=picks)
    def remove_a_file(self, pick):
        uploads = self.now.uploads.list()
        removal = Removal(self.now, uploads[pick % len(uploads)].number)
        self.given = {key: mark for key, mark in self.given.items() if key not in removal.marks.index}
        for marks in self.before.values():
            for key in removal.keys:
                marks.pop(key, None)
        removal.carry_out()

    @rule(by_file=st.booleans())
    def go_on_in_a_copy(self, by_file):
        if by_file:
            copy = import_assignment(self.workspace, export_assignment(self.workspace, self.id).content)[0]
        else:
            copy = self.workspace.duplicate(self.id)
        self.id = copy.id

    @invariant()
    def a_mark_changes_only_by_a_command_that_named_it(self):
        now = self.now
        assert marks_of(now) == self.given
        for key in self.given:
            assert now.attempts.loc[key, ["name", "text"]].tolist() == self.authors[key]
        assert (now.attempts.groupby("id")["name"].nunique() == 1).all()

    @invariant()
    def every_view_and_export_agrees(self):
        now, exports = self.now, Exports(self.now)
        scale, table, review = now.scale, exports.table(), Review(now, now)
        marks = {
            key: scale.snap(scale.mark_at(self.given[key][0]))
            for key in now.answers.index
            if key in self.given
        }
        assert now.sheet["mark"].dropna().to_dict() == table["mark"].dropna().to_dict() == marks
        pages = exports.feedback.page().split("<section>")[1:]
        for (key, mark), sheet, page in zip(marks.items(), exports.feedback.sheets, pages, strict=True):
            account = review.account(key)
            assert account.mark == review.results[key] == sheet.mark == mark
            assert float(re.search(r"Mark: ([\d.]+)", page)[1]) == mark
            points = table.filter(regex="^axis:|adjustment").loc[key].tolist()
            assert points[:-1] == pytest.approx([verdict.points for verdict in account.verdicts], abs=1e-3)
            assert scale.mark_at(sum(points) / account.full) == pytest.approx(mark, abs=0.05)
            assert scale.mark_at(account.total / account.full) == pytest.approx(mark, abs=0.05)
            if len(sheet.items) > sum(verdict.own for verdict in account.verdicts):
                assert account.earned == pytest.approx(account.total, abs=account.full / 8)
        for column, lines in GRADEBOOKS.items():
            result = plan(
                read_gradebook(("book.csv", "\n".join(lines).encode())),
                exports.marked(20),
                Choices(column, 20),
            )
            for row in csv.DictReader(io.StringIO(result.content().decode("utf-8-sig"))):
                name = row.get("Student") or row["Full name"]
                if name in NAMES and row[column]:
                    own = [self.given[key][0] for key in marks if self.authors[key][0] == name]
                    assert any(float(row[column]) == pytest.approx(20 * share, abs=0.006) for share in own)


TestGrader = Grader.TestCase
TestGrader.settings = settings(max_examples=8, stateful_step_count=25, deadline=None, derandomize=True)
