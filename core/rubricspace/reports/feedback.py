"""Feedback, a sheet for each student: on one page to print, or as a file each in a zip."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import Any, NamedTuple

from rubricspace.files.tables.header import distinct_titles
from rubricspace.reports.advice import flag_notes, number, phrases, signed
from rubricspace.reports.html import render
from rubricspace.rubric import Level
from rubricspace.rubric.levels import level_of, standing
from rubricspace.text import Span

_SIGNS = {"covered": "✓", "nearly": "◕", "partly": "◐", "touched": "◔", "missing": "○"}
_MOST_PASSAGES = 3


class Item(NamedTuple):
    """A verdict that a sheet shows."""

    id: str
    name: str
    kind: str
    share: float
    worth: float
    hint: str
    passage: str  # of the source, to read again
    levels: Sequence[Level] = ()  # the teacher's own

    @property
    def standing(self) -> str:
        return standing(self.share, self.kind, self.levels)


@dataclass(frozen=True)
class Sheet:
    id: str
    name: str
    participant: str  # the student's number in a Moodle assignment, if that is known
    text: str
    mark: float
    comment: str
    flags: Sequence[str]  # those that the teacher chose to pass on
    items: Sequence[Item]
    partial: bool  # some of the rubric's verdicts are left out
    lines: Sequence[tuple[str, float]]  # the reason and the points of whatever else the mark holds
    points: tuple[float, float]  # that the verdicts and the lines make, and that they could make
    earning: Callable[[], Mapping[str, Sequence[Span]]]  # by idea; slow, so it waits for a download


@dataclass(frozen=True)
class Feedback:
    title: str
    language: str
    high: float | None  # what a mark is out of: None where the lowest is the best
    best_of: int | None
    sheets: Sequence[Sheet]
    is_assisted: bool = True  # a program had a part in the verdicts

    def page(self, sheets: Sequence[Sheet] | None = None) -> str:
        """One HTML page that prints a sheet a student."""
        return _page("feedback.html", self.title, self.language, map(self.written, sheets or self.sheets))

    def zipped(self) -> bytes:
        return _zipped((sheet, self.page([sheet])) for sheet in self.sheets)

    def written(self, sheet: Sheet) -> dict[str, Any]:
        """A sheet in words."""
        say = phrases(self.language)
        mistaken = [item for item in sheet.items if item.kind == "misconception"]
        ideas = [item for item in sheet.items if item not in mistaken]
        lacking = sorted((i for i in ideas if i.standing != "covered"), key=lambda i: i.share)
        numbered = _numbered(ideas, sheet.earning())
        rows = [
            {
                "number": place if place in numbered else None,
                "level": f"{_SIGNS[item.standing]} {_named(item, say)}",
                "description": level_of(item.share, item.kind, item.levels).description,
                "name": say["detail"] if item.kind == "detail" else item.name,
                "points": self._out_of(item.share * item.worth, item.worth),
                "hint": item.hint if item in lacking else "",
                "passage": item.passage if item in lacking[:_MOST_PASSAGES] else "",
            }
            for place, item in enumerate(ideas, 1)
        ] + [
            {
                "number": None,
                "level": f"✗ {say['mistaken']}",
                "name": item.name,
                "description": "",
                "points": signed(-item.share * item.worth, self.language),
                "hint": item.hint,
                "passage": "",
            }
            for item in mistaken
            if item.share
        ]
        points, mark = self._out_of(*sheet.points), self._out_of(sheet.mark, self.high)
        converted = points != mark  # by the scale, or by rounding to its step
        return vars(sheet) | {
            "mark": f"{say['mark']}: {mark}",
            "notes": flag_notes(sheet.flags, self.language),
            "rows": rows,
            "pieces": _pieces(sheet.text, numbered),
            "best_of": self.best_of and say["best_of"].format(count=self.best_of),
            "is_assisted": self.is_assisted and bool(rows),
            "points": f"{points} → {say['mark']}: {mark}" if converted else points,
            "lines": [(reason, signed(change, self.language)) for reason, change in sheet.lines],
        }

    def _out_of(self, value: float, high: float | None) -> str:
        return _out_of(value, high, self.language)


class ExamPart(NamedTuple):
    number: int
    wording: str
    points: float
    worth: float
    own: Feedback | None  # with this student's sheet alone, if the question was marked here


@dataclass(frozen=True)
class ExamSheet:
    id: str
    name: str
    participant: str
    total: float
    out_of: float
    parts: Sequence[ExamPart]


@dataclass(frozen=True)
class ExamFeedback:
    """A sheet for each student: the points of all their questions, and then each one's own feedback."""

    title: str
    language: str
    sheets: Sequence[ExamSheet]

    def page(self, sheets: Sequence[ExamSheet] | None = None) -> str:
        return _page(
            "exam_feedback.html", self.title, self.language, map(self._written, sheets or self.sheets)
        )

    def zipped(self) -> bytes:
        return _zipped((sheet, self.page([sheet])) for sheet in self.sheets)

    def _written(self, sheet: ExamSheet) -> dict[str, Any]:
        say = phrases(self.language)
        own = [part.own and part.own.written(part.own.sheets[0]) for part in sheet.parts]
        parts = [
            {
                "label": say["question"].format(number=part.number),
                "wording": part.wording,
                "points": _out_of(part.points, part.worth, self.language),
                "own": written,
            }
            for part, written in zip(sheet.parts, own, strict=True)
        ]
        return vars(sheet) | {
            "mark": f"{say['mark']}: {_out_of(sheet.total, sheet.out_of, self.language)}",
            "parts": parts,
            "is_assisted": any(each and each["is_assisted"] for each in own),
        }


def _numbered(items: Sequence[Item], earning: Mapping[str, Sequence[Span]]) -> dict[int, Sequence[Span]]:
    """By its row's number, the sentences of each idea that has points."""
    return {
        place: earning[item.id] for place, item in enumerate(items, 1) if item.share and earning.get(item.id)
    }


def _pieces(text: str, numbered: Mapping[int, Sequence[Span]]) -> list[tuple[str, list[int]]]:
    """The whole text in stretches, each with the numbers of the rows that it earned points for."""
    edges = {edge for spans in numbered.values() for span in spans for edge in (span.start, span.end)}
    stretches = starmap(Span, pairwise(sorted({0, len(text), *edges})))
    return [
        (each.of(text), [place for place, spans in numbered.items() if each.overlaps(spans)])
        for each in stretches
    ]


def _page(template: str, title: str, language: str, sheets: Iterable[dict[str, Any]]) -> str:
    return render(template, title=title, language=language, say=phrases(language), sheets=sheets)


def _zipped(pages: Iterable[tuple[Sheet | ExamSheet, str]]) -> bytes:
    """A page for each student, under the name that Moodle's upload of feedback files looks for."""
    buffer, pages = io.BytesIO(), list(pages)
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        names = distinct_titles([_filename(sheet) for sheet, _ in pages])
        for name, (_, page) in zip(names, pages, strict=True):
            archive.writestr(f"{name}.html", page)
    return buffer.getvalue()


def _out_of(value: float, high: float | None, language: str) -> str:
    mark = number(value, language)
    return phrases(language)["out_of"].format(mark=mark, high=number(high, language)) if high else mark


def _named(item: Item, say: Mapping[str, str]) -> str:
    """The standard wording speaks of ideas, so a criterion such as style goes by its sign and points."""
    if item.levels:
        return level_of(item.share, item.kind, item.levels).name
    return "" if item.kind == "hand" else say[item.standing]


def _filename(sheet: Sheet | ExamSheet) -> str:
    """Moodle splits a name at its underscores. Any other id must not pass for a participant's number."""
    name, student = (
        " ".join(re.findall(r"[^\W_]+(?:[-'’][^\W_]+)*", text))[:60] for text in (sheet.name, sheet.id)
    )
    if sheet.participant:
        return f"{name or 'Participant'}_{sheet.participant}_assignsubmission_file_feedback"
    return " ".join(dict.fromkeys(filter(None, [name, student, "feedback"])))
