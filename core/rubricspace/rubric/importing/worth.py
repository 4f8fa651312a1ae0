"""What a cell or a line of a rubric is worth: points, a range of them, a percentage or a multiplier."""

import re
from typing import NamedTuple

from rubricspace.files.tables.grades import to_number
from rubricspace.rubric.wording import UNIT


class Worth(NamedTuple):
    """A text without the points that it names. Of a range, they are the upper end."""

    text: str
    points: float | None = None
    unit: str = ""  # "points", "%" or "x" (a multiplier); empty for a bare number


_NUMBER = r"(?:\d{1,4}(?:[.,]\d{1,12})?[½¼¾]?|[.,]\d{1,3}|[½¼¾])"
_AMOUNT = (
    rf"(?:(?:max\w*\.?|up to|worth|out of|/) ?)?(?:(?P<times>[x×]) ?)?"
    rf"(?P<sign>[-−–+](?=\S))?(?P<one>{_NUMBER})"
    rf"(?: ?%? ?(?:[-–—]|to|bis|a) ?>?(?P<two>{_NUMBER}))?"
    rf"(?: ?(?:(?P<unit>{UNIT})|(?P<percent>%)|(?P<by>[x×]\b)))?"
)
_GAP = r"[-–—:=|.…→]"
_PLACES = [
    re.compile(each, re.I)
    for each in (
        rf"^[(\[]?{_AMOUNT}[)\]]?$",
        rf"[(\[] ?{_AMOUNT} ?[)\]][.;,]?$",
        rf"^[(\[] ?{_AMOUNT} ?[)\]]",
        rf"(?m)^{_AMOUNT}$",
        rf"(?:\t|\s[-–—=|→]\s|[:=]\s|\.\.\.\s?|…\s?){_AMOUNT}\.?$",
        rf"^{_AMOUNT}(?:\t|\s?[:=]\s|\s[-–—]\s)",
    )
]
_WITH_UNIT = [
    re.compile(each, re.I)
    for each in (
        rf"[(\[] ?{_AMOUNT} ?[)\]]",
        rf"(?<![\w.,]){_AMOUNT}\.?$",
        rf"^(?:award |allow |give )?{_AMOUNT}(?: for| fur| für| por| pour| per| voor)?(?=\W)",
    )
]
_IN_A_TITLE = re.compile(rf"(?<![\w.,]){_AMOUNT}(?!\w)", re.I)


def worth(text: str, *, is_title: bool = False) -> Worth:
    """Points count only where they are set apart, so "boils at 100" has none. In a title, any number does."""
    found = [match for place in _PLACES if (match := place.search(text))]
    named = [match for place in _WITH_UNIT for match in place.finditer(text) if match["unit"]]
    loose = [*_IN_A_TITLE.finditer(text)][-1:] if is_title else []
    for match in [*(each for each in found if each["unit"]), *named, *found, *loose]:
        points = max(to_number(match[end]) for end in ("one", "two") if match[end])
        unit = (
            "points"
            if match["unit"]
            else "%"
            if match["percent"]
            else "x" * bool(match["times"] or match["by"])
        )
        rest = f"{text[: match.start()].rstrip()} {text[match.end() :].lstrip()}"
        rest = re.sub(rf"^(?:\s|{_GAP})+", "", rest).rstrip(" \t\n-–—:=|…→,;")
        if unit or points <= 100 or not rest:  # not a year
            negative = match["sign"] not in (None, "+")
            return Worth(
                rest.rstrip(". ") if rest.endswith("..") else rest, -points if negative else points, unit
            )
    return Worth(text)
