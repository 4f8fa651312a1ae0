"""The share of plain texts that a default install maps as labelled: `python benchmarks/plain_texts.py`.

No language is named, so each text's must be told from its words. The misses are listed.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from rubricspace.cohesion import concept_map
from rubricspace.text import fold

TEXTS = Path(__file__).parents[1] / "tests" / "cohesion" / "plain_texts.txt"


def results() -> Iterator[dict[str, Any]]:
    for line in TEXTS.read_text("utf-8").splitlines():
        if line.startswith("["):
            group = line.strip("[]")
        elif line and not line.startswith("#"):
            language, count, text, nouns = line.split(" | ")
            drawn = concept_map(text, parse=False)
            found = {fold(concept.label.lower()).split()[-1] for concept in drawn.concepts}
            odd = found ^ set(fold(nouns.lower()).split())
            right = len(drawn.fragments) == int(count)
            if odd or not right:
                print(f"{text} [{drawn.language}] {len(drawn.fragments)} for {count}", *sorted(odd))
            yield {"set": group, "language": language, "fragments": right, "concepts": not odd, "texts": 1}


if __name__ == "__main__":
    table = pd.DataFrame(results())
    print(table.groupby(["set", "language"], sort=False).sum())
    print(table.drop(columns="language").groupby("set", sort=False).sum())
