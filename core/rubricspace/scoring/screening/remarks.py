"""Sentences that make no claim about the subject: they ask, name a topic, or speak to the reader."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from rubricspace.arrays import Bools, Floats
from rubricspace.models import Reader
from rubricspace.rubric import Rubric
from rubricspace.scoring.constants import REMARK, REMARK_WORD
from rubricspace.scoring.lexicon import Lexicon
from rubricspace.scoring.sentences import Sentences
from rubricspace.text import tokenize

_RIDGE = 0.5
_GUESS = 3  # up to this many words, a question mark only shows doubt: "Osmosis?"


class Remarks:
    def __init__(self, rubric: Rubric, models: Sequence[str], lexicon: Lexicon) -> None:
        """`models` are the texts that the instructor gave as right."""
        self.lexicon, language = lexicon, lexicon.language
        right = tokenize(models)
        self.mentioning = language.mentioning.difference(right.words)
        self.claiming = language.subordinators - language.interrogatives | language.that
        # Where a right answer says what one needs to know, "How much vinegar?" is an answer.
        asks = right.among(language.interrogatives).any() or any("?" in text for text in models)
        self.takes_questions = asks and not rubric.is_summary

    def find(self, sentences: Sentences, candidates: Bools, reader: Reader | None) -> Bools:
        """Without a model, it takes two words such as "author" and "mentions", and no "that" after them."""
        whole = sentences.whole
        cues = whole.words.among(self.mentioning)[whole.ids]
        after_cue = np.roll(cues, 1) | np.roll(cues, 2)
        reports = sentences.total(whole.words.among(self.claiming)[whole.ids] & after_cue) > 0
        evidence = REMARK_WORD * (np.minimum(sentences.total(cues), 2) - reports)
        if reader:
            rows = np.flatnonzero(candidates)
            topics = (whole.terms >= 0) & (whole.terms < self.lexicon.targets)
            frames = [sentences.wording(row, masked=topics) for row in rows.tolist()]
            centre, direction = _direction(reader)
            evidence[rows] += (reader.vectors(frames, sentences.owners[rows]) - centre) @ direction
        remarks = evidence >= REMARK
        if not self.takes_questions:
            remarks |= sentences.questions() & (sentences.lengths > _GUESS)
        return np.asarray(remarks & candidates)


def _direction(reader: Reader) -> tuple[Floats, Floats]:
    """A ridge regression from a sentence's vector, with its topics masked, to 1 (remark) or -1 (claim)."""
    texts, labels = _examples()
    vectors = reader.vectors(texts)
    centred = vectors - vectors.mean(axis=0)
    dual = np.linalg.solve(centred @ centred.T + _RIDGE * np.eye(len(texts)), labels)
    return vectors.mean(axis=0), centred.T @ dual


@cache
def _examples() -> tuple[list[str], list[int]]:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    texts = [re.sub(r"\[.*?\]", "X", text) for text in data["remarks"] + data["claims"]]
    return texts, [1] * len(data["remarks"]) + [-1] * len(data["claims"])
