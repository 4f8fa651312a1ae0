"""Each fault keeps all confirmed work, and says what happened."""

import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from rubricspace.errors import InputError
from rubricspace.workspace import Scale, Workspace
from rubricspace.workspace.storage import database, schema

FORMATS = Path(__file__).with_name("formats")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

# Dies just before the commit. The rows outgrow SQLite's cache, so by then some are in the file.
KILLED = """
import os, signal, sqlite3, sys
import pandas as pd
from rubricspace.workspace import Workspace

assignment = Workspace(sys.argv[1]).find("Plants")
connect = sqlite3.connect
def doomed(*args, **options):
    connection = connect(*args, **options)
    connection.set_trace_callback(lambda sql: sql == "COMMIT" and os.kill(os.getpid(), signal.SIGKILL))
    return connection
sqlite3.connect = doomed
big = "word " * 2_000_000
"""
WRITES = {
    "upload": "assignment.add_answers(pd.DataFrame({'id': ['z'], 'text': [big], 'problem': ''}))",
    "rubric": "assignment.save_rubric(assignment.rubric.replace(source=big))",
    "mark": "assignment.confirm(assignment.answers.index, 0, comment=big)",
}


@pytest.fixture
def intact(workspace, plants, upload):
    """Confirms a mark, and gives the check that it and nothing more is there."""
    upload(("a", "Sunlight."))
    plants().confirm(plants().answers.index, 3)

    def check():
        saved = Workspace(workspace.path).find("Plants")
        assert (saved.version, len(saved.uploads.list()), saved.last_change) == (1, 1, 1)
        assert workspace.database.read("SELECT grade FROM marks") == [(3,)]
        assert workspace.database.read("PRAGMA integrity_check") == [("ok",)]

    return check


def change_header(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(statement)


@posix
@pytest.mark.parametrize("write", WRITES)
def test_a_kill_during_a_write(workspace, intact, write):
    size = workspace.path.stat().st_size
    done = subprocess.run([sys.executable, "-c", KILLED + WRITES[write], workspace.path])
    assert done.returncode == -signal.SIGKILL
    assert workspace.path.stat().st_size > size
    intact()


@posix
def test_a_file_that_cannot_grow(workspace, plants, intact):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    table = pd.DataFrame({"id": ["z"], "text": ["word " * 2_000_000], "problem": ""})
    resource.setrlimit(resource.RLIMIT_FSIZE, (5_000_000, limits[1]))
    try:
        with pytest.raises(InputError, match=r"is full.*not saved"):
            plants().add_answers(table)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    intact()
    assert plants().add_answers(table).new == 1


def test_a_full_disk(workspace, intact):
    with pytest.raises(InputError, match="Free some space"), workspace.database.transaction() as connection:
        connection.execute("DELETE FROM marks")
        connection.execute(
            "PRAGMA max_page_count = 1"
        )  # SQLite then reports what a full disk makes it report
        connection.execute("UPDATE uploads SET original = zeroblob(1000000)")
    intact()


def test_a_read_only_workspace_can_still_be_read_and_scored(workspace, plants, intact):
    with workspace.path.open("r+b") as file:  # read-only to SQLite even for root, who ignores permissions
        file.seek(18)
        file.write(b"\x03")
    assert plants().sheet["mark"].tolist() == [3]
    with pytest.raises(InputError, match=r"read-only.*not saved"):
        plants().confirm(plants().answers.index, 1)
    intact()


def test_a_workspace_that_another_program_holds(workspace, plants, intact, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.01)
    with workspace.database.transaction(), pytest.raises(InputError, match="Another program"):
        plants().set_scale(Scale(0, 5, 1))
    intact()


def test_writers_at_the_same_moment_all_get_through(plants, upload):
    upload(*[(str(number), f"Answer {number}.") for number in range(12)])
    shared = plants()
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda key: shared.confirm(key, 2), shared.answers.index))
    assert len(plants().marks.confirmed) == 12


def test_a_newer_workspace_is_refused_untouched_even_if_it_was_open(workspace, plants):
    opened = plants()
    change_header(workspace.path, "PRAGMA user_version = 99")
    before = workspace.path.read_bytes()
    with pytest.raises(InputError, match=r"newer Rubricspace \(format 99"):
        Workspace(workspace.path)
    with pytest.raises(InputError, match="newer"):
        opened.set_option("hide_names", True)
    assert workspace.path.read_bytes() == before


def test_other_files_are_refused_untouched(tmp_path):
    (tmp_path / "answers.csv").write_text("id,text\n" * 100)
    change_header(tmp_path / "other.sqlite", "CREATE TABLE mine (x)")
    for name, message in ("answers.csv", "not a workspace"), ("other.sqlite", "not made by Rubricspace"):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(InputError, match=message):
            Workspace(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before
    with pytest.raises(InputError, match="Cannot write"):
        Workspace(tmp_path / "answers.csv" / "inside")


@pytest.mark.parametrize("version", [1])
def test_a_file_of_each_released_format_opens(tmp_path, version):
    saved = Workspace(shutil.copy(FORMATS / f"{version}.sqlite", tmp_path)).find("Plants")
    assert (saved.version, saved.rubric.question, saved.scale) == (2, "How do plants feed?", Scale(0, 8, 1))
    assert saved.answers[["id", "name"]].to_numpy().tolist() == [["007", "Zoë"], ["008", "Li"]]
    assert saved.marks.table[["grade", "comment", "status"]].to_numpy().tolist() == [[6, "Good", "confirmed"]]
    assert saved.uploads.original(1).startswith(b"id,name,text")
    assert [draft.text for draft in saved.drafts.all()] == ["Plants like light."]
    assert saved.runs.load(1)["results"]["r"].tolist() == [0.5]


def test_a_migration_backs_up_first_and_is_whole_or_nothing(workspace, intact, monkeypatch):
    released, step = schema.MIGRATIONS, "ALTER TABLE marks ADD COLUMN note TEXT"
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, (step, "SELECT fails()")])
    with pytest.raises(sqlite3.OperationalError):
        Workspace(workspace.path)
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, (step,)])
    assert Workspace(workspace.path).database.read("SELECT grade, note FROM marks") == [(3, None)]
    monkeypatch.setattr(schema, "MIGRATIONS", released)
    (backup,) = workspace.path.parent.glob("*.backup")
    backup.replace(workspace.path)
    intact()
