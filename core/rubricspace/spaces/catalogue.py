"""The user's saved spaces, found by name."""

import re
import tempfile
import unicodedata
from functools import lru_cache
from pathlib import Path

from rubricspace.errors import InputError
from rubricspace.places import spaces_folder
from rubricspace.spaces.saved import HEADER, Header, load_space, read_header, writing
from rubricspace.spaces.space import Space

BUILT_IN = {"default": "Default", "lsa": "Pure LSA of the assignment's material"}
JOINED = "default+"
_NAME = re.compile(r"\w([\w .,()'-]{0,58}[\w)])?")


def place_for(name: str, folder: Path | None = None) -> Path:
    """Where the space of this name is, or would be, saved."""
    name = unicodedata.normalize("NFC", name.strip())
    if name.lower() in BUILT_IN:
        raise InputError(f'The name "{name}" belongs to a built-in space. Choose another.')
    if not _NAME.fullmatch(name):
        raise InputError(
            f'"{name}" cannot name a space. Use up to 60 letters, digits, spaces and hyphens, '
            'such as "Biology 101".'
        )
    return (folder or spaces_folder()) / name


def saved_spaces(folder: Path | None = None) -> dict[str, Header | InputError]:
    """Each saved space by name: its header, or why it cannot be read."""
    found: dict[str, Header | InputError] = {}
    for path in sorted((folder or spaces_folder()).glob(f"[!.]*/{HEADER}"), key=lambda p: str(p).lower()):
        try:
            found[path.parent.name] = read_header(path.parent)
        except InputError as error:
            found[path.parent.name] = error
    return found


def space_choices(language: str, folder: Path | None = None) -> dict[str, str]:
    """What a rubric in `language` can name as its space, with a label for each."""
    choices = dict(BUILT_IN)
    for name, header in saved_spaces(folder).items():
        if isinstance(header, Header) and header.language == language:
            choices |= {JOINED + name: f"{name}, joined to the default", name: f"{name} alone"}
    return choices


def find_space(name: str | Path, folder: Path | None = None) -> Space:
    """The saved space of this name, or the one in this folder. It is loaded once while it stays the same."""
    for place in ((folder or spaces_folder()) / name, Path(name))[isinstance(name, Path) :]:
        try:
            stamp = (place / HEADER).stat().st_mtime_ns
        except (OSError, ValueError):
            continue
        return _load(place.absolute(), stamp)
    known = ", ".join(f'"{known}"' for known in (*BUILT_IN, *saved_spaces(folder)))
    raise InputError(f'There is no space "{name}". Build it, give its folder, or use one of: {known}.')


@lru_cache(maxsize=4)
def _load(place: Path, stamp: int) -> Space:
    return load_space(place)


def delete_space(name: str, folder: Path | None = None) -> None:
    if name not in saved_spaces(folder):
        raise InputError(f'There is no saved space "{name}". Check the list of spaces.')
    place = (folder or spaces_folder()) / name
    with writing(place), tempfile.TemporaryDirectory(prefix=".deleting-", dir=place.parent) as bin_:
        place.rename(Path(bin_, "space"))  # so that no half of a space is ever left under its name
