"""The visible text of HTML. Every pattern here takes linear time, however broken the markup."""

import html
import re

_BLOCKS = "p|div|ul|ol|table|blockquote|pre|h[1-6]"
TAG = rf"(?i)</(?:{_BLOCKS}|li|span|strong|em|b|i|u|a|sub|sup|font|body)>|<(?:p|br|li|div)\s*/?>"
ENTITY = r"&(?:[A-Za-z]{2,8}|#\d{1,7}|#x[0-9A-Fa-f]{1,6});"
_STEPS = [
    (re.compile(pattern, re.I | re.S), replacement)
    for pattern, replacement in (
        (r"<!--.*?(?:-->|\Z)|<(script|style|title)\b[^<>]*>.*?(?:</\1\s*>|\Z)", ""),
        (r"\s+", " "),
        (rf"</?(?:{_BLOCKS})\b[^<>]*>", "\n\n"),
        (r"<(?:br|li|tr|hr|dt|dd)\b[^<>]*>", "\n"),
        (r"<t[dh]\b[^<>]*>", " "),
        (r"<[a-z/!?][^<>]*>", ""),
        (r"&#\d{8,}", ""),
    )
]


def html_text(markup: str) -> str:
    for pattern, replacement in _STEPS:
        markup = pattern.sub(replacement, markup)
    lines = (" ".join(line.split()) for line in html.unescape(markup).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def html_rows(markup: str) -> list[list[str]]:
    """The cells of a page's table, as Moodle offers it and as some systems name .xls."""
    rows = (re.split(r"(?i)</tr\s*>", row)[0] for row in re.split(r"(?i)<tr\b[^<>]*>", markup)[1:])
    return [[html_text(cell) for cell in re.split(r"(?i)<t[dh]\b[^<>]*>", row)[1:]] for row in rows]


def plain_text(cell: str) -> str:
    """A cell's text, whether an editor wrapped it in HTML or not. A typed "a < b" is left alone."""
    if re.search(TAG, cell):
        return html_text(cell)
    return re.sub(ENTITY, lambda entity: html.unescape(entity[0]), cell).strip()
