"""A class's answers placed by what they say and how they are written."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rubricspace.classroom import indicators
from rubricspace.classroom.agreement import against_grades
from rubricspace.classroom.biplot import Biplot, hj_biplot
from rubricspace.classroom.blocks import COMPETENCE, TOPIC, measure, path_model
from rubricspace.classroom.pls import SCHEMES, PathModel, Scheme
from rubricspace.classroom.topics import Topics, parse_topics, rubric_topics, suggest_topics, topic_words
from rubricspace.classroom.tree import Tree, grow_tree
from rubricspace.errors import InputError
from rubricspace.rubric import Rubric
from rubricspace.text import MAX_WORDS, Span, get_language, language_of, tokenize
from rubricspace.text.inputs import each_text

MIN_ANSWERS = 10
MAX_ANSWERS = 50_000
_MIN_TYPES = 3  # Summer's S is undefined or wild below this
_STEADY = 25  # answers; the smallest class that the method was published on had 24


@dataclass(frozen=True, eq=False)
class ClassMap:
    """`table` has a row for each text, in order. The other tables' indexes are positions in it."""

    table: pd.DataFrame
    topics: Topics
    language: str
    notes: tuple[str, ...]  # what was left out, and why
    indicators: pd.DataFrame  # as counted, before logarithms
    frequent_words: pd.DataFrame
    model: PathModel

    @cached_property
    def intervals(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Paths and loadings with 99% intervals from 500 seeded bootstrap samples."""
        return self.model.bootstrap()

    @cached_property
    def biplot(self) -> Biplot:
        return hj_biplot(self.model.scores)

    @cached_property
    def tree(self) -> Tree:
        return grow_tree(self.model.scores)

    def topic_words(self, text: str) -> list[Span]:
        return topic_words(self.topics, text, get_language(self.language))

    def against(self, grades: ArrayLike) -> pd.DataFrame:
        """How competence and word count agree with one grade for each text (NaN where there is none)."""
        return against_grades(self.table, np.asarray(grades, float))


def map_class(
    texts: Iterable[str | None],
    rubric: Rubric | None = None,
    *,
    topics: Topics | str | None = None,
    language: str | None = None,
    scheme: Scheme = "centroid",
) -> ClassMap:
    """Map a class with no grades. A text of None stands for a submission that could not be read.

    Topics are `topics` (a mapping or typed lines) if given, else the rubric's, else suggested by LDA.
    The language is `language`, else the rubric's, else the one that the answers seem to be in.
    """
    if scheme not in SCHEMES:
        raise InputError(f"There is no scheme {scheme!r}. Use one of: {', '.join(SCHEMES)}.")
    texts = list(each_text(texts))
    sizes = _screen(texts)
    kept = sizes.index[sizes["left_out"] == ""]
    usable = [str(texts[i]) for i in kept]
    tokens = tokenize(usable)
    own = rubric_topics(rubric) if rubric else {}
    language = language or (rubric.language if rubric and own else None)
    spoken = get_language(language or language_of(usable))
    given = parse_topics(topics) if isinstance(topics, str) else topics
    topics = given or own or suggest_topics(tokens, spoken)
    blocks, notes = measure(usable, tokens, topics, spoken)
    counted = {name: block.set_index(kept) for name, block in blocks.items()}
    model = path_model(counted, scheme)
    return ClassMap(
        table=_table(model.scores, sizes),
        topics=topics,
        language=spoken.code,
        notes=(*_left_out(sizes["left_out"]), *notes, *_cautions(model)),
        indicators=pd.concat(counted, axis=1),
        frequent_words=indicators.frequent_words(tokens, spoken),
        model=model,
    )


def _screen(texts: Sequence[str | None]) -> pd.DataFrame:
    """Each text's size and the reason, if any, that it cannot be mapped."""
    if len(texts) > MAX_ANSWERS:
        raise InputError(f"There are {len(texts):,} answers and a map holds {MAX_ANSWERS:,}. Map a part.")
    readable = np.array([isinstance(text, str) for text in texts], bool)
    sizes = indicators.sizes(tokenize(text if isinstance(text, str) else "" for text in texts))
    reasons: dict[str, Any] = {
        "unreadable": ~readable,
        "blank": sizes["words"] == 0,
        "too short": sizes["types"] < _MIN_TYPES,
        "too long": sizes["words"] > MAX_WORDS,
    }
    sizes["left_out"] = np.select(list(reasons.values()), np.array(list(reasons)), "")
    if (usable := (sizes["left_out"] == "").sum()) < MIN_ANSWERS:
        raise InputError(
            f"A map needs at least {MIN_ANSWERS} answers of {_MIN_TYPES} or more different words, and this "
            f"class has {usable}. Add more answers, or read these few directly."
        )
    return sizes


def _table(scores: pd.DataFrame, sizes: pd.DataFrame) -> pd.DataFrame:
    """Equal answers share a rank and a quartile."""
    competence = scores[COMPETENCE].round(9)
    places = {
        COMPETENCE: scores[COMPETENCE],
        "rank": competence.rank(method="min", ascending=False).astype("Int64"),
        "quartile": ((competence.rank() - 0.5) * 4 // len(scores) + 1).astype("Int64"),
    }
    others = sorted(scores.columns.drop(COMPETENCE), key=lambda name: name.startswith(TOPIC))
    return pd.DataFrame(places).join(scores[others]).reindex(sizes.index).join(sizes)


def _left_out(reasons: pd.Series) -> list[str]:
    counts = reasons[reasons != ""].value_counts()
    listed = ", ".join(f"{count} {reason}" for reason, count in counts.items())
    return [f"Answers left off the map: {listed}."] if listed else []


def _cautions(model: PathModel) -> list[str]:
    cautions = {
        f"With fewer than {_STEADY} answers the map is rough.": len(model.data) < _STEADY,
        "The model did not settle, so the map is rough. Try another scheme.": not model.converged,
    }
    return [caution for caution, applies in cautions.items() if applies]
