"""The table that `rubricspace score` gives: a row for every attempt, with nobody left out."""

from collections.abc import Iterable

import pandas as pd

from rubricspace import files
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


def copied_from(scorer: Scorer, answers: pd.DataFrame) -> list[str]:
    """For each row, the ids of the classmates whose answers are near-copies of it."""
    ids = answers["id"].tolist()
    partners: list[list[str]] = [[] for _ in ids]
    for pair in near_copies(answers["text"], scorer.rubric):
        if ids[pair.first] != ids[pair.second]:
            partners[pair.first].append(ids[pair.second])
            partners[pair.second].append(ids[pair.first])
    return [";".join(dict.fromkeys(others)) for others in partners]
