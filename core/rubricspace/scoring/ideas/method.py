"""The `meaning` and `coverage` methods: points for each criterion, less named penalties.

They are one pipeline: screen the text, match words, and for `meaning` let the model read what is near.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rubricspace.arrays import Bools, Floats, best_sum
from rubricspace.models import Reader
from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring import constants as k
from rubricspace.scoring.criteria import misconception_line
from rubricspace.scoring.flags import screen_flags, word_counts
from rubricspace.scoring.ideas import rule
from rubricspace.scoring.ideas.detail import Detail
from rubricspace.scoring.ideas.entailment import Entailment, Passages, Signals
from rubricspace.scoring.ideas.misconceptions import MisconceptionWords
from rubricspace.scoring.ideas.statements import Statements
from rubricspace.scoring.ideas.word_matching import Matcher, WordMatch, WordSimilarity
from rubricspace.scoring.lexicon import Lexicon
from rubricspace.scoring.results import BatchFlag, BatchResult, Credited, Findings
from rubricspace.scoring.screening.relevance import relevance
from rubricspace.scoring.screening.screen import Screen, Screened
from rubricspace.scoring.sentences import Sentences
from rubricspace.spaces import Space
from rubricspace.text import Gap, Tokens


@dataclass(frozen=True, eq=False)
class Found:
    """What some of a batch's text states."""

    match: WordMatch
    joined: rule.Joined  # for the ideas, then the misconceptions
    evidence: Floats  # (sentences, ideas and misconceptions) from 0 to 1
    relevance: Floats  # (sentences,)
    untrue: Bools  # (sentences,)
    signals: Signals | None = None
    passages: Passages | None = None


class IdeaMethod:
    def __init__(self, rubric: Rubric, space: Space, axes: Sequence[Axis], descriptors: int | None) -> None:
        if rubric.axes:
            axes = [axis.model_copy(update={"descriptors": axis.descriptors[:descriptors]}) for axis in axes]
            rubric = rubric.model_copy(update={"axes": tuple(axes)})
        self.rubric, self.points = rubric, np.array([axis.points for axis in axes])
        self.lexicon = Lexicon(rubric, axes, space)
        self.matcher = Matcher(rubric, axes, self.lexicon)
        self.screen = Screen(rubric, axes, self.lexicon)
        self.misconceptions = [
            MisconceptionWords(axis, rubric, self.lexicon) for axis in rubric.misconceptions
        ]
        self.statements = list(map(Statements(rubric, self.lexicon).of, (*axes, *rubric.misconceptions)))
        self.entailment, self.detail = Entailment(rubric, self.statements), Detail(rubric)

    def read(self, tokens: Tokens) -> BatchResult:
        reader = Reader(self.rubric.language) if self.rubric.method == "meaning" else None
        sentences = Sentences.of(tokens, self.lexicon.read(tokens))
        similarity = self.matcher.similarity(sentences.whole.words)
        seen = self.screen.read(sentences, reader)
        counted = seen.prose & ~seen.overquoted
        own = self.find(sentences, seen, counted, similarity, reader)
        shown = self._with_all_quotation(own, sentences, seen, similarity, reader)

        ideas, numbers = len(self.points), sentences.numbers
        off_topic = own.relevance < k.OFF_TOPIC
        wrong = own.joined.shares[:, ideas:]
        true = ~seen.remarks & ~own.untrue
        worth = (counted & ~seen.asked & true[numbers]) * np.where(seen.copied, k.QUOTED, 1)
        words = self.detail.words(sentences, worth * (sentences.whole.gaps != Gap.JOINED), own.relevance)
        size = self.detail.size(sentences, words)
        result = BatchResult(
            shown.joined.shares[:, :ideas] * self.points,
            lambda: (
                self.matcher.parts(similarity)[tokens.ids] * (seen.prose & ~seen.remarks[numbers])[:, None]
            ),
        )
        result.findings = Findings(
            sentences,
            shown.evidence,
            shown.joined.contradicted,
            shown.joined.unsure,
            wrong,
            words,
            self.detail.share(size),
        )
        result.readings = reader.readings if reader else {}
        credited = (worth > 0) & ~off_topic[numbers]
        result.credited = Credited(
            sentences.whole.keep(credited), own.joined.shares[:, :ideas], own.match.targets, size
        )
        result.flags |= screen_flags(sentences, seen, off_topic, self.rubric) | self._idea_flags(
            result.findings
        )
        self._add_up(result, own.joined.shares[:, :ideas] * self.points)
        self._penalise(result, sentences, seen, counted, off_topic)
        return result

    def find(
        self,
        sentences: Sentences,
        seen: Screened,
        kept: Bools,
        similarity: WordSimilarity,
        reader: Reader | None,
    ) -> Found:
        """What the `kept` tokens state."""
        readable = seen.readable(sentences, kept)
        related = relevance(sentences, similarity.nearest)
        straying = (related < k.OFF_TOPIC) & self.rubric.is_summary
        match = self.matcher.match(
            sentences, kept & ~(seen.remarks | straying)[sentences.numbers], similarity
        )
        worded = np.array(
            [each.find(sentences) & readable & ~seen.remarks for each in self.misconceptions], float
        )
        worded = worded.reshape(len(self.misconceptions), len(sentences)).T
        local = np.hstack([match.sentences, worded])
        words, nothing = np.hstack([match.axes, sentences.best(worded)]), np.zeros(len(sentences), bool)
        evidence = local / np.maximum(sentences.best(local), 1e-9)[sentences.owners]
        if reader is None:
            never = np.zeros(words.shape, bool)
            untrue = worded.sum(axis=1) > 0
            return Found(match, rule.Joined(rule.rounded(words), never, never), evidence, related, untrue)

        rows = np.flatnonzero(readable)
        texts, owners = [sentences.wording(row, kept) for row in rows.tolist()], sentences.owners[rows]
        passages = Passages(
            rows, owners, texts, sentences.lengths[rows], reader.vectors(texts, owners), seen.remarks[rows]
        )
        signals = self.entailment.read(reader, passages, local[rows], sentences.whole.size)
        named = np.hstack([match.named, np.zeros((len(words), len(self.misconceptions)))])
        joined = rule.join(words, named, signals, self.statements, len(self.points))
        for (text, idea), shown in signals.evidence.items():
            first, stop = np.searchsorted(sentences.owners, [text, text + 1])
            evidence[first:stop, idea] = 0
            evidence[shown, idea] = 1

        facts = self.detail.nearest_facts(reader, passages)
        untrue = nothing.copy()
        against = joined.contradicted.copy()
        against[:, len(self.points) :] = joined.shares[:, len(self.points) :] > 0
        untrue[signals.nearest[against & (signals.nearest >= 0)]] = True
        stating = (joined.shares >= 0.5) & (signals.states > 0)
        related[rows] = np.maximum(related[rows], facts.max(axis=1, initial=0) - k.NEAR / 2)
        related[signals.nearest[stating]] = np.maximum(related[signals.nearest[stating]], 2 * k.OFF_TOPIC)
        if self.rubric.detail:
            doubtful = (
                (related >= k.OFF_TOPIC)
                & ~seen.remarks
                & ~untrue
                & (sentences.total(seen.copied) < sentences.lengths / 2)
            )
            doubtful[signals.nearest[stating]] = False
            untrue[rows] |= self.detail.untrue(reader, passages, facts, doubtful[rows])
        return Found(match, joined, evidence, related, untrue, signals, passages)

    def _with_all_quotation(
        self,
        own: Found,
        sentences: Sentences,
        seen: Screened,
        similarity: WordSimilarity,
        reader: Reader | None,
    ) -> Found:
        """The axes show what an answer holds, copied or not. A named line takes back what is overquoted."""
        quoting = sentences.whole.total(seen.overquoted & seen.prose) > 0
        if not quoting.any():
            return own
        full = self.find(sentences, seen, seen.prose & quoting[sentences.whole.owners], similarity, reader)
        better = quoting[:, None] & (full.joined.shares > own.joined.shares)
        better[:, len(self.points) :] = False
        joined = rule.Joined(*(np.where(better, *pair) for pair in zip(full.joined, own.joined, strict=True)))
        return replace(
            own, joined=joined, evidence=np.where(better[sentences.owners], full.evidence, own.evidence)
        )

    def _idea_flags(self, findings: Findings) -> dict[str, BatchFlag]:
        ideas, sentences = len(self.points), findings.sentences
        stated = np.zeros_like(findings.unsure)
        stated[:, ideas:] = findings.misconceptions > 0
        flags = {}
        for name, cells in (
            ("misconception", stated),
            ("contradicts", findings.contradicted),
            ("unsure", findings.unsure),
        ):
            shown = (findings.evidence * cells[sentences.owners]).max(axis=1) >= 1
            flags[name] = BatchFlag(cells.sum(axis=1) > 0, np.flatnonzero(shown[sentences.numbers]), cells)
        return flags

    def _add_up(self, result: BatchResult, earned: Floats) -> None:
        assert result.findings
        best_of = self.rubric.best_of
        result.detail = self.rubric.detail * result.findings.detail
        result.score = result.score + result.detail
        result.settle(f"Only the best {best_of} ideas count", best_sum(result.axes, best_of) + result.detail)
        result.settle(
            "Too much is copied for the answer's own words", best_sum(earned, best_of) + result.detail
        )

    def _penalise(
        self, result: BatchResult, sentences: Sentences, seen: Screened, counted: Bools, off_topic: Bools
    ) -> None:
        assert result.findings
        whole = sentences.whole
        for axis, stated in zip(self.rubric.misconceptions, result.findings.misconceptions.T, strict=True):
            result.deduct(misconception_line(axis), axis.points * stated)
        relevant = ~off_topic[sentences.numbers]
        words = whole.gaps != Gap.JOINED
        printed = words & (sentences.total(~seen.asked) == 0)[sentences.numbers]  # a worksheet's own wording
        if least := self.rubric.min_words:
            short = 1 - whole.total(counted & relevant & words & ~printed) / least
            result.deduct(
                f"Fewer than {least} words that count", result.score * short.clip(0, 1) * k.WORD_RANGE
            )
        if most := self.rubric.max_words:
            over = (word_counts(sentences.tokens) - whole.total(printed)) / most - 1
            result.deduct(f"More than {most} words", result.score * over.clip(0, 1) * k.WORD_RANGE)
        if self.rubric.weighting != "none":  # keeps the relevant share of the score; "multiply" does so twice
            kept = whole.total(seen.prose & relevant) / np.maximum(whole.total(~seen.repeated), 1)
            kept **= 2 if self.rubric.weighting == "multiply" else 1
            result.deduct("Off-topic text costs points", result.score * (1 - kept))
