"""Why a text got its score: flags in sentences, highlighted evidence, and the sum of its points."""

from dataclasses import replace
from html import escape

import streamlit as st

from rubricspace.rubric import Rubric
from rubricspace.rubric.levels import level_of
from rubricspace.scoring import Explanation, Flag
from rubricspace.scoring.ideas.statements import Origin
from rubricspace.text import Span
from rubricspace.ui import palette, show
from rubricspace.ui.highlight import DOUBT, TEXT, marked_html, tag
from rubricspace.workspace.account import Account

QUIET = "opacity:.75;font-size:.88em"
_NOTICE = "border-inline-start:3px solid;padding:.1em .7em;margin-bottom:.5em"
_ROW = "display:flex;justify-content:space-between;gap:1em;overflow-wrap:anywhere"
_RULE = f"border-top:1px solid {palette.tint(palette.NEUTRAL, 0.4)};margin-top:.3em;padding-top:.3em"
_ORIGINS: dict[Origin, str] = {
    "example": "Your statement: “{}”",
    "golden": "Borrowed from a golden summary: “{}”",
    "source": "Borrowed from the source: “{}”",
    "descriptors": "Descriptors only, so words are matched.",
}


def statement_note(statement: str, origin: Origin) -> str:
    """What `meaning` reads an answer against, and where that comes from."""
    return _ORIGINS[origin].format(" ".join(statement.split()))


def flag_names(flags: str) -> str:
    return flags.replace("-", " ").replace(";", ", ")


def evidence(explanation: Explanation) -> tuple[list[Span], list[Span]]:
    """The main sentences and the words of each idea that earns points."""
    there = [each for each in explanation.axes if each.earns]
    return [span for each in there for span in each.earning], [span for each in there for span in each.words]


def highlighted(text: str, explanation: Explanation, part: Span | None = None) -> str:
    """HTML for the text, or a part of it, with its evidence and a line under what is flagged."""
    part, (sentences, words) = part or Span(0, len(text)), evidence(explanation)

    def within(spans: list[Span]) -> list[Span]:
        inside = (span for span in spans if span.start < part.end and span.end > part.start)
        return [replace(span, start=span.start - part.start, end=span.end - part.start) for span in inside]

    labels = [found.axis.name for found in explanation.axes]
    return marked_html(part.of(text), within(sentences + _flagged(explanation)), labels, strong=within(words))


def _flagged(explanation: Explanation) -> list[Span]:
    """A few words from the source are ordinary, and are not shown as copying unless they raise the flag."""
    stretches = {
        **explanation.discounted,
        "copied": (),
        **{flag.name: flag.spans for flag in explanation.flags},
    }
    return [replace(span, label=flag_names(name)) for name, spans in stretches.items() for span in spans]


def underline_key(explanation: Explanation) -> str:
    labels = dict.fromkeys(span.label for span in _flagged(explanation))
    wavy = ", ".join(label for label in labels if label != DOUBT)
    key = f"Wavy line: {escape(wavy)}. " * bool(wavy) + f"Dotted line: {DOUBT}." * (DOUBT in labels)
    return f'<div style="{QUIET};margin-top:.4em">{key.strip()}</div>' if key else ""


def _notice(flag: Flag) -> str:
    colour = palette.NEUTRAL if flag.name == DOUBT else palette.WARNING
    return f'<div style="{_NOTICE};border-color:{colour}">⚑ {escape(flag.reason)}</div>'


def text_html(text: str, explanation: Explanation, height: str = "none") -> str:
    """The flags, then the text with its evidence. Past the CSS `height`, the text scrolls."""
    notices = "".join(map(_notice, explanation.flags))
    box = f"max-height:{height};overflow-y:auto;padding-bottom:2px;{TEXT}"
    marked = highlighted(text, explanation)
    return f'{notices}<div tabindex="0" style="{box}">{marked}</div>{underline_key(explanation)}'


def draw_text(text: str, explanation: Explanation, height: str = "none") -> None:
    st.html(text_html(text, explanation, height))


def draw_coordinates(explanation: Explanation) -> None:
    """What a published method finds on each axis, which is not in points."""
    rows = [
        _row(axis_label(i, each.axis.name), f"{each.points:.2f}") for i, each in enumerate(explanation.axes)
    ]
    st.html(f'<div style="line-height:1.6">{"".join(rows)}</div>')


def draw_account(rubric: Rubric, account: Account, read: Explanation | None = None) -> None:
    """Each verdict, beside the number that it has in the text, and then the lines that lead to the mark.

    Where the model has `read` the text, each idea also shows its statement.
    """
    found = {each.axis.id: each for each in (*read.axes, *read.misconceptions)} if read else {}
    rows = []
    for index, verdict in enumerate(account.verdicts):
        if verdict.share is None or (verdict.kind == "misconception" and not verdict.share):
            continue
        level = level_of(verdict.share, verdict.kind, rubric.levels_of(verdict.id)).name.lower()
        each = found.get(verdict.id)
        if verdict.own:
            level += ", set by hand"
        elif each:
            level += ", contradicted" * each.contradicted + ", unsure" * each.unsure
        label = (
            axis_label(index, verdict.name)
            if verdict.kind == "idea"
            else f"<bdi>{escape(verdict.name)}</bdi>"
        )
        points = (
            _signed(verdict.points)
            if verdict.points < 0
            else f"{show.number(verdict.points)} of {show.number(verdict.worth)}"
        )
        rows.append(_row(f'{label}&ensp;<i style="{QUIET}">{level}</i>', points))
        if each:
            note = escape(statement_note(each.statement, each.origin))
            rows.append(f'<div style="{QUIET};line-height:1.35;margin:0 4em .4em 1.7em">{note}</div>')
    lines = [_row(escape(line.name), _signed(line.points)) for line in account.lines]
    if account.complete and account.mark is not None:
        total = f"{show.number(account.total)} of {show.number(account.full)} points"
        scaled = f", a mark of {show.number(account.mark)}" * (account.scale.ends != (0, account.full))
        lines.append(_row("<b>In all</b>", f"<b>{total}{scaled}</b>"))
    st.html(f'<div style="line-height:1.6">{"".join(rows)}<div style="{_RULE}">{"".join(lines)}</div></div>')


def axis_label(index: int, name: str) -> str:
    return f"{tag(index, name)} <bdi>{escape(name)}</bdi>"


def _signed(points: float) -> str:
    return ("\N{MINUS SIGN}" if points < 0 else "+") + show.number(abs(points))


def _row(left: str, right: str) -> str:
    return f'<div style="{_ROW}"><span>{left}</span><span style="white-space:nowrap">{right}</span></div>'
