"""What each descriptor adds: the reliability that is lost when it alone is left out."""

from collections.abc import Callable, Iterator

import numpy as np

from rubricspace import stats
from rubricspace.errors import InputError
from rubricspace.rubric import Axis
from rubricspace.scoring import Scorer
from rubricspace.studies.results import METHOD_NAMES, Row, row
from rubricspace.studies.sample import Sample


def ablation(scorer: Scorer, sample: Sample, read: Callable[[Scorer], None]) -> Iterator[Row]:
    """A row for each descriptor, with Williams's test of the whole rubric against the one without it."""
    whole = scorer.score(sample.texts)["score"].to_numpy(float)
    about = {"label": METHOD_NAMES[scorer.method], "method": scorer.method, "space": scorer.space.name}
    for axis in scorer.axes:
        for place, descriptor in enumerate(axis.descriptors):
            labels = {**about, "axis": axis.name, "descriptor": descriptor}
            try:
                shorter = _without(scorer, axis, place)
            except InputError as error:
                yield row("r_without", np.nan, problem=str(error), **labels)
                continue
            read(shorter)
            scores = shorter.score(sample.texts)["score"].to_numpy(float)
            both = stats.Reliabilities.of(np.array([whole, scores]), sample.grades)
            test = {"difference": both.r[0] - both.r[1], "p": both.pair(0, 1).p}
            yield row("r_without", stats.pearson(scores, sample.grades), **test, **labels)


def _without(scorer: Scorer, axis: Axis, place: int) -> Scorer:
    shorter = axis.model_copy(
        update={"descriptors": axis.descriptors[:place] + axis.descriptors[place + 1 :]}
    )
    axes = [shorter if other is axis else other for other in scorer.axes]
    return Scorer(scorer.rubric.replace(axes=axes), space=scorer.space)
