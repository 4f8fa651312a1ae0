"""Choose the few sentences of each answer that the model reads beside each idea."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.models import Reader
from rubricspace.scoring import constants as k
from rubricspace.scoring.ideas.statements import BORROWED, OWN, Statement, Wording


class Passages(NamedTuple):
    """The sentences that the model may read, in order."""

    rows: Ints  # among the batch's sentences
    owners: Ints
    texts: list[str]
    lengths: Ints
    vectors: Floats
    doubted: Bools  # it sounds like a remark


class Window(NamedTuple):
    text: int
    idea: int
    kind: int  # of the statement
    wording: Wording
    chosen: list[int]  # passages, the nearest first
    of_parts: list[int]  # for each part of the statement, its nearest passage
    breadth: float  # how much of the whole answer is near the statement
    rivalry: float  # how much nearer the first passage is to another idea

    @property
    def at(self) -> tuple[int, int]:
        return self.text, self.idea


def windows(
    statements: Sequence[Statement], ideas: int, passages: Passages, words: Floats, reader: Reader
) -> Iterator[Window]:
    """The first `ideas` statements are ideas, and the rest misconceptions.

    `words` (passages, statements) is each passage's word match.
    """
    wordings = [wording for statement in statements for wording in statement.wordings]
    claims = list(dict.fromkeys(text for each in wordings for text in (each.text, *each.parts)))
    cosines = dict(zip(claims, reader.vectors(claims) @ passages.vectors.T, strict=True))
    of_ideas = [cosines[wording.text] for each in statements[:ideas] for wording in each.wordings]
    nearest_idea = np.max([np.zeros(len(words)), *of_ideas], axis=0)
    firsts = np.flatnonzero(np.diff(passages.owners, prepend=-1)).tolist()
    for first, stop in pairwise([*firsts, len(words)]):
        own = slice(first, stop)
        doubted, lengths = passages.doubted[own], passages.lengths[own]
        for idea, statement in enumerate(statements):
            if not statement.wordings:
                continue
            wording = max(statement.wordings, key=lambda each: cosines[each.text][own].max())
            cosine = np.array([cosines[claim][own] for claim in (wording.text, *wording.parts)]).T
            near = (cosine + k.NEAR * words[own, idea, None]) / (1 + doubted[:, None])
            # A paraphrase can be faint. A misconception or a borrowed sentence needs its words, or nearly.
            least = k.NEAR if idea < ideas and statement.kind != BORROWED else k.NEARER
            worded = words[own, idea] * (statement.kind == OWN) > k.NEAR
            if chosen := _choose(near, least, lengths, doubted, worded):
                yield Window(
                    int(passages.owners[first]),
                    idea,
                    statement.kind,
                    wording,
                    [first + i for i in chosen],
                    (first + near[:, 1:].argmax(axis=0)).tolist(),
                    float(np.linalg.norm((cosine[~doubted, 0] - k.OFF_TOPIC).clip(0))),
                    max(float(nearest_idea[first + chosen[0]] - cosine[chosen[0], 0]), 0),
                )


def _choose(near: Floats, least: float, lengths: Ints, doubted: Bools, worded: Bools) -> list[int]:
    """One text's sentences to read beside a statement. `near` is (sentences, the statement and its parts).

    A terse answer is read whole. Of a longer one, the nearest sentence and those that come close to it. The
    window is wider where none is clearly near, as in a paraphrase, or where the idea's words are spread out.
    """
    nearness = (near[:, 0] + near.max(axis=1)) / 2
    first, *others = np.argsort(-nearness, kind="stable").tolist()
    best, others = nearness[first], [i for i in others if not (doubted[i] or doubted[first])]
    if not doubted[first] and lengths[[first, *others]].sum() <= k.TERSE_WORDS:
        return [first, *others] if best > least / 2 else []
    if best <= least:
        return []
    chosen = [first]
    for i in others[:3]:
        is_close = nearness[i] > k.ALIKE * best or i in near.argmax(axis=0)
        room = k.WIDE_WINDOW_WORDS if worded[i] or best < k.HALF_THERE else k.WINDOW_WORDS
        if (is_close or worded[i]) and lengths[[*chosen, i]].sum() <= room:
            chosen.append(i)
    return chosen
