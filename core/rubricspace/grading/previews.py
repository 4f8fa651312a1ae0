"""Which marks an action would change, to be shown before it is taken."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import pandas as pd

from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.commands import Recompute, SetScale
from rubricspace.workspace.names import Names
from rubricspace.workspace.scale import Scale

_DECLINED = "marks_kept_for"  # the weighting for which the teacher chose not to recompute


@dataclass(frozen=True)
class Outdated:
    """The marks that their verdicts no longer make, since the rubric's criteria or points were edited."""

    assignment: Assignment
    fit: Assignment

    @cached_property
    def keys(self) -> list[str]:
        a, weighting = self.assignment, self.fit.blank_account.weighting
        if not weighting or a.option(_DECLINED) == weighting:
            return []
        known = _known(a.id, a.version, a.scale)
        read = self.fit.answers.index[~self.fit.is_unread]  # a new idea has no verdict before that
        keys = a.marks.not_weighted(weighting).intersection(read, sort=False).tolist()
        for key in keys:
            if (mark := (key, a.marks.revisions[key])) not in known:
                known[mark] = a.account(key, self.fit).has("earlier")
        return [key for key in keys if known[key, a.marks.revisions[key]]]

    @cached_property
    def command(self) -> Recompute:
        return Recompute(tuple(self.assignment.seen(key, self.fit) for key in self.keys))

    def preview(self) -> pd.DataFrame:
        marks = self.command.marks
        now, then = [each.account.mark for each in marks], [each.account.recomputed().mark for each in marks]
        return _moves(
            self.assignment, pd.DataFrame({"Now": now, "Becomes": then}, [each.key for each in marks])
        )

    def decline(self) -> None:
        self.assignment.set_option(_DECLINED, self.fit.blank_account.weighting)


@lru_cache(maxsize=2)
def _known(_assignment: str, _version: int, _scale: Scale) -> dict[tuple[str, str], bool]:
    """By key and revision, whether a mark is outdated: a new mark changes that for no other."""
    return {}


def scale_preview(assignment: Assignment, new: Scale) -> pd.DataFrame:
    """Every mark on the present scale and on a new one. Empty if each would only be said in other numbers."""
    marks, keys = (
        assignment.marks,
        assignment.answers.index.intersection(assignment.marks.table.index, sort=False),
    )
    after = replace(marks, scale=new).table["grade"].copy()
    turned = SetScale(assignment.scale, new).turned(assignment)
    after[[mark.key for mark in turned]] = [mark.grade for mark in turned]
    table = pd.DataFrame({"Now": marks.table["grade"], "Becomes": after}).loc[keys]
    if assignment.scale.is_turned(new):
        return _moves(assignment, table[table["Now"] != table["Becomes"]])
    rounded = (new.share_of(table["Becomes"]) - marks.table["share"][keys]).abs() > 1e-6
    return _moves(assignment, table if rounded.any() else table[:0])


def adoption_preview(assignment: Assignment) -> pd.DataFrame:
    """The accepted marks that the uploads' grades would change."""
    both = {"Now": assignment.marks.table["grade"], "In the file": assignment.adoptable()["grade"]}
    table = pd.DataFrame(both).dropna()
    return _moves(assignment, table[table["Now"] != table["In the file"]])


def _moves(assignment: Assignment, table: pd.DataFrame) -> pd.DataFrame:
    labels = Names(assignment).labels
    return labels[labels.index.isin(table.index)].to_frame("Student").join(table)
