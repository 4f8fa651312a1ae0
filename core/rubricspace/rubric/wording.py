"""The words of teachers' rubrics, from wording.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path

from rubricspace.text import fold

_WORDING = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_LONGEST_TITLE = 80  # characters


def _either(entries: str) -> str:
    return "(?:" + "|".join(re.sub(r"\n\s*", "", entry.strip()) for entry in entries.split(",")) + ")"


UNIT = rf"{_either(_WORDING['text']['unit'])}\b\.?"  # of points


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
