"""What the panel shows, as plain data. Only the values named `html` are HTML, with users' text escaped."""

from dataclasses import asdict
from datetime import datetime
from functools import lru_cache
from html import escape
from typing import Any

from pydantic import TypeAdapter

from rubricspace.grading.batch import Batch
from rubricspace.grading.lines import flag_of, opening_of
from rubricspace.grading.review import Review
from rubricspace.reports.advice import flag_notes
from rubricspace.rubric.levels import level_of, levels_of
from rubricspace.scoring import Explanation, Scorer
from rubricspace.scoring.criteria import Criterion
from rubricspace.text import sentences
from rubricspace.ui import explanation, palette, show
from rubricspace.ui.grading import answer, status
from rubricspace.workspace import Assignment
from rubricspace.workspace.account import BEST_OF, FLOOR, NAMES
from rubricspace.workspace.commands import Seen
from rubricspace.workspace.scorers import SIDE_BY_SIDE
from rubricspace.workspace.storage.mark_rows import Basis
from rubricspace.workspace.storage.marks import Event

Data = dict[str, Any]
_SEEN = TypeAdapter(Seen)
_POINTABLE = 300  # sentences: a longer text is shown without the means to point at one
_VERBS = {
    "mark": "Marked",
    "accept": "Accepted unread at",
    "recompute": "Recomputed to",
    "settle": "Settled at",
    "scale": "Scale turned, kept at",
}


def scale(review: Review) -> Data:
    """The scale in words, and the names of the lines that the panel works out."""
    names = NAMES | {"best": BEST_OF.format(review.assignment.rubric.best_of), "floor": FLOOR}
    return {"label": str(review.assignment.scale), "names": names}


def criteria(review: Review) -> Data:
    rubric = review.fit.rubric
    statements = {axis.id: axis.description for axis in rubric.by_hand}
    if review.scored:
        scorer = review.fit.idea_scorer
        statements |= {each.id: _statement(scorer, each) for each in scorer.criteria}
    return {
        each.id: {
            "statement": statements[each.id],
            "levels": [level._asdict() for level in levels_of(each.kind, rubric.levels_of(each.id))],
            "number": index + 1 if each.kind == "idea" else None,
            "colour": palette.idea_colour(index),
        }
        for index, each in enumerate(review.fit.blank_account.verdicts)
    }


def _statement(scorer: Scorer, criterion: Criterion) -> str:
    """What an answer is read against, and where that comes from if the teacher did not write it."""
    if criterion.kind == "detail":
        return "How much the answer says that is true and on the subject."
    statement = scorer.statements[criterion.id]
    if statement.origin == "descriptors":
        axis = next(each for each in (*scorer.axes, *scorer.rubric.misconceptions) if each.id == criterion.id)
        said = f"Words to match: {', '.join(axis.descriptors)}."
    elif statement.origin == "example":
        said = statement.text
    else:
        said = explanation.statement_note(statement.text, statement.origin)
    if criterion.kind == "misconception":
        return f"Misconception, costs {show.number(criterion.points)}. {said}"
    return said


def student(review: Review, first: str) -> Data:
    """A student's attempts. One that came after their mark is the one to open."""
    a = review.assignment
    keys = a.attempts_with(first)
    counted = a.counted(first)
    newer = bool(a.answers["newer"][counted])
    handed_in = [
        key
        for key in keys
        if key != counted and (a.attempts["text"][key].strip() or a.attempts["problem"][key])
    ]
    return {
        "label": review.names.labels[counted],
        "note": status.PICKED if review.queue.get(counted) == "picked" else "",
        "counted": counted,
        "newer": newer,
        "open": handed_in[-1] if newer and handed_in else counted,
        "similar": review.scored and not review.unreadable[counted],
        "cards": [_card(review, key) for key in keys],
    }


def blind_student(review: Review, first: str) -> Data:
    """For a second mark. The proposal and its evidence have learned from the first, so they stay out too."""
    a = review.assignment
    key = a.counted(first)
    card = {
        **dict.fromkeys(("status", "by", "proposal", "likely", "html", "comment"), ""),
        **{name: [] for name in ("flags", "sentences", "notes", "history")},
        "seen": _SEEN.dump_python(a.seen_blind(key), mode="json"),
        "upload": int(a.attempts["upload"][key]),
        "pieces": [{"html": escape(review.names.text(key))}],
    }
    about = {"label": review.names.labels[key], "note": "", "newer": False, "similar": False}
    return about | {"counted": key, "open": key, "cards": [card]}


def _card(review: Review, key: str) -> Data:
    a, mark = review.assignment, review.assignment.marks.get(key)
    if mark or key in review.fit.marks.revisions or key not in a.answers.index:
        shown = _shown(review, key)
    else:
        known = _unmarked(review.fit, review.names.hidden)
        shown = known.get(key) or known.setdefault(key, _shown(review, key))
    return shown | {
        "seen": _SEEN.dump_python(a.seen(key, review.fit, alone=True), mode="json"),
        "upload": int(a.attempts["upload"][key]),
        "html": shown["html"] + answer.context(review, key),
        "history": _history(review, key),
    }


@lru_cache(maxsize=SIDE_BY_SIDE)
def _unmarked(_fit: Assignment, _hidden: bool) -> dict[str, Data]:
    """By key, `_shown` of answers with no mark. One that is given in advance is sent several times."""
    return {}


def _shown(review: Review, key: str) -> Data:
    """What no other answer's mark can change."""
    a = review.assignment
    mark, found, language = a.marks.get(key), answer.findings(review, key), a.rubric.language
    basis, counts = mark.basis if mark else Basis(), key in a.answers.index
    # A deduction can start below its flag's threshold, and the teacher must still be able to pass it on.
    deductions = {flag_of(name): f"{name}." for name, _ in found.adjustments if flag_of(name)}
    reasons = deductions | {flag.name: flag.reason for flag in found.flags}
    reasons |= {name: "" for name in basis.notes if name not in reasons}
    return {
        "status": mark.status if mark else "",
        "by": status.by(review, key) if mark else "",
        "proposal": show.number(then) if mark and (then := a.marks.table["proposal"][key]) == then else "",
        "likely": status.likely(review, [key])[0] if counts and not mark else "",
        "pieces": _pieces(review.names.text(key), found),
        "html": explanation.underline_key(found),
        "flags": [
            {
                "name": name,
                "reason": reason or explanation.flag_names(name),
                "told": "".join(flag_notes([name], language)),
                "line": opening_of(name),
            }
            for name, reason in reasons.items()
        ],
        "comment": review.names.masked(key, mark.comment) if mark else "",
        "sentences": [asdict(each) for each in basis.sentences],
        "notes": basis.notes,
    }


def _pieces(text: str, found: Explanation) -> list[Data]:
    """The text as its sentences, each with its place and the ideas that it shows, and what lies between."""
    spans = sentences(text)
    shown = [
        *explanation.evidence(found)[0],
        *(span for each in found.misconceptions for span in each.sentences),
    ]
    if len(spans) > _POINTABLE:
        return [{"html": explanation.highlighted(text, found)}]
    ids, at = {each.axis.name: each.axis.id for each in (*found.axes, *found.misconceptions)}, 0
    pieces: list[Data] = []
    for span in spans:
        ideas = [ids.get(each.label) for each in shown if each.start < span.end and each.end > span.start]
        place = {"start": span.start, "end": span.end, "ideas": ideas}
        pieces += [
            {"html": escape(text[at : span.start])},
            {"html": explanation.highlighted(text, found, span), **place},
        ]
        at = span.end
    return [*pieces, {"html": escape(text[at:])}]


def _history(review: Review, key: str) -> list[Data]:
    """Newest first."""
    steps: list[Data] = []
    before = None
    for event in review.assignment.marks.history(key):
        steps.append(
            {
                "when": f"{datetime.fromisoformat(event.time).astimezone():%d %b, %H:%M}",
                "what": "; ".join(_described(review, event, before)),
                "reason": review.names.masked(key, event.reason),
                "undone": event.undone,
            }
        )
        before = before if event.undone else event
    return steps[::-1]


def _described(review: Review, event: Event, before: Event | None) -> list[str]:
    if event.grade is None:
        return ["Cleared"]
    was, own = before.basis if before else Basis(), review.fit.rubric.levels_of
    levels = [
        f"{verdict.name}: {level_of(share, verdict.kind, own(verdict.id)).name.lower()}"
        for verdict in review.fit.blank_account.verdicts
        if verdict.id in event.basis.own
        for share in [event.basis.shares.get(verdict.id, 0)]
        if verdict.id not in was.own or was.shares.get(verdict.id) != share
    ]
    by = f" by {event.author}" * bool(event.author)
    comment = ["comment changed"] * bool(before and event.comment != before.comment)
    return [f"{_VERBS.get(event.kind, 'Marked')} {show.number(event.grade)}{by}", *levels, *comment]


def group(batch: Batch) -> Data:
    """Each text once, with all who wrote it."""
    review, a, rows = batch.review, batch.review.assignment, []
    for keys in batch.rows:
        same = f" and {show.count(len(keys) - 1, 'other')} with the same text" * (len(keys) > 1)
        comments, uploads = (
            a.marks.table["comment"].reindex(keys).fillna(""),
            a.answers["upload"][keys].tolist(),
        )
        rows.append(
            {
                "label": f"{review.names.labels[keys[0]]}{same}",
                "standing": ", ".join(
                    filter(
                        None,
                        [status.standing(review, keys[0]), explanation.flag_names(review.flags[keys[0]])],
                    )
                ),
                "html": answer.text_html(review, keys[0]),
                "ticked": batch.belongs(keys[0]),
                "seen": _SEEN.dump_python(a.seen(keys[0], review.fit), mode="json"),
                "members": [
                    {"key": key, "comment": comment and review.names.masked(key, comment), "upload": upload}
                    for key, comment, upload in zip(keys, comments, uploads, strict=True)
                ],
            }
        )
    return {"rows": rows, "proposal": batch.proposal, "around": batch.around, "hidden": batch.hidden}
