"""`rubricspace validate`."""

from typing import Annotated

import typer

from rubricspace.cli import model, options, study_output
from rubricspace.cli.progress import progress


def command(
    rubric: options.RubricFile,
    answers: options.AnswersFile,
    output: options.Output = None,
    report: study_output.Report = None,
    grades: study_output.Grades = None,
    grade_columns: study_output.GradeColumns = None,
    group: Annotated[
        list[str] | None, typer.Option(help="Check fairness between this column's groups.")
    ] = None,
    scale: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LOW HIGH", help="The lowest and highest grade possible."),
    ] = None,
    method: options.Method = None,
    weighting: options.Weighting = None,
    descriptors: options.Descriptors = None,
    space: options.SpaceName = None,
    graded: options.Graded = None,
    id_column: options.IdColumn = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = None,
    question: options.Question = None,
) -> None:
    """Judge the scores against people's grades."""
    from rubricspace.files import read_answers
    from rubricspace.reports.studies import validation
    from rubricspace.rubric import Rubric
    from rubricspace.studies.grades import read_sample
    from rubricspace.studies.grades.calibration import read_graded
    from rubricspace.studies.validation import Validation

    study_output.protect([output, report], rubric, answers, *(grades or []), graded)
    with progress("Comparing scores with grades") as say:
        task, raters = Rubric.load(rubric), grade_columns or []
        reading = options.reading(task, id_column, text_column, encoding, question)
        rows = read_answers(answers, **reading)
        task = options.with_shared_wording(task, rows)
        scorer = options.scorer_for(task, method, weighting, descriptors, space)
        if graded:
            column = raters[0] if len(raters) == 1 else None
            known = read_graded(graded, answers, grade_column=column, **reading)
            model.read(scorer, known["text"], say, "graded answers")
            scorer = scorer.calibrate(known["text"], known["grade"], scale=scale)
        sample = read_sample(scorer.rubric, rows, grades or None, raters, answers.name).within(scale)
        model.read(scorer, sample.texts, say)
        say("Comparing scores with grades")
        result = Validation.of(scorer, sample, group or [], graded.name if graded else "")
    options.emit(result.table, output)
    if report:
        options.save([validation.report(result).encode(errors="replace")], report)
    study_output.tell([*validation.in_short(result), *result.notes], result.provenance, result.left_out)
