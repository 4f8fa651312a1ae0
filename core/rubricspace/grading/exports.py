"""What leaves an assignment. A proposal leaves only once a person has confirmed or accepted it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np
import pandas as pd

from rubricspace.files.lms.file_names import MOODLE
from rubricspace.files.lms.questions import NOT_ASKED
from rubricspace.files.lms.quiz import OTHER, POSSIBLE, UNGRADED, WORTH
from rubricspace.files.students import Person, participant_number
from rubricspace.files.tables.grades import to_number
from rubricspace.grading.evidence import earning_sentences
from rubricspace.grading.lines import leaves_out_verdicts, lines_to_tell, reason_of, verdicts_stand
from rubricspace.reports.advice import passages
from rubricspace.reports.class_report import class_report
from rubricspace.reports.class_summary import summarise_class
from rubricspace.reports.feedback import Feedback, Item, Sheet
from rubricspace.reports.writeback import Marked
from rubricspace.scoring import Scorer
from rubricspace.workspace.account import Account
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.names import Names

_COLUMNS = {"idea": "axis:{}", "detail": "detail", "hand": "by_hand:{}", "misconception": "misconception:{}"}


@dataclass(frozen=True)
class Exports:
    """All of it works for an assignment that was marked by hand, without a rubric."""

    assignment: Assignment

    @cached_property
    def marks(self) -> pd.DataFrame:
        """The assignment's marks, by key, with an empty row for each student who has none."""
        return self.assignment.marks.table.reindex(self.assignment.answers.index)

    @cached_property
    def not_asked(self) -> "pd.Series[bool]":
        """By key, who drew another question and so needs no mark."""
        return (self.assignment.answers["problem"] == NOT_ASKED) & self.marks["grade"].isna()

    def outline(self) -> pd.DataFrame:
        """A row a student, with their mark and where it came from."""
        a, marks = self.assignment, self.marks
        return a.answers[["id", "name"]].assign(
            mark=marks["grade"],
            out_of=a.scale.high,
            status=marks["status"].fillna("unmarked").mask(self.not_asked, "not asked"),
            proposal=marks["proposal"],
            rubric_version=marks["rubric_version"].astype("Int64"),
            method=marks["method"],
            scoring=marks["scoring"],
            comment=marks["comment"].fillna(""),
        )

    def table(self) -> pd.DataFrame:
        """The outline with each mark's account. docs/files.md describes the columns."""
        a = self.assignment
        points = account_table(a, self.marks.index[self.marks["grade"].notna()])
        notes = a.answers[["problem", "attempt", "attempts"]].assign(problem=a.problems)
        return pd.concat([self.outline(), points, self._scores["flags"], notes], axis="columns")

    @cached_property
    def feedback(self) -> Feedback:
        """A sheet for each student who has a mark."""
        return self.feedback_for(self.marks.index[self.marks["grade"].notna()])

    def feedback_for(self, keys: Iterable[str]) -> Feedback:
        a = self.assignment
        sheets = [self._sheet(key, *self._answers[key]) for key in keys]
        high = None if a.scale.lowest_is_best else a.scale.high
        return Feedback(
            a.title, a.rubric.language, high, a.rubric.best_of, sheets, is_assisted=bool(self._scorer)
        )

    @cached_property
    def _answers(self) -> dict[str, list[str]]:
        answers = self.assignment.answers
        return dict(zip(answers.index, answers[["id", "name", "text"]].to_numpy().tolist(), strict=True))

    def _sheet(self, key: str, student: str, name: str, text: str) -> Sheet:
        """It shows a verdict only if a person gave it, or if all that it shows adds up to the mark."""
        a, scorer = self.assignment, self._scorer
        account, mark = a.account(key), a.marks.get(key)
        assert mark and account.mark is not None
        stand, reread = verdicts_stand(account, mark.basis.notes), passages(scorer) if scorer else {}
        items = [
            Item(
                v.id,
                v.name,
                v.kind,
                v.share or 0,
                v.worth,
                self._hints.get(v.id, ""),
                reread.get(v.id, ""),
                a.rubric.levels_of(v.id),
            )
            for v in account.verdicts
            if stand or v.own
        ]
        is_partial = leaves_out_verdicts(account, mark.basis.notes)
        lines = lines_to_tell(account, mark.basis.notes)
        reasons = [(reason_of(line, a.rubric.language), line.points) for line in lines]
        total = sum(each.points for each in account.verdicts) + sum(line.points for line in lines)
        points, participant = (max(total, 0), account.full), participant_of(a.people[key])
        told = (account.mark, mark.comment, mark.basis.notes)
        earning = partial(earning_sentences, a, key, mark.basis) if scorer and items else dict
        return Sheet(student, name, participant, text, *told, items, is_partial, reasons, points, earning)

    @cached_property
    def _hints(self) -> dict[str, str]:
        return {axis.id: axis.hint for axis in self.assignment.rubric.criteria}

    def report(self, *, with_students: bool) -> str:
        """While names are hidden, the students go by their numbers."""
        a, names, table = self.assignment, Names(self.assignment), self.outline()
        summary = (
            summarise_class(self._scorer, self._scores, a.shares, a.marks.judged) if self._scorer else None
        )
        if names.hidden:
            table = table.assign(id="", name=names.labels).loc[names.labels.index]
        return class_report(a.title, a.scale.ends, table, summary, with_students=with_students)

    def shares(self, maximum: float | None = None, *, in_sum: bool = False) -> "pd.Series[float]":
        """By key, the share of a column's points that each mark earns: the worst none, and the best all.

        Where the column's `maximum` is the scale's own highest mark, marks go out as they are. But `in_sum`
        with other questions' points, more must be better.
        """
        scale = self.assignment.scale
        as_they_are = maximum == scale.high and scale.low >= 0 and not (in_sum and scale.lowest_is_best)
        return self.marks["grade"] / scale.high if as_they_are else self.marks["share"]

    def marked(self, maximum: float | None = None, *, in_sum: bool = False) -> dict[str, Marked]:
        """Each student for a gradebook column."""
        a, comments = self.assignment, self.marks["comment"].fillna("").tolist()
        cells = a.columns.reindex(columns=[OTHER])[OTHER].tolist()
        others = [None if cell == UNGRADED else float(np.nan_to_num(to_number(cell))) for cell in cells]
        whys = self.not_asked.map({True: "Was not given this question", False: "No mark yet"})
        shares = self.shares(maximum, in_sum=in_sum).tolist()
        rows = zip(a.people.items(), shares, comments, others, whys, strict=True)
        return {
            key: Marked(person, None if np.isnan(share) else share, comment, other, why)
            for (key, person), share, comment, other, why in rows
        }

    @property
    def quiz(self) -> tuple[float | None, float | None] | None:
        """If the answers came from a quiz with other questions: what this one and the whole are worth."""
        if OTHER not in self.assignment.columns:
            return None
        worth, possible = (self._numbers(title).max() for title in (WORTH, POSSIBLE))
        return (float(worth) if worth > 0 else None), (float(possible) if possible > 0 else None)

    def _numbers(self, title: str) -> "pd.Series[float]":
        return self.assignment.columns.reindex(columns=[title])[title].map(to_number).astype(float)

    @cached_property
    def _scorer(self) -> Scorer | None:
        return None if self.assignment.problem else self.assignment.idea_scorer

    @cached_property
    def _scores(self) -> pd.DataFrame:
        a = self.assignment
        return pd.DataFrame({"flags": ""}, a.answers.index) if a.problem else a.idea_scores


def account_table(assignment: Assignment, keys: pd.Index) -> pd.DataFrame:
    """By key, the account of each answer's mark, or else of its proposal, all in the rubric's points."""
    titles = [_COLUMNS[v.kind].format(v.name) for v in assignment.blank_account.verdicts]
    if not titles:
        return pd.DataFrame(index=assignment.answers.index)
    rows = [_account_row(assignment.account(key)) for key in keys]
    table = pd.DataFrame(rows, keys, [*titles, "adjustment", "points", "full_points", "adjusted_for"])
    return table.round(4).reindex(assignment.answers.index)


def _account_row(account: Account) -> list[float | str]:
    points = [np.nan if verdict.share is None else verdict.points for verdict in account.verdicts]
    sums = [sum(line.points for line in account.lines), account.total]
    reasons = "; ".join(f"{line.name} ({round(line.points, 2):+g})" for line in account.lines)
    return [
        *points,
        *(round(each, 4) + 0.0 if account.is_read else np.nan for each in sums),
        account.full,
        reasons,
    ]


@lru_cache(maxsize=1)
def exports_of(assignment: Assignment) -> Exports:
    return Exports(assignment)


def participant_of(person: Person) -> str:
    """The number that Moodle's zip or worksheet gave the student. A username like "student12" is none."""
    if person.system == MOODLE:
        return person.ids[0]
    worksheet = (each for each in person.ids if not each.isalnum() and participant_number(each) != each)
    return participant_number(next(worksheet, ""))
