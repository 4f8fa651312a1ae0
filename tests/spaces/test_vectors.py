import gzip
import pickle
import tempfile
from pathlib import Path

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model
from hypothesis import given, settings
from hypothesis import strategies as st

import rubricspace as rs
from rubricspace.spaces.explore import nearest_words, similarity, singular_values

WORDS = ["the", ",", "Cat", "dog", "cat", "New_York", "árbol", "void"]
VECTORS = np.array(
    [[1, 1, 1], [0, 1, 1], [3, 0, 4], [4, 0, 3], [0, 1, 0], [1, 0, 0], [0, 2, 0], [0, 0, 0]], "f"
)


def write(path, **options):
    vectors = KeyedVectors(3)
    vectors.add_vectors(WORDS, VECTORS)
    vectors.save_word2vec_format(str(path), **options)
    return path


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("word2vec.txt", {}),
        ("word2vec.bin", {"binary": True}),
        ("word2vec.bin.gz", {"binary": True}),
        ("fasttext.vec.gz", {}),
        ("glove.txt", {"write_header": False}),
    ],
)
def test_each_format_gives_the_same_space(name, options, tmp_path):
    space = rs.import_vectors(write(tmp_path / name, **options))
    assert list(space.tables[0].terms) == ["the", "cat", "dog", "árbol"]
    assert similarity(space, "The CAT", "dog") == pytest.approx(24 / 25)
    assert list(nearest_words(space, "cat").word) == ["dog"]  # "árbol" is at right angles to it
    assert singular_values(space).empty


def test_windows_line_ends_and_trailing_spaces(tmp_path):
    (path := tmp_path / "a.vec").write_bytes(b"2 2\r\ncat 1 0 \r\ndog 1e0 -1 \r\n")
    assert similarity(rs.import_vectors(path), "cat", "dog") == pytest.approx(0.5**0.5)


def test_a_fasttext_model(tmp_path):
    model = FastText([["cat", "dog", "bird"]] * 5, vector_size=4, min_count=1, bucket=20, workers=1)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    space = rs.import_vectors(tmp_path / "model.bin")
    assert similarity(space, "cat", "dog") == pytest.approx(model.wv.similarity("cat", "dog"), abs=1e-5)


def test_only_the_first_words_are_kept_and_they_survive_saving(tmp_path):
    rs.save_space(rs.import_vectors(write(tmp_path / "a.txt"), max_terms=4), tmp_path / "saved")
    assert list(rs.load_space(tmp_path / "saved").knows(["dog", "árbol"])) == [True, False]


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_pickle_is_never_opened(tmp_path):
    (path := tmp_path / "vectors.kv").write_bytes(pickle.dumps(Trap(tmp_path / "sprung")))
    with pytest.raises(rs.InputError, match="pickle"):
        rs.import_vectors(path)
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "not a word2vec"),
        ("a.txt", b"Some prose, and no numbers.\n", "not a word2vec"),
        ("a.zip", b"PK\3\4", "Unzip"),
        ("a.vec", b"3 2\ncat 1 0\n", "cut short"),
        ("a.txt", b"cat 1 0\ndog 1 0 1\n", "damaged"),
        ("a.vec", b"9 999999999\n", "999999999 dimensions"),
        ("a.txt", b"cat 0 0\ndog 1e99 1\n", "no single word"),
        ("a.vec.gz", gzip.compress(b"1 2\ncat 1 0\n", mtime=0)[:15], "cut short"),
    ],
)
def test_refusals_name_the_cause(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(rs.InputError, match=cause):
        rs.import_vectors(tmp_path / name)


def test_a_missing_file(tmp_path):
    with pytest.raises(rs.InputError, match="Check the path"):
        rs.import_vectors(tmp_path / "missing.vec")


@settings(max_examples=150)
@given(st.booleans(), st.integers(0, 150), st.integers(0, 9), st.binary(max_size=5))
def test_any_bytes_give_a_space_or_a_refusal(binary, start, cut, insert):
    with tempfile.TemporaryDirectory() as scratch:
        path = write(Path(scratch, "vectors"), binary=binary)
        whole = path.read_bytes()
        path.write_bytes(whole[:start] + insert + whole[start + cut :])
        try:
            space = rs.import_vectors(path)
        except rs.InputError:
            return
    assert np.isfinite(space.project(["cat dog árbol"])).all()
