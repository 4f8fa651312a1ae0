"""`rubricspace score`."""

from typing import Annotated, Any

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
    from rubricspace import files
    from rubricspace.reports.scores import copied_from, score_table

    options.protect(output, rubric, answers, graded)
    with progress("Scoring") as say:
        scorer = options.load_scorer(rubric, method, weighting, descriptors, space)
        if graded:
            known = options.load_graded(graded, answers, id_column, text_column, grade_column, encoding)
            model.read(scorer, known["text"], say, "graded answers")
            scorer = scorer.calibrate(known["text"], known["grade"], scale=scale)
        elif scale:
            raise typer.BadParameter("it needs --graded.", param_hint="--scale")
        reading: dict[str, Any] = {"id_column": id_column, "text_column": text_column, "encoding": encoding}
        reading |= {"rubric": scorer.rubric, "questions": question or ()}
        if pick:
            rows = files.read_answers(answers, **reading)
            model.read(scorer, rows["text"], say)
            table = rows.iloc[scorer.pick(rows["text"], pick)][["id", "text"]].assign(grade="")
        elif near_copies:
            rows = files.read_answers(answers, **reading)
            model.read(scorer, files.texts_to_score(rows), say)
            table = score_table(scorer, [rows]).assign(near_copies=copied_from(scorer, rows))
        else:
            chunks = model.reading(scorer, files.iter_answers(answers, **reading), say)
            table = score_table(scorer, counted(chunks, say))
    options.emit(table, output)
    if fit := scorer.calibration:
        typer.echo(
            f"Calibrated on {len(fit.grades):,} grades. Expect a score to be about {fit.error:.2g} off.",
            err=True,
        )
