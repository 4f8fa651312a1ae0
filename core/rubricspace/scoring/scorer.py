"""The one way in to scoring."""

import copy
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from rubricspace.arrays import best_sum
from rubricspace.errors import InputError
from rubricspace.rubric import Rubric
from rubricspace.scoring.calibration import features
from rubricspace.scoring.calibration.gaussian_process import most_telling
from rubricspace.scoring.calibration.intervals import Calibration, checked_grades, checked_scale
from rubricspace.scoring.calibration.method import MOST_FITTED, CalibratedMethod
from rubricspace.scoring.explanation import Explanation, axis_evidence, flag_evidence, marked_spans
from rubricspace.scoring.flags import joined, length_flags, word_counts
from rubricspace.scoring.ideas.coverage import Coverage
from rubricspace.scoring.ideas.golden_axes import ideas_of
from rubricspace.scoring.published.methods import Golden, Holistic, Inbuilt
from rubricspace.scoring.results import Method, Reading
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
    ) -> None:
        """Options left out are the rubric's. `descriptors` uses only the first few of each axis."""
        if descriptors is not None and descriptors < 1:
            raise InputError(f"descriptors is {descriptors}. Use 1 or more, or leave it out to use them all.")
        rubric = rubric.replace(
            method=method or rubric.method, weighting=weighting or rubric.weighting
        ).check()
        self.rubric, self.method, self.weighting = rubric, rubric.method, rubric.weighting
        self.descriptors, self.space = descriptors, resolve_space(rubric, space)
        self.axes = rubric.axes or tuple(ideas_of(rubric.golden, rubric.language))
        self.points = round(float(best_sum([axis.points for axis in self.axes], rubric.best_of)), 9)
        self.scale = (0.0, self.points) if self.method == "coverage" else None
        self.calibration: Calibration | None = None
        self._plain = self._reader = self._method()

    def _method(self) -> Method | None:
        if self.method == "coverage":
            return Coverage(self.rubric, self.space, self.axes, self.descriptors)
        if self.method == "inbuilt":
            return Inbuilt(self.space, self.axes, self.descriptors, self.weighting)
        return Golden(self.space, self.rubric.golden) if self.method == "golden" else None

    def score(self, texts: Iterable[str | None]) -> pd.DataFrame:
        """A row a text: score, flags, "axis:NAME"..., adjustment, and once calibrated, low and high.

        A missing text (None or NaN) is left unscored.
        """
        given = listed(texts)
        pieces = batches(text or "" for text in given)
        table = pd.concat([self._table(tokenize(piece)) for piece in pieces], ignore_index=True)
        if missing := [row for row, text in enumerate(given) if text is None]:
            table.loc[missing, table.columns != "flags"] = np.nan
            table.loc[missing, "flags"] = ""
        return table

    def _table(self, tokens: Tokens) -> pd.DataFrame:
        reading = self._read(tokens)
        columns: dict[str, Any] = {"score": reading.score, "flags": pd.array(joined(reading.flags), "str")}
        columns |= {
            f"axis:{axis.name}": points for axis, points in zip(self.axes, reading.axes.T, strict=False)
        }
        columns["adjustment"] = reading.score - reading.axes.sum(axis=1)
        if self.calibration:
            columns["low"], columns["high"] = self.calibration.interval(reading.score, reading.doubt)
        return pd.DataFrame(columns)

    def _read(self, tokens: Tokens) -> Reading:
        if self._reader is None:
            raise InputError("The holistic method scores from graded answers. Grade some first.")
        reading = self._reader.read(tokens)
        reading.flags = length_flags(tokens, self.rubric) | reading.flags
        return reading

    def explain(self, text: str) -> Explanation:
        """One text's score, with the words and sentences behind each axis and flag."""
        text = listed([text])[0] or ""
        tokens = tokenize([text])
        reading = self._read(tokens)
        interval = self.calibration.interval(reading.score, reading.doubt) if self.calibration else None
        discounted, words = marked_spans(tokens, reading), int(word_counts(tokens)[0])
        return Explanation(
            float(reading.score[0]),
            axis_evidence(text, tokens, reading, self.axes, capped=self.method == "coverage"),
            [
                (reason, float(change[0]))
                for reason, change in reading.adjustments.items()
                if abs(change[0]) > 1e-9
            ],
            flag_evidence(reading, discounted, self.rubric, words),
            self._reader.neighbours(tokens) if isinstance(self._reader, Holistic) else (),
            (float(interval[0][0]), float(interval[1][0])) if interval else None,
            discounted,
            words,
        )

    def calibrate(
        self, texts: Iterable[str], grades: Iterable[float], *, scale: Sequence[float] | None = None
    ) -> Self:
        """A new Scorer on the grades' scale: `scale` (worst, best), or else the range of the grades."""
        graded = [text or "" for text in listed(texts)]
        ends = checked_scale(scale)
        values = checked_grades(grades, len(graded), ends)
        calibrated = copy.copy(self)
        reader = (
            CalibratedMethod(self._plain, self._prior, self.points, graded, values, ends)
            if self._plain
            else Holistic(self.space, graded, values, ends)
        )
        calibrated._reader, calibrated.calibration = reader, reader.calibration
        calibrated.scale = (min(ends), max(ends)) if ends else (float(values.min()), float(values.max()))
        return calibrated

    @property
    def _prior(self) -> features.Prior:
        if self.method in ("inbuilt", "golden"):
            return features.SCORE_ONLY
        return features.SUMMARY if self.rubric.is_summary else features.SHORT

    def pick(self, texts: Iterable[str | None], n: int = 10) -> list[int]:
        """The positions of the `n` answers most worth grading next, the most telling first.

        Blanks, repeats of another answer and answers that are graded already are passed over.
        """
        known = list(self.calibration.texts[:_MOST_CANDIDATES]) if self.calibration else []
        places = {
            text: row for row, text in reversed(list(enumerate(listed(texts)))) if text and text.strip()
        }
        graded = set(self.calibration.texts) if self.calibration else set()
        fresh = sorted((row, text) for text, row in places.items() if text not in graded)
        fresh = fresh[:: max(1, len(fresh) // max(_MOST_CANDIDATES, n))][:MOST_FITTED]
        if not fresh:
            return []
        method = self._plain or Coverage(self.rubric, self.space, self.axes, self.descriptors)
        reading = method.read(tokenize([*known, *(text for _, text in fresh)]))
        found = features.Features.of(reading, self._prior, self.points)
        return [fresh[i][0] for i in most_telling(found, self._prior, len(known), n)]
