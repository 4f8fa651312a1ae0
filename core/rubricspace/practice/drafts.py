"""The instructor's side of practice: who has written what, and bringing their last drafts in for grading."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from rubricspace.files.students import Person, match
from rubricspace.rubric import Rubric
from rubricspace.text import fold
from rubricspace.workspace import Added, Roles
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.names import Names
from rubricspace.workspace.storage.drafts import BROUGHT_IN, Draft
from rubricspace.workspace.storage.snapshot import Snapshot
from rubricspace.workspace.store import Workspace


def find_assignment(workspace: Workspace, name: str) -> Assignment:
    """The assignment of this title or id, or the one that has this file's rubric, made if need be."""
    if not name.lower().endswith(".toml") and not Path(name).is_file():
        return workspace.find(name)
    rubric = Rubric.load(name)
    opened = (workspace.open(entry.id) for entry in workspace.assignments())
    unsaid = {"method"} - rubric.model_fields_set  # then an assignment keeps the method that it has
    wanted = rubric.model_dump(exclude=unsaid)
    same = next((each for each in opened if each.rubric.model_dump(exclude=unsaid) == wanted), None)
    return same or workspace.create(rubric.title or Path(name).stem, rubric)


def draft_table(assignment: Snapshot) -> pd.DataFrame:
    """Every draft, oldest first: student, label, version, text, time, name, who, draft (its number).

    `name` numbers students who typed the same name, and `who` is `name` unless names are hidden.
    """
    table = pd.DataFrame(map(asdict, assignment.drafts.all()), columns=list(Draft.__annotations__))
    labels = table.groupby("student", sort=False)["label"].first().astype(str)
    turns = labels.groupby(labels.map(lambda label: fold(label.casefold()))).cumcount() + 1
    names = labels.where(turns == 1, labels + " (" + turns.astype(str) + ")")
    numbered = "Student " + pd.Series(range(1, len(names) + 1), names.index).astype(str)
    return table.assign(
        name=table["student"].map(names),
        who=table["student"].map(numbered if Names(assignment).hidden else names),
        draft=table.groupby("student").cumcount() + 1,
        time=pd.to_datetime(table["time"], utc=True),
    )


def progress(drafts: pd.DataFrame) -> pd.DataFrame:
    """From drafts with an `estimate`, by student: who, drafts, first, last, time."""
    return drafts.groupby("student", sort=False).agg(
        who=("who", "first"),
        drafts=("draft", "max"),
        first=("estimate", lambda each: each.iloc[0]),  # "first" would pass over an unread draft
        last=("estimate", lambda each: each.iloc[-1]),
        time=("time", "last"),
    )


_OWN_ID = "practice-"


def namesakes(assignment: Snapshot, drafts: pd.DataFrame) -> dict[str, Person]:
    """For each writer of `drafts`, the one student of the class whose name or id only they typed."""
    answers, writers = assignment.answers, drafts.drop_duplicates("student")
    uploaded = answers[~answers["id"].str.startswith(_OWN_ID)]
    students = {id_: Person(name, (id_,)) for id_, name in uploaded[["id", "name"]].to_numpy()}
    typed = {row: Person(label, (label,)) for row, label in enumerate(writers["label"])}
    apart = _own_ids(writers).isin(answers["id"]).to_numpy()  # brought in before as a separate answer
    found = match(students, typed)
    return {writers["student"].iloc[row]: students[id_] for row, (id_, _) in found.items() if not apart[row]}


def bring_in(assignment: Snapshot, drafts: pd.DataFrame, known: Mapping[str, Person]) -> Added:
    """Add each writer's last draft as an answer: a `known` student's, or else under an id of its own."""
    last = drafts.drop_duplicates("student", keep="last")
    rows = [
        (known[writer].ids[0], known[writer].name, text) if writer in known else (own, name, text)
        for own, (writer, name, text) in zip(
            _own_ids(last), last[["student", "name", "text"]].to_numpy(), strict=True
        )
    ]
    answers = pd.DataFrame(rows, columns=["id", "name", "text"]).assign(problem="")
    arrival = assignment.uploads.arrival(answers, Roles(name="name"), own_ids=True)
    return assignment.uploads.save(arrival, BROUGHT_IN)


def _own_ids(drafts: pd.DataFrame) -> "pd.Series[str]":
    """From the token and not from the name, so that a typed name alone displaces no answer."""
    return _OWN_ID + drafts["student"].str[:8]
