"""`rubricspace score`."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rubricspace.cli import model, options
from rubricspace.cli.progress import counted, progress

if TYPE_CHECKING:
    from pandas import DataFrame

    from rubricspace.rubric import Rubric
    from rubricspace.scoring import Scorer


def command(
    rubric: Annotated[
        Path, typer.Argument(metavar="RUBRIC", help="TOML, a table or a list. For an exam, a folder of them.")
    ],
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
    question: options.Question = None,
    near_copies: Annotated[
        bool, typer.Option("--near-copies", help="Also name classmates who wrote alike.")
    ] = False,
    pick: Annotated[
        int | None, typer.Option(min=1, help="Give instead the N answers most worth grading, for --graded.")
    ] = None,
) -> None:
    """Score answers against a rubric, or an exam against a folder of rubrics."""
    import pandas as pd

    from rubricspace import files
    from rubricspace.reports.scores import copied_from, score_table
    from rubricspace.rubric import Rubric

    make = partial(
        options.scorer_for, method=method, weighting=weighting, descriptors=descriptors, space=space
    )
    if rubric.is_dir():
        alone = {
            "graded": graded,
            "scale": scale,
            "pick": pick,
            "text-column": text_column,
            "question": question,
        }
        for name in (name for name, given in alone.items() if given):
            raise typer.BadParameter("it is for one rubric, and not a folder.", param_hint=f"--{name}")
        options.emit(_score_exam(rubric, answers, output, make, id_column, encoding, near_copies), output)
        return
    options.protect(output, rubric, answers, graded)
    with progress("Scoring") as say:
        task = Rubric.load(rubric)
        reading = options.reading(task, id_column, text_column, encoding, question)
        chunks = files.iter_answers(answers, **reading)
        first = next(chunks)
        chunks = chain([first], chunks)
        scorer = make(options.with_shared_wording(task, first))
        if graded:
            from rubricspace.studies.grades.calibration import read_graded

            known = read_graded(graded, answers, grade_column=grade_column, **reading)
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
    if fit := scorer.calibration:
        typer.echo(
            f"Calibrated on {len(fit.grades):,} grades. Expect a score to be about {fit.error:.2g} off.",
            err=True,
        )


def _score_exam(
    folder: Path,
    answers: Path,
    output: Path | None,
    make: "Callable[[Rubric], Scorer]",
    id_column: str | None,
    encoding: str | None,
    near_copies: bool,
) -> "DataFrame":
    from rubricspace.files.exams import answers_to, questions_for, read_quiz, students_of, whole_papers
    from rubricspace.reports.scores import copied_from, exam_table, score_table
    from rubricspace.rubric.folder import load_rubrics, rubric_files

    paths, notes = rubric_files(folder, answers)
    for note in notes:
        typer.echo(f"{note.name} does not look like a rubric, so it is not scored.", err=True)
    options.protect(output, answers, *paths)
    with progress("Scoring") as say:
        rubrics = load_rubrics(paths)
        quiz = read_quiz(answers, id_column=id_column, encoding=encoding)
        students, tables = students_of(quiz), {}
        for title, question in questions_for(quiz, rubrics).items():
            scorer, own = make(rubrics[title]), answers_to(question, students)
            table = score_table(scorer, model.reading(scorer, [own], say))
            tables[title] = table.assign(note=own["problem"].tolist())
            if near_copies:
                tables[title]["near_copies"] = copied_from(scorer, own)
        return exam_table(whole_papers(quiz, students).reset_index(drop=True), tables)
