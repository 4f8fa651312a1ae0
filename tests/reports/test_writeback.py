import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubricspace import InputError
from rubricspace.files import read_answers
from rubricspace.files.lms.gradebook import read_gradebook
from rubricspace.files.students import Person, match
from rubricspace.files.tables.write import csv_rows
from rubricspace.reports.writeback import Choices, Marked, plan

EXPORTS = Path(__file__).parents[1] / "files" / "exports"
MOODLE, CANVAS = EXPORTS / "moodle_worksheet.csv", EXPORTS / "canvas_gradebook.csv"
QUIZ = "Evolution quiz (312)"


def rows_of(content, separator=","):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=separator))


def marks(*students):
    return {student: Marked(Person("", (student,)), *rest) for student, *rest in students}


def test_a_moodle_worksheet_changes_only_in_empty_grades_and_feedback():
    marked = marks(
        ("901", 0.75, "Good & a < b\nGo on"), ("902", 0.9, "New"), ("903", None), ("905", 1.0), ("999", 1.0)
    )
    book = read_gradebook(MOODLE)
    assert (book.kind, book.targets) == ("Moodle", {"Grade": 20})
    result = plan(book, marked, Choices("Grade", 20))
    wanted = rows_of(MOODLE.read_bytes())
    wanted[1][4], wanted[1][10] = "15.00", "Good &amp; a &lt; b<br>Go on"
    assert rows_of(result.content()) == wanted
    assert [(change["Student"], change["Column"]) for change in result.changes] == [
        ("Inés Marchal", "Grade"),
        ("Inés Marchal", "Feedback comments"),
    ]
    assert [kept["Why"] for kept in result.kept] == [
        "Already filled in; would be 18.00",
        "No mark yet",
        "The gradebook does not allow a change",
    ]
    assert [each["Student"] for each in result.unmatched] == ["999", "Pia Strand"]


@pytest.mark.parametrize(
    ("comment", "replace", "feedback"),
    [
        ("New", False, "<p>See me.</p>"),
        ("", True, "<p>See me.</p>"),
        ("New", True, "New"),
        ("- why?", True, "<p>- why?</p>"),
    ],
)
def test_feedback_is_replaced_only_on_request_and_never_erased(comment, replace, feedback):
    choices = Choices("Grade", 20, replace_marks=True, replace_feedback=replace)
    row = rows_of(plan(read_gradebook(MOODLE), marks(("902", 0.9, comment)), choices).content())[2]
    assert (row[4], row[10]) == ("18.00", feedback)


@given(st.permutations(range(12)))
def test_a_worksheets_columns_may_stand_in_any_order(order):
    rows = [[*row, "Released"] for row in rows_of(MOODLE.read_bytes())]
    rows[0][-1] = "Marking workflow state"
    source = ("a.csv", csv_rows([row[i] for i in order] for row in rows).encode())
    book = read_gradebook(source)
    assert (book.kind, book.targets, book.feedback) == ("Moodle", {"Grade": 20}, "Feedback comments")
    assert book.locked("Grade") == {4}
    assert (read_answers(source)["problem"] != "").tolist() == [False, False, False, True, False]


def test_a_translated_worksheet_resaved_by_excel_keeps_its_decimal_sign():
    text = "Tunniste;Koko nimi;Tila;Arvosana;Korkein arvosana;Muokattavissa\n"
    text += "Osallistuja 5;Päivi Mäkelä;Lähetetty;;12,00;Kyllä\n"
    book = read_gradebook(("a.csv", text.encode("cp1252")), encoding="cp1252")
    assert book.targets == {"Arvosana": 12}
    content = plan(book, marks(("5", 0.625)), Choices("Arvosana", 12)).content()
    assert rows_of(content) == rows_of(text.replace(";;", ";7,50;").encode(), ";")


def test_a_canvas_gradebook_keeps_marks_and_excused_students_and_drops_what_canvas_computes():
    book = read_gradebook(CANVAS)
    assert book.targets == {"Lab report (311)": 50, QUIZ: 8}
    marked = marks(("imarchal@example.org", 0.5), ("422", 1.0), ("7103", 1.0))
    result = plan(book, marked, Choices(QUIZ, 8))
    original = rows_of(CANVAS.read_bytes())
    original[3][6] = "4.00"
    assert rows_of(result.content()) == [row[:7] for row in (original[0], *original[2:7])]
    assert result.conflicts == {"marks", "excused"}
    for choices, column in (
        (Choices(QUIZ, 8, replace_marks=True), ["4.00", "8.00", "EX", ""]),
        (Choices(QUIZ, 8, replace_excused=True), ["4.00", "2.00", "8.00", ""]),
    ):
        assert [row[6] for row in rows_of(plan(book, marked, choices).content())[2:]] == column


def test_points_are_rescaled_with_the_other_questions_added_and_never_pass_the_maximum():
    assert Choices("x", 8, quiz=(6, 8)).points(0.5, 2) == 5
    assert Choices("x", 100, quiz=(6, 8)).points(0.5, 2) == 62.5
    assert Choices("x", 8, quiz=(6, 8)).points(1, 5) == 8
    assert Choices("x", 10).points(2 / 3, 5) == 6.67
    with pytest.raises(InputError, match="more than its quiz"):
        Choices("x", 8, quiz=(9, 8))


def test_a_teachers_own_list_can_be_filled_in():
    book = read_gradebook(("a.csv", b"Name,Essay /25,Comment\nEva Roy,,\n"))
    assert book.targets == {"Essay /25": 25}
    marked = {"k": Marked(Person("Roy, Éva", ()), 0.8, "=good")}
    assert rows_of(plan(book, marked, Choices("Essay /25", 25)).content())[1] == [
        "Eva Roy",
        "20.00",
        "'=good",
    ]


def test_a_file_without_a_place_for_points_is_refused():
    text = "Identifier,Full name,Status,Grade,Scale\nParticipant 1,Eva Roy,Submitted,,Fail Pass\n"
    with pytest.raises(InputError, match="no column for points"):
        read_gradebook(("a.csv", text.encode()))


def test_nobody_gets_another_students_mark():
    ours = {
        "twin": Person("Eva Roy", ()),
        "number": Person("Kim Day", ("3",)),
        "torn": Person("", ("a", "b")),
    }
    theirs = {0: Person("Eva Roy", ("1",)), 1: Person("Eva Roy", ("2",)), 2: Person("Leo Gay", ("3",))}
    theirs |= {3: Person("", ("a",)), 4: Person("", ("b",)), 5: Person("Day, Kim", ("9",))}
    assert match(ours, theirs) == {5: ("number", "name")}
