"""A cell's content, whether an editor wrapped it in HTML or a student typed it, perhaps about HTML."""

import html
import re
from dataclasses import replace

from rubricspace.errors import InputError
from rubricspace.files.documents.content import LIGATURE, PAGE_AREA, Content, without_ligatures
from rubricspace.files.documents.phrases import phrases
from rubricspace.files.limits import MAX_CHARACTERS
from rubricspace.text.words import fold

_BLOCKS = "p|div|ul|ol|li|table|blockquote|pre|h[1-6]|html|body"
_MEDIA = "img|video|audio|iframe|embed|object"
_PAIRED = rf"{_BLOCKS}|span|strong|em|b|i|u|s|a|sub|sup|font|code|mark|small|math|style"
_TAG = rf"</(?:{_PAIRED})>|<(?:p|br|li|div)\s*/?>|<(?:{_MEDIA}|span|font|p|div)\s[^<>=]*="
_ENTITY = r"&(?:[A-Za-z]{2,8}|#\d{1,7}|#x[0-9A-Fa-f]{1,6});"
NOT_PLAIN = rf"(?i:{_TAG})|{_ENTITY}|{LIGATURE}"  # a cell without a match is its own text

_ANY_TAG = re.compile(r"<(/?)([A-Za-z][\w:.-]{0,40})([\s/][^<>]*)?>")
_WRAPPED = re.compile(rf"(?is)<(?:!doctype|(?:{_BLOCKS})\b(?!> [a-z])).*>")
_STYLED = re.compile(r"""(?i)<\w+\s[^<>]{0,2000}\b(?:style=|hidden\b|color=|src=["']?@@)""")
_AS_A_WORD = re.compile(r"""(?:^|(?<=[\s("'“‘`]))</?\w+ ?/?>(?=[\s.,;:)"'”’`]|$)""")
_SURELY_TYPED = re.compile(r"(?<= )</?\w+>(?= tags?\b)|<(?=\w+ ?</)")
_NEEDS_NO_END = re.compile(
    rf"(?i){_BLOCKS}|{_MEDIA}|br|hr|wbr|t[rdh]|t(body|head)|col|d[td]|meta|link|input|\w+:\w+"
)


def cell_content(cell: str) -> Content:
    """Raises InputError for HTML that is too long or too tangled to read."""
    if _is_markup(cell):
        from rubricspace.files.documents.web_page import HtmlReader

        content = HtmlReader(_with_typed_tags_escaped(cell)).read(enough=2 * MAX_CHARACTERS)
    elif phrases("html", "names").search(fold(cell.lower())) and re.search("&(?:lt|gt|amp|nbsp);[ .,]", cell):
        content = Content(cell.strip())
    else:
        content = Content(re.sub(_ENTITY, lambda entity: html.unescape(entity[0]), cell).strip())
    return replace(content, text=without_ligatures(content.text))


def plain_text(cell: str) -> str:
    """A cell's visible text. A typed "a < b" is left alone."""
    try:
        return cell_content(cell).text if re.search(NOT_PLAIN, cell) else cell.strip()
    except InputError:
        return cell


def _is_markup(cell: str) -> bool:
    """An editor wraps the whole answer in paragraphs. Elsewhere a tag is markup unless it is talked about."""
    if not re.search(_TAG, cell, re.I):
        return False
    if _WRAPPED.fullmatch(cell.strip()):
        return True
    words = fold(_ANY_TAG.sub(" ", re.sub(r"<(\w+)>[^<>\s]*</\1>", " ", cell)).lower())
    named = _AS_A_WORD.findall(cell)
    before, _, after = cell.partition("<")
    last_word = fold("".join(before.lower().split()[-1:]))
    if phrases("html", "verbs").fullmatch(last_word) and (named or re.match("(?:a|img) |script", after)):
        return False
    if _STYLED.search(cell) and "html" not in words:
        return not named
    return not (
        phrases("html", "names").search(words)
        or (named and phrases("html", "effects").search(words))
        or any(tag.startswith("</") and tag.replace("/", "") in named for tag in named[:20])
    )


def _with_typed_tags_escaped(markup: str) -> str:
    """A bare tag that nothing closes was typed: "the <b> tag", "List<String>" or "<stdio.h>"."""
    closed = {name.lower() for name in re.findall(r"</([\w:.-]+)", markup)}

    def kept(tag: re.Match[str]) -> str:
        is_markup = tag[1] or tag[2].lower() in closed or re.search("[=/]|hidden", tag[3] or "")
        return tag[0] if is_markup or _NEEDS_NO_END.fullmatch(tag[2]) else html.escape(tag[0])

    return _ANY_TAG.sub(kept, _SURELY_TYPED.sub(lambda typed: html.escape(typed[0]), markup))


def as_rows(table: list[list[Content]]) -> list[list[str]]:
    """A document's table as text. In the fullest column, what text cannot say is kept as an editor's HTML."""
    lengths = [0] * max(map(len, table), default=0)
    for row in table:
        for place, cell in enumerate(row):
            lengths[place] += len(cell.text)
    fullest = lengths.index(max(lengths)) if lengths else 0
    return [
        [_as_html(cell) if place == fullest else cell.text for place, cell in enumerate(row)] for row in table
    ]


def _as_html(cell: Content) -> str:
    if not (cell.hidden or cell.picture_pages or re.search(NOT_PLAIN, cell.text)):
        return cell.text
    side = f"{(cell.picture_pages * PAGE_AREA) ** 0.5:.0f}pt"
    picture = f'<img width="{side}">' if cell.picture_pages else ""
    return f"<pre>{html.escape(cell.text)}<span hidden>{html.escape(cell.hidden)}</span>{picture}</pre>"
