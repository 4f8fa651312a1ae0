import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rubricspace.errors import InputError
from rubricspace.spaces import build_space, save_space
from rubricspace.workspace import Workspace, export_assignment, import_assignment, sharing

FORMATS = Path(__file__).with_name("formats")
FILE = (FORMATS / "1.sqlite").read_bytes()
CORPUS = [
    "Sunlight reaches chlorophyll.",
    "Glucose stores energy.",
    "Chlorophyll makes glucose from sunlight.",
] * 3


@pytest.fixture
def colleague(tmp_path):
    return Workspace(tmp_path / "colleague")


def altered(statement, *values):
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        connection.deserialize(FILE)
        connection.execute("PRAGMA ignore_check_constraints = ON")
        connection.execute(statement, values)
        return connection.serialize()


def test_an_assignment_arrives_whole_and_alone(workspace, colleague, darwin, upload):
    upload(("x", "Another class's secret."))
    darwin.adopt_file_grades()
    workspace.open(darwin.id).confirm(darwin.answers.index[0], 4, comment="Look again")
    exported = export_assignment(workspace, darwin.id)
    assert b"secret" not in exported.content
    imported, note = import_assignment(colleague, exported.content)
    assert note == exported.note == ""
    pd.testing.assert_frame_equal(imported.sheet, workspace.open(darwin.id).sheet)
    assert imported.uploads.original(1) == darwin.uploads.original(1)
    assert imported.undo() == [darwin.answers.index[0]]


@pytest.mark.parametrize("version", [1])
def test_each_released_format_imports_and_replaces_nothing(colleague, version):
    content = (FORMATS / f"{version}.sqlite").read_bytes()
    titles = [import_assignment(colleague, content).assignment.title for _ in range(2)]
    assert titles == ["Plants", "Plants (2)"]


def test_a_saved_space_travels_and_never_replaces_a_namesake(workspace, colleague, plants, upload):
    upload(("a", "Sunlight makes glucose."))
    save_space(build_space(CORPUS, "en", 2), workspace.spaces / "Biology")
    save_space(build_space([*CORPUS, "Energy is sunlight."], "en", 2), colleague.spaces / "Biology")
    plants().save_rubric(plants().rubric.replace(space="default+Biology"))
    assert workspace.using_space("Biology") == ["Plants"]
    for _ in range(2):
        imported, _ = import_assignment(colleague, export_assignment(workspace, plants().id).content)
        assert imported.rubric.space == "default+Biology (2)"
        pd.testing.assert_frame_equal(imported.scores, plants().scores)


def test_a_space_too_large_to_travel_is_named_at_both_ends(workspace, colleague, plants, monkeypatch):
    plants().save_rubric(plants().rubric.replace(space="Biology"))
    bare = len(export_assignment(workspace, plants().id).content)
    save_space(build_space(CORPUS, "en", 2), workspace.spaces / "Biology")
    monkeypatch.setattr(sharing, "MAX_BYTES", bare + 10)
    exported = export_assignment(workspace, plants().id)
    imported, note = import_assignment(colleague, exported.content)
    assert "Biology" in exported.note and "Biology" in note
    assert imported.rubric.space == "default"


def test_an_imported_rubric_cannot_name_a_folder_here(colleague, tmp_path):
    content = altered("UPDATE rubrics SET content = ?", json.dumps({"space": str(tmp_path)}))
    imported, _ = import_assignment(colleague, content)
    assert {imported.rubric_at(version).space for version in imported.history} == {"default"}


@pytest.mark.parametrize(
    "statement",
    [
        "CREATE TRIGGER t AFTER INSERT ON marks BEGIN DELETE FROM answers; END",
        "DROP TABLE drafts",
        "PRAGMA user_version = 99",
        "PRAGMA user_version = -1",
        "DELETE FROM rubrics",
        "DELETE FROM rubrics WHERE number = 1",
        "DELETE FROM uploads",
        "DELETE FROM answers",
        "UPDATE rubrics SET content = '[1]'",
        "UPDATE marks SET grade = 1e9",
        "UPDATE marks SET best = 9e999",
        'UPDATE marks SET axes = \'{"a": "b"}\'',
        "UPDATE answers SET cells = '7'",
        "UPDATE answers SET cells = '{},{}'",
        "UPDATE answers SET key = 'same'",
        'UPDATE uploads SET roles = \'{"grade": "absent"}\'',
        "UPDATE options SET value = '{\"low\": 1}'",
        "INSERT INTO options SELECT id, 'chosen', '5' FROM assignments",
        'UPDATE runs SET tables = \'{"t": {"a": [1], "b": []}}\'',
        "UPDATE drafts SET time = 'soon'",
        "INSERT INTO assignments VALUES ('b', 'Second', '', '', '')",
    ],
)
def test_a_tampered_file_is_refused_and_nothing_is_saved(colleague, statement):
    with pytest.raises(InputError):
        import_assignment(colleague, altered(statement))
    assert colleague.assignments() == []


@pytest.mark.parametrize("content", [b"", b"id,text\n1,hello\n" * 50, FILE[: len(FILE) // 2]], ids=len)
def test_other_files_are_refused(colleague, content):
    with pytest.raises(InputError, match="damaged"):
        import_assignment(colleague, content)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(
        st.sampled_from([i for i, byte in enumerate(FILE) if byte]), st.integers(0, 255), max_size=2
    )
)
def test_a_damaged_file_imports_readably_or_is_refused(colleague, damage):
    content = bytearray(FILE)
    for place, byte in damage.items():
        content[place] = byte
    with suppress(InputError):
        imported, _ = import_assignment(colleague, bytes(content))
        assert len(imported.file_grades) == len(imported.answers)
