"""An experiment: its inputs, settings and results, which save together and rerun to the same numbers."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from rubricspace.errors import InputError
from rubricspace.models import ModelMissing
from rubricspace.rubric import Rubric
from rubricspace.spaces import Space, lsa_space
from rubricspace.studies.experiments import tables
from rubricspace.studies.experiments.findings import findings
from rubricspace.studies.experiments.grid import Progress
from rubricspace.studies.experiments.plan import ExperimentPlan
from rubricspace.studies.experiments.run import run
from rubricspace.studies.ratings import read_sample
from rubricspace.studies.results import typed
from rubricspace.studies.sample import Ratings, Sample

FORMAT = 1
MAX_FILE_BYTES = 300_000_000
_SAME = 1e-5  # vectors are single-precision, so another machine's last digits differ
_FEWEST_DIMENSIONS = 10
_FORMER_DEFAULT = "coverage"  # the method of a saved run that names none
_NO_LSA = (
    "This ran in the default space, not in pure LSA as the paper did: the assignment has too little text for "
    "LSA to tell its axes apart. For pure LSA, add course text to the rubric or build a space from a corpus."
)
_GRADED: dict[str, type] = {"text": str, "grade": float}


def compare(
    rubric: Rubric,
    answers: pd.DataFrame,
    grades: pd.DataFrame | str | Path | None = None,
    *,
    raters: Sequence[str] = (),
    graded: pd.DataFrame | None = None,
    space: Space | str | Sequence[Space | str] | None = None,
    progress: Progress = lambda stage, share: None,
    **settings: Any,
) -> "Experiment":
    """Run the paper's 2 x 2 design, or the grid that `settings`, the fields of `ExperimentPlan`, describe.

    `grades` and `raters` are as for `validate`. `graded` (text, grade) adds a calibrated method.
    """
    given = [space] if isinstance(space, Space | str) else list(space or [])
    own = {each.name: each for each in given if isinstance(each, Space)}
    names = [each.name if isinstance(each, Space) else each for each in given]
    if len(set(names)) < len(set(given)):
        raise InputError("Two spaces have the same name. Give each its own: build_space(..., name=...).")
    plan = ExperimentPlan.of(
        **settings, **{"space": space if isinstance(space, str) else names} if names else {}
    )
    sample = read_sample(rubric.check(), answers, grades, raters)
    return Experiment.run(rubric, sample, plan, graded=graded, spaces=own, progress=progress)


@dataclass(frozen=True, eq=False)
class Experiment:
    rubric: Rubric
    sample: Sample
    plan: ExperimentPlan
    graded: pd.DataFrame
    table: pd.DataFrame  # every statistic, one to a row
    version: str  # of Rubricspace
    caveat: str = ""
    spaces: Mapping[str, Space] | None = None

    @classmethod
    def run(
        cls,
        rubric: Rubric,
        sample: Sample,
        plan: ExperimentPlan,
        *,
        graded: pd.DataFrame | None = None,
        spaces: Mapping[str, Space] | None = None,
        progress: Progress = lambda stage, share: None,
    ) -> Self:
        """`spaces` holds those of the design that are not saved under their names.

        A design that names no space runs in pure LSA or, if the rubric cannot work there, in the default.
        """
        graded = typed(pd.DataFrame() if graded is None else graded, _GRADED)
        blank = cls(rubric, sample, plan, graded, pd.DataFrame(), "", spaces=spaces)
        if "space" in plan.model_fields_set:
            return blank.rerun(progress)
        try:
            if lsa_space(rubric).dimensions >= _FEWEST_DIMENSIONS:
                return blank.rerun(progress)
        except InputError as error:
            if isinstance(error, ModelMissing):  # another space would not help
                raise
        general = plan.model_copy(update={"space": ("default",)})
        return replace(blank, plan=general, caveat=_NO_LSA).rerun(progress)

    def rerun(self, progress: Progress = lambda stage, share: None) -> Self:
        table = run(self.rubric, self.sample, self.plan, self.spaces or {}, self.graded, progress)
        return replace(self, table=table, version=version("rubricspace"))

    def matches(self, other: Self) -> bool:
        """Whether both have the same cells with the same estimates."""
        a, b = (e.table[e.table["statistic"].isin(["r", "r_without", "qwk", "rmse"])] for e in (self, other))
        same_rows = a["label"].tolist() == b["label"].tolist()
        return same_rows and np.allclose(a["value"], b["value"], rtol=0, atol=_SAME, equal_nan=True)

    def section(self, name: str) -> pd.DataFrame:
        return self.table[self.table["section"] == name]

    @cached_property
    def cells(self) -> pd.DataFrame:
        """A row for each method, with its r over all answers."""
        return tables.overall(self.table)

    @cached_property
    def findings(self) -> list[str]:
        return findings(self.cells, self.section("tests"))

    @property
    def left_out(self) -> pd.DataFrame:
        return self.sample.left_out

    @property
    def notes(self) -> list[str]:
        spaces = self.cells[["space", "dimensions"]].dropna().drop_duplicates().itertuples(index=False)
        used = ", ".join(f'"{name}" with {size:.0f} dimensions' for name, size in spaces)
        facts = f"{len(self.sample):,} graded answers. Space: {used}. Seed {self.plan.seed}."
        sides = "In a contrast, Inbuilt Rubric is the mean of its versions."
        return [sides, f"{facts} Rubricspace {self.version}.", *self.sample.ratings.notes, *self.problems]

    @property
    def problems(self) -> list[str]:
        """Which methods could not score, and why."""
        failed = self.cells[self.cells["problem"] != ""].groupby("problem", sort=False)["label"]
        return [
            f"Left out: {labels.iloc[0]}{f', and {len(labels) - 1} more' * (len(labels) > 1)}. {problem}"
            for problem, labels in failed
        ]

    def between(self, other: Self) -> pd.DataFrame:
        """Tests that the methods in both are as reliable here as in `other`, a study of other answers."""
        if len({*self.sample.texts} & {*other.sample.texts}) > min(len(self.sample), len(other.sample)) / 2:
            raise InputError(
                "Both runs are of the same answers. This test needs another class or assignment."
            )
        cells = self.cells[self.cells["value"].notna()]
        cells = cells[cells["label"].isin(other.cells["label"][other.cells["value"].notna()])]
        if not (cells["method"] == "inbuilt").any():
            raise InputError("The two runs share no version of Inbuilt Rubric. Run the same design in both.")
        both = (tables.restored(each.table, cells["label"].tolist()) for each in (self, other))
        return tables.section("between", tables.between(cells, *both))

    @property
    def settings(self) -> dict[str, Any]:
        plan, rubric = self.plan.model_dump(mode="json"), self.rubric.model_dump(exclude_defaults=True)
        notes = self.sample.ratings.notes
        return {
            "format": FORMAT,
            "version": self.version,
            "design": plan,
            "rubric": {**rubric, "method": self.rubric.method},
            "notes": notes,
            "caveat": self.caveat,
        }

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """With `settings`, all that `restore` needs. The answers go without their ids."""
        answers = pd.DataFrame({"text": self.sample.texts, "grade": self.sample.grades})
        return {"answers": answers, "graded": self.graded, "results": self.table}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], saved: Mapping[str, pd.DataFrame]) -> Self:
        if settings["format"] > FORMAT:
            raise InputError("This run was saved by a newer Rubricspace. Update Rubricspace.")
        answers = typed(saved["answers"], _GRADED).assign(id="", problem="")
        sample = Sample.of(answers, Ratings(answers[["grade"]], notes=tuple(map(str, settings["notes"]))))
        rubric = Rubric.from_dict({"method": _FORMER_DEFAULT, **settings["rubric"]})
        plan = ExperimentPlan.of(**settings["design"])
        graded, results = typed(saved["graded"], _GRADED), typed(saved["results"], tables.COLUMNS)
        return cls(rubric, sample, plan, graded, results, str(settings["version"]), str(settings["caveat"]))

    def to_json(self) -> str:
        """The run file. It holds the answers' texts."""
        columns = {n: t.astype(object).where(t.notna(), None).to_dict("list") for n, t in self.tables.items()}
        return json.dumps({"settings": self.settings, "tables": columns})

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            with Path(path).open("rb") as handle:
                data = json.loads(handle.read(MAX_FILE_BYTES))
            return cls.restore(data["settings"], {n: pd.DataFrame(t) for n, t in data["tables"].items()})
        except OSError as error:
            raise InputError(f"Cannot open the run {path}: {error.strerror}. Check the path.") from None
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise InputError(
                f"{Path(path).name} is not a whole run file. Save it again with --save, or from Experiments."
            ) from None
