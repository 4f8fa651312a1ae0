"""What a reader sees in a PDF."""

import re
import threading
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from rubricspace.errors import InputError
from rubricspace.files.documents.content import Content, hidden_words, tidy
from rubricspace.files.documents.pdf.layout import Line, page_lines, running_text, without_running_lines
from rubricspace.files.documents.pdf.page import Page
from rubricspace.files.limits import MAX_PAGES, TOO_LONG
from rubricspace.files.sources import File

_PDFIUM = threading.Lock()  # it serves one thread at a time, and the app has a thread for each visitor
_NO_CHARACTER = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


def pdf_content(file: File, enough: int | None = None, *, everything: bool = False) -> Content:
    """`everything` keeps the text that is not drawn, such as the recognised text of a scanned book."""
    pages: list[list[Line]] = []
    hidden, pictures, links, length = [], [], [], 0
    with _PDFIUM, file.reading(), closing(pdfium.PdfDocument(file.content())) as document:
        if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
            raise InputError(
                f"{file.name} is a form that only Adobe Reader shows. Print it to PDF from there."
            )
        if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
            document.init_forms()
        if len(document) > MAX_PAGES:
            raise InputError(f"{file.name} has over {MAX_PAGES:,} pages, the limit. Split it into parts.")
        for number in range(len(document)):
            with closing(document[number]) as opened:
                characters = opened.get_textpage()
                if enough and (length := length + characters.count_chars()) >= enough:
                    raise InputError(TOO_LONG)
                page = Page(opened, characters, everything=everything)
                pictures += page.pictures()
                links += page.links()
            pages.append(page_lines(page.words, page.fields))
            hidden.append("".join(page.hidden))
    text = running_text(without_running_lines(pages))
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if 3 * len(_NO_CHARACTER.findall(text)) > len(text):
        remedy = "Use another copy." if everything else "Mark it by hand."
        raise InputError(f"{file.name} has a font whose letters cannot be read. {remedy}")
    return Content(
        tidy(_NO_CHARACTER.sub(" ", text)), hidden_words(" ".join(hidden)), tuple(pictures), tuple(links)
    )
