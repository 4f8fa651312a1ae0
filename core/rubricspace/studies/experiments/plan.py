"""What an experiment varies. The defaults are the paper's 2 x 2 design."""

import math
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from rubricspace.errors import InputError
from rubricspace.rubric.model import Method, Weighting

FEW = 3
MAX_CELLS = 400
GridMethod = Literal["inbuilt", "coverage", "meaning"]
Subset = Literal["given", "random"]
Orthogonalisation = Literal["gram-schmidt", "random", "symmetric"]
Normalisation = Literal["none", "unit"]
_COUNTS = 'Give whole numbers from 1, a range such as 1-8, or "all"'
_NAMED_COUNTS = {"few": FEW, "many": None, "all": None}


def _levels(value: Any) -> Any:
    """A list, one value, or text such as "none, divide"."""
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return list(value) if isinstance(value, list | tuple | range) else [value]


def _counts(value: Any) -> Any:
    """Also reads "few", "many", "all" and ranges such as "1-8"."""
    counts: list[Any] = []
    for level in _levels(value):
        if span := re.fullmatch(r"(\d{1,4}) *[-–] *(\d{1,4})", str(level)):
            low, high = sorted(map(int, span.groups()))
            counts.extend(range(low, high + 1))
        else:
            counts.append(_NAMED_COUNTS.get(str(level).lower(), level))
    return counts


_SOME = Field(min_length=1)
_LEVELS = BeforeValidator(_levels)
_ONCE = AfterValidator(lambda levels: tuple(dict.fromkeys(levels)))
_RISING = AfterValidator(lambda counts: tuple(sorted(set(counts), key=lambda count: count or math.inf)))
_Counts = Annotated[tuple[Annotated[int, Field(ge=1)] | None, ...], _SOME, BeforeValidator(_counts), _RISING]


class ExperimentPlan(BaseModel):
    """Every combination of the first eight fields is a cell. A count of None is all there are.

    Orthogonalisation and normalisation vary only Inbuilt Rubric.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    methods: Annotated[tuple[GridMethod, ...], _SOME, _LEVELS, _ONCE] = ("inbuilt",)
    space: Annotated[tuple[str, ...], _SOME, _LEVELS, _ONCE] = ("lsa",)
    dimensions: _Counts = (None,)
    descriptors: _Counts = (FEW, None)
    subsets: Annotated[tuple[Subset, ...], _SOME, _LEVELS, _ONCE] = ("given",)
    weighting: Annotated[tuple[Weighting, ...], _SOME, _LEVELS, _ONCE] = ("none", "divide")
    orthogonalisation: Annotated[tuple[Orthogonalisation, ...], _SOME, _LEVELS, _ONCE] = ("gram-schmidt",)
    normalisation: Annotated[tuple[Normalisation, ...], _SOME, _LEVELS, _ONCE] = ("none",)
    draws: int = Field(default=5, ge=1, le=99)  # of each random cell, and of each point of the learning curve
    seed: int = Field(default=0, ge=0, lt=2**32)
    method: Method | None = None  # of the two studies below and of a calibration; None is the rubric's
    ablation: bool = False
    learning_curve: bool = False

    @classmethod
    def of(cls, **settings: Any) -> Self:
        """A design from values as people type them. Naming `meaning` as the method puts it in the grid."""
        if settings.get("method") == "meaning":
            settings.setdefault("methods", ("inbuilt", "meaning"))
        try:
            plan = cls(**settings)
        except ValidationError as error:
            first = error.errors()[0]
            name = first["loc"][0]
            if first["type"] == "extra_forbidden":
                raise InputError(
                    f'There is no setting "{name}". Use: {", ".join(cls.model_fields)}.'
                ) from None
            if first["type"] == "too_short":
                raise InputError(f"The setting {name} is empty. Choose at least one level.") from None
            why = _COUNTS if name in ("descriptors", "dimensions") else first["msg"].replace("Input", "It", 1)
            raise InputError(f"The setting {name} cannot be {first['input']!r}. {why}.") from None
        if plan.size > MAX_CELLS:
            raise InputError(
                f"This design has {plan.size:,} cells and the limit is {MAX_CELLS}. Vary fewer things."
            )
        return plan

    @property
    def size(self) -> int:
        shared = (self.space, self.dimensions, self.descriptors, self.subsets, self.weighting)
        inbuilt = len(self.orthogonalisation) * len(self.normalisation)
        return math.prod(map(len, shared)) * sum(inbuilt if each == "inbuilt" else 1 for each in self.methods)

    def counts(self, most: int) -> list[int | None]:
        """The numbers of descriptors that differ, where no axis has more than `most`."""
        fewer = [count for count in self.descriptors if count and count < most]
        whole = None if None in self.descriptors else most
        return [*fewer, *[whole] * (len(fewer) < len(self.descriptors))]

    @property
    def reads(self) -> bool:
        return "meaning" in self.methods
