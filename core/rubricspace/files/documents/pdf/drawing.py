"""What can be seen on a PDF's page, found by drawing it with its text and without."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from rubricspace.arrays import Bools
from rubricspace.files.documents.visibility import FAINT, TINY, Colour, contrast

Box = tuple[float, float, float, float]  # left, bottom, right and top, in points
Pixels = NDArray[np.uint8]

_LONGEST_SIDE = 1000  # pixels
_INKED = 0.08  # of a word's box, which its letters fill at the least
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


def _share(mask: Bools) -> float:
    return int(np.count_nonzero(mask)) / (mask.size or 1)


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

    def shows(self, words: list[tuple[Box, Pen]]) -> list[bool]:
        """A word shows if it stands out and the page changes where it is drawn, so that nothing covers it.

        A stated colour can mislead, as with a gradient or a pale shadow under the letters. So a word also
        shows if there is ink in its place that no other word accounts for.
        """
        whole, ground = self._layers
        changed = np.maximum(whole, ground) - np.minimum(whole, ground) > FAINT // 4
        areas = [self._area(box) for box, _ in words]
        plain = [
            self.stands_out(*word) and bool(changed[area].any())
            for word, area in zip(words, areas, strict=True)
        ]
        if all(plain):
            return plain
        spare = contrast(whole, ground) > FAINT
        for area in compress(areas, plain):
            spare[area] = False
        return [
            is_plain or (pen.size > TINY and pen.opacity > 0 and _share(spare[area]) > _INKED)
            for is_plain, area, (_, pen) in zip(plain, areas, words, strict=True)
        ]

    def stands_out(self, box: Box, pen: Pen) -> bool:
        """It is large enough, and differs from at least a quarter of its ground."""
        ground = self._layers[1][self._area(box)]
        sample = ground[:: 1 + len(ground) // 8, :: 1 + ground.shape[1] // 16]
        return pen.size > TINY and _share(pen.opacity * contrast(pen.colour, sample) > FAINT) > 0.25

    def _area(self, box: Box) -> tuple[slice, slice]:
        left, _, _, top = self.box
        rows = [max(0, int((top - y) * self._scale)) for y in (box[3], box[1])]
        columns = [max(0, int((x - left) * self._scale)) for x in (box[0], box[2])]
        return slice(rows[0], rows[1] + 1), slice(columns[0], columns[1] + 1)

    @cached_property
    def _layers(self) -> tuple[Pixels, Pixels]:
        """The page with its text, and without."""
        whole = self._draw()
        for text in self._texts:
            raw.FPDFPageObj_SetIsActive(text, False)
        return whole, self._draw()

    def _draw(self) -> Pixels:
        bitmap = self._page.render(self._scale, rev_byteorder=True, may_draw_forms=False)
        pixels: Pixels = bitmap.to_numpy().copy()
        bitmap.close()
        return pixels
