import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import nan

import rubricspace as rs
from rubricspace.studies.grades import read_sample

AXES = [{"name": "Lamarck", "descriptors": "giraffe"}, {"name": "Earth's age", "descriptors": "rocks"}]
RUBRIC = rs.Rubric.from_dict({"method": "coverage", "axes": AXES})
IDS = ["001", "002", "003", "004", "005", "006"]
GRADES = [0, 0.5, 1, 2, 2.5, 3]


def answers(**columns):
    return pd.DataFrame({"id": IDS, "text": ["", *(f"answer {n}" for n in "abcde")], **columns})


def test_zeros_half_points_and_blank_answers_are_kept():
    sample = read_sample(RUBRIC, answers(grade=["0", "0,5", "1", "2", "2.5", "3 / 3"]))
    assert sample.grades.tolist() == GRADES
    assert sample.left_out.empty


def test_ungraded_and_unreadable_rows_are_listed():
    table = pd.concat(
        [
            answers(grade=GRADES, problem=""),
            pd.DataFrame(
                {"id": ["7", "8"], "text": ["late", ""], "grade": [nan, 2], "problem": ["", "A scan."]}
            ),
        ]
    )
    sample = read_sample(RUBRIC, table)
    assert sample.grades.tolist() == GRADES
    assert sample.left_out.to_numpy().tolist() == [["7", "No grade"], ["8", "A scan."]]


def test_a_resolved_grade_counts_only_where_no_rater_graded():
    sample = read_sample(
        RUBRIC,
        answers(grade=[9, 9, 9, 9, 9, 3], rater1=[0, 1, 2, 2, nan, nan], rater2=[1, 1, 3, nan, 0, nan]),
    )
    assert sample.grades.tolist() == [0.5, 1, 2.5, 2, 0, 3]


def test_a_second_marker_on_some_answers_is_a_rater():
    sample = read_sample(RUBRIC, answers(grade=GRADES, **{"second marker": [1, nan, nan, 3, nan, nan]}))
    assert sample.grades.tolist() == [0.5, 0.5, 1, 2.5, 2.5, 3]


def test_a_numbered_grader_is_no_grade():
    assert read_sample(RUBRIC, answers(grade=GRADES, grader=[1, 1, 1, 2, 2, 2])).grades.tolist() == GRADES


def test_named_columns_replace_the_guess():
    table = answers(grade=[1] * 6, Ana=GRADES, Luis=np.add(GRADES, 1))
    assert read_sample(RUBRIC, table, columns=["ana", "Luis"]).grades == pytest.approx(np.add(GRADES, 0.5))


@settings(max_examples=10)
@given(st.integers(0, 999))
def test_long_and_wide_tables_in_any_order_agree(seed):
    rng = np.random.default_rng(seed)
    given_grades = rng.integers(0, 5, (6, 2, 2)) / 2
    given_grades[0], given_grades[1] = 0, 2
    names = [(rater, axis["name"]) for rater in ("rater1", "rater2") for axis in AXES]
    wide = pd.DataFrame(given_grades.reshape(6, 4), columns=[f"{r}:{a}" for r, a in names]).assign(id=IDS)
    long = pd.DataFrame(
        [(i, r, a.upper(), wide[f"{r}:{a}"][n]) for n, i in enumerate(IDS) for r, a in names],
        columns=["id", "rater", "axis", "grade"],
    )
    for table in wide, long:
        sample = read_sample(RUBRIC, answers(), table.sample(frac=1, random_state=seed))
        assert sample.grades == pytest.approx(given_grades.sum(axis=2).mean(axis=1))
        assert sample.ratings.axes["Lamarck"][["rater1", "rater2"]].to_numpy() == pytest.approx(
            given_grades[:, :, 0]
        )


def test_a_long_table_may_be_the_upload_itself():
    long = pd.concat([answers(rater="Ana", grade=GRADES), answers(rater="Luis", grade=np.add(GRADES, 1))])
    assert read_sample(RUBRIC, long).grades == pytest.approx(np.add(GRADES, 0.5))


def test_an_axis_that_everyone_missed_counts_and_best_of_takes_the_best():
    table = answers(**{"axis:Lamarck": GRADES, "axis_2": [0] * 6})
    assert read_sample(RUBRIC, table).grades.tolist() == GRADES
    table["axis_2"] = 1
    assert read_sample(RUBRIC.replace(best_of=1), table).grades.tolist() == [1, 1, 1, 2, 2.5, 3]


def test_a_file_from_a_spreadsheet_joins_without_its_leading_zeros(tmp_path):
    rows = ["ID;Nota", "1;0", "2;0,5", "3;1", "4;2", "5;2,5", "6;3", "6;1", "99;2"]
    (tmp_path / "notas.csv").write_text("\r\n".join(rows), encoding="utf-8-sig")
    sample = read_sample(RUBRIC, answers(), tmp_path / "notas.csv")
    assert sample.grades.tolist() == GRADES[:5]
    assert sample.left_out.to_numpy().tolist() == [
        ["006", "Two different grades from one rater"],
        ["99", "A grade without an answer"],
    ]


def test_a_joined_grade_goes_to_the_latest_attempt():
    table = pd.concat([answers(), pd.DataFrame({"id": ["002"], "text": ["second try"]})])
    sample = read_sample(RUBRIC, table, pd.DataFrame({"id": IDS, "grade": GRADES}))
    assert dict(zip(sample.texts, sample.grades, strict=True))["second try"] == 0.5
    assert "answer a" not in sample.texts


def test_thirds_keep_equal_grades_together():
    even = read_sample(RUBRIC, answers(grade=GRADES)).thirds
    tied = read_sample(RUBRIC, answers(grade=[0, 0, 0, 1, 2, 2])).thirds
    assert [part.sum() for part in even.values()] == [2, 2, 2]
    assert [part.sum() for part in tied.values()] == [3, 1, 2]


@pytest.mark.parametrize(
    ("table", "grades", "message"),
    [
        (answers(), None, "No column holds grades"),
        (answers(grade=[2] * 6), None, "Every grade is 2"),
        (answers(grade=[1, 2, nan, nan, nan, nan]), None, "2 of the 6 answers"),
        (answers(grade=[1, 2, 3, "B+", 2, 1]), None, r'holds "B\+"'),
        (answers(Lamarck=GRADES), None, 'no grades for "Earth\'s age"'),
        (answers(), pd.DataFrame({"id": list("uvwxyz"), "grade": GRADES}), "No id of the grades"),
    ],
)
def test_refusals_name_the_cause(table, grades, message):
    with pytest.raises(rs.InputError, match=message):
        read_sample(RUBRIC, table, grades)


def test_each_of_several_files_adds_a_rater_and_says_what_it_passed_over(tmp_path):
    pd.DataFrame({"id": IDS, "grade": GRADES, "Ben": GRADES}).to_csv(tmp_path / "ana.csv", index=False)
    pd.DataFrame({"id": IDS, "grade": 1, "gender": list("ffmmmf")}).to_csv(tmp_path / "li.csv", index=False)
    sample = read_sample(RUBRIC, answers(), [tmp_path / "ana.csv", tmp_path / "li.csv"])
    assert sample.ratings.total.to_dict("list") == {"ana": GRADES, "li": [1] * 6}
    assert (
        sample.ratings.name == "ana.csv and li.csv"
        and 'Not taken as grades: "Ben"' in sample.ratings.notes[0]
    )
    assert sample.answers["gender"].tolist() == list("ffmmmf")
