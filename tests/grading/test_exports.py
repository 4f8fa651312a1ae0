"""From an upload to what leaves the assignment."""

import re
from pathlib import Path

import pytest

from rubricspace import Rubric
from rubricspace.bundled import ROOT
from rubricspace.files import Pasted, guess_columns, read_table
from rubricspace.files.lms.gradebook import read_gradebook
from rubricspace.grading.exports import Exports
from rubricspace.reports.advice import passages, phrases
from rubricspace.reports.writeback import Choices, plan
from rubricspace.text import LANGUAGES
from rubricspace.workspace import Scale, Workspace
from rubricspace.workspace.uploads.pending import PendingUpload

EXPORTS = Path(__file__).parents[1] / "files" / "exports"
DARWIN = Rubric.load(ROOT / "sample_data" / "darwin" / "rubric.toml").replace(method="coverage")


class Teacher:
    """An assignment that is opened afresh after every change."""

    def __init__(self, path, rubric=DARWIN, title="Evolution"):
        self.workspace = Workspace(path / "workspace.sqlite")
        self.id = self.workspace.create(title, rubric).id

    @property
    def now(self):
        return self.workspace.open(self.id)

    def pending(self, source, keep="latest"):
        table = read_table(source)
        return PendingUpload(self.now, table, guess_columns(table), keep)

    def upload(self, source):
        return self.pending(source).save("file", b"")

    def confirm(self, name, *grade):
        self.now.confirm(self.now.answers.index[self.now.answers["name"] == name], *grade)


@pytest.fixture
def teacher(tmp_path):
    return Teacher(tmp_path)


def test_a_worksheet_sets_the_scale_and_its_gaps_are_listed(teacher):
    pending = teacher.pending(EXPORTS / "moodle_worksheet.csv")
    assert pending.notes()[["Student", "What"]].to_numpy().tolist() == [
        ["Pia Strand", "Left unscored"],
        ["Wen Halloway", "Blank"],
    ]
    pending.save("file", b"")
    assert teacher.now.scale == Scale(0, 20, 0.5)


def test_only_confirmed_or_accepted_marks_leave_and_the_unreadable_never_gets_zero(teacher):
    teacher.upload(EXPORTS / "moodle_worksheet.csv")
    teacher.confirm("Inés Marchal", 15, {DARWIN.axes[0].id: 0.25}, "Clear")
    exports = Exports(teacher.now)
    first, *others = exports.table().to_dict("records")
    wanted = {"mark": 15, "out_of": 20, "status": "confirmed", "rubric_version": 1, "method": "coverage"}
    assert first.items() >= (wanted | {"comment": "Clear", f"axis:{DARWIN.axes[0].name}": 0.25}).items()
    assert exports.table().iloc[1:].filter(regex="mark|proposal|axis:").isna().all(axis=None)
    assert [row["status"] for row in others] == ["unmarked"] * 4
    assert [each.share for each in exports.marked().values()] == [0.75, None, None, None, None]
    assert len(teacher.now.waiting) == teacher.now.accept_all() == 3
    table = Exports(teacher.now).table().set_index("name")
    assert table["status"].tolist() == ["confirmed", "accepted", "accepted", "unmarked", "accepted"]
    assert table["mark"]["Wen Halloway"] == 0 and table["mark"].isna()["Pia Strand"]


def test_a_late_zip_keeps_the_marks_and_fills_the_gap(teacher):
    teacher.upload(EXPORTS / "moodle_worksheet.csv")
    teacher.confirm("Inés Marchal", 15)
    teacher.upload([("Pia Strand_904_assignsubmission_file_a.txt", b"Species change over generations.")])
    assert teacher.upload(EXPORTS / "moodle_worksheet.csv").new == 0
    table = Exports(teacher.now).table().set_index("name")
    assert (len(table), table["mark"]["Inés Marchal"], table["problem"]["Pia Strand"]) == (5, 15, "")


def test_a_second_class_that_numbers_from_one_replaces_nobody(teacher):
    teacher.upload(Pasted("id,name,text\n1,Eva Roy,Finches differ."))
    teacher.upload(Pasted("id,name,text\n1,Leo Gay,Rocks are old."))
    teacher.upload(Pasted("Giraffes stretch."))
    assert teacher.now.answers["text"].tolist() == ["Finches differ.", "Rocks are old.", "Giraffes stretch."]


def test_the_first_attempt_can_count_instead(teacher):
    pending = teacher.pending(EXPORTS / "canvas_quiz.csv", "first")
    pending.save("file", b"")
    assert teacher.now.answers["text"].iloc[0].startswith("Those with helpful")
    pending.choose_attempts(teacher.now)
    assert teacher.now.answers["text"].iloc[0].startswith("The strong animals")


def test_a_quizs_other_points_reach_the_gradebook(teacher):
    teacher.upload(EXPORTS / "canvas_quiz.csv")
    teacher.confirm("Inés Marchal", 4.5)
    exports = Exports(teacher.now)
    assert exports.quiz == (6, 8)
    book = read_gradebook(EXPORTS / "canvas_gradebook.csv")
    result = plan(book, exports.marked(), Choices("Evolution quiz (312)", 8, exports.quiz))
    assert [(each["Student"], each["Becomes"]) for each in result.changes] == [("Marchal, Inés", "6.50")]


def test_row_numbers_match_no_gradebook_id(teacher):
    teacher.upload(Pasted("Finches differ."))
    teacher.confirm("", 1)
    book = read_gradebook(("a.csv", b"id,grade\n1,\n"))
    assert not plan(book, Exports(teacher.now).marked(), Choices("grade", 10)).changes


@pytest.mark.parametrize("language", LANGUAGES)
def test_feedback_speaks_the_assignments_language(tmp_path, language):
    assert phrases(language).keys() == phrases("en").keys()
    teacher = Teacher(tmp_path, Rubric(language=language))
    teacher.upload(Pasted("name,text\nEva,Finches differ.\nLeo,Rocks are old."))
    teacher.confirm("Eva", 7.5)
    (eva,) = Exports(teacher.now).feedback.page().split("<section>")[1:]
    wanted = {"en": "Mark: 7.5 out of 10", "es": "Nota: 7,5 sobre 10", "de": "Bewertung: 7,5 von 10"}
    assert (
        wanted
        | {
            "pt": "Nota: 7,5 de 10",
            "fr": "Note: 7,5 sur 10",
            "it": "Voto: 7,5 su 10",
            "nl": "Cijfer: 7,5 van de 10",
        }
    )[language] in eva
    assert "Leo" not in eva


def test_feedback_follows_the_graders_points_and_says_what_to_reread(teacher):
    teacher.upload(Pasted("name,text\nEva,Lamarck said that giraffes pass on acquired traits."))
    lamarck = DARWIN.axes[1]
    teacher.confirm("Eva", 5, {axis.id: axis.points * (axis != lamarck) for axis in DARWIN.axes})
    sheet = Exports(teacher.now).feedback.page()
    assert (sheet.count("✓ Covered"), sheet.count("○ Missing")) == (len(DARWIN.axes) - 1, 1)
    assert lamarck.hint in sheet and DARWIN.axes[0].hint not in sheet
    assert re.search("giraffe|Lamarck", passages(teacher.now.base_scorer)[lamarck.id])


def test_reports_show_markup_as_text_fetch_nothing_and_name_nobody_unasked(tmp_path):
    hostile = "<img src=//example.org/x onerror=alert(1)>"
    teacher = Teacher(tmp_path, DARWIN.replace(axes=[{"name": hostile, "descriptors": ["finch"]}]), hostile)
    teacher.upload(Pasted(f"name,text\nEva {hostile},Finches differ {hostile}\nLeo,"))
    teacher.confirm(f"Eva {hostile}", 1, {}, hostile)
    exports = Exports(teacher.now)
    named, unnamed = (exports.report(with_students=choice) for choice in (True, False))
    for page in (exports.feedback.page(), named, unnamed):
        assert "&lt;img" in page and not re.search(r"<(img|script|link)|url\(", page)
    assert "Eva" in named and "Eva" not in unnamed
    assert "the mean is 1.0" in unnamed and "Without a mark: 1" in unnamed
