"""Who marks. A grader is a name, which a browser is given once.

A command's `author` is that name. Until a browser has one, the author is a stand-in for the browser, so that
what it did can be signed later. Stand-ins, and the empty author of a script, count as one nameless grader.
"""

from dataclasses import dataclass

from rubricspace.errors import InputError
from rubricspace.workspace.storage.database import Database, Records

MAX_NAME = 40
NAMELESS = "No name given"
_STAND_IN = "?"
NAME_OF_AUTHOR = f"iif(substr(author, 1, 1) = '{_STAND_IN}', '', author)"  # SQL for `name_of`


def name_of(author: str) -> str:
    return "" if author.startswith(_STAND_IN) else author


def authors_of(records: Records) -> set[str]:
    """Everyone who has changed the marks of an assignment or of its exam, other than from a script."""
    query = """SELECT DISTINCT author FROM changes WHERE author != '' AND assignment IN (
        SELECT ?1 UNION SELECT assignment FROM questions
        WHERE exam IN (SELECT exam FROM questions WHERE assignment = ?1))"""
    return {author for (author,) in records.read(query)}


@dataclass(frozen=True)
class Grader:
    """The person at one browser."""

    database: Database
    browser: str
    name: str = ""
    section: str = ""  # the one that they keep to, in every assignment that has it

    @classmethod
    def at(cls, database: Database, browser: str) -> "Grader":
        rows = database.read("SELECT name, section FROM graders WHERE browser = ?", browser)
        return cls(database, browser, *(rows[0] if rows else ()))

    @property
    def author(self) -> str:
        return self.name or _STAND_IN + self.browser

    def give_name(self, typed: str) -> None:
        """It signs what this browser did without one. "ana" on a second computer is the first one's "Ana"."""
        name = " ".join(typed.split())
        if not name[:1].isalnum() or len(name) > MAX_NAME or name.casefold() == NAMELESS.casefold():
            raise InputError(f"Type a name that starts with a letter and has at most {MAX_NAME} characters.")
        with self.database.transaction() as connection:
            known = connection.execute("SELECT author FROM changes UNION SELECT name FROM graders")
            name = next((each for (each,) in known.fetchall() if each.casefold() == name.casefold()), name)
            connection.execute(
                "INSERT INTO graders VALUES (?, ?, '') ON CONFLICT DO UPDATE SET name = excluded.name",
                (self.browser, name),
            )
            stand_in = _STAND_IN + self.browser
            connection.execute(
                """UPDATE assignments SET revision = lower(hex(randomblob(5)))
                WHERE id IN (SELECT assignment FROM changes WHERE author = ?)""",
                (stand_in,),
            )
            connection.execute("UPDATE changes SET author = ? WHERE author = ?", (name, stand_in))

    def keep_to(self, section: str) -> None:
        with self.database.transaction() as connection:
            connection.execute(
                "INSERT INTO graders VALUES (?, '', ?) ON CONFLICT DO UPDATE SET section = excluded.section",
                (self.browser, section),
            )
