"""The process behind a `Job`. It reads its order from the job's folder and reports in JSON lines."""

import json
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from rubricspace.errors import InputError
from rubricspace.spaces.from_files import build_from_files
from rubricspace.spaces.recipe import Recipe
from rubricspace.spaces.saved import save_space, writing
from rubricspace.spaces.vectors import import_vectors


def _tell(**news: Any) -> None:
    print(json.dumps(news), flush=True)


def _make(work: Path) -> None:
    order = json.loads((work / "order.json").read_bytes())
    recipe, sources = Recipe.of(order["recipe"]), [Path(source) for source in order["sources"]]
    place = work / "out" / order["name"]
    if order["vectors"]:
        _tell(share=0.1, step="Reading the vectors")
        space = import_vectors(sources[0], recipe.language, max_terms=recipe.max_terms)
    else:
        with writing(place):  # a streamed build keeps its counts on disk
            space = build_from_files(recipe, sources, lambda share, step: _tell(share=share, step=step))
    _tell(share=1, step="Saving")
    save_space(space, place)


def _end_with(parent: int) -> None:
    """It polls: on Windows, a thread that waits on stdin deadlocks a later import of gensim or scipy."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with, args=(int(sys.argv[2]),), daemon=True).start()
    try:
        _make(Path(sys.argv[1]))
    except InputError as error:
        _tell(error=str(error))
        sys.exit(2)
