"""reference.json holds what transformers 5.27 gave for model-written pairs, in 32-bit floats."""

import hashlib
import json
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save
from scipy.special import expit, softmax

from rubricspace.models import Model, ModelMissing, Pair, Reader, install, runtime
from rubricspace.models.catalogue import GRAPH
from rubricspace.models.session import Session
from rubricspace.places import MODELS_VARIABLE

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text("utf-8"))


@pytest.mark.parametrize("language", REFERENCE)
def test_the_outputs_are_the_reference_implementations(language):
    reader, rows = Reader(language), REFERENCE[language]
    judged = reader.judge([Pair(row["premise"], row["hypothesis"]) for row in rows])
    expected = softmax([row["logits"] for row in rows], axis=1)
    assert expit(judged.states) == pytest.approx(expected[:, 0], abs=0.04)
    assert expit(judged.contradicts) == pytest.approx(expected[:, 2], abs=0.04)
    first, second = (reader.vectors([row[side] for row in rows]) for side in ("premise", "hypothesis"))
    assert (first * second).sum(axis=1) == pytest.approx([row["cosine"] for row in rows], abs=0.01)


def test_a_word_matches_only_the_premise_and_not_the_context():
    pairs = [
        Pair("Otters swim.", "Otters eat fish."),
        Pair("They swim.", "Otters eat fish.", "Do otters eat fish?"),
    ]
    plain, after_question = Reader("en").judge(pairs).matches
    assert plain[0] > plain[2] + 0.1 and after_question[2] < plain[0]


@pytest.mark.parametrize("text", ["", "[SEP] [CLS]", "x" * 50_000, "word " * 2000, "語 🙂"])
def test_any_text_can_be_read(text):
    reader = Reader("en")
    judged = reader.judge([Pair(text, text, text)])
    assert np.isfinite([*judged.states, *judged.matches[0], *reader.vectors([text])[0]]).all()


@pytest.mark.parametrize(("in_use", "loaded"), [(0, 1), (3600, 2)])
def test_an_idle_languages_model_is_let_go_when_another_is_loaded(monkeypatch, in_use, loaded):
    for name, value in {"_LOADED": {}, "_REMEMBERED": {}, "_IN_USE": in_use}.items():
        monkeypatch.setattr(runtime, name, value)
    for language in ("en", "de"):
        Reader(language).vectors(["Otter"])
    assert len(runtime._LOADED) == loaded
    assert Reader("en").vectors(["Otters swim."]).any()


def test_nothing_is_read_twice_and_a_second_reading_would_be_the_same(monkeypatch):
    pairs = [Pair(f"It rained for {days} days.", "It rained.") for days in range(4)]
    first, read, judge = Reader("en").judge(pairs).states, [], Session.judge
    monkeypatch.setattr(runtime, "_REMEMBERED", {})
    monkeypatch.setattr(Session, "judge", lambda self, pair: read.append(pair) or judge(self, pair))
    with ThreadPoolExecutor(3) as pool:
        again = list(pool.map(lambda _: Reader("en").judge(pairs[::-1] * 2).states, range(3)))
    assert sorted(read) == pairs and all((each[3::-1] == first).all() for each in again)


def tiny_files():
    """A BERT with no layers."""
    weights = {
        f"embeddings.{kind}_embeddings.weight": np.ones((4, 8), "f4")
        for kind in ("word", "position", "token_type")
    }
    weights |= {f"embeddings.LayerNorm.{part}": np.ones(8, "f4") for part in ("weight", "bias")}
    config = {
        "model_type": "bert",
        "hidden_size": 8,
        "num_attention_heads": 1,
        "num_hidden_layers": 0,
        "layer_norm_eps": 1e-9,
    }
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": b"{}",
        "model.safetensors": save(weights),
    }


FILES = tiny_files()
TINY = Model(
    "test/tiny", "a" * 40, 1, "MIT", {name: hashlib.sha256(data).hexdigest() for name, data in FILES.items()}
)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A local stand-in for huggingface.co. It serves `hub.files`, and notes what it sent in `hub.got`."""
    from huggingface_hub import constants

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.data = server.files.get(self.path.removeprefix(f"/test/tiny/resolve/{TINY.revision}/"))
            self.send_response(200 if self.data else 404)
            self.send_header("X-Repo-Commit", TINY.revision)
            self.send_header("ETag", hashlib.sha256(self.data or b"").hexdigest())
            self.send_header("Content-Length", str(len(self.data or b"")))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            server.got.append(name := self.path.rpartition("/")[2])
            if name == server.stalls_on:
                self.wfile.write(self.data[: len(self.data) // 2])
                server.stalled.set()
                self.rfile.read()  # until the client has gone
            else:
                self.wfile.write(self.data or b"")

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.files, server.got, address = dict(FILES), [], f"http://127.0.0.1:{server.server_port}"
    server.address, server.stalls_on, server.stalled = address, None, threading.Event()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv(MODELS_VARIABLE, str(tmp_path / "models"))
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
    )
    yield server
    server.shutdown()


def test_a_model_is_fetched_once_with_progress(hub):
    told = []
    install([TINY], progress=lambda arrived, total: told.append(arrived))
    install([TINY])
    assert TINY.is_installed and hub.got == list(FILES)
    assert told == sorted(told) and told[-1] == pytest.approx(sum(map(len, FILES.values())) / 1e6)


def test_a_damaged_download_is_not_kept_and_only_it_is_repeated(hub):
    hub.files["model.safetensors"] = FILES["model.safetensors"][::-1]
    with pytest.raises(ModelMissing, match="damaged"):
        install([TINY])
    assert not TINY.is_installed
    hub.files, hub.got = FILES, []
    install([TINY])
    assert TINY.is_installed and hub.got == ["model.safetensors"]


def test_a_download_that_was_killed_repeats_only_its_last_file_and_leaves_nothing_behind(hub):
    program = "import pickle, sys, rubricspace.models as m; m.install([pickle.load(sys.stdin.buffer)])"
    hub.stalls_on, environment = "model.safetensors", {**os.environ, "HF_ENDPOINT": hub.address}
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, env=environment) as process:
        with process.stdin:
            pickle.dump(TINY, process.stdin)
        is_half_way = hub.stalled.wait(120)
        process.kill()
    assert is_half_way and not TINY.is_installed
    hub.stalls_on, hub.got = None, []
    install([TINY])
    assert TINY.is_installed and hub.got == ["model.safetensors"]
    assert {path.name for path in TINY.folder.iterdir()} - {"lock"} == {*FILES, GRAPH}


def test_when_it_cannot_be_fetched_coverage_is_offered(hub):
    hub.files = {}
    with pytest.raises(ModelMissing, match="choose the coverage method"):
        install([TINY])


def test_a_copy_is_installed_with_no_network_unless_it_differs(hub, tmp_path):
    (folder := tmp_path / "stick" / "tiny").mkdir(parents=True)
    for name, data in FILES.items():
        (folder / name).write_bytes(data + b" " * (name == "tokenizer.json"))
    with pytest.raises(ModelMissing, match=r"tokenizer\.json"):
        install([TINY], folder.parent)
    (folder / "tokenizer.json").write_bytes(FILES["tokenizer.json"])
    install([TINY], folder.parent)
    assert TINY.is_installed and not hub.got
