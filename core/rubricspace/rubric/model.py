"""The frozen `Rubric`. It may be an unfinished draft; `check` says whether it can score."""

import re
import zlib
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from rubricspace.errors import InputError
from rubricspace.rubric import file
from rubricspace.text import LanguageCode

FORMAT = 1
MAX_AXES = 50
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


class Axis(_Frozen):
    """An idea that earns `points`, or a misconception that loses them. `id` survives renaming."""

    name: str = Field(min_length=1)
    points: float = Field(default=1, gt=0, le=1000)
    descriptors: Annotated[tuple[str, ...], BeforeValidator(_descriptors)] = ()
    examples: _Texts = ()  # the first is the statement: the idea as one sentence
    counter_examples: _Texts = ()  # texts that do not state the idea
    hint: str = ""
    id: str = ""

    @model_validator(mode="before")
    @classmethod
    def _identify(cls, data: Any) -> Any:
        if isinstance(data, dict) and not data.get("id"):
            return {**data, "id": f"{zlib.crc32(ascii(data.get('name')).encode()):08x}"}
        return data


class Rubric(_Frozen):
    format: int = Field(default=FORMAT, ge=1)
    title: str = ""
    language: Annotated[LanguageCode, _AnyCase] = "en"
    kind: Annotated[Literal["summary", "short"] | None, _AnyCase] = None
    method: Annotated[Method, _AnyCase] = "meaning"
    weighting: Annotated[Weighting, _AnyCase] = "none"
    space: str = "default"  # or "lsa", a saved space's name or folder, or "default+" and such a name
    detail: float = Field(default=0, ge=0, le=1000)  # points for the Detail criterion
    best_of: int | None = Field(default=None, ge=1)
    min_words: int | None = Field(default=None, ge=1)
    max_words: int | None = Field(default=None, ge=1)
    question: str = ""
    source: str = ""
    background: str = ""  # course text that only feeds the space
    golden: _Texts = ()
    axes: tuple[Axis, ...] = ()
    misconceptions: tuple[Axis, ...] = ()

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """A rubric, finished or not, from plain values."""
        if isinstance(data.get("format"), int) and data["format"] > FORMAT:
            raise InputError(
                f"This rubric has format {data['format']}, and this Rubricspace reads up to format {FORMAT}. "
                "Update Rubricspace."
            )
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError(file.explain(error, data, [*cls.model_fields, *Axis.model_fields])) from None

    @classmethod
    def parse(cls, content: str | bytes, folder: Path | None = None) -> Self:
        """A rubric, finished or not, from the content of a rubric file that lies in `folder`."""
        return cls.from_dict(file.read(content, folder))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a rubric file and check that it can score."""
        try:
            with Path(path).open("rb") as handle:
                return cls.parse(handle.read(file.MAX_BYTES + 1), Path(path).parent).check()
        except OSError as error:
            raise InputError(f"Cannot open the rubric {path}: {error.strerror}. Check the path.") from None
        except InputError as error:
            raise InputError(f"{Path(path).name}: {error}") from None

    def to_toml(self) -> str:
        return file.write({"format": FORMAT, **self.model_dump(exclude_defaults=True)})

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
            raise InputError("The rubric has nothing to score against. Add an axis or a golden summary.")
        ideas = self.axes + self.misconceptions
        if len(ideas) > MAX_AXES:
            raise InputError(
                f"The rubric has {len(ideas)} axes and the limit is {MAX_AXES}. Merge or remove some."
            )
        for i, axis in enumerate(ideas):
            if not axis.descriptors and not axis.examples:
                raise InputError(f'The axis "{axis.name}" has no descriptors. Give it a few telling words.')
            for other in ideas[:i]:
                if other.name.casefold() == axis.name.casefold():
                    raise InputError(f'Two axes are named "{axis.name}". Rename one.')
                if other.id == axis.id:
                    raise InputError(
                        f'The axes "{other.name}" and "{axis.name}" share an id. Delete one id line.'
                    )
                if _wording(other) == _wording(axis):
                    raise InputError(
                        f'The axes "{other.name}" and "{axis.name}" have the same descriptors. '
                        "Merge them, or give each its own words."
                    )
        if self.axes and self.best_of and self.best_of > len(self.axes):
            raise InputError(
                f"best_of is {self.best_of}, but the rubric has {len(self.axes)} axes. Lower it."
            )
        if self.min_words and self.max_words and self.min_words > self.max_words:
            raise InputError(
                f"min_words ({self.min_words}) is above max_words ({self.max_words}). Swap them."
            )
        return self


def _wording(axis: Axis) -> set[str]:
    return {text.casefold() for text in axis.descriptors + axis.examples}
