"""`rubricspace compare`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rubricspace.cli import model, options, study_output
from rubricspace.cli.progress import progress
from rubricspace.errors import InputError

if TYPE_CHECKING:
    from rubricspace.studies.experiments import Design, Experiment
    from rubricspace.studies.experiments.grid import Progress


def command(
    rubric: Annotated[Path | None, typer.Argument(metavar="RUBRIC", help="The rubric file (TOML).")] = None,
    answers: Annotated[Path | None, typer.Argument(metavar="ANSWERS", help="The graded answers.")] = None,
    output: options.Output = None,
    report: study_output.Report = None,
    save: Annotated[Path | None, typer.Option(help="Write a run file. It holds the answers' texts.")] = None,
    rerun: Annotated[
        Path | None, typer.Option(help="Run a run file again, in place of RUBRIC ANSWERS.")
    ] = None,
    against: Annotated[Path | None, typer.Option(help="Test against another assignment's run file.")] = None,
    methods: Annotated[
        str | None, typer.Option(help="To vary: inbuilt (the default), coverage and meaning.")
    ] = None,
    descriptors: Annotated[str | None, typer.Option(help="Such as 1-8. Default: few,many.")] = None,
    subsets: Annotated[str | None, typer.Option(help="given (the default) and random.")] = None,
    weighting: Annotated[
        str | None, typer.Option(help="none, divide, multiply. Default: none,divide.")
    ] = None,
    orthogonalisation: Annotated[
        str | None, typer.Option(help="gram-schmidt (the default), random and symmetric.")
    ] = None,
    normalisation: Annotated[str | None, typer.Option(help="none (the default) and unit.")] = None,
    space: Annotated[str | None, typer.Option(help="lsa (the default), default, and saved spaces.")] = None,
    dimensions: Annotated[str | None, typer.Option(help="Such as 25,50,all. Default: all.")] = None,
    ablation: Annotated[bool, typer.Option("--ablation", help="Also leave out each descriptor.")] = False,
    learning_curve: Annotated[
        bool, typer.Option("--learning-curve", help="Also calibrate on ever more grades.")
    ] = False,
    method: Annotated[
        str | None,
        typer.Option(help="For those two and --graded. meaning also joins --methods. Default: the rubric's."),
    ] = None,
    draws: Annotated[int | None, typer.Option(help="Repetitions of anything random. Default: 5.")] = None,
    seed: Annotated[int | None, typer.Option(help="Default: 0.")] = None,
    graded: Annotated[
        Path | None, typer.Option(help="Graded answers: adds the method calibrated on them.")
    ] = None,
    grades: study_output.Grades = None,
    grade_columns: study_output.GradeColumns = None,
    id_column: options.IdColumn = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = None,
    question: options.Question = None,
) -> None:
    """Compare scoring methods: the paper's 2 x 2 design, or a grid of comma-separated levels."""
    arguments = locals()
    import pandas as pd

    from rubricspace.files import read_answers
    from rubricspace.reports.studies import experiments
    from rubricspace.rubric import Rubric
    from rubricspace.studies.experiments import Design, Experiment, ExperimentPlan
    from rubricspace.studies.grades import read_sample
    from rubricspace.studies.grades.calibration import read_graded

    study_output.protect([output, report, save], rubric, answers, *(grades or []), graded, rerun, against)
    settings = {name: arguments[name] for name in ExperimentPlan.model_fields if arguments[name] is not None}
    settings = {name: value for name, value in settings.items() if value is not False}
    other, raters = Experiment.load(against) if against else None, grade_columns or []
    if rerun and not (rubric or settings or graded or grades or raters):
        run = _again(Experiment.load(rerun))
    elif rubric and answers and not rerun:
        column = raters[0] if len(raters) == 1 else None
        loaded, plan = Rubric.load(rubric).check(), ExperimentPlan.of(**settings)
        reading = options.reading(loaded, id_column, text_column, encoding, question)
        known = read_graded(graded, answers, grade_column=column, **reading) if graded else pd.DataFrame()
        rows = read_answers(answers, **reading)
        loaded = options.with_shared_wording(loaded, rows)
        sample = read_sample(loaded, rows, grades or None, raters, answers.name)
        design = Design(loaded, sample, plan, known, graded_name=graded.name if graded else "")
        with _stages(design) as stages:
            run = design.run(stages)
    else:
        raise InputError(
            "Give either RUBRIC and ANSWERS, or --rerun with a run file, which has its own settings."
        )
    between = run.between(other) if other else None
    options.emit(run.provenance.stamped(pd.concat([run.results, between])), output)
    if report:
        options.save([experiments.report(run, other).encode(errors="replace")], report)
    if save:
        options.save([run.to_json().encode()], save)
    there = [f"The other run: {other.provenance}"] if other else []
    study_output.tell([*experiments.in_short(run, other), *run.notes, *there], run.provenance, run.left_out)


def _again(saved: "Experiment") -> "Experiment":
    with _stages(saved.design, "start a new run with --method coverage") as stages:
        run = saved.rerun(stages)
    if run.matches(saved):
        typer.echo("The numbers are the same as in the saved run.", err=True)
    else:
        typer.echo(
            f"The numbers DIFFER from the saved run, made by Rubricspace {saved.provenance.release}. "
            + (" ".join(run.provenance.differences(saved.provenance)) or "The scoring has changed since."),
            err=True,
        )
    return run


@contextmanager
def _stages(design: "Design", *otherwise: str) -> Iterator["Progress"]:
    with progress("Preparing") as say:
        model.fetch_for("meaning" * design.reads, design.rubric.language, say, *otherwise)
        yield lambda stage, share: say(f"{stage}: {share:.0%}")
