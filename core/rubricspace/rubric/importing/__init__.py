"""Rubrics as teachers keep them: a table, a list of ideas with points, Canvas's file, or a rubric file."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from rubricspace.errors import InputError
from rubricspace.files.documents.formats import OFFICE, document_text, office_blocks, raw_text
from rubricspace.files.sources import File
from rubricspace.files.tables.delimited import delimited_rows
from rubricspace.files.tables.rows import TABLE_SUFFIXES, plain_cells, text_rows
from rubricspace.files.tables.workbooks import is_workbook, sheets
from rubricspace.rubric.file import MAX_BYTES
from rubricspace.rubric.importing.canvas import read_canvas
from rubricspace.rubric.importing.criteria import Found, Understood
from rubricspace.rubric.importing.lists import read_list
from rubricspace.rubric.importing.tables import Row, read_table, read_untitled, tidy
from rubricspace.rubric.model import MAX_LEVELS, Rubric

__all__ = ["PASTED", "SUFFIXES", "NoRubric", "Understood", "read_one", "read_rubrics"]

SUFFIXES = (".toml", *TABLE_SUFFIXES, *OFFICE, ".txt", ".md", ".html", ".htm")
PASTED = "The pasted text"
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_000, 100, 20_000  # of anything that may be a rubric
_LONGEST_LIST = 100_000  # characters
_FULL_WIDTH = {0xFF01 + place: 0x21 + place for place in range(94)}
_SETTING = re.compile(
    r"""(?m)^\s*(\[\[(axes|by_hand)]]|(format\s*=\s*\d|(title|golden|question|source)\s*=\s*["'\[]))"""
)


class NoRubric(InputError):
    """The file is something else, and not a rubric with a mistake in it."""


def read_rubrics(name: str, content: bytes, folder: Path | None = None) -> list[Understood]:
    """Every rubric in a file, which may hold one on each sheet. A file with none is refused."""
    if len(content) > MAX_BYTES:
        raise NoRubric(
            f"{name} is over 10 MB, the limit for a rubric. Copy the rubric into a file of its own."
        )
    file = File.of(name, content)
    if file.suffix in OFFICE:
        found = _in_document(office_blocks(file)) if content else []
    elif is_workbook(file):
        found = [each for title, rows in sheets(file).items() for each in _in_sheet(rows, title)]
    elif file.suffix in (".html", ".htm", ".pdf"):
        found = _in_rows(text_rows(file)) if file.suffix != ".pdf" else []
        found = found or _in_list(document_text(file))
    elif not (text := raw_text(file) if content else "").strip():
        raise NoRubric(f"{name} is empty. Choose the file that holds the rubric.")
    elif file.suffix == ".toml" or _SETTING.search(text):
        rubric = Rubric.parse(content, folder)
        if rubric.is_empty:
            raise InputError(f"{name} holds no criteria and no golden summary. Choose another rubric.")
        return [Understood(rubric, [], is_whole=True)]
    else:
        found = _in_text(file, text)
    if not found:
        raise NoRubric(
            f"{name} does not look like a rubric. It needs a table with a row for each criterion and "
            "a column for its points or for each level, or a list with lines such as "
            '"Bees gather nectar (2 points)".'
        )
    return [each.understood() for each in found]


def read_one(name: str, content: bytes, folder: Path | None = None) -> Understood:
    first, *others = found = read_rubrics(name, content, folder)
    if others:
        titles = ", ".join(f'"{each.rubric.title}"' for each in found[:5])
        raise InputError(
            f"{name} holds {len(found)} rubrics ({titles}). Save the one that you want by itself."
        )
    return first


def _clean(text: str) -> str:
    text = re.sub(
        r"\r\n?|\v|<br ?/?>|_x000D_\n?", "\n", unicodedata.normalize("NFC", text).translate(_FULL_WIDTH)
    )
    return re.sub(r"[^\S\n\t]", " ", re.sub("[\u200b\u2060\ufeff\xad]", "", text))


def _cells(rows: Iterable[Row]) -> list[Row]:
    """The rows that hold something, or none if there is too much for a rubric."""
    filled = list(islice((row for row in rows if any(row)), _MOST_ROWS + 1))
    if len(filled) > _MOST_ROWS or any(
        any(row[_MOST_COLUMNS:]) or max(map(len, row)) > _LONGEST_CELL for row in filled
    ):
        return []
    return [
        [re.sub(r"\n\s*\n", "\n", cell) for cell in plain_cells(map(_clean, row[:_MOST_COLUMNS]))]
        for row in filled
    ]


def _table(rows: Iterable[Row]) -> list[Row]:
    return tidy(_cells(rows))


def _in_rows(rows: Iterable[Row]) -> list[Found]:
    cells, found = _cells(rows), Found()
    return read_canvas(cells) or ([found] if read_table(tidy(cells), found) else [])


def _as_list(rows: list[Row]) -> list[Found]:
    """A table with no header, or a list that was typed into one."""
    table, found = _table(rows), Found()
    if read_untitled(table, found):
        return [found]
    if any(sum(map(bool, row)) > 1 for row in table[1:2] + table[-2:-1]):
        return []
    return _in_list("\n".join(" ".join(row) for row in table))


def _in_list(text: str, *, is_meant: bool = False) -> list[Found]:
    fits = len(text) <= _LONGEST_LIST and len(re.findall(r"\S.*", text)) <= _MOST_ROWS
    found = read_list(_clean(text), is_meant=is_meant) if fits else None
    return [found] if found else []


def _in_sheet(rows: list[Row], title: str) -> list[Found]:
    found = _in_rows(rows) or _as_list(rows)
    for each in found:
        if not each.settings.get("title") and not re.fullmatch(r"\w+ ?\d", title):  # not "Sheet1"
            each.settings["title"] = title
    return found


def _in_text(file: File, text: str) -> list[Found]:
    lines = [line.strip() for line in text.split("\n")]
    if any(re.fullmatch(r"[-: ]*(\|[-: ]*)+", line) and "--" in line for line in lines):  # Markdown
        cells = [
            line.replace("**", "").strip("#").removeprefix("|").split("|")
            for line in lines
            if line.strip("-:|` ")
        ]
        return _in_sheet(cells, "")
    if file.suffix in TABLE_SUFFIXES:
        rows = list(islice(text_rows(file), 10 * _MOST_ROWS))
        return _in_sheet(rows, "") or ([] if any(len(row) > 2 for row in rows[:1]) else _in_list(text))
    try:
        rows = list(islice(delimited_rows(file), 10 * _MOST_ROWS))
    except InputError:  # a list may have a line that opens with a quotation
        rows = []
    if file.name == PASTED and "\t" in text and '\t"' not in text:
        rows = _rejoined([line.split("\t") for line in text.splitlines() if line.strip()]) or rows
    is_tabbed = all("\t" in line for line in lines[1:] if line)
    return (
        _in_rows(rows)
        or (_as_list(rows) if is_tabbed else [])
        or _in_list(text, is_meant=file.name == PASTED)
        or _as_list(rows)
    )


def _rejoined(rows: list[Row]) -> list[Row]:
    """A table that is pasted from a word processor breaks its row wherever a cell has a new paragraph."""
    widths = {len(row) for row in rows if len(row) > 1}
    for width in range(max(max(widths, default=0), 3), MAX_LEVELS + 4) if len(widths) > 1 else ():
        joined: list[Row] = []
        for row in filter(None, rows):
            if joined and (len(joined[-1]) < width or len(row) == 1) and len(joined[-1]) > 1:
                joined[-1] = [*joined[-1][:-1], f"{joined[-1][-1]}\n{row[0]}", *row[1:]]
            else:
                joined.append(row)
        body = [row for row in joined if len(row) > 1]
        if len(body) > 1 and all(len(row) == width for row in body):
            return joined
    return []


def _in_document(blocks: list[str | list[Row]]) -> list[Found]:
    """A document's tables make one rubric, since a long one is often cut into sections."""
    found = Found()
    for block in blocks:
        if isinstance(block, str):
            if block:
                found.take_text(_clean(block))
        elif not read_table(
            table := _table(block), part := Found(settings=found.settings)
        ) and not read_untitled(table, part):
            for row in table:
                found.take_labelled(row[0], row[-1] if len(row) == 2 else "")
        else:
            found.entries += part.entries
            found.notes += part.notes
            found.total = part.total if len(found.entries) == len(part.entries) else None
    return (
        [found] if found.entries else _in_list("\n".join(block for block in blocks if isinstance(block, str)))
    )
