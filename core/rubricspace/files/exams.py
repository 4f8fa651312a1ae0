"""Reading a whole exam: its export, the students in it, and the question that each rubric is for."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import PurePath

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.labels import role_of
from rubricspace.files.listing import grouped
from rubricspace.files.lms.questions import Task, best_fitting
from rubricspace.files.lms.quiz import Quiz
from rubricspace.files.lms.quiz_question import QuizQuestion
from rubricspace.files.sources import Source, gather
from rubricspace.files.tables.answer_cells import HIDDEN_TEXT
from rubricspace.files.tables.answer_table import answers_from
from rubricspace.files.tables.columns import Columns, find_column, guess_columns, quoted
from rubricspace.files.tables.header import distinct_titles
from rubricspace.files.tables.rows import IDENTITY, TABLE_SUFFIXES, full_titles, stacked, table_of

_MOODLE_POINTS = re.compile(r"\w\. \d+ ?/.+")  # "Q. 2 /5.00"
_REPORT_NAME = (
    re.compile(  # what Canvas, Moodle and forms add to a quiz's name, and a browser to a second copy
        r"(?:(?:[ _](?:Quiz|Survey))?[ _]Student[ _]Analysis(?:[ _]Report)?|-(?:responses|grades)"
        r"| ?\((?:Responses|\d+-\d+)\)(?: - Form Responses \d+)?)?(?: ?\(\d+\))?$",
        re.IGNORECASE,
    )
)
_ANSWERED = "\0answered"


def title_from(filename: str) -> str:
    """The quiz's own name, by which its gradebook column is found later."""
    return _REPORT_NAME.sub("", PurePath(filename).stem).strip() or "Exam"


def read_quiz(source: Source, *, id_column: str | None = None, encoding: str | None = None) -> Quiz:
    """One export, or several of one shape. Moodle's Grades report may come with its Responses."""
    files = list(chain(*gather(source)))
    if len(files) > 1 and (others := [file.name for file in files if file.suffix not in TABLE_SUFFIXES]):
        raise InputError(f"{others[0]} is no table. An exam needs the export of a quiz or form: CSV or xlsx.")
    tables = [(file, table_of(file, encoding)) for file in files]
    grades = [table for _, table in tables if _is_grades_report(table)]
    answers = [(file, table) for file, table in tables if not _is_grades_report(table)]
    if not answers:
        raise InputError("Moodle's Grades report holds no answers. Upload it together with its Responses.")
    if any(list(table) != list(answers[0][1]) for _, table in answers):
        raise InputError("These files have different columns. Upload one now, and the others afterwards.")
    names = distinct_titles([file.name for file, _ in answers])
    table = stacked([(name, table) for name, (_, table) in zip(names, answers, strict=True)])
    if table.empty:
        raise InputError("The file has column titles but no answers under them. Download it again.")
    table = _with_points(table, pd.concat(grades)) if grades else table
    return Quiz(table, guess_columns(table, id_column=id_column), full_titles(answers[0][0], encoding))


def _is_grades_report(table: pd.DataFrame) -> bool:
    return any(map(_MOODLE_POINTS.fullmatch, table.columns)) and "text" not in map(role_of, table.columns)


def _with_points(responses: pd.DataFrame, grades: pd.DataFrame) -> pd.DataFrame:
    """An attempt is the same in both reports if its student and its start are."""
    shared = [title for title in responses.columns if title in grades]
    who = [title for title in shared if role_of(title) in IDENTITY]
    keys = who + [title for title in shared if role_of(title) == "time"][:1]
    points = [title for title in grades.columns if _MOODLE_POINTS.fullmatch(title) and title not in responses]
    unique = grades[keys + points].drop_duplicates().drop_duplicates(keys, keep=False) if who else grades[:0]
    if not who or responses.merge(unique, on=keys).empty:
        raise InputError(
            "The Grades report and the Responses have no attempt in common. Download both from the same quiz."
        )
    return responses.merge(unique, "left", on=keys).fillna("")


def students_of(quiz: Quiz) -> pd.DataFrame:
    """A row for each attempt, as `answers_from` gives it, with no text and no question's columns."""
    written = pd.concat([quiz.table[[]], *(each.is_written for each in quiz.questions)], axis="columns")
    table = quiz.about_students.assign(**{_ANSWERED: written.any(axis="columns").map({True: "x", False: ""})})
    return answers_from(table.astype("str"), Columns(quiz.columns.id, _ANSWERED, quiz.columns.name)).assign(
        text=""
    )


def answers_to(question: QuizQuestion, students: pd.DataFrame) -> pd.DataFrame:
    """`students_of` its quiz, with this question's answers."""
    own = question.answers.loc[students.index]
    hidden = {HIDDEN_TEXT: own[HIDDEN_TEXT]} if (own[HIDDEN_TEXT] != "").any() else {}
    return students.assign(text=own["text"], problem=own["problem"], **hidden)


def whole_papers(quiz: Quiz, students: pd.DataFrame) -> pd.DataFrame:
    """`students_of` the quiz, with all their answers as one text. The order of the columns is no matter."""
    questions = sorted(quiz.questions, key=str)
    texts = zip(*(each.answers["text"][students.index].tolist() for each in questions), strict=True)
    return students.assign(
        text=pd.Series(["\n\n".join(filter(None, each)) for each in texts], students.index, "str")
    )


def questions_for(quiz: Quiz, rubrics: Mapping[str, Task]) -> dict[str, QuizQuestion]:
    """The question that each rubric is for: by its `column`, or else by its `question`."""
    found = {name: _question_for(quiz, rubric, f'The rubric "{name}"') for name, rubric in rubrics.items()}
    for names in grouped(((each.columns, each.wording), name) for name, each in found.items()).values():
        if len(names) > 1:
            raise InputError(
                f'The rubrics {quoted(names)} are all for "{str(found[names[0]])[:80]}", which would count '
                "twice. Take one out of the folder, or name its `column`."
            )
    return found


def _question_for(quiz: Quiz, rubric: Task, name: str) -> QuizQuestion:
    among: Sequence[QuizQuestion] = [each for each in quiz.questions if each.cells is not None]
    if rubric.column:
        try:
            title = find_column(quiz.table, rubric.column)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        among = [each for each in among if title in each.columns] or [quiz.question_in(title)]
        if len(among) == 1:
            return among[0]
    fitting = best_fitting([str(each) for each in among], rubric)
    if len(fitting) != 1:
        why = "fits several questions" if fitting else "fits no question of the file"
        remedy = "Give it its `question`" if rubric.column else "Name its `column`, or give it its `question`"
        listed = quoted([str(among[place])[:80] for place in fitting or range(len(among))])
        raise InputError(f"{name} {why}. {remedy}: {listed}.")
    return among[fitting[0]]
