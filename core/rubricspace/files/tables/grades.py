"""Grades as people and exports write them.

7.5, 7,5, 7½ and 7.5 / 10 are the same. A letter grade or a date is refused with its place, and so is a column
that mixes maxima, such as 7/10 and 85%.
"""

import math
import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from rubricspace.errors import InputError

NUMBER = r"(?:\d{1,9}(?:[.,]\d*)?|[.,]\d+)"
_GRADE = re.compile(
    rf"'?([-+]?{NUMBER}(?:e[-+]?\d\d?)?)\s*"
    rf"(?:(%)|(?:/|of|out of|de|von|sur)\s*({NUMBER}))?\s*(?:p[a-z]*\.?)?",
    re.I,
)
_UNGRADED = re.compile(rf"[^\d]*(?:/\s*{NUMBER})?|#\w+/0!")
_LETTER = re.compile(r"[A-F][-+]?", re.I)
_SIGNS = str.maketrans({"−": "-", "¼": ".25", "½": ".5", "¾": ".75"})


def _parts(cell: object) -> tuple[float, float | None]:
    """A grade, and what it is out of if it says."""
    found = _GRADE.fullmatch(
        unicodedata.normalize("NFKC", str(cell).translate(_SIGNS)).strip().replace(" .", ".")
    )
    if not found:
        return math.nan, None
    out_of = "100" if found[2] else found[3]
    return float(found[1].replace(",", ".")), float(out_of.replace(",", ".")) if out_of else None


def to_number(cell: object) -> float:
    """The number in "7,5", "7½", "7.5 / 10" or "75%". NaN for anything else."""
    return _parts(cell)[0]


def stated_maxima(cells: Iterable[object]) -> dict[float, str]:
    """What the cells say that they are out of, with an example of each."""
    return {out_of: str(cell) for cell in dict.fromkeys(cells) if (out_of := _parts(cell)[1])}


def to_grades(cells: Iterable[object], column: str = "grade", *, zeros: bool = False) -> NDArray[np.float64]:
    """Numbers, with NaN for no grade: an empty cell, a dash, "Not yet graded", or a column of zeros.

    With `zeros`, such a column counts, as it does for an idea that nobody had.
    """
    texts = [str(cell).strip() for cell in cells]
    numbers = {text: to_number(text) for text in dict.fromkeys(texts)}
    for text, number in numbers.items():
        if math.isnan(number) and (_LETTER.fullmatch(text) or not _UNGRADED.fullmatch(text)):
            raise InputError(
                f'The column "{column}" holds "{text[:40]}" for answer {texts.index(text) + 1}, '
                "which is not a number. Write grades as numbers, such as 7.5, or leave the cell empty."
            )
    if len(examples := list(stated_maxima(numbers).values())) > 1:
        raise InputError(
            f'The column "{column}" mixes scales: "{examples[0]}" and "{examples[1]}". '
            "Write every grade out of the same maximum."
        )
    grades = np.array([numbers[text] for text in texts], dtype=np.float64)
    return grades if zeros or np.nan_to_num(grades).any() else np.full(len(grades), np.nan)
