import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

from rubricspace.workspace.storage.database import address_of


def test_windows_paths_give_addresses_without_a_host():
    assert (
        address_of(PureWindowsPath(r"\\school\staff\my work.db"))
        == "file:////school/staff/my%20work.db?mode=rw"
    )
    assert address_of(PureWindowsPath(r"C:\Users\a.db")) == "file:///C:/Users/a.db?mode=rw"


def test_sqlite_opens_the_file_that_an_odd_name_means(tmp_path):
    path = tmp_path / "é #1 100%.db"
    path.touch()
    with closing(sqlite3.connect(address_of(path), uri=True)) as connection:
        connection.execute("CREATE TABLE a (b)")
    assert path.stat().st_size
