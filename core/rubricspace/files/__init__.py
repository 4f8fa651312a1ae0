"""The one reader of answers and documents, and the one writer of spreadsheets."""

from rubricspace.files.answers import iter_answers, read_answers, read_documents, read_table
from rubricspace.files.attempts import set_aside
from rubricspace.files.documents.formats import DOCUMENT_SUFFIXES
from rubricspace.files.sources import Pasted, Source
from rubricspace.files.tables.answer_cells import hidden_texts, with_hidden_flag
from rubricspace.files.tables.answer_table import answers_from, texts_to_score
from rubricspace.files.tables.columns import Columns, find_column, guess_columns, names_of
from rubricspace.files.tables.grades import to_grades
from rubricspace.files.tables.rows import TABLE_SUFFIXES
from rubricspace.files.tables.write import csv_text, write_table

__all__ = [
    "DOCUMENT_SUFFIXES",
    "TABLE_SUFFIXES",
    "Columns",
    "Pasted",
    "Source",
    "answers_from",
    "csv_text",
    "find_column",
    "guess_columns",
    "hidden_texts",
    "iter_answers",
    "names_of",
    "read_answers",
    "read_documents",
    "read_table",
    "set_aside",
    "texts_to_score",
    "to_grades",
    "with_hidden_flag",
    "write_table",
]
