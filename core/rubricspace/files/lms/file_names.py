"""Whose a file is, going by the name that a course system gave it."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from rubricspace.files.labels import is_label
from rubricspace.files.tables.header import distinct_titles

MOODLE, BLACKBOARD, CANVAS, CANVAS_ANONYMOUS = "Moodle", "Blackboard", "Canvas", "Canvas, anonymous"
_CANVAS_END = r"_(?:\d+_|text\.|link\.)"
_SHAPES = {
    # The students who are in no group share a folder without a number.
    MOODLE: re.compile(r"(?:^|/)(?P<name>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_"),
    BLACKBOARD: re.compile(r"(?:^|/)(?P<stem>[^/]*)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_.*|\.txt)$"),
    CANVAS_ANONYMOUS: re.compile(rf"(?:^|/)(?:LATE_|late_)?anon_(?P<id>[A-Za-z\d]{{5}}){_CANVAS_END}"),
    CANVAS: re.compile(
        rf"(?:^|/)(?P<name>\d*[^\W\d_A-Z][^/_\sA-Z]*)_(?:LATE_|late_)?(?P<id>\d+){_CANVAS_END}"
    ),
}


@dataclass(frozen=True)
class Owner:
    id: str
    name: str = ""
    time: str = ""


def system_of(file_name: str) -> str:
    """The course system that names files like this, or ""."""
    return next((system for system, shape in _SHAPES.items() if shape.search(file_name)), "")


def group_key(name: str) -> str:
    """Equal for a group's name and its folder's, from which Moodle takes most punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def owners_of(names: list[str]) -> list[Owner]:
    """The files of one zip or folder. Those of one attempt have equal owners."""
    systems = [system_of(name) for name in names]
    if sum(system.startswith(CANVAS) for system in systems) * 2 <= len(names):  # a likeness by chance
        systems = ["" if system == CANVAS else system for system in systems]
    found = [
        _SHAPES[system].search(name) if system else None for name, system in zip(names, systems, strict=True)
    ]
    parts = [each.groupdict("") if each else {} for each in found]
    title_length = _shared_title([part["stem"] for part in parts if "stem" in part])
    codes = list(dict.fromkeys(part["id"] for part in parts if part.keys() == {"id"}))
    anonymous = dict(zip(codes, _distinct_in_any_case(codes), strict=True))

    def owner(part: dict[str, str], plain_id: str) -> Owner:
        if "stem" in part:
            return Owner(
                part["stem"][title_length:], time="{}-{}-{} {}:{}:{}".format(*part["time"].split("-"))
            )
        if "name" in part:  # in blind marking, everybody's is "Participant"
            return Owner(part["id"] or part["name"], "" if is_label(part["name"]) else part["name"])
        return Owner(anonymous[part["id"]] if part else plain_id)

    return [owner(part, plain_id) for part, plain_id in zip(parts, _plain_ids(names), strict=True)]


def _shared_title(stems: list[str]) -> int:
    """The length of "Assignment title_" in Blackboard's names. Title and username may both hold "_"."""
    if not stems:
        return 0
    first, last = min(stems), max(stems)
    shared = next((i for i, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))
    return first[:shared].rfind("_") + 1


def _plain_ids(names: list[str]) -> list[str]:
    """The folder if each file has its own, or else the file's name, or else what differs in their paths."""
    paths = [PurePosixPath(name) for name in names]
    folders, stems = [path.parent.name for path in paths], [path.stem for path in paths]
    if len(set(folders)) == len(folders) > 1 and all(folders):
        return _distinct_in_any_case(folders)
    if len({stem.casefold() for stem in stems}) == len(stems):
        return _distinct_in_any_case(stems)
    parts = [(*path.parent.parts, path.stem) for path in paths]
    shared = set(parts[0]).intersection(*parts)
    return _distinct_in_any_case(
        ["/".join(part for part in each if part not in shared) or each[-1] for each in parts]
    )


def _distinct_in_any_case(ids: list[str]) -> list[str]:
    """Ids that differ only in case are one student's everywhere else, so the second gets a number."""
    ids = distinct_titles(ids)
    folded = distinct_titles([each.casefold() for each in ids])
    return [each + other.removeprefix(each.casefold()) for each, other in zip(ids, folded, strict=True)]
