"""A file's answers as they will be saved, so that the grader can check them first."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypedDict, Unpack

import numpy as np
import pandas as pd

from rubricspace.files import (
    Columns,
    Source,
    answers_from,
    guess_columns,
    names_of,
    read_table,
    set_aside,
    to_grades,
)
from rubricspace.files.attempts import Keep
from rubricspace.files.labels import role_of
from rubricspace.files.lms.points import worth_of
from rubricspace.files.lms.questions import NOT_ASKED, choose_questions, own_column, own_question
from rubricspace.files.lms.quiz import quiz_points
from rubricspace.rubric.worksheet_wording import shared_wording, with_question_wording
from rubricspace.workspace.scale import MAX_MARK, Scale
from rubricspace.workspace.storage.arrival import Arrival, Status
from rubricspace.workspace.storage.uploads import Added, Roles

if TYPE_CHECKING:
    from rubricspace.workspace.assignment import Assignment

_NAME = "Student name"
_EARLIER_ANSWERS = 10  # that a very small upload is compared with, to find a worksheet's wording


class ReadOptions(TypedDict, total=False):
    """As for `read_answers`."""

    id_column: str | None
    text_column: str | None
    encoding: str | None
    questions: Sequence[str]


def roles_of(answers: pd.DataFrame) -> Roles:
    """Of a table from `read_answers`, only the column of whole names is taken without being asked for."""
    return Roles(next((title for title in answers.columns if role_of(str(title)) == "name"), None))


def with_name_column(
    answers: pd.DataFrame, columns: Columns, names: pd.Series
) -> tuple[pd.DataFrame, str | None]:
    """The answers with the whole names in one column, and its title, if the file has names."""
    if not columns.name or (len(columns.name) == 1 and columns.name[0] in answers):
        return answers, next(iter(columns.name), None)
    return answers.assign(**{_NAME: names}), _NAME


@dataclass(frozen=True, eq=False)
class PendingUpload:
    """`table` is what `read_table` gave. The rest are the grader's choices."""

    assignment: "Assignment"
    table: pd.DataFrame
    columns: Columns
    keep: Keep = "latest"
    same_students: bool | None = None
    decided: Mapping[int, str | None] = field(default_factory=dict)  # as for `who_is_who`
    questions: tuple[str, ...] = ()  # those that the rubric is for, where students drew different ones

    @classmethod
    def read(
        cls,
        assignment: "Assignment",
        source: Source,
        same_students: bool | None,
        **options: Unpack[ReadOptions],
    ) -> "PendingUpload":
        """With every choice guessed."""
        id_column, text_column = options.get("id_column"), options.get("text_column")
        table = read_table(
            source, encoding=options.get("encoding"), id_column=id_column, text_column=text_column
        )
        text_column = text_column or own_column(table, assignment.rubric)
        columns = guess_columns(table, id_column=id_column, text_column=text_column)
        questions = choose_questions(table, columns.text, assignment.rubric, options.get("questions", ()))
        return cls(assignment, table, columns, same_students=same_students, questions=tuple(questions))

    @cached_property
    def _table(self) -> pd.DataFrame:
        return own_question(self.table, self.columns.text, self.questions)

    @cached_property
    def answers(self) -> pd.DataFrame:
        return answers_from(self._table, self.columns)

    @cached_property
    def arrival(self) -> Arrival:
        columns = self.columns
        extra = quiz_points(self._table, columns)
        answers = self.answers.assign(**{title: extra[title] for title in extra.columns})
        answers, name = with_name_column(answers, columns, self._names)
        roles = Roles(name, columns.grade, columns.raters, numbered=not (columns.id or columns.name))
        roles = self.assignment.with_axis_columns(roles, answers)
        return self.assignment.uploads.arrival(answers, roles, self.same_students, self.decided)

    @cached_property
    def _names(self) -> pd.Series:
        return names_of(self.table, self.columns)[self.answers.index]

    @cached_property
    def _identified(self) -> pd.DataFrame:
        """The answers that will be saved, under the ids that they will have, with their keys."""
        rows = sorted(
            (row.entry.position, row.student, row.key)
            for own in self.arrival.students.values()
            for row in own
        )
        positions, students, keys = (list(each) for each in zip(*rows, strict=True)) if rows else ([], [], [])
        answers = self.answers.iloc[positions]
        return answers.assign(id=pd.Series(students, answers.index, "str")).set_index(
            pd.Index(keys), append=True
        )

    @cached_property
    def _aside(self) -> pd.Series:
        return set_aside(self._identified, self.keep)

    @property
    def has_attempts(self) -> bool:
        """Whether the file itself holds several attempts of one student."""
        return bool((self._aside != "").any())

    @cached_property
    def statuses(self) -> dict[str, Status]:
        """By student."""
        return {student: self.arrival.status(student) for student in self.arrival.students}

    @property
    def counts(self) -> Counter[Status]:
        return Counter(self.statuses.values())

    @cached_property
    def grades(self) -> pd.Series:
        """The grade column as numbers."""
        title, rows = self.columns.grade, self.answers.index
        return pd.Series(to_grades(self._table[title][rows], title) if title else np.nan, rows)

    @cached_property
    def out_of(self) -> float | None:
        """The maximum that the file gives its grades."""
        text, grade = self.columns.text or "", self.columns.grade
        stated = worth_of(self._table, text, grade) if grade else None
        return stated if stated and 1 <= stated <= MAX_MARK else None

    @property
    def new_scale(self) -> Scale | None:
        """The first file's maximum becomes the highest mark, unless the teacher has chosen a scale."""
        a, high = self.assignment, self.out_of
        if high is None or self.arrival.roster.uploads or a.option("scale") or high == a.scale.high:
            return None
        return Scale.out_of(high)

    @cached_property
    def wording(self) -> str:
        """A worksheet's wording that the answers share, and that the rubric's question lacks."""
        texts = self._identified["text"][self._aside == ""].tolist()
        if len(texts) < 3:
            recent = (
                each for upload in self.arrival.roster.uploads[-_EARLIER_ANSWERS:] for each in upload.listings
            )
            others = {e.student: e.text for each in recent for e in each.entries[:_EARLIER_ANSWERS]}
            texts += [text for student, text in others.items() if student not in self.arrival.students]
        return shared_wording(texts, self.assignment.rubric)

    def preview(self) -> pd.DataFrame:
        """A row for each student. Beside earlier uploads, those who need a look come first."""
        counted = self._identified[self._aside == ""].droplevel(1)
        status = counted["id"].map(self.statuses)
        shown = pd.DataFrame(
            {
                "Who": status,
                "Id": counted["id"].mask(status == Status.UNSURE, self.answers["id"]),
                "Name": self._names,
                "Answer": counted["text"],
                "Grade": self.grades,
            }
        ).loc[status.map(list(Status).index).sort_values(kind="stable").index]
        unused = {
            "Who": not self.arrival.roster.uploads,
            "Name": not self.columns.name,
            "Grade": self.grades.isna().all(),
        }
        return shown.astype({"Who": "str"}).drop(columns=[title for title in unused if unused[title]])

    def notes(self) -> pd.DataFrame:
        """Every row that is not scored or is blank, with the reason. Work that was not read comes first."""
        answers = self.answers
        in_group = pd.Series(np.isin(np.arange(len(answers)), list(self.arrival.in_groups)), answers.index)
        cases = {
            "In a group": in_group.map({True: "The group's submission is their answer.", False: ""}),
            "Set aside": self._aside.droplevel(1).reindex(answers.index, fill_value=""),
            "Not asked": answers["problem"].where(answers["problem"] == NOT_ASKED, ""),
            "Left unscored": answers["problem"],
            "Blank": (answers["text"] == "").map({True: "No answer was given.", False: ""}),
        }
        found = [reasons != "" for reasons in cases.values()]
        notes = pd.DataFrame({"Student": self._names.replace("", None).fillna(answers["id"])})
        notes = notes.assign(
            What=np.select(found, list(cases), ""), Why=np.select(found, list(cases.values()), "")
        )
        return notes[notes["What"] != ""].sort_values(
            "What", key=lambda what: what != "Left unscored", kind="stable"
        )

    def save(self, filename: str, content: bytes, *, with_wording: bool = True, by: str = "") -> Added:
        a, scale = self.assignment, self.new_scale
        wording = self.wording if with_wording else ""
        added = a.uploads.save(self.arrival, filename, content)
        if scale:
            a.set_scale(scale, by=by)
        if self.out_of:
            a.set_option("grades_out_of", self.out_of)
        if wording:
            version = max(a.history)
            rubric = a.rubric_at(version)
            if wording not in rubric.question:
                a.save_rubric(with_question_wording(rubric, wording), version)
        return added

    def choose_attempts(self, saved: "Assignment", *, by: str = "") -> None:
        """After `save`, make each first attempt count in place of the latest. Marked answers stay."""
        firsts = self._identified[(self._aside == "") & (set_aside(self._identified) != "")]
        marked = set(saved.attempts["id"].reindex(saved.marks.table.index))
        rows = zip(firsts.index, firsts["id"], strict=True)
        saved.choose_attempt(*(key for (_, key), student in rows if student not in marked), by=by)
