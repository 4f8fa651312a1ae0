"""An exam: assignments with the same students, and each student's paper across them.

A paper is one row of an upload. It has a fingerprint of each answer, by which that answer is found in its
question's assignment, and the points that the file gave. A student's total is always that of one paper.
"""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.attempts import Keep
from rubricspace.files.listing import grouped
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.commands import MarkBlanks
from rubricspace.workspace.names import Names
from rubricspace.workspace.storage.database import Deleted, Records
from rubricspace.workspace.storage.questions import Question, is_worth, questions_of, save_questions

ANSWER, POINTS = "Fingerprint of {}", "Given for {}"  # a paper's columns, by the question's number
BLANK, NOT_DRAWN = "blank", "not drawn"  # in place of a fingerprint
KEEP = "keep"  # the option that says whether the first attempt counts, or the latest


def fingerprint(text: str, problem: str) -> str:
    """White space differs from one download to the next."""
    work = repr(("".join(text.split()), problem)).encode()
    return "x" + hashlib.blake2b(work, digest_size=8).hexdigest() if text.strip() or problem else BLANK


@dataclass(frozen=True)
class Paper:
    """One attempt at the whole exam."""

    key: str
    student: str
    attempt: int
    is_written: bool
    cells: Mapping[Any, str]

    def answer(self, question: Question) -> str:
        """A fingerprint, BLANK or NOT_DRAWN, or "" if its file did not have the question."""
        return self.cells.get(ANSWER.format(question.number), "")

    def points(self, question: Question) -> str:
        return self.cells.get(POINTS.format(question.number), "")


@dataclass(frozen=True)
class Exam:
    """A snapshot. After a change, open the exam again."""

    record: Assignment  # its title, its uploads, and its students with their papers
    questions: tuple[Question, ...]
    assignments: tuple[Assignment, ...]  # of the questions that have one

    @classmethod
    def read(cls, records: Records, open_: Callable[[Records], Assignment] = Assignment.latest) -> "Exam":
        with records.database.transaction(write=False) as connection:
            questions = tuple(questions_of(connection, records.assignment))
        if not questions:
            raise Deleted
        own = (open_(replace(records, assignment=each.assignment)) for each in questions if each.assignment)
        return cls(open_(records), questions, tuple(own))

    def latest(self) -> "Exam":
        return self.read(self.record.records)

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def title(self) -> str:
        return self.record.title

    @cached_property
    def marked_here(self) -> dict[Question, Assignment]:
        return dict(zip((each for each in self.questions if each.assignment), self.assignments, strict=True))

    @cached_property
    def counted(self) -> list[Question]:
        return [question for question in self.questions if question.counts]

    def worth(self, question: Question) -> float:
        own = self.marked_here.get(question)
        return question.worth or (own.scale.high if own else 0)

    @cached_property
    def names(self) -> Names:
        """Hidden while any question hides them."""
        return Names(self.record, any(Names(each).hidden for each in self.assignments))

    @cached_property
    def papers(self) -> dict[str, list[Paper]]:
        """By student, oldest first."""
        attempts, cells = self.record.attempts, self.record.attempt_columns.to_dict("index")
        rows = attempts[["id", "attempt", "text"]].itertuples(name=None)
        return grouped(
            (student.casefold(), Paper(key, student.casefold(), attempt, text != "", cells[key]))
            for key, student, attempt, text in rows
        )

    def key_of(self, student: str, question: Question) -> str | None:
        """The student's answer that counts in a question's assignment."""
        return self._counting.get(question, {}).get(student)

    def paper_of(self, student: str) -> Paper:
        """The paper that counts: one whose answers all count in their questions, if there is such a one."""
        papers = self.papers[student]
        if len(papers) == 1:
            return papers[0]
        return max(papers, key=lambda paper: (not self.at_odds(paper), self._preference(paper)))

    def at_odds(self, paper: Paper) -> dict[Question, str]:
        """Its answers' keys, in the questions where the answer of another paper counts instead."""
        others = [self._keys(other) for other in self.papers[paper.student] if other.key != paper.key]
        return {
            question: key
            for question, key in (self._keys(paper) if others else {}).items()
            if (counting := self.key_of(paper.student, question)) != key
            and any(other.get(question) == counting for other in others)
        }

    def is_overtaken(self, paper: Paper) -> bool:
        """Whether it counts only because it was marked before another came, which nobody has looked at."""
        papers = self.papers[paper.student]
        due = max(papers, key=self._turn)
        return due.key != paper.key and due.key not in self._chosen

    def choose(self, paper: Paper, *, by: str = "") -> None:
        """Make a paper count in every question, having seen the student's others."""
        self.record.choose_attempt(paper.key, by=by)
        for question, key in self._keys(paper).items():
            self.marked_here[question].choose_attempt(key, by=by)

    def keep_papers_whole(self, students: Iterable[str], *, by: str = "") -> None:
        """Left to itself, each question would count the attempt that is marked there, or is not blank."""
        several = (self.papers[each] for each in students if len(self.papers.get(each, ())) > 1)
        wanted = (self.at_odds(max(papers, key=self._preference)) for papers in several)
        for question, keys in grouped(pair for each in wanted for pair in each.items()).items():
            self.marked_here[question].choose_attempt(*keys, by=by)

    def change(self, seen: Question, **fields: Any) -> None:
        """Set a question's `worth`, `counts` or `zeros_count`. Only what differs from `seen` is written."""
        changes = {name: value for name, value in fields.items() if value != getattr(seen, name)}
        if (worth := changes.get("worth")) is not None and not is_worth(worth):
            raise InputError(f"{seen.label} cannot be worth {worth:g} points. Give it more than 0.")
        with self.record.records.edit() as connection:
            saved = (each for each in questions_of(connection, self.id) if each.number == seen.number)
            save_questions(connection, self.id, [replace(each, **changes) for each in saved])

    @cached_property
    def blanks(self) -> dict[Question, list[str]]:
        """The keys of the blank answers that have no mark. Work that came as a file only looks blank."""
        found = {}
        for question, own in self.marked_here.items():
            answers = own.answers.drop(own.marks.table.index, errors="ignore")
            is_blank = (answers["text"].str.strip() == "") & (answers["problem"] == "")
            if question.counts and not question.takes_files and is_blank.any():
                found[question] = answers.index[is_blank].tolist()
        return found

    def mark_blanks(self, *, by: str = "") -> None:
        for question, keys in self.blanks.items():
            self.marked_here[question].apply(MarkBlanks(tuple(keys), author=by))

    @cached_property
    def _counting(self) -> dict[Question, dict[str, str]]:
        return {
            question: dict(zip(own.answers["id"].str.casefold(), own.answers.index, strict=True))
            for question, own in self.marked_here.items()
        }

    @cached_property
    def _by_fingerprint(self) -> dict[Question, dict[tuple[str, str], str]]:
        """For students with several papers. Of equal answers, the one that counts or else is marked."""
        several = [student for student, papers in self.papers.items() if len(papers) > 1]
        found = {}
        for question, own in self.marked_here.items():
            attempts = own.attempts[own.attempts["id"].str.casefold().isin(several)]
            rank = 2 * attempts["counts"] + attempts.index.isin(own.marks.table.index)
            rows = attempts.loc[pd.Series(rank).sort_values(kind="stable").index, ["id", "text", "problem"]]
            found[question] = {
                (student.casefold(), fingerprint(text, problem)): key
                for key, student, text, problem in rows.itertuples(name=None)
            }
        return found

    def _keys(self, paper: Paper) -> dict[Question, str]:
        found = (
            (question, keys.get((paper.student, paper.answer(question))))
            for question, keys in self._by_fingerprint.items()
        )
        return {question: key for question, key in found if key and question.counts}

    @cached_property
    def _chosen(self) -> dict[str, int]:
        chosen: Sequence[str] = self.record.option("chosen", [])
        return {key: place for place, key in enumerate(chosen)}

    @cached_property
    def keep(self) -> Keep:
        return "first" if self.record.option(KEEP) == "first" else "latest"

    def _turn(self, paper: Paper) -> tuple[bool, int]:
        return paper.is_written, paper.attempt * (1 if self.keep == "latest" else -1)

    def _preference(self, paper: Paper) -> tuple[int, int, tuple[bool, int]]:
        """The teacher's choice, then the paper with the most marks, then the latest that is not empty."""
        marks = sum(key in self.marked_here[each].marks.grades for each, key in self._keys(paper).items())
        return self._chosen.get(paper.key, -1), marks, self._turn(paper)
