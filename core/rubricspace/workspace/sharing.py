"""An assignment or exam as one file: a workspace that holds it alone, with the saved spaces it scores in.

A space that would take the file over the upload limit is left out, and the importer then gets their own space
of that name, or else the default. One that differs from theirs gets a numbered name. An import replaces no
assignment, and runs nothing in the file.
"""

import json
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from rubricspace.errors import InputError
from rubricspace.rubric import Rubric
from rubricspace.spaces import load_space, save_space
from rubricspace.spaces.catalogue import BUILT_IN, JOINED, place_for, saved_spaces
from rubricspace.spaces.saved import read_header
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.storage import schema
from rubricspace.workspace.storage.database import format_of, insert, migrate
from rubricspace.workspace.storage.marks import check_records, count_orphans
from rubricspace.workspace.storage.questions import questions_of
from rubricspace.workspace.store import Workspace, copy_whole, first_to_open

SUFFIX = "rubricspace"
MAX_BYTES = 100 * 2**20
_DAMAGED = "This file is damaged, or is not an exported assignment. Ask for it to be exported again."
_STRUCTURE = "SELECT type, name, sql FROM sqlite_master ORDER BY name"
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError)


class Exported(NamedTuple):
    content: bytes
    note: str  # what was left out, if anything


class Imported(NamedTuple):
    assignment: Assignment
    note: str  # what is different here, if anything


def export_assignment(workspace: Workspace, assignment: str) -> Exported:
    """`assignment` may be an exam's id."""
    spaces = _spaces_of(map(workspace.open, workspace.members(assignment)))
    with _scratch() as target:
        with workspace.database.transaction(write=False) as source:
            copy_whole(source, target, assignment)
        if len(target.serialize()) > MAX_BYTES:
            raise InputError(
                "This assignment is over 100 MB, too large to import. Pass on a copy of the workspace file."
            )
        left_out = [
            f'The space "{name}" is not in the file: pass it on separately.'
            for name, prefix in spaces.items()
            if not _pack_space(name, prefix, workspace, target)
        ]
        return Exported(target.serialize(), " ".join(left_out))


def import_assignment(workspace: Workspace, content: bytes) -> Imported:
    """Add the assignment or exam in an exported file. The file is checked whole before anything is saved."""
    if len(content) > MAX_BYTES:
        raise InputError("The file is over 100 MB, the limit for an upload. Export a smaller assignment.")
    with _opened(content) as source, _private_folder() as folder:
        staging = Workspace(folder / "staging.sqlite")
        with _as_damage():
            staged = _stage(source, staging)
            packed = {
                name: _unpack_space(source, prefix, folder) for name, prefix in _spaces_of(staged).items()
            }
        spaces = {
            name: _settle_space(name, packed[name.removeprefix(JOINED)], workspace)
            for name in dict.fromkeys(each.rubric.space for each in staged)
        }
        with staging.database.transaction() as checked, workspace.database.transaction() as target:
            _point_to_spaces(checked, spaces)
            copies = copy_whole(checked, target, staged[0].id)
    notes = [
        f'Its space, "{name}", is not in the file or here, so it scores in the default space. '
        for name, space in spaces.items()
        if space == "default" != name
    ]
    note = f"{''.join(notes)}Its marks are unchanged." if notes else ""
    return Imported(workspace.open(first_to_open(copies)), note)


def _spaces_of(members: Iterable[Assignment]) -> dict[str, str]:
    """Each space that they score in, with what the names of its files start with in an export."""
    names = dict.fromkeys(each.rubric.space.removeprefix(JOINED) for each in members)
    return {name: f"{place}/" if place else "" for place, name in enumerate(names)}


def _pack_space(name: str, prefix: str, workspace: Workspace, target: sqlite3.Connection) -> bool:
    """Add a saved space if there is room, and say whether whoever imports the file will have the space."""
    if name not in saved_spaces(workspace.spaces):
        return name in BUILT_IN
    files = [path for path in (workspace.spaces / name).iterdir() if path.is_file()]
    room = (MAX_BYTES - len(target.serialize())) * 0.98  # SQLite's pages take the rest
    if fits := sum(path.stat().st_size for path in files) < room:
        insert(target, "space_files", ((prefix + path.name, path.read_bytes()) for path in files))
    return fits


@contextmanager
def _scratch(version: int | None = None) -> Iterator[sqlite3.Connection]:
    """An empty workspace in memory."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        migrate(connection, 0, version)
        yield connection


@contextmanager
def _private_folder() -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder)
    except OSError as error:
        raise InputError(f"Cannot unpack the file: {error.strerror}. Check that the disk has room.") from None


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (sqlite3.Error, *_MALFORMED, MemoryError, RecursionError):
        raise InputError(_DAMAGED) from None


@contextmanager
def _opened(content: bytes) -> Iterator[sqlite3.Connection]:
    """The file in the current format. No table is read unless the structure is exactly ours."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as source:
        with _as_damage():
            source.deserialize(content)
            source.executescript("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON")
            version = format_of(source, "This file")
            with _scratch(version) as model:
                ours = source.execute(_STRUCTURE).fetchall() == model.execute(_STRUCTURE).fetchall()
            if not (version and ours and source.execute("PRAGMA quick_check").fetchall() == [("ok",)]):
                raise InputError(_DAMAGED)
            migrate(source, version)
        yield source


def _stage(source: sqlite3.Connection, staging: Workspace) -> list[Assignment]:
    """Copy the one assignment, or the exam and its questions, under our own constraints, and read it all."""
    query = "SELECT id FROM assignments WHERE id NOT IN (SELECT coalesce(assignment, '') FROM questions)"
    ids = source.execute(query).fetchall()
    if len(ids) != 1:
        raise InputError(f"This is a workspace of {len(ids)} assignments. Open it with --workspace instead.")
    with staging.database.transaction() as target:
        copies = list(copy_whole(source, target, ids[0][0]).values())
        twins = target.execute("SELECT 1 FROM answers GROUP BY assignment, upload, key HAVING count(*) > 1")
        is_bare_exam = len(copies) == 1 and questions_of(target, copies[0])
        if twins.fetchall() or is_bare_exam or any(count_orphans(target, new) for new in copies):
            raise InputError(_DAMAGED)
    staged = [staging.open(new) for new in copies]
    for each in staged:
        _read_all(each)
    return staged


def _read_all(staged: Assignment) -> None:
    for (content,) in staged.records.read("SELECT content FROM rubrics WHERE assignment = ?1"):
        Rubric.from_dict(dict(json.loads(content)))
    for (version,) in staged.records.read(
        "SELECT number FROM rubrics WHERE material IS NOT NULL AND assignment = ?1"
    ):
        staged.rubric_at(version)
    for (value,) in staged.records.read("SELECT value FROM options WHERE assignment = ?1"):
        json.loads(value)
    for table in set(schema.TABLES) - {"answers", "marks", "carried", "options"}:
        for (time,) in staged.records.read(f"SELECT DISTINCT time FROM {table} WHERE assignment = ?1"):
            datetime.fromisoformat(time)
    for run in staged.runs.list():
        staged.runs.load(run.number)
    staged.grade_sets.all()
    check_records(staged.records)
    _ = staged.rubric_at(1), staged.file_grades, staged.graded, staged.drafts.all()


def _unpack_space(source: sqlite3.Connection, prefix: str, parent: Path) -> Path:
    """Give its folder, which exists only if the file has that space."""
    folder = parent / f"space{prefix}"
    query = "SELECT substr(name, ?), content FROM space_files WHERE name GLOB ? LIMIT 10"
    for name, content in source.execute(query, (len(prefix) + 1, f"{prefix}[^0-9]*")):
        if name.replace(".", "", 1).isalpha():
            folder.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
    return folder


def _settle_space(wanted: str, packed: Path, workspace: Workspace) -> str:
    """What the rubric's space is called here. A packed space is saved, but never over another."""
    name, here = wanted.removeprefix(JOINED), saved_spaces(workspace.spaces)
    if name in BUILT_IN or not packed.exists():
        return wanted if name in BUILT_IN or name in here else "default"
    space, header = load_space(packed), read_header(packed)
    names = (name if number == 1 else f"{name[:50]} ({number})" for number in count(1))
    free = next(
        candidate
        for candidate in names
        if here.get(candidate) == header or not place_for(candidate, workspace.spaces).exists()
    )
    if free not in here:
        save_space(space, place_for(free, workspace.spaces))
    return wanted.removesuffix(name) + free


def _point_to_spaces(connection: sqlite3.Connection, spaces: Mapping[str, str]) -> None:
    """No version of a stranger's rubric keeps naming a folder on this computer."""
    for row, content in connection.execute("SELECT rowid, content FROM rubrics").fetchall():
        rubric = json.loads(content)
        named = Rubric.from_dict(rubric).space
        rubric["space"] = spaces.get(named, named if named in BUILT_IN else "default")
        connection.execute("UPDATE rubrics SET content = ? WHERE rowid = ?", (json.dumps(rubric), row))
