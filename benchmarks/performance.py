"""Time every feature in the app, on the command line and in Python, and print the seconds as Markdown.

    python benchmarks/performance.py TASK [--parts app cli] [--sizes 30 2000] [--lengths short]

TASK is a folder with rubric.toml and texts.csv (text, grade). docs/performance.md gives the method.
Unset PYTHONDONTWRITEBYTECODE and discard a first run, or every start also times Python's compiler.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from tasks import print_table
from timing import api, app, cli
from timing.classes import WORDS, Class, Timing

FEATURES = {"app": app.features, "cli": cli.features, "api": api.features, "meaning": cli.meaning}
TARGETS = {"edit": app.edits, "impatient": app.impatient, "million": cli.million, "reading": app.reading}
SIZES = {"edit": 200, "impatient": 300, "million": 1_000_000, "reading": 300}


def column(timings: Callable[[Class], Iterator[Timing]], task: Path, size: int, length: str) -> pd.Series:
    found = {}
    with TemporaryDirectory() as scratch:
        for feature, seconds in timings(Class(task.resolve(), size, length, Path(scratch))):
            found[feature] = seconds if isinstance(seconds, str) else f"{seconds:.2f}"
            print(f"{size:,} {length}, {feature}: {found[feature]}", file=sys.stderr)
    return pd.Series(found, name=f"{size:,} {length}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parts = FEATURES | TARGETS
    parser.add_argument("task", type=Path)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--sizes", nargs="+", type=int)
    parser.add_argument("--lengths", nargs="+", choices=WORDS, default=list(WORDS))
    options = parser.parse_args()
    for part in options.parts:
        lengths, sizes = (["short"], [SIZES[part]]) if part in TARGETS else (options.lengths, [30, 300, 2000])
        classes = product(lengths, options.sizes or sizes)
        columns = [column(parts[part], options.task, size, length) for length, size in classes]
        print_table(pd.concat(columns, axis=1).rename_axis(part))


if __name__ == "__main__":
    main()
