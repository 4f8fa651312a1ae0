"""From a course system's download to what its importer makes of our file.

The two importers are modelled on Moodle's importgradeslib.php, with the loop in locallib.php that calls it,
and on Canvas's gradebook_importer.rb.
"""

import csv
import io
import re
import zipfile
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricspace import InputError, Rubric, read_answers
from rubricspace.files.lms.gradebook import read_gradebook
from rubricspace.files.students import Person
from rubricspace.grading.exports import Exports
from rubricspace.reports.writeback import Choices, Marked, plan
from rubricspace.workspace.uploads.students import rival_classes, take_names
from rubricspace.workspace.uploads.worksheets import saved_worksheets

LIGHT = "Leaves take in sunlight with chlorophyll and make glucose."
SUGAR = "The plant stores the energy of the light as sugar."
LAVA = "Magma rises through cracks until the volcano erupts."
RUBRIC = Rubric(
    method="coverage",
    question="Explain how a plant makes its food.",
    axes=[{"name": "Light", "points": 10, "descriptors": ["sunlight", "chlorophyll", "glucose", "energy"]}],
)


def file_of(rows, separator=",", encoding="utf-8-sig", name="sheet.csv"):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(
        row.split("|") if isinstance(row, str) else row for row in rows
    )
    return name, buffer.getvalue().encode(encoding)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return "all.zip", buffer.getvalue()


def rows_of(content, separator=","):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=separator))


ENGLISH = ("Identifier", "Participant ", "Grade", "Last modified (grade)", "Feedback comments", ".")
GERMAN = ("ID", "Teilnehmer/in", "Bewertung", "Zuletzt geändert (Bewertung)", "Feedback als Kommentar", ",")


def moodle_imports(content, language=ENGLISH, maximum=10, graded_at=None, box_ticked=False):
    """By participant: the grade and the feedback that Moodle would store. None leaves the grade as it is."""
    id_title, prefix, grade_title, date_title, feedback_title, decimal_sign = language
    header, *rows = rows_of(content)  # UTF-8 and commas are the form's defaults
    assert {id_title, grade_title, date_title} <= set(header) and all(len(row) == len(header) for row in rows)
    stored = {}
    for row in (dict(zip(header, row, strict=True)) for row in rows):
        try:
            seen = datetime.strptime(row[date_title], "%A, %d %B %Y, %I:%M %p").timestamp()
        except ValueError:  # PHP reads English dates only, and takes the rest for 1970
            seen = 0
        if graded_at and graded_at.timestamp() > seen + 60 and not box_ticked:
            continue
        grade = float(row[grade_title].replace(decimal_sign, ".")) if row[grade_title] else None
        grade = grade if grade is not None and 0 <= grade <= maximum else None
        stored[int(row[id_title][len(prefix) :])] = (grade, row[feedback_title])
    return stored


def canvas_imports(content, custom=()):
    """By user id: each assignment's grade by its id, and each custom column's text by its title."""
    lines = content.decode("utf-8").splitlines()[:3]
    widths = {sign: {len(row) for row in csv.reader(lines, delimiter=sign)} for sign in ",;"}
    even = {sign: min(each) if len(each) == 1 else 0 for sign, each in widths.items()}
    header, *rows = rows_of(content, ";" if even[";"] > even[","] else ",")
    place = 2 if header[:2] == ["LastName", "FirstName"] else 1
    assert (place == 2 or "Student" in header[0]) and "ID" in header[place]
    optional = ("SIS User ID", "SIS Login ID", "Integration ID", "Root Account")
    section = place + 1 + sum(title in optional for title in header)
    assert "Section" in header[section]
    ignored = r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)"
    titles = [title for title in header[section + 1 + len(custom) :] if not re.search(ignored, title)]
    stored = {}
    for row in rows:
        if "Points Possible" in row[0] or all(re.fullmatch(r"\s*(Muted|Manual Posting.*)?", c) for c in row):
            continue
        cells = dict(zip(header, row, strict=True))
        grades = {int(re.search(r"\((\d+)\)$", title)[1]): cells[title].replace(",", ".") for title in titles}
        stored[int(row[place])] = grades | {title: cells[title] for title in custom}
    return stored


@pytest.fixture
def now(workspace):
    created = workspace.create("Plants", RUBRIC)
    return lambda: workspace.open(created.id)


def mark(now, *grades):
    for key, grade in zip(now().answers.index, grades, strict=True):
        now().confirm(key, grade)


def filled(now, source, target=None, **choices):
    book, exports = read_gradebook(source), Exports(now())
    target = target or next(iter(book.targets))
    return plan(book, exports.marked(), Choices(target, book.targets[target], exports.quiz, **choices))


def marks(**shares):
    return {key: Marked(Person("", (key[1:],)), *share) for key, share in shares.items()}


TITLES = "Identifier|Full name|Status|Group|Grade|Maximum grade|Grade can be changed|Last modified (submission)|Online text|Last modified (grade)|Feedback comments"  # noqa: E501
DATE = "Monday, 5 October 2026, 9:10 AM"


def worksheet(*students, blind=False, name="sheet.csv"):
    row = "Participant {}|{}|Submitted|{}||10.00|Yes|" + DATE + "|{}|-|"
    rows = [TITLES, *(row.format(*student) for student in students)]
    return file_of(
        [[c for i, c in enumerate(row.split("|")) if i != 1 or not blind] for row in rows], name=name
    )


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")])
def test_moodle_takes_the_worksheet_however_it_was_saved(separator, encoding):
    rows = [
        TITLES,
        f"Participant 71|Zoë Li|Submitted||4.00|10.00|Yes|{DATE}|1,2|{DATE}|<p>Café</p>\r\n<p>b</p>",
    ]
    rows.append(f"Participant 72|Bo Li|Submitted|||10.00|Yes|{DATE}|=1+1|-|")
    book = read_gradebook(file_of(rows, separator, encoding), encoding=encoding)
    content = plan(book, marks(p72=(1.2, "- a < b")), Choices("Grade", 10)).content()
    assert moodle_imports(content) == {71: (4, "<p>Café</p>\r\n<p>b</p>"), 72: (10, "<p>- a &lt; b</p>")}


def test_a_german_moodle_needs_the_box_that_the_page_names():
    titles = ["ID", "Vollständiger Name", "Bewertung", "Bestwertung", *GERMAN[3:5]]
    row = "Teilnehmer/in71|Bo Li|4,00|10,00|Montag, 5. Oktober 2026, 09:10|"
    book = read_gradebook(file_of([titles, row]))
    content = plan(book, marks(p71=(0.75,)), Choices("Bewertung", 10, replace_marks=True)).content()
    graded = datetime(2026, 10, 5, 9, 10)
    assert moodle_imports(content, GERMAN, graded_at=graded) == {}
    assert moodle_imports(content, GERMAN, graded_at=graded, box_ticked=True) == {71: (7.5, "")}
    assert "Tick “Allow updating records that have been modified more recently" in book.how_to_import
    assert "Tick" not in read_gradebook(worksheet(*MEMBERS)).how_to_import


TEAMS = {
    "Red Foxes A_3_assignsubmission_file/essay.txt": LIGHT,
    "Blue Owls_4_assignsubmission_file_essay.txt": SUGAR,
    "Gone_2_assignsubmission_file/essay.txt": LAVA,
    "Default group_assignsubmission_onlinetext/onlinetext.html": "<p>Roots drink water all day.</p>",
}
MEMBERS = [
    (1, "Ada Quill", "Red_Foxes: A", ""),
    (2, "Ben Orrin", "Red_Foxes: A", ""),
    (3, "Cleo Vance", "Blue Owls", ""),
    (4, "Dov Marsh", "Default group", ""),
    (5, "Eli Stone", "Idle", ""),
]


@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize("order", ["zip", "zip sheet", "sheet zip", "together"])
def test_each_member_gets_the_groups_mark(now, blind, order):
    sheet = worksheet(*MEMBERS, blind=blind)
    sources = {"zip": zipped(TEAMS), "sheet": sheet, "together": [sheet, zipped(TEAMS)]}
    for step in order.split():
        now().add_answers(sources[step])
    answers = now().answers
    assert len(answers) == 4 + (order != "zip")  # the groups, and Eli, whose group handed in nothing
    for name, grade in {"Red Foxes A": 9, "Blue Owls": 6, "Gone": 1, "Default group": 3}.items():
        now().confirm(answers.index[answers["name"] == name], grade)
    grades = {n: grade for n, (grade, _) in moodle_imports(filled(now, sheet).content()).items()}
    assert grades == {1: 9, 2: 9, 3: 6, 4: 3, 5: None}


@pytest.mark.parametrize("order", [1, -1])
def test_a_groups_online_text_is_marked_once(now, order):
    sheet = worksheet((1, "Ada Quill", "Owls", LIGHT), (2, "Ben Orrin", "Owls", LIGHT))
    archive = zipped({"Owls_2_assignsubmission_onlinetext/onlinetext.html": f"<p>{LIGHT}</p>"})
    for source in [sheet, archive][::order]:
        now().add_answers(source)
    assert now().answers["name"].tolist() == ["Owls"]


def test_a_member_who_was_marked_before_the_groups_zip_came_keeps_that_mark(now):
    now().add_answers(sheet := worksheet(*MEMBERS[:2]))
    now().confirm(now().answers.index[0], 4)
    now().add_answers(zipped({"Red Foxes A_2_assignsubmission_file/essay.txt": LIGHT}))
    assert now().answers["name"].tolist() == ["Ada Quill", "Red Foxes A"]
    now().confirm(now().answers.index[1], 9)
    assert moodle_imports(filled(now, sheet).content()) == {1: (4, ""), 2: (9, "")}


def test_a_worksheet_without_online_text_says_where_it_belongs(now):
    rows = [TITLES.replace("|Online text", ""), f"Participant 7|Bo Li|Submitted|||10.00|Yes|{DATE}|-|"]
    with pytest.raises(InputError, match=r"Download all submissions.*Export"):
        now().add_answers(file_of(rows))


def test_groups_that_only_divide_the_class_change_nothing(now):
    now().add_answers(zipped({"Participant_2_assignsubmission_file/a.txt": LIGHT}))
    mark(now, 8)
    assert moodle_imports(filled(now, worksheet(*MEMBERS[:2], blind=True)).content()) == {
        1: (None, ""),
        2: (8, ""),
    }


@pytest.mark.parametrize("note", ["See the attached file.", "Took me ages, hope it reads well"])
@pytest.mark.parametrize("order", ["zip sheet", "sheet zip", "sheet zip sheet"])
def test_the_typed_part_of_a_submission_never_displaces_the_whole(now, note, order):
    folder = "Ada Quill_501_assignsubmission_"
    archive = zipped({f"{folder}onlinetext/onlinetext.html": f"<p>{note}</p>", f"{folder}file/a.txt": LIGHT})
    for step in order.split():
        now().add_answers(archive if step == "zip" else worksheet((501, "Ada Quill", "", f"<p>{note}</p>")))
    assert len(now().texts) == 1 and LIGHT in now().texts[0]


def test_a_late_worksheet_updates_the_whole_classs(now):
    now().add_answers(worksheet((501, "Ada Quill", "", LIGHT), (502, "Ben Orrin", "", ""), name="all.csv"))
    now().add_answers(
        worksheet((502, "Ben Orrin", "", SUGAR), (503, "Cleo Vance", "", LAVA), name="late.csv")
    )
    mark(now, 9, 6, 1)
    [(names, book)] = saved_worksheets(now().uploads)
    result = plan(book, Exports(now()).marked(), Choices("Grade", 10))
    assert names == ["all.csv", "late.csv"] and not result.warning
    assert moodle_imports(result.content()) == {501: (9, ""), 502: (6, ""), 503: (1, "")}


def test_another_assignments_worksheet_is_pointed_out(now):
    now().add_answers(worksheet((501, "Ada Quill", "", LIGHT)))
    mark(now, 9)
    assert "right worksheet" in filled(now, worksheet((977, "Ada Quill", "", ""))).warning


def gradebook(title="Plants (881)", notes=("", "", "")):
    people = [("Abernath, Zoë", "4101"), ("de la Cruz, Ben", "4102"), ("Vance, Cleo", "4103")]
    return [
        f"Student|ID|SIS User ID|SIS Login ID|Section|Notes|{title}|Lab (7)|Current Score|Override Score",
        "||||||Manual Posting|||",
        "    Points Possible||||||10.00|5.00|(read only)|",
        *(
            [name, id_, "", "", "Bio", note, "", "EX", "80", ""]
            for (name, id_), note in zip(people, notes, strict=True)
        ),
        "Student, Test|4999|||Bio|||||",
    ]


SUBMISSIONS = {"abernathzoë_4101_700_a.txt": LIGHT, "delacruzben_LATE_4102_701_a.txt": SUGAR}


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.text(" -+=@'\";,\r\nab", max_size=6), min_size=2, max_size=2), st.sampled_from(",;\t"))
def test_canvas_gets_the_marks_and_every_other_cell_as_it_was(notes, separator):
    book = read_gradebook(file_of(gradebook(notes=["- extra time", *notes]), separator))
    stored = canvas_imports(
        plan(book, marks(u4101=(0.75,)), Choices("Plants (881)", 10)).content(), ["Notes"]
    )
    assert stored == {
        4101: {881: "7.50", 7: "EX", "Notes": "- extra time"},
        4102: {881: "", 7: "EX", "Notes": notes[0]},
        4103: {881: "", 7: "EX", "Notes": notes[1]},
    }


def test_canvas_takes_separate_name_columns_and_gets_no_translated_row_of_points():
    rows = [
        "LastName|FirstName|ID|Section|Plants (881)",
        "Puntos posibles||||10,00",
        "Li|Bo|7|A|",
        "Student|Test|9|A|",
    ]
    content = plan(
        read_gradebook(file_of(rows, ";")), marks(u7=(0.25,)), Choices("Plants (881)", 10)
    ).content()
    assert canvas_imports(content) == {7: {881: "2.50"}}


@pytest.mark.parametrize("title", ["Final Grade essay (882)", "My Current Points (882)", "Final Score (882)"])
def test_a_column_that_canvas_would_ignore_is_refused(title):
    name, content = file_of(gradebook(title))
    assert 882 not in canvas_imports(content, ["Notes"])[4101]
    with pytest.raises(InputError, match="Canvas ignores a column"):
        plan(read_gradebook((name, content)), {}, Choices(title, 10))


@pytest.mark.parametrize("together", [False, True])
def test_canvas_students_get_the_gradebooks_names(now, together):
    book = file_of(gradebook("Summary (881)"))
    now().add_answers([zipped(SUBMISSIONS), book] if together else zipped(SUBMISSIONS))
    assert take_names(now(), read_gradebook(book)) == (0 if together else 2)
    assert now().add_answers(zipped(SUBMISSIONS)).new == 0
    assert now().answers["name"].tolist() == ["Zoë Abernath", "Ben de la Cruz"]


def test_a_typed_canvas_answer_brings_its_writers_name():
    page = f"<html><head><title>Plants: Zoë Abernath</title></head><body><p>{LIGHT}</p></body></html>"
    assert read_answers(zipped({"abernathzoë_4101_text.html": page}))["name"].tolist() == ["Zoë Abernath"]


def test_a_canvas_groups_mark_goes_to_the_member_whose_id_it_has(now):
    now().add_answers(zipped({"teamred_4103_700_a.txt": LIGHT}))
    mark(now, 8)
    result = filled(now, file_of(gradebook()))
    assert (
        canvas_imports(result.content(), ["Notes"])[4103][881] == "8.00" and "whole group" in result.warning
    )


def test_an_anonymous_canvas_download_is_marked_and_then_named(now):
    anonymous = {
        "anon_Kp3Zt_700_a.txt": LIGHT,
        "anon_Kp3Zt_702_b.txt": LAVA,
        "LATE_anon_kp3zt_701_a.txt": SUGAR,
    }
    now().add_answers(zipped(anonymous))
    assert now().texts == [f"{LIGHT}\n\n{LAVA}", SUGAR]
    mark(now, 8, 5)
    assert "anonymously" in filled(now, file_of(gradebook())).warning
    now().add_answers(zipped(SUBMISSIONS | {"abernathzoë_4101_702_b.txt": LAVA}))
    stored = canvas_imports(filled(now, file_of(gradebook())).content(), ["Notes"])
    assert [each[881] for each in stored.values()] == ["8.00", "5.00", ""]


@pytest.mark.parametrize("points", [("6.0", "4.0"), ("6", "4")])
def test_a_quiz_is_worth_the_questions_that_each_student_drew(now, points):
    rows = [
        "name|id|11: How do plants eat?|{0}|12: Why lava?|{0}|13: Ship?|{1}|14: Isles?|{1}|score".format(
            *points
        ),
        f"Zoë Abernath|4101|{LIGHT}|0.0|||Beagle|4.0|||4",
        f"Ben de la Cruz|4102|||{LAVA}|0.0|||Galapagos|4.0|4",
        "Cleo Vance|4103||0.0|||||Canaries|0.0|0",
    ]
    now().add_answers(file_of(rows), text_column="11: How do plants eat?")
    assert now().texts == [LIGHT, None, ""] and Exports(now()).quiz == (6, 10)
    now().confirm(now().answers.index[0], 3)
    now().accept_all()
    stored = canvas_imports(filled(now, file_of(gradebook())).content(), ["Notes"])
    assert [each[881] for each in stored.values()] == ["7.00", "", "0.00"]


FOOD, VOLCANO = "<p>How do green plants feed themselves?</p>", "Explain why a volcano erupts."


@pytest.mark.parametrize(
    "titles",
    ["Email address|Question 1|Response 1", "Username|Frage 1|Antwort 1", "Username|Question|Answer"],
)
def test_only_those_who_drew_the_rubrics_question_are_scored(now, titles):
    rows = [
        f"a@x.org|{VOLCANO}|{LAVA}",
        f"b@x.org|{FOOD}|{LIGHT}",
        f"c@x.org|{VOLCANO}|-",
        f"d@x.org|{FOOD}|-",
    ]
    now().add_answers(file_of([titles, *rows]))
    assert now().texts == [None, LIGHT, None, ""]


def test_the_rubrics_question_is_found_wherever_a_shuffled_quiz_put_it():
    rows = [f"a@x.org|{VOLCANO}|{LAVA}|{FOOD}|{SUGAR}", f"b@x.org|{FOOD}|{LIGHT}|{VOLCANO}|{LAVA}"]
    source = file_of(["Email address|Question 1|Response 1|Question 2|Response 2", *rows])
    assert read_answers(source, text_column="Response 1", rubric=RUBRIC)["text"].tolist() == [SUGAR, LIGHT]


def test_questions_that_both_fit_the_rubric_are_asked_about(now):
    rows = [
        "id|Question 1|Response 1",
        f"a|What does a plant do by day?|{LIGHT}",
        f"b|Why is a plant green?|{LIGHT}",
    ]
    with pytest.raises(InputError, match="different questions"):
        now().add_answers(file_of(rows))
    now().add_answers(file_of(rows), questions=["green"])
    assert now().texts == [None, LIGHT]


def test_blackboards_columns_that_await_a_grade_are_offered_and_filled_in(now):
    titles = ["Last Name", "First Name", "Username", "Total [Total Pts: up to 35 Score] |1"]
    columns = {"Quiz": "5 Score", "Plants": "20 Score", "Lab": "10 Percentage", "Talk": "5 Letter"}
    titles += [f"{title} [Total Pts: {points}] |{n}" for n, (title, points) in enumerate(columns.items(), 2)]
    rows = [titles, "Li|Bo|bli|1|1.00|Needs Grading||A", "Roy|Eva|eroy|2|2.00|In Progress||B"]
    source = file_of(rows, "\t", "utf-16", "gc.xls")
    assert list(read_gradebook(source).targets.values()) == [5, 20, 100]
    now().add_answers(file_of(["Username|Answer", f"bli|{LIGHT}"]))
    mark(now, 7.5)
    written = rows_of(filled(now, source, read_gradebook(source).own_target(["plants"])).content())
    assert written == [titles, rows[1].replace("Needs Grading", "15.00").split("|"), rows[2].split("|")]


@pytest.mark.parametrize(
    ("rows", "own"),
    [
        (["Student|ID|Section|Lab (7)", "Points Possible|||5", "Bo Li|7|A|"], None),
        (gradebook(), "Plants (881)"),
        (["Name|Spelling test", "Bo Li|3"], None),
        (["Name|Grade", "Bo Li|"], "Grade"),
    ],
)
def test_only_the_assignments_own_column_is_preselected(rows, own):
    assert read_gradebook(file_of(rows)).own_target(["Plants"]) == own


def test_an_id_that_two_classes_share_takes_neithers_mark(now):
    now().add_answers(file_of(["id|text", f"1|{LIGHT}"]))
    now().add_answers(file_of(["id|text", f"1|{SUGAR}"]), same_students=False)
    mark(now, 9, 2)
    result = filled(now, file_of(["id|Grade /10", "1|"]))
    assert not result.changes and result.unmatched[0]["Why"] == "Another student here has the same id"
    first, second = now().answers.index
    assert rival_classes(now()) == {"1. sheet.csv": {second}, "2. sheet.csv": {first}}
