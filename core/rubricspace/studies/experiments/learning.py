"""How agreement grows with the number of grades that calibrate the scores."""

from collections.abc import Iterator, Sequence

import numpy as np

from rubricspace import stats
from rubricspace.arrays import Floats, Ints
from rubricspace.errors import InputError
from rubricspace.scoring import MIN_GRADES, Scorer
from rubricspace.studies.results import METHOD_NAMES, Row, row
from rubricspace.studies.sample import Sample

_SIZES = (MIN_GRADES, 15, 30, 60, 120, 250, 500)
_MOST_HELD_OUT = 400
_LIMITS = {"r": (-1, 1), "qwk": (-1, 1), "rmse": (0, np.inf)}


def sizes(answers: int) -> list[int]:
    """The numbers of grades to try, given that a third of the answers is held out."""
    most = min(answers - min(answers // 3, _MOST_HELD_OUT), _SIZES[-1])
    if most <= MIN_GRADES + 5:
        raise InputError(
            f"A learning curve needs 20 graded answers and has {answers}. Grade more, or leave it out."
        )
    return [size for size in _SIZES if size < 0.8 * most] + [most]


def learning_curve(scorers: Sequence[Scorer], sample: Sample, draws: int, seed: int) -> Iterator[list[Row]]:
    """The rows of each point. In a draw, all points share the held-out answers and their grades nest."""
    orders = [np.random.default_rng([seed, 2, draw]).permutation(len(sample)) for draw in range(draws)]
    held_out = min(len(sample) // 3, _MOST_HELD_OUT)
    for scorer in scorers:
        about = {"label": METHOD_NAMES[scorer.method], "method": scorer.method, "space": scorer.space.name}
        for size in sizes(len(sample)):
            trials = [_trial(scorer, sample, order[:size], order[-held_out:]) for order in orders]
            measures = zip(_LIMITS, np.transpose(trials), strict=True)
            yield [
                row(name, _mean(values, *_LIMITS[name]), graded=size, **about) for name, values in measures
            ]


def _mean(values: Floats, least: float, most: float) -> stats.Estimate:
    """Its interval keeps to the values that the statistic can take."""
    mean = stats.mean(values)
    low, high = np.clip([mean.low, mean.high], least, most).tolist()
    return mean._replace(low=low, high=high)


def _trial(scorer: Scorer, sample: Sample, graded: Ints, held_out: Ints) -> Floats:
    """r, QWK and RMSE on the held-out answers."""
    grades = sample.grades
    if np.ptp(grades[graded]) == 0:
        return np.full(3, np.nan)
    calibrated = scorer.calibrate(
        [sample.texts[i] for i in graded], grades[graded], scale=(grades.min(), grades.max())
    )
    pair = calibrated.score([sample.texts[i] for i in held_out])["score"].to_numpy(float), grades[held_out]
    return np.array([stats.pearson(*pair).value, stats.qwk(*pair).value, stats.rmse(*pair)])
