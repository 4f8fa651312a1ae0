"""`rubricspace cohesion`: how each answer hangs together."""

from pathlib import Path
from typing import Annotated

import typer

from rubricspace.cli import options
from rubricspace.cli.progress import progress


def command(
    answers: options.AnswersFile,
    rubric: Annotated[Path | None, typer.Option(help="A rubric, for its language and its space.")] = None,
    language: Annotated[
        str | None,
        typer.Option(help=f"{options.LANGUAGE_CODES}. Default: the rubric's, or else the answers'."),
    ] = None,
    space: Annotated[
        str | None, typer.Option(help="A space for coherence. Default: the rubric's, or else TF-IDF.")
    ] = None,
    window: Annotated[float, typer.Option(help="The share of a text in each coherence window.")] = 0.25,
    step: Annotated[int, typer.Option(help="The words between one window and the next.")] = 10,
    parse: Annotated[bool, typer.Option(help="Use a spaCy pipeline if one is installed.")] = True,
    id_column: options.IdColumn = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = None,
    question: options.Question = None,
    output: options.Output = None,
) -> None:
    """Measure the cohesion and coherence of answers."""
    from rubricspace.cohesion import chosen_language, measure
    from rubricspace.files import read_answers, texts_to_score
    from rubricspace.rubric import Rubric
    from rubricspace.spaces import resolve_space

    options.protect(output, answers, rubric)
    with progress("Reading") as say:
        task = Rubric.load(rubric) if rubric else None
        table = read_answers(answers, **options.reading(task, id_column, text_column, encoding, question))
        texts, setting = texts_to_score(table), task or Rubric()
        if language or not rubric:
            setting = setting.replace(language=chosen_language(texts, language))
        chosen = resolve_space(setting, space) if space or rubric else None
        found = measure(
            texts, language, window=window, step=step, space=chosen, parse=parse,
            progress=lambda done: say(f"Measured {done:,} of {len(texts):,}"),
        )  # fmt: skip
    found["note"] = found["note"].mask(table["problem"] != "", table["problem"])
    options.emit(table[["id"]].join(found), output)
