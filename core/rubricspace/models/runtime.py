"""Run the models on every core, and remember each output, so that nothing is read twice."""

import ctypes
import hashlib
import os
import platform
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from threading import Lock, local

from rubricspace import foreground
from rubricspace.models.catalogue import ENGLISH, GRAPH, MULTILINGUAL, Model
from rubricspace.models.install import ModelMissing, install
from rubricspace.models.session import Pair, Session

Input = str | Pair  # for an encoder, and for an entailment model
Readings = dict[bytes, bytes]  # outputs as 16-bit floats, by a hash of the model and its input

_MOST_REMEMBERED = 400_000
_IN_USE = 5  # seconds after it was last asked
_CORES = min(os.cpu_count() or 1, 8)
# The background has workers of its own, so that someone who waits for a text does not queue behind a class.
_WORKERS, _BACKGROUND_WORKERS = ThreadPoolExecutor(_CORES, "reading"), ThreadPoolExecutor(_CORES, "class")
_THREAD = local()
_REMEMBERED: Readings = {}
_RUNNING: dict[bytes, Future[bytes]] = {}
_LOADED: dict[Path, tuple[Session, float]] = {}  # by folder, with the time that it was last asked
_MEMORY_LOCK, _LOADING_LOCK = Lock(), Lock()


def run(model: Model, inputs: Sequence[Input]) -> tuple[list[bytes], list[bytes]]:
    """The key and the output of each input. The model is fetched and loaded only if one is new."""
    base = hashlib.blake2b(f"{model.revision}{GRAPH}".encode(), digest_size=16)
    keys = []
    for item in inputs:
        key = base.copy()
        key.update(ascii(item).encode())
        keys.append(key.digest())
    found = {key: output for key in keys if (output := _REMEMBERED.get(key))}
    if new := {key: item for key, item in zip(keys, inputs, strict=True) if key not in found}:
        found |= _read(model, new)
    return keys, [found[key] for key in keys]


def read_in_background() -> None:
    """From now on, what this thread has read gives way to pages."""
    _THREAD.is_background = True


def remember(readings: Mapping[bytes, bytes]) -> None:
    """Take in outputs that were saved earlier. The oldest are forgotten once there are very many."""
    with _MEMORY_LOCK:
        _REMEMBERED.update(readings)
        if len(_REMEMBERED) > _MOST_REMEMBERED:
            for key in list(islice(_REMEMBERED, len(_REMEMBERED) - _MOST_REMEMBERED * 9 // 10)):
                del _REMEMBERED[key]


def _read(model: Model, inputs: dict[bytes, Input]) -> Readings:
    install([model])
    with _LOADING_LOCK:
        session = _session(model)
    is_background = getattr(_THREAD, "is_background", False)

    def read(key: bytes) -> bytes:
        try:
            if is_background:
                foreground.give_way()
            if not (output := _REMEMBERED.get(key)):
                item = inputs[key]
                values = session.judge(item) if isinstance(item, Pair) else session.encode(item)
                remember({key: (output := values.astype("<f2").tobytes())})
            return output
        finally:
            with _MEMORY_LOCK:
                del _RUNNING[key]

    # A few at a time, so that an interrupt stops soon and another caller need not wait for all of these.
    found: Readings = {}
    keys = iter(inputs)
    while some := list(islice(keys, 64)):
        with _MEMORY_LOCK:
            for key in some:
                if key not in _RUNNING:
                    _RUNNING[key] = (_BACKGROUND_WORKERS if is_background else _WORKERS).submit(read, key)
            futures = {key: _RUNNING[key] for key in some}
        found |= {key: future.result() for key, future in futures.items()}
    return found


def _session(model: Model) -> Session:
    """Loading one set of models lets the other go, unless that is in use: the app would pass 2 GB."""
    now = time.monotonic()
    if model.folder in _LOADED:
        session = _LOADED[model.folder][0]
    else:
        for other in MULTILINGUAL if model in ENGLISH else ENGLISH:
            if other.folder in _LOADED and now - _LOADED[other.folder][1] >= _IN_USE:
                del _LOADED[other.folder]
        session = _load(model.folder)
        if platform.libc_ver()[0] == "glibc":  # which keeps what was freed, unless it is asked
            ctypes.CDLL(None).malloc_trim(0)
    _LOADED[model.folder] = session, now
    return session


def _load(folder: Path) -> Session:
    try:
        return Session(folder)
    except Exception as error:  # three libraries, each with errors of its own
        raise ModelMissing(
            f"The reading model in {folder} cannot be loaded. Delete that folder, and it is fetched again."
        ) from error
