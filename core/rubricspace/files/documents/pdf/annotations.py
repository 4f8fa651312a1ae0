"""What lies on top of a PDF's page: form fields, typed boxes, ink, attached files and links."""

import ctypes
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from rubricspace.files.documents.content import leads_elsewhere
from rubricspace.files.documents.pdf.drawing import Box, Pen, box_of
from rubricspace.files.documents.visibility import BLACK, hex_colour

_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TYPED_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_FIGURE = r"(?<![\d.])([\d]*\.?\d+)"


@dataclass(frozen=True)
class Annotation:
    box: Box
    text: str  # that was typed into it. A sticky note is a comment, and has none
    pen: Pen
    is_shown: bool
    is_drawn: bool
    is_file: bool
    is_link: bool


def annotations(page: pdfium.PdfPage) -> Iterator[Annotation]:
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        note, rectangle = raw.FPDFPage_GetAnnot(page, number), raw.FS_RECTF()
        raw.FPDFAnnot_GetRect(note, rectangle)
        kind = raw.FPDFAnnot_GetSubtype(note)
        found = Annotation(
            box_of(rectangle),
            _typed(note, kind, page.formenv),
            _pen(note),
            is_shown=not raw.FPDFAnnot_GetFlags(note) & _NOT_SHOWN,
            is_drawn=kind in (raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_STAMP),
            is_file=kind == raw.FPDF_ANNOT_FILEATTACHMENT,
            is_link=kind == raw.FPDF_ANNOT_LINK and leads_elsewhere(_address(page, note)),
        )
        raw.FPDFPage_CloseAnnot(note)
        yield found


def _typed(note: Any, kind: int, form: Any) -> str:
    if kind == raw.FPDF_ANNOT_FREETEXT:
        return _entry(note, "Contents") or re.sub(r"<[^<>]*>", " ", _entry(note, "RC")).strip()
    if kind != raw.FPDF_ANNOT_WIDGET:
        return ""
    if form and raw.FPDFAnnot_GetFormFieldType(form, note) in _TYPED_FIELDS:
        return _string(raw.FPDFAnnot_GetFormFieldValue, form, note)
    return _entry(note, "V") if _entry(note, "FT") == "Tx" else ""


def _pen(note: Any) -> Pen:
    """From the CSS of a typed box, or else from the drawing commands of its default appearance."""
    css, commands = _entry(note, "DS")[:500], _entry(note, "DA")[:500]
    colour = hex_colour("".join(re.findall(r"(?<!-)color: *(#\w+)", css)[:1]))
    found = re.search(rf"{_FIGURE}\s+{_FIGURE}\s+{_FIGURE}\s+rg|{_FIGURE}\s+g\b", commands)
    if found and not colour:
        colour = tuple(255 * float(found[4] or part) for part in found.groups()[:3])
    size = re.search(rf"{_FIGURE}pt", css) or re.search(rf"{_FIGURE}\s+Tf", commands)
    return Pen(colour or BLACK, 1, (size and float(size[1])) or 12)  # a size of 0 fits the box


def _address(page: pdfium.PdfPage, note: Any) -> str:
    buffer = ctypes.create_string_buffer(4096)
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(note))
    raw.FPDFAction_GetURIPath(page.pdf, action, buffer, len(buffer))
    return buffer.value.decode(errors="replace")


def _entry(note: Any, key: str) -> str:
    return _string(raw.FPDFAnnot_GetStringValue, note, key.encode())


def _string(function: Callable[..., int], *arguments: object) -> str:
    size = function(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    function(*arguments, buffer, size)
    return re.sub("\r\n?", "\n", bytes(buffer).decode("utf-16-le", "replace")).strip("\0").strip()
