"""Rows of CSV, TSV and their kin, as a stream."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from rubricspace.errors import InputError
from rubricspace.files.limits import MAX_COLUMNS, MB
from rubricspace.files.sources import File
from rubricspace.files.tables.header import SAMPLE_ROWS, Row, filled, header_index, known_titles

_ONE_COLUMN = "\x1f"
_SEPARATORS = ("\t", ";", ",", "|", _ONE_COLUMN)
_LONGEST_LINE = 16 * MB
csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_LINE))  # the default is under 20,000 words


def delimited_rows(file: File, encoding: str | None = None, *, exact: bool = False) -> Iterator[Row]:
    """Every record, empty ones too. A broken quotation is refused, since it would swallow later rows.

    `exact` keeps the line ends inside cells as they are.
    """
    with file.text(encoding, newline="" if exact else None) as handle:
        lines = _lines(file, handle)
        sample = _sample(lines)
        separator = _separator(sample)
        reader = csv.reader(
            chain(sample, lines),
            delimiter=separator,
            quotechar=None if _quotes_are_text(sample, separator) else '"',
            skipinitialspace=any(f'{separator} "' in line for line in sample[: 1 if exact else None]),
            strict=True,
        )
        start = 1
        try:
            for row in reader:
                yield row
                start = reader.line_num + 1
        except csv.Error:
            raise InputError(
                f"{file.name}, line {start}: a quotation mark opens a cell and does not close it properly. "
                "Mend that line, or open the file in a spreadsheet and save it again."
            ) from None


def separator_of(file: File, encoding: str | None = None) -> str:
    with file.text(encoding) as handle:
        return _separator(_sample(_lines(file, handle)))


def _separator(sample: list[str]) -> str:
    return max(_SEPARATORS, key=lambda each: _fit(sample, each))


def _lines(file: File, handle: IO[str]) -> Iterator[str]:
    for line in iter(lambda: handle.readline(_LONGEST_LINE), ""):
        if len(line) == _LONGEST_LINE:
            raise InputError(f"{file.name} has a line of over {_LONGEST_LINE // MB} MB. Is it a table?")
        yield line.lstrip("\ufeff").rstrip("\x1a").replace("\0", "")


def _sample(lines: Iterator[str]) -> list[str]:
    sample, size = [], 0
    for line in islice(lines, 2000):
        sample.append(line)
        if (size := size + len(line)) > MB:
            break
    if sample and re.fullmatch(r'"?sep=."?\s*', sample[0], re.I):  # a note to Excel
        sample[0] = "\n"
    return sample


def _fit(sample: list[str], separator: str) -> tuple[int, float, int]:
    """A separator fits when it reveals known titles, and rows as wide as the header."""
    try:
        reader = csv.reader(sample, delimiter=separator, skipinitialspace=True)
        rows = list(islice((row[: MAX_COLUMNS + 1] for row in reader if filled(row)), SAMPLE_ROWS))
    except csv.Error:
        rows = []
    if not rows:
        return 0, 0, 0
    header, *below = rows[header_index(rows) :]
    if len(header) == 1:
        return known_titles(header), 0.5, separator == _ONE_COLUMN
    if separator == "," and not known_titles(header) and _commas_are_prose(sample):
        return 0, 0, 0
    even = sum(len(row) == len(header) for row in below) / len(below) if below else 1
    return known_titles(header), even, len(header)


def _commas_are_prose(sample: list[str]) -> bool:
    """In a list of answers with no other column, a sentence goes on after its first comma."""
    rests = [line.partition(",")[2] for line in sample if "," in line]
    spaced = all(rest.startswith(" ") for rest in rests)
    return spaced and sum(rest[1:2].islower() for rest in rests) * 2 > len(rests)


def _quotes_are_text(sample: list[str], separator: str) -> bool:
    """Cells copied from a spreadsheet, or typed, may start with a quotation that is part of the answer."""
    lines = [line for line in sample if line.strip()]
    if separator not in ("\t", _ONE_COLUMN) or len({line.count(separator) for line in lines}) != 1:
        return False
    try:
        list(csv.reader(lines, delimiter=separator, strict=True))
    except csv.Error as error:
        return separator == "\t" or "expected after" in str(error)
    return False
