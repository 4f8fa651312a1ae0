"""Changes to an exam's students and files, which must reach every question."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rubricspace.files.listing import grouped
from rubricspace.workspace.exams.exam import Exam, fingerprint
from rubricspace.workspace.uploads import students
from rubricspace.workspace.uploads.removal import Removal


@dataclass(frozen=True)
class ExamRemoval:
    """What would go with the exam's upload number `upload`."""

    exam: Exam
    upload: int

    @cached_property
    def _parts(self) -> list[Removal]:
        """The exam's own record comes last, so that a removal that was cut short can be done again."""
        times = {each.time for each in self.exam.record.uploads.list() if each.number == self.upload}
        members = (*self.exam.assignments, self.exam.record)
        return [Removal(a, each.number) for a in members for each in a.uploads.list() if each.time in times]

    @property
    def papers(self) -> int:
        return sum(len(part.keys) for part in self._parts[-1:])

    @property
    def marks(self) -> int:
        return sum(len(part.marks) for part in self._parts)

    def carry_out(self, *, by: str = "") -> None:
        owners = [
            self.exam.record.attempts["id"][key].casefold() for part in self._parts[-1:] for key in part.keys
        ]
        for part in self._parts:
            part.check()
        for part in self._parts:
            part.carry_out()
        self.exam.latest().keep_papers_whole(set(owners), by=by)


def merge_students(exam: Exam, kept: str, other: str, *, by: str = "") -> None:
    """Make two students one, given a paper's key of each. The paper with the most marks counts."""
    exam = exam.latest()
    student, gone = (str(exam.record.attempts["id"][key]) for key in (kept, other))
    for member in (*exam.assignments, exam.record):
        ids = member.attempts["id"]
        member.uploads.regroup(dict.fromkeys(ids.index[ids.str.casefold() == gone.casefold()], student))
    exam.latest().keep_papers_whole([student.casefold()], by=by)


def split_student(exam: Exam, keys: Sequence[str], *, by: str = "") -> str:
    """Give some of one student's papers to a student of their own, and say that student's id."""
    exam = exam.latest()
    exam.record.attempts_with(keys[0])
    old = str(exam.record.attempts["id"][keys[0]]).casefold()
    papers, new = exam.papers[old], students.split_student(exam.record, keys)
    for question, own in exam.marked_here.items():
        rows = own.attempts[own.attempts["id"].str.casefold() == old][["text", "problem"]].itertuples(
            name=None
        )
        found = grouped((fingerprint(text, problem), key) for key, text, problem in rows)
        going, staying = (
            {p.answer(question) for p in papers if (p.key in keys) is go} for go in (True, False)
        )
        # Of an answer that both gave, the first copy stays.
        moved = [key for each in going for key in found.get(each, [])[each in staying :]]
        own.uploads.regroup(dict.fromkeys(moved, new))
    exam.latest().keep_papers_whole([old, new.casefold()], by=by)
    return new
