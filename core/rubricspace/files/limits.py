"""How much input is read. docs/limits.md gives the same figures."""

from rubricspace.text import MAX_WORDS

MB = 1024 * 1024
MAX_UPLOAD_BYTES = 100 * MB
MAX_UNPACKED_BYTES = 500 * MB
MAX_FILES = 20_000

MAX_CHARACTERS = 50 * MAX_WORDS  # of an answer, beyond which it is not even read
MAX_CELLS = 2_000_000  # of a workbook's sheet, empty ones between the filled ones included
MAX_ROWS = 1_000_000  # of a table that is held whole
MAX_COLUMNS = 5_000
MAX_BODY_BYTES = 30 * MB  # of a web page, or the XML inside a docx or odt
MAX_NESTING = 200  # of HTML elements inside each other
MAX_PAGES = 2_000
TOO_LONG = f"The answer is over the limit of {MAX_WORDS:,} words. Mark it by hand."
