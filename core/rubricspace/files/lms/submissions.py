"""A zip or folder of documents as a table: the file names say whose they are."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.documents.cell_text import cell_content
from rubricspace.files.documents.content import Content
from rubricspace.files.documents.formats import read_submission, unpacked_size
from rubricspace.files.documents.unread import readable
from rubricspace.files.sources import File, check_size, check_total
from rubricspace.files.tables.answer_cells import HIDDEN_TEXT, hidden_cell
from rubricspace.files.tables.header import distinct_titles

_MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_")
_BLACKBOARD = re.compile(r"(?:^|/)(?P<stem>[^/]*)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?P<rest>_.*|\.txt)$")
_CANVAS = re.compile(
    r"(?:^|/)(?P<name>[^\W\d_A-Z][^/_\sA-Z]*)_(?:LATE_|late_)?(?P<id>\d+)_(?:\d+_|text\.|link\.)"
)
_RECEIPT_NAME = re.compile(r"[^:\n]+: *(.*) \((.+)\)")
_RECEIPT_HEADING = re.compile(r"\n\n[^\n\t]{1,50}:\n")  # over the typed text, the comments and the files
_NO_RECEIPT_TEXT = re.compile(
    r"There is no student submission text|No hay datos|Não há dados|Il n.y a pas de d"
)


@dataclass(frozen=True)
class _Owner:
    id: str
    name: str = ""
    time: str = ""


def is_submission(file: File) -> bool:
    """True when an LMS named the file after a student."""
    return any(shape.search(file.name) for shape in (_MOODLE, _BLACKBOARD, _CANVAS))


def submissions_table(files: list[File], encoding: str | None = None) -> pd.DataFrame:
    """A row for each attempt, whose files are joined."""
    files = [file for file in files if "_assignfeedback_" not in file.name] or files  # the teacher's own
    check_total("The upload", [unpacked_size(file) for file in files])
    attempts: dict[_Owner, list[File]] = defaultdict(list)
    for file, owner in zip(files, _owners(files), strict=True):
        attempts[owner].append(file)
    table = pd.DataFrame([_row(owner, own, encoding) for owner, own in attempts.items()], dtype="str")
    return table.drop(
        columns=[title for title in ("name", "submitted", HIDDEN_TEXT) if (table[title] == "").all()]
    )


def _owners(files: list[File]) -> list[_Owner]:
    stems = [found["stem"] for file in files if (found := _BLACKBOARD.search(file.name))]
    title_length = _shared_title(stems)
    is_canvas = sum(bool(_CANVAS.search(file.name)) for file in files) * 2 > len(files)
    owners = []
    for file, plain_id in zip(files, _plain_ids([file.name for file in files]), strict=True):
        if found := _MOODLE.search(file.name) or (_CANVAS.search(file.name) if is_canvas else None):
            owners.append(_Owner(found["id"], found["name"]))
        elif found := _BLACKBOARD.search(file.name):
            time = "{}-{}-{} {}:{}:{}".format(*found["time"].split("-"))
            owners.append(_Owner(found["stem"][title_length:], time=time))
        else:
            owners.append(_Owner(plain_id))
    return owners


def _shared_title(stems: list[str]) -> int:
    """The length of "Assignment title_" in Blackboard's names. Title and username may both hold "_"."""
    if not stems:
        return 0
    first, last = min(stems), max(stems)
    shared = next((i for i, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))
    return first[:shared].rfind("_") + 1


def _plain_ids(names: list[str]) -> list[str]:
    """The folder if each file has its own, or else the file's name, or else what differs in their paths."""
    paths = [PurePosixPath(name) for name in names]
    folders, stems = [path.parent.name for path in paths], [path.stem for path in paths]
    if len(set(folders)) == len(folders) > 1 and all(folders):
        return folders
    if len({stem.casefold() for stem in stems}) == len(stems):
        return distinct_titles(stems)
    parts = [(*path.parent.parts, path.stem) for path in paths]
    shared = set(parts[0]).intersection(*parts)
    return distinct_titles(
        ["/".join(part for part in each if part not in shared) or each[-1] for each in parts]
    )


def _row(owner: _Owner, files: list[File], encoding: str | None) -> dict[str, str]:
    """One unreadable file leaves the attempt unscored: the rest may be only a covering note."""
    student, name, contents, problems = owner.id, owner.name, [], []
    for file in files:
        try:
            content = _content(file, encoding)
            if owner.time and file.name.endswith(f"{re.sub('[ :]', '-', owner.time)}.txt"):
                student, name, typed = _receipt(content.text, student)
                content = readable(cell_content(typed), "The typed text")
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


def _receipt(receipt: str, student: str) -> tuple[str, str, str]:
    """The username, name and typed text in Blackboard's receipt, whose headings may be translated."""
    who, headings = _RECEIPT_NAME.match(receipt[:500]), list(_RECEIPT_HEADING.finditer(receipt))
    text = receipt[headings[0].end() : headings[-2].start()].strip() if len(headings) > 2 else ""
    is_notice = _NO_RECEIPT_TEXT.match(text) or ("\n\t" in receipt and "<" not in text and len(text) < 100)
    return (who[2] if who else student), (who[1] if who else ""), ("" if is_notice else text)
