"""`rubricspace score`."""

from itertools import chain
from typing import Annotated

import typer

from rubricspace.cli import model, options
from rubricspace.cli.progress import counted, progress


def command(
    rubric: options.RubricFile,
    answers: options.AnswersFile,
    output: options.Output = None,
    method: options.Method = None,
    weighting: options.Weighting = None,
    descriptors: options.Descriptors = None,
    space: options.SpaceName = None,
    graded: options.Graded = None,
    scale: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="WORST BEST", help="The ends of your scale, if --graded does not reach them."),
    ] = None,
    id_column: options.IdColumn = None,
    text_column: options.TextColumn = None,
    grade_column: options.GradeColumn = None,
    encoding: options.Encoding = None,
    question: Annotated[
        list[str] | None,
        typer.Option(help="Where students drew different questions, some words of the one to score."),
    ] = None,
    near_copies: Annotated[
        bool, typer.Option("--near-copies", help="Also name classmates who wrote alike.")
    ] = False,
    pick: Annotated[
        int | None, typer.Option(min=1, help="Give instead the N answers most worth grading, for --graded.")
    ] = None,
) -> None:
    """Score answers against a rubric."""
    import pandas as pd

    from rubricspace import files
    from rubricspace.reports.scores import copied_from, score_table
    from rubricspace.rubric import Rubric
    from rubricspace.rubric.worksheet_wording import shared_wording, with_question_wording
    from rubricspace.scoring import Scorer

    options.protect(output, rubric, answers, graded)
    with progress("Scoring") as say:
        task = Rubric.load(rubric)
        chunks = files.iter_answers(
            answers, id_column=id_column, text_column=text_column, encoding=encoding, rubric=task,
            questions=question or (),
        )  # fmt: skip
        first = next(chunks)
        chunks = chain([first], chunks)
        if wording := shared_wording(first["text"].tolist(), task):
            task = with_question_wording(task, wording)
        scorer = Scorer(task, method, weighting, descriptors, space)
        if graded:
            known = options.load_graded(graded, answers, id_column, text_column, grade_column, encoding)
            model.read(scorer, known["text"], say, "graded answers")
            scorer = scorer.calibrate(known["text"], known["grade"], scale=scale)
        elif scale:
            raise typer.BadParameter("it needs --graded.", param_hint="--scale")
        if pick:
            rows = pd.concat(chunks, ignore_index=True)
            texts = files.texts_to_score(rows)
            model.read(scorer, texts, say)
            table = rows.iloc[scorer.pick([text or "" for text in texts], pick)][["id", "text"]].assign(
                grade=""
            )
        elif near_copies:
            pieces = list(model.reading(scorer, chunks, say))
            table = score_table(scorer, pieces)
            table["near_copies"] = copied_from(scorer, pd.concat(pieces, ignore_index=True))
        else:
            table = score_table(scorer, counted(model.reading(scorer, chunks, say), say))
    options.emit(table, output)
    if wording:
        typer.echo(
            f"The answers share this wording, so it counts as part of the question: {wording}", err=True
        )
    if fit := scorer.calibration:
        typer.echo(
            f"Calibrated on {len(fit.grades):,} grades. Expect a score to be about {fit.error:.2g} off.",
            err=True,
        )
