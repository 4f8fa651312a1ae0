"""Where a result came from. Every validation, experiment, sweep, report and run file carries this record."""

import json
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from importlib.metadata import version
from typing import Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict

from rubricspace.models import models_for
from rubricspace.rubric import Rubric
from rubricspace.spaces import Space, Table
from rubricspace.spaces.catalogue import BUILT_IN
from rubricspace.studies.sample import Sample

NO_MODEL = "none"


class Provenance(BaseModel):
    """A checksum stands for content, so that it tells two results apart where their names are alike."""

    model_config = ConfigDict(frozen=True)

    grades: str  # the set's name
    grades_checksum: str  # of the texts and their mean grades, and see `ratings_checksum`
    rubric: str
    rubric_version: int | None = None  # a rubric file has none
    rubric_checksum: str
    method: str
    model: str = NO_MODEL
    space: str
    release: str  # of Rubricspace

    @classmethod
    def of(
        cls,
        sample: Sample,
        rubric: Rubric,
        rubric_version: int | None,
        method: str,
        spaces: Iterable[Space | str],
        *,
        reads: bool = False,
    ) -> Self:
        """`reads` says that the pretrained models took part."""
        models = [f"{model.name}@{model.revision[:7]}" for model in models_for(rubric.language)]
        return cls(
            grades=sample.ratings.name,
            grades_checksum=grades_checksum(sample),
            rubric=rubric.title or "untitled",
            rubric_version=rubric_version,
            rubric_checksum=rubric_checksum(rubric),
            method=method,
            model=" and ".join(models) if reads else NO_MODEL,
            space="; ".join(each if isinstance(each, str) else space_line(each) for each in spaces),
            release=version("rubricspace"),
        )

    @property
    def lines(self) -> dict[str, str]:
        numbered = f", version {self.rubric_version}" * bool(self.rubric_version)
        return {
            "Grades": f"{self.grades} [{self.grades_checksum}]",
            "Rubric": f"{self.rubric}{numbered} [{self.rubric_checksum}]",
            "Method": self.method,
            "Model": self.model,
            "Space": self.space,
            "Release": f"Rubricspace {self.release}",
        }

    def __str__(self) -> str:
        return " ".join(f"{name}: {line}." for name, line in self.lines.items())

    def stamped(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with the record in every row, so that rows from several results can be pooled."""
        return table.assign(**{f"from_{name.lower()}": line for name, line in self.lines.items()})

    def differences(self, earlier: Self) -> list[str]:
        """A sentence for each line that is not as it was."""
        then = earlier.lines
        return [
            f"{name}: {then[name]} then, {line} now."
            for name, line in self.lines.items()
            if line != then[name]
        ]


def grades_checksum(sample: Sample) -> str:
    return _checksum(sorted(zip(sample.texts, sample.grades.round(6).tolist(), strict=True)))


def ratings_checksum(sample: Sample) -> str:
    """With a second part if there are raters, axes or a range, on which a validation depends too."""
    ratings = sample.ratings
    if ratings.total.shape[1] == 1 and not ratings.axes and not ratings.range:
        return grades_checksum(sample)
    tables = {"": ratings.total, **ratings.axes}
    given = {
        axis: sorted(
            _checksum(sorted(zip(sample.texts, map("{:.6f}".format, grades), strict=True)))
            for grades in table.to_numpy(float).T
        )
        for axis, table in tables.items()
    }
    return f"{grades_checksum(sample)}-{_checksum([given, [float(end) for end in ratings.range or ()]])}"


def rubric_checksum(rubric: Rubric) -> str:
    """The method, its weighting and the space are named on their own."""
    return _checksum(rubric.model_dump(exclude_defaults=True, exclude={"method", "weighting", "space"}))


def space_line(space: Space) -> str:
    """A built-in space follows from the rubric and the release. Any other has a checksum."""
    own = f" [{_table_checksum(space.tables[-1])}]" if space.name not in BUILT_IN and space.tables else ""
    return f"{space.name}{own}, {space.dimensions} dimensions"


@lru_cache(maxsize=4)
def _table_checksum(table: Table) -> str:
    return _checksum([list(table.terms), zlib.crc32(np.ascontiguousarray(table.vectors, "<f4").data)])


def _checksum(content: Sequence[object] | dict[str, object]) -> str:
    return f"{zlib.crc32(json.dumps(content, sort_keys=True).encode()):08x}"
