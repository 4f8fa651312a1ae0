import csv
import io

import numpy as np
import pandas as pd
import pytest

from rubricspace import InputError
from rubricspace.files import Pasted, iter_answers, read_answers, read_table, to_grades

ROWS = [
    ["id", "name", "text", "grade"],
    [
        "007",
        "Zoë Müller",
        'Plants use light, water and air; it’s their "food".\n\nThey give off oxygen.',
        "7.5",
    ],
    ["008", "José Peña", "N/A", "0"],
    ["010", "Ana Sá", "", ""],
]


def saved(rows=ROWS, encoding="utf-8", **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue().encode(encoding)


def read(text, **options):
    return read_answers(("answers.csv", text.encode()), **options)


RESAVED = {
    "byte-order mark": saved(encoding="utf-8-sig"),
    "windows-1252": saved(encoding="cp1252"),
    "utf-16 with tabs": saved(encoding="utf-16", delimiter="\t"),
    "semicolons and decimal commas": saved(delimiter=";").replace(b"7.5", b"7,5"),
    "separator note": b"sep=;\n" + saved(delimiter=";"),
    "old Mac line ends": saved().replace(b"\r\n", b"\r"),
    "title rows": saved([["Biology, term 2"], ["Name:", "Ms Ito", "Date:", "3 May"], [], *ROWS]),
    "empty rows and columns": saved([[""] * 6, *([*row, "", ""] for row in ROWS), [""] * 6, []]),
    "header repeated": saved([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "averages": saved([*ROWS, ["Average", "", "", "3.75"]]),
    "titles in capitals": saved([[f" {title.upper()} " for title in ROWS[0]], *ROWS[1:]]),
    "shielded id": saved([ROWS[0], ['="007"', *ROWS[1][1:]], *ROWS[2:]]),
    "short rows": saved([*ROWS[:3], ROWS[3][:2]]),
}


def check(answers):
    assert answers["id"].tolist() == ["007", "008", "010"]
    assert answers["text"].tolist() == [row[2] for row in ROWS[1:]]
    assert answers["problem"].tolist() == [""] * 3
    assert answers.iloc[:, 3].tolist() == [row[1] for row in ROWS[1:]]
    np.testing.assert_array_equal(to_grades(answers.iloc[:, 4]), [7.5, 0, np.nan])


@pytest.mark.parametrize("form", RESAVED)
def test_a_resaved_file_gives_the_same_answers(form):
    check(read_answers(("answers.csv", RESAVED[form])))


def test_the_kind_of_table_is_told_by_content(make):
    check(read_answers(("answers.xls", saved(encoding="utf-16", delimiter="\t"))))
    check(read_answers(("answers.txt", saved(encoding="utf-16", delimiter="\t"))))
    check(read_answers(("answers.csv", make.xlsx(One=ROWS))))
    check(read_answers(("answers.ods", make.ods(ROWS))))
    check(read_answers(("answers.zip", make.zip({"a.csv": saved(), "__MACOSX/._a.csv": b"\0"}))))
    page = pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_html(index=False).replace("\\n\\n", "<p>")
    check(read_answers(("answers.xls", page.encode())))


def test_workbook_numbers_read_as_typed_and_class_sheets_are_stacked(make):
    header = ["Student ID", "Answer", "Mark"]
    book = make.xlsx(
        Notes=[["Marked in May"]], A=[header, [20261234567, "osmosis", 0.1 + 0.2]], B=[header, [5, "air", 4]]
    )
    answers = read_answers(("class.xlsx", book))
    assert answers[["id", "Mark", "sheet"]].to_numpy().tolist() == [
        ["20261234567", "0.3", "A"],
        ["5", "4", "B"],
    ]


def test_an_accent_after_a_long_stretch_of_ascii_is_decoded():
    plain = "".join(
        f"{number},{'The water moves towards the side that has more salt in it. ' * 5}\n"
        for number in range(1500)
    )
    for encoding in ("utf-8", "cp1252"):
        content = f"id,text\n{plain}x,L’élève a été très déçu\n".encode(encoding)
        assert read_answers(("a.csv", content))["text"].iloc[-1] == "L’élève a été très déçu"


def test_the_encoding_can_be_corrected():
    source = ("a.csv", "id,text\n1,año".encode("cp850"))
    assert read_answers(source, encoding="cp850")["text"][0] == "año"
    with pytest.raises(InputError, match="encoding"):
        read_answers(source, encoding="utf-8")
    with pytest.raises(InputError, match='no encoding "klingon"'):
        read_answers(source, encoding="klingon")


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (
            "<p>CO<sub>2</sub>&nbsp;&amp; light</p><ul><li>one</li><li>two</li></ul>",
            "CO2 & light\n\none\ntwo",
        ),
        ("<style>p {x: y}</style><!--[if mso]>junk<![endif]--><p>Kept</p>", "Kept"),
        ("It slows when t <5 or x <y and y> z & so on", "It slows when t <5 or x <y and y> z & so on"),
        ("salt &amp; pepper, R&D", "salt & pepper, R&D"),
        ("'- light splits water", "- light splits water"),
        ("'Tis the light", "'Tis the light"),
        ("- light", "- light"),
        ("None", "None"),
        ("-", ""),
        ("<Unanswered>", ""),
        ("<p><br></p>", ""),
    ],
)
def test_cells_become_plain_text(cell, text):
    answers = read_answers(("a.csv", saved([["id", "text"], ["1", cell]])))
    assert (answers["text"][0], answers["problem"][0]) == (text, "")


def test_a_picture_is_not_a_blank():
    assert "picture" in read("id,text\n1,<p><img src=a.png></p>")["problem"][0]


def test_a_column_that_states_the_problem_is_not_a_reading_problem():
    answers = read("id,text,problem\n1,osmosis,Why do cells swell?")
    assert answers.iloc[0].tolist() == ["1", "osmosis", "", "Why do cells swell?"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('id,text\n1,fine\n2,"never closed\n3,swallowed\n', "line 3: a quotation mark"),
        ("id,text\n1,fine\n2,light, water and air\n", "row 3: there are 3 cells but 2"),
        ("id,text\n", "no answers under them"),
        ("\n\n", "is empty"),
    ],
)
def test_a_broken_table_is_refused_with_the_place(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_missing_file_and_an_unknown_kind_are_refused(tmp_path):
    with pytest.raises(InputError, match="Check the path"):
        read_answers(tmp_path / "none.csv")
    with pytest.raises(InputError, match="kind of file"):
        read_answers(("class.numbers", b"PK"))


@pytest.mark.parametrize("titles", ["", "who,role,agreed,reflection\n"])
def test_data_that_looks_like_titles_loses_nobody(titles):
    rows = "Student 1,Group 1,no,Cells swell in fresh water\nStudent 2,Group 2,no,Water moves to the salt"
    assert read(titles + rows)["id"].tolist() == ["Student 1", "Student 2"]


def test_tables_without_titles_or_with_one_column_lose_nobody():
    assert read("s1,Cells swell in fresh water\ns2,Water moves to the salt")["id"].tolist() == ["s1", "s2"]
    answers = read("text\nLight, water and air\nSugar, mostly\n")
    assert answers[["id", "text"]].to_numpy().tolist() == [
        ["1", "Light, water and air"],
        ["2", "Sugar, mostly"],
    ]


@pytest.mark.parametrize(
    ("pasted", "texts"),
    [
        ("One, a line.\nStill one.\n\nTwo.", ["One, a line.\nStill one.", "Two."]),
        ("One, a line.\r\nTwo, a line.\r\n", ["One, a line.", "Two, a line."]),
        (
            'Ana\t"Fittest" means best adapted\nBo\tThe weak die out early',
            ['"Fittest" means best adapted', "The weak die out early"],
        ),
        ("id,text\n1,osmosis", ["osmosis"]),
    ],
)
def test_pasted_text(pasted, texts):
    assert read_answers(Pasted(pasted))["text"].tolist() == texts


def test_several_tables_are_joined_and_a_bad_one_is_listed():
    answers = read_answers(
        [
            ("a.csv", b"id,text,grade\n1,osmosis,3"),
            ("b.csv", b"Benutzername;Antwort;Note\nbo;diffusion;2,5"),
            ("c.xlsx", b"PK\x03\x04 cut short"),
        ]
    )
    assert answers[["id", "text", "grade"]].to_numpy().tolist() == [
        ["1", "osmosis", "3"],
        ["bo", "diffusion", "2,5"],
        ["c.xlsx", "", ""],
    ]
    assert "damaged" in answers["problem"][2]


def test_a_big_csv_comes_in_pieces_that_add_up(tmp_path):
    path = tmp_path / "big.csv"
    path.write_text("text,group\n" + "".join(f'"answer\n{number}",a\n' for number in range(45_000)))
    pieces = list(iter_answers(path))
    assert [len(piece) for piece in pieces] == [20_000, 20_000, 5_000]
    assert pieces[2].iloc[-1].tolist() == ["45000", "answer\n44999", "", "a"]


def test_repeated_and_missing_titles_are_told_apart():
    assert list(read_table(("a.csv", b"id,text,1.0,1.0,\n1,a,b,c,d"))) == [
        "id",
        "text",
        "1.0",
        "1.0 (2)",
        "Column 5",
    ]


def test_grades():
    cells = [
        "7,5",
        "7.5 / 10",
        "8½",
        " 3 pts",
        "-1",
        2.0,
        "-",
        "-- / 10",
        "Not yet graded",
        "",
        None,
        np.nan,
    ]
    np.testing.assert_array_equal(to_grades(cells), [7.5, 7.5, 8.5, 3, -1, 2, *[np.nan] * 6])
    assert np.isnan(to_grades(["0.00", "-", "0"])).all()


@pytest.mark.parametrize("cell", ["B+", "07-May", "2026-05-07", "7 or 8", "1.234,5"])
def test_a_grade_that_is_no_number_is_refused(cell):
    with pytest.raises(InputError, match=r'"Mark" holds .* for answer 2'):
        to_grades(["5", cell], "Mark")


def test_an_excel_97_workbook(exports):
    answers = read_answers(exports / "old_excel.xls")
    assert answers.to_numpy().tolist() == [["007", "Zoë’s answer", "", "7.5"], ["8", "N/A", "", ""]]
