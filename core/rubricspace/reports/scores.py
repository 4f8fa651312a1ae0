"""The table that `rubricspace score` gives: a row for every attempt, with nobody left out."""

from collections.abc import Iterable, Mapping

import pandas as pd

from rubricspace import files
from rubricspace.files.lms.questions import NOT_ASKED
from rubricspace.scoring import Scorer, near_copies


def score_table(scorer: Scorer, chunks: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Score the pieces of `files.iter_answers`, keeping no more than the start of any text in memory."""
    scored, outlines = [], []
    for chunk in chunks:
        scored.append(files.with_hidden_flag(scorer.score(files.texts_to_score(chunk)), chunk))
        long = chunk.columns.difference(["id", "problem"])
        outlines.append(chunk.assign(**{title: chunk[title].str[:60] for title in long}))
    answers, table = pd.concat(outlines, ignore_index=True), pd.concat(scored, ignore_index=True)
    table = table.round(6)
    table = table.assign(**{f"by_hand:{axis.name}": "" for axis in scorer.rubric.by_hand})
    table.insert(0, "id", answers["id"])
    if (columns := files.guess_columns(answers, id_column="id", text_column="text")).name:
        table["name"] = files.names_of(answers, columns)
    table["note"] = (answers["problem"] + " " + files.set_aside(answers)).str.strip()
    return table.assign(method=scorer.method, space=scorer.space.name)


def exam_table(papers: pd.DataFrame, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The `score_table` of each question, by title, side by side with the sum of their scores.

    A question that was not asked adds nothing. An answer that could not be read leaves the sum empty.
    """
    scores = pd.DataFrame({f"score:{title}": table["score"] for title, table in tables.items()})
    problems = {title: table["note"].mask(table["note"] == NOT_ASKED, "") for title, table in tables.items()}
    is_whole = (pd.DataFrame(problems) == "").all(axis="columns")
    table = papers[["id"]].assign(score=scores.sum(axis="columns", min_count=1).where(is_whole).round(6))
    others = {
        f"{name}:{title}": own[name]
        for name in ("flags", "near_copies")
        for title, own in tables.items()
        if name in own
    }
    table = table.join(scores).assign(**others)
    if "name" in (first := next(iter(tables.values()))):
        table["name"] = first["name"]
    notes = [(f"{title}: " + own).where(own != "", "") for title, own in problems.items()]
    rows = zip(*notes, files.set_aside(papers), strict=True)
    return table.assign(note=[" ".join(filter(None, row)) for row in rows])


def copied_from(scorer: Scorer, answers: pd.DataFrame) -> list[str]:
    """For each row, the ids of the classmates whose answers are near-copies of it."""
    ids = answers["id"].tolist()
    partners: list[list[str]] = [[] for _ in ids]
    for pair in near_copies(answers["text"], scorer.rubric):
        if ids[pair.first].casefold() != ids[pair.second].casefold():
            partners[pair.first].append(ids[pair.second])
            partners[pair.second].append(ids[pair.first])
    return [";".join(dict.fromkeys(others)) for others in partners]
