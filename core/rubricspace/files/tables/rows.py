"""From a file's rows to a table of text with one row a student."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.documents.cell_text import as_rows
from rubricspace.files.documents.formats import OFFICE, table_cells
from rubricspace.files.labels import role_of, words_of
from rubricspace.files.limits import MAX_COLUMNS, MAX_ROWS, MB
from rubricspace.files.sources import File
from rubricspace.files.tables.delimited import delimited_rows
from rubricspace.files.tables.header import (
    SAMPLE_ROWS,
    Row,
    distinct_titles,
    filled,
    has_titles,
    header_index,
    known_titles,
)
from rubricspace.files.tables.workbooks import is_workbook, sheets
from rubricspace.files.tables.write import GUARDED, INNER_GUARD
from rubricspace.text import batches

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods")
_PREVIEWS = {"distributionchannel": "preview", "status": "Survey Preview"}  # Qualtrics
_QUESTION = r"(?i)(question|frage|pregunta|questão|pergunta)([ _]?(id|no\.?|number))?"
IDENTITY = ("id", "login", "email", "name", "first", "last")
_MAX_QUESTIONS = 200
_CHUNK_ROWS = 20_000
_CHUNK_CHARACTERS = 16 * MB


def table_of(file: File, encoding: str | None = None) -> pd.DataFrame:
    return whole(table_chunks(file, encoding))


def whole(chunks: Iterable[pd.DataFrame]) -> pd.DataFrame:
    pieces, rows = [], 0
    for chunk in chunks:
        if (rows := rows + len(chunk)) > MAX_ROWS:
            raise InputError(
                f"The table has over {MAX_ROWS:,} rows, the limit. Split it, or use rubricspace score."
            )
        pieces.append(chunk)
    return pd.concat(pieces, ignore_index=True)


def table_chunks(file: File, encoding: str | None = None) -> Iterator[pd.DataFrame]:
    """The table in pieces of bounded size, at least one. The index counts rows across pieces."""
    if is_workbook(file) and file.suffix not in OFFICE:
        yield _workbook_table(file)
    else:
        yield from _chunks(file.name, text_rows(file, encoding))


def text_rows(file: File, encoding: str | None = None) -> Iterable[Row]:
    if file.suffix in OFFICE or re.match(rb"(?i)\W*<(!doctype|html|table)\b", file.head()):
        return as_rows(table_cells(file, encoding))
    return delimited_rows(file, encoding)


def main_sheet(book: dict[str, list[Row]]) -> str:
    """The sheet with a known header and the most text, rather than a cover or a page of notes."""

    def weight(name: str) -> tuple[bool, int]:
        rows = book[name]
        return any(known_titles(row) > 1 for row in rows[:SAMPLE_ROWS]), sum(map(len, chain(*rows)))

    return max(book, key=weight, default="")


def _workbook_table(file: File) -> pd.DataFrame:
    """The main sheet, and any other with its column of answers: teachers keep a sheet for each class."""
    book = {name: rows for name, rows in sheets(file).items() if any(map(filled, rows))}
    if not book:
        raise _empty(file.name)
    tables = {name: pd.concat(_chunks(file.name, rows)) for name, rows in book.items()}
    main = tables[main_sheet(book)]
    tables = {name: _respelled(table, main) for name, table in tables.items()}
    return stacked([(name, table) for name, table in tables.items() if _is_alike(table, main)])


def _respelled(table: pd.DataFrame, main: pd.DataFrame) -> pd.DataFrame:
    spelling = {title.casefold(): title for title in main.columns}
    titles = [title if title in main else spelling.get(title.casefold(), title) for title in table.columns]
    return table.set_axis(distinct_titles(titles), axis="columns")


def _is_alike(table: pd.DataFrame, main: pd.DataFrame) -> bool:
    shared = {title for title in table.columns if title in main and not title.startswith("Column ")}
    return set(table) == set(main) or (
        len(shared) >= min(2, main.shape[1]) and longest_column(main) in shared
    )


def longest_column(table: pd.DataFrame) -> str:
    """The title of the column that holds the most text."""
    return max(table.columns, key=lambda title: table[title].str.len().sum())


def stacked(parts: list[tuple[str, pd.DataFrame]]) -> pd.DataFrame:
    """Several sheets or files as one table, with a column that says where each row is from."""
    if len(parts) == 1:
        return parts[0][1]
    tables = [
        table.assign(sheet=f"{name}: " + table["sheet"] if "sheet" in table else name)
        for name, table in parts
    ]
    return pd.concat(tables, ignore_index=True).fillna("")


def _chunks(name: str, rows: Iterable[Row]) -> Iterator[pd.DataFrame]:
    numbered = ((number, row) for number, row in enumerate(rows, 1) if _has_content(row))
    sample = list(islice(numbered, SAMPLE_ROWS))
    if not sample:
        raise _empty(name)
    header, start = _header(name, [row for _, row in sample])
    body = (fitted(name, number, row, len(header)) for number, row in chain(sample[start:], numbered))
    done = 0
    data = (row for row in body if row != header)
    for batch in batches(data, _CHUNK_CHARACTERS, lambda row: sum(map(len, row)) + len(row), _CHUNK_ROWS):
        table = _one_row_a_student(_without_previews(_frame(batch, header)))
        yield table.set_axis(range(done, done + len(table)))
        done += len(table)


def _has_content(row: Row) -> bool:
    return any(map(str.strip, row)) and not (len(row) == 1 and re.fullmatch(r"```\w*", row[0]))


def _header(name: str, rows: list[Row]) -> tuple[Row, int]:
    """The titles, and the index of the first row of data."""
    index = header_index(rows)
    header, below = rows[index], rows[index + 1 :]
    if len(header) > MAX_COLUMNS:
        raise InputError(f"{name} has over {MAX_COLUMNS:,} columns, the limit. Delete those you do not need.")
    if not has_titles(header, below):
        return [""] * len(header), index
    if any(row[0].startswith('{"ImportId"') for row in below[1:2]):
        return header, index + 3
    return header, index + 1 + any(_spells_out(header, row) for row in below[:1])


def full_titles(file: File, encoding: str | None = None) -> dict[str, str]:
    """By short title, such as "Q1", what Qualtrics's second header row calls the column."""
    book = sheets(file) if is_workbook(file) and file.suffix not in OFFICE else None
    rows = book.get(main_sheet(book), []) if book else text_rows(file, encoding)
    sample = list(islice(filter(_has_content, rows), SAMPLE_ROWS))
    header, start = _header(file.name, sample)
    index = header_index(sample)
    return dict(zip(distinct_titles(header), sample[index + 1], strict=False)) if start > index + 1 else {}


def _spells_out(header: Row, row: Row) -> bool:
    """Qualtrics follows its header with the same titles in full, and then with import ids."""
    if (header[0], row[0]) == ("V1", "ResponseID"):
        return True
    pairs = zip(header, row, strict=False)
    return sum(title.casefold() == cell.replace(" ", "").casefold() != "" for title, cell in pairs) >= 3


def fitted(name: str, number: int, row: Row, width: int) -> Row:
    if len(row) == width:
        return row
    if filled(row[width:]):
        raise InputError(
            f"{name}, row {number}: there are {len(row)} cells but {width} column titles. "
            "Put quotation marks around an answer that holds the separator, or give every column a title."
        )
    return (row + [""] * width)[:width]


def _frame(rows: list[Row], titles: list[str]) -> pd.DataFrame:
    columns = zip(*rows, strict=True) if rows else [()] * len(titles)
    titles = distinct_titles(plain_cells(titles))
    return pd.DataFrame(dict(zip(titles, map(plain_cells, columns), strict=True)), dtype="str")


def plain_cells(cells: Iterable[str]) -> list[str]:
    """Trimmed, and without what shields a cell from a spreadsheet: '=SUM and ="007"."""
    return [
        _unshielded(cell) if "'" in cell or cell.startswith('="') else cell for cell in map(str.strip, cells)
    ]


def _unshielded(cell: str) -> str:
    if re.fullmatch(r'="\d+"', cell):
        return cell[2:-1]
    if ";'" in cell or "\n'" in cell:
        cell = INNER_GUARD.sub("", cell)
    return cell[1:].strip() if cell.startswith("'") and GUARDED.match(cell, 1) else cell


def _without_previews(table: pd.DataFrame) -> pd.DataFrame:
    for title in table.columns:
        if mark := _PREVIEWS.get("".join(words_of(title))):
            table = table[table[title] != mark]
    return table


def _one_row_a_student(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each question, as Blackboard can give, would pass for repeated attempts."""
    asked = next((title for title in table.columns if re.fullmatch(_QUESTION, title)), None)
    who = [title for title in table.columns if role_of(title) in IDENTITY] if asked else []
    if not asked or not who or not 1 < table[asked].nunique() <= _MAX_QUESTIONS:
        return table
    if table.groupby(who)[asked].nunique().mean() <= 1.5:  # each student drew one of several questions
        return table
    table = table.assign(attempt=table.groupby([*who, asked]).cumcount().add(1).astype("str"))
    questions = [
        rows.set_index([*who, "attempt"]).add_suffix(f" {number}")
        for number, (_, rows) in enumerate(table.groupby(asked, sort=False), 1)
    ]
    return pd.concat(questions, axis="columns").fillna("").reset_index()


def _empty(name: str) -> InputError:
    return InputError(f"{name} is empty. Choose the file that holds the answers.")
