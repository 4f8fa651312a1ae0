"""What an export says of points: the grade's maximum, and the other questions of a quiz."""

import math
import re

import pandas as pd

from rubricspace.files.lms.questions import not_drawn
from rubricspace.files.tables.columns import Column, Columns, own_points, profiles
from rubricspace.files.tables.grades import NUMBER, stated_maxima, to_number

WORTH, OTHER, POSSIBLE = "Points of this question", "Points earned in other questions", "Points of the quiz"
_OUT_OF = re.compile(rf"(?:/|Total Pts:|out of) ?({NUMBER})|^({NUMBER})(?: \(\d+\))?$")


def maximum_of(table: pd.DataFrame, title: str) -> float | None:
    """The maximum in a title ("Grade/10.00", Canvas's "2.0"), in cells ("7 / 10", "70%") or nearby."""
    cells = table[title][:50].tolist()
    stated = [_OUT_OF.search(title), *(_OUT_OF.search(cell) for cell in cells if "/" in cell)]
    numbers = [*(to_number(found[1] or found[2]) for found in stated if found), *stated_maxima(cells)]
    position = list(table).index(title)
    for column in profiles(table.iloc[:, max(position - 2, 0) : position + 2]):
        if column.role == "maximum" and column.cells:
            numbers.append(to_number(column.cells[0]))
    return next((number for number in numbers if number > 0), None)


def quiz_points(table: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """The columns WORTH, OTHER and POSSIBLE if the answer is one question of a quiz, and none otherwise.

    Each student's quiz is worth the questions that they drew.
    """
    looks = profiles(table)
    own = own_points(looks, columns.text)
    questions = {found: look.title for look in looks[:300] if (found := own_points(looks, look.title))}
    if own is None or len(questions) < 2:
        return table[[]]
    maxima = {question: maximum_of(table, question.title) or math.nan for question in questions}
    drawn = {question: ~not_drawn(table, title) for question, title in questions.items()}
    other = sum(_earned(table, question) for question in questions if question is not own)
    possible = sum(drawn[question].map({True: worth, False: 0}) for question, worth in maxima.items())
    points = pd.DataFrame({WORTH: maxima[own], OTHER: other, POSSIBLE: possible})
    return points.map(lambda number: "" if math.isnan(number) else f"{number:g}").astype("str")


def _earned(table: pd.DataFrame, question: Column) -> pd.Series:
    """Blackboard has the machine's points in one column, and a person's, which override them, in the next."""
    points = table[question.title].map(to_number).astype(float)
    automatic = question.title.replace("Manual", "Auto")
    return points.fillna(table.get(automatic, table[question.title]).map(to_number).astype(float)).fillna(0)
