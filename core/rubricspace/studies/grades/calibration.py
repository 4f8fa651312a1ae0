"""The graded answers that a calibration learns from, out of a teacher's file."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from rubricspace import files
from rubricspace.errors import InputError
from rubricspace.files.attempts import counted_rows
from rubricspace.files.lms.questions import Task, choose_questions, own_column, own_question


def read_graded(
    source: files.Source,
    answers: files.Source,
    *,
    id_column: str | None = None,
    text_column: str | None = None,
    grade_column: str | None = None,
    encoding: str | None = None,
    rubric: Task | None = None,
    questions: Sequence[str] = (),
) -> pd.DataFrame:
    """`text` and `grade` of each graded answer. A file with no texts takes them from `answers` by id.

    The options are those of `read_answers` for `answers`, and apply to `source` where it has such a column.
    """
    table = files.read_table(source, encoding=encoding)
    titles = {str(title).casefold() for title in table}
    asked: dict[str, Any] = {"id_column": id_column, "text_column": text_column}
    own = {option: title for option, title in asked.items() if title and title.casefold() in titles}
    columns = files.guess_columns(table, **{"text_column": own_column(table, rubric)} | own)
    table = own_question(table, columns.text, choose_questions(table, columns.text, rubric, questions))
    title = files.find_column(table, grade_column) if grade_column else columns.grade
    if not title and not columns.raters:
        raise InputError(
            'The graded file has no grades. Add a column named "grade", or name one with --grade-column.'
        )
    cells = {name: files.to_grades(table[name], name) for name in ([title] if title else columns.raters)}
    grades = pd.DataFrame(cells).mean(axis=1)
    if columns.text or columns.candidates:
        rows = files.answers_from(table, columns)
        texts = rows["text"].where(rows["problem"] == "")
    elif columns.id:
        rows = files.read_answers(answers, encoding=encoding, rubric=rubric, questions=questions, **asked)
        texts = _texts_by_id(table[columns.id][grades.notna()], rows)
    else:
        raise InputError("The graded file has neither answers nor ids. Add a column for one of them.")
    return pd.DataFrame({"text": texts, "grade": grades}).dropna().reset_index(drop=True)


def _texts_by_id(ids: pd.Series, answers: pd.DataFrame) -> pd.Series:
    rows = counted_rows(ids, answers)
    if len(strangers := ids[rows < 0]):
        raise InputError(
            f'The graded id "{strangers.iloc[0]}" is not among the answers. Correct or remove it.'
        )
    return answers["text"].where(answers["problem"] == "").iloc[rows].set_axis(ids.index)
