"""Rows of xlsx, xls and ods workbooks."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from rubricspace.errors import InputError
from rubricspace.files.limits import MAX_CELLS
from rubricspace.files.sources import File, check_total, open_zip
from rubricspace.files.tables.header import Row

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_Sheets = Iterator[tuple[str, Iterable[Iterable[object]]]]


def is_workbook(file: File) -> bool:
    """Judged by content: Blackboard's .xls is text, and a .csv is sometimes a renamed workbook."""
    return file.head(4) in (_ZIP, _OLD_OFFICE)


def sheets(file: File) -> dict[str, list[Row]]:
    """The visible sheets, with every cell as text."""
    with file.reading():
        found = _zipped(file) if file.head(4) == _ZIP else _binary(file)
        return {name: [[_text(cell) for cell in row] for row in rows] for name, rows in found}


def _zipped(file: File) -> _Sheets:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    check_extent(file)
    book = CalamineWorkbook.from_filelike(io.BytesIO(file.content()))
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            check_cells(file, sheet.height * sheet.width)
            yield about.name, sheet.to_python(preserve_errors=True)


def _binary(file: File) -> _Sheets:
    """Calamine would allocate every sheet of an .xls up to its farthest cell before it could be refused."""
    import xlrd

    def value(cell: xlrd.sheet.Cell) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(float(cell.value), book.datemode)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        return xlrd.error_text_from_code[int(cell.value)] if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    book = xlrd.open_workbook(
        file_contents=file.content(), logfile=io.StringIO(), ragged_rows=True, on_demand=True
    )
    for sheet in map(book.sheet_by_index, range(book.nsheets)):
        if sheet.visibility == 0:
            check_cells(file, sheet.nrows * sheet.ncols)
            yield (
                sheet.name,
                ([*map(value, row), *[""] * (sheet.ncols - len(row))] for row in sheet.get_rows()),
            )


def _text(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


# A row or cell that holds nothing closes itself.
_XLSX_TAG = re.compile(rb"<(?:\w+:)?(row|c)(\s[^<>]*)?(?<!/)>")
_ADDRESS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,9})(\d{1,12})""")
_STRING = re.compile(rb"<(?:\w+:)?si>")
_STRING_USE = re.compile(rb"""t=["']s["'][^<>]{0,99}>\s*<(?:\w+:)?v>(\d{1,9})""")
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(\s[^<>]*|/)?>")
_REPEATED = re.compile(rb"""-repeated\s*=\s*["'](\d{1,12})""")


def check_extent(file: File) -> None:
    """One stray cell in a far corner is enough, or one long text that every cell repeats."""
    archive = open_zip(file)
    with file.reading():
        parts = {name: archive.read(name) for name in archive.namelist() if name.lower().endswith(".xml")}
    if "content.xml" in parts:
        _check(file, _ods_cells(parts["content.xml"]))
    strings = b"".join(part for name, part in parts.items() if "sharedstrings" in name.lower())
    sizes = [len(each) for each in _STRING.split(strings)[1:]]
    uses: Counter[bytes] = Counter()
    for sheet in (part for part in parts.values() if b"sheetData" in part):
        _check(file, _xlsx_cells(sheet))
        uses.update(_STRING_USE.findall(sheet))
    check_total(file.name, [sum(sizes[int(i)] * count for i, count in uses.items() if int(i) < len(sizes))])


def check_cells(file: File, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(
            f"{file.name} has a sheet of over {MAX_CELLS:,} cells, the limit. "
            "Delete stray cells far from the table, or save it as CSV."
        )


def _check(file: File, cells: Iterable[tuple[int, int, int]]) -> None:
    """`cells` gives the row and column of each filled cell, counted from 1, and the bytes that it repeats."""
    height = width = repeated = 0
    for row, column, size in cells:
        height, width, repeated = max(height, row), max(width, column), repeated + size
        check_cells(file, height * width)
    check_total(file.name, [repeated])


def _xlsx_cells(sheet: bytes) -> Iterator[tuple[int, int, int]]:
    """A row or cell without an address follows the one before it."""
    row = column = 0
    for tag in _XLSX_TAG.finditer(sheet):
        address = _ADDRESS.search(tag[2] or b"")
        row = int(address[2]) if address else row + (tag[1] == b"row")
        if tag[1] == b"row":
            column = 0
        else:
            column = _column_number(address[1].upper()) if address else column + 1
            yield row, column, 0


@cache
def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _ods_cells(content: bytes) -> Iterator[tuple[int, int, int]]:
    row = column = rows = 0
    for tag in _ODS_TAG.finditer(content):
        attributes = tag[2] or b""
        times = int(found[1]) if (found := _REPEATED.search(attributes)) else 1
        if tag[1] == b"-cell":
            column += times
            if b"value" in attributes:
                end = content.find(b"<table:", tag.end())
                size = (len(content) if end < 0 else end) - tag.start()
                yield row, column, size * (times * rows - 1)
        else:
            row, column, rows = (row + times if tag[1] else 0), 0, times
