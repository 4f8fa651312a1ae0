"""The `meaning` and `coverage` methods: points for each criterion, less named penalties.

They are one pipeline: screen the text, match words, and for `meaning` let the model read what is near.
"""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from rubricspace.arrays import Bools, Floats, best_sum
from rubricspace.models import NOBODY, RUBRIC, Reader, Readings
from rubricspace.rubric import Axis, Rubric
from rubricspace.rubric.levels import at_levels
from rubricspace.scoring import constants as k
from rubricspace.scoring.criteria import misconception_line
from rubricspace.scoring.flags import screen_flags, word_counts
from rubricspace.scoring.ideas.corrections import Correction, Corrections, space_vectors
from rubricspace.scoring.ideas.detail import Detail
from rubricspace.scoring.ideas.finder import Answers, Finder, Found
from rubricspace.scoring.ideas.recent import Recent
from rubricspace.scoring.ideas.rule import inferred, undecided
from rubricspace.scoring.lexicon import Lexicon
from rubricspace.scoring.results import BatchFlag, BatchResult, Credited, Findings
from rubricspace.scoring.screening.screen import Screen, Screened
from rubricspace.scoring.sentences import Sentences
from rubricspace.spaces import Space
from rubricspace.text import Gap, Tokens, tokenize
from rubricspace.text import sentences as sentence_spans


class _Uncorrected(NamedTuple):
    """The slow part of scoring. No correction or calibration changes it."""

    answers: Answers
    own: Found  # in the text that counts
    with_quotation: Found | None  # in the texts that quote too much, if any does


_RECENT = Recent[_Uncorrected]()


class IdeaMethod:
    def __init__(
        self, rubric: Rubric, space: Space, axes: Sequence[Axis], descriptors: int | None, keep: bool = False
    ) -> None:
        self._keeps = keep
        if rubric.axes:
            axes = [axis.model_copy(update={"descriptors": axis.descriptors[:descriptors]}) for axis in axes]
            rubric = rubric.model_copy(update={"axes": tuple(axes)})
        self.rubric, self.points = rubric, np.array([axis.points for axis in axes])
        self.columns = {axis.id: column for column, axis in enumerate((*axes, *rubric.misconceptions))}
        self.lexicon = Lexicon(rubric, axes, space)
        self.screen, self.finder = Screen(rubric, axes, self.lexicon), Finder(rubric, axes, self.lexicon)
        self.detail = Detail(rubric, len(axes), self.screen.least_relevance)
        rejected = [
            Correction(axis.id, text, 0, text)
            for axis in (*axes, *rubric.misconceptions)
            for text in axis.counter_examples
        ]
        self.corrections = Corrections(rejected, self.columns, [each.text for each in self.finder.statements])

    def corrected(self, corrections: Sequence[Correction]) -> Self:
        """Corrections of criteria that it does not read, such as Detail, are passed over."""
        corrected = copy.copy(self)
        corrected.corrections = Corrections(
            [*self.corrections.said, *corrections], self.columns, self.corrections.statements
        )
        return corrected

    def leaving_out(self) -> Self:
        """A copy that scores a corrected text as if it were new, which is how a calibration must see it."""
        method = self.corrected([])
        method.corrections.leaves_out = True
        return method

    def find(self, tokens: Tokens) -> tuple[Answers, Found]:
        """What the text that counts states, before the teacher's corrections."""
        reader = Reader(self.rubric.language) if self.rubric.method == "meaning" else None
        sentences = Sentences.of(tokens, self.lexicon.read(tokens))
        similarity = self.finder.matcher.similarity(sentences.whole.words)
        seen = self.screen.read(sentences, similarity.topics, similarity.nearest, reader)
        answers = Answers(sentences, seen, similarity, reader)
        found = self.finder.find(answers, seen.counted)
        stating = (found.evidence * (found.shares > 0)[sentences.owners]).max(axis=1) >= 1
        remarks = seen.remarks & ~(seen.doubted & stating)
        return answers._replace(seen=replace(seen, remarks=remarks)), found

    def read(self, tokens: Tokens) -> BatchResult:
        if self._keeps:
            return self._result(*_RECENT.get(self.finder, tokens.texts, partial(self._uncorrected, tokens)))
        return self._result(*self._uncorrected(tokens))

    def _uncorrected(self, tokens: Tokens) -> _Uncorrected:
        answers, own = self.find(tokens)
        whole, seen = answers.sentences.whole, answers.seen
        quoting = _quoting(answers)
        full = self.finder.find(answers, seen.prose & quoting[whole.owners]) if quoting.any() else None
        return _Uncorrected(answers, own, full)

    def _result(self, answers: Answers, own: Found, with_quotation: Found | None) -> BatchResult:
        sentences, seen, reader, ideas = answers.sentences, answers.seen, answers.reader, len(self.points)
        if self.corrections.said:
            own = self.corrections.apply(
                answers,
                own,
                lambda texts: self.find(tokenize(texts)),
                partial(self._embed, reader),
                self.finder.own_part,
            )
            own.shares[:, ideas:] = own.shares[:, ideas:] >= 0.5
        unsure = own.unsure.copy()
        if own.signals:
            verdicts = own.shares[:, :ideas], inferred(own.ideas, own.signals)[:, :ideas]
            unsure[:, :ideas] |= undecided(*verdicts, self.points, self.rubric.best_of)
        shown = self._shown(answers, own, with_quotation) if with_quotation else own
        detail = self.detail.measure(answers, own)

        matched = seen.prose & ~seen.remarks[sentences.numbers]
        result = BatchResult(
            at_levels(shown.shares[:, :ideas], self.rubric.axes) * self.points,
            lambda: self.finder.matcher.parts(answers.similarity)[sentences.whole.ids] * matched[:, None],
        )
        result.findings = Findings(
            sentences,
            shown.evidence,
            own.contradicted,
            unsure,
            own.shares[:, ideas:],
            detail.words,
            detail.shares,
        )
        credited = sentences.whole.keep(
            seen.counted & ~seen.asked & (detail.on_topic & ~seen.remarks)[sentences.numbers]
        )
        result.credited = Credited(credited, own.shares[:, :ideas], own.targets, detail.size)
        result.readings = reader.readings if reader else {}
        result.flags |= self._idea_flags(result.findings) | screen_flags(
            sentences, seen, detail.off_topic, self.rubric
        )
        self._add_up(result, at_levels(own.shares[:, :ideas], self.rubric.axes) * self.points)
        self._penalise(result, sentences, seen, detail.off_topic)
        return result

    def readings(self, texts: Sequence[str]) -> dict[int, Readings]:
        """The model's outputs for some texts, with all that a later correction of them can ask for."""
        found = self._result(*self._uncorrected(tokenize(texts))).readings
        if self.rubric.method == "meaning":
            reader = Reader(self.rubric.language)
            reader.readings.update(found)
            self._embed(reader, self.corrections.statements)
            pointable = [
                (row, span.of(text)) for row, text in enumerate(texts) for span in sentence_spans(text)
            ]
            self._embed(reader, [text for _, text in pointable], [row for row, _ in pointable])
            return reader.readings
        return dict(found)

    def _embed(self, reader: Reader | None, texts: Sequence[str], authors: Sequence[int] = ()) -> Floats:
        """A vector for each sentence of some texts. Those that a student wrote are kept with their answer."""
        tokens = tokenize(texts)
        sentences = Sentences.of(tokens, self.lexicon.read(tokens))
        if reader is None:
            return space_vectors(sentences)
        axes = self.rubric.axes + self.rubric.misconceptions
        written = {*self.corrections.statements, *(text for axis in axes for text in axis.counter_examples)}
        kept_by = authors or [RUBRIC if text in written else NOBODY for text in texts]
        owners = [kept_by[owner] for owner in sentences.owners.tolist()]
        return reader.vectors([sentences.wording(row) for row in range(len(sentences))], owners)

    def _shown(self, answers: Answers, own: Found, full: Found) -> Found:
        """The axes show what an answer holds, copied or not. A named line takes back what is overquoted."""
        better = _quoting(answers)[:, None] & (full.shares > own.shares)
        better[:, len(self.points) :] = False
        evidence = np.where(better[answers.sentences.owners], full.evidence, own.evidence)
        return replace(own, shares=np.where(better, full.shares, own.shares), evidence=evidence)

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

    def _penalise(self, result: BatchResult, sentences: Sentences, seen: Screened, off_topic: Bools) -> None:
        assert result.findings
        whole = sentences.whole
        for axis, stated in zip(self.rubric.misconceptions, result.findings.misconceptions.T, strict=True):
            result.deduct(misconception_line(axis), axis.points * stated)
        relevant = ~off_topic[sentences.numbers]
        words = whole.gaps != Gap.JOINED
        if least := self.rubric.min_words:
            short = 1 - whole.total(seen.counted & relevant & words & ~seen.printed) / least
            result.deduct(
                f"Fewer than {least} words that count", result.score * short.clip(0, 1) * k.WORD_RANGE
            )
        if most := self.rubric.max_words:
            over = (word_counts(sentences.tokens) - whole.total(words & seen.printed)) / most - 1
            result.flags["too-long"] = BatchFlag(over > 0)
            result.deduct(f"More than {most} words", result.score * over.clip(0, 1) * k.WORD_RANGE)
        if self.rubric.weighting != "none":  # keeps the relevant share of the score; "multiply" does so twice
            kept = whole.total(seen.prose & relevant) / np.maximum(whole.total(~seen.repeated), 1)
            kept **= 2 if self.rubric.weighting == "multiply" else 1
            result.deduct("Off-topic text costs points", result.score * (1 - kept))


def _quoting(answers: Answers) -> Bools:
    """Which texts quote more than counts."""
    return answers.sentences.whole.total(answers.seen.overquoted & answers.seen.prose) > 0
