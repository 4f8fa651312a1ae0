"""What to tell a student, in the assignment's language. Feedback sheets and Practice share it."""

import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from rubricspace.arrays import unit_rows
from rubricspace.scoring import Scorer
from rubricspace.text import sentences

_LEAST_COSINE = 0.2  # below this, the source does not seem to treat the idea
_LONGEST_PASSAGE = 500


@cache
def phrases(language: str) -> dict[str, str]:
    return dict(tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))[language])


def flag_notes(flags: Iterable[str], language: str) -> list[str]:
    """A sentence for each flag that a student can act on."""
    return [phrases(language)[flag] for flag in flags if flag in phrases(language)]


def number(value: float, language: str) -> str:
    """7.5, or 7,5 outside English."""
    text = f"{round(value, 2):g}"
    return text if language == "en" else text.replace(".", ",")


def signed(value: float, language: str) -> str:
    return ("+" if value > 0 else "\N{MINUS SIGN}") + number(abs(value), language)


@lru_cache(maxsize=4)
def passages(scorer: Scorer) -> dict[str, str]:
    """By axis id, the two neighbouring sentences of the source that lie closest to the axis."""
    source = scorer.rubric.source
    spans = sentences(source)
    if not spans or not scorer.axes:
        return {}
    pairs = [source[first.start : last.end] for first, last in zip(spans, spans[1:] or spans, strict=False)]
    ideas = [". ".join([*axis.descriptors, *axis.examples]) for axis in scorer.axes]
    vectors = unit_rows(scorer.space.project([*ideas, *pairs]))
    cosines = vectors[: len(ideas)] @ vectors[len(ideas) :].T
    return {
        axis.id: _shortened(pairs[row.argmax()])
        for axis, row in zip(scorer.axes, cosines, strict=True)
        if row.max() >= _LEAST_COSINE
    }


def _shortened(passage: str) -> str:
    passage = " ".join(passage.split())
    if len(passage) <= _LONGEST_PASSAGE:
        return passage
    return passage[:_LONGEST_PASSAGE].rsplit(" ", 1)[0] + " …"
