"""What `validate` and `compare` share."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rubricspace.cli import options
from rubricspace.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

    from rubricspace.studies.provenance import Provenance

_LISTED = 20

Grades = Annotated[
    list[Path] | None,
    typer.Option(help="A file of grades, joined by id: wide, or long. Repeat it to add raters or axes."),
]
GradeColumns = Annotated[
    list[str] | None,
    typer.Option("--grade-column", help="The column of grades. Repeat it for several raters."),
]
Report = Annotated[Path | None, typer.Option(help="Also write a self-contained HTML report to this file.")]


def protect(outputs: Iterable[Path | None], *inputs: Path | None) -> None:
    """Refuse to write over an input, or two results to one file."""
    paths = [path.resolve() for path in outputs if path]
    for path in paths:
        options.protect(path, *inputs)
        if paths.count(path) > 1:
            raise InputError(f"Two results would be written to {path.name}. Give each a file of its own.")


def tell(sentences: Iterable[str], provenance: "Provenance", left_out: "DataFrame") -> None:
    """The result in words, on standard error so that standard output stays CSV."""
    for sentence in [*sentences, *(f"{name}: {line}" for name, line in provenance.lines.items())]:
        typer.echo(sentence, err=True)
    for reason, ids in left_out.groupby("reason", sort=False)["id"]:
        more = f" and {len(ids) - _LISTED:,} more, which --report lists" * (len(ids) > _LISTED)
        typer.echo(f"Left out ({str(reason).rstrip('.')}): {', '.join(ids.iloc[:_LISTED])}{more}.", err=True)
