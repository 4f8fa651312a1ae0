"""The default method: points for each axis that an answer states, then the adjustments."""

from collections.abc import Sequence

import numpy as np

from rubricspace.arrays import Bools, Floats, best_sum
from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring.flags import screen_flags, word_counts
from rubricspace.scoring.ideas.detail import COPIED, Development
from rubricspace.scoring.ideas.misconceptions import Misconception
from rubricspace.scoring.ideas.word_matching import Matcher, WordSimilarity
from rubricspace.scoring.lexicon import Lexicon
from rubricspace.scoring.results import BatchFlag, Credited, Reading
from rubricspace.scoring.screening.screen import Screen, Screened
from rubricspace.scoring.text_batch import TextBatch
from rubricspace.spaces import Space
from rubricspace.text import Gap, Tokens


class Coverage:
    def __init__(self, rubric: Rubric, space: Space, axes: Sequence[Axis], descriptors: int | None) -> None:
        if rubric.axes:
            axes = [axis.model_copy(update={"descriptors": axis.descriptors[:descriptors]}) for axis in axes]
        self.rubric, self.points = rubric, np.array([axis.points for axis in axes])
        self.full = float(self._best(self.points[None])[0])
        self.lexicon = Lexicon(rubric, axes, space)
        self.matcher = Matcher(rubric, axes, self.lexicon)
        self.screen = Screen(rubric, axes, self.lexicon)
        self.development = Development(rubric)
        self.misconceptions = [Misconception(axis, rubric, self.lexicon) for axis in rubric.misconceptions]

    def read(self, tokens: Tokens) -> Reading:
        whole = self.lexicon.read(tokens)
        similarity = self.matcher.similarity(whole.words)
        seen = self.screen.read(whole, similarity.nearest)
        counted = seen.prose & ~seen.overquoted
        batch, worth = seen.batch.keep(counted), (np.where(seen.copied, COPIED, 1) * ~seen.asked)[counted]
        stated = self.matcher.match(batch, similarity)
        size = self.development.size(batch, similarity.matches.max(axis=1), worth)
        earned = self._best(stated.axes * self.points)

        axes = self._with_all_quotation(stated.axes, seen, similarity) * self.points
        reading = Reading(axes, lambda: self._parts(seen.batch.keep(seen.prose), similarity, len(tokens.ids)))
        reading.flags |= screen_flags(whole, seen, self.rubric)
        reading.credited = Credited(batch.keep(worth > 0), stated, size)
        reading.settle(f"Only the best {self.rubric.best_of} ideas count", self._best(axes))
        reading.settle("Too much is copied for the answer's own words", earned)
        developed = self.full * self.development.share(earned / self.full, stated, size)
        reading.settle("How fully the ideas are developed", developed)
        self._penalise(reading, tokens, batch)
        self._weigh(reading, seen.batch, ~seen.prose)
        return reading

    def _with_all_quotation(self, shares: Floats, seen: Screened, similarity: WordSimilarity) -> Floats:
        """The axes show what an answer holds, copied or not. An adjustment takes back what is overquoted."""
        quoting = seen.batch.total(seen.overquoted & seen.prose) > 0
        if not quoting.any():
            return shares
        batch = seen.batch.keep(seen.prose & quoting[seen.batch.owners])
        return np.where(quoting[:, None], self.matcher.match(batch, similarity).axes, shares)

    def _best(self, axes: Floats) -> Floats:
        return np.asarray(best_sum(axes, self.rubric.best_of))

    def _penalise(self, reading: Reading, tokens: Tokens, batch: TextBatch) -> None:
        """Misconceptions cost their points. Missing the word range by a share costs half that share."""
        stated = np.zeros(len(batch.ids), bool)
        for misconception in self.misconceptions:
            found = misconception.find(batch)
            stated |= found
            lost = misconception.axis.points * (batch.total(found) > 0)
            reading.deduct(f"Misconception: {misconception.axis.name}", lost)
        reading.flags["misconception"] = BatchFlag(batch.total(stated) > 0, batch.places[stated])
        if least := self.rubric.min_words:
            short = 1 - batch.total(batch.gaps != Gap.JOINED) / least
            reading.deduct(f"Fewer than {least} words that count", reading.score * short.clip(0, 1) / 2)
        if most := self.rubric.max_words:
            reading.deduct(
                f"More than {most} words", reading.score * (word_counts(tokens) / most - 1).clip(0, 1) / 2
            )

    def _weigh(self, reading: Reading, batch: TextBatch, irrelevant: Bools) -> None:
        """Off-topic weighting keeps the relevant share of the score; "multiply" does so twice."""
        if self.rubric.weighting != "none":
            relevant = batch.total(~irrelevant) / np.maximum(batch.lengths, 1)
            kept = relevant ** (2 if self.rubric.weighting == "multiply" else 1)
            reading.deduct("Off-topic text costs points", reading.score * (1 - kept))

    def _parts(self, batch: TextBatch, similarity: WordSimilarity, count: int) -> Floats:
        parts = np.zeros((count, len(self.points)))
        parts[batch.places] = self.matcher.parts(similarity)[batch.ids]
        return parts
