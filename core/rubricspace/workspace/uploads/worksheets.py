"""The Moodle worksheets that answers came in, ready to be filled in."""

from typing import NamedTuple

from rubricspace.errors import InputError
from rubricspace.files.lms.file_names import MOODLE
from rubricspace.files.lms.gradebook import Gradebook, read_gradebook
from rubricspace.workspace.storage.uploads import Uploads


class SavedWorksheet(NamedTuple):
    filenames: list[str]
    book: Gradebook


def saved_worksheets(uploads: Uploads) -> list[SavedWorksheet]:
    """The largest first. Downloads of one worksheet are joined: each student's row is from the latest."""
    found: list[SavedWorksheet] = []
    for upload in uploads.list():
        try:
            book = read_gradebook((upload.filename, uploads.original(upload.number))) if upload.size else None
        except InputError:
            continue
        if book and book.kind == MOODLE:
            _join(found, upload.filename, book)
    return sorted(found, key=lambda each: len(each.book.students))[::-1]


def _join(found: list[SavedWorksheet], filename: str, book: Gradebook) -> None:
    for place, earlier in enumerate(found):
        if joined := earlier.book.updated(book):
            is_whole = len(joined.students) == len(book.students)
            found[place] = (
                SavedWorksheet([filename], book)
                if is_whole
                else SavedWorksheet([*earlier.filenames, filename], joined)
            )
            return
    found.append(SavedWorksheet([filename], book))
