"""`rubricspace classroom`: a suggested order for a class, with no grades."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from rubricspace.cli import options
from rubricspace.cli.progress import progress


def command(
    answers: options.AnswersFile,
    rubric: Annotated[Path | None, typer.Option(help="Take the topics from this rubric file.")] = None,
    topic: Annotated[
        list[str] | None, typer.Option(help='A topic of your own, as "Name: word, word; word". Repeatable.')
    ] = None,
    language: Annotated[str | None, typer.Option(help="Default: the rubric's, or else the answers'.")] = None,
    scheme: Annotated[
        Literal["centroid", "factorial", "path"], typer.Option(help="The inner weighting scheme.")
    ] = "centroid",
    clusters: Annotated[int, typer.Option(min=1, help="How many clusters to cut the class into.")] = 3,
    statistics: Annotated[bool, typer.Option(help="Also report the path model, on standard error.")] = False,
    grade_column: options.GradeColumn = None,
    id_column: options.IdColumn = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = None,
    question: options.Question = None,
    output: options.Output = None,
) -> None:
    """Order and cluster a class, with or without a rubric."""
    from rubricspace import files
    from rubricspace.classroom import map_class
    from rubricspace.classroom.topics import write_topics
    from rubricspace.rubric import Rubric

    options.protect(output, answers, rubric)
    with progress("Mapping the class"):
        rules = Rubric.load(rubric) if rubric else None
        table = files.read_answers(
            answers, **options.reading(rules, id_column, text_column, encoding, question)
        )
        aside = files.set_aside(table)
        counted = table[aside == ""]
        typed = "\n".join(topic or [])
        found = map_class(
            files.texts_to_score(counted), rules, topics=typed, language=language, scheme=scheme
        )
        report = [f"Topics:\n{write_topics(found.topics) or 'none'}", *found.notes]
        if statistics:
            report += [part.round(3).to_string() for part in (found.model.summary, *found.intervals)]
            report.append(f"Goodness of fit: {found.model.gof:.3f}")
        if grade_column:
            grades = files.to_grades(counted[files.find_column(counted, grade_column)], grade_column)
            report.append(found.against(grades).round(3).to_string())
    print(*report, sep="\n\n", file=sys.stderr)
    places = found.table.join(found.tree.clusters(clusters).astype("Int64")).set_index(counted.index)
    options.emit(table[["id"]].join(places.convert_dtypes()).fillna({"left_out": aside}), output)
