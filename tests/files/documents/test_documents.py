import pytest

from rubricspace import InputError
from rubricspace.files import read_answers, read_documents, set_aside, texts_to_score

TEXT = "Water moves towards the saltier side."


def rows(answers, *columns):
    return answers[list(columns)].to_numpy().tolist()


def test_each_kind_of_document_gives_the_same_text(make, tmp_path):
    files = {
        "a.txt": TEXT.encode("utf-16"),
        "b.docx": make.docx(TEXT),
        "c.odt": make.open_document(
            "text", "<text:p>Water<text:s/>moves <text:span>towards</text:span> the saltier side.</text:p>"
        ),
        "d.pdf": make.pdf("Water moves towards the sal-", "tier", "side."),
        "e.HTML": f"<html><head><title>Essay</title></head><body><p>{TEXT}</p></body></html>".encode(),
    }
    for name, content in {**files, ".DS_Store": b"\0", "~$b.docx": b"\0"}.items():
        (tmp_path / name).write_bytes(content)
    for source in (
        tmp_path,
        [tmp_path / name for name in files],
        list(files.items()),
        ("all.zip", make.zip(files)),
    ):
        assert rows(read_answers(source), "id", "text", "problem") == [[name, TEXT, ""] for name in "abcde"]


def test_word_tables_and_insertions_count_and_deletions_do_not(make):
    run = "<w:r><w:t>{}</w:t></w:r>".format
    body = f"<w:p>{run('Wa')}<w:del>{run('gone')}</w:del><w:ins>{run('ter')}</w:ins></w:p>"
    body += f"<w:tbl><w:tr><w:tc><w:p>{run('moves')}</w:p></w:tc></w:tr></w:tbl>"
    assert read_answers(("a.docx", make.docx(body)))["text"][0] == "Water\n\nmoves"


def test_bad_files_are_listed_and_left_unscored_while_the_rest_are_read(make):
    files = {
        "good.txt": TEXT,
        "empty.txt": "",
        "scan.pdf": make.pdf(),
        "photo.jpg": b"\xff\xd8",
        "pasted.docx": make.docx("", **{"word/media/image1.png": b""}),
        "cut.docx": make.docx(TEXT)[:40],
        "old.pages": b"PK",
    }
    answers = read_answers(("all.zip", make.zip(files)))
    assert texts_to_score(answers) == [TEXT, "", *[None] * 5]
    for problem, cause in zip(
        answers["problem"][2:], ["scan", "scan", "scan", "damaged", "kind"], strict=True
    ):
        assert cause in problem


def test_moodle_files_of_one_student_are_one_answer(make):
    files = {
        "Eva de_Roy_11_assignsubmission_onlinetext/onlinetext.html": "<p>One.</p>",
        "Eva de_Roy_11_assignsubmission_file/two_2.txt": "Two.",
        "Leo Gay_12_assignsubmission_file_marks.csv": "id,text\n1,a",
    }
    answers = read_answers(("all.zip", make.zip(files)))
    assert rows(answers, "id", "name", "text") == [
        ["11", "Eva de_Roy", "One.\n\nTwo."],
        ["12", "Leo Gay", ""],
    ]
    assert "cannot be read" in answers["problem"][1]


def test_canvas_headings_and_links_are_no_answers(make):
    page = "<title>Osmosis: Eva Roy</title><h1>Osmosis: Eva Roy</h1><p>{}</p>"
    files = {
        "royeva_LATE_11_text.html": page.format(TEXT),
        "gayleo_12_345_my_2_essay.txt": TEXT,
        "daykim_13_link.html": page,
    }
    answers = read_answers(("all.zip", make.zip(files)))
    assert rows(answers, "id", "text") == [["11", TEXT], ["12", TEXT], ["13", ""]]
    assert "link" in answers["problem"][2]


def test_blackboard_receipts_give_names_and_typed_text_in_any_language(make):
    receipt = "Nombre: Eva Roy (e_roy)\nActividad: Tarea_1\n\n"
    receipt += "Campo de envío:\n{}\n\nComentarios:\nNinguno.\n\nArchivos:\n{}"
    files = {
        "Tarea_1_e_roy_intento_2026-02-04-09-00-00.txt": receipt.format("Sin texto.", "\tNombre: a.txt"),
        "Tarea_1_e_roy_intento_2026-02-04-09-00-00_a.txt": TEXT,
        "Tarea_1_e_roy_intento_2026-02-03-09-00-00.txt": receipt.format("<p>First try.</p>", "Ninguno."),
    }
    answers = read_answers(("all.zip", make.zip(files)))
    assert rows(answers, "id", "name", "text") == [
        ["e_roy", "Eva Roy", TEXT],
        ["e_roy", "Eva Roy", "First try."],
    ]
    assert (set_aside(answers) == "").tolist() == [True, False]


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["Eva/essay.txt", "Leo/summary.txt"], ["Eva", "Leo"]),
        (["A/eva.txt", "A/leo.txt", "B/eva.txt"], ["A/eva", "A/leo", "B/eva"]),
    ],
)
def test_plain_file_names_keep_students_apart(make, names, ids):
    assert read_answers(("all.zip", make.zip(dict.fromkeys(names, TEXT))))["id"].tolist() == ids


def test_reading_material_has_no_length_limit_and_lists_what_it_cannot_read():
    long = "word " * 100_000 + "end"
    found = read_documents(
        [("book.txt", long.encode()), ("rows.csv", b"id,text\n1,One.\n2,Two."), ("x.pdf", b"%PDF")]
    )
    assert found["text"].tolist() == [long, "One.", "Two.", ""]
    assert "x.pdf is damaged" in found["problem"][3]
    with pytest.raises(InputError, match="damaged"):
        read_documents(("x.pdf", b"%PDF"))


def table_in(make, kind, rows, after=""):
    cell, row, table, paragraph = {
        "docx": ("w:tc", "w:tr", "w:tbl", "<w:p><w:r><w:t>{}</w:t></w:r></w:p>"),
        "odt": ("table:table-cell", "table:table-row", "table:table", "<text:p>{}</text:p>"),
    }[kind]
    cells = ("".join(f"<{cell}>{paragraph.format(text)}</{cell}>" for text in each) for each in rows)
    body = (
        f"<{table}>{''.join(f'<{row}>{each}</{row}>' for each in cells)}</{table}>{paragraph.format(after)}"
    )
    return f"a.{kind}", make.docx(body) if kind == "docx" else make.open_document("text", body)


@pytest.mark.parametrize("kind", ["docx", "odt"])
def test_a_class_table_in_a_document_gives_a_row_for_each_student(make, kind):
    students = [["Eva Roy", TEXT], ["Leo Gay", ""], ["Kim Day", "The cell swells up and then bursts."]]
    source = table_in(make, kind, [["Year 9"], ["Name", "Answer"], *students], after="Handed in on Monday")
    assert rows(read_answers(source), "id", "text") == students


@pytest.mark.parametrize(
    ("table", "after"),
    [
        ([["Question", "Answer"], ["What moves?", TEXT], ["Where to?", "Inward."]], ""),
        ([["Name", "Eva Roy"], ["Class", "9B"], ["Answer", TEXT]], ""),
        ([["Name", "Student id"], ["Eva Roy", "1"], ["Leo Gay", "2"]], TEXT * 2),
    ],
)
def test_one_submission_with_a_table_stays_one_answer(make, table, after):
    (text,) = read_answers(table_in(make, "docx", table, after))["text"]
    assert TEXT in text
