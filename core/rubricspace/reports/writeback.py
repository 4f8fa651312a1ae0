"""Which cells of a gradebook the marks would change, and why the others stay."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from rubricspace.errors import InputError
from rubricspace.files.documents.cell_text import plain_text
from rubricspace.files.labels import is_label
from rubricspace.files.lms.file_names import CANVAS_ANONYMOUS, MOODLE
from rubricspace.files.lms.gradebook import UNDER_ANOTHER_NAME, Gradebook, Pairs
from rubricspace.files.students import Person, loose_id, participant_number
from rubricspace.files.tables.grades import to_number

_EXCUSED = ("EX", "EXEMPT")


@dataclass(frozen=True)
class Marked:
    """A student of the assignment. `share` is the mark over the highest mark, or None without a mark."""

    person: Person
    share: float | None
    comment: str = ""
    other_points: float | None = 0  # earned in the quiz's other questions: None while one is not graded
    why_none: str = "No mark yet"


@dataclass(frozen=True)
class Choices:
    """`quiz` is what this answer is worth and what the whole quiz is, if other points are to be added."""

    target: str
    maximum: float
    quiz: tuple[float, float] | None = None
    replace_marks: bool = False
    replace_excused: bool = False
    replace_feedback: bool = False

    def __post_init__(self) -> None:
        if self.maximum <= 0 or (self.quiz and not 0 < self.quiz[0] <= self.quiz[1]):
            raise InputError("Points must be above 0, and a question cannot be worth more than its quiz.")

    def points(self, share: float, other_points: float) -> float:
        if self.quiz:
            share = (share * self.quiz[0] + other_points) / self.quiz[1]
        return round(min(max(share, 0), 1) * self.maximum + 1e-9, 2)


@dataclass
class Plan:
    """The cells to write, and lists for the grader to check first."""

    book: Gradebook
    choices: Choices
    cells: dict[tuple[int, str], str] = field(default_factory=dict)
    changes: list[dict[str, str]] = field(default_factory=list)
    kept: list[dict[str, str]] = field(default_factory=list)
    unmatched: list[dict[str, str]] = field(default_factory=list)
    conflicts: set[str] = field(default_factory=set)  # of "marks", "excused" and "feedback"
    warning: str = ""

    def content(self) -> bytes:
        return self.book.filled_in(self.cells)

    def enter(self, row: int, theirs: Person, marked: Marked, way: str, *, locked: bool) -> None:
        target, student = self.choices.target, str(theirs)
        before = self.book.cell(row, target)
        is_waiting = self.choices.quiz and marked.other_points is None
        if marked.share is None or locked or is_waiting:
            why = (
                marked.why_none if marked.share is None else "Another question of the quiz has no points yet"
            )
            why = "The gradebook does not allow a change" if locked else why
            self.kept.append({"Student": student, "Column": target, "Stays": before, "Why": why})
            return
        points = self.choices.points(marked.share, marked.other_points or 0)
        kind = "excused" if before.upper() in _EXCUSED else "marks"
        is_there = abs(to_number(before) - points) < 0.005
        if not is_there and not self._write(row, target, self.book.number(points), kind, student, way):
            return  # a comment belongs with its mark
        feedback = self.book.feedback
        if marked.comment and feedback:
            comment = self.book.comment(marked.comment)
            if plain_text(self.book.cell(row, feedback)).split() != marked.comment.split():
                self._write(row, feedback, comment, "feedback", student, way)

    def _write(self, row: int, title: str, after: str, kind: str, student: str, way: str) -> bool:
        before, cell = self.book.cell(row, title), {"Student": student, "Column": title}
        if not self.book.is_empty(before):
            self.conflicts.add(kind)
            if not getattr(self.choices, f"replace_{kind}"):
                why = "Excused" if kind == "excused" else f"Already filled in; would be {plain_text(after)}"
                self.kept.append(cell | {"Stays": plain_text(before), "Why": why})
                return False
        self.cells[row, title] = after
        self.changes.append(
            cell | {"Now": plain_text(before), "Becomes": plain_text(after), "Matched by": way}
        )
        return True


def plan(book: Gradebook, marks: Mapping[str, Marked], choices: Choices) -> Plan:
    book.check(choices.target)
    ours = {key: marked.person for key, marked in marks.items()}
    pairs = book.match(ours)
    result, locked = Plan(book, choices, warning=_warning(book, ours, pairs)), book.locked(choices.target)
    matched = {key for key, _ in pairs.values()}
    owners = Counter(loose_id(person.ids[0]) for person in ours.values() if person.ids)
    for key, person in ours.items():
        if key not in matched:
            is_shared = person.ids and owners[loose_id(person.ids[0])] > 1
            why = (
                "Another student here has the same id"
                if is_shared
                else "Has an answer, but is not in the gradebook"
            )
            result.unmatched.append(_unmatched(person, why))
    for row, person in book.people.items():
        if row in pairs:
            key, way = pairs[row]
            result.enter(row, person, marks[key], way, locked=row in locked)
        else:
            result.unmatched.append(_unmatched(person, "Is in the gradebook, but has no answer here"))
    return result


def _warning(book: Gradebook, ours: Mapping[str, Person], pairs: Pairs) -> str:
    if not pairs and any(person.system == CANVAS_ANONYMOUS for person in ours.values()):
        return (
            "These submissions were downloaded anonymously, and the gradebook does not have their codes. "
            "Enter the marks in SpeedGrader. Or turn anonymous grading off and add the new download here: "
            "each answer is recognised by its text, and keeps its mark."
        )
    is_numbered = book.kind == MOODLE and any(_participant(person) for person in ours.values())
    if (
        is_numbered
        and pairs
        and not any(
            way == "group" or _participant(ours[key]) == _participant(book.people[row])
            for row, (key, way) in pairs.items()
        )
    ):
        return (
            "The Participant numbers in this worksheet are not those that the answers came with. Moodle "
            "numbers each assignment's students anew, so check that this is the right worksheet."
        )
    if any(way == UNDER_ANOTHER_NAME for _, way in pairs.values()):
        return (
            "Some submissions have a group's name and one member's id. The mark goes into that member's row, "
            "and Canvas gives it to the whole group unless the assignment grades students individually."
        )
    return ""


def _participant(person: Person) -> str:
    """Moodle's number for the student in one assignment, or ""."""
    first = next(iter(person.ids), "")
    is_titled = participant_number(first) != first and is_label(first)
    return participant_number(first) if is_titled or person.system == MOODLE else ""


def _unmatched(person: Person, why: str) -> dict[str, str]:
    return {"Student": str(person), "Id": next(iter(person.ids), ""), "Why": why}
