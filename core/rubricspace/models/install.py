"""Put the models in their folders, from huggingface.co or from a copy. Nothing else goes online."""

import errno
import hashlib
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from filelock import FileLock

from rubricspace.errors import InputError
from rubricspace.models.catalogue import GRAPH, Model
from rubricspace.places import MODELS_VARIABLE

Progress = Callable[[float, int], object]  # is told the megabytes that have arrived, and their total


class ModelMissing(InputError):
    """A model is not on this computer, and could not be put there."""


def install(models: Iterable[Model], copy: Path | None = None, progress: Progress | None = None) -> None:
    """Fetch the models that are not installed, or find their files anywhere in the folder `copy`.

    Without `progress`, a terminal gets a progress bar. Files that an earlier try left whole are kept.
    """
    missing = [model for model in models if not model.is_installed]
    if not missing:
        return
    from tqdm import tqdm

    total, arrived = sum(model.megabytes for model in missing), 0.0
    quiet = bool(progress or copy) or not sys.stderr.isatty()
    with tqdm(
        desc="Fetching the reading model", total=total * 1e6, unit="B", unit_scale=True, disable=quiet
    ) as bar:

        def advance(size: float) -> None:
            nonlocal arrived
            arrived += size / 1e6
            bar.update(size)
            if progress:
                progress(min(arrived, total), total)

        for model in missing:
            try:
                _install(model, copy, advance)
            except OSError as error:
                raise ModelMissing(
                    f"Cannot install the reading model in {model.folder.parent}: {error.strerror}. It needs "
                    f"{total + 200:,} MB. Make room, or name another folder in {MODELS_VARIABLE}."
                ) from None


def _install(model: Model, copy: Path | None, advance: Callable[[float], None]) -> None:
    from rubricspace.models.graph import build_graph

    model.folder.mkdir(parents=True, exist_ok=True)
    with FileLock(model.folder / "lock"):
        if model.is_installed:  # by another process, meanwhile
            return
        scratch = model.folder / "unfinished"
        # huggingface_hub resumes no part of a file that an earlier process left, so that only takes up room.
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        for name, checksum in model.checksums.items():
            if _checksum(model.folder / name) != checksum:
                whole = _copy(model, name, copy, scratch) if copy else _fetch(model, name, scratch, advance)
                whole.replace(model.folder / name)
        (scratch / GRAPH).write_bytes(build_graph(model.folder))
        (scratch / GRAPH).replace(model.folder / GRAPH)
        shutil.rmtree(scratch, ignore_errors=True)


def _checksum(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as handle:
        return hashlib.file_digest(handle, "sha256").hexdigest()


def _copy(model: Model, name: str, folder: Path, scratch: Path) -> Path:
    for path in sorted(folder.rglob(name)):
        if _checksum(path) == model.checksums[name]:
            return Path(shutil.copyfile(path, scratch / name))
    raise ModelMissing(
        f"{folder} does not hold the {name} of {model.name} at revision {model.revision[:7]}, or that "
        "file is damaged. Copy the models folder again from a computer that has it."
    )


def _fetch(model: Model, name: str, scratch: Path, advance: Callable[[float], None]) -> Path:
    from huggingface_hub import constants, hf_hub_download
    from tqdm import tqdm

    constants.HF_HUB_DISABLE_TELEMETRY = True

    class Counter(tqdm):  # type: ignore[type-arg]
        def __init__(self, **options: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            advance(n or 0)

    try:
        path = hf_hub_download(
            model.name, name, revision=model.revision, local_dir=scratch, token=False, tqdm_class=Counter
        )
    except Exception as error:  # the library's errors and its network stack's share no base
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise
        raise ModelMissing(
            "The meaning method needs its reading model, which could not be fetched from huggingface.co. "
            "Connect to the internet and try again, or choose the coverage method, which matches words and "
            "needs no model."
        ) from error
    if _checksum(Path(path)) != model.checksums[name]:
        raise ModelMissing(f"The reading model's {name} arrived damaged, and was not kept. Try again.")
    return Path(path)
