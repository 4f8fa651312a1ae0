"""`rubricspace space`: make, list and explore spaces."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rubricspace.cli import options
from rubricspace.errors import InputError

if TYPE_CHECKING:
    from rubricspace.spaces import Recipe, Space
    from rubricspace.spaces.job import Job

command = typer.Typer(help="Build, import and explore spaces.", no_args_is_help=True, rich_markup_mode=None)

Name = Annotated[str, typer.Argument(help="A name, to save it in your workspace, or a path such as ./mine.")]
Choice = Annotated[
    str, typer.Argument(metavar="SPACE", help="A saved space's name or folder, default, lsa or default+NAME.")
]
Language = Annotated[str | None, typer.Option(help=f"{options.LANGUAGE_CODES}. Default: en.")]
MaxTerms = Annotated[int | None, typer.Option(help="Keep at most this many words. Default: 100,000.")]
Assignment = Annotated[Path | None, typer.Option(help="The rubric whose material default and lsa draw on.")]


@command.command()
def build(
    name: Name,
    sources: Annotated[
        list[Path], typer.Argument(help="Documents, tables, zips, folders or Wikipedia dumps.")
    ],
    recipe: Annotated[
        str | None, typer.Option(help="A TOML file of settings, default, wikipedia-en or wikipedia-es.")
    ] = None,
    language: Language = None,
    dimensions: Annotated[int | None, typer.Option(help="Default: 300.")] = None,
    weighting: Annotated[str | None, typer.Option(help="log-entropy (the default), tf-idf or none.")] = None,
    form: Annotated[str | None, typer.Option(help="stem (the default), lemma or word.")] = None,
    scaling: Annotated[
        str | None, typer.Option(help="even (the default), or plain for textbook LSA.")
    ] = None,
    max_terms: MaxTerms = None,
    streamed: Annotated[
        bool | None, typer.Option("--streamed", help="Keep the counts on disk even if they fit in memory.")
    ] = None,
) -> None:
    """Build an LSA space from course material. Ctrl-C cancels."""
    from rubricspace.spaces import Recipe

    settings = (Recipe.load(recipe) if recipe else Recipe()).replace(
        language=language, dimensions=dimensions, weighting=weighting, form=form, scaling=scaling,
        max_terms=max_terms, streamed=streamed,
    )  # fmt: skip
    _make(name, settings, sources, vectors=False)


@command.command("import")
def import_(name: Name, file: Path, language: Language = None, max_terms: MaxTerms = None) -> None:
    """Import word2vec, GloVe or fastText vectors."""
    from rubricspace.spaces import Recipe

    _make(name, Recipe().replace(language=language, max_terms=max_terms), [file], vectors=True)


@command.command("list")
def list_() -> None:
    """List the saved spaces."""
    from rubricspace.spaces.catalogue import saved_spaces

    saved = saved_spaces()
    for name, header in saved.items():
        print(f"{name}: {header if isinstance(header, InputError) else header.summary}")
    if not saved:
        print('There are no saved spaces. Make one with "rubricspace space build".', file=sys.stderr)


@command.command()
def delete(
    name: str,
    force: Annotated[
        bool, typer.Option("--force", help="Even if a saved experiment needs it to rerun.")
    ] = False,
) -> None:
    """Delete a saved space that no assignment uses."""
    from rubricspace.workspace.examples import open_workspace
    from rubricspace.workspace.spaces import remove_space, runs_needing

    workspace = open_workspace()
    remove_space(workspace, name, runs_needing(workspace, name) if force else ())


@command.command()
def nearest(
    space: Choice,
    text: str,
    count: Annotated[int, typer.Option(min=1, help="How many words.")] = 15,
    rubric: Assignment = None,
    output: options.Output = None,
) -> None:
    """Give the words nearest to a word or phrase.

    The column "part" says whether they come from the space's own text or from the whole space.
    """
    from rubricspace.spaces.explore import nearest_words

    options.protect(output, rubric, Path(space))
    options.emit(nearest_words(_open(space, rubric), text, count), output)


@command.command()
def similarity(space: Choice, first: str, second: str, rubric: Assignment = None) -> None:
    """Give the cosine of two texts."""
    from rubricspace.spaces import explore

    print(f"{explore.similarity(_open(space, rubric), first, second):.4f}")


@command.command()
def values(space: Choice, rubric: Assignment = None, output: options.Output = None) -> None:
    """Give the singular values."""
    from rubricspace.spaces.explore import singular_values

    options.protect(output, rubric, Path(space))
    spectrum = singular_values(_open(space, rubric))
    if spectrum.empty:
        raise InputError(f'The space "{space}" holds no LSA, so it has no singular values. Choose another.')
    options.emit(spectrum, output)


@command.command()
def known(
    space: Choice,
    answers: options.AnswersFile,
    rubric: Assignment = None,
    text_column: options.TextColumn = None,
    output: options.Output = None,
) -> None:
    """Say how much of a class's vocabulary a space knows, and give the unknown words."""
    from rubricspace.files import read_answers
    from rubricspace.spaces.explore import known_vocabulary

    options.protect(output, answers, rubric, Path(space))
    found = known_vocabulary(_open(space, rubric), read_answers(answers, text_column=text_column)["text"])
    print(found.summary, file=sys.stderr)
    options.emit(found.unknown, output)


def _open(choice: str, rubric: Path | None) -> "Space":
    from rubricspace.rubric import Rubric
    from rubricspace.spaces import resolve_space
    from rubricspace.spaces.catalogue import BUILT_IN, JOINED, find_space

    if rubric:
        return resolve_space(Rubric.load(rubric), choice)
    if choice in BUILT_IN or choice.startswith(JOINED):
        raise InputError(f'The space "{choice}" is made from an assignment\'s material. Add --rubric FILE.')
    return find_space(choice)


def _make(name: str, recipe: "Recipe", sources: list[Path], vectors: bool) -> None:
    from rubricspace.spaces.catalogue import place_for
    from rubricspace.spaces.job import Job
    from rubricspace.spaces.saved import read_header

    job = Job(place_for(name) if Path(name).name == name else Path(name), recipe, sources, vectors)
    try:
        _follow(job)
    finally:
        job.cancel()
    if job.error:
        raise InputError(job.error)
    header = read_header(job.place)
    print(f"Saved {job.place}", header.summary, *header.notes, sep="\n")


def _follow(job: "Job") -> None:
    shown = ""
    while not job.wait(1):
        if (line := f"{job.share:4.0%}  {job.step}") != shown:
            print(shown := line, file=sys.stderr)
