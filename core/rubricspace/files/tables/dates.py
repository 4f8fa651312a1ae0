"""Dates as exports write them, read just well enough to put attempts in order."""

import re

from rubricspace.files.labels import words_of

_MONTHS = (
    "jan|ene|gen", "fe[bv]", "mar(?!te|di)|mrz|maa(?!n)", "a[pbv]r", "ma[yi]|mag|mei", "jun|juin|giu",
    "jul|juil|lug", "aug|ago|aou", "se[pt]", "o[ck]t|out|ott", "nov", "de[cz]|dic",
)  # fmt: skip
_CLOCK = re.compile(r"(\d\d?)[:h](\d\d)(?::(\d\d))?\s*(?:([ap])\.?\s?m)?", re.I)
_DIGITS = re.compile(r"(\d{1,4})([-/.])(\d\d?)\2(\d{1,4})")


def to_times(cells: list[str]) -> list[tuple[int, ...]]:
    """(year, month, day, hour, minute, second) for each cell, or () where there is no date."""
    month_first = _is_month_first(cells)
    return [(*date, *_time(cell)) if (date := _date(cell, month_first)) else () for cell in cells]


def _is_month_first(cells: list[str]) -> bool:
    """A number over 12 settles 3/4/2026. Otherwise the reading that keeps the dates closest together does."""
    pairs = [(int(found[1]), int(found[3])) for cell in cells if (found := _DIGITS.search(cell))]
    if not pairs:
        return False
    firsts, seconds = [first for first, _ in pairs], [second for _, second in pairs]
    if max(firsts) > 12 or max(seconds) > 12:
        return max(firsts) <= 12
    return max(firsts) - min(firsts) < max(seconds) - min(seconds)


def _date(cell: str, month_first: bool) -> tuple[int, ...]:
    if found := _DIGITS.search(cell):
        a, b, c = int(found[1]), int(found[3]), int(found[4])
        return (a, b, c) if len(found[1]) == 4 else (c, a, b) if month_first else (c, b, a)
    rest = _CLOCK.sub("", cell)
    year, day = re.search(r"\b\d{4}\b", rest), re.search(r"\b\d\d?(?!\d)", rest)
    months = [n for word in words_of(rest) for n, month in enumerate(_MONTHS, 1) if re.match(month, word)]
    return (int(year[0]), months[-1], int(day[0])) if year and day and months else ()


def _time(cell: str) -> tuple[int, ...]:
    if not (found := _CLOCK.search(cell)):
        return ()
    hour = int(found[1]) % 12 + 12 * (found[4].lower() == "p") if found[4] else int(found[1])
    return hour, int(found[2]), int(found[3] or 0)
