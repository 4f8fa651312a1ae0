"""One assignment as one file: a workspace that holds it alone, with the saved space that it scores in."""

import json
import sqlite3
import tempfile
from collections.abc import Iterator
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
from rubricspace.workspace.store import Workspace, copy_assignment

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
    space = workspace.open(assignment).rubric.space.removeprefix(JOINED)
    with _scratch() as target:
        with workspace.database.transaction(write=False) as source:
            copy_assignment(source, target, assignment)
        room = MAX_BYTES - len(target.serialize())
        if room < 0:
            raise InputError(
                "This assignment is over 100 MB, too large to import. Pass on a copy of the workspace file."
            )
        saved = space in saved_spaces(workspace.spaces)
        files = [path for path in (workspace.spaces / space).iterdir() if path.is_file()] if saved else []
        if sum(path.stat().st_size for path in files) < room * 0.98:  # SQLite's pages take the rest
            insert(target, "space_files", ((path.name, path.read_bytes()) for path in files))
            if saved or space in BUILT_IN:
                return Exported(target.serialize(), "")
        return Exported(target.serialize(), f'The space "{space}" is not in the file: pass it on separately.')


def import_assignment(workspace: Workspace, content: bytes) -> Imported:
    """Add the assignment in an exported file. The file is checked whole before anything is saved."""
    if len(content) > MAX_BYTES:
        raise InputError("The file is over 100 MB, the limit for an upload. Export a smaller assignment.")
    with _opened(content) as source, _private_folder() as folder:
        staging = Workspace(folder / "staging.sqlite")
        with _as_damage():
            staged = _stage(source, staging)
            wanted = staged.rubric.space
            _unpack_space(source, folder / "space")
        space = _settle_space(wanted, folder / "space", workspace)
        with staging.database.transaction() as checked, workspace.database.transaction() as target:
            _point_to_space(checked, wanted, space)
            new = copy_assignment(checked, target, staged.id)
    note = f'Its space, "{wanted}", is not in the file or here, so it scores in the default space. '
    lost = space == "default" != wanted
    return Imported(workspace.open(new), f"{note}Its marks are unchanged." if lost else "")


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


def _stage(source: sqlite3.Connection, staging: Workspace) -> Assignment:
    """Copy the one assignment under our own constraints, and read all of it."""
    ids = source.execute("SELECT id FROM assignments").fetchall()
    if len(ids) != 1:
        raise InputError(f"This is a workspace of {len(ids)} assignments. Open it with --workspace instead.")
    with staging.database.transaction() as target:
        new = copy_assignment(source, target, ids[0][0])
        twins = target.execute("SELECT 1 FROM answers GROUP BY upload, key HAVING count(*) > 1").fetchone()
        if twins or count_orphans(target, new):
            raise InputError(_DAMAGED)
    staged = staging.open(new)
    for (content,) in staging.database.read("SELECT content FROM rubrics"):
        Rubric.from_dict(dict(json.loads(content)))
    for (version,) in staging.database.read("SELECT number FROM rubrics WHERE material IS NOT NULL"):
        staged.rubric_at(version)
    for (value,) in staging.database.read("SELECT value FROM options"):
        json.loads(value)
    for table in set(schema.TABLES) - {"answers", "marks", "carried", "options"}:
        for (time,) in staging.database.read(f"SELECT DISTINCT time FROM {table}"):
            datetime.fromisoformat(time)
    for run in staged.runs.list():
        staged.runs.load(run.number)
    check_records(staged.records)
    _ = staged.rubric_at(1), staged.file_grades, staged.graded, staged.drafts.all()
    return staged


def _unpack_space(source: sqlite3.Connection, folder: Path) -> None:
    for name, content in source.execute("SELECT name, content FROM space_files LIMIT 10"):
        if name.replace(".", "", 1).isalpha():
            folder.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)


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


def _point_to_space(connection: sqlite3.Connection, wanted: str, space: str) -> None:
    """No version of a stranger's rubric keeps naming a folder on this computer."""
    for number, content in connection.execute("SELECT number, content FROM rubrics").fetchall():
        rubric = json.loads(content)
        named = Rubric.from_dict(rubric).space
        rubric["space"] = space if named == wanted else named if named in BUILT_IN else "default"
        connection.execute("UPDATE rubrics SET content = ? WHERE number = ?", (json.dumps(rubric), number))
