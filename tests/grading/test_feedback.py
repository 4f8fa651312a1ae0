"""A sheet never contradicts its mark."""

import io
import re
import zipfile
from pathlib import Path

import lxml.html
import pandas as pd
import pytest

from rubricspace.files import read_answers
from rubricspace.grading.exports import Exports
from rubricspace.rubric import Rubric
from rubricspace.workspace import Roles, Scale
from rubricspace.workspace.commands import Edit, Give
from rubricspace.workspace.storage.mark_rows import Pointed

FULL, NONE = "Chlorophyll absorbs sunlight. The plant stores glucose as starch.", "I forgot to revise."
RUBRIC = {
    "kind": "short",
    "method": "coverage",
    "axes": [
        {"name": "Light", "points": 5, "descriptors": ["sunlight", "chlorophyll"], "id": "light"},
        {"name": "Sugar", "points": 5, "descriptors": ["glucose", "starch"], "id": "sugar"},
    ],
}


@pytest.fixture
def now(workspace):
    assignment = workspace.create("Plants", Rubric.from_dict(RUBRIC))
    table = pd.DataFrame(
        {"id": list("123"), "name": ["Eva", "Leo", "Ida"], "text": [FULL, NONE, ""], "problem": ""}
    )
    assignment.add_answers(table, Roles(name="name"))
    return lambda: workspace.open(assignment.id)


def sheets(assignment):
    return Exports(assignment).feedback.page().split("<section>")[1:]


def test_verdicts_that_add_up_are_shown_and_the_unmarked_get_no_sheet(now):
    now().confirm(now().answers.index[:2])
    eva, leo = sheets(now())
    assert "10 out of 10" in eva and eva.count("✓ Covered") == 2
    assert "0 out of 10" in leo and leo.count("○ Missing") == 2
    assert not any(sheet.partial for sheet in Exports(now()).feedback.sheets)


def highlighted(sheet):
    """Each highlighted sentence, with the idea that has its number."""
    page = lxml.html.fromstring(sheet)
    ideas = {tag.text: tag.getprevious().text_content() for tag in page.xpath("//td/span[@class='tag']")}
    return [(mark.text, ideas[mark.getnext().text]) for mark in page.iter("mark")]


def test_a_sheet_shows_the_sentence_behind_each_idea_that_has_points(now):
    eva, leo, _ = now().answers.index
    light, sugar = (
        ("Chlorophyll absorbs sunlight.", "Light"),
        ("The plant stores glucose as starch.", "Sugar"),
    )
    now().confirm([eva, leo])
    assert list(map(highlighted, sheets(now()))) == [[light, sugar], []]
    now().confirm(eva, axes={"light": 0, "sugar": 0.5})
    assert highlighted(sheets(now())[0]) == [sugar]
    now().confirm(eva, 10, {"sugar": 5})
    assert highlighted(sheets(now())[0]) == [sugar]


def test_a_sheet_shows_the_sentence_that_the_teacher_pointed_at(now):
    said = (Pointed("light", 0, 29, False), Pointed("light", 30, len(FULL), True))
    now().apply(
        Give((Edit(now().seen(now().answers.index[0]), shares={"light": 1, "sugar": 0}, sentences=said),))
    )
    assert highlighted(sheets(now())[0]) == [("The plant stores glucose as starch.", "Light")]


def test_a_typed_total_leaves_only_the_verdicts_that_a_person_set(now):
    eva, leo, _ = now().answers.index
    now().confirm(eva, 0)
    now().confirm(leo, 10, {"light": 5})
    eva, leo = sheets(now())
    assert "0 out of 10" in eva and "Covered" not in eva
    assert leo.count("✓ Covered") == 1 and "Missing" not in leo and "Only some" in leo
    assert [sheet.partial for sheet in Exports(now()).feedback.sheets] == [True, True]


def test_a_total_beside_a_persons_own_verdicts_is_explained(now):
    now().confirm(now().answers.index[0], 7, {"light": 5, "sugar": 5})
    assert last_rows(sheets(now())[0], 2) == [
        ["Your teacher's adjustment", "\N{MINUS SIGN}3"],
        ["7 out of 10"],
    ]


def last_rows(sheet, count):
    rows = lxml.html.fromstring(sheet).xpath("//tr")[-count:]
    return [[cell.text_content() for cell in row[1:]] for row in rows]


@pytest.mark.parametrize(
    ("notes", "reason"), [((), "Your teacher's adjustment"), (("too-short",), "Fewer than 20 words")]
)
def test_a_deduction_is_named_only_if_its_flag_is_passed_on(now, notes, reason):
    now().save_rubric(now().rubric.replace(min_words=20))
    seen = now().seen(now().answers.index[0])
    now().apply(Give((Edit(seen, shares={"light": 1, "sugar": 1}, notes=notes),)))
    now().save_rubric(now().rubric.replace(min_words=5))
    (eva,) = sheets(now())
    assert eva.count("✓ Covered") == 2
    assert last_rows(eva, 2)[0][0].startswith(reason)


@pytest.mark.parametrize(("notes", "covered"), [((), 0), (("too-short",), 2)])
def test_a_deduction_that_is_passed_on_leaves_the_programs_verdicts_on_the_sheet(now, notes, covered):
    now().save_rubric(now().rubric.replace(min_words=20))
    now().apply(Give((Edit(now().seen(now().answers.index[0]), notes=notes),)))
    (eva,) = sheets(now())
    assert eva.count("✓ Covered") == covered and ("Fewer than 20 words" in eva) == bool(notes)


def test_a_sheet_shows_the_programs_verdicts_only_where_they_make_the_mark(darwin, workspace):
    darwin.adopt_file_grades(among=darwin.answers.index[:12])
    workspace.open(darwin.id).accept_all()
    accepted = Exports(workspace.open(darwin.id)).feedback_for(darwin.answers.index[12:]).sheets
    assert {bool(sheet.items) for sheet in accepted} == {True, False}
    for sheet in (each for each in accepted if each.items):
        points = sum(i.share * i.worth * (1 if i.kind == "idea" else -1) for i in sheet.items)
        assert darwin.scale.snap(darwin.scale.mark_at(max(points, 0) / darwin.rubric.points)) == sheet.mark


def test_a_sheet_leads_from_the_points_to_a_mark_on_another_scale(now):
    now().confirm(now().answers.index[0], axes={"light": 5, "sugar": 2.5})
    assert "→" not in sheets(now())[0]
    now().set_scale(Scale(0, 20, 1))
    assert "7.5 out of 10 → Mark: 15 out of 20" in sheets(now())[0]


def test_a_flag_reaches_a_student_only_if_the_teacher_passes_it_on(now):
    blank = now().answers.index[2]
    now().accept_all()
    assert "No answer was received" not in sheets(now())[2]
    now().apply(Give((Edit(now().seen(blank), notes=("blank",)),)))
    assert "No answer was received" in sheets(now())[2]


def test_the_table_of_marks_adds_up(now):
    now().confirm(now().answers.index[0], 8, {"light": 2.5})
    row = Exports(now()).table().iloc[0]
    assert row[["axis:Light", "axis:Sugar", "adjustment", "mark"]].tolist() == [2.5, 5, 0.5, 8]
    assert row[["points", "full_points", "adjusted_for"]].tolist() == [8, 10, "Your adjustment (+0.5)"]


def test_the_report_of_a_reversed_scale_lists_the_best_mark_first(now):
    now().set_scale(Scale(1, 6, 1, lowest_is_best=True))
    now().accept_all()
    assert re.findall(r"<tr><td>(\d)</td>", Exports(now()).report(with_students=False)) == ["1", "6"]


def files(assignment):
    with zipfile.ZipFile(io.BytesIO(Exports(assignment).feedback.zipped())) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize("zipped", [False, True])
def test_moodle_finds_each_file_of_the_zip_by_its_participant(workspace, zipped):
    worksheet = Path(__file__).parents[1] / "files" / "exports" / "moodle_worksheet.csv"
    documents = [(f"Inés Marchal_90{n}_assignsubmission_file_a.txt", FULL.encode()) for n in (1, 2)]
    assignment = workspace.create("Plants", Rubric())
    assignment.add_answers(read_answers(documents if zipped else worksheet))
    marked = workspace.open(assignment.id)
    marked.confirm(marked.answers.index[:2], 5)
    found = files(workspace.open(assignment.id))
    numbers = [re.sub(r"\D", "", student) for student in marked.answers["id"][:2]]
    assert [name.split("_")[1:] for name in found] == [
        [n, "assignsubmission", "file", "feedback.html"] for n in numbers
    ]
    assert all(page.count("<section>") == 1 for page in found.values())


def test_no_other_id_passes_for_a_participant_and_no_name_for_a_path(workspace):
    assignment = workspace.create("Plants", Rubric())
    names = ["../A_7_assignsubmission_file_", "Bo", "Bo"]
    table = pd.DataFrame({"id": ["12", "b/1", "b:1"], "name": names, "text": list("abc"), "problem": ""})
    assignment.add_answers(table, Roles(name="name"))
    workspace.open(assignment.id).confirm(workspace.open(assignment.id).answers.index, 5)
    found = files(workspace.open(assignment.id))
    assert len(found) == 3 and not any(re.search(r"[_/]", name) for name in found)
