"""Settings for a process that is ours alone: the app or a command. Importing the package changes none."""

import gc
import os

# New objects between two garbage collections. Python's own 700 slow imports, and stall a click now and then.
_YOUNG_OBJECTS = 50_000


def tune_process() -> None:
    """Call this before NumPy is imported, which is when OpenBLAS counts its threads.

    Those threads spin while they wait for each other. If a core is busy, as it is while the model reads, a
    product of small matrices then takes many times as long as on one thread.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_YOUNG_OBJECTS)
