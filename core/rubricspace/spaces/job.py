"""Make and save a space in a process of its own, which can be watched and cancelled.

All work happens in a hidden folder, from which the finished space is renamed into place. A lock on that
folder tells a running job from the remains of a killed one.
"""

import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from filelock import FileLock

from rubricspace.errors import InputError
from rubricspace.places import spaces_folder
from rubricspace.spaces.recipe import Recipe
from rubricspace.spaces.saved import refuse_existing, writing

_WORK = ".building"
_STOPPED = (
    "The build stopped before its end, perhaps for lack of memory. Nothing was saved. "
    "Try again, with fewer dimensions if it stops again."
)
Source = Path | tuple[str, bytes]  # a path, or an upload's name and content


class Job:
    """Starts at once. With `vectors`, its one source is a file of word vectors and not course material."""

    def __init__(self, place: Path, recipe: Recipe, sources: Iterable[Source], vectors: bool = False) -> None:
        self.place, self.share, self.step = place.absolute(), 0.0, "Starting"
        self.error: str | None = None
        self.saved = self._cancelled = False
        self._ended = threading.Event()  # a thread's `join` forgets to wait once Ctrl-C has interrupted it
        self._work = self.place.parent / f".{self.place.name}{_WORK}"
        with writing(self.place), ExitStack() as cleanup:
            cleanup.callback(self._ended.set)
            refuse_existing(self.place)
            self._claim(cleanup)
            paths = [str(self._on_disk(source, number)) for number, source in enumerate(sources)]
            order = {"name": self.place.name, "recipe": dict(recipe), "sources": paths, "vectors": vectors}
            (self._work / "order.json").write_text(json.dumps(order), "utf-8")
            self._process = cleanup.enter_context(self._start())
            threading.Thread(target=self._watch, args=(cleanup.pop_all(),), daemon=True).start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the job has ended, after waiting up to `seconds` for that."""
        return self._ended.wait(seconds)

    def cancel(self) -> None:
        self._cancelled = True
        self._process.kill()
        self.wait()

    def _claim(self, cleanup: ExitStack) -> None:
        if self._work.exists() and _abandoned(self._work):
            shutil.rmtree(self._work)
        try:
            self._work.mkdir(parents=True)
        except FileExistsError:
            raise InputError(f'"{self.place.name}" is being built already. Choose another name.') from None
        cleanup.callback(shutil.rmtree, self._work, ignore_errors=True)
        cleanup.enter_context(_lock(self._work))

    def _on_disk(self, source: Source, number: int) -> Path:
        if isinstance(source, Path):
            if not os.access(source, os.R_OK):
                raise InputError(f"Cannot open {source}. Check the path.")
            return source.absolute()
        path = self._work / str(number) / Path(source[0].replace("\\", "/")).name
        path.parent.mkdir()
        path.write_bytes(source[1])
        return path

    def _start(self) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "rubricspace.spaces.worker", self._work, str(os.getpid())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env={**os.environ, "TMPDIR": str(self._work)},
            start_new_session=True,  # Ctrl-C is for this process, which then cancels
        )

    def _watch(self, cleanup: ExitStack) -> None:
        with cleanup:
            for line in self._process.stdout or ():
                if line.endswith("}\n"):
                    news = json.loads(line)
                    self.share = max(self.share, news.get("share", 0))
                    self.step, self.error = news.get("step", self.step), news.get("error")
            if self._process.wait() == 0 and not self._cancelled:
                self._publish()
            elif not self._cancelled:
                self.error = self.error or _STOPPED

    def _publish(self) -> None:
        try:
            with writing(self.place):
                refuse_existing(self.place)
                (self._work / "out" / self.place.name).rename(self.place)
            self.saved = True
        except InputError as error:
            self.error = str(error)


def clear_interrupted(folder: Path | None = None) -> list[str]:
    """Remove what killed builds left behind, and give their names."""
    remains = [work for work in (folder or spaces_folder()).glob(f".*{_WORK}") if _abandoned(work)]
    for work in remains:
        shutil.rmtree(work, ignore_errors=True)
    return sorted(work.name[1:].removesuffix(_WORK) for work in remains)


def _lock(work: Path) -> FileLock:
    return FileLock(work / "lock", timeout=0, thread_local=False)


def _abandoned(work: Path) -> bool:
    try:
        with _lock(work):
            return True
    except OSError:  # held, or on a read-only disk
        return False
