"""What each answer states of each idea and misconception: by its words, and by the model if there is one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Bools, Floats
from rubricspace.models import Reader
from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring.constants import SURE
from rubricspace.scoring.ideas import rule
from rubricspace.scoring.ideas.entailment import Entailment, Signals
from rubricspace.scoring.ideas.misconceptions import MisconceptionWords
from rubricspace.scoring.ideas.statements import OWN, Statements
from rubricspace.scoring.ideas.windows import Passages
from rubricspace.scoring.ideas.word_matching import Matcher, WordSimilarity
from rubricspace.scoring.lexicon import Lexicon
from rubricspace.scoring.screening.screen import Screened
from rubricspace.scoring.sentences import Sentences


class Answers(NamedTuple):
    """A batch, screened and ready to be looked through."""

    sentences: Sentences
    seen: Screened
    similarity: WordSimilarity
    reader: Reader | None


@dataclass(frozen=True, eq=False)
class Found:
    """Columns are the ideas, then the misconceptions."""

    shares: Floats  # (texts, columns)
    contradicted: Bools
    unsure: Bools
    evidence: Floats  # (sentences, columns) where each text's best sentence has 1
    targets: Floats  # (texts, the rubric's words)
    ideas: rule.Ideas
    signals: Signals | None = None
    passages: Passages | None = None


class Finder:
    def __init__(self, rubric: Rubric, axes: Sequence[Axis], lexicon: Lexicon) -> None:
        self.rubric, self.count = rubric, len(axes)
        self.matcher = Matcher(rubric, axes, lexicon)
        self.misconceptions = [MisconceptionWords(axis, rubric, lexicon) for axis in rubric.misconceptions]
        statements = Statements(rubric, lexicon)
        self.statements, self.own_part = statements.of(axes), statements.own_part
        self.kinds = np.array([each.kind for each in self.statements])

    def find(self, answers: Answers, kept: Bools) -> Found:
        """What the `kept` tokens state."""
        sentences, seen = answers.sentences, answers.seen
        # A long text about something else is sure to have some kin of the descriptors.
        unmatched = seen.remarks | (seen.strays & self.rubric.is_summary)
        match = self.matcher.match(
            sentences, kept & ~seen.printed & ~unmatched[sentences.numbers], answers.similarity
        )
        worded = [
            each.find(sentences) & seen.readable(sentences, kept) & ~seen.remarks
            for each in self.misconceptions
        ]
        local = np.column_stack([match.sentences, *worded])
        best = sentences.best(local)
        words, named = best.copy(), np.zeros_like(best)
        words[:, : self.count], named[:, : self.count] = match.axes, match.named
        if not self.rubric.best_of:  # a name is half of an idea that the teacher has spelt out
            named[:, self.kinds == OWN] /= 2
        unread = np.array([not each.wordings for each in self.statements])
        ideas = rule.Ideas(
            words, best, named, self.kinds, unread, np.array(self.rubric.is_summary), np.array(self.count)
        )
        evidence, never = local / np.maximum(best, 1e-9)[sentences.owners], np.zeros(words.shape, bool)
        found = Found(rule.rounded(words).astype(float), never, never, evidence, match.targets, ideas)
        return self._read(found, answers, answers.reader, kept, local) if answers.reader else found

    def _read(self, found: Found, answers: Answers, reader: Reader, kept: Bools, local: Floats) -> Found:
        sentences, seen = answers.sentences, answers.seen
        # A few odd-sounding words in an answer are a learner's or a note-taker's, and no shuffle.
        mostly_prose = sentences.whole.total(seen.scrambled) < sentences.whole.total(kept)
        kept = kept | (seen.scrambled & ~seen.overquoted & mostly_prose[sentences.whole.owners])
        rows = np.flatnonzero(seen.readable(sentences, kept) & (seen.doubted | ~seen.remarks))
        texts, owners = [sentences.wording(row, kept) for row in rows.tolist()], sentences.owners[rows]
        # A sentence with none of the ideas' words cannot earn by naming them, however it sounds.
        doubted = seen.doubted & (sentences.total(answers.similarity.topics[sentences.whole.ids]) > 0)
        passages = Passages(
            rows, owners, texts, sentences.lengths[rows], reader.vectors(texts, owners), doubted[rows]
        )
        entailment = Entailment(self.rubric, self.statements, reader, passages)
        signals, shown = entailment.read(local[rows], sentences.whole.size)

        is_idea = np.arange(len(self.statements)) < self.count
        shares, contradicted, unsure = rule.join_all(found.ideas, signals, is_idea)
        evidence = found.evidence * ((signals.nearest < 0)[sentences.owners] | ~is_idea)
        evidence[rows] = np.maximum(evidence[rows], shown & (is_idea | (found.ideas.words == 0))[owners])
        bare = sentences.best(evidence * sentences.bare()[:, None]) >= 1
        unsure |= bare & (shares > 0) & (np.maximum(signals.states, signals.supported) < SURE)
        return replace(
            found,
            shares=shares,
            contradicted=contradicted,
            unsure=unsure,
            evidence=evidence,
            signals=signals,
            passages=passages,
        )
