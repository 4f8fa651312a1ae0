"""Builders of small files in each format."""

import csv
import io
import zipfile
from pathlib import Path
from types import SimpleNamespace
from xml.sax.saxutils import escape

import pytest
import xlsxwriter

from rubricspace.files import read_answers

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
OPEN = "urn:oasis:names:tc:opendocument:xmlns"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def word_part(root, inside):
    others = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("m", "r", "v", "a", "wp", "wps", "mc", "w14"))
    return f'<w:{root} xmlns:w="{WORD}" {others}>{inside}</w:{root}>'


def docx(body, **more):
    """`more` has whole members by their paths, and the insides of parts such as `styles`."""
    body = body if body.startswith("<") else f"<w:p><w:r><w:t>{escape(body)}</w:t></w:r></w:p>"
    members = {"word/document.xml": word_part("document", f"<w:body>{body}</w:body>")}
    for name, content in more.items():
        members |= {name: content} if "/" in name else {f"word/{name}.xml": word_part(name, content)}
    return zipped(members)


def open_document(kind, body, styles="", **more):
    names = ("office", "text", "table", "style", "fo", "draw", "svg", "form", "xlink")
    spaces = " ".join(f'xmlns:{name}="{OPEN}:{name}:1.0"' for name in names)
    inside = f"<office:automatic-styles>{styles}</office:automatic-styles>"
    inside += f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    content = f"<office:document-content {spaces}>{inside}</office:document-content>"
    mimetype = f"application/vnd.oasis.opendocument.{kind}"
    return zipped(
        {"mimetype": mimetype, "META-INF/manifest.xml": "<manifest/>", "content.xml": content, **more}
    )


def ods(rows, repeat=1):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    row = f'<table:table-row table:number-rows-repeated="{repeat}">{{}}</table:table-row>'
    body = "".join(row.format("".join(map(cell.format, cells))) for cells in rows)
    return open_document("spreadsheet", f'<table:table table:name="One">{body}</table:table>')


def xlsx(**sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()


def pdf(*lines):
    return drawn_pdf("BT /F1 12 Tf 14 TL 50 700 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET")


def drawn_pdf(*pages, annotations=(), page=""):
    """Each page is its drawing commands."""
    font = "<< /Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    bodies = [f"<< /Type /Annot {each} >>" for each in annotations]
    notes = " ".join(f"{3 + number} 0 R" for number in range(len(annotations)))
    kids = ""
    for stream in pages:
        bodies.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
        entries = f"/Contents {len(bodies) + 2} 0 R /Resources {font} /Annots [{notes}] {page}"
        bodies.append(f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] {entries} >>")
        kids += f"{len(bodies) + 2} 0 R "
    form = f"/AcroForm << /Fields [{notes}] >>" if annotations else ""
    bodies[:0] = [
        f"<< /Type /Catalog /Pages 2 0 R {form} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
    ]
    size = len(bodies) + 1
    text, index = "%PDF-1.4\n", f"xref\n0 {size}\n0000000000 65535 f \n"
    for number, body in enumerate(bodies, 1):
        index += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    return f"{text}{index}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(text)}\n%%EOF".encode()


@pytest.fixture(scope="session")
def read():
    """One file's text, hidden text and problem."""

    def read(name, content):
        (row,) = read_answers((name, content)).to_dict("records")
        return row["text"], row.get("hidden_text", ""), row["problem"]

    return read


@pytest.fixture(scope="session")
def read_cell(read):
    def read_cell(cell):
        buffer = io.StringIO()
        csv.writer(buffer).writerows([("id", "text"), ("1", cell)])
        return read("a.csv", buffer.getvalue().encode("utf-8-sig"))

    return read_cell


@pytest.fixture(scope="session")
def make():
    return SimpleNamespace(
        zip=zipped, docx=docx, open_document=open_document, ods=ods, xlsx=xlsx, pdf=pdf, drawn_pdf=drawn_pdf
    )


@pytest.fixture(scope="session")
def exports():
    return Path(__file__).with_name("exports")
