"""Reproduce the cohesion figures of docs/accuracy.md: `python benchmarks/cohesion.py DATA`.

DATA holds cohviz_de/study1/texts.csv (text, and fragments, concepts and relations by the raters and, prefixed
cohviz_, by CohViz) and asap_aes/set1_computers/texts.csv (text, grade, organization).
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from rubricspace import cohesion
from rubricspace.rubric import Rubric
from rubricspace.spaces import default_space
from rubricspace.stats import icc, pearson
from rubricspace.studies.window_sweep import sweep_windows

COUNTS = ["fragments", "concepts", "relations"]


def against_raters(rated: pd.DataFrame) -> pd.DataFrame:
    tables = [cohesion.cohesion(rated["text"], "de", parse=parse) for parse in (True, False)]
    counts = {table["analyser"][0]: table for table in tables}
    counts["CohViz"] = rated[[f"cohviz_{count}" for count in COUNTS]].set_axis(COUNTS, axis=1)
    rows = [
        (count, name, *_agreement(table[count], rated[count]))
        for count in COUNTS
        for name, table in counts.items()
    ]
    rows.append(
        ("fragments", "second rater", *_agreement(rated["fragments_rater2"], rated["fragments_rater1"]))
    )
    return pd.DataFrame(rows, columns=["count", "by", "r", "ICC", "bias"])


def _agreement(found: "pd.Series[float]", rated: "pd.Series[float]") -> tuple[float, float, float]:
    return pearson(found, rated).value, icc(np.column_stack([found, rated]))[0], (found - rated).mean()


def map_seconds(essays: "pd.Series[str]", parse: bool) -> float:
    """The median time to map and advise on 300 words, once the analyser is loaded."""
    seconds = []
    for words in [words for words in essays.str.split() if len(words) >= 300][:21]:
        start = time.perf_counter()
        cohesion.advice(cohesion.concept_map(" ".join(words[:300]), parse=parse))
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds[1:]))


def main(data: Path) -> None:
    print(against_raters(pd.read_csv(data / "cohviz_de/study1/texts.csv")).round(2).to_string(index=False))
    essays = pd.read_csv(data / "asap_aes/set1_computers/texts.csv")
    for name, space in (("TF-IDF", None), ("the default space", default_space(Rubric()))):
        for column in ("grade", "organization"):
            sweep = sweep_windows(list(essays["text"]), essays[column], space=space).table
            print(f"\n{column}, in {name}\n{sweep.round(3).to_string(index=False)}")
    for parse in (True, False):
        name = cohesion.load_analyser("en", parse=parse).name
        print(f"A 300-word map with {name}: {map_seconds(essays['text'], parse):.3f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
