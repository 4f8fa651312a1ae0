"""Ask the model what each answer says of each idea. A second question is asked only where it can matter."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.models import Judgements, Pair, Reader
from rubricspace.rubric import Rubric
from rubricspace.scoring import constants as k
from rubricspace.scoring.ideas.statements import BORROWED, OWN, Statement
from rubricspace.scoring.ideas.windows import Passages, Window, windows
from rubricspace.scoring.sentences import plain
from rubricspace.text import get_language
from rubricspace.text import sentences as sentences_of
from rubricspace.text.clauses import MOST_CLAUSES
from rubricspace.text.word_places import WordPlaces

UNREAD = -8.0  # the log-odds given to what the model was not asked
_QUESTION_WORDS = 35  # the most that is read before a terse answer


class Signals(NamedTuple):
    """What the model found, as (texts, ideas)."""

    states: Floats  # the log-odds that the nearest sentences state the idea
    contradicts: Floats  # and that they contradict it
    supported: Floats  # that the statement bears out the nearest sentence
    refuted: Floats  # and that it contradicts it
    swapped: Floats  # how much likelier that sentence states the idea with its roles swapped
    rival: Floats  # the highest log-odds with which it states another idea
    reordered: Floats  # how far it has the statement's words in another order
    blank_contradicts: Floats  # the log-odds that a blank answer to the question contradicts the idea
    length: Floats  # the words of the sentences that were read
    parts: Floats  # (texts, ideas, parts) that each clause of the statement is stated
    blank_states: Floats  # and that a blank answer states it, or the whole idea where that is likelier
    part_weights: Floats  # a statement of one claim has one part, which is not read apart
    part_context: Floats  # the mean cosine of its words with the sentences', each in its context
    breadth: Floats
    rivalry: Floats
    doubted: Bools  # the nearest sentence sounds like a remark
    nearest: Ints  # its row, or -1

    @classmethod
    def unread(cls, texts: int, ideas: int) -> "Signals":
        cells, parts = (texts, ideas), (texts, ideas, MOST_CLAUSES)
        states, contradicts, supported, refuted, swapped, rival = np.full((6, *cells), UNREAD)
        return cls(
            *(states, contradicts, supported, refuted, swapped, rival),
            blank_contradicts=np.full(cells, k.USUAL_BLANK),
            length=np.full(cells, np.inf),
            parts=np.full(parts, UNREAD),
            blank_states=np.full(parts, k.USUAL_BLANK),
            part_weights=np.zeros(parts),
            part_context=np.zeros(parts),
            reordered=np.zeros(cells),
            breadth=np.zeros(cells),
            rivalry=np.zeros(cells),
            doubted=np.zeros(cells, bool),
            nearest=np.full(cells, -1),
        )

    @property
    def context(self) -> Floats:
        return np.asarray((self.part_context * self.part_weights).sum(axis=-1))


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
        found, evidence = Signals.unread(size, len(self.statements)), np.zeros(words.shape, bool)
        near = list(windows(self.statements, self.ideas, self.passages, words, self.reader))
        self._read_statements(near, found, evidence)
        ideas = [window for window in near if window.idea < self.ideas]
        self._read_parts(ideas, found, evidence)
        if self.question:
            self._read_blank(ideas, found)
        self._read_back(ideas, found, words)
        self._read_swapped(ideas, found)

        same_sentence = found.nearest[:, :, None] == found.nearest[:, None, : self.ideas]
        same_sentence &= ~np.eye(len(self.statements), self.ideas, dtype=bool)
        found.rival[:] = np.where(same_sentence, found.states[:, None, : self.ideas], UNREAD).max(axis=2)
        return found, evidence

    def _pair(self, window: Window, chosen: Sequence[int], hypothesis: str) -> Pair:
        """A terse answer leans on the question, so it is read after it."""
        premise = " ".join(self.passages.texts[i] for i in sorted(chosen))
        leans = self.passages.lengths[chosen].sum() <= k.TERSE_WORDS and window.kind != BORROWED
        return Pair(premise, hypothesis, self.question if leans else "")

    def _judge(self, asked: Sequence[tuple[Window, Pair]]) -> Judgements:
        return self.reader.judge([pair for _, pair in asked], (window.text for window, _ in asked))

    def _read_statements(self, near: list[Window], found: Signals, evidence: Bools) -> None:
        judged = self._judge([(each, self._pair(each, each.chosen, each.wording.text)) for each in near])
        for window, states, contradicts, matches in zip(near, *judged, strict=True):
            at, nearest, weights = window.at, window.chosen[0], window.wording.weights
            found.states[at], found.contradicts[at] = states, contradicts
            found.length[at] = self.passages.lengths[window.chosen].sum()
            found.part_weights[at][: len(weights)] = weights.sum(axis=1)
            found.part_context[at][: len(weights)] = weights @ matches / weights.sum(axis=1).clip(1e-9)
            found.breadth[at], found.rivalry[at] = window.breadth, window.rivalry
            found.doubted[at], found.nearest[at] = self.passages.doubted[nearest], self.passages.rows[nearest]
            evidence[nearest, window.idea] = True
            for part, i in enumerate(window.of_parts):
                evidence[i, window.idea] |= i in window.chosen and found.part_context[at][part] > k.HALF_THERE

    def _read_parts(self, near: list[Window], found: Signals, evidence: Bools) -> None:
        """Where a teacher's statement is neither stated nor surely contradicted, a clause of it may be."""
        asked = [
            (window, part, i)
            for window in near
            if window.kind == OWN and max(2 * found.states[window.at], found.contradicts[window.at]) < k.SURE
            for part, i in enumerate(window.of_parts)
            if found.part_context[window.at][part] > k.FAINT and not self.passages.doubted[i]
        ]
        judged = self._judge(
            [(each, self._pair(each, [i], each.wording.parts[part])) for each, part, i in asked]
        )
        for (window, part, i), states in zip(asked, judged.states, strict=True):
            found.parts[window.at][part] = states
            evidence[i, window.idea] |= states > 0

    def _read_blank(self, near: list[Window], found: Signals) -> None:
        """The model draws some facts from the question alone. An answer must add to that."""
        judged = self.reader.judge([Pair("", each.wording.text, self.question) for each in near])
        for window, states, contradicts, _ in zip(near, *judged, strict=True):
            found.blank_states[window.at], found.blank_contradicts[window.at] = states, contradicts
        asked = [
            (window, part)
            for window in near
            for part in np.flatnonzero(found.parts[window.at] > max(found.states[window.at], UNREAD))
        ]
        judged = self.reader.judge(
            [Pair("", each.wording.parts[part], self.question) for each, part in asked]
        )
        for (window, part), states in zip(asked, judged.states, strict=True):
            found.blank_states[window.at][part] = states

    def _read_back(self, near: list[Window], found: Signals, words: Floats) -> None:
        """The other way round: a note or half an idea follows from the statement, and a reversal does not."""
        asked, context = [], found.context
        for window in near:
            at, nearest, statement = window.at, window.chosen[0], window.wording.text
            is_near = words[nearest, window.idea] > k.NEAR or found.states[at] > -k.SURE
            is_near |= found.doubted[at] and context[at] > k.HALF_THERE  # its words were not matched
            may_follow = (
                window.kind == OWN
                and found.states[at] < k.SURE
                and self.passages.lengths[nearest] <= k.NOTE_LENGTH * len(statement.split())
            )
            if is_near and (may_follow or found.contradicts[at] > -k.SURE):
                asked.append((window, Pair(statement, self.passages.texts[nearest])))
        for (window, _), states, contradicts, _ in zip(asked, *self._judge(asked), strict=True):
            found.supported[window.at], found.refuted[window.at] = states, contradicts

    def _read_swapped(self, near: list[Window], found: Signals) -> None:
        """The model overlooks who does what to whom when the words are the same, unless it sees both."""
        asked, context = [], found.context
        pairs = [(window.wording.text, self.passages.texts[window.chosen[0]]) for window in near]
        places = WordPlaces(chain.from_iterable(pairs), self.language)
        for window, pair in zip(near, pairs, strict=True):
            found.reordered[window.at] = places.reordering(*pair)
            is_trusted = self.is_summary or window.kind != BORROWED
            is_open = context[window.at] > k.HALF_THERE and found.contradicts[window.at] < k.SURE
            if is_trusted and is_open and (swapped := places.swapped(*pair)):
                asked.append((window, self._pair(window, window.chosen, swapped)))
        for (window, _), states in zip(asked, self._judge(asked).states, strict=True):
            found.swapped[window.at] = states - found.states[window.at]


def _asked(question: str) -> str:
    """The sentences of a question that ask, without the story before them."""
    pieces = [plain(span.of(question)) for span in sentences_of(question)]
    asking = [piece for piece in pieces if piece.endswith("?")] or pieces
    return " ".join(" ".join(asking[-2:]).split()[-_QUESTION_WORDS:])
