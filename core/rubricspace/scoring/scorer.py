"""The one way in to scoring."""

import copy
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from rubricspace.arrays import best_sum
from rubricspace.errors import InputError
from rubricspace.models import RUBRIC, Readings
from rubricspace.rubric import IDEA_METHODS, Rubric
from rubricspace.scoring.calibration import features
from rubricspace.scoring.calibration.gaussian_process import most_telling
from rubricspace.scoring.calibration.intervals import Calibration, checked_grades, checked_scale
from rubricspace.scoring.calibration.method import MOST_FITTED, CalibratedMethod
from rubricspace.scoring.criteria import Criterion, Verdicts, criteria_of, detail_axis, misconception_line
from rubricspace.scoring.explanation import (
    Explanation,
    coordinate_evidence,
    detail_evidence,
    flag_evidence,
    idea_evidence,
    marked_spans,
)
from rubricspace.scoring.flags import joined, length_flags, word_counts
from rubricspace.scoring.ideas.corrections import Correction
from rubricspace.scoring.ideas.golden_axes import ideas_of
from rubricspace.scoring.ideas.method import IdeaMethod
from rubricspace.scoring.ideas.statements import Statement
from rubricspace.scoring.published.methods import Golden, Holistic, Inbuilt
from rubricspace.scoring.results import BatchResult, Method
from rubricspace.spaces import Space, resolve_space
from rubricspace.text import Tokens, batches, tokenize
from rubricspace.text.inputs import listed

_MOST_CANDIDATES = 400  # that `pick` weighs against each other


class Scorer:
    """Scores texts against a rubric. A text gets the same score alone or in any batch."""

    def __init__(
        self,
        rubric: Rubric,
        method: str | None = None,
        weighting: str | None = None,
        descriptors: int | None = None,
        space: Space | str | Path | None = None,
        *,
        keep: bool = False,
    ) -> None:
        """Options left out are the rubric's. `descriptors` uses only the first few of each axis.

        With `keep`, what is found in a class stays in memory for a while, so that scoring the same class
        again is quick, also after `corrected` and `calibrate`.
        """
        if descriptors is not None and descriptors < 1:
            raise InputError(f"descriptors is {descriptors}. Use 1 or more, or leave it out to use them all.")
        rubric = rubric.replace(
            method=method or rubric.method, weighting=weighting or rubric.weighting
        ).check()
        self.rubric, self.method, self.weighting = rubric, rubric.method, rubric.weighting
        self.descriptors, self.space, self._keeps = descriptors, resolve_space(rubric, space), keep
        self.axes = rubric.axes or tuple(ideas_of(rubric.golden, rubric.language))
        self.points = round(
            float(best_sum([axis.points for axis in self.axes], rubric.best_of)) + rubric.detail, 9
        )
        self.scale = (0.0, self.points) if self.method in IDEA_METHODS else None
        self.calibration: Calibration | None = None
        self._plain = self._current = self._method()

    @cached_property
    def _ideas(self) -> IdeaMethod:
        """It reads with the model only if the method is `meaning`."""
        return IdeaMethod(self.rubric, self.space, self.axes, self.descriptors, keep=self._keeps)

    @cached_property
    def statements(self) -> dict[str, Statement]:
        """By axis id: the sentence that stands for each idea and misconception, and where it comes from."""
        axes = (*self.axes, *self.rubric.misconceptions)
        return {
            axis.id: statement for axis, statement in zip(axes, self._ideas.finder.statements, strict=True)
        }

    @cached_property
    def criteria(self) -> tuple[Criterion, ...]:
        """The ideas, then Detail if it has points, then the misconceptions."""
        return criteria_of(self.rubric, self.axes, [self.statements[axis.id].text for axis in self.axes])

    def _method(self) -> Method | None:
        if self.method in IDEA_METHODS:
            return self._ideas
        if self.method == "inbuilt":
            return Inbuilt(self.space, self.axes, self.descriptors, self.weighting)
        return Golden(self.space, self.rubric.golden) if self.method == "golden" else None

    def score(self, texts: Iterable[str | None]) -> pd.DataFrame:
        """A row a text: score, flags, "axis:NAME"..., detail, adjustment, and once calibrated, low and high.

        A missing text (None or NaN) is left unscored.
        """
        table = self._tabulate(listed(texts), self._table)
        return table.fillna({"flags": ""})

    def verdicts(self, texts: Iterable[str | None]) -> Verdicts:
        """For `meaning` and `coverage`: each text's share of each criterion, and the score's other lines."""
        if self.method not in IDEA_METHODS:
            raise InputError(f"The {self.method} method gives no verdicts. Use meaning or coverage.")
        table = self._tabulate(listed(texts), self._verdicts)
        shares, lines = table.iloc[:, : len(self.criteria)], table.iloc[:, len(self.criteria) :]
        return Verdicts(shares, lines.loc[:, (lines.abs() > 1e-9).any()])

    def read(self, texts: Iterable[str]) -> dict[str, Readings]:
        """Let the model read some texts now, and give its outputs by text, with the rubric's own under "".

        After `rubricspace.models.remember` has been given them, scoring those texts needs no model.
        """
        found: dict[str, Readings] = defaultdict(dict)
        for batch in batches(texts):
            for owner, readings in self._ideas.readings(batch).items():
                found["" if owner == RUBRIC else batch[owner]] |= readings
        return dict(found)

    def results(self, texts: Iterable[str]) -> Iterator[BatchResult]:
        """For `meaning` and `coverage`: what is found in each batch of the texts, sentence by sentence."""
        return (self._ideas.read(tokenize(batch)) for batch in batches(texts))

    def _tabulate(
        self, texts: Sequence[str | None], table_of: Callable[[Tokens], pd.DataFrame]
    ) -> pd.DataFrame:
        pieces = batches(text or "" for text in texts)
        table = pd.concat([table_of(tokenize(piece)) for piece in pieces], ignore_index=True)
        if missing := [row for row, text in enumerate(texts) if text is None]:
            table.loc[missing] = np.nan
        return table

    def _verdicts(self, tokens: Tokens) -> pd.DataFrame:
        result = self._read(tokens)
        assert result.findings
        wrong, lines = result.findings.misconceptions, dict(result.adjustments)
        spared = sum(
            lines.pop(misconception_line(axis)) + axis.points * stated
            for axis, stated in zip(self.rubric.misconceptions, wrong.T, strict=True)
        )
        detail = [result.findings.detail] if self.rubric.detail else []
        shares = np.column_stack([result.axes / self._ideas.points, *detail, wrong])
        named = pd.DataFrame({**lines, "A score is never below 0": spared})
        return pd.concat([pd.DataFrame(shares, columns=[each.id for each in self.criteria]), named], axis=1)

    def _table(self, tokens: Tokens) -> pd.DataFrame:
        result = self._read(tokens)
        columns: dict[str, Any] = {"score": result.score, "flags": pd.array(joined(result.flags), "str")}
        columns |= {
            f"axis:{axis.name}": points for axis, points in zip(self.axes, result.axes.T, strict=False)
        }
        if self.rubric.detail and result.findings:
            columns["detail"] = result.detail
        columns["adjustment"] = result.score - result.axes.sum(axis=1) - result.detail
        if self.calibration:
            columns["low"], columns["high"] = self.calibration.interval(result.score, result.doubt)
        return pd.DataFrame(columns)

    def _read(self, tokens: Tokens) -> BatchResult:
        if self._current is None:
            raise InputError("The holistic method scores from graded answers. Grade some first.")
        result = self._current.read(tokens)
        result.flags = length_flags(tokens, self.rubric) | result.flags
        return result

    def explain(self, text: str) -> Explanation:
        """One text's score, with the words and sentences behind each axis and flag."""
        text = listed([text])[0] or ""
        tokens = tokenize([text])
        result = self._read(tokens)
        interval = self.calibration.interval(result.score, result.doubt) if self.calibration else None
        discounted, words = marked_spans(tokens, result), int(word_counts(tokens)[0])
        axes = (*self.axes, *self.rubric.misconceptions)
        if result.findings:
            evidence = idea_evidence(result, axes, self._ideas.finder.statements)
        else:
            evidence = coordinate_evidence(tokens, result, self.axes)
        return Explanation(
            float(result.score[0]),
            evidence[: len(self.axes)],
            [
                (reason, float(change[0]))
                for reason, change in result.adjustments.items()
                if abs(change[0]) > 1e-9
            ],
            flag_evidence(result, discounted, self.rubric, axes, words),
            self._current.neighbours(tokens) if isinstance(self._current, Holistic) else (),
            (float(interval[0][0]), float(interval[1][0])) if interval else None,
            discounted,
            words,
            detail_evidence(result, detail_axis(self.rubric))
            if self.rubric.detail and result.findings
            else None,
            evidence[len(self.axes) :],
        )

    def corrected(self, corrections: Iterable[Correction]) -> Self:
        """A new Scorer whose shares follow a teacher's verdicts on other texts. Calibrate it afterwards."""
        if self.method not in IDEA_METHODS:
            raise InputError(f"The {self.method} method gives no verdicts. Use meaning or coverage.")
        corrected = copy.copy(self)
        corrected._ideas = corrected._plain = corrected._current = self._ideas.corrected(list(corrections))
        corrected.scale, corrected.calibration = (0.0, self.points), None
        return corrected

    def calibrate(
        self, texts: Iterable[str], grades: Iterable[float], *, scale: Sequence[float] | None = None
    ) -> Self:
        """A new Scorer on the grades' scale: `scale` (worst, best), or else the range of the grades."""
        graded = [text or "" for text in listed(texts)]
        ends = checked_scale(scale)
        values = checked_grades(grades, len(graded), ends)
        calibrated = copy.copy(self)
        as_new = self._ideas.leaving_out() if self.method in IDEA_METHODS else self._plain
        method = (
            CalibratedMethod(self._plain, self._prior, self.points, graded, values, ends, as_new)
            if self._plain and as_new
            else Holistic(self.space, graded, values, ends)
        )
        calibrated._current, calibrated.calibration = method, method.calibration
        calibrated.scale = (min(ends), max(ends)) if ends else (float(values.min()), float(values.max()))
        return calibrated

    @property
    def _prior(self) -> features.Prior:
        if self.method in ("inbuilt", "golden"):
            return features.SCORE_ONLY
        return features.SUMMARY if self.rubric.is_summary else features.SHORT

    def pick(self, texts: Iterable[str | None], n: int = 10, among: Iterable[int] | None = None) -> list[int]:
        """The positions of the `n` answers most worth grading next, the most telling first.

        Blanks, repeats of another answer and answers that are graded already are passed over, and so are
        those that are not at the positions `among`.
        """
        given = [text or "" for text in listed(texts)]
        graded = self.calibration.texts if self.calibration else ()
        known, passed = graded[:_MOST_CANDIDATES], set(graded)
        places = {given[row]: row for row in sorted(range(len(given)) if among is None else among)[::-1]}
        fresh = sorted(row for text, row in places.items() if text.strip() and text not in passed)
        fresh = fresh[:: max(1, len(fresh) // max(_MOST_CANDIDATES, n))][:MOST_FITTED]
        if not fresh:
            return []
        read = range(len(given)) if self._keeps and len(given) <= MOST_FITTED else fresh  # as it was kept
        result = (self._plain or self._ideas).read(tokenize([*known, *(given[row] for row in read)]))
        rows = [*range(len(known)), *(len(known) + np.searchsorted(read, fresh))]
        found = features.Features.of(result).take(rows)
        return [fresh[i] for i in most_telling(found, self._prior, len(known), n)]
