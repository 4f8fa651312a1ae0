"""Rows of xlsx, xls and ods workbooks."""

import io
from collections.abc import Iterable, Iterator

from rubricspace.files.sources import File
from rubricspace.files.tables.header import Row
from rubricspace.files.tables.workbook_size import check_cells, check_extent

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
            yield about.name, sheet.to_python()


def _binary(file: File) -> _Sheets:
    """Calamine would allocate every sheet of an .xls up to its farthest cell before it could be refused."""
    import xlrd

    def value(cell: xlrd.sheet.Cell) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(float(cell.value), book.datemode)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        return "" if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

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
