"""Each feature as a call in Python, once the modules and the word vectors are loaded."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice

import rubricspace as rs
from rubricspace.cohesion import measure
from rubricspace.files import write_table
from rubricspace.practice.feedback import FeedbackProvider
from rubricspace.practice.submissions import DraftInbox
from rubricspace.workspace import Workspace
from timing.classes import GRADED, METHODS, Class, Timing, seconds

_AT_ONCE = 30  # students who send a draft together


def features(group: Class) -> Iterator[Timing]:
    _warm_up(group)
    for feature, call in _calls(group).items():
        yield feature, seconds(call)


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


def drafts(group: Class) -> Iterator[Timing]:
    """What the practice server does with a draft: save it, and work out its feedback."""
    assignment = Workspace(group.folder).create("Timing", rs.Rubric.load(group.rubric))
    provider, inbox = FeedbackProvider(assignment), DraftInbox(assignment.drafts, assignment.version)
    texts = iter(group.answers["text"])

    def practise(text: str) -> None:
        inbox.submit(text, "", "Student", text)
        provider.feedback(text)

    def all_at_once() -> None:
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            list(pool.map(practise, islice(texts, _AT_ONCE)))

    practise(next(texts))
    yield "Feedback on a draft", seconds(lambda: practise(next(texts)))
    yield f"Feedback on {_AT_ONCE} drafts sent at once", seconds(all_at_once)
