"""The content of one txt, html, docx, odt or pdf file. A format's library is imported on first use."""

from dataclasses import replace

from rubricspace.errors import InputError
from rubricspace.files.documents.content import UNMEASURED, Content, without_ligatures
from rubricspace.files.documents.docx import DocxReader
from rubricspace.files.documents.odt import OdtReader
from rubricspace.files.documents.package import OfficeReader, Package, check_body
from rubricspace.files.documents.unread import SCAN, readable
from rubricspace.files.limits import MAX_CHARACTERS, TOO_LONG
from rubricspace.files.sources import File, open_zip

_PICTURES = (".jpg", ".jpeg", ".png", ".heic", ".gif", ".tif", ".tiff", ".webp", ".bmp")
_PLAIN = ("", ".txt", ".md", ".text")
_PAGES = (".html", ".htm", ".xhtml")
OFFICE = (".docx", ".odt")
DOCUMENT_SUFFIXES = (*_PLAIN[1:], *_PAGES, *OFFICE, ".pdf")


def read_submission(file: File, encoding: str | None = None) -> Content:
    """A student's file. Raises InputError if it holds work that cannot be read."""
    content = _content(file, encoding, enough=2 * MAX_CHARACTERS)
    if len(content.text) > MAX_CHARACTERS:
        raise InputError(TOO_LONG)
    if file.suffix == ".pdf" and not (content.text or content.hidden):  # it may be drawn in outlines
        raise InputError(SCAN.format(file.name))
    return readable(content, file.name)


def document_text(file: File, encoding: str | None = None) -> str:
    """Reading material, of any length. Raises InputError for a scan without recognised text."""
    content = Content("", pictures=(UNMEASURED,)) if file.suffix in _PICTURES else _content(file, encoding)
    if (content.pictures or file.suffix == ".pdf") and not any(map(str.isalpha, content.text)):
        raise InputError(f"{file.name} is a scan or picture without text. Use a copy that has typed text.")
    return content.text


def _content(file: File, encoding: str | None, enough: int | None = None) -> Content:
    """Reading stops once there are `enough` characters. Only a submission has that limit."""
    if file.suffix in _PICTURES:
        raise InputError(SCAN.format(file.name))
    if file.suffix == ".pdf":
        from rubricspace.files.documents.pdf import pdf_content

        content = pdf_content(file, enough, everything=enough is None)
    elif file.suffix in OFFICE:
        content = _office(file, enough)
    elif file.suffix in _PAGES:
        content = _page(markup_of(file, encoding), enough)
    elif file.suffix in _PLAIN and file.head(5) != rb"{\rtf":
        content = Content(raw_text(file, encoding, enough))
    else:
        raise InputError(f"{file.name} is a kind of file that cannot be read. Save it as docx, pdf or txt.")
    text = content.text.encode(errors="replace").decode().replace("\0", "").strip()
    return replace(content, text=without_ligatures(text))


def raw_text(file: File, encoding: str | None = None, enough: int | None = None) -> str:
    with file.text(encoding) as handle:
        return handle.read(enough or -1).lstrip("\ufeff")


def markup_of(file: File, encoding: str | None = None) -> str:
    check_body(file, file.size)
    return raw_text(file, encoding)


def unpacked_size(file: File) -> int:
    """What reading the file will unpack: the text of a docx or odt is zipped once more."""
    try:
        return Package(file).text_size if file.suffix in OFFICE else file.size
    except InputError:
        return file.size


def _page(markup: str, enough: int | None) -> Content:
    """Canvas repeats the page's title, which names the student, as its first heading."""
    from rubricspace.files.documents.web_page import HtmlReader

    reader = HtmlReader(markup)
    content = reader.read(enough=enough)
    heading, _, rest = content.text.partition("\n\n")
    return replace(content, text=rest) if heading == reader.title and ":" in heading else content


def _office_reader(file: File) -> OfficeReader:
    package = Package(file)
    check_body(file, package.text_size)
    return (OdtReader if package.body_name == "content.xml" else DocxReader)(package)


def _office(file: File, enough: int | None) -> Content:
    with file.reading():
        reader = _office_reader(file)
        if reader.body.find(".//{*}altChunk") is not None:
            raise InputError(
                f"{file.name} has its text in an embedded file. Open it in Word and save it again."
            )
        content = reader.read(enough=enough)
    has_media = any(name.startswith(("word/media/", "Pictures/")) for name in open_zip(file).namelist())
    # With no text at all, a picture may be the work wherever it is placed.
    return replace(content, pictures=(UNMEASURED,)) if has_media and not content.text else content


def office_blocks(file: File) -> list[str | list[list[str]]]:
    """The paragraphs and tables of a docx or odt."""
    with file.reading():
        return list(_office_reader(file).blocks())


def table_cells(file: File, encoding: str | None = None) -> list[list[Content]]:
    """The cells of a page's tables, or of a docx's or odt's if they hold most of its text."""
    if file.suffix not in OFFICE:
        from rubricspace.files.documents.web_page import HtmlReader

        return HtmlReader(markup_of(file, encoding)).rows()
    with file.reading():
        reader = _office_reader(file)
        rows = reader.rows()
        length = sum(len(cell.text) for row in rows for cell in row)
        return rows if length and 2 * length > len(reader.read().text) else []
