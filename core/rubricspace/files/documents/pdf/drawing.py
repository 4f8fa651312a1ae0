"""What can be seen on a PDF's page, found by drawing it with its text and without."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from rubricspace.arrays import Bools
from rubricspace.files.documents.visibility import FAINT, TINY, Colour, contrast

Box = tuple[float, float, float, float]  # left, bottom, right and top, in points
Pixels = NDArray[np.uint8]

_LONGEST_SIDE = 1000  # pixels
_SLIVER = 2  # points of a word at the page's edge, which are too few to read


@dataclass(frozen=True)
class Pen:
    """How a run of text is drawn."""

    colour: Colour
    opacity: float
    size: float
    direction: tuple[float, float] = (1, 0)


def hull(boxes: list[Box]) -> Box:
    xs, ys = [x for box in boxes for x in box[::2]], [y for box in boxes for y in box[1::2]]
    return min(xs), min(ys), max(xs), max(ys)


def box_of(rectangle: raw.FS_RECTF) -> Box:
    return hull([(rectangle.left, rectangle.bottom, rectangle.right, rectangle.top)])


class Drawing:
    def __init__(self, page: pdfium.PdfPage, texts: list[pdfium.PdfObject]) -> None:
        page.set_rotation(0)  # so that pixels and points lie the same way
        self._page, self._texts = page, texts
        self.box: Box = page.get_bbox()
        self._scale = min(1, _LONGEST_SIDE / max(*page.get_size(), 1))

    def holds(self, box: Box) -> bool:
        left, bottom, right, top = self.box
        return min(box[2] - left, right - box[0], box[3] - bottom, top - box[1]) > _SLIVER

    def share(self, box: Box) -> float:
        left, bottom, right, top = self.box
        return min(1, (box[2] - box[0]) * (box[3] - box[1]) / ((right - left) * (top - bottom) or 1))

    def shows(self, box: Box, pen: Pen) -> bool:
        """The text stands out, and the page changes where it is drawn: nothing covers it."""
        return self.stands_out(box, pen) and bool(self._layers[1][self._area(box)].any())

    def stands_out(self, box: Box, pen: Pen) -> bool:
        """It is large enough, and differs from at least a quarter of its ground."""
        ground = self._layers[0][self._area(box)][::2, ::2]
        apart = pen.opacity * contrast(pen.colour, ground) > FAINT
        return pen.size > TINY and bool(4 * np.count_nonzero(apart) > apart.size)

    def _area(self, box: Box) -> tuple[slice, slice]:
        left, _, _, top = self.box
        rows = [max(0, int((top - y) * self._scale)) for y in (box[3], box[1])]
        columns = [max(0, int((x - left) * self._scale)) for x in (box[0], box[2])]
        return slice(rows[0], rows[1] + 1), slice(columns[0], columns[1] + 1)

    @cached_property
    def _layers(self) -> tuple[Pixels, Bools]:
        """The page without its text, and where the text changes it."""
        whole = self._draw()
        for text in self._texts:
            raw.FPDFPageObj_SetIsActive(text, False)
        ground = self._draw()
        return ground, np.maximum(whole, ground) - np.minimum(whole, ground) > FAINT // 4

    def _draw(self) -> Pixels:
        bitmap = self._page.render(self._scale, rev_byteorder=True, may_draw_forms=False)
        pixels: Pixels = bitmap.to_numpy().copy()
        bitmap.close()
        return pixels
