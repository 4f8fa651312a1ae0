"""An experiment: its inputs, settings and results, which save together and rerun to the same numbers."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from rubricspace.errors import InputError
from rubricspace.models import ModelMissing
from rubricspace.rubric import Rubric
from rubricspace.spaces import Space, lsa_space, resolve_space
from rubricspace.spaces.explore import reach_note
from rubricspace.studies.experiments import tables
from rubricspace.studies.experiments.findings import findings
from rubricspace.studies.experiments.grid import Progress, most_descriptors
from rubricspace.studies.experiments.plan import ExperimentPlan
from rubricspace.studies.experiments.run import run
from rubricspace.studies.grades import Grades, read_sample
from rubricspace.studies.provenance import Provenance
from rubricspace.studies.read_ahead import Keep
from rubricspace.studies.results import METHOD_NAMES, WORD_COUNT, spoken, typed
from rubricspace.studies.sample import Ratings, Sample

FORMAT = 2
MAX_FILE_BYTES = 300_000_000
_SAME = 1e-5  # vectors are single-precision, so another machine's last digits differ
_FEWEST_DIMENSIONS = 10
_FORMER_DEFAULT = "coverage"  # the method of a saved run that names none
_LITTLE_TEXT = (
    "the assignment has too little text for LSA to tell its axes apart. For pure LSA, add course text to the "
    "rubric or build a space from a corpus."
)
_GRADED: dict[str, type] = {"text": str, "grade": float}


def compare(
    rubric: Rubric,
    answers: pd.DataFrame,
    grades: Grades = None,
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
    return Design(rubric, sample, plan, pd.DataFrame() if graded is None else graded, own).run(progress)


@dataclass(frozen=True, eq=False)
class Design:
    """All that goes into an experiment."""

    rubric: Rubric
    sample: Sample
    plan: ExperimentPlan
    graded: pd.DataFrame = field(default_factory=pd.DataFrame)  # the text and grade of answers that calibrate
    spaces: Mapping[str, Space] = field(default_factory=dict)  # those that are not saved under their names
    rubric_version: int | None = None
    graded_name: str = ""

    def run(
        self,
        progress: Progress = lambda stage, share: None,
        keep: Keep = lambda outputs: None,
        *,
        insist: bool | None = None,
    ) -> "Experiment":
        """Where the assignment has too little text for pure LSA, the default space takes its place.

        A design can `insist` on its spaces, which it does unless told otherwise if its plan names them.
        """
        design, plan = replace(self, graded=typed(self.graded, _GRADED)), self.plan
        if "lsa" not in plan.space or "lsa" in self.spaces:
            return design.exactly(progress, keep)
        if "space" in plan.model_fields_set if insist is None else insist:
            caveat = "" if self._has_lsa else f"Do not rely on the results in pure LSA: {_LITTLE_TEXT}"
            return design.exactly(progress, keep, caveat)
        try:
            if self._has_lsa:
                return design.exactly(progress, keep)
        except InputError as error:
            if isinstance(error, ModelMissing):  # another space would not help
                raise
        others = tuple(dict.fromkeys("default" if name == "lsa" else name for name in plan.space))
        general = replace(design, plan=plan.model_copy(update={"space": others}))
        caveat = f"This ran in the default space, not in pure LSA as the paper did: {_LITTLE_TEXT}"
        return general.exactly(progress, keep, caveat)

    @property
    def reads(self) -> bool:
        """Whether it needs the model."""
        is_studied = self.plan.ablation or self.plan.learning_curve or len(self.graded) > 0
        return self.plan.reads or (is_studied and (self.plan.method or self.rubric.method) == "meaning")

    @property
    def _has_lsa(self) -> bool:
        return lsa_space(self.rubric).dimensions >= _FEWEST_DIMENSIONS

    def exactly(self, progress: Progress, keep: Keep, caveat: str = "") -> "Experiment":
        spaces = [resolve_space(self.rubric, self.spaces.get(name, name)) for name in self.plan.space]
        results = run(self.rubric, self.sample, self.plan, spaces, self.graded, progress, keep)
        reach = tuple(filter(None, (reach_note(self.rubric, space) for space in spaces)))
        return Experiment(self, results, self.provenance(results, spaces), caveat, reach)

    def provenance(self, results: pd.DataFrame, spaces: Sequence[Space | str]) -> Provenance:
        used = results["method"].unique().tolist()
        methods = [METHOD_NAMES[method] for method in used if method in METHOD_NAMES] + [spoken(WORD_COUNT)]
        source = f" from {self.graded_name}" * bool(self.graded_name)
        calibrated = results["label"][results["method"] == "calibrated"].unique().tolist()
        methods += [f"{label} on {len(self.graded):,} grades{source}" for label in calibrated]
        reads = any(name.startswith(METHOD_NAMES["meaning"]) for name in methods)
        return Provenance.of(
            self.sample, self.rubric, self.rubric_version, "; ".join(methods), spaces, reads=reads
        )


@dataclass(frozen=True, eq=False)
class Experiment:
    design: Design
    results: pd.DataFrame  # every statistic, one to a row
    provenance: Provenance
    caveat: str = ""
    reach: tuple[str, ...] = ()  # what the results do not owe to their spaces

    @property
    def rubric(self) -> Rubric:
        return self.design.rubric

    @property
    def sample(self) -> Sample:
        return self.design.sample

    @property
    def plan(self) -> ExperimentPlan:
        return self.design.plan

    @cached_property
    def table(self) -> pd.DataFrame:
        """The results, with where they came from."""
        return self.provenance.stamped(self.results)

    def rerun(self, progress: Progress = lambda stage, share: None) -> "Experiment":
        return self.design.exactly(progress, lambda outputs: None, self.caveat)

    def matches(self, other: Self) -> bool:
        """Whether each of these estimates is in `other` too, and the same."""
        labels = ["section", "label", "subset", "axis", "descriptor", "graded", "statistic"]
        own, others = (
            each.results[each.results["statistic"].isin(["r", "r_without", "qwk", "rmse"])].drop_duplicates(
                labels
            )
            for each in (self, other)
        )
        both = own.merge(others, on=labels)
        return len(both) == len(own) and np.allclose(
            both["value_x"], both["value_y"], 0, _SAME, equal_nan=True
        )

    def section(self, name: str) -> pd.DataFrame:
        return self.results[self.results["section"] == name]

    @cached_property
    def cells(self) -> pd.DataFrame:
        """A row for each method, with its r over all answers."""
        return tables.overall(self.results)

    @cached_property
    def findings(self) -> list[str]:
        return findings(self.cells, self.section("tests"))

    @property
    def left_out(self) -> pd.DataFrame:
        return self.sample.left_out

    @property
    def notes(self) -> list[str]:
        notes = [f"{len(self.sample):,} graded answers. Seed {self.plan.seed}."]
        notes.append("In a contrast, a method is the mean of its versions.")
        most = most_descriptors(self.rubric.axes) if self.rubric.axes else 0
        if most and len(self.plan.counts(most)) < len(self.plan.descriptors):
            notes.append(f"No axis has more than {most} descriptors, so the counts stop there.")
        return [*notes, *self.sample.ratings.notes, *self.reach, *self.problems]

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
        both = (tables.restored(each.results, cells["label"].tolist()) for each in (self, other))
        return tables.section("between", tables.between(cells, *both))

    @property
    def settings(self) -> dict[str, Any]:
        plan, rubric = self.plan.model_dump(mode="json"), self.rubric.model_dump(exclude_defaults=True)
        return {
            "format": FORMAT,
            "provenance": self.provenance.model_dump(),
            "design": plan,
            "rubric": {**rubric, "method": self.rubric.method},
            "graded_name": self.design.graded_name,
            "notes": self.sample.ratings.notes,
            "reach": self.reach,
            "caveat": self.caveat,
        }

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """With `settings`, all that `restore` needs. The answers go without their ids."""
        answers = pd.DataFrame({"text": self.sample.texts, "grade": self.sample.grades})
        return {"answers": answers, "graded": self.design.graded, "results": self.results}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], saved: Mapping[str, pd.DataFrame]) -> Self:
        if settings["format"] > FORMAT:
            raise InputError("This run was saved by a newer Rubricspace. Update Rubricspace.")
        answers = typed(saved["answers"], _GRADED).assign(id="", problem="")
        ratings = Ratings(answers[["grade"]], notes=tuple(map(str, settings["notes"])))
        rubric = Rubric.from_dict({"method": _FORMER_DEFAULT, **settings["rubric"]})
        plan, graded = ExperimentPlan.of(**settings["design"]), typed(saved["graded"], _GRADED)
        results = typed(saved["results"], tables.COLUMNS)
        if settings["format"] == 1:
            design = Design(rubric, Sample.of(answers, ratings), plan, graded)
            return cls(
                design, results, _unrecorded(design, results, settings["version"]), str(settings["caveat"])
            )
        source = Provenance.model_validate(settings["provenance"])
        sample = Sample.of(answers, replace(ratings, name=source.grades))
        design = Design(rubric, sample, plan, graded, {}, source.rubric_version, str(settings["graded_name"]))
        return cls(design, results, source, str(settings["caveat"]), tuple(map(str, settings["reach"])))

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


def _unrecorded(design: Design, results: pd.DataFrame, release: object) -> Provenance:
    """What a run of format 1 shows of its origin. It did not name its grades, or number its rubric."""
    sizes = results[results["space"] != ""].groupby("space", sort=False)["dimensions"].max()
    spaces = [f"{name}, {size:.0f} dimensions" for name, size in sizes.items()]
    return design.provenance(results, spaces).model_copy(update={"release": str(release)})
