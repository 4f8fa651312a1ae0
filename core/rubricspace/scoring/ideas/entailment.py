"""Ask the model what each answer says of each idea, reading only the sentences that are near it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.models import Judgements, Pair, Reader
from rubricspace.rubric import Rubric
from rubricspace.scoring.constants import (
    CLOSE,
    FAINT,
    NEAR,
    OFF_TOPIC,
    SURE,
    TERSE_WORDS,
    WIDE_WINDOW_WORDS,
    WINDOW_WORDS,
)
from rubricspace.scoring.ideas.statements import Statement, Wording
from rubricspace.scoring.sentences import plain
from rubricspace.text import get_language
from rubricspace.text import sentences as sentences_of
from rubricspace.text.clauses import MOST_CLAUSES, roles_swapped

UNREAD = -8.0  # the log-odds given to what the model was not asked


class Passages(NamedTuple):
    """The sentences that the model may read, in order."""

    rows: Ints  # among the batch's sentences
    owners: Ints
    texts: list[str]
    lengths: Ints
    vectors: Floats
    remarks: Bools


class Signals(NamedTuple):
    """What the model found, as (texts, ideas)."""

    states: Floats  # the log-odds that the nearest sentences state the idea
    contradicts: Floats  # and that they contradict it
    parts: Floats  # (texts, ideas, parts) that each clause of the statement is stated
    part_weights: Floats  # a statement of one claim has one part, which is not read apart
    part_context: Floats  # the mean cosine of its words with the sentences', each in its context
    supported: Floats  # that the statement bears out the nearest sentence
    refuted: Floats  # and that it contradicts it
    swapped: Floats  # how much likelier that sentence states the idea with its roles swapped
    breadth: Floats  # how much of the whole answer is near the statement
    remark: Bools  # the nearest sentence is a remark
    nearest: Ints  # its row, or -1

    @property
    def context(self) -> Floats:
        return np.asarray((self.part_context * self.part_weights).sum(axis=-1))


class _Window(NamedTuple):
    text: int
    idea: int
    wording: Wording
    chosen: list[int]  # passages, the nearest first
    of_parts: list[int]  # for each part its nearest passage, or -1
    breadth: float

    @property
    def at(self) -> tuple[int, int]:
        return self.text, self.idea


class Entailment:
    """Reads one batch."""

    def __init__(
        self, rubric: Rubric, statements: Sequence[Statement], reader: Reader, passages: Passages
    ) -> None:
        self.statements, self.reader, self.passages = statements, reader, passages
        self.language, self.is_summary = get_language(rubric.language), rubric.is_summary
        self.ideas = len(statements) - len(rubric.misconceptions)
        self.question = "" if rubric.is_summary else _asked(rubric.question)

    def read(self, words: Floats, size: int) -> tuple[Signals, Bools]:
        """The signals of `size` texts, and (passages, ideas) the passages that they rest on.

        `words` (passages, ideas) is each passage's word match.
        """
        shape = (size, len(self.statements))
        found = Signals(
            states=np.full(shape, UNREAD),
            contradicts=np.full(shape, UNREAD),
            parts=np.full((*shape, MOST_CLAUSES), UNREAD),
            part_weights=np.zeros((*shape, MOST_CLAUSES)),
            supported=np.full(shape, UNREAD),
            refuted=np.full(shape, UNREAD),
            swapped=np.full(shape, UNREAD),
            part_context=np.zeros((*shape, MOST_CLAUSES)),
            breadth=np.zeros(shape),
            remark=np.zeros(shape, bool),
            nearest=np.full(shape, -1),
        )
        evidence = np.zeros(words.shape, bool)
        windows = self._windows(words)
        self._read_statements(windows, found, evidence)
        self._read_parts(windows, found, evidence)
        ideas = [window for window in windows if window.idea < self.ideas]
        self._read_back(ideas, found, words)
        self._read_swapped(ideas, found)
        return found, evidence

    def _windows(self, words: Floats) -> list[_Window]:
        passages, windows = self.passages, []
        wordings = [wording for statement in self.statements for wording in statement.wordings]
        claims = list(dict.fromkeys(text for each in wordings for text in (each.text, *each.parts)))
        cosines = dict(zip(claims, self.reader.vectors(claims) @ passages.vectors.T, strict=True))
        firsts = np.flatnonzero(np.diff(passages.owners, prepend=-1)).tolist()
        for first, stop in pairwise([*firsts, len(passages.owners)]):
            own, text = slice(first, stop), int(passages.owners[first])
            remarks = passages.remarks[own]
            for idea, statement in enumerate(self.statements):
                if not statement.wordings:
                    continue
                wording = statement.wordings[
                    np.argmax([cosines[each.text][own].max() for each in statement.wordings])
                ]
                near = np.array([cosines[claim][own] for claim in (wording.text, *wording.parts)]).T
                breadth = float(np.linalg.norm((near[~remarks, 0] - OFF_TOPIC).clip(0)))
                near = (near + NEAR * words[own, idea, None]) / (1 + remarks[:, None])
                # A misconception takes its words or close wording.
                if idea >= self.ideas and near.max() < 2 * NEAR and not words[own, idea].any():
                    continue
                worded = words[own, idea] * (statement.origin == "example") > NEAR
                if chosen := _choose(near, passages.lengths[own], remarks, worded):
                    parts = near[:, 1:] * ~remarks[:, None]
                    of_parts = np.where(parts.max(axis=0) > 1.5 * NEAR, first + parts.argmax(axis=0), -1)
                    windows.append(
                        _Window(text, idea, wording, [first + i for i in chosen], of_parts.tolist(), breadth)
                    )
        return windows

    def _pair(self, window: _Window, chosen: Sequence[int], hypothesis: str) -> Pair:
        """A terse answer leans on the question, so it is read after it."""
        premise = " ".join(self.passages.texts[i] for i in sorted(chosen))
        is_terse = self.passages.lengths[chosen].sum() <= TERSE_WORDS
        return Pair(
            premise,
            hypothesis,
            self.question if is_terse and not self.statements[window.idea].is_borrowed else "",
        )

    def _judge(self, asked: Sequence[tuple[_Window, Pair]]) -> Judgements:
        return self.reader.judge([pair for _, pair in asked], (window.text for window, _ in asked))

    def _read_statements(self, windows: list[_Window], found: Signals, evidence: Bools) -> None:
        judged = self._judge([(each, self._pair(each, each.chosen, each.wording.text)) for each in windows])
        for window, states, contradicts, matches in zip(windows, *judged, strict=True):
            at, nearest = window.at, window.chosen[0]
            found.states[at], found.contradicts[at] = states, contradicts
            weights, found.breadth[at] = window.wording.weights.sum(axis=1), window.breadth
            found.part_weights[at][: len(weights)] = weights
            found.part_context[at][: len(weights)] = (
                window.wording.weights @ matches / np.maximum(weights, 1e-9)
            )
            found.remark[at], found.nearest[at] = self.passages.remarks[nearest], self.passages.rows[nearest]
            evidence[nearest, window.idea] = True

    def _read_parts(self, windows: list[_Window], found: Signals, evidence: Bools) -> None:
        """Where the whole is neither surely stated nor surely contradicted, each clause may be stated."""
        asked = []
        for window in windows:
            if max(found.states[window.at], found.contradicts[window.at]) < SURE:
                asked += [(window, part, i) for part, i in enumerate(window.of_parts) if i >= 0]
            else:
                evidence[[i for i in window.of_parts if i in window.chosen], window.idea] = True
        judged = self._judge(
            [(each, self._pair(each, [i], each.wording.parts[part])) for each, part, i in asked]
        )
        for (window, part, i), states in zip(asked, judged.states, strict=True):
            found.parts[window.at][part] = states
            evidence[i, window.idea] |= states > 0

    def _read_back(self, windows: list[_Window], found: Signals, words: Floats) -> None:
        """The other way round: a note or half an idea follows from the statement, and a reversal does not."""
        asked = []
        for window in windows:
            nearest = window.chosen[0]
            is_near = words[nearest, window.idea] > NEAR or found.states[window.at] > -SURE
            is_doubted = found.contradicts[window.at] > -SURE
            if is_near and (is_doubted or not self.statements[window.idea].is_borrowed):
                asked.append((window, Pair(window.wording.text, self.passages.texts[nearest])))
        for (window, _), states, contradicts, _ in zip(asked, *self._judge(asked), strict=True):
            found.supported[window.at], found.refuted[window.at] = states, contradicts

    def _read_swapped(self, windows: list[_Window], found: Signals) -> None:
        """The model overlooks who does what to whom when the words are the same, unless it sees both."""
        asked, context = [], found.context
        for window in windows:
            is_trusted = self.is_summary or not self.statements[window.idea].is_borrowed
            if is_trusted and context[window.at] > CLOSE and found.contradicts[window.at] < SURE:
                sentence = self.passages.texts[window.chosen[0]]
                if swapped := roles_swapped(window.wording.text, sentence, self.language):
                    asked.append((window, self._pair(window, window.chosen, swapped)))
        for (window, _), states in zip(asked, self._judge(asked).states, strict=True):
            found.swapped[window.at] = states - found.states[window.at]


def _choose(near: Floats, lengths: Ints, remarks: Bools, worded: Bools) -> list[int]:
    """One text's sentences to read beside a statement. `near` is (sentences, the statement and its parts).

    A terse answer is read whole. Of a longer one, the nearest sentence and those that come close to it.
    """
    nearness = (near[:, 0] + near.max(axis=1)) / 2
    order = np.argsort(-nearness, kind="stable").tolist()
    if remarks[order[0]]:
        return order[:1] if nearness[order[0]] > NEAR else []
    order = [i for i in order if not remarks[i]]
    if lengths[order].sum() <= TERSE_WORDS:
        return order if nearness[order[0]] > NEAR / 2 else []
    if nearness[order[0]] <= NEAR:
        return []
    best, chosen = nearness[order[0]], order[:1]
    for i in order[1:3]:
        if (nearness[i] > 0.7 * best or i in near.argmax(axis=0)) and lengths[
            [*chosen, i]
        ].sum() <= WINDOW_WORDS:
            chosen.append(i)
    for i in order[1:4]:  # a paraphrase could be in any of them, and an idea's words may be spread out
        wanted = worded[i] or (best < FAINT and nearness[i] > 0.6 * best)
        if wanted and i not in chosen and lengths[[*chosen, i]].sum() <= WIDE_WINDOW_WORDS:
            chosen.append(i)
    return chosen


def _asked(question: str) -> str:
    """The sentences of a question that ask, without the story before them."""
    pieces = [plain(span.of(question)) for span in sentences_of(question)]
    asking = [piece for piece in pieces if piece.endswith("?")] or pieces
    return " ".join(" ".join(asking[-2:]).split()[-TERSE_WORDS - 10 :])
