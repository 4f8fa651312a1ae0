"""When each row of one file was handed in. A file spells all its dates one way, so they are read together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from typing import Literal

_Order = Literal["DMY", "MDY"]
_CLOCK = re.compile(r"(?<![\d+-])(\d\d?)[:h](\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?:\s*([ap])\.?\s?m\b\.?)?", re.I)
_DAY_AND_MONTH = re.compile(r"(?<![\d/.-])(\d\d?)([-/.])(\d\d?)\2\d{2,4}")
_HAS_YEAR = re.compile(r"\d{4}|\d[-/. ]\w+[-/. ]\d\d")
SERIAL = r"[45]\d{4}(?:[.,]\d+)?"  # a spreadsheet's count of days, in a cell that has lost its format
_LONGEST = 80  # characters
_PATIENCE = 20  # cells that are no date. Each is slow, since it is tried in every language.
_ZONES = timedelta(hours=14)  # how far a clock of unknown zone can be from another


@dataclass(frozen=True)
class Moment:
    """The span that a cell can mean: a whole day if it has no time, and weeks if 4/2 may be 2/4."""

    earliest: datetime
    latest: datetime
    likeliest: datetime  # for comparing with the same file's other rows
    has_zone: bool

    def is_before(self, other: "Moment") -> bool:
        """True only if it is so however the two are read."""
        return other.earliest - self.latest > (_ZONES if self.has_zone != other.has_zone else timedelta())

    def is_days_from(self, other: "Moment") -> bool:
        return max(other.earliest - self.latest, self.earliest - other.latest) > timedelta(days=1)


def minute_of(cell: str) -> str:
    """The part of a time that survives another time zone, spelling or spreadsheet. "" if there is no time."""
    return found[2] if (found := _clock(cell)) else ""


class Dates:
    """The dates of one file."""

    def __init__(self, cells: Sequence[str]) -> None:
        self._cells = cells
        self._unreadable: set[str] = set()

    def read(self, cell: str) -> Moment | None:
        if re.fullmatch(SERIAL, cell):
            cell = str(
                datetime(1899, 12, 30) + timedelta(seconds=round(float(cell.replace(",", ".")) * 86400))
            )
        days = [day for order in self._orders if (day := self._day(cell, order))]
        if not days:
            return None
        clock = _clock(cell)
        starts = [day.replace(tzinfo=None) - (day.utcoffset() or timedelta()) + _time(clock) for day in days]
        length = timedelta(days=1) if not clock else timedelta(seconds=1 if clock[3] else 60)
        latest = max(starts) + length - timedelta(microseconds=1)
        return Moment(min(starts), latest, starts[0], days[0].tzinfo is not None)

    def _day(self, cell: str, order: _Order) -> datetime | None:
        midnight = _CLOCK.sub("00:00", cell, count=1)
        if len(cell) > _LONGEST or not _HAS_YEAR.search(cell) or len(self._unreadable) > _PATIENCE:
            return None
        if (day := _parse(midnight, order)) is None:
            self._unreadable.add(midnight)
        return day

    @cached_property
    def _pairs(self) -> set[tuple[int, str, int]]:
        """The first two numbers of each date that is written like 4/2/2026, and the sign between them."""
        found = map(_DAY_AND_MONTH.search, set(self._cells))
        return {(int(each[1]), each[2], int(each[3])) for each in found if each}

    @cached_property
    def _orders(self) -> list[_Order]:
        """A number over 12 settles it, and so do dots. Else both stand, the one of fewer days first."""
        day_first = any(first > 12 for first, _, _ in self._pairs)
        month_first = any(second > 12 for _, _, second in self._pairs)
        if month_first and not day_first:
            return ["MDY"]
        if not month_first and (day_first or all(sign == "." for _, sign, _ in self._pairs)):
            return ["DMY"]
        return ["DMY", "MDY"] if self._days("DMY") <= self._days("MDY") else ["MDY", "DMY"]

    @cached_property
    def is_toss_up(self) -> bool:
        """Neither reading is likelier, as in a file whose only dates are 3/4 and 4/3."""
        return len(self._orders) > 1 and self._days("DMY") == self._days("MDY") > 0

    def _days(self, order: _Order) -> int:
        """About how long the class took, if its dates are read in this order."""
        days = [31 * b + a if order == "DMY" else 31 * a + b for a, _, b in self._pairs]
        return max(days) - min(days)


@lru_cache(maxsize=4096)
def _parse(text: str, order: _Order) -> datetime | None:
    import dateparser

    return dateparser.parse(
        text, settings={"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    )


def _clock(cell: str) -> re.Match[str] | None:
    """A workbook gives a day without a time as its midnight."""
    return None if cell.endswith(" 00:00:00") else _CLOCK.search(cell)


def _time(clock: re.Match[str] | None) -> timedelta:
    if not clock:
        return timedelta()
    hour = int(clock[1]) % 12 + 12 * (clock[4].lower() == "p") if clock[4] else int(clock[1])
    return timedelta(hours=hour, minutes=int(clock[2]), seconds=int(clock[3] or 0))
