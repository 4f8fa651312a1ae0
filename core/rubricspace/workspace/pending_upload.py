"""A file's answers as they will be saved, so that the grader can check them first."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rubricspace.files import Columns, answers_from, names_of, set_aside, to_grades
from rubricspace.files.attempts import Keep
from rubricspace.files.lms.quiz import maximum_of, quiz_points
from rubricspace.files.students import student_keys, without_clashes
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.scale import MAX_MARK, Scale
from rubricspace.workspace.storage.uploads import Added, Roles

_NAME = "Student name"


@dataclass(frozen=True, eq=False)
class PendingUpload:
    """`table` is what `read_table` gave, and `columns` the grader's choice among its columns."""

    assignment: Assignment
    table: pd.DataFrame
    columns: Columns
    keep: Keep = "latest"

    @cached_property
    def answers(self) -> pd.DataFrame:
        answers = answers_from(self.table, self.columns)
        if self.columns.id:
            known = self.assignment.answers
            answers["id"] = without_clashes(
                answers["id"], self._names[answers.index], known["id"], known["name"]
            )
        return answers

    @cached_property
    def _names(self) -> pd.Series:
        return names_of(self.table, self.columns)

    @cached_property
    def _aside(self) -> pd.Series:
        return set_aside(self.answers, self.keep)

    @property
    def students(self) -> int:
        return int((self._aside == "").sum())

    @cached_property
    def grades(self) -> pd.Series:
        """The grade column as numbers."""
        title, rows = self.columns.grade, self.answers.index
        return pd.Series(to_grades(self.table[title][rows], title) if title else np.nan, rows)

    @cached_property
    def out_of(self) -> float | None:
        """The maximum that the file gives its grades."""
        stated = maximum_of(self.table, self.columns.grade) if self.columns.grade else None
        return stated if stated and 1 <= stated <= MAX_MARK else None

    @property
    def new_scale(self) -> Scale | None:
        """The first file's maximum becomes the highest mark, unless the teacher has chosen a scale."""
        a, high = self.assignment, self.out_of
        if high is None or high == a.scale.high or len(a.answers) or a.option("scale"):
            return None
        return Scale(0, high, 1 if high > 20 else 0.5 if high > 2 else 0.25)

    def preview(self) -> pd.DataFrame:
        shown = pd.DataFrame(
            {
                "Id": self.answers["id"],
                "Name": self._names,
                "Answer": self.answers["text"],
                "Grade": self.grades,
            }
        ).loc[self._aside.index[self._aside == ""]]
        unused = ["Name"] * (not self.columns.name) + ["Grade"] * bool(self.grades.isna().all())
        return shown.drop(columns=unused)

    def notes(self) -> pd.DataFrame:
        """Every row that is set aside, unreadable or blank, with the reason."""
        answers = self.answers
        cases = {
            "Set aside": self._aside,
            "Left unscored": answers["problem"],
            "Blank": (answers["text"] == "").map({True: "No answer was given.", False: ""}),
        }
        found = [reasons != "" for reasons in cases.values()]
        notes = pd.DataFrame({"Student": self._names[answers.index].replace("", None).fillna(answers["id"])})
        notes = notes.assign(
            What=np.select(found, list(cases), ""), Why=np.select(found, list(cases.values()), "")
        )
        return notes[notes["What"] != ""].sort_values(
            "What", key=lambda what: what != "Left unscored", kind="stable"
        )

    def save(self, filename: str, content: bytes) -> Added:
        a, columns = self.assignment, self.columns
        extra = quiz_points(self.table, columns)
        name = columns.name[0] if len(columns.name) == 1 and columns.name[0] in self.answers else None
        if columns.name and not name:
            extra, name = extra.assign(**{_NAME: self._names}), _NAME
        answers = self.answers.assign(**{title: extra[title] for title in extra.columns})
        roles = Roles(name, columns.grade, columns.raters, numbered=not (columns.id or columns.name))
        added = a.add_answers(answers, roles, filename, content)
        if scale := self.new_scale:
            a.set_scale(scale)
        if self.out_of:
            a.set_option("grades_out_of", self.out_of)
        return added

    def choose_attempts(self, saved: Assignment) -> None:
        """After `save`, make each first attempt count in place of the latest. Marked answers stay."""
        chosen = self.answers[(self._aside == "") & (set_aside(self.answers) != "")]
        wanted = set(zip(student_keys(chosen["id"]), chosen["text"], strict=True))
        students = student_keys(saved.attempts["id"])
        marked = set(students.reindex(saved.marks.confirmed.index))
        for key, student, text in zip(students.index, students, saved.attempts["text"], strict=True):
            if (student, text) in wanted and student not in marked:
                saved.choose_attempt(key)
