import errno
import json
import os
import shutil
import tempfile
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rubricspace as rs
from rubricspace import bundled
from rubricspace.spaces import default_space, resolve_space, space_choices
from rubricspace.spaces.catalogue import delete_space, place_for, saved_spaces

FORMAT_1 = Path(__file__).with_name("format-1")
FILES = ("space.json", "terms.json", "arrays.safetensors")
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def rubric():
    return rs.Rubric.load(bundled.ROOT / "sample_data/darwin/rubric.toml")


def test_format_1_still_loads():
    space = rs.load_space(FORMAT_1)
    built = rs.build_space(
        ["Cats chase mice.", "Dogs chase cats.", "Birds sing songs.", "Birds build nests."], dimensions=3
    )
    assert (space.name, space.language, space.origin["documents"]) == ("format-1", "en", 4)
    ours, theirs = (s.project(["cats chase birds", "dogs", "songs"]) for s in (space, built))
    assert ours @ ours.T == pytest.approx(theirs @ theirs.T, abs=1e-5)


@pytest.mark.parametrize("kind", ["lsa", "joined", "no tables"])
def test_a_saved_space_projects_the_same(kind, space, rubric, paragraphs, tmp_path):
    space = {
        "lsa": space,
        "joined": default_space(rubric).join(space),
        "no tables": default_space(rs.Rubric()),
    }[kind]
    rs.save_space(space, tmp_path / "mine")
    assert np.array_equal(
        rs.load_space(tmp_path / "mine").project(paragraphs[:5]), space.project(paragraphs[:5])
    )
    assert sorted(path.name for path in tmp_path.rglob("*")) == sorted(["mine", *FILES])


def test_nothing_is_overwritten(space, tmp_path):
    (tmp_path / "thesis.docx").write_text("years of work")
    for place in (tmp_path, tmp_path / "thesis.docx"):
        with pytest.raises(rs.InputError, match="exists already"):
            rs.save_space(space, place)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["years of work"]


def test_a_full_disk_leaves_nothing_behind(space, tmp_path, monkeypatch):
    rs.save_space(space, tmp_path / "old")

    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(rs.InputError, match="No space left on device"):
        rs.save_space(space, tmp_path / "new")
    assert [path.name for path in tmp_path.iterdir()] == ["old"]
    assert rs.load_space(tmp_path / "old").dimensions == 20


def load_changed(name, change, mend_checksum=False):
    """Load the fixture with one file's bytes changed."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(FORMAT_1, Path(scratch, "space"))
        content = change((folder / name).read_bytes())
        (folder / name).write_bytes(content)
        if mend_checksum and name != "space.json":
            header = json.loads((folder / "space.json").read_bytes())
            header["checksums"][name] = zlib.crc32(content)
            (folder / "space.json").write_text(json.dumps(header))
        return rs.load_space(folder)


def assert_usable_or_refused(load):
    try:
        space = load()
    except rs.InputError:
        return
    assert np.isfinite(space.project(["cats chase birds"])).all()


def test_a_newer_format_says_to_update():
    with pytest.raises(rs.InputError, match=r"format 2.*Update"):
        load_changed("space.json", lambda old: old.replace(b'"format": 1', b'"format": 2'))


def test_one_changed_bit_is_noticed():
    with pytest.raises(rs.InputError, match="damaged"):
        load_changed("arrays.safetensors", lambda old: old[:-4] + bytes([old[-4] ^ 1]) + old[-3:])


@settings(max_examples=300)
@given(st.sampled_from(FILES), st.integers(0, 999), st.integers(0, 4), st.binary(max_size=4))
def test_any_bytes_give_a_space_or_a_refusal(name, where, cut, insert):
    def change(old):
        start = where * len(old) // 1000
        return old[:start] + insert + old[start + (cut or len(insert)) :]

    assert_usable_or_refused(lambda: load_changed(name, change, mend_checksum=True))


@settings(max_examples=150)
@given(st.sampled_from(list(json.loads((FORMAT_1 / "space.json").read_bytes()))), JSON)
def test_any_header_gives_a_space_or_a_refusal(key, value):
    def change(old):
        return json.dumps({**json.loads(old), key: value}).encode()

    assert_usable_or_refused(lambda: load_changed("space.json", change))


def test_a_folder_without_a_space_is_refused(tmp_path):
    with pytest.raises(rs.InputError, match="A space is a folder that holds"):
        rs.load_space(tmp_path)


def test_a_rubric_finds_a_space_by_name_or_folder(space, rubric, tmp_path, monkeypatch):
    monkeypatch.setenv("RUBRICSPACE_WORKSPACE", str(tmp_path))
    place = place_for(" Biología 101 ")
    rs.save_space(space, place)
    texts = list(rubric.golden)
    expected = rs.Scorer(rubric, "inbuilt", space=space).score(texts).score
    for choice in ("Biología 101", place, str(place)):
        assert rs.Scorer(rubric, "inbuilt", space=choice).score(texts).score.equals(expected)
    joined = resolve_space(rubric.replace(space="default+Biología 101"))
    assert (joined.name, joined.general) == ("default+Biología 101", True)
    assert joined.dimensions == default_space(rubric).dimensions + 20
    assert list(space_choices("en")) == ["default", "lsa", "default+Biología 101", "Biología 101"]
    assert list(space_choices("es")) == ["default", "lsa"]


def test_a_space_in_another_language_is_refused(space, rubric, tmp_path):
    rs.save_space(space, tmp_path / "mine")
    for choice in (space, "mine", "default+mine"):
        with pytest.raises(rs.InputError, match="in English and the rubric is in Spanish"):
            resolve_space(rubric.replace(language="es"), choice, tmp_path)


@pytest.mark.parametrize("choice", ["missing", "default+missing", "default+", "a\0b", "x" * 5000])
def test_a_missing_space_is_refused_with_the_choices(choice, space, rubric, tmp_path):
    rs.save_space(space, tmp_path / "mine")
    with pytest.raises(rs.InputError, match='"default", "lsa", "mine"'):
        resolve_space(rubric, choice, tmp_path)


def test_a_rebuilt_space_replaces_the_deleted_one(space, rubric, tmp_path):
    rs.save_space(space, tmp_path / "mine")
    assert resolve_space(rubric, "mine", tmp_path) is resolve_space(rubric, "mine", tmp_path)
    delete_space("mine", tmp_path)
    assert not list(tmp_path.iterdir())
    rs.save_space(space.first(5), tmp_path / "mine")
    assert resolve_space(rubric, "mine", tmp_path).dimensions == 5


def test_only_saved_spaces_can_be_deleted(tmp_path):
    (tmp_path / "notes").mkdir()
    for name in ("notes", "..", ""):
        with pytest.raises(rs.InputError, match="no saved space"):
            delete_space(name, tmp_path)


def test_a_damaged_space_is_listed_but_not_offered(tmp_path):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/space.json").write_text("{")
    assert "damaged" in str(saved_spaces(tmp_path)["broken"])
    assert "broken" not in space_choices("en", tmp_path)


@pytest.mark.parametrize(
    "name", ["", "Default", "lsa", "../up", "a/b", ".hidden", "default+x", "x" * 61, "a."]
)
def test_names_that_cannot_be_folders_or_would_confuse_are_refused(name, tmp_path):
    with pytest.raises(rs.InputError):
        place_for(name, tmp_path)


@pytest.mark.parametrize("example", ["darwin", "strangler_trees"])
def test_the_examples_build_their_pure_lsa_from_their_corpora(example):
    rubric = rs.Rubric.load(bundled.ROOT / "sample_data" / example / "rubric.toml")
    space, bare = (resolve_space(r, "lsa") for r in (rubric, rubric.replace(background="")))
    assert not space.general
    assert len(space.tables[0].terms) > 1.5 * len(bare.tables[0].terms)
