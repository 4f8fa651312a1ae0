"""Guessing which columns hold the id, the name, the answer and the grades, from titles and content.

The answer is the column titled `text`, else the one column of varied prose, else one with a title such as
Response. The id is a column with a title such as Id, else an address or username, else a response number,
else the name, else the row's number. Titles are known in the languages of files/labels.toml. In others, the
answer and the id are found by their content.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.documents.cell_text import plain_text
from rubricspace.files.labels import role_of, words_of
from rubricspace.files.tables.grades import to_number

NO_ANSWER = r"[-–—]*|<(?:Unanswered|Sin respuesta|Unbeantwortet|Sans réponse|Não respondid[ao])>"
# The last is a long number that Excel has rounded.
NOBODY = r"(?i)[-–—?]*|#?n/a|none|null|unknown|anonym\S*|an[oóô]nim\S*|\d[.,]\d+E\+\d+"
_CANVAS_POINTS = r"(?i)(\d+[.,]\d+|EarnedPoints)( \(\d+\))?"
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|[^\W\d_]+")
_DATE = r".{0,50}\d[:h]\d\d.{0,16}|\d{1,4}[-/.]\d\d?[-/.]\d{2,4}"
_CODE = r"\S*\d\S*|\d+ \w+( \d+ \w+)?|EX"
_PARTICIPANT = r"\D{5,20}\d+"
_PROSE_WORDS = 4
_SAMPLE_ROWS = 300


@dataclass(frozen=True)
class Columns:
    """Column titles. `text` is None when no column, or more than one of `candidates`, could be the answer."""

    id: str | None = None
    text: str | None = None
    name: tuple[str, ...] = ()  # first name before last name
    grade: str | None = None
    raters: tuple[str, ...] = ()
    candidates: tuple[str, ...] = ()


class ColumnProfile:
    """What a sample of a column looks like."""

    def __init__(self, title: str, cells: pd.Series | list[str]) -> None:
        self.title = title
        self.role = role_of(title)
        self.rows = len(cells)
        self.cells = [cell for cell in cells if not re.fullmatch(NO_ANSWER, cell)]

    def mostly(self, pattern: str) -> bool:
        return sum(bool(re.fullmatch(pattern, cell)) for cell in self.cells) * 2 > len(self.cells)

    @cached_property
    def words(self) -> float:
        counts = [len(_WORD.findall(plain_text(cell[:400]))) for cell in self.cells[:60]]
        return sum(counts) / max(len(counts), 1)

    @property
    def is_date(self) -> bool:
        return self.mostly(_DATE) and self.mostly(r".*(\d{4}|\d[-/.]\d).*")

    @property
    def is_email(self) -> bool:
        return self.mostly(r"[^\s@]+@[^\s@]+")

    @property
    def is_participant(self) -> bool:
        """Moodle's "Participant 70311", in any language."""
        words = Counter(cell.rstrip("0123456789") for cell in self.cells if re.fullmatch(_PARTICIPANT, cell))
        return max(words.values(), default=0) * 2 > len(self.cells)

    @property
    def is_numeric(self) -> bool:
        return any(not math.isnan(to_number(cell)) for cell in self.cells) and not self.is_prose

    @property
    def has_words(self) -> bool:
        return self.words >= 0.5 and not (self.is_date or self.is_email)

    @property
    def is_prose(self) -> bool:
        """Several words a cell, and not the same few again and again, as with a status or a choice."""
        distinct = len(set(self.cells))
        varied = distinct * 2 > len(self.cells) or (distinct > 1 and self.words > 15) or distinct > 12
        return self.words >= _PROSE_WORDS and varied and self.has_words

    @property
    def is_short_text(self) -> bool:
        """Varied words, and not codes, durations or points."""
        worded = {cell for cell in self.cells if not re.fullmatch(_CODE, cell)}
        return self.has_words and not self.mostly(_CODE) and len(worded) >= min(2, self.rows)

    @property
    def is_key(self) -> bool:
        """A repeated code is a further attempt, but a repeated word may be a namesake."""
        enough = self.rows * (0.8 if self.mostly(_CODE) else 1)
        return len(set(self.cells)) >= enough and not (self.is_prose or self.is_date)

    @property
    def tells_apart(self) -> bool:
        given = [cell for cell in self.cells if not re.fullmatch(NOBODY, cell)]
        return len(given) * 2 > self.rows and (len(set(given)) > 1 or self.rows <= 3)


def profiles(table: pd.DataFrame) -> list[ColumnProfile]:
    sample = table.iloc[:: max(1, len(table) // _SAMPLE_ROWS)]
    return [
        ColumnProfile(str(title), cells.fillna("").astype(str).tolist()) for title, cells in sample.items()
    ]


def guess_columns(
    table: pd.DataFrame, *, id_column: str | None = None, text_column: str | None = None
) -> Columns:
    """Guess what is not given. Works on the result of `read_table` and of `read_answers` alike."""
    columns = profiles(table)
    id_column = id_column and find_column(table, id_column)
    candidates = _answer_candidates([column for column in columns if column.title != id_column])
    sure = candidates[0] if len(candidates) == 1 else None
    text = find_column(table, text_column) if text_column else sure
    others = [column for column in columns if column.title != text]
    name = _name(others)
    return Columns(
        id=id_column or _id(others, has_name=bool(name)),
        text=text,
        name=name,
        grade=_grade(columns, text),
        raters=tuple(column.title for column in others if column.role == "rater" and column.is_numeric),
        candidates=candidates,
    )


def find_column(table: pd.DataFrame, wanted: str) -> str:
    """The title that the user means, whatever its case and spacing."""
    titles = [str(title) for title in table]
    loose = [title for title in titles if title.casefold().split() == wanted.casefold().split()]
    if wanted not in titles and not loose:
        raise InputError(f'There is no column "{wanted}". The columns are {quoted(titles)}.')
    return wanted if wanted in titles else loose[0]


def names_of(table: pd.DataFrame, columns: Columns) -> pd.Series:
    """Each row's student name, or ""."""
    names = pd.Series("", index=table.index, dtype="str")
    for title in columns.name:
        names = names + " " + table[title]
    return names.str.replace(r"[\s\xa0]+", " ", regex=True).str.strip().str.normalize("NFC")


def quoted(titles: list[str] | tuple[str, ...]) -> str:
    return ", ".join(f'"{title}"' for title in titles[:30]) + (" ..." if len(titles) > 30 else "")


def _answer_candidates(columns: list[ColumnProfile]) -> tuple[str, ...]:
    if plain := [column.title for column in columns if column.title.casefold() == "text"]:
        return tuple(plain)
    columns = [column for column in columns if not _is_gradebook_column(column)]
    titled = [column for column in columns if column.role == "text"]
    is_open = not any(column.is_prose for column in titled)
    if any(column.cells for column in titled):  # beside "Response 1", "Question 1" is the question
        columns = [column for column in columns if column.role != "question"]
    untitled = [column for column in columns if not column.role or (is_open and _may_be_question(column))]
    prose = [column for column in titled + untitled if column.is_prose]
    if prose and not any(column.role == "text" for column in prose):
        prose += [column for column in titled if column.has_words]
    short = [column for column in untitled if column.is_short_text]
    asked = [column for column in untitled if column.title.endswith("?") and column.cells]
    chosen = prose or [column for column in titled if column.cells] or titled or short or asked
    return tuple(column.title for column in columns if column in chosen)


def _is_gradebook_column(column: ColumnProfile) -> bool:
    """Canvas's "Summary (881)" and Blackboard's "Summary [Total Pts: 10 Score] |5502" hold points."""
    return bool(re.search(r"] *\|\d+$", column.title)) or (
        bool(re.search(r" \(\d\d+\)$", column.title)) and not column.is_prose and not column.is_short_text
    )


def _may_be_question(column: ColumnProfile) -> bool:
    """A title such as "Question 1" or "Describe the time line" can stand above the students' own words."""
    asked = column.role in ("time", "maximum", "rater", "email") or re.match(
        r"(?i)question|frage|pregunta|quest[aã]o|pergunta", column.title
    )
    return bool(asked) and column.is_prose and len(set(column.cells)) > 1


def _id(columns: list[ColumnProfile], *, has_name: bool) -> str | None:
    """The first column that tells students apart, trying the surest signs first."""
    if [column.title for column in columns[:2]] == ["id", "problem"]:  # the reader's own
        return "id"
    # Microsoft Forms numbers the responses, so a student's second attempt has another "ID".
    is_form = sum(column.is_date or column.role == "time" for column in columns) > 1
    counters = [
        each for each in columns if is_form and each.title.casefold() == "id" and each.mostly(r"\d{1,3}")
    ]
    untitled_first = [column for column in columns[:1] if not column.role]
    plain = [each for each in columns if each.title.casefold() == "id" and each not in counters]
    ranked = [
        *plain,
        *(column for column in columns if column.role == "id" and column not in counters),
        *(column for column in untitled_first if column.is_participant),
        *(column for column in columns if column.is_email or column.role == "login"),
        *counters,
        *(column for column in columns if column.role == "record"),
        *(
            column
            for column in columns
            if not column.role and "id" in words_of(column.title) and column.is_key
        ),
        *(column for column in untitled_first if column.is_key and not has_name),
    ]
    sure = [column for column in ranked if column.tells_apart] or plain
    return sure[0].title if sure else None


def _name(columns: list[ColumnProfile]) -> tuple[str, ...]:
    """In Spanish, French and Portuguese the word for a whole name also stands for one of its parts."""
    found = {column.role: column.title for column in reversed(columns) if column.cells and column.words}
    first, last, whole = found.get("first"), found.get("last"), found.get("name")
    if first and last:
        return first, last
    if whole and len(words_of(whole)) > 1:
        return (whole,)
    return tuple(title for title in (first, whole, last) if title)


def _grade(columns: list[ColumnProfile], text: str | None) -> str | None:
    """The answer's own points before the quiz's total, and never the total of several questions."""
    if own := own_points(columns, text):
        return own.title
    graded = [column for column in columns if column.role == "grade" and not column.is_prose]
    if sum(column.role == "text" for column in columns) > 1 and any("/" in each.title for each in graded):
        return None
    # "Grade" may be the school year, which is the same for all.
    graded.sort(key=lambda each: (not each.is_numeric, each.title == "score", len(set(each.cells)) == 1))
    return next(
        (each.title for each in graded if each.is_numeric or not each.cells or "/" in each.title), None
    )


def is_canvas_points(question: str, following: str) -> bool:
    """Canvas titles a question "11: Why?" and its points "6.0", which a spreadsheet makes "6"."""
    is_whole = re.fullmatch(r"\d+( \(\d+\))?", following)
    return bool(re.match(r"\d+: ", question) if is_whole else re.fullmatch(_CANVAS_POINTS, following))


def own_points(columns: list[ColumnProfile], text: str | None) -> ColumnProfile | None:
    """In a quiz export, the column with the points of the question in `text`."""
    if text is None:
        return None
    question = re.escape(text)
    patterns = [rf"{question} \[.+]", rf"\w+ [-–] {question}"]
    if number := re.search(r" \d+$", text):
        patterns += [rf"Manual Score{number[0]}", rf"\w\.{number[0]} ?/.+"]
    own = re.compile("|".join(patterns), re.I)
    for before, column in pairwise([columns[0], *columns]):
        is_points = before.title == text and is_canvas_points(text, column.title)
        if column.role != "feedback" and (is_points or own.fullmatch(column.title)):
            return column
    return None
