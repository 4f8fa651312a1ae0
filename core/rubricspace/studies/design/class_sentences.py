"""A class's sentences beside the rubric: which each criterion counts, and which none covers."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rubricspace.arrays import Bools, Floats, Ints, unit_rows
from rubricspace.errors import InputError
from rubricspace.models import Reader
from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring import Scorer
from rubricspace.scoring.results import BatchResult
from rubricspace.studies.design.draft import suggest_axes
from rubricspace.studies.design.passages import distinctive
from rubricspace.studies.design.question import request_of
from rubricspace.text import get_language
from rubricspace.text.languages import content_stems
from rubricspace.text.tokens import sentence_spans

MOST_ANSWERS = 300  # of a larger class, an even sample
_REJECTED, _ACCEPTED = 0.25, 0.75  # shares of a criterion; between them the scorer is unsure
_NEAR = 0.25  # the least cosine between a criterion and a sentence that is worth a look
_ALIKE = 0.27  # the mean cosine of sentences that say the same, once the class's subject is taken out
_ECHO = 0.45  # between the question and a sentence that only takes it up
_MANY, _LEAST = 0.05, 3  # the share of the class, and the answers, that make a theme
_THEMES, _QUOTES, _MOST_SENTENCES = 4, 3, 2500


class Sorted(NamedTuple):
    """Students' sentences by what the scorer makes of them, the most worth a look first."""

    accepted: list[str]
    unsure: list[str]
    rejected: list[str]


@dataclass(frozen=True)
class Theme:
    """Something that many answers say and that no criterion covers."""

    axis: Axis  # ready to add, as an idea or as a misconception
    answers: int
    quotes: tuple[str, ...]
    contradicts: Axis | None  # an idea that most of them deny


class _Rows(NamedTuple):
    """One row for each sentence, and a column for each idea and misconception."""

    texts: list[str]
    read: list[str]  # as the models got them, so that they need not be encoded again
    owners: list[int]
    shares: Floats  # that its answer earns
    evidence: Bools
    contradicted: Bools
    unsure: Bools


class ClassSentences:
    def __init__(self, scorer: Scorer, answers: Iterable[str | None]) -> None:
        """With the method `meaning`, this waits for the model to read any answer that it has not."""
        texts = [text for text in answers if text and text.strip()]
        texts = texts[:: -(-len(texts) // MOST_ANSWERS) or 1]
        self.scorer, self.size = scorer, len(texts)
        self.criteria = (*scorer.axes, *scorer.rubric.misconceptions)
        self._rows = _joined(list(_rows(scorer, texts)), len(self.criteria))
        self._owners = np.array(self._rows.owners, int)
        self._vectors, self._wordings = sentences, others = self._embedded()
        if scorer.method == "meaning":
            sentences, others = distinctive(sentences), distinctive(others, sentences)
        self._near, self._echoes = np.hsplit(sentences @ others.T, [len(self.criteria)])

    def _embedded(self) -> tuple[Floats, Floats]:
        """The sentences, and the criteria and the request: by the sentence encoder, or by their words."""
        scorer, rubric = self.scorer, self.scorer.rubric
        asked = [request_of(rubric.question, rubric.language).text] * bool(rubric.question)
        if scorer.method != "meaning":
            wordings = [" ".join([*axis.descriptors, *axis.examples[:1]]) for axis in self.criteria]
            sentences, others = map(scorer.space.project, (self._rows.texts, wordings + asked))
            return unit_rows(sentences), unit_rows(others)
        wordings = ["".join(axis.examples[:1]) or ", ".join(axis.descriptors) for axis in self.criteria]
        reader = Reader(rubric.language)
        return reader.vectors(self._rows.read), reader.vectors(wordings + asked)

    def of(self, axis: Axis, each: int = 3) -> Sorted:
        """The least like the statement of the accepted, and the most like it of the rejected.

        Sentences that the axis has as examples or counter-examples are left out.
        """
        column = [criterion.id for criterion in self.criteria].index(axis.id)
        shares, near = self._rows.shares[:, column], self._near[:, column]
        shown, against, unsure = (table[:, column] for table in self._rows[-3:])
        doubted = unsure | ((shares > _REJECTED) & (shares < _ACCEPTED))
        seen = {_key(text) for text in axis.examples + axis.counter_examples}

        def best(rows: Bools, worth: Floats) -> list[str]:
            found, owners = list[str](), set[int]()
            for row in np.flatnonzero(rows)[np.argsort(-worth[rows], kind="stable")].tolist():
                own = np.flatnonzero(shown & (self._owners == self._owners[row])) if shown[row] else [row]
                own = own if np.ptp(own) == 1 else [max(own, key=near.__getitem__)]  # an idea may run on
                text = " ".join(self._rows.texts[i] for i in own)
                if len(found) < each and self._owners[row] not in owners and _key(text) not in seen:
                    found.append(text)
                    seen.add(_key(text))
                owners.add(self._owners[row])
            return found

        return Sorted(
            best(shown & ~doubted & (shares >= _ACCEPTED), -near),
            best(shown & doubted, -np.abs(shares - 0.5)),
            best(
                ~doubted & (shares <= _REJECTED) & ((near > _NEAR) | (shown & against)),
                near + shown * against,
            ),
        )

    @cached_property
    def themes(self) -> list[Theme]:
        """The commonest first."""
        uncovered = self._uncovered()
        rows = np.flatnonzero(uncovered)[:_MOST_SENTENCES]
        # The subject is projected out: to subtract it would make all sentences that are off it alike.
        subject = unit_rows(np.vstack([self._vectors[~uncovered], self._wordings]).sum(axis=0, keepdims=True))
        vectors = unit_rows(self._vectors[rows] - self._vectors[rows] @ subject.T @ subject)
        groups = [rows[members].tolist() for members in _groups(vectors)]
        found: list[Theme] = []
        for group in sorted(groups, key=self._answers, reverse=True):
            if len(found) < _THEMES and self._answers(group) >= max(_LEAST, _MANY * self.size):
                with suppress(InputError):
                    found.append(self._theme(group))
        return found

    def _answers(self, rows: Sequence[int]) -> int:
        return len({self._rows.owners[row] for row in rows})

    def _uncovered(self) -> Bools:
        """The sentences that earn or cost nothing, repeat none that did, and add to the question."""
        rubric, rows = self.scorer.rubric, self._rows
        # The evidence for a partly earned idea may be no more than the answer's least distant sentence.
        evidence = rows.evidence & ((rows.shares >= _ACCEPTED) | (self._near > 0))
        covered = (rows.shares > _REJECTED) & (evidence | (self._near > 2 * _NEAR))
        idle = content_stems(
            " ".join([rubric.question, *get_language(rubric.language).mentioning]), rubric.language
        )
        says = [len(content_stems(text, rubric.language) - idle) >= 2 for text in rows.texts]
        return np.asarray(~covered.any(axis=1) & np.array(says, bool) & ~(self._echoes > _ECHO).any(axis=1))

    def _theme(self, rows: Sequence[int]) -> Theme:
        rubric, texts = self.scorer.rubric, list(dict.fromkeys(self._rows.texts[row] for row in rows))
        said = Rubric(
            language=rubric.language, method="coverage", question=rubric.question, golden=tuple(texts[:5])
        )
        drafted = suggest_axes(said, 1)[0]
        points = float(np.median([axis.points for axis in self.scorer.axes]))
        denials = (self._rows.evidence & self._rows.contradicted)[rows].mean(axis=0)
        return Theme(
            drafted.model_copy(update={"examples": drafted.examples[:1], "points": points}),
            self._answers(rows),
            tuple(texts[:_QUOTES]),
            self.criteria[int(denials.argmax())] if denials.max() >= 0.5 else None,
        )


def with_verdict(axis: Axis, sentence: str, *, states: bool) -> dict[str, list[str]]:
    """The axis's examples and counter-examples, once a person has said whether a sentence states it."""
    examples, counter = (
        [text for text in texts if _key(text) != _key(sentence)]
        for texts in (axis.examples, axis.counter_examples)
    )
    return {
        "examples": examples + [sentence] * states,
        "counter_examples": counter + [sentence] * (not states),
    }


def _groups(vectors: Floats) -> Iterator[Ints]:
    """Groups of rows by average linkage, each with its most typical row first.

    One thought in different words makes many fair cosines and no high one. Chance makes a few of either.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(vectors) < 2:
        return
    cosines = vectors @ vectors.T
    distances = (1 - cosines[np.triu_indices(len(vectors), 1)]).clip(0)
    labels = fcluster(linkage(distances, "average"), 1 - _ALIKE, "distance")
    for label in dict.fromkeys(labels):
        members = np.flatnonzero(labels == label)
        yield members[np.argsort(-cosines[np.ix_(members, members)].sum(axis=1), kind="stable")]


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _rows(scorer: Scorer, texts: Sequence[str]) -> Iterator[_Rows]:
    done, points = 0, [axis.points for axis in scorer.axes]
    for result in scorer.results(texts):
        assert result.findings
        findings, owners = result.findings, result.findings.sentences.owners
        shares = np.hstack([result.axes / points, findings.misconceptions])
        yield _Rows(
            list(_worded(result)),
            [findings.sentences.wording(row) for row in range(len(owners))] * (scorer.method == "meaning"),
            (owners + done).tolist(),
            shares[owners],
            findings.evidence >= 1,
            findings.contradicted[owners],
            findings.unsure[owners],
        )
        done += len(shares)


def _worded(result: BatchResult) -> Iterator[str]:
    """Each sentence as it was typed, on one line."""
    assert result.findings
    sentences = result.findings.sentences
    starts = sentences.tokens.starts[sentences.firsts]
    for owner, text in enumerate(sentences.tokens.texts):
        if own := starts[sentences.owners == owner].tolist():
            yield from (" ".join(span.of(text).split()) for span in sentence_spans(text, own))


def _joined(batches: Sequence[_Rows], columns: int) -> _Rows:
    nothing = np.zeros((0, columns), bool)
    lists = ([item for batch in batches for item in batch[field]] for field in range(3))
    tables = (np.vstack([nothing, *(batch[field] for batch in batches)]) for field in range(3, 7))
    return _Rows._make([*lists, *tables])
