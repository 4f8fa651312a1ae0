import csv
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricspace.files import csv_text, read_answers, read_table, to_grades, write_table

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =cmd|'/c calc'!A0", "\t=1", "{=1+1}", "<r>a</r>"]
letters = st.characters(exclude_categories=("Cs", "Cc", "Cn"), exclude_characters="\ufeff")
cells = st.text(letters | st.sampled_from("\n\t\",;'=+-@"), max_size=12).map(str.strip)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(cells, cells, st.none() | st.integers(1, 4000)), min_size=1, max_size=6))
def test_a_table_comes_back_as_it_was_written(kind, rows):
    table = pd.DataFrame(rows, columns=["name", "text", "grade"]).astype({"grade": float})
    table = table.assign(id=[f"{row:03}" for row in table.index], grade=table["grade"] / 8)
    back = read_table((f"table.{kind}", write_table(table, kind)))
    assert list(back) == list(table)
    for title in ("id", "name", "text"):
        assert back[title].tolist() == table[title].tolist()
    np.testing.assert_array_equal(to_grades(back["grade"]), table["grade"])


def test_answers_survive_writing_and_reading_with_their_problems():
    answers = read_answers([("a.txt", b"- osmosis"), ("b.png", b"")])
    pd.testing.assert_frame_equal(read_answers(("a.csv", write_table(answers))), answers)


def test_no_csv_cell_starts_a_formula_and_numbers_stay_numbers():
    table = pd.DataFrame({"=title": FORMULAS, "n": -1.5})
    rows = list(csv.reader(io.StringIO(write_table(table).decode("utf-8-sig"))))
    assert not any(row[0].lstrip().startswith(tuple("=+-@")) for row in rows)
    assert rows[1] == ["'=1+1", "-1.5"]


def test_no_xlsx_cell_is_a_formula_or_a_link():
    texts = [*FORMULAS, "https://example.org"]
    content = write_table(pd.DataFrame({"id": range(len(texts)), "text": texts}), "xlsx")
    sheet = zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet and b"hyperlink" not in sheet
    assert read_table(("a.xlsx", content))["text"].tolist() == [text.strip() for text in texts]


def test_excel_sees_accents_and_missing_values_are_empty():
    table = pd.DataFrame(
        {"name": ["Zoë", None], "n": np.array([0.1, np.nan], np.float32), "v": pd.array([2, None])}
    )
    assert write_table(table) == "\ufeffname,n,v\r\nZoë,0.1,2\r\n,,\r\n".encode()
    assert csv_text(table[:1]) + csv_text(table[1:], header=False) == csv_text(table)


def test_text_that_excel_cannot_hold_is_visibly_cut():
    content = write_table(pd.DataFrame({"id": ["1"], "text": ["a" * 40_000]}), "xlsx")
    assert read_table(("a.xlsx", content))["text"][0].endswith("a […]")


def test_a_cell_with_another_country_s_separator_is_quoted():
    table = pd.DataFrame({"name": ["Ana;=1+1;x", "a\t=1", "Ana"], "mark": 7.5})
    assert csv_text(table, header=False) == '"Ana;=1+1;x",7.5\r\n"a\t=1",7.5\r\nAna,7.5\r\n'


@pytest.mark.parametrize("call", ["=HYPERLINK(A1)", " +SUM(1)", "-2+cmd|' /C calc'!A0", "'=NOW()"])
@pytest.mark.parametrize("before", ["Ana;", "Ana\n"])
def test_a_spreadsheet_that_splits_on_semicolons_calls_nothing(before, call):
    table = pd.DataFrame({"id": ["1"], "text": [f"{before}{call};x"]})
    rows = csv.reader(io.StringIO(csv_text(table)), delimiter=";")
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row)
    assert read_table(("a.csv", write_table(table)))["text"].tolist() == table["text"].tolist()


def test_a_list_inside_a_cell_stays_as_typed():
    assert "'" not in csv_text(pd.DataFrame({"comment": ["Add:\n- roots (why?); -2 for length"]}))
