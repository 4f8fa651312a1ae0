"""Files as teachers make them by hand, in which a student could be lost or taken for another."""

import pytest

from rubricspace.errors import InputError
from rubricspace.files import guess_columns, read_answers, read_table, set_aside, to_grades
from rubricspace.files.lms.gradebook import read_gradebook
from rubricspace.files.lms.points import maximum_of
from rubricspace.files.students import Person, match

A = "Plants use sunlight to make sugar from water."
B = "The leaves take in carbon dioxide and give oxygen."
C = "Chlorophyll absorbs the light that the plant needs."


def csv(*lines):
    return "a.csv", "\n".join(lines).encode()


def counted(source, **options):
    answers = read_answers(source, **options)
    return dict(answers.loc[set_aside(answers) == "", ["id", "text"]].to_numpy().tolist())


@pytest.mark.parametrize(
    ("titles", "first", "second"),
    [
        ("id,name", "s1,Ana Ruiz", "s1,Bo Li"),
        ("id,name", "3,Maria Garcia", "3,Maria Lopez"),
        ("Code,Name", "9A,Ana Ruiz", "9A,Bo Li"),
        ("id,name", "N/A,Ana Ruiz", "N/A,Ana Vega"),
        ("id", "-", "-"),
        ("id", "1.23457E+11", "1.23457E+11"),
        ("Timestamp,Name", "1/2/2026 10:00,Anonymous", "1/2/2026 10:01,Anonymous"),
        ("Timestamp,Name", "1/2/2026 10:00,Emma", "1/2/2026 10:01,Emma"),
    ],
)
def test_two_students_who_share_a_label_both_count(titles, first, second):
    assert list(counted(csv(f"{titles},answer", f"{first},{A}", f"{second},{B}")).values()) == [A, B]


def test_a_nickname_under_a_real_id_is_a_second_attempt():
    assert counted(csv("id,name,text", f"20417,Robert Fox,{A}", f"20417,Bob Fox,{B}")) == {"20417": B}


@pytest.mark.parametrize(
    "lines",
    [["mitochondria", "chloroplast", "nucleus"], ["Plants, like algae, use light.", "Roots, too, need air."]],
)
def test_a_bare_list_of_answers_is_read_whole(lines):
    assert read_answers(csv(*lines))["text"].tolist() == lines


def test_numbers_under_a_question_are_answers():
    assert counted(csv("Name,What is 6 x 7?", "Ana,42", "Bo,41")) == {"Ana": "42", "Bo": "41"}


def test_a_row_for_each_question_is_no_row_for_each_attempt():
    source = csv("id,question,answer", f"7,Q1,{A}", f"7,Q2,{B}", f"8,Q1,{C}", f"8,Q2,{A}")
    assert counted(source, text_column="answer 1") == {"7": A, "8": C}


def test_a_student_called_sum_is_no_total_and_a_second_row_of_titles_no_student():
    source = csv("Surname,First name,Answer,Marks", ",,,Content", "Sum,Wai,,", f"Li,Bo,{A},3", "Sum,,,3")
    assert counted(source) == {"Wai Sum": "", "Bo Li": A}


def test_class_sheets_need_not_have_the_very_same_columns(make):
    book = make.xlsx(
        One=[["Name", "Answer"], ["Ana", A], ["Bo", B]],
        Two=[["name", "answer", "Grade"], ["Cy", C, 3]],
        Seating=[["Name", "Desk"], ["Ana", 1]],
    )
    assert counted(("a.xlsx", book)) == {"Ana": A, "Bo": B, "Cy": C}


def test_classes_that_each_count_from_one_stay_apart(make):
    book = make.xlsx(One=[["No", "Answer"], [1, A], [2, B]], Two=[["No", "Answer"], [1, C]])
    assert counted(("a.xlsx", book)) == {"1": A, "2": B, "1 (Two)": C}


def test_zips_inside_a_zip_are_opened_and_a_bad_one_is_listed(make):
    members = {
        "Ana_1_assignsubmission_file/work.zip": make.zip({"essay.txt": A, "~WRL0001.tmp": "x", "Icon\r": ""}),
        "Ana_1_assignfeedback_file/note.txt": "Well done",
        "Bo_2_assignsubmission_file/work.zip": b"broken",
    }
    answers = read_answers(("all.zip", make.zip(members)))
    assert answers[["id", "text"]].to_numpy().tolist() == [["1", A], ["2", ""]]
    assert answers["problem"].astype(bool).tolist() == [False, True]


@pytest.mark.parametrize("encoding", ["cp850", "utf-8"])
def test_zip_names_of_unstated_encoding(make, encoding):
    name = "João Müller".encode(encoding)
    content = make.zip({"x" * len(name) + ".txt": A}).replace(b"x" * len(name), name)
    assert counted(("a.zip", content)) == {"João Müller": A}


def test_the_part_of_the_path_that_differs_is_the_id(make):
    members = {f"Submitted/{name}/Task/Version 1/essay.txt": A for name in ("Ana", "Bo")}
    assert list(counted(("a.zip", make.zip(members)))) == ["Ana", "Bo"]


def test_text_that_word_does_not_show_earns_nothing(make):
    run = "<w:r><w:rPr>{}</w:rPr><w:t>{}</w:t></w:r>"
    runs = run.format('<w:vanish w:val="0"/>', A) + run.format("<w:vanish/>", B)
    field = f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run.format('', 'Click here')}</w:sdt>"
    assert counted(("ana.docx", make.docx(f"<w:p>{runs}{field}</w:p>"))) == {"ana": A}


def test_text_out_of_reach_is_no_blank_and_no_gibberish(make):
    answers = read_answers([("a.docx", make.docx("<w:altChunk/>")), ("b.txt", rb"{\rtf1\ansi Hello}")])
    assert answers["problem"].astype(bool).all()


@pytest.mark.parametrize("cells", [["7/10", "85%"], ["7/10", "14/20"]])
def test_grades_out_of_different_maxima_are_refused(cells):
    with pytest.raises(InputError, match=f'mixes scales: "7/10" and "{cells[1]}"'):
        to_grades(cells)


def test_percentages_are_out_of_100_and_the_school_year_is_no_grade():
    table = read_table(csv("Name,Grade,Answer,Score", f"Ana,9,{A},85%", f"Bo,9,{B},40%"))
    assert guess_columns(table).grade == "Score"
    assert maximum_of(table, "Score") == 100


@pytest.mark.parametrize(
    ("ours", "theirs", "same"),
    [
        (("Ana Ruiz", "s1"), ("Bo Li", "s1"), False),
        (("Maria Garcia", "3"), ("Maria Lopez", "3"), False),
        (("Jo Smith", "js1@school.org"), ("Jo Smith", "js2@school.org"), False),
        (("Jo Smith", "jo@home.org"), ("Smith, Jo", "js2@school.org"), True),
        (("Liz", "e1@school.org"), ("Beth Roy", "e1@school.org"), True),
    ],
)
def test_a_mark_is_matched_to_its_own_student_alone(ours, theirs, same):
    assert bool(match({"key": Person(ours[0], ours[1:])}, {0: Person(theirs[0], theirs[1:])})) == same


def test_a_worksheet_with_a_row_of_totals_is_still_moodles():
    rows = [
        f"Participant {n},S {n},Submitted,,10.00,{free}" for n, free in enumerate(["Yes", "No", "Yes"], 71)
    ]
    titles = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed"
    book = read_gradebook(csv(titles, *rows, "Total,,,,30,"))
    assert (book.kind, book.targets, book.locked("Grade")) == ("Moodle", {"Grade": 10}, {1})


def test_a_canvas_export_with_retyped_titles_is_still_canvass():
    book = read_gradebook(csv("student, id ,section,essay (12) ", "Points Possible,,,20", "Bo Li,7,A,"))
    assert (book.kind, book.targets, len(book.students)) == ("Canvas", {"essay (12)": 20}, 1)


def test_comments_go_to_moodles_column_and_not_to_the_teachers_notes():
    titles = "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments,Remarks"
    assert read_gradebook(csv(titles, "Participant 7,Bo Li,,10,-,,late")).feedback == "Feedback comments"


def test_titles_that_differ_only_in_case_and_sheets_without_students(make):
    assert counted(("a.xlsx", make.xlsx(One=[["id", "ID", "Answer"], [1, 2, A]]))) == {"1": A}
    assert counted(csv("id,sheet,text", ",9A,")) == {}
    with pytest.raises(InputError, match="no answers"):
        read_answers(csv("Name,Question,Answer"))
