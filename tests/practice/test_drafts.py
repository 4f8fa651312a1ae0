import shutil

import pandas as pd
import pytest

from rubricspace import InputError
from rubricspace.bundled import ROOT
from rubricspace.practice import drafts as work
from rubricspace.practice.rubric_file import RubricFile
from rubricspace.practice.submissions import DraftInbox
from rubricspace.workspace import Roles, StaleEdit, Workspace
from rubricspace.workspace.names import HIDE_NAMES
from rubricspace.workspace.storage.writers import Writers
from rubricspace.workspace.uploads.removal import Removal

NAMES = ["Demir, Elif", "Ben Okri", "Cy Lee", "Di Wu"]


class Lesson:
    def __init__(self, workspace):
        self.workspace, self.id = workspace, workspace.create("Essay").id
        table = pd.DataFrame({"id": ["s1", "s2", "s3", "s4"], "name": NAMES, "text": "Old", "problem": ""})
        self.now.add_answers(table, Roles(name="name"))
        self.inbox, self.writers = DraftInbox(self.now.records), Writers(self.now.records)

    @property
    def now(self):
        return self.workspace.open(self.id)

    def write(self, token, text, name=None):
        if name:
            self.inbox.begin(token, name, is_namesake=True)
        self.inbox.submit(token, text, text, 1)
        return self.inbox.visit(token).writer

    def hand_out(self, token, name):
        person = next(each for each, called in work.names_of(self.now).items() if called == name)
        self.inbox.sign_in(token, self.inbox.writer_of(self.writers.codes()[person]))

    def bring_in(self, trust=False):
        table = work.draft_table(self.now)
        work.bring_in(self.now, table, work.namesakes(self.now, table) if trust else {})
        return dict(zip(self.now.answers["name"], self.now.answers["text"], strict=True))


@pytest.fixture
def lesson(workspace):
    return Lesson(workspace)


def test_a_typed_name_displaces_no_answer_unless_the_teacher_trusts_it(lesson):
    for token, name in enumerate(["elif demir", "S2", "Cy Lee", "cy lee", "Eve"]):
        lesson.write(str(token), f"New {token}", name)
    for _ in range(2):
        found = lesson.bring_in(trust=True)
    names = [*NAMES, "Cy Lee", "cy lee (2)", "Eve"]
    texts = ["New 0", "New 1", "Old", "Old", "New 2", "New 3", "New 4"]
    assert lesson.now.answers[["name", "text"]].to_numpy().T.tolist() == [names, texts]
    lesson.write("5", "Not hers", "Di Wu.")
    assert lesson.bring_in() == found | {"Di Wu.": "Not hers"}


def test_a_printed_code_reaches_its_students_row_and_an_impostor_does_not(lesson):
    assert work.list_names(lesson.now, ["Elif Demir", "", "Ann New", "Ann New"]) == 3
    assert work.list_class(lesson.now) == 3
    assert work.list_class(lesson.now) == work.list_names(lesson.now, ["ben okri", "Ann New"]) == 0
    with pytest.raises(InputError, match="one a line"):
        work.list_names(lesson.now, ["Zed", "A long paragraph " * 9])
    lesson.write("impostor", "Ha", "Ben Okri")
    for name in ("Elif Demir", "Ben Okri", "Ann New (2)"):
        lesson.hand_out(name, name)
        lesson.write(name, f"By {name}")
    assert lesson.bring_in(trust=True) == dict.fromkeys(NAMES, "Old") | {
        "Demir, Elif": "By Elif Demir",
        "Ben Okri": "By Ben Okri",
        "Ben Okri (2)": "Ha",
        "Ann New (2)": "By Ann New (2)",
    }


def test_a_student_who_began_twice_becomes_one_and_her_last_draft_reaches_her_row(lesson):
    first, second = lesson.write("monday", "One", "Elif D."), lesson.write("friday", "Two", "Elif D.")
    assert lesson.bring_in()["Elif D. (2)"] == "Two"
    work.identify(lesson.now, second, first)
    work.identify(lesson.now, first, work.class_of(lesson.now)["s1"])
    lesson.write("friday", "Three")
    assert lesson.inbox.visit("monday").drafts == ("One", "Two", "Three")
    assert lesson.inbox.visit("friday").name == "Demir, Elif"
    assert lesson.bring_in() == dict.fromkeys(NAMES, "Old") | {"Demir, Elif": "Three"}
    lesson.writers.separate(second)
    assert (lesson.inbox.visit("monday").drafts, lesson.inbox.visit("friday").name) == (("One",), "Elif D.")


def test_a_corrected_name_is_the_teachers_word(lesson):
    work.rename(lesson.now, lesson.write("token", "Mine", "xX Benny Xx"), " Ben  Okri")
    assert lesson.bring_in() == dict.fromkeys(NAMES, "Old") | {"Ben Okri": "Mine"}


def test_deleting_erases_one_students_writing_from_the_file_and_nobody_elses(workspace, lesson):
    person, _ = lesson.write("a", "Zzfirst", "Zzname"), lesson.write("b", "Stays", "Bo")
    seen = lesson.now.drafts.all()[-1].number
    lesson.write("a", "Zzsecond"), lesson.inbox.keep("a", "Zztyped")
    with pytest.raises(StaleEdit, match="new draft"):
        lesson.writers.erase(person, seen, with_name=False)
    lesson.writers.erase(person, seen + 1, with_name=False)
    assert (lesson.inbox.visit("a").drafts, lesson.inbox.visit("a").unsent) == ((), None)
    lesson.writers.erase(person, seen + 1, with_name=True)
    assert lesson.inbox.find("a") is None and b"Zz" not in workspace.path.read_bytes()
    assert lesson.inbox.visit("b").drafts == ("Stays",)


def test_removing_an_upload_takes_its_students_unused_codes(lesson):
    work.list_class(lesson.now)
    lesson.hand_out("token", "Cy Lee"), lesson.write("token", "Mine")
    Removal(lesson.now, 1).carry_out()
    assert list(work.names_of(lesson.now).values()) == ["Cy Lee"]
    lesson.bring_in()
    Removal(lesson.now, 2).carry_out()
    assert lesson.writers.all() == lesson.now.drafts.all() == []


def test_progress_runs_from_the_first_draft_to_the_last_and_hides_names(lesson):
    for text in ("One", "Two", "Three"):
        lesson.write("a", text, "Ana")
    lesson.now.set_option(HIDE_NAMES, True)
    found = work.progress(work.draft_table(lesson.now).assign(estimate=[2, 7, 5])).drop(columns="time")
    assert found.to_dict("records") == [{"who": "Student 1", "drafts": 3, "first": 2, "last": 5}]


def test_a_writer_of_the_first_release_gets_a_code_for_their_drafts(tmp_path):
    old = Workspace(shutil.copy(ROOT / "tests/workspace/formats/1.sqlite", tmp_path))
    records = next(each.records for e in old.assignments() if (each := old.open(e.id)).drafts.all())
    inbox, (code,) = DraftInbox(records), Writers(records).codes().values()
    inbox.sign_in("token", inbox.writer_of(code))
    assert inbox.visit("token").drafts == ("Plants like light.",)


def test_a_rubric_file_keeps_its_assignment_through_edits(workspace, tmp_path):
    path = tmp_path / "bees.toml"

    def saved(hint):
        path.write_text(f'title = "Bees"\n[[axes]]\nname = "Food"\ndescriptors = "nectar"\nhint = "{hint}"')
        return RubricFile(workspace, path).assignment()

    made = saved("What?")
    made.save_rubric(made.rubric.replace(method="coverage", min_words=5))
    copy = workspace.duplicate(made.id)
    assert saved("What?").rubric.min_words == 5  # the edit in the app is the later one
    edited = saved("From where?")
    assert (edited.id, edited.rubric.axes[0].hint, edited.rubric.method) == (
        made.id,
        "From where?",
        "coverage",
    )
    assert workspace.open(copy.id).rubric.axes[0].hint == "What?" and len(workspace.assignments()) == 2
    other = tmp_path / "other.toml"
    other.write_text(path.read_text().replace("nectar", "pollen"))
    assert RubricFile(workspace, other).assignment().title == "Bees (3)"


def test_names_are_in_alphabetical_order_whatever_their_case_and_accents(workspace):
    assignment = workspace.create("Seasons")
    work.list_names(assignment, ["Zoe Paz", "Íñigo Ruiz", "bea lópez", "Álvaro Soto"])
    assert list(work.names_of(assignment).values()) == ["Álvaro Soto", "bea lópez", "Íñigo Ruiz", "Zoe Paz"]
