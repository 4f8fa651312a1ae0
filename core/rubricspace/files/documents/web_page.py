"""What a reader sees in HTML."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import Element

from lxml import etree

from rubricspace.errors import InputError
from rubricspace.files.documents.content import Collector, Content
from rubricspace.files.documents.css import Style, sheet_styles, style_of, styled
from rubricspace.files.documents.equations import mathml_text
from rubricspace.files.documents.visibility import BLACK, Look, points
from rubricspace.files.limits import MAX_NESTING

_NOT_THE_TEXT = {"head", "script", "style", "title", "template", "rt", "rp", "datalist"}
_BLOCKS = set(
    "p div ul ol dl table blockquote pre h1 h2 h3 h4 h5 h6 section article header footer aside "
    "figure figcaption address center details summary textarea".split()
)
_SPACING = dict.fromkeys(("br", "li", "tr", "hr", "dt", "dd"), "\n") | {"td": " ", "th": " "}
_MEDIA = ("img", "svg", "canvas", "video", "audio", "iframe", "object", "embed")
_EMOJI = 16  # points
_TANGLED = "The answer's formatting is too tangled to read. Mark it by hand."


@contextmanager
def _refusing_tangles() -> Iterator[None]:
    """The CSS parsers give up on absurd numbers and nesting. One such answer must not stop its class."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, TypeError, ArithmeticError, RecursionError) as error:
        raise InputError(_TANGLED) from error


class HtmlReader:
    @_refusing_tangles()
    def __init__(self, markup: str) -> None:
        parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
        # A browser reads on after the end of the page.
        markup = re.sub(r"(?i)</(?:body|html)\s*>|\0", "", markup)
        root = etree.fromstring(markup.encode(errors="replace") or b" ", parser)
        self._root: Element = Element("html") if root is None else root
        if parser.error_log.filter_from_fatals() or _depth(self._root) > MAX_NESTING:
            raise InputError(_TANGLED)
        self._sheets = sheet_styles(self._root) if "<style" in markup.lower() else {}
        self._out = Collector()

    @property
    def title(self) -> str:
        return " ".join(self._root.findtext(".//title", "").split())

    @_refusing_tangles()
    def read(
        self, element: Element | None = None, look: Look | None = None, *, enough: int | None = None
    ) -> Content:
        self._out = Collector(enough)
        self._walk(self._root if element is None else element, look or Look(BLACK))
        return self._out.content()

    @_refusing_tangles()
    def rows(self) -> list[list[Content]]:
        """The cells of its tables, as Moodle offers them and as some systems name .xls."""
        rows = self._outermost(self._root, Look(BLACK), ("tr",))
        return [[self.read(*cell) for cell in self._outermost(*row, ("td", "th"))] for row in rows]

    def _outermost(
        self, element: Element, look: Look, tags: tuple[str, ...]
    ) -> Iterator[tuple[Element, Look]]:
        look = styled(look, self._style(element))
        for child in element:
            yield from [(child, look)] if child.tag in tags else self._outermost(child, look, tags)

    def _style(self, element: Element) -> Style:
        from_sheets = self._sheets.get(element, {})
        return style_of(element, from_sheets) if from_sheets or element.attrib else {}

    def _walk(self, element: Element, look: Look, keeps_lines: bool = False) -> None:
        tag, style = element.tag, self._style(element)
        if tag in _NOT_THE_TEXT:
            return
        look = styled(look, style) if style else look
        if tag in _MEDIA:
            self._picture(element, style, look)
        elif tag == "math":
            self._out.equation(mathml_text(element), look)
        elif tag == "input" and element.get("type", "text") in ("text", "number"):
            self._out.write(f" {element.get('value', '')} ", look)
        elif _is_note_mark(element):
            self._out.space(" ")
        elif _is_box(element, style):
            with self._out.apart():
                self._inside(element, look, keeps_lines)
        else:
            gap = "" if look.removed else "\n\n" if tag in _BLOCKS else _SPACING.get(tag, "")
            if gap:
                self._out.space(gap)
            with self._out.link(element.get("href")):
                self._inside(element, look, keeps_lines or tag in ("pre", "textarea"))
            if gap == "\n\n":
                self._out.end_paragraph()

    def _inside(self, element: Element, look: Look, keeps_lines: bool) -> None:
        def write(text: str | None) -> None:
            shown = text if keeps_lines or not text else re.sub(r"\s+", " ", text)
            self._out.write(shown, look, raised=element.tag == "sup")

        write(element.text)
        for child in element:
            self._walk(child, look, keeps_lines)
            write(child.tail)

    def _picture(self, element: Element, style: Style, look: Look) -> None:
        """Canvas and Moodle show an equation as a picture, whose description is its LaTeX."""
        kind = element.get("class", "")
        if re.search("equation|texrender|Wirisformula", kind) and element.get("alt"):
            latex = element.get("alt", "").removeprefix("LaTeX: ")
            self._out.equation(re.sub(r"\\d?frac\{(\w+)\}\{(\w+)\}", r"\1/\2", latex), look)
        elif re.search("emoticon|emoji|icon", kind):
            self._out.picture(_EMOJI, _EMOJI, look)
        else:
            width, height = (points(style.get(side), 450) for side in ("width", "height"))
            is_measured = element.tag in ("img", "svg")
            self._out.picture(width or height if is_measured else None, height or width, look)


def _is_note_mark(element: Element) -> bool:
    is_jump = element.get("href", "").startswith("#")
    return is_jump and bool(re.fullmatch(r"\[?\d{1,3}]?", "".join(element.itertext())))


def _is_box(element: Element, style: Style) -> bool:
    """True for text that is set beside the flow. A single floating letter is a drop cap."""
    floats = style.get("float") in ("left", "right") or style.get("position") == "absolute"
    return floats and len("".join(element.itertext()).strip()) > 2


def _depth(root: Element) -> int:
    depth, level = 0, [root]
    while level := [child for element in level for child in element]:
        depth += 1
    return depth
