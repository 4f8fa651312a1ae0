"""What an answer column's cells hold: text to score, a reason to leave it, and words that were hidden."""

import numpy as np
import pandas as pd
import pyarrow
from pyarrow import compute

from rubricspace.arrays import Bools
from rubricspace.errors import InputError
from rubricspace.files.documents.cell_text import NOT_PLAIN, cell_content
from rubricspace.files.documents.content import Content
from rubricspace.files.documents.unread import LONGEST_NOTE, note_signs, why_no_answer, why_unread
from rubricspace.files.limits import MAX_CHARACTERS, TOO_LONG
from rubricspace.text import MAX_WORDS, is_too_long

HIDDEN_TEXT = "hidden_text"  # the column
_HIDDEN_KEPT = 2_000  # characters


def read_cells(cells: pd.Series, *, are_plain: bool = False) -> pd.DataFrame:
    """`text`, `problem` and `hidden_text` for each cell. Those from documents `are_plain` already."""
    read = pd.DataFrame({"text": cells, "problem": "", HIDDEN_TEXT: ""}, dtype="str")
    if not are_plain:
        marked_up = cells[_holds(cells, NOT_PLAIN) & (cells.str.len() <= 10 * MAX_CHARACTERS)]
        if len(marked_up):
            read.loc[marked_up.index] = pd.DataFrame(
                map(_read, marked_up.tolist()), marked_up.index, read.columns, "str"
            )
    lengths = read["text"].str.len()
    short, long = read["text"][lengths <= LONGEST_NOTE], read["text"][lengths > MAX_WORDS]
    doubtful = short[_holds(short.str.lower(), note_signs())]
    reasons = {text: why_no_answer(text) for text in doubtful.unique()}
    found = {row: reasons[text] for row, text in doubtful.items() if reasons[text]}
    found |= {row: TOO_LONG for row, text in long.items() if is_too_long(text)}
    if found:
        rows = pd.Index(found)
        read.loc[rows, "problem"], read.loc[rows, "text"] = list(found.values()), ""
    return read


def _holds(texts: pd.Series, pattern: str) -> Bools:
    """pandas would hand these patterns to Python's engine, which is ten times slower."""
    found = compute.match_substring_regex(pyarrow.array(texts), pattern)
    return np.asarray(found, bool)


def _read(cell: str) -> tuple[str, str, str]:
    try:
        content = cell_content(cell)
    except InputError as error:
        return "", str(error), ""
    problem = why_unread(content, "The answer")
    return "" if problem else content.text, problem, hidden_cell([content])


def hidden_cell(contents: list[Content]) -> str:
    return " ".join(content.hidden for content in contents).strip()[:_HIDDEN_KEPT]


def hidden_texts(answers: pd.DataFrame) -> pd.Series:
    """The words that were left out of each answer because a reader does not see them, or ""."""
    return answers[HIDDEN_TEXT] if HIDDEN_TEXT in answers else pd.Series("", answers.index, "str")


def with_hidden_flag(scores: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """The scores of these answers, with the flag that only the reader of their files can raise."""
    if HIDDEN_TEXT not in answers:
        return scores
    flagged = ("hidden-text;" + scores["flags"]).str.rstrip(";")
    return scores.assign(flags=flagged.where(answers[HIDDEN_TEXT].to_numpy() != "", scores["flags"]))
