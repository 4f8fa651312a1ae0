"""From the words on a PDF's pages to running text. A PDF only says where each word is.

So an equation keeps its shape only if it is a simple fraction or a power of a number.
"""

import math
import re
from bisect import bisect
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import median

from rubricspace.files.documents.content import exponent

_MARGIN = 0.12  # of a page's height, at its top and its foot
_PAGE_WORD = r"page|p[aá]gina|seite|bladzijde|p[aá]g|blz|p|s"
_PAGE_NUMBER = re.compile(
    rf"(?i)\W*({_PAGE_WORD})?\W*(\d{{1,4}})(\s*(?:/|of|de|von|sur|di|van)\s*\d+|\W+page)?\W*"
)


@dataclass(frozen=True)
class Word:
    """Or a part of one. Places are in points, along and across the direction of its writing."""

    text: str  # with the space before it, if there is one
    left: float
    right: float
    baseline: float
    size: float
    height: float  # on the page: 0 at its foot and 1 at its top
    over_rule: bool = False  # whether a short rule runs under it, as under a fraction's numerator


@dataclass
class Line:
    words: list[Word] = field(default_factory=list)
    is_field: bool = False  # typed on top of the page, with line ends of its own

    @property
    def main(self) -> Word:
        """The word that speaks for the line's size and place: no drop cap, and no raised figure."""
        return max(self.words[:4], key=lambda word: len(word.text.strip()))

    @property
    def text(self) -> str:
        pieces = [self.words[0].text]
        for before, word in pairwise(self.words):
            is_raised = word.baseline - before.baseline > 0.2 * before.size and word.size < before.size
            pieces.append(exponent(before.text, word.text.lstrip()) if is_raised else word.text)
        if pieces[0].strip().isdecimal() and "".join(pieces[1:2])[:2].istitle():  # a footnote's number
            pieces[0] = pieces[0] + " "
        return "".join(pieces).strip()


def page_lines(words: list[Word], fields: list[Word]) -> list[Line]:
    """Lines in the order in which they are drawn. A field follows the last line that is above it."""
    lines: list[Line] = []
    for word in _with_fractions(_with_drop_caps(words)):
        if not lines or not _goes_on(lines[-1].words[-1], word):
            lines.append(Line())
        lines[-1].words.append(word)
    lines = _with_gaps_filled(lines)
    for typed in sorted(fields, key=lambda each: (-round(each.baseline / 6), each.left)):
        above = [
            (line.main.baseline, -at)
            for at, line in enumerate(lines, 1)
            if line.main.baseline > typed.baseline - 6
        ]
        lines.insert(-min(above)[1] if above else 0, Line([typed], is_field=True))
    return lines


def _with_gaps_filled(lines: list[Line]) -> list[Line]:
    """Words may be drawn apart from the line that they stand in, as when a blank is filled in later."""
    by_level: dict[int, Line] = {}
    kept = []
    for line in lines:
        host, first = by_level.setdefault(round(line.main.baseline), line), line.words[0]
        at = bisect(host.words, first.left, key=lambda word: word.left)
        before = first.left - host.words[at - 1].right if at else math.inf
        after = host.words[at].left - line.words[-1].right if at < len(host.words) else math.inf
        is_in_it = max(before, after) < math.inf or min(before, after) < first.size / 2
        if host is not line and is_in_it and min(before, after) > -2:
            gap = " " if before > 0.15 * first.size else ""
            host.words[at:at] = [replace(first, text=gap + first.text.lstrip()), *line.words[1:]]
        else:
            kept.append(line)
    return kept


def _goes_on(before: Word, word: Word) -> bool:
    size = max(word.size, before.size)
    return abs(word.baseline - before.baseline) < 0.75 * size and word.right > before.left - 2 * size


def _with_drop_caps(words: list[Word]) -> list[Word]:
    """A large letter belongs to the highest of the lines beside it, wherever it is drawn."""
    usual = median(word.size for word in words) if words else 0
    caps = [word for word in words if word.size > 1.7 * usual and re.fullmatch(r"\W*\w", word.text)]
    for cap in caps[:10]:
        beside = [
            word
            for word in words
            if word.size < cap.size / 1.7
            and -0.15 < (word.left - cap.right) / cap.size < 0.4
            and -0.2 < (word.baseline - cap.baseline) / cap.size < 0.8
        ]
        if beside:
            first = max(beside, key=lambda word: word.baseline)
            whole = replace(first, text=cap.text + first.text.lstrip(), left=cap.left)
            words = [whole if word is first else word for word in words if word is not cap]
    return words


def _with_fractions(words: list[Word]) -> list[Word]:
    joined: list[Word] = []
    for word in words:
        if joined and _is_fraction(above := joined[-1], word):
            text, baseline = f"{above.text}/{word.text.lstrip()}", (above.baseline + word.baseline) / 2
            joined[-1] = replace(above, text=text, baseline=baseline, over_rule=False)
        else:
            joined.append(word)
    return joined


def _is_fraction(above: Word, below: Word) -> bool:
    off_centre = abs(above.left + above.right - below.left - below.right) / 2
    return (
        above.over_rule
        and off_centre < 0.2 * above.size
        and 0.5 < (above.baseline - below.baseline) / above.size < 2
    )


def without_running_lines(pages: list[list[Line]]) -> list[list[Line]]:
    """Page numbers go, and so do lines that stand apart in the same margin of several pages."""
    edges = [_edge_lines(lines) for lines in pages]
    counts = Counter(
        key for number, lines in enumerate(edges) for key in {_key(line, number) for line in lines}
    )
    kept = []
    for number, (lines, edge) in enumerate(zip(pages, edges, strict=True)):
        gone = {id(line) for line in edge if counts[_key(line, number)] > 1 or _is_page_number(line, number)}
        kept.append([line for line in lines if id(line) not in gone])
    return kept if any(kept) else pages


def _edge_lines(lines: list[Line]) -> list[Line]:
    """Up to three lines in each margin, with a wide gap between them and the rest."""
    edges: list[Line] = []
    for from_top in (False, True):
        inward = sorted(lines, key=lambda line: line.main.height, reverse=from_top)
        apart = 0
        for count, line in enumerate(inward[:3], 1):
            if line.is_field or abs(from_top - line.main.height) > _MARGIN:
                break
            gaps = [abs(each.main.baseline - line.main.baseline) for each in inward[count : count + 1]]
            apart = count if all(gap > 1.5 * line.main.size for gap in gaps) else apart
        edges += inward[:apart]
    return edges


def _key(line: Line, page: int) -> tuple[str, int]:
    """The same for a line whose first or last number counts up with the pages."""
    text = re.sub(r"\d{1,4}", lambda figure: "#" if abs(int(figure[0]) - page) < 3 else figure[0], line.text)
    if found := re.fullmatch(r"(\d{1,4})?(.*?)(\d{1,4})?", text, re.S):
        figure = found[1] or found[3]
        text = f"{found[2]} {int(figure) - page}" if figure else text
    return text, round(line.main.height * 50)


def _is_page_number(line: Line, page: int) -> bool:
    """A bare figure must be this page's number. At the top of the first page it may be the answer."""
    found = _PAGE_NUMBER.fullmatch(line.text[:60])
    if not found:
        return False
    return bool(found[1]) or (int(found[2]) == page + 1 and (page > 0 or line.main.height < 0.5))


def running_text(pages: list[list[Line]]) -> str:
    """A PDF breaks lines wherever the page ends, even inside words."""
    lines = [line for page in pages for line in page]
    steps = [
        step for page in pages for a, b in pairwise(page) if (step := a.main.baseline - b.main.baseline) > 0
    ]
    pitch = median(steps) if steps else 0
    widest = max((_width(line) for line in lines if not line.is_field), default=0)
    pieces = [line.text for line in lines[:1]]
    for before, line in pairwise(lines):
        last, text = pieces[-1], line.text
        ends, fill = last.endswith(tuple(".!?:")), _width(before) / (widest or 1)
        goes_on = text[:1].islower() and not ends
        stands_apart = (
            before.main.baseline - line.main.baseline > 1.4 * pitch
            or abs(before.main.size - line.main.size) > 1.5
        )
        if before.is_field or line.is_field or (stands_apart and not (goes_on and fill > 0.7)):
            gap = "\n\n"
        elif re.search(r"[^\W\d][-\xad]$", last[-2:]):
            gap, pieces[-1] = "", last[:-1] if goes_on else last
        else:
            gap = "\n" if ends or (fill < 0.4 and not goes_on) or re.match(r"[-•*]|\d+[.)] ", text) else " "
        pieces += [gap, text]
    return "".join(pieces)


def _width(line: Line) -> float:
    return line.words[-1].right - line.words[0].left
