"""`rubricspace model`: fetch the reading models ahead of their first use, or install them from a folder."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rubricspace.cli.options import LANGUAGE_CODES
from rubricspace.cli.progress import progress
from rubricspace.places import models_folder

if TYPE_CHECKING:
    from pandas import DataFrame

    from rubricspace.scoring import Scorer

Say = Callable[[str], None]


def command(
    language: Annotated[str, typer.Option(help=f"{LANGUAGE_CODES}, or all.")] = "en",
    folder: Annotated[
        Path | None,
        typer.Option("--from", exists=True, file_okay=False, help="Copy from this folder, with no network."),
    ] = None,
    show: Annotated[bool, typer.Option("--list", help="Only say which models are here.")] = False,
) -> None:
    """Fetch the models that the meaning method reads with, and say where they are."""
    from rubricspace.models import models_for
    from rubricspace.text import LANGUAGES, get_language

    language = language.strip().lower()
    codes = list(LANGUAGES) if language == "all" else [get_language(language).code]
    if not show:
        with progress("Installing the reading model") as say:
            _install(codes, say, folder)
    typer.echo(f"The models are kept in {models_folder()}")
    for models in dict.fromkeys(map(models_for, LANGUAGES)):
        typer.echo(f"\n{', '.join(name for code, name in LANGUAGES.items() if models_for(code) == models)}:")
        for model in models:
            state = "installed" if model.is_installed else "not installed"
            typer.echo(f"  {model.name} ({model.megabytes} MB, {model.licence}): {state}")


def _install(codes: Iterable[str], say: Say, folder: Path | None = None) -> None:
    from rubricspace.models import install, models_for

    def report(done: float, total: int) -> None:
        bar = "#" * int(20 * done / total)
        say(f"Fetching the model [{bar:<20}] {done:,.0f} of {total:,} MB")

    install(dict.fromkeys(model for code in codes for model in models_for(code)), folder, report)


def fetch_for(method: str, language: str, say: Say, otherwise: str = "add --method coverage") -> None:
    """Fetch the model if the method needs it. The refusal says what to do `otherwise`."""
    from rubricspace.models import ModelMissing

    try:
        _install([language] * (method == "meaning"), say)
    except ModelMissing as error:
        raise ModelMissing(f"{error}\nTo score without the model, {otherwise}.") from None


def read(
    scorer: "Scorer", texts: Iterable[str | None], say: Say, what: str = "answers", before: int = 0
) -> None:
    """Fetch the model and let it read, with progress. `before` counts the texts of earlier calls."""
    from rubricspace.studies.read_ahead import read_ahead

    fetch_for(scorer.method, scorer.rubric.language, say)
    read_ahead(scorer, texts, lambda done, of: say(f"Reading {what}: {before + done:,} of {before + of:,}"))


def reading(scorer: "Scorer", chunks: Iterable["DataFrame"], say: Say) -> Iterator["DataFrame"]:
    """The pieces of a file of answers, each once the model has read it."""
    from rubricspace.files import texts_to_score

    done = 0
    for chunk in chunks:
        read(scorer, texts_to_score(chunk), say, before=done)
        done += len(chunk)
        yield chunk
