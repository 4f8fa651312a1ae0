"""What an export says of points: those that were given, and their maximum."""

import re

import pandas as pd

from rubricspace.files.tables.columns import profiles
from rubricspace.files.tables.grades import NUMBER, stated_maxima, to_number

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


def worth_of(table: pd.DataFrame, question: str, title: str) -> float | None:
    """The maximum of a question's points. A form repeats the question in their title, "1/2" and all."""
    bare = title.replace(question, "\0") if question else title
    return maximum_of(table.rename(columns={title: bare}), bare)


def is_out_of_zero(points: "pd.Series[str]") -> bool:
    """Canvas's title "0.0", or a form's "-- / 0"."""
    zero = r"0(?:[.,]0+)?"
    return bool(
        re.fullmatch(rf"{zero}(?: \(\d+\))?", str(points.name))
        or points[:1].str.contains(rf"/ ?{zero}$").any()
    )


def points_in(table: pd.DataFrame, title: str) -> "pd.Series[float]":
    """Blackboard has the machine's points in one column, and a person's, which override them, in the next."""
    points, automatic = table[title].map(to_number).astype(float), title.replace("Manual", "Auto")
    return points.fillna(table[automatic].map(to_number).astype(float)) if automatic in table else points
