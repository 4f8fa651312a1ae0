"""What a reader sees in a Word document. Comments, deletions, page headers and footers are no part of it."""

import re
from xml.etree.ElementTree import Element

from rubricspace.files.documents.content import Content, tag_of
from rubricspace.files.documents.docx_styles import (
    EMU,
    Properties,
    Styles,
    is_on,
    number,
    run_look,
    shaded,
    shape_ground,
    value,
)
from rubricspace.files.documents.equations import omml_text
from rubricspace.files.documents.package import OfficeReader, Package
from rubricspace.files.documents.visibility import WHITE, Look, hex_colour, is_dark, points

_NOT_THE_TEXT = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"}
_SPACING = {"br": "\n", "cr": "\n", "tab": " ", "ptab": " "}
_SHAPES = ("wsp", "shape", "rect", "roundrect", "oval")
_PICTURES = ("blip", "imagedata", "contentPart", "chart")  # a content part is ink
# Letters of the Symbol font, and the arrows that Word makes of --> and <--.
_SYMBOLS = dict(zip("abdeglmpqrstwDSW®¬´±£³°", "αβδεγλμπθρστωΔΣΩ→←×±≤≥°", strict=True))
_WINGDINGS = {"à": "→", "è": "→", "ß": "←", "ç": "←"}


class DocxReader(OfficeReader):
    def __init__(self, package: Package) -> None:
        super().__init__()
        self.body = package.part(package.body_name)
        self._package = package
        self._styles = Styles(package.part("word/styles.xml"))
        self._notes = {
            (f"{kind}Reference", value(note, "id")): note
            for kind in ("footnote", "endnote")
            for note in package.part(f"word/{kind}s.xml")
        }
        self._inherited: Properties = {}  # by the runs of the paragraph that is being read
        self._raised = False
        sides = [number(value(size, side)) / 20 for size in self.body.iterfind(".//{*}pgSz") for side in "wh"]
        self._reach = max(sides, default=0) or 842  # nothing that is moved further is still on the page
        paper = hex_colour(value(self.body.find("{*}background"), "color")) or WHITE
        backdrops = [each for each in self.body.iterfind(".//{*}anchor") if _is_backdrop(each)]
        self.page = Look(ground=None if any(each.get("behindDoc") == "1" for each in backdrops) else paper)
        self._under_boxes = None if any(map(_is_backdrop, self.body.iterfind(".//{*}drawing"))) else paper

    def read(self, element: Element | None = None, *, enough: int | None = None) -> Content:
        self._read_notes: set[Element] = set()
        names = self._package.names if element is None else []
        self._diagrams = sorted(name for name in names if "diagrams/data" in name)
        return super().read(element, enough=enough)

    def walk(self, element: Element, look: Look) -> None:
        match tag := tag_of(element):
            case _ if tag in _NOT_THE_TEXT:
                pass
            case "p":
                self._paragraph(element, look)
            case "r":
                run = self._styles.run(element, self._inherited)
                self._raised = value(run.get("vertAlign")) == "superscript"
                self._inside(element, run_look(look, run))
            case "t":
                self.out.write(element.text, look, raised=self._raised)
            case "noBreakHyphen":
                self.out.write("-", look)
            case "sym":
                font = _SYMBOLS if value(element, "font") == "Symbol" else _WINGDINGS
                self.out.write(font.get(chr(int(value(element, "char")[-2:] or "0", 16)), " "), look)
            case "br" | "cr" | "tab" | "ptab":
                self.out.space(_SPACING[tag])
            case "oMath":
                self._equation(element, look)
            case "oMathPara":
                for equation in element:
                    self.out.space("\n")
                    self.walk(equation, look)
                self.out.space("\n")
            case "footnoteReference" | "endnoteReference":
                self._note(self._notes.get((tag, value(element, "id"))), look)
            case "drawing" | "pict" | "object":
                self._drawing(element, look)
            case "hyperlink":
                with self.out.link(value(element, "id")):
                    self._inside(element, look)
            case "sdt" if is_on(element.find("{*}sdtPr/{*}showingPlcHdr")):
                pass  # the "Click here to enter text" of a field that was left empty
            case "tbl":
                self._inside(element, self._styles.table(element, look))
            case "tc":
                self._inside(element, shaded(look, element.find("{*}tcPr/{*}shd")))
            case _ if tag in _SHAPES:
                self._inside(element, look._replace(ground=shape_ground(element, look.ground)))
            case _:
                self._inside(element, look)

    def _inside(self, element: Element, look: Look) -> None:
        for child in element:
            self.walk(child, look)

    def _paragraph(self, paragraph: Element, look: Look) -> None:
        outer = self._inherited
        own, self._inherited = self._styles.paragraph(paragraph)
        shifts = [value(own.get("ind"), side) for side in ("left", "start")]
        shifts += [value(own.get("framePr"), axis) for axis in "xy"]
        is_off = any(abs(number(shift)) / 20 > self._reach for shift in shifts)
        self._inside(paragraph, shaded(look, own.get("shd"))._replace(removed=look.removed or is_off))
        self._inherited = outer
        if value(own.get("framePr"), "dropCap") not in ("drop", "margin"):  # its word goes on in the next
            self.out.end_paragraph()

    def _note(self, note: Element | None, look: Look) -> None:
        if note is not None and note not in self._read_notes:
            self._read_notes.add(note)
            with self.out.apart(is_note=True):
                self._inside(note, self.page._replace(removed=look.removed))

    def _equation(self, equation: Element, look: Look) -> None:
        """Its hidden runs are taken out first, so that the rest keeps its shape."""
        shown = _copy_without(
            equation, {run for run in equation.iterfind(".//{*}r") if self._hides(run, look)}
        )
        if shown.find(".//{*}t") is not None:
            self.out.equation(omml_text(shown), Look())

    def _hides(self, run: Element, look: Look) -> bool:
        look = run_look(look, self._styles.run(run, self._inherited))
        if not look.is_seen:
            self.out.write(omml_text(run), look)
        return not look.is_seen

    def _drawing(self, drawing: Element, look: Look) -> None:
        width, height, is_off = self._place(drawing)
        look = Look(ground=self._under_boxes, removed=look.removed or is_off)
        if drawing.find(".//{*}OLEObject") is not None:
            self.out.picture(None, None, look)
        elif _has_picture(drawing) and drawing.find(".//{*}txbxContent") is None:
            self.out.picture(width, height, look)
        with self.out.apart():
            if drawing.find(".//{*}relIds") is not None and self._diagrams:  # SmartArt
                for paragraph in self._package.part(self._diagrams.pop(0)).iterfind(".//{*}p"):
                    self._paragraph(paragraph, look)
            self._inside(drawing, look)

    def _place(self, drawing: Element) -> tuple[float | None, float | None, bool]:
        """Its width and height, and whether it is hidden or off the page."""
        if (extent := drawing.find("*/{*}extent")) is not None:
            width, height = (number(extent.get(side)) / EMU for side in ("cx", "cy"))
            shifts = [number(each.text) / EMU for each in drawing.iterfind("*/*/{*}posOffset")]
            is_hidden = value(drawing.find("*/{*}docPr"), "hidden") in ("1", "true")
        else:
            style = dict(re.findall(r"([\w-]{1,40}):([^;]*)", value(drawing.find("*[@style]"), "style")))
            width, height, *shifts = (
                points(style.get(name)) or 0 for name in ("width", "height", "margin-left", "margin-top")
            )
            is_hidden = style.get("visibility") == "hidden"
        return width, height, is_hidden or any(abs(shift) > self._reach for shift in shifts)


def _has_picture(drawing: Element) -> bool:
    return any(tag_of(each) in _PICTURES for each in drawing.iter())


def _is_backdrop(drawing: Element) -> bool:
    """True for a picture or a dark shape, over which there may be light text."""
    shapes = (each for each in drawing.iterfind(".//{*}wsp") if each.find(".//{*}t") is None)
    return _has_picture(drawing) or any(is_dark(shape_ground(shape, WHITE)) for shape in shapes)


def _copy_without(element: Element, unwanted: set[Element]) -> Element:
    copy = Element(element.tag, element.attrib)
    copy.text = element.text
    copy.extend([_copy_without(child, unwanted) for child in element if child not in unwanted])
    return copy
