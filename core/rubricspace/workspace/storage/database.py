"""The SQLite file: a connection an operation, whole writes or none, and plain words for what goes wrong."""

import glob
import os
import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from rubricspace.errors import InputError
from rubricspace.workspace.storage import schema

WAIT_SECONDS = 20
_KEPT = "Earlier work is safe, and this change was not saved."
_BACKUP = "{name}.format-{version}.backup"
_DAMAGED = "The workspace {path} is damaged, or is not a workspace. Restore a backup, or open another."
_FAULTS = {
    sqlite3.SQLITE_FULL: f"The disk that holds {{path}} is full. {_KEPT} Free some space and try again.",
    sqlite3.SQLITE_IOERR: f"The disk that holds {{path}} failed or is full. {_KEPT} Check it and try again.",
    sqlite3.SQLITE_READONLY: f"The workspace {{path}} is read-only. {_KEPT} Allow writing, or open a copy.",
    sqlite3.SQLITE_BUSY: f"Another program is holding the workspace {{path}}. {_KEPT} Close it and retry.",
    sqlite3.SQLITE_CANTOPEN: "Cannot open the workspace {path}. Check that it exists and can be written.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


class StaleEdit(InputError):
    """An edit that started from something which has changed since."""


class Deleted(StaleEdit):
    def __init__(self) -> None:
        super().__init__("This assignment has been deleted, perhaps in another tab. Open another.")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def new_token() -> str:
    return secrets.token_hex(5)


def insert(connection: sqlite3.Connection, table: str, rows: Iterable[Sequence[Any]]) -> None:
    """Add whole rows, with their values in the table's order."""
    width = len(connection.execute(f"SELECT * FROM {table} LIMIT 0").description)
    connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * width)})", rows)


def format_of(connection: sqlite3.Connection, name: str) -> int:
    """The file's format, 0 if it is empty. A foreign or newer file is refused."""
    version, maker, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if (version or tables) and (maker != schema.APPLICATION_ID or version < 1):
        raise InputError(f"{name} was not made by Rubricspace. Choose another file.")
    if version > len(schema.MIGRATIONS):
        raise InputError(
            f"{name} was saved by a newer Rubricspace (format {version}; this one reads up to "
            f"{len(schema.MIGRATIONS)}). It is unchanged. Update Rubricspace to open it."
        )
    return int(version)


def migrate(connection: sqlite3.Connection, start: int, end: int | None = None) -> None:
    for version, steps in enumerate(schema.MIGRATIONS[start:end], start + 1):
        for step in steps:
            if isinstance(step, str):
                connection.execute(step)
            else:
                step(connection)
        connection.execute(f"PRAGMA user_version = {version}")


@dataclass(frozen=True)
class Database:
    path: Path

    def prepare(self, *, leave_empty: bool = False) -> bool:
        """Create the file, or back it up and bring it to the current format. Say whether it is new.

        With `leave_empty`, a new file gets no tables, so that it is still new to whoever opens it next.
        """
        try:
            if not self.path.exists():
                self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                self.path.touch(mode=0o600)  # students' work is for this user alone
            with self._connect() as connection:
                version = self._format(connection)
                if leave_empty and not version:
                    return True
                return version < len(schema.MIGRATIONS) and self._upgrade(connection) == 0
        except OSError as error:
            raise InputError(
                f"Cannot write the workspace {self.path}: {error.strerror}. Mend that, or choose another "
                "place with --workspace."
            ) from None

    def read(self, query: str, *values: Any) -> list[Any]:
        with self._connect() as connection:
            return connection.execute(query, values).fetchall()

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[sqlite3.Connection]:
        """Everything in the block is saved, or nothing is."""
        with self._connect() as connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            self._format(connection)  # a newer Rubricspace may have upgraded the file meanwhile
            yield connection
            connection.execute("COMMIT")

    def erase_from_backups(self, assignments: Sequence[str]) -> None:
        """What is erased for good must not live on in the copy that an upgrade left."""
        for path in self.path.parent.glob(_BACKUP.format(name=glob.escape(self.path.name), version="*")):
            with Database(path).transaction() as connection:
                connection.executemany("DELETE FROM assignments WHERE id = ?", zip(assignments))

    def _format(self, connection: sqlite3.Connection) -> int:
        return format_of(connection, f"The workspace {self.path}")

    def _upgrade(self, connection: sqlite3.Connection) -> int:
        """Migrate, and give the format that the file had."""
        connection.execute("BEGIN IMMEDIATE")
        version = self._format(connection)
        if 0 < version < len(schema.MIGRATIONS):
            backup = self.path.with_name(_BACKUP.format(name=self.path.name, version=version))
            backup.touch(mode=0o600)
            with self._connect() as source, closing(sqlite3.connect(backup)) as target:
                source.backup(target)
        migrate(connection, version)
        connection.execute("COMMIT")
        return version

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        address = address_of(self.path)
        try:
            connection = sqlite3.connect(address, timeout=WAIT_SECONDS, isolation_level=None, uri=True)
            with closing(connection) as opened:
                opened.executescript(
                    "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON"
                )
                yield opened
        except sqlite3.Error as error:
            message = _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if message is None:
                raise
            raise InputError(message.format(path=self.path)) from None


@dataclass(frozen=True)
class Records:
    """One assignment's rows. In a query, `?1` is the assignment."""

    database: Database
    assignment: str

    def read(self, query: str, *values: Any) -> list[Any]:
        return self.database.read(query, self.assignment, *values)

    @contextmanager
    def edit(self, *, revise: bool = True) -> Iterator[sqlite3.Connection]:
        """A transaction on the assignment. Unless `revise` is off, it outdates every snapshot."""
        with self.database.transaction() as connection:
            self.touch(connection, revise=revise)
            yield connection

    @contextmanager
    def erasing(self, *, revise: bool = True) -> Iterator[sqlite3.Connection]:
        """An `edit` that erases something for good. The whole assignment then leaves the backups."""
        with self.edit(revise=revise) as connection:
            yield connection
        self.database.erase_from_backups([self.assignment])

    def touch(self, connection: sqlite3.Connection, *, revise: bool = True) -> None:
        """What `edit` does first, for a transaction on several assignments."""
        found = connection.execute(
            "UPDATE assignments SET revision = coalesce(?, revision), changed = ? WHERE id = ?",
            (new_token() if revise else None, now(), self.assignment),
        )
        if not found.rowcount:
            raise Deleted

    def next_number(self, connection: sqlite3.Connection, table: str) -> int:
        query = f"SELECT coalesce(max(number), 0) + 1 FROM {table} WHERE assignment = ?"
        return int(connection.execute(query, (self.assignment,)).fetchone()[0])

    def append(self, connection: sqlite3.Connection, table: str, *values: Any) -> int:
        """Add a row to a numbered table, and give its number."""
        number = self.next_number(connection, table)
        insert(connection, table, [(self.assignment, number, *values)])
        return number


def address_of(path: PurePath) -> str:
    """SQLite takes no host in an address, so the server of a Windows share goes in the path."""
    local = path.as_posix()
    return f"file://{'/' * (local[0] != '/')}{quote(os.fsencode(local), safe='/:')}?mode=rw"
