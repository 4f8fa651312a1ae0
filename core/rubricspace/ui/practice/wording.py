"""What a student reads, in the assignment's language: the task, the feedback and the slip with their code."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from rubricspace.grading.lines import reason_of
from rubricspace.practice.feedback import WRONG, Criterion, Feedback, Task
from rubricspace.practice.submissions import MAX_CHARACTERS, spaced
from rubricspace.reports import advice
from rubricspace.ui import highlight

PAGE = Path(__file__).with_name("page")
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@cache
def phrases(language: str) -> dict[str, str]:
    own = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))[language]
    return {**advice.phrases(language), **own, "too_long": own["too_long"].format(limit=MAX_CHARACTERS)}


def task_phrases(task: Task) -> dict[str, str]:
    """The page's words, with the task's own among them."""
    say, limits = phrases(task.language), {"at_least": task.min_words, "at_most": task.max_words}
    length = [say[key].format(count=count) for key, count in limits.items() if count]
    return say | {
        "language": task.language,
        "title": task.title,
        "question": task.question or say["task"],
        "source_text": task.source,
        "seen": " ".join([*length, say["seen"]]),
    }


def feedback_html(feedback: Feedback, drafts: Sequence[str], estimates: Mapping[str, float]) -> str:
    """`drafts` end with the one that the feedback is on. Every user's word is escaped."""
    task, say = feedback.task, phrases(feedback.task.language)
    names = [idea.name or say["idea"].format(number=n) for n, idea in enumerate(feedback.ideas, 1)]
    change = feedback.estimate - estimates.get(drafts[-2:][0], feedback.estimate)
    return _TEMPLATES.get_template("feedback.html").render(
        say=say,
        heading=say["draft"].format(number=len(drafts)),
        estimate=_estimate(feedback, feedback.estimate),
        change=advice.signed(change, task.language) if round(change, 2) else "",
        covered=f"{sum(idea.standing in ('covered', 'nearly') for idea in feedback.ideas)} / {len(names)}",
        words=feedback.words,
        by_hand=say["by_hand"].format(names=", ".join(feedback.by_hand)) if feedback.by_hand else "",
        notes=advice.flag_notes(feedback.flags, task.language),
        best_of=say["best_of"].format(count=task.best_of) if task.best_of else "",
        cards=[_card(feedback, criterion, names, n) for n, criterion in enumerate(feedback.criteria)],
        lines=[
            (reason_of(line, task.language), advice.signed(line.points, task.language))
            for line in feedback.lines
        ],
        points=_out_of(task, feedback.points, feedback.full),
        marked=_marked_text(feedback, names),
        history=[_step(feedback, n, text, estimates.get(text)) for n, text in enumerate(drafts, 1)],
    )


def code_slips(task: Task, codes: Sequence[tuple[str, str]], address: str = "") -> str:
    """A page to print and cut up, from names and codes."""
    slips = [(name, spaced(code)) for name, code in codes]
    return _TEMPLATES.get_template("codes.html").render(say=task_phrases(task), slips=slips, address=address)


def _card(feedback: Feedback, criterion: Criterion, names: Sequence[str], number: int) -> dict[str, Any]:
    """The ideas come first among the criteria, so an idea's `number` is its place in `names`."""
    task, say, standing = feedback.task, phrases(feedback.task.language), criterion.standing
    is_idea, is_wrong = criterion.kind == "idea", standing in WRONG
    why = "more_detail" if criterion.kind == "detail" else f"why_{standing}"
    return vars(criterion) | {
        "tag": Markup(highlight.tag(number, names[number])) if is_idea and criterion.name else "",
        "name": names[number] if is_idea else say["detail"] * (criterion.kind == "detail"),
        "badge": say[standing] if is_wrong else criterion.level or say[standing],
        "points": advice.signed(criterion.points, task.language)
        if criterion.kind == "misconception"
        else _out_of(task, criterion.points, criterion.worth),
        "why": say["why_mixed"] if criterion.is_mixed else "" if standing == "covered" else say[why],
        "quotes": [span.of(feedback.text) for span in criterion.sentences]
        if is_wrong or criterion.is_mixed
        else [],
    }


def _marked_text(feedback: Feedback, names: Sequence[str]) -> Markup:
    say = phrases(feedback.task.language)
    marked = [
        (say["mark_contradicts"] if each.standing in WRONG else names[number], each.sentences)
        for number, each in enumerate(feedback.criteria)
        if each.sentences
    ] + [(say[f"mark_{name}"], spans) for name, spans in feedback.stretches.items() if f"mark_{name}" in say]
    spans = [replace(span, label=label) for label, some in marked for span in some]
    legend = highlight.legend(names, {span.label for span in spans})
    return Markup(legend + highlight.to_html(feedback.text, spans, names))


def _step(feedback: Feedback, number: int, text: str, estimate: float | None) -> dict[str, Any]:
    scale = feedback.task.scale
    share = (
        0 if estimate is None else estimate / feedback.full if feedback.by_hand else scale.share_of(estimate)
    )
    return {
        "name": phrases(feedback.task.language)["draft"].format(number=number),
        "estimate": "…" if estimate is None else _estimate(feedback, estimate),
        "percent": round(100 * share),
        "text": text,
    }


def _estimate(feedback: Feedback, value: float) -> str:
    """A mark stands alone where the lowest is best, since "1 / 6" would read as a failure."""
    task = feedback.task
    if feedback.by_hand:
        return _out_of(task, value, feedback.full)
    return _out_of(task, value) if task.scale.lowest_is_best else _out_of(task, value, task.scale.high)


def _out_of(task: Task, *values: float) -> str:
    return " / ".join(advice.number(round(value, 2) + 0, task.language) for value in values)
