"""One page of a PDF: its words, fields, pictures and links."""

import ctypes
import math
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from rubricspace.files.documents.content import UNMEASURED
from rubricspace.files.documents.pdf.annotations import annotations
from rubricspace.files.documents.pdf.drawing import Box, Drawing, Pen, box_of, hull
from rubricspace.files.documents.pdf.layout import Word
from rubricspace.files.documents.visibility import TINY, narrowed

_LINE_END_HYPHEN = 2  # PDFium's code for one
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_STROKED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP)
_HANDWRITING = 300  # segments of curved lines, which no border or table has
_MOST_LINKS = 10  # a page with more is no covering note
_MOST_RULES = 100


class _Piece(NamedTuple):
    """A stretch of one run of text, between spaces."""

    text: str
    follows_space: bool
    first: int  # the place of its first character on the page
    run: int
    box: Box
    pen: Pen


class Page:
    """`words` and `fields` are what a reader sees, unless `everything` is asked for."""

    def __init__(self, page: pdfium.PdfPage, text: pdfium.PdfTextPage, *, everything: bool) -> None:
        self._text, self._everything = text, everything
        objects = list(page.get_objects())
        texts, self._paths, self._images = (
            [each for each in objects if each.type == kind]
            for kind in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE)
        )
        self._drawing = Drawing(page, texts)
        self._annotations = list(annotations(page))
        self._rules = [box for box in map(_bounds, self._paths) if _is_short_rule(box)][:_MOST_RULES]
        self.hidden: list[str] = []
        self.words = list(self._words())
        self.fields = list(self._fields())

    def _words(self) -> Iterator[Word]:
        pieces = list(self._pieces())
        looks = [(each.box, each.pen) for each in pieces]
        shown = self._drawing.shows(looks) if looks and not self._everything else [True] * len(pieces)
        gap, run, is_seen = "", 0, False
        for piece, is_shown in zip(pieces, shown, strict=True):
            if self._drawing.holds(piece.box) or self._everything:
                is_seen = is_shown
            else:  # a line that starts on the page and runs off its edge goes on as it was
                is_seen = is_seen and piece.run == run
            gap, run = " " if piece.follows_space else gap, piece.run
            if is_seen:
                yield self._word(gap + piece.text, piece)
            else:
                self.hidden.append(" " * piece.follows_space + piece.text)
            gap = " " if not is_seen and (gap or piece.pen.size > TINY) else ""

    def _pieces(self) -> Iterator[_Piece]:
        follows_space, pens = False, {}
        for run, group in groupby(self._characters(), key=lambda character: character[2]):
            places, letters, _ = zip(*group, strict=True)
            if run:
                if run not in pens:
                    pens[run] = self._pen(places[0])
                box = hull([self._character_box(places[0]), self._character_box(places[-1])])
                yield _Piece("".join(letters), follows_space, places[0], run, box, pens[run])
            follows_space = not run

    def _characters(self) -> Iterator[tuple[int, str, int]]:
        """Each one's place, letter and run. A space has no run."""
        text = self._text.raw
        for at in range(self._text.count_chars()):
            code = raw.FPDFText_GetUnicode(text, at)
            letter = "-" if code == _LINE_END_HYPHEN else chr(code) if 0 < code < 0x110000 else "\ufffd"
            yield at, letter, 0 if letter.isspace() else _identity(raw.FPDFText_GetTextObject(text, at))

    def _pen(self, at: int) -> Pen:
        mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(self._text, at))
        paint = raw.FPDFText_GetStrokeColor if mode in _STROKED else raw.FPDFText_GetFillColor
        *colour, alpha = _outputs(ctypes.c_uint, 4, paint, self._text, at)
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._text, at, matrix)
        wide, high = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
        size = abs(raw.FPDFText_GetFontSize(self._text, at)) * high
        if size <= TINY:  # a bitmap font states no true size, and its letters are far larger
            _, _, bottom, top = _outputs(ctypes.c_double, 4, raw.FPDFText_GetCharBox, self._text, at)
            size = 10 if top - bottom > 2 * size else size
        direction = (matrix.a / wide, matrix.b / wide) if wide else (1, 0)
        opacity = 0 if mode in _UNPAINTED else alpha / 255
        return Pen(tuple(colour), opacity, narrowed(size, wide / (high or 1)), direction)

    def _character_box(self, at: int) -> Box:
        rectangle = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self._text, at, rectangle)
        return box_of(rectangle)

    def _word(self, text: str, piece: _Piece) -> Word:
        box, pen = piece.box, piece.pen
        dx, dy = pen.direction
        x, y = _outputs(ctypes.c_double, 2, raw.FPDFText_GetCharOrigin, self._text, piece.first)
        end = max(box[0] * dx, box[2] * dx) + max(box[1] * dy, box[3] * dy)
        across = [up * dx - side * dy for side in self._drawing.box[::2] for up in self._drawing.box[1::2]]
        baseline = y * dx - x * dy
        height = (baseline - min(across)) / (max(across) - min(across) or 1)
        over_rule = any(
            abs(left + right - box[0] - box[2]) < pen.size and 0 < y - level < pen.size
            for left, level, right, _ in self._rules
        )
        return Word(text, x * dx + y * dy, end, baseline, max(pen.size, 0.1), height, over_rule)

    def _fields(self) -> Iterator[Word]:
        """Filled form fields, and text that was typed on top of the page."""
        for each in (each for each in self._annotations if each.text):
            left, bottom, right, top = each.box
            if (
                each.is_shown
                and self._drawing.holds(each.box)
                and self._drawing.stands_out(each.box, each.pen)
            ):
                yield Word(each.text, left, right, max(bottom, top - 14), 12, 0.5)
            else:
                self.hidden.append(f" {each.text} ")

    def links(self) -> list[str]:
        """The words that lead to a web address."""
        boxes = [each.box for each in self._annotations if each.is_link][:_MOST_LINKS]
        labels = (self._text.get_text_bounded(a + 2, b + 2, c - 2, d - 2).strip() for a, b, c, d in boxes)
        return list(filter(None, labels))

    def pictures(self) -> list[float]:
        """The images as one, the handwriting as another, and each attached file."""
        curves = {each: count for each in self._paths if (count := raw.FPDFPath_CountSegments(each)) > 8}
        strokes = list(map(_bounds, curves)) if sum(curves.values()) > _HANDWRITING else []
        strokes += [each.box for each in self._annotations if each.is_drawn and each.is_shown]
        # A scanner may cut a page into strips, or lay them in layers.
        covered = min(1, sum(self._drawing.share(_bounds(each)) for each in self._images))
        if covered > 0.9 and (self.fields or any(0.15 < word.height < 0.85 for word in self.words)):
            covered = UNMEASURED  # it is the background of typed text
        shares = [covered, self._drawing.share(hull(strokes)) if strokes else 0]
        return [*filter(None, shares), *(UNMEASURED for each in self._annotations if each.is_file)]


def _is_short_rule(box: Box) -> bool:
    return box[3] - box[1] < 2.5 and 2 < box[2] - box[0] < 80


def _bounds(thing: pdfium.PdfObject) -> Box:
    """On the page, though it may be nested in forms that move it."""
    box: Box = thing.get_bounds()
    while thing := thing.container:
        box = thing.get_matrix().on_rect(*box)
    return box


def _identity(pointer: Any) -> int:
    return ctypes.addressof(pointer.contents) if pointer else 0


def _outputs(kind: Any, count: int, function: Callable[..., object], *arguments: object) -> list[float]:
    """The numbers that a C function gives through its last arguments."""
    places = [kind() for _ in range(count)]
    function(*arguments, *places)
    return [place.value for place in places]
