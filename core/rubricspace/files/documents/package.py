"""The zip of XML parts that a docx or an odt is."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from rubricspace.errors import InputError
from rubricspace.files.documents.content import Collector, Content, attributes_of, tag_of
from rubricspace.files.documents.visibility import Look
from rubricspace.files.limits import MAX_BODY_BYTES, MB
from rubricspace.files.sources import File, open_zip

# Word for the web writes document2.xml.
BODY = re.compile(r"word/document\d?\.xml|content\.xml")
_TEXT_PARTS = re.compile(
    r"word/(document|styles|footnotes|endnotes|diagrams/data)\d*\.xml|(.*/)?content\.xml|styles\.xml"
)
_WIDEST_CELL = 63  # columns, as in Word


def check_body(file: File, size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise InputError(f"{file.name} has over {MAX_BODY_BYTES // MB} MB of text, the limit. Split it.")


class Package:
    def __init__(self, file: File) -> None:
        self._archive = open_zip(file)
        self.names = self._archive.namelist()
        self._sizes = {
            each.filename: each.file_size
            for each in self._archive.infolist()
            if _TEXT_PARTS.fullmatch(each.filename)
        }
        self.text_size = sum(self._sizes.values())

    def part(self, name: str) -> Element:
        """A part that holds text or styles. One that is missing is empty."""
        return fromstring(self._archive.read(name)) if name in self._sizes else Element("missing")

    @property
    def body_name(self) -> str:
        return [name for name in self.names if BODY.fullmatch(name)][-1]


class OfficeReader(ABC):
    """What the readers of docx and odt share. Each walks its own elements."""

    body: Element
    page: Look  # of text that no style changes

    def __init__(self) -> None:
        self.out = Collector()

    @abstractmethod
    def walk(self, element: Element, look: Look) -> None: ...

    def read(self, element: Element | None = None, *, enough: int | None = None) -> Content:
        """The whole document, or one cell."""
        self.out = Collector(enough)
        self.walk(self.body if element is None else element, self.page)
        return self.out.content()

    def rows(self) -> list[list[Content]]:
        rows = _outermost(self.body, ("tr", "table-row"))
        return [[self.read(cell) for cell in _outermost(row, ("tc", "table-cell"))] for row in rows]

    def blocks(self) -> Iterator[str | list[list[str]]]:
        """The paragraphs and tables in order. A merged cell is followed by empty ones, so columns line up."""
        for block in _outermost(self.body, ("p", "h", "tbl", "table")):
            if tag_of(block) in ("p", "h"):
                yield self.read(block).text
            else:
                yield [list(self._cells(row)) for row in _outermost(block, ("tr", "table-row"))]

    def _cells(self, row: Element) -> Iterator[str]:
        yield from [""] * _count(row.find("{*}trPr/{*}gridBefore"), "val", 0)
        for cell in _outermost(row, ("tc", "table-cell", "covered-table-cell")):
            content = self.read(cell)  # alone, a light heading lacks the dark ground of its table's style
            yield from [content.text or content.hidden] * _count(cell, "number-columns-repeated", 1)
            yield from [""] * (_count(cell.find("{*}tcPr/{*}gridSpan"), "val", 1) - 1)


def _count(element: Element | None, attribute: str, default: int) -> int:
    return min(int(attributes_of(element).get(attribute, default)), _WIDEST_CELL)


def _outermost(element: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    for child in element:
        yield from [child] if tag_of(child) in tags else _outermost(child, tags)
