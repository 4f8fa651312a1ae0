"""Time Rubricspace beside scikit-learn and gensim in one run: `python benchmarks/peers.py DATA CORPUS`.

DATA holds graded tasks (see tasks.py). CORPUS holds English .txt files, paragraphs parted by blank lines.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from gensim.corpora import Dictionary
from gensim.matutils import corpus2dense
from gensim.models import LogEntropyModel, LsiModel
from gensim.parsing.preprocessing import STOPWORDS
from gensim.utils import simple_preprocess
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline
from tasks import print_table, tasks_in

from rubricspace.scoring import Scorer
from rubricspace.spaces import build_space

DIMENSIONS = 300


class Gensim:
    def __init__(self, paragraphs: list[str]) -> None:
        documents = list(map(self._words, paragraphs))
        self.terms = Dictionary(documents)
        self.terms.filter_extremes(no_below=2, no_above=1, keep_n=None)
        counts = list(map(self.terms.doc2bow, documents))
        self.weights = LogEntropyModel(counts)
        self.model = LsiModel(self.weights[counts], DIMENSIONS, self.terms)

    @staticmethod
    def _words(text: str) -> list[str]:
        return [word for word in simple_preprocess(text) if word not in STOPWORDS]

    def transform(self, texts: list[str]) -> Any:
        counts = [self.terms.doc2bow(self._words(text)) for text in texts]
        return corpus2dense(self.model[self.weights[counts]], DIMENSIONS)


def scikit_learn(paragraphs: list[str]) -> Pipeline:
    weights = TfidfVectorizer(sublinear_tf=True, min_df=2, stop_words="english", dtype=np.float32)
    return Pipeline([("weights", weights), ("svd", TruncatedSVD(DIMENSIONS))]).fit(paragraphs)


def best_of_three(job: Callable[[], Any]) -> tuple[float, Any]:
    runs = []
    for _ in range(3):
        start, result = time.perf_counter(), job()
        runs.append(time.perf_counter() - start)
    return min(runs), result


def main(data: Path, corpus: Path) -> None:
    paragraphs = [p for path in sorted(corpus.glob("*.txt")) for p in path.read_text("utf-8").split("\n\n")]
    makers: dict[str, Any] = {"Rubricspace": build_space, "scikit-learn": scikit_learn, "gensim": Gensim}
    built = {name: best_of_three(partial(make, paragraphs)) for name, make in makers.items()}
    tasks = [
        t
        for t in tasks_in(data)
        if t.rubric.is_summary and t.rubric.language == "en" and len(t.answers) > 500
    ]
    seconds: dict[str, float] = dict.fromkeys(["inbuilt", "coverage", "scikit-learn", "gensim"], 0)
    for task in tasks:
        jobs = [
            Scorer(task.rubric, "inbuilt", space=built["Rubricspace"][1]).score,
            Scorer(task.rubric, "coverage").score,
        ]
        jobs += [built[peer][1].transform for peer in ("scikit-learn", "gensim")]
        for name, job in zip(seconds, jobs, strict=True):
            seconds[name] += best_of_three(partial(job, task.answers["text"].tolist()))[0]
    peers = [seconds["scikit-learn"], seconds["gensim"]]
    rows = {
        "Build a space": [took for took, _ in built.values()],
        "Score by Inbuilt Rubric": [seconds["inbuilt"], *peers],
        "Score by coverage, flags included": [seconds["coverage"], *peers],
    }
    cells = [
        [f"{ours:.2f}", *(f"{s:.2f} ({s / ours:.1f}×)" for s in others)] for ours, *others in rows.values()
    ]
    print(f"{len(paragraphs):,} paragraphs, {sum(len(task.answers) for task in tasks):,} answers")
    print_table(pd.DataFrame(cells, pd.Index(rows, name="Seconds"), list(makers)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
