"""Every change of a mark is a command.

A command names what the person was looking at and its revision, carries only what they changed, and has an
id. `apply` carries it out whole or refuses it, does nothing for a repeat, and keeps the log that Undo reads.
"""

import json
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from pydantic import FiniteFloat

from rubricspace.errors import InputError
from rubricspace.workspace.account import Account
from rubricspace.workspace.scale import Scale
from rubricspace.workspace.storage.database import StaleEdit, new_token, now
from rubricspace.workspace.storage.graders import NAMELESS, name_of
from rubricspace.workspace.storage.mark_rows import BLANK_ANSWER, Basis, Mark, Origin, Pointed, add_marks
from rubricspace.workspace.storage.marks import Change, count_orphans
from rubricspace.workspace.storage.snapshot import Snapshot


@dataclass(frozen=True)
class Effect:
    """What a command writes."""

    kind: str
    marks: Sequence[Mark] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    subject: str = ""  # the answer that it is about, if it gives no mark
    undoes: int | None = None


@dataclass(frozen=True, kw_only=True)
class Command(ABC):
    id: str = field(default_factory=new_token)
    author: str = ""  # see storage/graders.py

    @abstractmethod
    def effect(self, current: Snapshot) -> Effect | None:
        """What it would write, if anything. It raises `StaleEdit` if what it names has changed."""


def apply(known: Snapshot, command: Command) -> list[str]:
    """Carry out a command on the assignment as it is now, and give the keys of the marks that it wrote."""
    records = known.records
    with records.edit() as connection:  # from here on nobody else can write
        query = "SELECT 1 FROM changes WHERE assignment = ? AND id = ?"
        if connection.execute(query, (records.assignment, command.id)).fetchone():
            return []
        current = Snapshot.latest(records)
        if current.state == known.state:  # which has read most of what is needed
            current = known
        effect = command.effect(current)
        if effect is None:
            return []
        before = {name: current.option(name) for name in effect.options}
        # Until something else can be undone, a scale is only a setting.
        kind = "erased" if effect.kind == "scale" and not current.marks.last else effect.kind
        entry = (effect.undoes, now(), command.id, kind, command.author, effect.subject, json.dumps(before))
        _set_options(connection, current, effect)
        change = records.append(connection, "changes", *entry)
        add_marks(connection, records.assignment, change, effect.marks)
        if effect.undoes and count_orphans(connection, records.assignment):
            raise StaleEdit("That answer's file has been removed, so the change cannot be undone.")
        return [mark.key for mark in effect.marks]


def _set_options(connection: sqlite3.Connection, current: Snapshot, effect: Effect) -> None:
    old, options = current.scale, dict(effect.options)
    if effect.marks:  # from the first mark on, the scale no longer follows the rubric's points
        options.setdefault("scale", asdict(old))
    for name, value in options.items():
        connection.execute("DELETE FROM options WHERE assignment = ? AND name = ?", (current.id, name))
        if value is not None:
            connection.execute("INSERT INTO options VALUES (?, ?, ?)", (current.id, name, json.dumps(value)))
    if options.get("scale") and old.is_turned(Scale(**options["scale"])):
        turn = "UPDATE carried SET worst = best, best = worst WHERE assignment = ? AND worst = ? AND best = ?"
        connection.execute(turn, (current.id, *old.ends))


@dataclass(frozen=True)
class Seen:
    """An answer's mark or proposal as it was put before a person."""

    key: str
    revision: str  # empty while it has no mark
    account: Account
    origin: Origin
    attempts: tuple[str, ...] = ()  # the student's attempts, if they were all in view

    def check(self, current: Snapshot) -> Mark | None:
        """Give the mark that it has, unless that or the scale's direction is not what was seen."""
        mark = _unchanged(current, self.key, self.revision)
        self.check_scale(current)
        return mark

    def check_scale(self, current: Snapshot) -> None:
        if self.account.scale.is_turned(current.scale):
            raise StaleEdit(f"The scale was changed to {current.scale} in another tab. Give the mark again.")

    def marked(self, account: Account, old: Mark | None = None) -> Mark:
        """A confirmed mark with this account. An `old` one keeps what the account does not change."""
        scale, basis = account.scale, _basis(account, old.basis if old else Basis())
        if old is None:
            given = (account.mark, self.account.mark, basis)
            return Mark(self.key, "confirmed", scale.ends, scale.step, self.origin, *given)
        proposal = None if old.proposal is None else float(scale.snap(scale.convert(old.proposal, *old.ends)))
        return replace(
            old, ends=scale.ends, step=scale.step, grade=account.mark, proposal=proposal, basis=basis
        )


def _unchanged(current: Snapshot, key: str, revision: str) -> Mark | None:
    current.attempts_with(key)
    if current.marks.revisions.get(key, "") != revision:
        by = f"by {name}" if (name := current.marks.graders.get(key)) else "in another tab"
        raise StaleEdit(
            f"That mark was changed {by}, so this change was not saved. "
            "Look at the current mark, and change it again if need be."
        )
    return current.marks.get(key)


def _basis(account: Account, old: Basis) -> Basis:
    """A person's verdict on a criterion that has left the rubric is kept, in case it comes back."""
    shares = {v.id: v.share for v in account.verdicts if v.share is not None}
    own = [verdict.id for verdict in account.verdicts if verdict.own]
    absent = {id_: old.shares[id_] for id_ in old.own if id_ not in shares}
    lines = tuple(replace(line, points=line.points / account.full) for line in account.lines)
    return replace(
        old,
        shares=shares | absent,
        own=(*own, *absent),
        lines=lines if account.complete else None,
        weighting="" if account.has("earlier") else account.weighting,
    )


def _chosen(current: Snapshot, choices: Iterable[tuple[str, Sequence[str]]]) -> dict[str, Any]:
    """The option that makes each attempt count, among those of its student that were seen."""
    chosen = before = current.option("chosen", [])
    for key, seen in choices:
        if len(seen) > 1:
            # Should its file be removed, a marked attempt is next in line.
            others = sorted(set(seen) - {key}, key=lambda other: (other in current.marks.revisions, other))
            chosen = [*(other for other in chosen if other not in seen), *others, key]
    return {} if chosen == before else {"chosen": chosen}


@dataclass(frozen=True)
class Edit:
    """What a person changed in one mark. What is left out stays as it was seen."""

    seen: Seen
    grade: FiniteFloat | None = None  # a total that they typed
    shares: dict[str, FiniteFloat] = field(default_factory=dict)  # their verdicts, by criterion
    dropped: tuple[str, ...] = ()  # the names of lines that they struck out
    sentences: tuple[Pointed, ...] | None = None
    notes: tuple[str, ...] | None = None
    comment: str | None = None
    is_whole: bool = False  # the grade was given elsewhere, for every criterion together

    def mark(self, old: Mark | None) -> Mark:
        shown = self.seen.account
        if self.grade is not None:
            shown.scale.check(self.grade)
        if unknown := self.shares.keys() - {verdict.id for verdict in shown.verdicts}:
            raise InputError(f'The rubric has no criterion with the id "{min(unknown)}". Use one of its own.')
        for verdict in shown.verdicts:
            if not 0 <= (share := self.shares.get(verdict.id, 0)) <= 1:
                raise InputError(
                    f'"{verdict.name}" cannot have {share * verdict.worth:g} points. '
                    f"Give it from 0 to {verdict.worth:g}."
                )
        account = shown.revised(self.shares, self.dropped, self.grade)
        if account.awaited and not self.is_whole:
            names = ", ".join(f'"{verdict.name}"' for verdict in account.awaited)
            raise InputError(
                f"Nothing was saved, because the mark is not complete. Give a level for {names}."
            )
        if account.mark is None:
            raise InputError(f"Nothing was saved, because there is no mark. Type one from {shown.scale}.")
        mark = old if old and account == shown else self.seen.marked(account, old)
        basis = replace(
            mark.basis,
            sentences=mark.basis.sentences if self.sentences is None else self.sentences,
            notes=mark.basis.notes if self.notes is None else self.notes,
        )
        comment = mark.comment if self.comment is None else self.comment.strip()
        return replace(mark, status="confirmed", basis=basis, comment=comment)


@dataclass(frozen=True)
class Give(Command):
    """A person's marks for one answer or a group. The attempt that they marked is the one that counts."""

    edits: tuple[Edit, ...]
    reason: str = ""

    def effect(self, current: Snapshot) -> Effect | None:
        reason = self.reason.strip()
        marks = [replace(edit.mark(edit.seen.check(current)), reason=reason) for edit in self.edits]
        marks = [mark for mark in marks if mark != current.marks.get(mark.key)]
        chosen = _chosen(current, ((edit.seen.key, edit.seen.attempts) for edit in self.edits))
        if marks or not chosen:
            return Effect("mark", marks, chosen) if marks else None
        return Effect("attempt", options=chosen, subject=self.edits[0].seen.key)


@dataclass(frozen=True)
class GiveSecond(Command):
    """A grader's mark, given blind, for an answer that another has marked. It changes no student's mark."""

    edit: Edit

    def effect(self, current: Snapshot) -> Effect:
        key, marks = self.edit.seen.key, current.marks
        self.edit.seen.check_scale(current)
        if key not in marks.confirmed.index:
            raise StaleEdit("Its first mark has been taken back, so it needs no second one now.")
        if marks.graders[key] == name_of(self.author):
            raise InputError("You gave the first mark, so someone else must give the second.")
        if key in marks.pairs:
            raise StaleEdit(
                f"It has a second mark already, from {marks.pairs[key].second.grader or NAMELESS}."
            )
        return Effect("second", [self._with_every_verdict().mark(None)])

    def _with_every_verdict(self) -> Edit:
        """Beside the ideas that the grader credited the others earn nothing, whatever the machine found."""
        edit, blind = self.edit, self.edit.seen.account
        if not any(verdict.id in edit.shares for verdict in blind.scored.verdicts):
            return edit
        verdicts = tuple(v if v.kind == "hand" else replace(v, share=0.0) for v in blind.verdicts)
        return replace(edit, seen=replace(edit.seen, account=replace(blind, verdicts=verdicts)))


@dataclass(frozen=True)
class Settle(Command):
    """End a disagreement: the answer's mark stays, or the second mark takes its place, with its levels."""

    key: str
    revision: str
    take_second: bool

    def effect(self, current: Snapshot) -> Effect:
        mark, pair = _unchanged(current, self.key, self.revision), current.marks.pairs.get(self.key)
        if mark is None or pair is None:
            raise StaleEdit("One of the two marks has been taken back, so there is nothing to settle.")
        if self.take_second:
            second = pair.second.mark
            basis, comment = replace(second.basis, notes=mark.basis.notes), second.comment or mark.comment
            mark = replace(second, basis=basis, comment=comment)
        both = " and ".join(
            f"{each.grade:g} ({each.grader or NAMELESS})" for each in (pair.first, pair.second)
        )
        return Effect("settle", [replace(mark, reason=f"Marked twice: {both}")])


@dataclass(frozen=True)
class Accept(Command):
    """Proposals become marks unread. A student who has a mark by now keeps it."""

    proposals: tuple[Seen, ...]

    def effect(self, current: Snapshot) -> Effect | None:
        answers, marks = set(current.answers.index.tolist()) - current.marks.revisions.keys(), []
        for seen in self.proposals:
            if seen.key in answers:
                seen.check(current)
                marks.append(replace(seen.marked(seen.account), status="accepted"))
        return Effect("accept", marks) if marks else None


@dataclass(frozen=True)
class MarkBlanks(Command):
    """The worst mark, and no points for what only a person marks. An answer that has a mark keeps it."""

    keys: tuple[str, ...]

    def effect(self, current: Snapshot) -> Effect | None:
        unmarked = set(current.answers.index.tolist()) - current.marks.revisions.keys()
        scale, origin = current.scale, Origin(current.version, scoring=BLANK_ANSWER)
        by_hand = {axis.id: 0.0 for axis in current.rubric.by_hand}
        given = (scale.ends[0], None, Basis(by_hand, tuple(by_hand)))
        marks = [
            Mark(key, "confirmed", scale.ends, scale.step, origin, *given, reason=BLANK_ANSWER)
            for key in self.keys
            if key in unmarked
        ]
        return Effect("mark", marks) if marks else None


@dataclass(frozen=True)
class Recompute(Command):
    """Marks from before an edit of the rubric's points follow their verdicts again."""

    marks: tuple[Seen, ...]

    def effect(self, current: Snapshot) -> Effect | None:
        marks = [seen.marked(seen.account.recomputed(), seen.check(current)) for seen in self.marks]
        return Effect("recompute", marks) if marks else None


@dataclass(frozen=True)
class Clear(Command):
    revisions: dict[str, str]  # by key
    reason: str = ""

    def effect(self, current: Snapshot) -> Effect | None:
        scale, origin = current.scale, Origin(current.version)
        keys = [key for key, revision in self.revisions.items() if _unchanged(current, key, revision)]
        marks = [Mark(key, "cleared", scale.ends, scale.step, origin, reason=self.reason) for key in keys]
        return Effect("clear", marks) if marks else None


@dataclass(frozen=True)
class CountAttempts(Command):
    """Make attempts count for their students. Each comes with the student's attempts that were seen."""

    attempts: dict[str, tuple[str, ...]]

    def effect(self, current: Snapshot) -> Effect | None:
        for key in self.attempts:
            current.attempts_with(key)
        chosen = _chosen(current, self.attempts.items())
        return Effect("attempt", options=chosen, subject=next(iter(self.attempts))) if chosen else None


@dataclass(frozen=True)
class SetScale(Command):
    """Marks keep their share of the scale: 7 of 10 is 70 of 100."""

    old: Scale
    new: Scale

    def effect(self, current: Snapshot) -> Effect | None:
        if current.scale not in (self.old, self.new) and current.marks.revisions:
            raise StaleEdit(f"The scale was changed to {current.scale} in another tab. Look, and try again.")
        if current.scale == self.new and current.option("scale"):
            return None
        return Effect("scale", self.turned(current), {"scale": asdict(self.new)})

    def turned(self, current: Snapshot) -> list[Mark]:
        """Saying which end is best changes no number that a person chose. The other marks turn with it."""
        if not current.scale.is_turned(self.new):
            return []
        marks = (mark for mark in map(current.marks.get, current.marks.revisions) if mark)
        return [mark.turned() for mark in marks if mark.keeps_number_on(self.new)]


@dataclass(frozen=True)
class Undo(Command):
    """It takes back only its author's own change. A mark that someone else has given since stays."""

    undoes: str  # the id of the author's latest command that stands

    def effect(self, current: Snapshot) -> Effect:
        last = current.marks.last_of(self.author)
        if last is None:
            raise InputError("There is nothing to undo.")
        if last.id != self.undoes:
            raise StaleEdit("Marks were changed in another tab, so nothing was undone. Look, and try again.")
        return Effect("undo", options=_restored(current, last), undoes=last.number)


def _restored(current: Snapshot, change: Change) -> Mapping[str, Any]:
    """The options as they were before a change, but for attempts that other graders have chosen since."""
    if change.is_latest or "chosen" not in change.restores:
        return change.restores
    students = (current.attempts_with(key) for key in change.keys if key in current.attempts.index)
    since = set(current.marks.table.index[current.marks.table["change"] > change.number])
    own = {key for attempts in students if since.isdisjoint(attempts) for key in attempts}
    others = [key for key in current.option("chosen", []) if key not in own]
    return {"chosen": [*others, *(key for key in change.restores["chosen"] or [] if key in own)]}
