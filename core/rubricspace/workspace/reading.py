"""Reading an assignment's texts with the model, at once or in the background, and keeping the readings."""

import atexit
import hashlib
import sys
import threading
import time
import traceback
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from rubricspace import models, scoring, text
from rubricspace.errors import InputError
from rubricspace.places import spaces_folder
from rubricspace.rubric import Rubric
from rubricspace.studies.design.statements import statement_readings
from rubricspace.workspace.scorers import scorer_for
from rubricspace.workspace.storage.database import Deleted, Records
from rubricspace.workspace.storage.readings import SavedReadings

RUBRIC = ""  # as a text: the rubric's own sentences, without which not even a blank is scored
_STEP, _MOST_IN_A_STEP = 1.0, 16  # the seconds and the texts after which the order is looked at again
_RELEASES = 5  # once reading is under way, pages get the texts in about this many lots
_UNEXPECTED = InputError("Something went wrong in Rubricspace. The details are printed in the terminal.")


class Progress(NamedTuple):
    read: int
    total: int
    megabytes: tuple[float, int] | None  # of the model, while it is being fetched
    seconds_left: float | None
    failure: InputError | None
    busy: bool


class ClassReading:
    """One assignment's texts under one rubric. Any thread may use it."""

    def __init__(self, records: Records, rubric: Rubric) -> None:
        self.records, self._rubric, self._basis = records, rubric, basis_of(rubric)
        self._saved, self._loaded = SavedReadings(records), 0
        self._lock = threading.RLock()
        self._read: set[str] = set()
        self._unsaved: set[str] = set()  # read, but the workspace could not be written
        self._wanted: dict[str, Sequence[str]] = {}
        self._waiting: dict[str, None] = {}
        self._urgent: set[str] = set()
        self._failure: InputError | None = None
        self._megabytes: tuple[float, int] | None = None
        self._step_size, self._pace = 1, 0.0  # texts, and seconds for each
        self._revision = ""
        # What pages may score. It grows in a few lots, since each makes them score the class again.
        self.ready: frozenset[str] = frozenset()

    def now(self, texts: Iterable[str]) -> None:
        """Make sure that scoring these texts needs no model. It waits for those that are not read."""
        wanted = dict.fromkeys(texts)
        if not self._read.issuperset(wanted):
            self.look()
        self._load()
        missing = [each for each in wanted if each not in self._read]
        for at in range(0, len(missing), _MOST_IN_A_STEP):
            self._take(missing[at : at + _MOST_IN_A_STEP])

    def look(self) -> frozenset[str]:
        """The texts that are read, here or by another process."""
        with self._lock:
            self._read = self._saved.complete(self._basis) | self._unsaved
            return frozenset(self._read)

    def ask(self, kind: str, texts: Sequence[str], revision: str = "") -> None:
        """Have texts read in the background, in this order and in place of the last of their `kind`."""
        with self._lock:
            if self._wanted.get(kind) != texts or revision not in ("", self._revision):
                self._wanted[kind], self._revision, known = texts, revision or self._revision, set(self._read)
                self.look()
                wanted = [RUBRIC, *(each for some in self._wanted.values() for each in some)]
                self._urgent.intersection_update(wanted)
                self._waiting = dict.fromkeys(
                    each for each in (RUBRIC, *self._urgent, *wanted) if each not in self._read
                )
                if self._read != known or not self._waiting:
                    self.ready = frozenset(self._read)
        _WORKER.take_up(self)

    def hurry(self, texts: Iterable[str]) -> None:
        """Someone is looking at these: read them next, and release them as soon as they all are read."""
        with self._lock:
            texts = [each for each in texts if each not in self.ready]
            if waiting := [each for each in texts if each in self._waiting]:
                self._urgent.update(waiting)
                self._waiting = dict.fromkeys(waiting) | self._waiting
            elif self._read.intersection(texts):
                self.ready = frozenset(self._read)

    def retry(self) -> None:
        self._failure = None
        _WORKER.take_up(self)

    @property
    def busy(self) -> bool:
        return bool(self._waiting) and self._failure is None

    @property
    def progress(self) -> Progress:
        with self._lock:
            total = sum(map(len, self._wanted.values()))
            left = sum(each in self._waiting for some in self._wanted.values() for each in some)
            failure = self._failure if self._waiting else None
            return Progress(
                total - left, total, self._megabytes, left * self._pace or None, failure, self.busy
            )

    def step(self) -> None:
        """Read the next few texts. A failure stops the reading until `retry`."""
        try:
            models.install(models.models_for(self._rubric.language), progress=self._fetched)
            self._megabytes = None
            self._load()
            with self._lock:
                texts = [each for each, _ in zip(self._waiting, range(self._step_size), strict=False)]
                texts = [each for each in texts if each in self._urgent] or texts
            start = time.monotonic()
            self._take(texts)
            self._time(len(texts), time.monotonic() - start)
        except Exception as error:
            if not isinstance(error, InputError) and threading.main_thread().is_alive():
                traceback.print_exc(file=sys.stderr)
            with self._lock:
                self._failure = error if isinstance(error, InputError) else _UNEXPECTED
                self._megabytes, self.ready = None, frozenset(self._read)

    def _fetched(self, megabytes: float, total: int) -> None:
        self._megabytes = megabytes, total

    def _time(self, count: int, seconds: float) -> None:
        if count and len(self._read) > 2:  # the first steps also load the model
            self._pace += (seconds / count - self._pace) * (0.3 if self._pace else 1)
        fitting = int(count * _STEP / max(seconds, 1e-3))
        self._step_size = max(2, min(fitting, 2 * self._step_size, _MOST_IN_A_STEP))

    def _load(self) -> None:
        """Hand the models whatever was saved since the last time, under any version of the rubric."""
        with self._lock:
            outputs, self._loaded = self._saved.since(self._loaded)
            models.remember(outputs)

    def _take(self, texts: Sequence[str]) -> None:
        scorer = scorer_for(self._rubric, spaces_folder(self.records.database.path))
        found = scorer.read([RUBRIC, *texts])
        outputs = {each: found.get(each, {}) for each in (RUBRIC, *texts)}
        if RUBRIC in texts:  # what the Rubric page's checks will ask
            outputs[RUBRIC] |= statement_readings(self._rubric)
        try:
            self._saved.add(self._basis, outputs)
        except Deleted:
            raise
        except InputError:  # a full or read-only disk costs time after a restart, and no score
            self._unsaved.update(outputs)
        with self._lock:
            self._read.update(outputs)
            for each in outputs:
                self._waiting.pop(each, None)
            awaited = bool(self._urgent) and self._urgent <= self._read
            self._urgent -= self._read
            lot = min(len(self.ready), (len(self._read) + len(self._waiting)) / _RELEASES)
            if awaited or not self._waiting or len(self._read) - len(self.ready) >= max(lot, 1):
                self.ready = frozenset(self._read)


class _Worker:
    """One thread, which ends when there is nothing to read. The assignment last looked at goes first."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._readings: dict[Records, ClassReading] = {}
        self._idle = threading.Event()
        self._idle.set()
        # Python must not shut down under a library's native code. A download is not waited for.
        atexit.register(self._idle.wait, 2 * _STEP)

    def take_up(self, reading: ClassReading) -> None:
        """It takes the place of the assignment's reading under an earlier rubric."""
        with self._lock:
            self._readings.pop(reading.records, None)
            self._readings[reading.records] = reading
            if reading.busy and self._idle.is_set():
                self._idle.clear()
                threading.Thread(target=self._run, name="background reading", daemon=True).start()

    def drop(self, records: Records) -> None:
        with self._lock:
            self._readings.pop(records, None)

    def is_running(self) -> bool:
        return not self._idle.is_set()

    def _run(self) -> None:
        models.read_in_background()
        while True:
            with self._lock:
                self._readings = {records: each for records, each in self._readings.items() if each.busy}
                if not (self._readings and threading.main_thread().is_alive()):
                    self._idle.set()
                    return
                reading = next(reversed(self._readings.values()))
            reading.step()


_WORKER = _Worker()
_READINGS: dict[tuple[Records, str], ClassReading] = {}
_MOST_KEPT = 32
_KEEPING = threading.Lock()
stop_reading, is_reading = _WORKER.drop, _WORKER.is_running


def reading_of(records: Records, rubric: Rubric) -> ClassReading | None:
    """The same object for as long as the rubric asks the same of the model. None if it is not finished."""
    try:
        rubric.check()
    except InputError:
        return None
    key = records, basis_of(rubric)
    with _KEEPING:
        _READINGS[key] = reading = _READINGS.pop(key, None) or ClassReading(records, rubric)
        if len(_READINGS) > _MOST_KEPT:
            del _READINGS[next(iter(_READINGS))]
    return reading


@lru_cache(maxsize=16)
def basis_of(rubric: Rubric) -> str:
    """A name for all that decides what the model is asked: the rubric's texts and settings, and the code."""
    unread = {"__all__": {"points", "name", "levels", "description"}}
    left_out = {"title": True, "detail": True, "by_hand": True, "axes": unread, "misconceptions": unread}
    asked = rubric.model_dump(exclude=left_out), bool(rubric.detail), _code()  # type: ignore[arg-type]
    return hashlib.blake2b(ascii(asked).encode(), digest_size=8).hexdigest()


@cache
def _code() -> bytes:
    """After an update, saved outputs are still used, and what else is needed is read in the background."""
    digest = hashlib.blake2b()
    for package in (models, scoring, text):
        for path in sorted(Path(package.__path__[0]).rglob("*")):
            if path.suffix in (".py", ".toml"):
                digest.update(path.read_bytes())
    return digest.digest()
