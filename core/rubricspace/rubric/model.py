"""The frozen `Rubric`. It may be an unfinished draft; `check` says whether it can score."""

import logging
import re
import unicodedata
import zlib
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from rubricspace.errors import InputError
from rubricspace.rubric import file
from rubricspace.text import LanguageCode

FORMAT = 2
MAX_AXES = 50
MAX_POINTS = 1000  # of one criterion
MAX_LEVELS = 10
Group = Literal["axes", "by_hand", "misconceptions"]
GROUPS: tuple[Group, ...] = get_args(Group)
Method = Literal["meaning", "coverage", "inbuilt", "golden", "holistic"]
Weighting = Literal["none", "divide", "multiply"]
METHODS: tuple[Method, ...] = get_args(Method)
IDEA_METHODS: tuple[Method, ...] = ("meaning", "coverage")  # these give points, criterion by criterion
WEIGHTINGS: tuple[Weighting, ...] = get_args(Weighting)


def _texts(value: Any) -> Any:
    """One text stands for a list of one, and empty texts are dropped."""
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list | tuple):
        return value
    return [item for item in items if not isinstance(item, str) or item.strip()]


def _descriptors(value: Any) -> Any:
    return _texts(re.split(r"[;\n]|,(?!\d)|(?<!\d),", value) if isinstance(value, str) else value)


_Texts = Annotated[tuple[str, ...], BeforeValidator(_texts)]
_AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


class _Frozen(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True
    )


class Level(_Frozen):
    """A step at which a criterion is marked, in the teacher's words."""

    name: str = Field(min_length=1)
    points: float = Field(ge=0, le=MAX_POINTS)
    description: str = ""


class Axis(_Frozen):
    """An idea, a criterion that is marked by hand, or a misconception. `id` survives renaming."""

    name: str = Field(min_length=1)
    points: float = Field(default=1, gt=0, le=MAX_POINTS)
    description: str = ""  # what a person looks for; no scorer reads it
    descriptors: Annotated[tuple[str, ...], BeforeValidator(_descriptors)] = ()
    examples: _Texts = ()  # the first is the statement: the idea as one sentence
    counter_examples: _Texts = ()  # texts that do not state the idea
    levels: tuple[Level, ...] = ()  # best first; none stands for missing, partly and stated
    hint: str = ""
    id: str = ""

    @model_validator(mode="before")
    @classmethod
    def _completed(cls, data: Any) -> Any:
        """The id comes from the name, and points that are left out are the best level's."""
        if not isinstance(data, dict):
            return data
        if not data.get("id"):
            name = data.get("name")
            name = unicodedata.normalize("NFC", name) if isinstance(name, str) else name
            data = {**data, "id": f"{zlib.crc32(ascii(name).encode()):08x}"}
        if "points" not in data and data.get("levels"):
            with suppress(ValidationError, TypeError):  # the field itself will say what is wrong
                data = {
                    **data,
                    "points": max(Level.model_validate(each).points for each in data["levels"]) or 1,
                }
        return data

    @field_validator("levels")
    @classmethod
    def _in_proportion(cls, levels: tuple[Level, ...], info: ValidationInfo) -> tuple[Level, ...]:
        """The best level is worth the criterion's points, and the others keep their share of it."""
        if not levels:
            return ()
        name = info.data.get("name")
        if not 2 <= len(levels) <= MAX_LEVELS:
            raise ValueError(f'"{name}" needs from 2 to {MAX_LEVELS} levels, and it has {len(levels)}.')
        ordered = sorted(levels, key=lambda level: -level.points)
        for better, worse in pairwise(ordered):
            if better.points == worse.points:
                raise ValueError(
                    f'The levels "{better.name}" and "{worse.name}" of "{name}" have the same points. '
                    "Change one."
                )
        factor = info.data.get("points", ordered[0].points) / ordered[0].points
        if factor == 1:
            return tuple(ordered)
        scaled = [float(f"{level.points * factor:.12g}") for level in ordered]
        scaled[0] = info.data["points"]
        return tuple(
            level.model_copy(update={"points": new}) for level, new in zip(ordered, scaled, strict=True)
        )


class Rubric(_Frozen):
    title: str = ""
    language: Annotated[LanguageCode, _AnyCase] = "en"
    kind: Annotated[Literal["summary", "short"] | None, _AnyCase] = None
    method: Annotated[Method, _AnyCase] = "meaning"
    weighting: Annotated[Weighting, _AnyCase] = "none"
    space: str = "default"  # or "lsa", a saved space's name or folder, or "default+" and such a name
    detail: float = Field(default=0, ge=0, le=MAX_POINTS)  # points for the Detail criterion
    best_of: int | None = Field(default=None, ge=1)
    min_words: int | None = Field(default=None, ge=1)
    max_words: int | None = Field(default=None, ge=1)
    question: str = ""
    column: str = ""  # of the answers, in a file that has several
    source: str = ""
    background: str = ""  # course text that only feeds the space
    golden: _Texts = ()
    axes: tuple[Axis, ...] = ()
    by_hand: tuple[Axis, ...] = ()  # criteria that only a person marks: no scorer sees them
    misconceptions: tuple[Axis, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _without_format(cls, data: Any) -> Any:
        """The format follows from what a rubric uses, so a stated one is only checked."""
        if not isinstance(data, dict) or "format" not in data:
            return data
        if str(data["format"]) not in map(str, range(1, FORMAT + 1)):
            raise ValueError(
                f"This rubric has format {data['format']}, and this Rubricspace reads up to format {FORMAT}. "
                "Update Rubricspace."
            )
        return {name: value for name, value in data.items() if name != "format"}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """A rubric, finished or not, from plain values."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            known = ["format", *cls.model_fields, *Axis.model_fields]
            raise InputError(file.explain(error, data, known)) from None

    @classmethod
    def parse(cls, content: str | bytes, folder: Path | None = None) -> Self:
        """A rubric, finished or not, from the content of a rubric file that lies in `folder`."""
        return cls.from_dict(file.read(content, folder))

    @classmethod
    def load(cls, path: str | Path) -> "Rubric":
        """Read a rubric file, or a teacher's table or list, and check that it can be used."""
        path = Path(path)
        try:
            with path.open("rb") as handle:
                content = handle.read(file.MAX_BYTES + 1)
            if path.suffix.lower() == ".toml":
                rubric = cls.parse(content, path.parent)
            else:
                from rubricspace.rubric.importing import read_one

                rubric, notes, _ = read_one(path.name, content, path.parent)
                for note in notes:
                    logging.getLogger(__name__).warning("%s: %s", path.name, note)
            return rubric.check_criteria() if rubric.by_hand else rubric.check()
        except OSError as error:
            raise InputError(f"Cannot open the rubric {path}: {error.strerror}. Check the path.") from None
        except InputError as error:
            raise InputError(str(error) if path.name in str(error) else f"{path.name}: {error}") from None

    def to_toml(self) -> str:
        return file.write({"format": self.format, **self.model_dump(exclude_defaults=True)})

    @property
    def format(self) -> int:
        """The oldest format of rubric file that holds it."""
        return file.format_of(self.model_dump(exclude_defaults=True))

    @property
    def criteria(self) -> tuple[Axis, ...]:
        """The axes, the criteria that are marked by hand, and the misconceptions."""
        return self.axes + self.by_hand + self.misconceptions

    @property
    def is_empty(self) -> bool:
        """Whether it has no criterion, and no golden summary to stand in for its axes."""
        return not (self.criteria or self.golden)

    @property
    def topic(self) -> list[str]:
        """The texts that say what it is about, beside the question."""
        ideas = [text for axis in self.axes for text in (axis.name, *axis.descriptors, *axis.examples)]
        return [self.title, *self.golden, *ideas]

    @property
    def points(self) -> float:
        """What its criteria are worth together, with Detail and those that are marked by hand."""
        counted = sorted(axis.points for axis in self.axes)[-(self.best_of or 0) :]
        return round(sum(counted) + self.detail + sum(axis.points for axis in self.by_hand), 9)

    def levels_of(self, id: str) -> tuple[Level, ...]:
        """The teacher's own levels for a criterion, if it has any."""
        return next((axis.levels for axis in self.criteria if axis.id == id), ())

    def replace(self, **changes: Any) -> Self:
        """A validated copy with some fields changed. Axes may be given as dicts."""
        return self.from_dict({**dict(self), **changes})

    @property
    def is_summary(self) -> bool:
        """False for a short-answer question, where a terse list can be a full answer."""
        return self.kind == "summary" if self.kind else bool(self.source)

    def check(self) -> Self:
        """Refuse a rubric that cannot score, naming the cause."""
        if not self.axes and not self.golden:
            raise InputError(
                "Every criterion is marked by hand, so nothing is proposed. "
                "For proposals, add an axis or a golden summary."
                if self.by_hand
                else "The rubric has nothing to score against. Add an axis or a golden summary."
            )
        return self.check_criteria()

    def check_criteria(self) -> Self:
        """Refuse criteria and settings that do not go together."""
        criteria = self.criteria
        if len(criteria) > MAX_AXES:
            raise InputError(
                f"The rubric has {len(criteria)} criteria and the limit is {MAX_AXES}. Merge or remove some."
            )
        for i, axis in enumerate(criteria):
            for other in criteria[:i]:
                if other.name.casefold() == axis.name.casefold():
                    raise InputError(f'Two axes are named "{axis.name}". Rename one.')
                if other.id == axis.id:
                    raise InputError(
                        f'The axes "{other.name}" and "{axis.name}" share an id. Delete one id line.'
                    )
        ideas = self.axes + self.misconceptions
        for i, axis in enumerate(ideas):
            if not _wording(axis):
                kind = "axis" if i < len(self.axes) else "misconception"
                raise InputError(
                    f'The {kind} "{axis.name}" has no descriptors and no statement. '
                    "Write the idea as a sentence."
                )
            for other in ideas[:i]:
                if _wording(other) == _wording(axis):
                    raise InputError(
                        f'The axes "{other.name}" and "{axis.name}" have the same descriptors. '
                        "Merge them, or give each its own words."
                    )
        if self.axes and self.best_of and self.best_of > len(self.axes):
            raise InputError(
                f"Full points need any {self.best_of} axes, but the rubric has {len(self.axes)}. "
                "Add an axis, or ask for fewer."
            )
        if self.min_words and self.max_words and self.min_words > self.max_words:
            raise InputError(
                f"The fewest words ({self.min_words}) are more than the most words ({self.max_words}). "
                "Swap them."
            )
        return self


def _wording(axis: Axis) -> set[str]:
    return {text.casefold() for text in axis.descriptors + axis.examples}
