"""The words of teachers' rubrics, and points as they write them."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rubricspace.files.tables.grades import to_number
from rubricspace.text import fold

_WORDING = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_LONGEST_TITLE = 80  # characters


def _either(entries: str) -> str:
    return "(?:" + "|".join(re.sub(r"\n\s*", "", entry.strip()) for entry in entries.split(",")) + ")"


@cache
def pattern(table: str, key: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){_either(_WORDING[table][key])}(?!\w)", re.I)


def plain(text: str) -> str:
    """In lower case, without accents or punctuation."""
    return " ".join(re.findall(r"[^\W_]+|[#%]", fold(text.lower())))


def meaning_of(title: str, table: str) -> str:
    """The key in one of wording.toml's tables that a whole title matches. Brackets are an aside."""
    if len(title) > _LONGEST_TITLE:
        return ""
    readings = [plain(title), plain(re.sub(r"\(.*\)", "", title)), plain(re.split(r"[/\\]", title)[0])]
    found = (key for words in readings for key in _WORDING[table] if pattern(table, key).fullmatch(words))
    return next(found, "")


def rank_of(name: str) -> int | None:
    """1 for the name of a best level, 0 for a middling one and -1 for a worst. None if it is not known."""
    ranks = {"worst": -1, "best": 1, "middle": 0}
    words = plain(name)
    found = (rank for key, rank in ranks.items() if pattern("levels", key).match(words))
    return next(found, None) if len(words.split()) <= 6 else None


def count_asked(text: str) -> int | None:
    """The 2 of "any two of these"."""
    words = f" {plain(text)} "
    for number, names in enumerate(_WORDING["text"]["numbers"], 1):
        words = re.sub(rf" {_either(names)} ", f" {number} ", words)
    any_ = pattern("text", "any").pattern
    words = re.sub(rf"(?i)(max\w*(?: of)?) \d+ {UNIT}", " ", words)  # a total, and no number of ideas
    found = re.search(rf"{any_} (\d\d?) | (\d\d?) (?:\w+ )?{any_}", words)
    counts = [each for each in found.groups() if each and each.isdigit()] if found else []
    return int(counts[0]) or None if counts else None


class Worth(NamedTuple):
    """A text without the points that it names. Of a range, they are the upper end."""

    text: str
    points: float | None = None
    unit: str = ""  # "points", "%" or "x" (a multiplier); empty for a bare number


_NUMBER = r"(?:\d{1,4}(?:[.,]\d{1,12})?[½¼¾]?|[.,]\d{1,3}|[½¼¾])"
UNIT = rf"{_either(_WORDING['text']['unit'])}\b\.?"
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
