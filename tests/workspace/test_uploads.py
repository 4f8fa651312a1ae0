import pytest

from rubricspace.errors import InputError
from rubricspace.grading.exports import Exports
from rubricspace.workspace import Roles
from rubricspace.workspace.uploads.removal import Removal


def counted(assignment):
    return dict(zip(assignment.answers["id"], assignment.answers["text"], strict=True))


def test_columns_keep_their_text_and_roles(plants, upload):
    light = plants().rubric.axes[0].id
    upload(
        ("007", "N/A"),
        ("008", "🌱 שלום 光合作用"),
        roles=Roles("who", raters=("A", "B"), axes={light: "L"}),
        who=["Zoë", ""],
        A=["1,5", "-"],
        B=["2.5", "3"],
        L=["0", "0"],
    )
    rubric = plants().rubric
    plants().save_rubric(rubric.replace(axes=[{**dict(rubric.axes[0]), "name": "Sun"}]))
    saved = plants()
    assert counted(saved) == {"007": "N/A", "008": "🌱 שלום 光合作用"}
    assert saved.answers["name"].tolist() == ["Zoë", ""]
    assert saved.columns["A"].tolist() == ["1,5", "-"]
    assert saved.file_grades.to_dict("list") == {"grade": [2, 3], "axis:Sun": [0, 0]}
    assert saved.uploads.original(saved.uploads.list()[0].number) == b"the original"


def test_a_grade_that_is_no_number_is_refused_before_anything_is_saved(plants, upload):
    with pytest.raises(InputError, match=r"B\+"):
        upload(("1", "Light."), roles=Roles(grade="grade"), grade=["B+"])
    assert plants().answers.empty and not plants().uploads.list()


def test_late_answers_keep_the_work_done(plants, upload):
    upload(("a", "Sunlight."), ("b", ""))
    plants().confirm(plants().answers.index[0], 1, comment="Thin")
    assert upload(("c", "Energy."), ("b", "Glucose."), ("A", " Sunlight.\n")) == (2, 1)
    sheet = plants().sheet.set_index("id")
    assert list(sheet.index) == ["a", "b", "c"]
    assert sheet.loc["a", ["mark", "comment"]].tolist() == [1, "Thin"]
    assert counted(plants())["b"] == "Glucose."


def test_a_new_attempt_never_displaces_a_persons_mark(plants, upload):
    upload(("a", "First."))
    plants().confirm(plants().answers.index[0], 1)
    upload(("a", "Second."))
    assert counted(plants()) == {"a": "First."}
    assert plants().answers["newer"].tolist() == [True]
    first, second = plants().attempts.index
    plants().choose_attempt(second)
    assert plants().sheet["status"].tolist() == ["proposed"]
    plants().choose_attempt(first)
    assert plants().sheet["mark"].tolist() == [1]
    assert plants().answers["newer"].tolist() == [False]


def test_an_attempt_after_a_choice_is_pointed_out(plants, upload):
    upload(("a", "First."), ("a", "Second."))
    plants().choose_attempt(plants().attempts.index[0])
    upload(("a", "Third."))
    assert plants().answers[["text", "newer", "attempts"]].to_numpy().tolist() == [["First.", True, 3]]


def test_the_latest_attempt_goes_by_the_files_own_numbers(plants, upload):
    upload(("a", "Second."), ("a", "First."), ("a", ""), Attempt=["2", "1", "3"])
    assert counted(plants()) == {"a": "Second."}


def test_a_worksheet_without_text_does_not_hide_the_handed_in_files(plants, upload):
    upload(("70311", "From the zip."), ("70312", "Also."))
    upload(("Participant 70311", ""), ("Participant 70312", ""), problem=["In a file.", ""])
    assert counted(plants()) == {"70311": "From the zip.", "70312": "Also."}


def test_row_numbers_of_two_files_are_different_students(plants, upload):
    upload(("1", "Same."), ("2", "Same."), roles=Roles(numbered=True))
    upload(("1", "Late."), ("2", "Same."), ("3", "Same."), roles=Roles(numbered=True))
    assert counted(plants()) == {"row 1": "Same.", "row 2": "Same.", "row 3": "Late."}


def test_an_unreadable_submission_gets_no_mark_and_a_blank_the_lowest(plants, upload):
    upload(("scan", ""), ("blank", ""), problem=["A scan without text.", ""])
    assert plants().accept_all() == 1
    sheet = plants().sheet
    assert sheet["status"].tolist() == ["unscored", "accepted"]
    assert sheet["mark"].isna().tolist() == [True, False] and sheet["mark"].iloc[1] == 0


LONG = "Sunlight makes glucose in leaves."
OTHER = "Chlorophyll takes in the light."


def test_attempts_are_numbered_by_date_whichever_file_came_first(plants, upload):
    upload(("ana", "Third."), ("ana", "Second."), Submitted=["2026-03-03 10:00", "2026-03-02 10:00"])
    upload(("ana", "First."), Submitted="2026-03-01 10:00")
    attempts = plants().attempts[["attempt", "text"]].to_numpy().tolist()
    assert attempts == [[1, "First."], [2, "Second."], [3, "Third."]]
    assert counted(plants()) == {"ana": "Third."}


def test_a_real_id_is_never_a_row_number_or_a_strangers(plants, upload):
    upload(("1", "No id."), roles=Roles(numbered=True))
    upload(("1", "Ana's."), ("row 1", "No id either."), roles=Roles("name"), name=["Ana Ruiz", ""])
    upload(("001", "Bo's."), roles=Roles("name"), name="Bo Li")
    assert counted(plants()) == {"row 1": "No id.", "1": "Ana's.", "row 2": "No id either.", "001": "Bo's."}


def test_a_mark_follows_its_student_into_a_file_with_other_ids(plants, upload):
    upload(("Ana Ruiz", LONG), roles=Roles("name"), name="Ana Ruiz")
    plants().confirm(plants().answers.index[0], 3)
    added = upload(("20417", LONG), ("20418", LONG), roles=Roles("name"), name=["Ruiz, Ana", "Bo Li"])
    assert added == (1, 1)
    ana, bo = Exports(plants()).marked().values()
    assert (ana.share, bo.share) == (0.75, None)
    assert "20417" in ana.person.ids


def test_a_late_namesake_at_the_top_of_the_file_takes_nobodys_place(plants, upload):
    upload(("Emma", LONG), roles=Roles("name"), name="Emma")
    plants().confirm(plants().answers.index[0], 3)
    upload(("Emma", OTHER), ("Emma (2)", LONG), roles=Roles("name"), name="Emma")
    assert list(counted(plants()).values()) == [LONG, OTHER]
    assert plants().sheet["status"].tolist() == ["confirmed", "proposed"]


def test_removing_the_chosen_attempt_brings_back_the_marked_one(plants, upload):
    upload(("ana", "Marked."))
    plants().confirm(plants().answers.index[0], 3)
    upload(("ana", "Second."))
    upload(("ana", "From the wrong file."))
    plants().choose_attempt(plants().attempts.index[-1])
    Removal(plants(), 3).carry_out()
    assert counted(plants()) == {"ana": "Marked."}
