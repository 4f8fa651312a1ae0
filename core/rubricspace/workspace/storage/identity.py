"""Recognising, in a new upload, the students and answers that are here already."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from itertools import count

import pandas as pd

from rubricspace.files.students import UNNAMED, align_ids, clashes, name_key, sure_pairs

_TELLING_WORDS = 4  # two namesakes may well give the same answer if it is shorter
_OTHER_ID = "Student id"


def identify(
    table: pd.DataFrame, names: "pd.Series[str] | str", known: pd.DataFrame, *, numbered: bool
) -> tuple[pd.DataFrame, list[str]]:
    """The table with the ids that its students have among the `known` attempts, and each row's key."""
    rows = table[["id", "text", "problem"]].assign(name=names)
    unnamed = rows["id"].str.fullmatch(rf"{UNNAMED}\d+") | numbered
    rows["id"] = UNNAMED + rows["id"] if numbered else _aligned(rows, known)
    if renamed := _renamed(rows[~unnamed], known):
        changed = rows["id"].where(rows["id"].isin(renamed), "")
        table = table.assign(
            **{_OTHER_ID: table.get(_OTHER_ID, changed)}
        )  # a gradebook may go by the new one
        rows["id"] = rows["id"].map(renamed).fillna(rows["id"])
    keys = _keys(rows, unnamed)
    if unnamed.any():
        rows.loc[unnamed, "id"] = _numbers(pd.Index(keys)[unnamed].tolist(), known["id"])
    return table.assign(id=rows["id"]), keys


def _aligned(rows: pd.DataFrame, known: pd.DataFrame) -> list[str]:
    """Each id as it is spelled here, unless that is somebody else's: 007 need not be 7."""
    names = dict(zip(known["id"], known["name"], strict=True))
    triples = zip(rows["id"], align_ids(rows["id"], names), rows["name"], strict=True)
    return [own if clashes(same, names.get(same, ""), name) else same for own, same, name in triples]


def _renamed(rows: pd.DataFrame, known: pd.DataFrame) -> dict[str, str]:
    """One name over one text is one student, whatever id each file gives."""
    if known.empty:
        return {}
    renamed = {new: old for new, old in sure_pairs(_authors(rows), _authors(known)) if new != old}
    taken = {*rows["id"], *known["id"]}
    for displaced in set(rows["id"]).intersection(renamed.values()) - renamed.keys():
        renamed[displaced] = next(free for n in count(2) if (free := f"{displaced} ({n})") not in taken)
    return renamed


def _authors(rows: pd.DataFrame) -> Iterator[tuple[str, str]]:
    """Each text with its writer's name, and the id that it was handed in under."""
    for student, name, text in rows[["id", "name", "text"]].to_numpy().tolist():
        is_telling = name and len(words := text.split()) >= _TELLING_WORDS
        if is_telling and not re.fullmatch(rf"{UNNAMED}\d+", student):
            yield f"{''.join(words)} {name_key(name)}", student


def _keys(rows: pd.DataFrame, unnamed: "pd.Series[bool]") -> list[str]:
    """A key depends on who wrote what, so the same answer has the same key in any file."""
    seen: Counter[tuple[str, ...]] = Counter()
    keys = []
    for is_unnamed, (student, text, problem, name) in zip(unnamed, rows.to_numpy().tolist(), strict=True):
        identity = (name if is_unnamed and (name or text) else student, "".join(text.split()), problem)
        seen[identity] += 1
        keys.append(hashlib.blake2b(repr((identity, seen[identity])).encode(), digest_size=8).hexdigest())
    return keys


def _numbers(keys: list[str], known: "pd.Series[str]") -> list[str]:
    """Row 1 of a second file is not the student of row 1 of the first: new answers get unused numbers."""
    ids, taken = known.to_dict(), set(known)
    free = (label for number in count(1) if (label := f"{UNNAMED}{number}") not in taken)
    return [ids.get(key) or next(free) for key in keys]
