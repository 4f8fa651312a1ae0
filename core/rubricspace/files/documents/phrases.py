"""The word lists of phrases.toml, as patterns."""

import re
import tomllib
from functools import cache
from pathlib import Path


@cache
def _groups() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def phrases(group: str, *names: str) -> re.Pattern[str]:
    """Finds any entry of these lists as whole words, in lower-case text without accents."""
    entries = [entry.strip() for name in names for entry in re.split(r"[,\n]", _groups()[group][name])]
    longest_first = sorted(filter(None, entries), key=lambda entry: (-entry.count(" "), -len(entry)))
    either = re.sub(r"\((?!\?)", "(?:", "|".join(longest_first)).replace("*", "[a-z]*")
    return re.compile(rf"\b(?:{either})\b")
