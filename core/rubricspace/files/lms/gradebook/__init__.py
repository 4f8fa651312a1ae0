"""A teacher's own gradebook, to be filled in and otherwise left as it is.

Each course system's module holds what its importer asks of a file.
"""

from rubricspace.errors import InputError
from rubricspace.files.lms.gradebook.base import UNDER_ANOTHER_NAME, Gradebook, Pairs
from rubricspace.files.lms.gradebook.blackboard import BlackboardGradebook
from rubricspace.files.lms.gradebook.canvas import CanvasGradebook
from rubricspace.files.lms.gradebook.moodle import MoodleWorksheet
from rubricspace.files.sources import File, Source, gather
from rubricspace.files.tables.delimited import delimited_rows, separator_of
from rubricspace.files.tables.header import SAMPLE_ROWS, filled, header_index
from rubricspace.files.tables.rows import fitted, main_sheet
from rubricspace.files.tables.workbooks import is_workbook, sheets

__all__ = ["UNDER_ANOTHER_NAME", "Gradebook", "Pairs", "read_gradebook"]

_KINDS = (CanvasGradebook, BlackboardGradebook, MoodleWorksheet, Gradebook)


def read_gradebook(source: Source | File, *, encoding: str | None = None) -> Gradebook:
    file = source if isinstance(source, File) else gather(source)[0][0]
    if is_workbook(file):
        book = sheets(file)
        rows, separator = book.get(main_sheet(book), []), ","
    else:
        rows, separator = list(delimited_rows(file, encoding, exact=True)), separator_of(file, encoding)
    rows = [row for row in rows if filled(row)]
    header, *body = rows[header_index(rows[:SAMPLE_ROWS]) :] or [[]]
    body = [fitted(file.name, number, row, len(header)) for number, row in enumerate(body, 2)]
    body = [row for row in body if row != header]
    kinds = (kind(header, body, separator) for kind in _KINDS)
    found = next(each for each in kinds if each.fits()) if body else None
    if not found or found.students.empty or not found.targets:
        raise InputError(
            f"{file.name} has no column for points. Use Moodle's grading worksheet of an assignment "
            "that is graded in points, or the gradebook export of Canvas or Blackboard."
        )
    return found
