"""The arguments that several commands share, and the loaders behind them."""

import codecs
import os
import sys
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rubricspace.cli.progress import progress
from rubricspace.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

    from rubricspace.rubric import Rubric
    from rubricspace.scoring import Scorer

_ROWS = 50_000  # written at a time
LANGUAGE_CODES = "en, es, de, pt, fr, it or nl"  # spelt out, since --help must not wait for numpy

RubricFile = Annotated[Path, typer.Argument(metavar="RUBRIC", help="The rubric: TOML, or a table or list.")]
AnswersFile = Annotated[Path, typer.Argument(metavar="ANSWERS", help="A table, zip or folder of answers.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write to this .csv or .xlsx file.")]
Method = Annotated[
    str | None, typer.Option(help="meaning, coverage, inbuilt, golden or holistic. Default: the rubric's.")
]
Weighting = Annotated[str | None, typer.Option(help="Off-topic weighting: none, divide or multiply.")]
Descriptors = Annotated[int | None, typer.Option(help="Use only the first N descriptors of each axis.")]
SpaceName = Annotated[
    str | None, typer.Option("--space", help="default, lsa, a saved space, or default+NAME.")
]
Graded = Annotated[Path | None, typer.Option(help="Graded answers: scores come on their scale.")]
IdColumn = Annotated[str | None, typer.Option(help="The column that tells students apart.")]
TextColumn = Annotated[str | None, typer.Option(help="The column that holds the answers.")]
GradeColumn = Annotated[str | None, typer.Option(help="The column that holds the grades.")]
Encoding = Annotated[str | None, typer.Option(help="The answers' encoding, if the guess is wrong.")]
Question = Annotated[
    list[str] | None,
    typer.Option(help="Where students drew different questions, some words of the one to use."),
]


def reading(
    rubric: "Rubric | None",
    id_column: str | None,
    text_column: str | None,
    encoding: str | None,
    questions: list[str] | None,
) -> dict[str, Any]:
    """The options of `read_answers`, with which every command finds the same answers in a file."""
    columns = {"id_column": id_column, "text_column": text_column}
    return {**columns, "encoding": encoding, "rubric": rubric, "questions": questions or ()}


def with_shared_wording(rubric: "Rubric", answers: "DataFrame") -> "Rubric":
    """With a worksheet's wording as part of the question, as an upload in the app has it."""
    from rubricspace.rubric.worksheet_wording import shared_wording, with_question_wording

    if not (wording := shared_wording(answers["text"].tolist(), rubric)):
        return rubric
    typer.echo(f"The answers share this wording, so it counts as part of the question: {wording}", err=True)
    return with_question_wording(rubric, wording)


def scorer_for(
    rubric: "Rubric", method: str | None, weighting: str | None, descriptors: int | None, space: str | None
) -> "Scorer":
    from rubricspace.scoring import Scorer

    scorer = Scorer(rubric, method, weighting, descriptors, space)
    if names := ", ".join(f'"{axis.name}"' for axis in rubric.by_hand):
        whose = f'"{rubric.title}"' if rubric.title else "The rubric"
        typer.echo(
            f"{whose} scores out of {scorer.points:g}, without what you mark by hand: {names}.", err=True
        )
    return scorer


def protect(output: Path | None, *inputs: Path | None) -> None:
    """Refuse to write over a file that is being read."""
    read = [path.resolve() for path in inputs if path]
    if output and output.is_file() and any(output.resolve().is_relative_to(path) for path in read):
        raise InputError(f"Writing to {output} would replace one of the input files. Choose another name.")


def emit(table: "DataFrame", output: Path | None) -> None:
    """Print a table as CSV, or write it as CSV or xlsx. A file is replaced only once it is whole."""
    from rubricspace.files import csv_text, write_table

    pieces = (
        csv_text(table[at : at + _ROWS], header=not at).encode(errors="replace")
        for at in range(0, len(table) or 1, _ROWS)
    )
    if output is None:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(pieces)
        return
    with progress("Writing"):
        is_workbook = output.suffix.lower() == ".xlsx"
        save([write_table(table, "xlsx")] if is_workbook else chain([codecs.BOM_UTF8], pieces), output)


def save(pieces: Iterable[bytes], output: Path) -> None:
    is_device = output.exists() and not output.is_file()
    draft = output if is_device else output.with_name(f".{output.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as handle:
            handle.writelines(pieces)
        draft.replace(output)
    except OSError as error:
        if draft != output and draft.exists():
            draft.unlink()
        raise InputError(
            f"Cannot write {output}: {error.strerror}. Close it if it is open, or choose another path."
        ) from None
