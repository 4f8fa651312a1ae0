"""The workspace format. Entry n of `MIGRATIONS` takes a file from format n to format n + 1.

An entry is a list of steps: SQL statements, or functions of the connection where rows must be rewritten.
A released entry never changes. Add steps to the last entry until it is released, and then put a file of its
format in tests/workspace/formats.

The format's number is SQLite's `user_version`. Scores are not stored, but computed from the rubric, the
answers and their readings. Nor is a calibration, which is fitted again from the graded texts.
"""

import sqlite3
from collections.abc import Callable, Sequence

from rubricspace.workspace.storage.upgrades import axis_points_to_shares, ratings_to_sets

Step = str | Callable[[sqlite3.Connection], None]

APPLICATION_ID = 0x52756253  # "RubS", in the SQLite header

_OWNER = "assignment TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE"
_NUMBER = "number INTEGER NOT NULL CHECK (number BETWEEN 1 AND 1000000000)"
_ENDS = """worst REAL NOT NULL, best REAL NOT NULL CHECK (abs(best - worst) BETWEEN 0.0001 AND 1000000
    AND grade BETWEEN min(worst, best) AND max(worst, best))"""  # of the scale that a grade was given on

_FORMAT_1 = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    """CREATE TABLE assignments (
        id TEXT PRIMARY KEY, title TEXT NOT NULL, example TEXT NOT NULL,
        revision TEXT NOT NULL, changed TEXT NOT NULL) STRICT""",
    f"""CREATE TABLE rubrics (
        {_OWNER}, {_NUMBER}, content TEXT NOT NULL, material TEXT, time TEXT NOT NULL,
        PRIMARY KEY (assignment, number)) STRICT""",
    f"""CREATE TABLE uploads (
        {_OWNER}, {_NUMBER}, filename TEXT NOT NULL, roles TEXT NOT NULL,
        withdrawn INTEGER NOT NULL, time TEXT NOT NULL, original BLOB NOT NULL,
        PRIMARY KEY (assignment, number)) STRICT""",
    f"""CREATE TABLE answers (
        {_OWNER}, upload INTEGER NOT NULL, position INTEGER NOT NULL, key TEXT NOT NULL,
        student TEXT NOT NULL, text TEXT NOT NULL, problem TEXT NOT NULL, cells TEXT NOT NULL,
        PRIMARY KEY (assignment, upload, position),
        FOREIGN KEY (assignment, upload) REFERENCES uploads ON DELETE CASCADE) STRICT""",
    f"""CREATE TABLE changes (
        {_OWNER}, {_NUMBER}, undoes INTEGER, time TEXT NOT NULL,
        PRIMARY KEY (assignment, number)) STRICT""",
    f"""CREATE TABLE marks (
        {_OWNER}, change INTEGER NOT NULL, key TEXT NOT NULL,
        status TEXT NOT NULL CHECK (status IN ('confirmed', 'accepted', 'cleared')),
        grade REAL CHECK ((grade IS NULL) = (status = 'cleared')),
        axes TEXT NOT NULL, comment TEXT NOT NULL, proposal REAL,
        {_ENDS}, rubric_version INTEGER NOT NULL, method TEXT NOT NULL, scoring TEXT NOT NULL,
        PRIMARY KEY (assignment, change, key),
        FOREIGN KEY (assignment, change) REFERENCES changes ON DELETE CASCADE) STRICT""",
    f"CREATE TABLE carried ({_OWNER}, text TEXT NOT NULL, grade REAL NOT NULL, {_ENDS}) STRICT",
    f"""CREATE TABLE options (
        {_OWNER}, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (assignment, name)) STRICT""",
    f"""CREATE TABLE runs (
        {_OWNER}, {_NUMBER}, name TEXT NOT NULL, settings TEXT NOT NULL,
        time TEXT NOT NULL, tables TEXT NOT NULL, PRIMARY KEY (assignment, number)) STRICT""",
    f"""CREATE TABLE drafts (
        {_OWNER}, {_NUMBER}, student TEXT NOT NULL, label TEXT NOT NULL,
        version INTEGER NOT NULL, text TEXT NOT NULL, time TEXT NOT NULL,
        PRIMARY KEY (assignment, number)) STRICT""",
    "CREATE TABLE space_files (name TEXT PRIMARY KEY, content BLOB NOT NULL) STRICT",  # only in an export
)

_FORMAT_2: list[Step] = [
    # An answer's `student` is a decision, which a teacher can change. These are what its file said.
    "ALTER TABLE answers ADD COLUMN given_id TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE answers ADD COLUMN name TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE answers ADD COLUMN is_repeat INTEGER NOT NULL DEFAULT 0",
    """UPDATE answers SET given_id = student, name = coalesce((
        SELECT cell.value FROM uploads, json_each(answers.cells) AS cell
        WHERE uploads.assignment = answers.assignment AND number = answers.upload
        AND cell.key = json_extract(roles, '$.name')), '')""",
    # A change is a command: its id, its kind, who gave it, and the options that undoing it puts back.
    *(
        f"ALTER TABLE changes ADD COLUMN {column} TEXT NOT NULL DEFAULT '{default}'"
        for column, default in {
            "id": "",
            "kind": "mark",
            "author": "",
            "subject": "",
            "restores": "{}",
        }.items()
    ),
    "UPDATE changes SET id = 'change ' || number",
    "UPDATE changes SET kind = 'undo' WHERE undoes IS NOT NULL",
    """UPDATE changes SET kind = iif(status = 'accepted', 'accept', 'clear') FROM marks
        WHERE marks.assignment = changes.assignment AND change = number AND status != 'confirmed'""",
    "CREATE UNIQUE INDEX changes_by_id ON changes (assignment, id)",
    "ALTER TABLE marks RENAME COLUMN axes TO account",
    "ALTER TABLE marks ADD COLUMN step REAL CHECK (step > 0)",  # of the scale that the grade was given on
    "ALTER TABLE marks ADD COLUMN reason TEXT NOT NULL DEFAULT ''",
    "CREATE INDEX marks_by_key ON marks (assignment, key)",
    axis_points_to_shares,
    # A rubric version knows the command that made it, and the version that Undo goes back to.
    "ALTER TABLE rubrics ADD COLUMN command TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE rubrics ADD COLUMN undo_to INTEGER NOT NULL DEFAULT 0 CHECK (undo_to >= 0)",
    "UPDATE rubrics SET undo_to = number - 1",
    # Practice. A draft is a command, and its `student` is a writer. Writers of one `person` are one pupil.
    "ALTER TABLE drafts ADD COLUMN command TEXT NOT NULL DEFAULT ''",
    "CREATE INDEX drafts_by_writer ON drafts (assignment, student)",
    f"""CREATE TABLE writers (
        {_OWNER}, id TEXT NOT NULL, person TEXT NOT NULL, name TEXT NOT NULL, student TEXT NOT NULL,
        listed INTEGER NOT NULL, time TEXT NOT NULL, PRIMARY KEY (assignment, id)) STRICT""",
    """INSERT INTO writers SELECT assignment, student, student, label, '', 0, min(time) FROM drafts
        GROUP BY assignment, student ORDER BY 7""",
    # What opens a writer's drafts. Neither table is among TABLES, so no copy or export holds a key.
    """CREATE TABLE codes (
        assignment TEXT NOT NULL, writer TEXT NOT NULL, code TEXT NOT NULL, unsent TEXT,
        PRIMARY KEY (assignment, writer), UNIQUE (assignment, code),
        FOREIGN KEY (assignment, writer) REFERENCES writers ON DELETE CASCADE) STRICT""",
    """CREATE TABLE sign_ins (
        assignment TEXT NOT NULL, writer TEXT NOT NULL, token TEXT NOT NULL, expires TEXT NOT NULL,
        PRIMARY KEY (assignment, token),
        FOREIGN KEY (assignment, writer) REFERENCES codes ON DELETE CASCADE) STRICT""",
    # An exam is a row of `assignments` whose answers are whole papers. These are its questions, each with
    # the assignment that marks it, if one does.
    f"""CREATE TABLE questions (
        exam TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE, {_NUMBER},
        assignment TEXT UNIQUE REFERENCES assignments ON DELETE CASCADE CHECK (assignment != exam),
        content TEXT NOT NULL, PRIMARY KEY (exam, number)) STRICT""",
    # The name and the section that each browser's grader gave. Changes hold the name, so exports omit it.
    "CREATE TABLE graders (browser TEXT PRIMARY KEY, name TEXT NOT NULL, section TEXT NOT NULL) STRICT",
    # A set of grades is JSON: see storage.grade_sets. No run gets the number of one that was deleted.
    f"""CREATE TABLE grade_sets (
        {_OWNER}, key TEXT NOT NULL, content TEXT NOT NULL, time TEXT NOT NULL,
        PRIMARY KEY (assignment, key)) STRICT""",
    ratings_to_sets,
    "INSERT INTO options SELECT assignment, 'last_run', max(number) FROM runs GROUP BY assignment",
    # What the models made of each text. It is not among TABLES, so it is never copied or exported.
    f"""CREATE TABLE readings (
        number INTEGER PRIMARY KEY AUTOINCREMENT, {_OWNER}, text TEXT NOT NULL,
        bases TEXT NOT NULL, outputs BLOB NOT NULL, UNIQUE (assignment, text)) STRICT""",
    *(
        f"""CREATE TRIGGER erase_readings_of_{table} AFTER DELETE ON {table} WHEN OLD.text != ''
        BEGIN DELETE FROM readings WHERE assignment = OLD.assignment AND text = OLD.text; END"""
        for table in ("answers", "drafts", "carried")
    ),
]

MIGRATIONS: list[Sequence[Step]] = [_FORMAT_1, _FORMAT_2]

# The tables that hold an assignment's content, each after those that it refers to.
TABLES = (
    "rubrics",
    "uploads",
    "answers",
    "changes",
    "marks",
    "carried",
    "options",
    "runs",
    "writers",
    "drafts",
    "grade_sets",
)
