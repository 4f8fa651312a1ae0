"""The one writer of spreadsheets. Text that starts like a formula stays text."""

import io
import math
import re
from collections.abc import Iterable
from typing import Literal

import pandas as pd

from rubricspace.errors import InputError

GUARDED = re.compile(r"(?![-+]?\d[\d.,]*\Z|-+\Z)[\s']*[-=+@＝＋－＠]")
# An Excel that splits on semicolons ignores the quotation marks of any cell but a row's first, and so starts
# new cells inside it. Only a call of a function or a program is guarded there, so lists stay as typed.
_CALL = r"(?=[ ']*(?:=[^;\n]*\(|[-=+@][^;\n]*(?:\w\(|\|)))"
_INNER_CALL, INNER_GUARD = re.compile(rf"(?<=[;\n]){_CALL}"), re.compile(rf"(?<=[;\n])'{_CALL}")
_EXCEL_ROWS, _EXCEL_CHARACTERS = 1_048_575, 32_767
_CUT = " […]"


def write_table(table: pd.DataFrame, kind: Literal["csv", "xlsx"] = "csv") -> bytes:
    """A file that Excel opens rightly: CSV is UTF-8 with a byte-order mark. The index is left out."""
    return _xlsx(table) if kind == "xlsx" else csv_text(table).encode("utf-8-sig", errors="replace")


def csv_text(table: pd.DataFrame, *, header: bool = True) -> str:
    """CSV for a stream. Pass `header=False` for every chunk after the first."""
    columns = [[_csv_cell(cell) for cell in _values(column)] for _, column in table.items()]
    titles = [[guarded(str(title)) for title in table]] if header else []
    return csv_rows([*titles, *zip(*columns, strict=True)])


def csv_rows(rows: Iterable[Iterable[str]], separator: str = ",") -> str:
    """Rows as they are: the caller guards the cells.

    A cell is also quoted for a separator that is not this file's, since Excel splits on that of its country.
    """
    splits = re.compile(rf'["\r\n\t;{re.escape(separator)}]|,\s*[-=+@]')
    lines = []
    for row in map(list, rows):
        if splits.search("".join(row)) or row == [""]:
            row = [_quoted(cell) if splits.search(cell) or row == [""] else cell for cell in row]
        lines.append(separator.join(row) + "\r\n")
    return "".join(lines)


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def guarded(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would run it. The reader takes it off again."""
    return f"'{text}" if GUARDED.match(text) else text


def _values(column: pd.Series) -> list[object]:
    if column.dtype == "float32":  # 0.1 would otherwise come out as 0.10000000149
        column = column.astype(str).astype(float)
    return column.astype(object).where(column.notna(), None).tolist()


def _csv_cell(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.12g}"
    text = "" if cell is None else guarded(str(cell))
    return _INNER_CALL.sub("'", text) if ";" in text or "\n" in text else text


def _xlsx(table: pd.DataFrame) -> bytes:
    from xlsxwriter import Workbook

    if len(table) > _EXCEL_ROWS:
        raise InputError(f"Excel holds {_EXCEL_ROWS:,} rows and this table has {len(table):,}. Choose CSV.")
    buffer = io.BytesIO()
    with Workbook(buffer, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for position, (title, column) in enumerate(table.items()):
            cells = _values(column)
            longest = max(len(str(cell)) for cell in [title, *cells[:100]])
            sheet.set_column(position, position, min(longest + 2, 60))
            sheet.write_string(0, position, _excel_text(title), bold)
            for row, cell in enumerate(cells, 1):
                if isinstance(cell, int | float) and math.isfinite(cell):
                    sheet.write(row, position, cell)
                elif cell not in (None, ""):
                    sheet.write_string(row, position, _excel_text(cell))
    return buffer.getvalue()


def _excel_text(cell: object) -> str:
    text = str(cell).encode(errors="replace").decode()
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup
        text += " "
    return text if len(text) <= _EXCEL_CHARACTERS else text[: _EXCEL_CHARACTERS - len(_CUT)] + _CUT
