"""Sentences that make no claim about the subject: they ask, name a topic, or speak to the reader."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from rubricspace.arrays import Bools, Floats
from rubricspace.models import Reader
from rubricspace.rubric import Rubric
from rubricspace.scoring.constants import REMARK, REMARK_WORD
from rubricspace.scoring.sentences import Sentences
from rubricspace.text import Gap, Language, tokenize

_RIDGE = 0.5
_NAMING = 15  # words. A longer sentence with the topics in it mostly says something of them.
_GUESS = 3  # up to this many words, a question mark only shows doubt: "Osmosis?"


class Remarks:
    def __init__(self, rubric: Rubric, models: Sequence[str], language: Language) -> None:
        """`models` are the texts that the instructor gave as right."""
        right = tokenize(models)
        self.cues = [words.difference(right.words) for words in (language.writings, language.mentioning)]
        self.claiming = language.that | language.reporting | (language.links & language.subordinators)
        # Where a right answer says what one needs to know, "How much vinegar?" is an answer.
        asks = right.among(language.interrogatives).any() or any("?" in text for text in models)
        self.takes_questions = asks and not rubric.is_summary

    def find(
        self, sentences: Sentences, candidates: Bools, topics: Bools, quoted: Bools, reader: Reader | None
    ) -> tuple[Bools, Bools]:
        """Plain ones, which ask or have words such as "the author mentions", and those that only sound so.

        `topics` and `quoted` are by token.
        """
        whole = sentences.whole
        writings, mentioning, claiming = (
            whole.words.among(words)[whole.ids] for words in (*self.cues, self.claiming)
        )
        reported = claiming & np.roll(mentioning, 1) & (whole.gaps < Gap.COMMA)  # "talks about how"
        texts, topical, claims, reports = map(sentences.total, (writings, mentioning, claiming, reported))
        cues = np.minimum(topical + (texts > 0) * (topical > 0), 2) * (reports == 0)
        evidence = REMARK_WORD * (cues - (claims > 0) - (reports > 0)) - (sentences.total(quoted) > _GUESS)
        worded = evidence >= REMARK
        if reader:
            rows = np.flatnonzero(candidates)
            frames = [sentences.wording(row, masked=topics) for row in rows.tolist()]
            centre, direction = _direction(reader)
            evidence[rows] += (reader.vectors(frames, sentences.owners[rows]) - centre) @ direction
            evidence -= REMARK_WORD * (sentences.lengths > _NAMING) * (sentences.total(topics) > 0)
        remarks = candidates & (evidence >= REMARK)
        asks = candidates & sentences.questions() & (sentences.lengths > _GUESS) & (not self.takes_questions)
        plain = (remarks & worded) | asks
        return plain, remarks & ~plain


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
    texts = data["remarks"] + data["claims"]
    return texts, [1] * len(data["remarks"]) + [-1] * len(data["claims"])
