"""Ask the model what each answer says of each idea, reading only the sentences that are near it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.models import Pair, Reader
from rubricspace.rubric import Rubric
from rubricspace.scoring.constants import NEAR, SURE, TERSE_WORDS, WINDOW_WORDS
from rubricspace.scoring.ideas.statements import Statement, Wording
from rubricspace.scoring.sentences import plain
from rubricspace.text import sentences as sentences_of

UNREAD = -8.0  # the log-odds given to what the model was not asked


class Passages(NamedTuple):
    """The sentences that the model may read, in order."""

    rows: Ints  # among the batch's sentences
    owners: Ints
    texts: list[str]
    lengths: Ints
    vectors: Floats
    remarks: Bools


@dataclass(frozen=True, eq=False)
class Signals:
    """What the model found, as (texts, ideas). All but `context` are log-odds."""

    states: Floats  # the nearest sentences state the idea
    contradicts: Floats
    context: Floats  # the mean cosine of the statement's words with theirs, each in its context
    parts: Floats  # (texts, ideas, parts) each clause of the statement is stated
    part_weights: Floats
    supported: Floats  # the statement bears out the nearest sentence
    refuted: Floats  # or contradicts it
    remark: Bools  # that sentence is a remark
    nearest: Ints  # its row, or -1
    evidence: dict[tuple[int, int], list[int]]  # the rows of the sentences that were read and bear on it


class _Window(NamedTuple):
    text: int
    idea: int
    wording: Wording
    chosen: list[int]  # passages, the nearest first
    of_parts: list[int]  # for each part its nearest passage, or -1


class Entailment:
    def __init__(self, rubric: Rubric, statements: Sequence[Statement]) -> None:
        self.statements = statements
        self.question = "" if rubric.is_summary else _asked(rubric.question)
        wordings = [wording for statement in statements for wording in statement.wordings]
        self.claims = list(dict.fromkeys(text for w in wordings for text in (w.text, *w.parts)))
        self.columns = {text: column for column, text in enumerate(self.claims)}
        self.most_parts = max((len(wording.parts) for wording in wordings), default=0)

    def read(self, reader: Reader, passages: Passages, words: Floats, size: int) -> Signals:
        """`words` (passages, ideas) is each one's word match, and `size` the number of texts."""
        shape = (size, len(self.statements))
        found = Signals(
            states=np.full(shape, UNREAD),
            contradicts=np.full(shape, UNREAD),
            context=np.zeros(shape),
            parts=np.full((*shape, self.most_parts), UNREAD),
            part_weights=np.zeros((*shape, self.most_parts)),
            supported=np.full(shape, UNREAD),
            refuted=np.full(shape, UNREAD),
            remark=np.zeros(shape, bool),
            nearest=np.full(shape, -1),
            evidence={},
        )
        windows = self._windows(passages, passages.vectors @ reader.vectors(self.claims).T, words)
        self._read_statements(reader, passages, windows, found)
        self._read_parts(reader, passages, windows, found)
        self._read_back(reader, passages, windows, found, words)
        return found

    def _windows(self, passages: Passages, cosines: Floats, words: Floats) -> list[_Window]:
        windows = []
        firsts = np.flatnonzero(np.diff(passages.owners, prepend=-1)).tolist()
        for first, stop in zip(firsts, [*firsts[1:], len(passages.owners)], strict=False):
            lengths, remarks = passages.lengths[first:stop], passages.remarks[first:stop]
            for idea, statement in enumerate(self.statements):
                if not statement.wordings:
                    continue
                own = cosines[first:stop]
                wording = max(statement.wordings, key=lambda each: own[:, self.columns[each.text]].max())
                near = own[:, [self.columns[text] for text in (wording.text, *wording.parts)]]
                near = (near + NEAR * words[first:stop, idea, None]) / (1 + remarks[:, None])
                if chosen := _choose(near, lengths, remarks):
                    parts = near[:, 1:] * ~remarks[:, None]
                    of_parts = np.where(parts.max(axis=0) > 1.5 * NEAR, first + parts.argmax(axis=0), -1)
                    text = int(passages.owners[first])
                    windows.append(
                        _Window(text, idea, wording, [first + i for i in chosen], of_parts.tolist())
                    )
        return windows

    def _pair(self, passages: Passages, chosen: Sequence[int], hypothesis: str, idea: int) -> Pair:
        """A terse answer leans on the question, so it is read after it."""
        leans = passages.lengths[chosen].sum() <= TERSE_WORDS and not self.statements[idea].is_borrowed
        return Pair(
            " ".join(passages.texts[i] for i in sorted(chosen)), hypothesis, self.question * bool(leans)
        )

    def _read_statements(
        self, reader: Reader, passages: Passages, windows: list[_Window], found: Signals
    ) -> None:
        pairs = [self._pair(passages, w.chosen, w.wording.text, w.idea) for w in windows]
        judged = reader.judge(pairs, (window.text for window in windows))
        for window, states, contradicts, matches in zip(windows, *judged, strict=True):
            at = window.text, window.idea
            found.states[at], found.contradicts[at] = states, contradicts
            found.context[at] = matches @ window.wording.weights
            found.remark[at], found.nearest[at] = (
                passages.remarks[window.chosen[0]],
                passages.rows[window.chosen[0]],
            )
            found.evidence[at] = passages.rows[window.chosen[:1]].tolist()

    def _read_parts(self, reader: Reader, passages: Passages, windows: list[_Window], found: Signals) -> None:
        """Where the whole is neither surely stated nor surely contradicted, each clause may be stated."""
        asked = []
        for window in windows:
            at, parts = (window.text, window.idea), window.wording.parts
            found.part_weights[at][: len(parts)] = window.wording.part_weights[: len(parts)]
            if max(found.states[at], found.contradicts[at]) < SURE:
                asked += [(window, part, i) for part, i in enumerate(window.of_parts) if i >= 0]
            elif passages.lengths[window.chosen].sum() > TERSE_WORDS:
                others = [passages.rows[i] for i in window.of_parts if i in window.chosen[1:]]
                found.evidence[at] += others
        pairs = [self._pair(passages, [i], w.wording.parts[part], w.idea) for w, part, i in asked]
        judged = reader.judge(pairs, (window.text for window, _, _ in asked))
        for (window, part, i), states in zip(asked, judged.states, strict=True):
            found.parts[window.text, window.idea, part] = states
            if states > 0:
                found.evidence[window.text, window.idea].append(passages.rows[i])

    def _read_back(
        self, reader: Reader, passages: Passages, windows: list[_Window], found: Signals, words: Floats
    ) -> None:
        """The other way round: a note or half an idea follows from the statement, and a reversal does not."""
        asked = []
        for window in windows:
            at = window.text, window.idea
            doubted = expit(found.contradicts[at]) > NEAR
            near = words[window.chosen[0], window.idea] > NEAR or found.states[at] > -SURE
            if near and (doubted or not self.statements[window.idea].is_borrowed):
                asked.append(window)
        pairs = [Pair(window.wording.text, passages.texts[window.chosen[0]]) for window in asked]
        judged = reader.judge(pairs, (window.text for window in asked))
        cells = [window.text for window in asked], [window.idea for window in asked]
        found.supported[cells], found.refuted[cells] = judged.states, judged.contradicts


def _choose(near: Floats, lengths: Ints, remarks: Bools) -> list[int]:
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
    chosen = order[:1]
    for i in order[1:3]:
        close = nearness[i] > 0.7 * nearness[order[0]] or i in near.argmax(axis=0)
        if close and lengths[[*chosen, i]].sum() <= WINDOW_WORDS:
            chosen.append(i)
    return chosen


def _asked(question: str) -> str:
    """The sentences of a question that ask, without the story before them."""
    pieces = [plain(span.of(question)) for span in sentences_of(question)]
    asking = [piece for piece in pieces if piece.endswith("?")] or pieces
    return " ".join(" ".join(asking[-2:]).split()[-TERSE_WORDS - 10 :])
