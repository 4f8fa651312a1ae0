"""Finding the row of column titles among title rows, notes and answers."""

import re
from collections import Counter

from rubricspace.files.labels import is_label, role_of

Row = list[str]
SAMPLE_ROWS = 40


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def known_titles(row: Row) -> int:
    """How many different things the cells name. "Name:" belongs to a note, and "Student 1" may be data."""
    return len({role_of(cell) for cell in row if is_label(cell) and not re.search(r"\d|:\s*$", cell)})


def header_index(rows: list[Row]) -> int:
    """The first row that names two known columns, or else the first that is about as full as the rest."""
    counts = [filled(row) for row in rows]
    common = Counter(count for count in counts if count).most_common()
    usual = max(common, key=lambda pair: (pair[1], pair[0]))[0] if common else 0
    full = [index for index, count in enumerate(counts) if count * 2 > usual]
    titled = (
        index
        for index in full
        if known_titles(rows[index]) > 1 and known_titles(_unrepeated(rows[index], rows)) > 1
    )
    return next(titled, full[0] if full else 0)


def _unrepeated(row: Row, rows: list[Row]) -> Row:
    """Without the cells that other rows have too: "Student" or "No" down a column is data."""
    others = {pair for other in rows if other != row for pair in enumerate(other)}
    return [cell for position, cell in enumerate(row) if (position, cell) not in others]


def has_titles(first: Row, below: list[Row]) -> bool:
    """False when the first row is already an answer. In doubt it is one, so that no student is lost."""
    if known_titles(_unrepeated(first, below)):
        return True
    coded = [
        _is_code(cell)
        for index, cell in enumerate(first)
        if cell.strip() and _all_codes([row[index] for row in below if index < len(row)])
    ]
    if coded:
        return not all(coded)
    longest = max((len(cell) for row in below for cell in row), default=0)
    return any(cell.strip().endswith("?") for cell in first if len(first) > 1) or (
        all(len(cell.split()) <= 3 for cell in first) and longest > max(20, 1.5 * max(map(len, first)))
    )


def _is_code(cell: str) -> bool:
    return len(cell) < 50 and bool(re.search(r"\d|@", cell))


def _all_codes(cells: list[str]) -> bool:
    cells = [cell for cell in cells if cell.strip(" -")]
    return bool(cells) and all(map(_is_code, cells))


def distinct_titles(row: Row) -> list[str]:
    """Tidy titles. An empty one gets its position and a repeated one a count: "1.0", "1.0 (2)"."""
    titles: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for position, cell in enumerate(row, 1):
        title = base = " ".join(cell.replace("\ufeff", "").split()) or f"Column {position}"
        while title in titles:
            seen[base] += 1
            title = f"{base} ({seen[base] + 1})"
        titles[title] = None
    return list(titles)
