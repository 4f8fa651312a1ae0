"""A zip or folder of documents as a table: the file names say whose they are."""

import html
import re
from collections import defaultdict

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.documents.cell_text import cell_content
from rubricspace.files.documents.content import Content
from rubricspace.files.documents.formats import read_submission, unpacked_size
from rubricspace.files.documents.unread import readable
from rubricspace.files.lms.file_names import Owner, owners_of, system_of
from rubricspace.files.names import given_name_first, spells_out
from rubricspace.files.sources import File, check_size, check_total
from rubricspace.files.tables.answer_cells import HIDDEN_TEXT, hidden_cell

_RECEIPT_NAME = re.compile(r"[^:\n]+: *(.*) \((.+)\)")
_RECEIPT_HEADING = re.compile(r"\n\n[^\n\t]{1,50}:\n")  # over the typed text, the comments and the files
_NO_RECEIPT_TEXT = re.compile(
    r"There is no student submission text|No hay datos|Não há dados|Il n.y a pas de d"
)


def is_submission(file: File) -> bool:
    """True when an LMS named the file after a student."""
    return bool(system_of(file.name))


def submissions_table(files: list[File], encoding: str | None = None) -> pd.DataFrame:
    """A row for each attempt, whose files are joined."""
    files = [file for file in files if "_assignfeedback_" not in file.name] or files  # the teacher's own
    check_total("The upload", [unpacked_size(file) for file in files])
    attempts: dict[Owner, list[File]] = defaultdict(list)
    for file, owner in zip(files, owners_of([file.name for file in files]), strict=True):
        attempts[owner].append(file)
    table = pd.DataFrame([_row(owner, own, encoding) for owner, own in attempts.items()], dtype="str")
    return table.drop(
        columns=[title for title in ("name", "submitted", HIDDEN_TEXT) if (table[title] == "").all()]
    )


def _row(owner: Owner, files: list[File], encoding: str | None) -> dict[str, str]:
    """One unreadable file leaves the attempt unscored: the rest may be only a covering note."""
    student, name, contents, problems = owner.id, owner.name, [], []
    for file in files:
        try:
            content = _content(file, encoding)
            if owner.time and file.name.endswith(f"{re.sub('[ :]', '-', owner.time)}.txt"):
                student, name, typed = _receipt(content.text, student)
                content = readable(cell_content(typed), "The typed text")
            elif file.name.endswith("_text.html"):
                name = _name_in_title(file, name)
            contents.append(content)
        except InputError as error:
            problems.append(str(error))
    return {
        "id": student,
        "text": "\n\n".join(dict.fromkeys(each.text for each in contents if each.text)),
        "problem": " ".join(problems),
        "name": name,
        "submitted": owner.time,
        "file": "; ".join(file.name for file in files),
        HIDDEN_TEXT: hidden_cell(contents),
    }


def _content(file: File, encoding: str | None) -> Content:
    if file.name.endswith("_link.html"):
        raise InputError(f"{file.name} is a link to a web page. Open it in Canvas and mark it by hand.")
    check_size(file.name, file.size)
    return read_submission(file, encoding)


def _name_in_title(file: File, joined: str) -> str:
    """Canvas titles a typed answer "Assignment: Zoë Abernath", and its file "abernathzoë"."""
    title = re.search(r"<title>.*: (.*?)</title>", file.head().decode(errors="replace"))
    name = html.unescape(title[1]).strip() if title else ""
    return given_name_first(name) if spells_out(name, joined) else joined


def _receipt(receipt: str, student: str) -> tuple[str, str, str]:
    """The username, name and typed text in Blackboard's receipt, whose headings may be translated."""
    who, headings = _RECEIPT_NAME.match(receipt[:500]), list(_RECEIPT_HEADING.finditer(receipt))
    text = receipt[headings[0].end() : headings[-2].start()].strip() if len(headings) > 2 else ""
    is_notice = _NO_RECEIPT_TEXT.match(text) or ("\n\t" in receipt and "<" not in text and len(text) < 100)
    return (who[2] if who else student), (who[1] if who else ""), ("" if is_notice else text)
