"""Each feature as a call in Python, once the modules and the word vectors are loaded."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import rubricspace as rs
from rubricspace.cohesion import measure
from rubricspace.files import write_table
from timing.classes import GRADED, METHODS, Class, Timing, seconds


def features(group: Class) -> Iterator[Timing]:
    _warm_up(group)
    for feature, call in _calls(group).items():
        yield feature, seconds(call, long=3)  # a first run is slower, so small and large classes get three


def _warm_up(group: Class) -> None:
    (group.folder / "small").mkdir()
    for call in _calls(replace(group, size=GRADED, length="short", folder=group.folder / "small")).values():
        call()


def _calls(group: Class) -> dict[str, Callable[[], object]]:
    rubric, answers, file = rs.Rubric.load(group.rubric), group.answers, group.file
    texts, graded = answers["text"], (answers["text"][:GRADED], answers["grade"][:GRADED])
    scorer, holistic = rs.Scorer(rubric, "coverage"), rs.Scorer(rubric, "holistic")
    scores = scorer.score(texts[:GRADED]).sample(group.size, replace=True, random_state=0)
    return {
        "Read a CSV": lambda: rs.read_answers(file),
        **{f"Score: {method}": partial(rs.Scorer(rubric, method).score, texts) for method in METHODS},
        "Calibrate and score: coverage": lambda: scorer.calibrate(*graded).score(texts),
        "Calibrate and score: holistic": lambda: holistic.calibrate(*graded).score(texts),
        "Near-copies": lambda: rs.near_copies(texts, rubric),
        "Write scores as xlsx": lambda: write_table(scores, "xlsx"),
        "Validate": lambda: rs.validate(scorer, answers).table,
        "Compare": lambda: rs.compare(rubric, answers).table,
        "Class map": lambda: rs.map_class(texts, rubric).tree.layout,
        "Build a space": lambda: rs.build_space(texts),
        **({"Cohesion and coherence": lambda: measure(list(texts))} if group.is_parsed else {}),
    }
