"""Each student's total in an exam: the sum of their questions' points, or the reason why there is none."""

import math
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache

import pandas as pd

from rubricspace.files.lms.quiz_question import sure_points
from rubricspace.files.students import Person
from rubricspace.files.tables.grades import to_number
from rubricspace.grading.exports import Exports, participant_of
from rubricspace.grading.lines import leaves_out_verdicts
from rubricspace.reports.feedback import ExamFeedback, ExamPart, ExamSheet
from rubricspace.reports.writeback import Marked
from rubricspace.workspace.exams.exam import BLANK, NOT_DRAWN, Exam, Paper
from rubricspace.workspace.storage.questions import Question


class State(StrEnum):
    """Of one student's question. The last four hold their total back, and read as the reason."""

    MARKED = "marked"
    CARRIED = "points from the file"
    NOT_ASKED = "not asked"
    UNMARKED = "no mark yet"
    UNGRADED = "no points in the file"
    ABSENT = "not in their file"
    OTHER_ATTEMPT = "another attempt counts"


@dataclass(frozen=True)
class Part:
    question: Question
    state: State
    worth: float
    points: float | None = None
    key: str | None = None  # of the answer, in the question's assignment

    @property
    def is_open(self) -> bool:
        return self.points is None and self.state is not State.NOT_ASKED


@dataclass(frozen=True)
class Total:
    key: str  # the student's, in the exam's record
    person: Person
    paper: Paper
    parts: tuple[Part, ...]

    @cached_property
    def points(self) -> float | None:
        """The parts are rounded already, so that a student who adds them up gets this."""
        if self.why_none:
            return None
        return round(sum(part.points or 0 for part in self.parts), 2)

    @property
    def out_of(self) -> float:
        return round(sum(part.worth for part in self.parts if part.state is not State.NOT_ASKED), 2)

    @cached_property
    def why_none(self) -> str:
        """As in "Questions 2, 5: no mark yet"."""
        if all(part.state is State.NOT_ASKED for part in self.parts):
            return "Was given none of the questions"
        numbers: dict[State, list[str]] = {}
        for part in (part for part in self.parts if part.is_open):
            numbers.setdefault(part.state, []).append(str(part.question.number))
        return "; ".join(
            f"Question{'s' * (len(each) > 1)} {', '.join(each)}: {state}" for state, each in numbers.items()
        )


@dataclass(frozen=True)
class Totals:
    exam: Exam

    @cached_property
    def students(self) -> list[Total]:
        exam, ids = self.exam, self.exam.record.answers["id"].to_dict()
        papers = {str(key): exam.paper_of(student.casefold()) for key, student in ids.items()}
        return [
            Total(key, exam.record.people[key], paper, self._parts(paper)) for key, paper in papers.items()
        ]

    @cached_property
    def out_of(self) -> float:
        """What most students' questions are worth together."""
        sums = Counter(self._asked_worth(papers[-1]) for papers in self.exam.papers.values())
        return max(sums, key=lambda each: (sums[each], each), default=sum(self._worths.values()))

    @cached_property
    def ready(self) -> list[Total]:
        return [each for each in self.students if each.points is not None]

    @cached_property
    def overtaken(self) -> list[Total]:
        return [each for each in self.students if self.exam.is_overtaken(each.paper)]

    @cached_property
    def progress(self) -> dict[Question, tuple[int, int]]:
        """For each question that counts, how many students have its points, and how many need them."""
        done, needed = Counter[int](), Counter[int]()
        for part in (part for each in self.students for part in each.parts):
            done[part.question.number] += part.points is not None
            needed[part.question.number] += part.state is not State.NOT_ASKED
        return {question: (done[question.number], needed[question.number]) for question in self.exam.counted}

    def next_to_mark(self, assignment: str) -> Question | None:
        """The first question after this assignment's that still needs marks, or else the first before it."""
        here = next(each.number for each in self.exam.questions if each.assignment == assignment)
        waiting = (
            part.question
            for each in self.students
            for part in each.parts
            if part.state is State.UNMARKED and part.question.number != here
        )
        return min(waiting, key=lambda each: (each.number < here, each.number), default=None)

    def doubtful_zeros(self, question: Question) -> int:
        """How many of the file's zeros stand beside an answer, and so may not be grades."""
        papers = (each.paper for each in self.students)
        return sum(
            to_number(paper.points(question)) == 0
            and (question.takes_files or paper.answer(question) != BLANK)
            for paper in papers
        )

    def table(self) -> pd.DataFrame:
        """A row a student, by key. A question that a student was not asked is empty, and adds nothing."""
        students, keys = self.students, [each.key for each in self.students]
        sums = {
            "total": pd.Series([each.points for each in students], keys, float),
            "out_of": pd.Series([each.out_of for each in students], keys, float),
        }
        points = {
            question.label: pd.Series([each.parts[place].points for each in students], keys, float)
            for place, question in enumerate(self.exam.counted)
        }
        return self.exam.record.answers[["id", "name"]].assign(
            **sums,
            **points,
            why_no_total=[each.why_none for each in students],
            attempt=[each.paper.attempt for each in students],
            comment=[self._comment(each) for each in students],
        )

    def marked(self, out_of: float) -> dict[str, Marked]:
        """Each student for a gradebook column, all of which `out_of` points earn."""
        return {
            each.key: Marked(
                each.person,
                None if each.points is None else each.points / out_of,
                self._comment(each),
                why_none=each.why_none,
            )
            for each in self.students
        }

    @cached_property
    def feedback(self) -> ExamFeedback:
        """One sheet for each student who has a total."""
        exports = {question: Exports(own) for question, own in self.exam.marked_here.items()}
        ids = self.exam.record.answers["id"].to_dict()

        def shown(part: Part) -> ExamPart:
            assert part.points is not None
            own = exports[part.question].feedback_for([part.key]) if part.key else None
            wording = self.exam.marked_here[part.question].rubric.question if own else str(part.question)
            return ExamPart(part.question.number, wording, part.points, part.worth, own)

        sheets = [
            ExamSheet(
                ids[each.key], each.person.name, participant_of(each.person), each.points or 0, each.out_of,
                [shown(part) for part in each.parts if part.state is not State.NOT_ASKED],
            )
            for each in self.ready
        ]  # fmt: skip
        languages = Counter(own.rubric.language for own in self.exam.assignments)
        return ExamFeedback(self.exam.title, languages.most_common(1)[0][0], sheets)

    @property
    def partial_sheets(self) -> int:
        """How many of the sheets leave out verdicts on some question."""

        def is_partial(part: Part) -> bool:
            if not part.key:
                return False
            own = self.exam.marked_here[part.question]
            mark = own.marks.get(part.key)
            return mark is not None and leaves_out_verdicts(own.account(part.key), mark.basis.notes)

        return sum(any(map(is_partial, each.parts)) for each in self.ready)

    def _parts(self, paper: Paper) -> tuple[Part, ...]:
        at_odds = self.exam.at_odds(paper)
        return tuple(self._part(paper, question, question in at_odds) for question in self.exam.counted)

    def _part(self, paper: Paper, question: Question, is_at_odds: bool) -> Part:
        answer, worth = paper.answer(question), self._worths[question]
        if answer in ("", NOT_DRAWN):
            # A late file may lack a question because nobody in it drew that one, or by mistake.
            is_short = not answer and self._asked_worth(paper) < self.out_of
            return Part(question, State.ABSENT if is_short else State.NOT_ASKED, worth)
        if not question.assignment:
            is_blank = answer == BLANK and not question.takes_files
            points = sure_points(
                to_number(paper.points(question)), is_blank=is_blank, zeros_count=question.zeros_count
            )
            if math.isnan(points):
                return Part(question, State.UNGRADED, worth)
            return Part(question, State.CARRIED, worth, _rounded(points))
        key = self.exam.key_of(paper.student, question)
        if key is None or is_at_odds:
            return Part(question, State.OTHER_ATTEMPT if key else State.ABSENT, worth, key=key)
        share = self._shares[question].get(key)
        if share is None:
            return Part(question, State.UNMARKED, worth, key=key)
        return Part(question, State.MARKED, worth, _rounded(share * worth), key)

    def _asked_worth(self, paper: Paper) -> float:
        asked = (worth for each, worth in self._worths.items() if paper.answer(each) not in ("", NOT_DRAWN))
        return round(sum(asked), 2)

    def _comment(self, total: Total) -> str:
        own = ((part, self._comments[part.question].get(part.key)) for part in total.parts if part.key)
        return "\n".join(f"{part.question.number}. {comment}" for part, comment in own if comment)

    @cached_property
    def _worths(self) -> dict[Question, float]:
        return {question: self.exam.worth(question) for question in self.exam.counted}

    @cached_property
    def _shares(self) -> dict[Question, dict[object, float]]:
        return {
            question: dict(Exports(own).shares(self.exam.worth(question), in_sum=True).dropna().items())
            for question, own in self.exam.marked_here.items()
        }

    @cached_property
    def _comments(self) -> dict[Question, dict[object, str]]:
        return {each: dict(own.marks.table["comment"].items()) for each, own in self.exam.marked_here.items()}


@lru_cache(maxsize=2)
def totals_of(exam: Exam) -> Totals:
    return Totals(exam)


def _rounded(points: float) -> float:
    return round(points + 1e-9, 2)
