import contextlib
import struct
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricspace import InputError
from rubricspace.files import Pasted, read_answers, read_documents, read_table, set_aside
from rubricspace.files.limits import MB
from rubricspace.files.lms.gradebook import read_gradebook


def claiming(archive, size):
    """The zip with each member's unpacked size overstated, which is how a bomb's directory reads."""
    head, *entries = archive.split(b"PK\x01\x02")
    return b"PK\x01\x02".join(
        [head, *(entry[:20] + struct.pack("<I", size) + entry[24:] for entry in entries)]
    )


def test_an_upload_over_100_mb_is_refused():
    with pytest.raises(InputError, match="100 MB"):
        read_answers(("big.csv", bytes(100 * MB + 1)))


def test_zip_bombs_are_refused_unopened(make):
    with pytest.raises(InputError, match="limit is 500 MB"):
        read_answers(("a.zip", claiming(make.zip({"a.txt": "a", "b.txt": "b"}), 251 * MB)))
    with pytest.raises(InputError, match="limit is 500 MB"):
        read_answers(("a.xlsx", claiming(make.xlsx(One=[["id"]]), 400 * MB)))
    inner = claiming(make.docx("a"), 29 * MB)
    with pytest.raises(InputError, match="limit is 500 MB"):
        read_answers(("a.zip", make.zip({f"{number}.docx": inner for number in range(18)})))
    with pytest.raises(InputError, match="unusual way"):
        read_answers(("a.zip", make.zip({"a.txt": "a"}, zipfile.ZIP_BZIP2)))


def test_more_than_20000_files_are_refused(make):
    archive = make.zip({f"{number}.txt": "" for number in range(20_001)}, zipfile.ZIP_STORED)
    with pytest.raises(InputError, match="20,000 files"):
        read_answers(("a.zip", archive))


def test_vast_sheets_are_refused(make):
    stray = make.xlsx(One={0: ["id", "text"], 1_000_000: [None] * 16_000 + ["x"]})
    for source in (("a.xlsx", stray), ("a.ods", make.ods([["a"] * 9], repeat=1_000_000))):
        with pytest.raises(InputError, match="2,000,000 cells"):
            read_answers(source)
    echoed = make.xlsx(One=[["x" * 32_000] * 100] * 170)
    for source in (("a.xlsx", echoed), ("a.ods", make.ods([["x" * 1000]], repeat=1_000_000))):
        with pytest.raises(InputError, match="limit is 500 MB"):
            read_answers(source)
    with pytest.raises(InputError, match="5,000 columns"):
        read_answers(("a.csv", b"id,text" + b",x" * 5000))


def test_an_answer_over_the_limit_is_left_unscored_and_its_classmates_are_read():
    texts = ["longish " * 20_000, "a " * 20_001, "字" * 1_000_001]
    table = ("a.csv", ("text\n" + "\n".join(texts)).encode())
    for source in (table, [(f"{number}.txt", text.encode()) for number, text in enumerate(texts)]):
        answers = read_answers(source)
        assert answers["text"].tolist() == [texts[0].strip(), "", ""]
        assert ["20,000 words" in problem for problem in answers["problem"]] == [False, True, True]


@pytest.mark.parametrize("piece", ["<a ", "<!--", "<script>", "<a b='>", "&#9", "'"])
def test_broken_markup_does_not_stall(piece):
    answers = read_answers(("a.csv", f"id,text\n1,<p>Kept</p>{piece * 40_000}".encode()))
    assert answers["text"][0].startswith("Kept") or answers["problem"][0]


def result_or_refusal(source):
    with contextlib.suppress(InputError):
        answers = read_answers(source)
        assert list(answers)[:3] == ["id", "text", "problem"]
        assert all(isinstance(cell, str) for cell in answers.to_numpy().ravel())
        assert (set_aside(answers) == "").sum() == answers["id"].str.casefold().nunique()
    with contextlib.suppress(InputError):
        assert read_documents(source)["text"].any()
    with contextlib.suppress(InputError):
        assert read_gradebook(source).filled_in({})


@pytest.fixture(scope="module")
def samples(make, exports):
    rows = [["id", "text"], ["1", "Water moves."]]
    documents = {"a.docx": make.docx("Water moves."), "b.pdf": make.pdf("Water moves.")}
    tables = {path.name: path.read_bytes() for path in sorted(exports.iterdir())}
    packed = {"a.xlsx": make.xlsx(One=rows), "a.ods": make.ods(rows), "a.zip": make.zip(documents)}
    return [*documents.items(), *tables.items(), *packed.items()]


@settings(max_examples=120, deadline=None, derandomize=True)
@given(data=st.data())
def test_any_damaged_file_gives_a_result_or_a_refusal(samples, data):
    name, content = data.draw(st.sampled_from(samples))
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(content)))
        content = (
            content[:start]
            + data.draw(st.binary(max_size=4))
            + content[start + data.draw(st.integers(0, 30)) :]
        )
    result_or_refusal((name, content))


PIECES = [
    *(
        "id",
        "text",
        "name",
        "problem",
        "grade",
        "ID",
        "Username",
        "Question ID",
        "Answer",
        "attempt",
        "Total",
    ),
    *(
        ",",
        ",",
        ";",
        "\t",
        "\n",
        "\n",
        '"',
        " ",
        "-",
        "1",
        "2.0",
        "(1)",
        "a@b",
        "é",
        "<p>",
        "3/4/26 9:00",
        "a b c d e",
    ),
]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(max_size=30))
def test_any_typed_text_gives_a_result_or_a_refusal(text):
    result_or_refusal(("a.csv", text.encode()))
    result_or_refusal(Pasted(text))


def test_a_far_corner_of_an_excel_97_sheet_is_refused(exports):
    with pytest.raises(InputError, match="2,000,000 cells"):
        read_answers(exports / "far_corner.xls")


def test_a_table_of_too_many_rows_can_only_be_streamed(monkeypatch):
    monkeypatch.setattr("rubricspace.files.tables.rows.MAX_ROWS", 2)
    source = ("a.csv", b"id,text\n1,One.\n2,Two.\n3,Three.")
    with pytest.raises(InputError, match="over 2 rows"):
        read_table(source)
    assert len(read_answers(source)) == 3


def test_a_vast_web_page_is_left_unread():
    answers = read_answers([("a.html", b"<p>a " * 7_000_000), ("b.txt", b"Read.")])
    assert ["30 MB" in problem for problem in answers["problem"]] == [True, False]
