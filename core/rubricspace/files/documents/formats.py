"""The text of one txt, html, docx, odt or pdf file."""

import io
import logging
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile, ZipInfo

from rubricspace.errors import InputError
from rubricspace.files.documents.markup import html_text
from rubricspace.files.limits import MAX_BODY_BYTES, MAX_PAGES, MB
from rubricspace.files.sources import File, open_zip

_PICTURES = (".jpg", ".jpeg", ".png", ".heic", ".gif", ".tif", ".tiff", ".webp", ".bmp")
_PLAIN = ("", ".txt", ".md", ".text")
_PAGES = (".html", ".htm", ".xhtml")
OFFICE = (".docx", ".odt")
_BODY = re.compile(r"word/document\d?\.xml|content\.xml")  # Word for the web writes document2.xml
DOCUMENT_SUFFIXES = (*_PLAIN[1:], *_PAGES, *OFFICE, ".pdf")
_NOT_THE_TEXT = {"del", "moveFrom", "instrText", "Fallback", "pPr", "tracked-changes", "annotation", "note"}
_UNSEEN = {"r": "{*}rPr/{*}vanish", "sdt": "{*}sdtPr/{*}showingPlcHdr"}
_MEDIA = re.compile("word/media/|Pictures/")
_ROWS, _CELLS = ("tr", "table-row"), ("tc", "table-cell")
_SPACING = {
    "p": "\n\n",
    "h": "\n\n",
    "br": "\n",
    "line-break": "\n",
    "tab": " ",
    "s": " ",
    "noBreakHyphen": "-",
}
logging.getLogger("pypdf").addHandler(logging.NullHandler())  # its warnings would reach the terminal


def document_text(file: File, encoding: str | None = None, enough: int | None = None) -> str:
    """Raises InputError for a file that holds something, but no text that can be read.

    Reading may stop once there are `enough` characters.
    """
    if file.suffix in _PICTURES:
        raise _only_pictures(file)
    if file.suffix == ".pdf":
        text = _pdf(file, enough)
    elif file.suffix in OFFICE:
        text = _office(file)
    elif file.suffix in _PAGES:
        text = _page(file, markup_of(file, encoding))
    elif file.suffix in _PLAIN and file.head(5) != rb"{\rtf":
        text = raw_text(file, encoding, enough)
    else:
        raise InputError(f"{file.name} is a kind of file that cannot be read. Save it as docx, pdf or txt.")
    return text.encode(errors="replace").decode().replace("\0", "").strip()


def raw_text(file: File, encoding: str | None = None, enough: int | None = None) -> str:
    with file.text(encoding) as handle:
        return handle.read(enough or -1).lstrip("\ufeff")


def markup_of(file: File, encoding: str | None = None) -> str:
    _check_body(file, file.size)
    return raw_text(file, encoding)


def _check_body(file: File, size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise InputError(f"{file.name} has over {MAX_BODY_BYTES // MB} MB of text, the limit. Split it.")


def unpacked_size(file: File) -> int:
    """What reading the file will unpack: the body of a docx or odt is zipped once more."""
    try:
        return _body(open_zip(file)).file_size if file.suffix in OFFICE else file.size
    except (InputError, IndexError):
        return file.size


def _body(archive: ZipFile) -> ZipInfo:
    return [member for member in archive.infolist() if _BODY.fullmatch(member.filename)][-1]


def _page(file: File, markup: str) -> str:
    """Canvas repeats the page's title, which names the student, as its first heading."""
    text = html_text(markup)
    if title := re.search(r"(?i)<title>([^<]*)</title>", markup):
        heading, _, rest = text.partition("\n\n")
        text = rest if heading == html_text(title[1]) and ":" in heading else text
    if not text and "<img" in markup:
        raise _only_pictures(file)
    return text


def _office_body(file: File) -> Element:
    archive = open_zip(file)
    with file.reading():
        member = _body(archive)
        _check_body(file, member.file_size)
        return fromstring(archive.read(member))


def office_rows(file: File) -> list[list[str]]:
    """The cells of a docx's or odt's tables, if they hold most of its text."""
    body = _office_body(file)
    with file.reading():
        rows = [
            [_text_of(cell).strip() for cell in _outermost(row, _CELLS)] for row in _outermost(body, _ROWS)
        ]
        return rows if 2 * sum(len(cell) for row in rows for cell in row) > len(_text_of(body)) else []


def _outermost(element: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    for child in element:
        yield from [child] if child.tag.rpartition("}")[2] in tags else _outermost(child, tags)


def _text_of(element: Element) -> str:
    return re.sub(r"\n{3,}", "\n\n", "".join(_runs(element)))


def _office(file: File) -> str:
    body = _office_body(file)
    with file.reading():
        text = _text_of(body)
    if body.find(".//{*}altChunk") is not None:
        raise InputError(f"{file.name} has its text in an embedded file. Open it in Word and save it again.")
    if not text.strip() and any(map(_MEDIA.match, open_zip(file).namelist())):
        raise _only_pictures(file)
    return text


def _runs(element: Element) -> Iterator[str]:
    """Text in reading order, with tables and text boxes, and without comments or deleted or hidden text."""
    namespace, _, tag = element.tag.rpartition("}")
    if tag in _NOT_THE_TEXT or _is_unseen(tag, element):
        return
    holds_text = tag == "t" or "opendocument:xmlns:text" in namespace
    if holds_text:
        yield element.text or ""
    for child in element:
        yield from _runs(child)
        if holds_text:
            yield child.tail or ""
    yield _SPACING.get(tag, "")


def _is_unseen(tag: str, element: Element) -> bool:
    """Word's hidden text, and the "Click here to enter text" of a field that was left empty."""
    sign = element.find(_UNSEEN[tag]) if tag in _UNSEEN else None
    return sign is not None and not {"0", "false", "off"} & set(sign.attrib.values())


def _pdf(file: File, enough: int | None) -> str:
    from pypdf import PdfReader

    with file.reading():
        pages = PdfReader(io.BytesIO(file.content())).pages
        if len(pages) > MAX_PAGES:
            raise InputError(f"{file.name} has over {MAX_PAGES:,} pages, the limit. Split it into parts.")
        text = ""
        for page in pages:
            text += page.extract_text() + "\n"
            if enough and len(text) >= enough:
                break
    if not re.search(r"[^\W\d]", text):
        raise _only_pictures(file)
    return _unwrapped(text)


def _unwrapped(text: str) -> str:
    """A PDF breaks lines wherever the page ends, even inside words."""
    text = re.sub(r"(?<=[^\W\d])-\n(?=[a-zà-ÿ])", "", text)
    text = re.sub(r"(?<![.!?:\n])(?<![.!?:] )\n(?![-•*\n]|\d+[.)] )", " ", text)
    return re.sub(" +", " ", text).translate(str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi"}))


def _only_pictures(file: File) -> InputError:
    return InputError(
        f"{file.name} is a scan or picture without text. Mark it by hand, or ask for typed text."
    )
