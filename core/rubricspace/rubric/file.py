"""The rubric file's TOML, and plain messages for what is wrong in one."""

import difflib
import re
import tomllib
from pathlib import Path
from typing import Any

import chardet
import tomli_w
from pydantic import ValidationError

from rubricspace import bundled
from rubricspace.errors import InputError

MAX_BYTES = 10_000_000
# What messages call the settings whose names in the file are not plain words.
LABELS = {
    "kind": "kind of answer",
    "golden": "golden summaries",
    "background": "background text",
    "weighting": "off-topic weighting",
    "detail": "points for Detail",
    "best_of": "number of axes that count",
    "min_words": "fewest words",
    "max_words": "most words",
    "by_hand": "criteria marked by hand",
    "counter_examples": "counter-examples",
}
_FORMAT_1 = frozenset(
    "title language kind method weighting space best_of min_words max_words question source background "
    "golden axes misconceptions name points descriptors examples hint id".split()
)
_FENCE = re.compile(r"(?m)^[ \t]*(?:```|~~~).*")
_STRING = r""""{3}(?:[^\\]|\\.)*?(?:"{3,5}|\Z)|'{3}.*?(?:'{3,5}|\Z)|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?"""
_ODD_SPACE = re.compile(rf"({_STRING}|#[^\n]*)|[^\S\n]|[\u200b\u2060\ufeff]", re.S)


def read(content: str | bytes, folder: Path | None) -> dict[str, Any]:
    text = _text(content, "rubric file")
    try:
        data = _toml(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'The rubric is not valid TOML: {error}. Check that line for a missing straight quote ("), '
            "comma or bracket."
        ) from None
    if name := data.pop("background_file", None):
        data["background"] = f"{data.get('background', '')}\n{_background(str(name), folder)}"
    return data


def _toml(text: str) -> dict[str, Any]:
    """As it arrives from a chat or a word processor too. Strings and line numbers stay as they are."""
    text = re.sub(r"\r+\n|\r", "\n", text)
    fences = list(_FENCE.finditer(text))
    if fences and not re.search(r"(?m)^\W*\w+\s*=", before := text[: fences[0].start()]):
        text = "\n" * before.count("\n") + text[fences[0].end() : fences[-1].start() if fences[1:] else None]
    return tomllib.loads(_ODD_SPACE.sub(lambda found: found[1] or " ", text))


def _text(content: str | bytes, what: str) -> str:
    if len(content) > MAX_BYTES:
        raise InputError(f"The {what} is over 10 MB. Build a space from long course text instead.")
    try:
        if isinstance(content, bytes):
            content = content.decode(chardet.detect(content, max_bytes=MAX_BYTES)["encoding"] or "utf-8")
    except (UnicodeError, LookupError):
        raise InputError(f"The {what} is not plain text. Save it as UTF-8 text.") from None
    return content.removeprefix("\ufeff")


def _background(name: str, folder: Path | None) -> str:
    # Only a listed name is opened, so a rubric from elsewhere cannot pull in other private files.
    places = (folder, bundled.ROOT / "spaces")
    for path in (path for place in places if place for path in place.glob("*.txt")):
        if path.name == name:
            return _text(path.read_bytes(), "background file")
    raise InputError(
        f'The background_file "{name}" is not a .txt file beside the rubric. '
        'Put it there, or give its text as "background".'
    )


def write(data: dict[str, Any]) -> str:
    # A multi-line string would read back with its carriage returns lost.
    return tomli_w.dumps(data, multiline_strings="\\r" not in repr(data))


def format_of(data: dict[str, Any]) -> int:
    axes = [*data.get("axes", ()), *data.get("misconceptions", ())]
    return 1 if _FORMAT_1.issuperset(set(data).union(*axes)) and data.get("method") != "meaning" else 2


def explain(error: ValidationError, data: dict[str, Any], known: list[str]) -> str:
    """Word the first fault, naming its axis and setting."""
    fault = error.errors()[0]
    path, place = list(fault["loc"]), "The rubric"
    if fault["type"] == "value_error":  # already in plain words
        return str(fault["ctx"]["error"])
    if len(path) > 1 and path[0] in ("axes", "by_hand", "misconceptions"):
        entry = list(data[str(path[0])])[int(path[1])]
        name = entry.get("name") if isinstance(entry, dict) else None
        kind = {"axes": "axis", "by_hand": "criterion", "misconceptions": "misconception"}[str(path[0])]
        place, path = f'The {kind} "{name}"' if name else f"{kind.title()} {int(path[1]) + 1}", path[2:]
    if len(path) > 1 and path[0] == "levels":
        place, path, known = f"Level {int(path[1]) + 1} of {place[0].lower()}{place[1:]}", path[2:], []
    setting = str(path[0]) if path else "entry"
    if fault["type"] == "extra_forbidden":
        if setting in known:
            return f'{place} holds "{setting}". Rubric settings go above the first [[axes]].'
        close = difflib.get_close_matches(setting.lower(), known, 1)
        return f'{place} has an unknown setting "{setting}". ' + (
            f'Did you mean "{close[0]}"?' if close else "Remove it."
        )
    setting = LABELS.get(setting, setting)
    if fault["type"] in ("missing", "string_too_short"):
        return f"{place} has no {setting}. Add one."
    wanted = fault["msg"].replace("Input should", "It should").replace("tuple", "list")
    wanted = re.sub(r", (unable to|got a) .*| or instance of \w+", "", wanted).replace(
        "a valid integer", "a whole number"
    )
    return f'{place} has a wrong "{setting}". {wanted}.'
