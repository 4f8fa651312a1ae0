"""A plain list of ideas with their points."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rubricspace.rubric.importing.criteria import Entry, Found, named, unnumbered
from rubricspace.rubric.importing.worth import Worth, worth
from rubricspace.rubric.wording import UNIT, count_asked, meaning_of, pattern, plain

_LONGEST_ITEM = 80  # words
_LONGEST_BARE = 30  # words of a line with neither bullet nor points
_BETWEEN_ITEMS = re.compile(r"(?<=[)\]])[;,.]\s+")
_SOME, _PER = r"\d{1,3}(?:[.,]\d\d?)?|one", pattern("text", "each").pattern
_EACH = re.compile(
    rf"(?P<before>{_SOME}) ?{UNIT} (?:for |por |pour )?{_PER}"
    rf"|{_PER} (?:\w+ ){{0,3}}(?P<after>{_SOME}) ?{UNIT}",
    re.I,
)


class _Line(NamedTuple):
    raw: str
    worth: Worth
    is_listed: bool  # it has a bullet or a number
    indent: int

    @property
    def has_points(self) -> bool:
        return bool(self.worth.points and self.worth.text) and self.worth.unit != "x"


def read_list(text: str, *, is_meant: bool = False) -> Found | None:
    """None if the text is no such list. One that `is_meant` as a rubric needs no points."""
    found, lines = Found(), list(_lines(_marked_up(text) if is_meant else text))
    items = [line for line in lines if line.has_points and not _is_heading(line, lines)]
    each = next((points for line in lines if (points := _points_each(line))), None)
    listed = [line for line in lines if line.is_listed]
    is_meant |= any(pattern("text", "rubric").search(plain(line.raw)) for line in lines[:1])
    named_points = sum(line.worth.unit == "points" for line in items)
    wordy = sum(len(line.worth.text.split()) > 2 for line in items) * 2 > len(items)
    is_list = (
        named_points > 1 or each or (len(items) * 2 > len(lines) and (named_points or is_meant or wordy))
    )
    if not (is_list or (is_meant and len(listed) > 1 and len(listed) * 2 > len(lines))):
        return None
    kind, default, indent = "", None, 0
    for line in lines:
        label, _, rest = line.worth.text.partition(":")
        if (
            found.entries
            and rest
            and (role := meaning_of(label, "columns"))
            in ("examples", "counter_examples", "hint", "descriptors")
        ):
            more = found.entries[-1].more
            more[role] = f"{more.get(role, '')}\n{rest.strip()}".strip()
        elif not rest.strip() and meaning_of(label, "kinds") == "misconceptions":
            kind = "misconceptions"
        elif meaning_of(label, "labels") and found.take_text(unnumbered(line.raw)):
            pass
        elif _is_heading(line, lines):
            default, kind = _points_each(line) or default, ""
            if not _points_each(line) or count_asked(line.raw):
                found.take_text(line.raw)
        elif found.entries and not line.has_points and line.indent > indent:
            found.entries[-1].description = f"{found.entries[-1].description} {line.worth.text}".strip()
        elif line.has_points or line.is_listed or (default and not listed):
            name, description = named(line.worth.text)
            found.entries.append(Entry(name, line.worth.points or default, description, kind=kind))
            indent = line.indent
        elif found.entries and not found.entries[-1].description and len(found.entries[-1].name.split()) < 4:
            found.entries[-1].description = line.raw
        elif not found.take_text(line.raw):
            found.leave_out(line.raw)
    return found if found.entries else None


def _marked_up(text: str) -> str:
    """Bare lines of one idea each get bullets, and brackets around their points if all end in a number."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if any(
        unnumbered(line) != line
        or worth(line).points
        or line[-1] in ":?"
        or len(line.split()) > _LONGEST_BARE
        for line in lines
    ):
        return text
    ends = [re.fullmatch(r"(.*\S) +(\d\d?(?:[.,]\d\d?)?)", line) for line in lines]
    if all(ends):
        return "\n".join(f"{end[1]} ({end[2]})" for end in ends if end)
    return (
        text
        if any(re.search(r"[\t,;]\S", line) for line in lines)
        else "\n".join(f"- {line}" for line in lines)
    )


def _lines(text: str) -> Iterator[_Line]:
    text = re.sub(r"(?m)^#+ |\*\*|^\s*```.*", "", text)
    text = re.sub(r"(?<=[\w,])[ ]*\n[ \t]*(?=[a-zà-ÿ]{2,} )", lambda gap: _rejoined(text, gap), text)
    for raw in filter(str.strip, text.split("\n")):
        bare = unnumbered(raw).strip()
        parts = _BETWEEN_ITEMS.split(bare)  # "Bees gather nectar (1); they fan it (1)"
        for part in parts if all(worth(part).points for part in parts) else [bare]:
            found = worth(part) if len(part.split()) <= _LONGEST_ITEM else Worth(part)
            yield _Line(raw.strip(), found, bare != raw.strip(), len(raw.expandtabs(4)) - len(raw.lstrip()))


def _rejoined(text: str, gap: re.Match[str]) -> str:
    """A long line with no points yet goes on in the next."""
    line = text[text.rfind("\n", 0, gap.start()) + 1 : gap.start()]
    return " " if len(line) > 50 and not worth(line).points and not count_asked(line) else gap[0]


def _points_each(line: _Line) -> float | None:
    """The 2 of "2 points each"."""
    found = None if line.is_listed else _EACH.search(line.raw)
    amount = found and (found["before"] or found["after"])
    return None if not amount else 1 if amount.lower() == "one" else worth(amount).points


def _is_heading(line: _Line, lines: list[_Line]) -> bool:
    """A line that introduces the list. Its points, if any, are those of the whole."""
    if line.is_listed:
        return line.worth.text.endswith("?") and line is lines[0]
    if _points_each(line) or line.raw.endswith(":") or line.worth.text.endswith("?") or count_asked(line.raw):
        return True
    if line is not lines[0] or not line.has_points:
        return False
    others = [each for each in lines[1:] if each.has_points and not meaning_of(each.worth.text, "labels")]
    is_sum = len(others) > 1 and line.worth.points == sum(each.worth.points or 0 for each in others)
    is_title = pattern("text", "rubric").search(plain(line.raw)) or meaning_of(line.worth.text, "labels")
    return bool(
        is_title or (others and all(each.is_listed for each in others)) or (is_sum and len(others) > 2)
    )
