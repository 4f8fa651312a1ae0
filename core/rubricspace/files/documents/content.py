"""What a document holds, and the collecting of it in reading order."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from rubricspace.errors import InputError
from rubricspace.files.documents.visibility import Look
from rubricspace.files.limits import TOO_LONG

PAGE_AREA = 595 * 842  # A4, in points
UNMEASURED = 0.25  # of a page, for a recording, an embedded file or a picture of unstated size
_ICON = 0.03  # of a page: a logo, an emoji or a signature
# Word's PDFs give Calibri's ligatures the codes of unrelated letters.
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_LIGATURES |= {"Ɵ": "ti", "Ʃ": "tt", "ƫ": "tti", "ƞ": "tf", "Ō": "ft"}
LIGATURE = f"[{''.join(_LIGATURES)}]"
_IN_A_WORD = re.compile(rf"[ﬀ-ﬆ]|(?<=[a-zà-ÿ]){LIGATURE}|(?<=[A-Z]){LIGATURE}(?=[a-z])|Ɵ(?=[a-zà-ÿ])")


@dataclass(frozen=True)
class Content:
    text: str  # what a reader sees
    hidden: str = ""  # the words that a reader does not see
    pictures: tuple[float, ...] = ()  # each as a share of a page; drawings and recordings too
    links: tuple[str, ...] = ()  # the parts of `text` that lead elsewhere

    @property
    def picture_pages(self) -> float:
        """How many pages its pictures would fill, icons aside."""
        return sum(share for share in self.pictures if share > _ICON)


class Collector:
    """Takes a document's text piece by piece. A text box follows its paragraph, and notes follow the body."""

    def __init__(self, enough: int | None = None) -> None:
        """Raises InputError as soon as it has taken `enough` characters."""
        self._room = enough or math.inf
        self._seen: list[str] = []
        self._hidden: list[str] = []
        self._boxes: list[str] = []
        self._notes: list[str] = []
        self._links: list[str] = []
        self._pictures: list[float] = []

    def write(self, text: str | None, look: Look, *, raised: bool = False) -> None:
        if not text:
            return
        self._room -= len(text.strip())
        if self._room <= 0:
            raise InputError(TOO_LONG)
        if look.is_seen:
            self._seen.append(exponent("".join(self._seen[-1:]), text) if raised else text)
            self._hidden.append(" ")
        else:
            self._hidden.append(text)
            self._seen.append(" " if look.takes_room or text[0].isspace() or text[-1].isspace() else "")

    def equation(self, text: str, look: Look) -> None:
        self.write(" " + text if "".join(self._seen[-1:])[-1:].isalnum() else text, look)

    def space(self, gap: str) -> None:
        self._seen.append(gap)
        self._hidden.append(" ")

    def end_paragraph(self) -> None:
        self.space("\n\n".join(["", *self._boxes, ""]))
        self._boxes = []

    def picture(self, width: float | None, height: float | None, look: Look) -> None:
        if not look.removed:
            self._pictures.append(width * height / PAGE_AREA if width and height else UNMEASURED)

    @contextmanager
    def apart(self, *, is_note: bool = False) -> Iterator[None]:
        """What is written meanwhile is a text box or a note, and stays out of the sentence around it."""
        seen, boxes, self._seen, self._boxes = self._seen, self._boxes, [], []
        yield
        (self._notes if is_note else boxes).append("\n\n".join(["".join(self._seen), *self._boxes]))
        self._seen, self._boxes = seen, boxes

    @contextmanager
    def link(self, address: str | None) -> Iterator[None]:
        start = len(self._seen)
        yield
        if leads_elsewhere(address):
            self._links.append(tidy("".join(self._seen[start:])))

    def content(self) -> Content:
        text = tidy("\n\n".join(["".join(self._seen), *self._boxes, *self._notes]))
        links = tuple(filter(None, self._links))
        return Content(text, hidden_words("".join(self._hidden)), tuple(self._pictures), links)


def leads_elsewhere(address: str | None) -> bool:
    """Whether work may be behind a link. Words that link to an encyclopedia are the answer itself."""
    return bool(address and not re.search(r"^#|^mailto:|wikipedia\.org/|/glossary/", address))


def exponent(before: str, raised: str) -> str:
    """Ten with a raised 3 is not 103."""
    return f"^{raised}" if before[-1:].isdecimal() and re.match(r"[-−+\d]", raised) else raised


def hidden_words(text: str) -> str:
    """A white space or full stop hides nothing."""
    return " ".join(text.split()) if re.search(r"[^\W_]", text) else ""


def tidy(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def without_ligatures(text: str) -> str:
    return _IN_A_WORD.sub(lambda found: _LIGATURES[found[0]], text)


def tag_of(element: Element) -> str:
    """Without its namespace, which differs between versions of a format."""
    return element.tag.rpartition("}")[2]


def attributes_of(element: Element | None) -> dict[str, str]:
    """Without their namespaces."""
    return {} if element is None else {name.rpartition("}")[2]: value for name, value in element.items()}
