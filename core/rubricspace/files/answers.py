"""The one reader of answers, for the app, the command line and the API."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.documents.formats import DOCUMENT_SUFFIXES, OFFICE, document_text, raw_text
from rubricspace.files.labels import role_of
from rubricspace.files.limits import MAX_UPLOAD_BYTES
from rubricspace.files.lms.gradebook import Gradebook, read_gradebook
from rubricspace.files.lms.questions import Task, choose_questions, own_column, own_question, question_column
from rubricspace.files.lms.submissions import is_submission, submissions_table
from rubricspace.files.sources import File, Pasted, Source, gather, items_of
from rubricspace.files.students import Person
from rubricspace.files.tables.answer_cells import HIDDEN_TEXT
from rubricspace.files.tables.answer_table import answers_from
from rubricspace.files.tables.columns import guess_columns, names_of
from rubricspace.files.tables.header import distinct_titles, known_titles
from rubricspace.files.tables.rows import (
    IDENTITY,
    TABLE_SUFFIXES,
    longest_column,
    stacked,
    table_chunks,
    table_of,
    text_rows,
    whole,
)


def read_answers(
    source: Source,
    *,
    id_column: str | None = None,
    text_column: str | None = None,
    encoding: str | None = None,
    rubric: Task | None = None,
    questions: Sequence[str] = (),
) -> pd.DataFrame:
    """A row for each attempt: `id`, `text` ("" if blank), `problem`, then the other columns as text.

    A row whose `problem` is not "" could not be read and must be left unscored. Text that a reader does not
    see is left out of `text`, and if there is any, a last column `hidden_text` holds it.

    Where students drew different questions, only answers to the `rubric`'s are read, or to those that
    hold one of the phrases in `questions`.
    """
    chunks = iter_answers(
        source,
        id_column=id_column,
        text_column=text_column,
        encoding=encoding,
        rubric=rubric,
        questions=questions,
    )
    return pd.concat(chunks, ignore_index=True).fillna({HIDDEN_TEXT: ""})


def iter_answers(
    source: Source,
    *,
    id_column: str | None = None,
    text_column: str | None = None,
    encoding: str | None = None,
    rubric: Task | None = None,
    questions: Sequence[str] = (),
) -> Iterator[pd.DataFrame]:
    """`read_answers` in pieces, so that a CSV of any size fits in memory."""
    chunks = _chunks(source, encoding, id_column, text_column)
    first = next(chunks)
    columns = guess_columns(first, id_column=id_column, text_column=text_column or own_column(first, rubric))
    chosen = choose_questions(first, columns.text, rubric, questions)
    for chunk in chain([first], chunks):
        yield answers_from(own_question(chunk, columns.text, chosen), columns).reset_index(drop=True)


def read_table(
    source: Source,
    *,
    encoding: str | None = None,
    id_column: str | None = None,
    text_column: str | None = None,
) -> pd.DataFrame:
    """Every cell as text under the file's own titles. Documents come as id, text, problem, name, file.

    So do several tables of different shapes, which is where the two columns are needed.
    """
    return whole(_chunks(source, encoding, id_column, text_column))


def original_of(source: Source) -> tuple[str, bytes]:
    """What to call an upload, and its table if it has just one: that may be the worksheet to fill in."""
    items = items_of(source)
    names = [item[0] if isinstance(item, tuple) else Path(item).name for item in items]
    tables = [place for place, name in enumerate(names) if name.lower().endswith(TABLE_SUFFIXES)]
    label = names[0] if len(names) == 1 else f"{len(names):,} files"
    if len(tables) != 1 or (table := gather([items[tables[0]]])[0][0]).size > MAX_UPLOAD_BYTES:
        return label, b""
    others = f" and {len(names) - 1:,} more" * (len(names) > 1)
    return table.name + others, table.content()


def read_documents(source: Source, *, encoding: str | None = None) -> pd.DataFrame:
    """Reading material rather than answers: `name`, `text` and `problem` for each file or table row."""
    rows = []
    for file in chain(*gather(source)):
        try:
            if file.suffix in TABLE_SUFFIXES:
                texts = _texts_of(table_of(file, encoding))
            else:
                texts = [document_text(file, encoding)]
            rows += [(file.name, text, "") for text in texts]
        except InputError as error:
            rows.append((file.name, "", str(error)))
    table = pd.DataFrame(rows, columns=["name", "text", "problem"], dtype="str")
    if not (table["text"] != "").any():
        raise InputError("".join(table["problem"][:1]) or "There is no text in it. Choose another file.")
    return table


def _texts_of(table: pd.DataFrame) -> list[str]:
    title = guess_columns(table).text or longest_column(table)
    return [text for text in table[title].tolist() if text]


def _chunks(
    source: Source, encoding: str | None, id_column: str | None = None, text_column: str | None = None
) -> Iterator[pd.DataFrame]:
    groups = gather(source)
    files = list(chain(*groups))
    if isinstance(source, Pasted):
        yield _pasted(files[0])
    elif len(files) == 1 and _is_lone_table(files[0], encoding):
        yield from table_chunks(files[0], encoding)
    else:
        yield _together(groups, encoding, id_column, text_column)


def _is_lone_table(file: File, encoding: str | None) -> bool:
    """Tables are saved as .txt, .html and .docx too, and a pipe has no suffix."""
    if is_submission(file):
        return False
    if file.suffix in (".txt", ".html", ".htm"):
        return _starts_with_titles(file, encoding)
    if file.suffix in OFFICE:
        return _is_class_table(file)
    if file.suffix not in ("", *TABLE_SUFFIXES, *DOCUMENT_SUFFIXES):
        raise InputError(
            f"{file.name} is a kind of file that cannot be read. Save it as CSV, xlsx, docx or pdf."
        )
    return file.suffix not in DOCUMENT_SUFFIXES


def _starts_with_titles(file: File, encoding: str | None) -> bool:
    try:
        rows = islice(text_rows(file, encoding), 5)
        return any(known_titles(row) > 1 and {"id", "login", "text"} & set(map(role_of, row)) for row in rows)
    except InputError:
        return False


def _is_class_table(file: File) -> bool:
    """Several students under a row of titles, and not one student's form of questions and answers."""
    try:
        rows = list(text_rows(file))
    except InputError:
        return False
    headers = (row for row in rows[:5] if known_titles(row) > 1 and set(IDENTITY) & set(map(role_of, row)))
    header = next(headers, None)
    below = [row for row in rows[rows.index(header) + 1 :] if len(row) == len(header)] if header else []
    return len(below) > 1


def _pasted(file: File) -> pd.DataFrame:
    """Cells from a spreadsheet, or answers parted by empty lines, or else one answer a line."""
    text = raw_text(file, "utf-8").strip("\n")
    has_cells = len(re.findall(r"(?m)^[^\t\n]*\S\t", text)) * 4 > text.count("\n")
    if has_cells or (text.startswith('"') and '"\n' in text) or _starts_with_titles(file, "utf-8"):
        return table_of(file, "utf-8")
    answers = re.split(r"\n\s*\n" if re.search(r"\n\s*\n", text.strip()) else r"\n", text.strip())
    if answers == [""]:
        raise InputError("Nothing was pasted. Paste the answers, with an empty line between them.")
    return pd.DataFrame({"text": [answer.strip() for answer in answers]}, dtype="str")


def _together(
    groups: list[list[File]], encoding: str | None, id_column: str | None, text_column: str | None
) -> pd.DataFrame:
    """Each table, and then the documents of each zip, which supply what a worksheet lacks.

    Tables of one shape are stacked. Those of different shapes are each read by their own guesses.
    """
    parts, books = [], []
    has_documents = not all(map(_is_table, chain(*groups)))
    for file in filter(_is_table, chain(*groups)):
        try:
            table = table_of(file, encoding)
        except InputError as error:
            table = _unread(file.name, error)
        if has_documents and (book := _gradebook(file, table, encoding)):
            books.append(book)
        else:
            parts.append((file.name, table))
    for group in groups:
        if documents := [file for file in group if not _is_table(file)]:
            parts.append(("documents", _with_names(submissions_table(documents, encoding), books)))
    tables = [table for _, table in parts]
    if any(set(table) != set(tables[0]) for table in tables):
        tables = [_common_form(name, table, id_column, text_column) for name, table in parts]
    return stacked(list(zip(distinct_titles([name for name, _ in parts]), tables, strict=True)))


def _is_table(file: File) -> bool:
    """A spreadsheet that a student handed in is none."""
    return file.suffix in TABLE_SUFFIXES and not is_submission(file)


def _gradebook(file: File, table: pd.DataFrame, encoding: str | None) -> Gradebook | None:
    """A course system's list of the class, with no answers in it."""
    if guess_columns(table).candidates:
        return None
    try:
        book = read_gradebook(file, encoding=encoding)
    except InputError:
        return None
    return book if book.kind != "other" else None


def _with_names(documents: pd.DataFrame, books: list[Gradebook]) -> pd.DataFrame:
    for book in books if "name" in documents else []:
        ours = [Person(name, (student,)) for student, name in documents[["id", "name"]].to_numpy()]
        documents["name"] = documents["id"].map(book.full_names(ours)).fillna(documents["name"]).astype("str")
    return documents


def _common_form(
    name: str, table: pd.DataFrame, id_column: str | None, text_column: str | None
) -> pd.DataFrame:
    try:
        columns = guess_columns(
            table,
            id_column=id_column if id_column in table else None,
            text_column=text_column if text_column in table else None,
        )
        answers = answers_from(table, columns)
    except InputError as error:
        return _unread(name, InputError(f"{name}: {error}"))
    if not (columns.id or columns.name):
        answers["id"] = name + " " + answers["id"]
    grades = {"grade": table[columns.grade]} if columns.grade else {}
    answers = answers.drop(columns=[*columns.name, columns.grade], errors="ignore")
    if columns.text and (question := question_column(table, columns.text)):
        answers = answers.rename(columns={question: "question"})
    return answers.assign(name=names_of(table, columns), **grades)


def _unread(name: str, error: InputError) -> pd.DataFrame:
    return pd.DataFrame({"id": [name], "text": "", "problem": str(error)}, dtype="str")
